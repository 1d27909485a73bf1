//! Sampling settings.

use crate::{Nanos, StateVersion};
use serde::{Deserialize, Serialize};

/// Enough for eight invocations at each of six points where a repeat takes 1 ms.
const DEFAULT_BUDGET: Nanos = Nanos(200_000_000);

/// Which points are timed, and how often.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Sampling {
    /// A few points, plus more near breakpoints, repeated until precise or out of budget.
    #[default]
    Adaptive,
    /// The points and repeats that `frame-omni-bencher` takes, and the corners.
    Exact {
        /// The values of each component, evenly spaced; at least 2.
        steps: u32,
        /// The number of samples in one invocation.
        repeat: u32,
        /// All points are sampled again until the benchmark has run for this long.
        min_duration: Nanos,
    },
}

impl Sampling {
    /// Adaptive if all arguments are `None`. Otherwise exact, defaulting to `frame-omni-bencher`'s
    /// 50 steps and 20 repeats, and to no minimum duration.
    pub fn from_options(
        steps: Option<u32>,
        repeat: Option<u32>,
        min_duration: Option<Nanos>,
    ) -> Self {
        match (steps, repeat, min_duration) {
            (None, None, None) => Self::Adaptive,
            _ => Self::Exact {
                steps: steps.unwrap_or(50),
                repeat: repeat.unwrap_or(20).max(1),
                min_duration: min_duration.unwrap_or_default(),
            },
        }
    }
}

/// The settings that determine what a run measures.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    /// Which points are timed, and how often.
    pub sampling: Sampling,
    /// Whether each timed point is verified.
    pub verify: bool,
    /// The seed for the order of the requests.
    pub seed: u64,
    /// The time budget per component for a benchmark's optional repeats in adaptive sampling.
    pub budget: Nanos,
    /// The runtime's state version.
    #[serde(skip_serializing_if = "StateVersion::is_default")]
    pub state_version: StateVersion,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            sampling: Sampling::Adaptive,
            verify: true,
            seed: 0,
            budget: DEFAULT_BUDGET,
            state_version: StateVersion::default(),
        }
    }
}
