//! Newtypes for units.

use serde::{Deserialize, Serialize};
use std::fmt;

macro_rules! unit {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        #[serde(transparent)]
        pub struct $name(pub u64);
    };
}

unit! {
    /// Nanoseconds: the unit of measured times.
    Nanos
}
unit! {
    /// Picoseconds: the unit of a weight's `ref_time`.
    Picos
}
unit! {
    /// Bytes: the unit of a weight's `proof_size`.
    Bytes
}

impl From<Nanos> for Picos {
    fn from(time: Nanos) -> Self {
        Self(time.0.saturating_mul(1_000))
    }
}

impl From<std::time::Duration> for Nanos {
    fn from(time: std::time::Duration) -> Self {
        Self(time.as_nanos().try_into().unwrap_or(u64::MAX))
    }
}

impl fmt::Display for Picos {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let units = [(1e12, "s"), (1e9, "ms"), (1e6, "µs"), (1e3, "ns")];
        match units.into_iter().find(|(scale, _)| self.0 as f64 >= *scale) {
            Some((scale, unit)) => write!(f, "{:.2} {unit}", self.0 as f64 / scale),
            None => write!(f, "{} ps", self.0),
        }
    }
}

impl fmt::Display for Nanos {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Picos::from(*self).fmt(f)
    }
}
