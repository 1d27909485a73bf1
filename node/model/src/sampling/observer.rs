//! Progress and checkpoint callbacks of a run.

use crate::{BenchmarkId, Measurement, Nanos};
use serde::{Deserialize, Serialize};

/// The progress of a run. Work is time summed over all workers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Progress<'a> {
    /// The work so far.
    pub done: Nanos,
    /// An estimate of the total work, which improves as costs become known.
    pub expected: Nanos,
    /// The benchmark of the latest response.
    pub benchmark: &'a BenchmarkId,
}

/// One benchmark's partial or complete result, from which a run can resume.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Checkpoint {
    /// The results so far.
    pub measurement: Measurement,
    /// If false, points are missing and no weight may be fitted to `measurement`.
    pub finished: bool,
}

/// Receives a run's callbacks. `()` ignores them.
pub trait Observer {
    /// Called after each response.
    fn on_progress(&mut self, _progress: &Progress<'_>) {}

    /// Called after each response. A checkpoint copies every result, so return `true` infrequently.
    fn should_checkpoint(&mut self) -> bool {
        false
    }

    /// Receives one checkpoint for each benchmark, in their order.
    fn on_checkpoint(&mut self, _checkpoints: Vec<Checkpoint>) {}
}

impl Observer for () {}
