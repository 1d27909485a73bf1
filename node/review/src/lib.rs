//! Compares and checks formulas, and formats the outcome for a terminal, Markdown, JSON and HTML.

pub mod check;
pub mod diff;
mod failure;
mod fitted;
pub mod report;
mod summary;
mod terms;

pub use fitted::collect_weights;
pub use summary::{format_failures, format_summary, format_warnings};
pub use terms::{Metric, Unevaluated};
