//! Measures pallet benchmarks, or reads their stored results, and writes weight files.

mod breakdown;
mod list;
mod measure;
mod options;
mod outputs;
mod resume;
mod stored;

pub use breakdown::TimeBreakdown;
pub use list::list_benchmarks;
pub use measure::{PalletRun, run_pallet_benchmarks};
pub use options::{OutputOptions, PalletOptions};
pub use outputs::PalletReport;
pub use stored::render_stored_results;
