//! The formula type, shared by fitted and parsed weights.

use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// A base plus a slope for each component.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Linear {
    /// The value with every component at zero.
    pub base: u64,
    /// By component name. A component that is absent has slope zero.
    pub slopes: BTreeMap<String, u64>,
}

impl Linear {
    /// Evaluates it with saturating arithmetic, as weights do. `get_value` maps a component's name
    /// to its value.
    pub fn evaluate(&self, get_value: impl Fn(&str) -> u32) -> u64 {
        self.slopes.iter().fold(self.base, |sum, (name, slope)| {
            sum.saturating_add(slope.saturating_mul(get_value(name).into()))
        })
    }
}

/// A weight as a function of its components.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Formula {
    /// In picoseconds, without database costs.
    pub time: Linear,
    /// Database reads.
    pub reads: Linear,
    /// Database writes.
    pub writes: Linear,
    /// In bytes.
    pub proof: Linear,
}
