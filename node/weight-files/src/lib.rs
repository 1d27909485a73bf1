//! Renders formulas as Rust source, and parses them from it.

pub mod checksum;
pub mod constants;
pub mod equivalence;
mod error;
#[cfg(any(test, feature = "fixtures"))]
pub mod fixtures;
mod functions;
mod names;
mod output;
pub mod parse;
mod template;
mod tokens;

pub use error::{Conflict, Error};
pub use names::{PalletId, is_identifier};
pub use output::{
    FileGuard, LostWeight, Output, Plan, REFERENCE_RUNTIME, Rendered, RunScope, find_lost_weights,
};
pub use template::{Template, format_rejected_points, format_storage_name, read_header};
pub use tokens::SourceError;
