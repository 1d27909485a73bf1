//! A benchmark as its runtime declares it.

use serde::{Deserialize, Serialize};
use std::fmt;

/// Names one benchmark of one runtime.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct BenchmarkId {
    /// The pallet's path, such as `pallet_balances`.
    pub pallet: String,
    /// The pallet's name in the runtime, such as `Balances`.
    pub instance: String,
    /// The benchmark's name, such as `transfer_all`.
    pub name: String,
}

impl fmt::Display for BenchmarkId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}::{} ({})", self.pallet, self.name, self.instance)
    }
}

/// A parameter that a benchmark's cost may depend on.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Component {
    /// One letter.
    pub name: String,
    /// The minimum value.
    pub low: u32,
    /// The maximum value.
    pub high: u32,
}

/// One value for each of a benchmark's components, in their order.
pub type Point = Vec<u32>;

/// How the size of a stored value counts towards the proof.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum PovMode {
    /// At its maximum encoded length.
    #[default]
    MaxEncodedLen,
    /// At the length that the benchmark read.
    Measured,
    /// Not at all.
    Ignored,
}

/// One entry of a benchmark's `pov_mode` attribute. The most specific rule wins.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct PovRule {
    /// The pallet's name in the runtime; `None` for every pallet.
    pub pallet: Option<String>,
    /// The storage item; `None` for every item.
    pub storage: Option<String>,
    /// The mode of the items that match.
    pub mode: PovMode,
}

/// A benchmark to run, with `--low` and `--high` already applied to its ranges.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Benchmark {
    /// The benchmark's identifier.
    pub id: BenchmarkId,
    /// The components and their ranges.
    pub components: Vec<Component>,
    /// The entries of the `pov_mode` attribute.
    pub pov_rules: Vec<PovRule>,
}

impl Benchmark {
    /// Returns a function from a component's name to its value in `point`, for evaluating a
    /// [`Linear`](crate::Linear).
    pub fn create_value_lookup<'a>(&'a self, point: &'a [u32]) -> impl Fn(&str) -> u32 + 'a {
        move |name| {
            let mut values = self.components.iter().zip(point);
            values.find(|(component, _)| component.name == name).map_or(0, |(_, value)| *value)
        }
    }

    /// Formats `point` as `n = 3, m = 7`.
    pub fn format_point(&self, point: &[u32]) -> String {
        let values = self.components.iter().zip(point);
        let terms: Vec<_> = values.map(|(c, value)| format!("{} = {value}", c.name)).collect();
        terms.join(", ")
    }

    /// The point with every component at its minimum.
    pub fn get_min_point(&self) -> Point {
        self.components.iter().map(|component| component.low).collect()
    }

    /// The point with every component at its maximum.
    pub fn get_max_point(&self) -> Point {
        self.components.iter().map(|component| component.high).collect()
    }
}
