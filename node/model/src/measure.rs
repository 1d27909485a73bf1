//! The interface between the sampler and the executor of benchmarks.

use crate::{BenchmarkId, Counts, Nanos, Point};
use serde::{Deserialize, Serialize};

/// One invocation of the runtime, which runs a benchmark's set-up and timed part `repeats` times.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Request {
    /// The benchmark to run.
    pub benchmark: BenchmarkId,
    /// The component values.
    pub point: Point,
    /// Whether to run the benchmark's verification after each timed part.
    pub verify: bool,
    /// Whether to record the storage work of the first repeat.
    pub count: bool,
    /// The number of repeats; at least 1.
    pub repeats: u32,
}

/// One execution of a timed part.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Sample {
    /// The duration of the timed part.
    pub time: Nanos,
    /// The contention probe's time: the longer duration of a fixed workload run just before and
    /// just after the timed part. A value well above the run's baseline indicates CPU contention.
    pub probe: Nanos,
    /// Whether it is the warm-up sample: the first in its wasm instance, which includes page
    /// faults.
    pub first: bool,
}

/// Why a benchmark gave no result.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum FailureKind {
    /// It returned an error.
    Error,
    /// It panicked or trapped.
    Trap,
    /// It timed out.
    #[serde(rename = "time_limit")]
    Timeout,
    /// Its worker process terminated.
    Crash,
    /// Its `pov_mode` requires `MaxEncodedLen` of an item that has no maximum length.
    PovMode,
}

/// The result of a [`Request`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Reply {
    /// The benchmark ran to completion.
    Measured {
        /// One for each repeat.
        samples: Vec<Sample>,
        /// Present if the request asked for them.
        counts: Option<Counts>,
    },
    /// `BenchmarkError::Skip`: the point has no weight.
    Skip,
    /// `BenchmarkError::Weightless`: the weight here is zero.
    Weightless,
    /// `BenchmarkError::Override`: the benchmark supplies its own result.
    Override {
        /// The override's time.
        time: Nanos,
        /// The override's counts, without keys.
        counts: Counts,
    },
    /// It failed.
    Failed {
        /// The kind of failure.
        kind: FailureKind,
        /// The benchmark's error message.
        message: String,
    },
}

/// A [`Reply`] and the duration of its request.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Response {
    /// The result.
    pub reply: Reply,
    /// The time that the whole request took, set-up included.
    pub elapsed: Nanos,
}

/// An executor of benchmarks: the engine's workers, or a fake in tests.
pub trait Measure {
    /// An error of the executor itself, which aborts the run.
    type Error;

    /// Starts `requests` in order, concurrently if possible, and passes each response to `receive`
    /// with its request's index. A crash or timeout is reported only after retries. After a
    /// benchmark times out, its remaining requests in the batch get the same failure without
    /// running.
    fn measure(
        &mut self,
        requests: &[Request],
        receive: &mut dyn FnMut(usize, Response),
    ) -> Result<(), Self::Error>;
}
