//! The types and formatting that `diff`, `check` and `report` share.

use serde::Serialize;
use std::{collections::BTreeMap, fmt};
use weighbridge_model::{Formula, Linear, Picos};
use weighbridge_weight_files::parse::{Cost, File, Function, Values, Weights};

/// One of the four dimensions of a formula.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Metric {
    /// Picoseconds.
    Time,
    /// Database reads.
    Reads,
    /// Database writes.
    Writes,
    /// Bytes of proof.
    Proof,
}

impl Metric {
    pub(crate) const ALL: [Self; 4] = [Self::Time, Self::Reads, Self::Writes, Self::Proof];

    pub(crate) fn select_linear(self, formula: &Formula) -> &Linear {
        match self {
            Self::Time => &formula.time,
            Self::Reads => &formula.reads,
            Self::Writes => &formula.writes,
            Self::Proof => &formula.proof,
        }
    }

    /// Formats `value` with its unit.
    pub(crate) fn format_value(self, value: u64) -> String {
        match self {
            Self::Time => Picos(value).to_string(),
            Self::Proof => format!("{value} B"),
            Self::Reads | Self::Writes => value.to_string(),
        }
    }
}

impl fmt::Display for Metric {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(["time", "reads", "writes", "proof"][*self as usize])
    }
}

/// A function, or a whole file, that has no formula.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Unevaluated {
    /// Its file.
    pub module: String,
    /// Absent if the file itself could not be read.
    pub function: Option<String>,
    /// The cause.
    pub reason: String,
}

impl Unevaluated {
    pub(crate) fn list_files(weights: &Weights) -> impl Iterator<Item = Self> {
        weights.files.iter().filter_map(|file| {
            Some(Self { module: file.module.clone(), function: None, reason: file.error.clone()? })
        })
    }

    pub(crate) fn list_functions(weights: &Weights) -> impl Iterator<Item = Self> {
        weights.iter_functions().filter_map(|(file, function)| match &function.cost {
            Cost::Unknown { reason, .. } => Some(Self::for_function(file, function, reason)),
            _ => None,
        })
    }

    pub(crate) fn list_failures(weights: &Weights) -> impl Iterator<Item = Self> {
        weights.iter_functions().filter_map(|(file, function)| match &function.cost {
            Cost::Failed { reason } => Some(Self::for_function(file, function, reason)),
            _ => None,
        })
    }

    fn for_function(file: &File, function: &Function, reason: &str) -> Self {
        let (module, function) = (file.module.clone(), Some(function.name.clone()));
        Self { module, function, reason: reason.into() }
    }

    /// One line for each file and reason.
    pub(crate) fn format_lines(items: &[Self]) -> Vec<String> {
        let mut groups = BTreeMap::<_, Vec<&str>>::new();
        for item in items {
            let name = item.function.as_deref().unwrap_or("the whole file");
            groups.entry((&item.module, &item.reason)).or_default().push(name);
        }
        let line = |((module, reason), names): (_, Vec<_>)| {
            format!("{module}: {reason}: {}", names.join(", "))
        };
        groups.into_iter().map(line).collect()
    }
}

/// `c = 100, k = 0`
pub(crate) fn format_point(values: &Values) -> String {
    values.iter().map(|(name, value)| format!("{name} = {value}")).collect::<Vec<_>>().join(", ")
}

/// A component's slope, or the base for `None`.
pub(crate) fn get_coefficient(linear: &Linear, component: Option<&str>) -> u64 {
    component.map_or(linear.base, |name| linear.slopes.get(name).copied().unwrap_or(0))
}
