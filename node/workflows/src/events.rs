//! The notifications that a workflow emits while it runs.

use std::time::Duration;
use weighbridge_model::BenchmarkId;

/// A notification that is not part of a workflow's result. Its text may come from a runtime, so a
/// listener must escape it.
#[derive(Clone, Debug, PartialEq)]
pub enum Event {
    /// The current step, or a completed one.
    Status(String),
    /// A problem that does not abort the workflow.
    Warning(String),
    /// The progress of a measurement.
    Progress {
        /// From 0 to 1.
        completed_fraction: f64,
        /// The estimated time until the measurement completes.
        remaining_time: Duration,
        /// The benchmark that is being measured.
        benchmark: BenchmarkId,
    },
    /// The measurement that emitted [`Event::Progress`] has completed or failed.
    ProgressFinished,
}

/// Receives the events of a workflow.
pub trait Listener: Send + Sync {
    /// Called once for each event, possibly from another thread.
    fn notify(&self, event: Event);
}
