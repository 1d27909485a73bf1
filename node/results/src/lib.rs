//! The stored formats of measurements, with their versions.

mod benchmarks;
mod error;
#[cfg(any(test, feature = "fixtures"))]
pub mod fixtures;
pub mod growth;
mod provenance;

pub use benchmarks::{CompatibilityRows, Entry, Fitted, Packed, Results, to_json};
pub use error::{Error, FormatError, MeasurementError};
pub use provenance::{HardwareCheck, Provenance, RuntimeIdentity};
