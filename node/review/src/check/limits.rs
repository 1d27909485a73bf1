//! Computes a function's share of the extrinsic limits.

use crate::terms::get_coefficient;
use serde::Serialize;
use weighbridge_model::{Formula, Linear};
use weighbridge_weight_files::parse::{DbWeight, Parameter, Values, evaluate_linear};

/// What a runtime's transaction extensions add to the weight of a call.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct ExtensionWeight {
    /// In picoseconds.
    pub time: u64,
    /// In bytes.
    pub proof: u64,
}

/// The maximum weight of one extrinsic.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Limits {
    /// In picoseconds.
    pub time: u64,
    /// In bytes.
    pub proof: u64,
    /// What reads and writes add to the time.
    pub db: DbWeight,
    /// Counts against `time` and `proof`. Absent if the runtime does not report it.
    pub extension: Option<ExtensionWeight>,
    /// The maximum encoded length in bytes. The length also counts against `proof`.
    pub length: u32,
}

/// The maximum value of a component that stays within the limits.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct MaxFittingValue {
    /// The component.
    pub component: String,
    /// Its value.
    pub value: u32,
    /// The other components: at their maximum, or at their minimum if nothing fits otherwise.
    pub others: Values,
    /// The bytes that remain there for the encoded extrinsic.
    pub length_room: u64,
}

/// A function at its components' maximum, against the limits.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Share {
    /// Picoseconds, including the database's and the extensions'.
    pub time: u64,
    /// Bytes, including the extensions'.
    pub proof: u64,
    /// `time` as a percentage of the time limit.
    pub time_percent: f64,
    /// `proof` as a percentage of the proof size limit.
    pub proof_percent: f64,
    /// Whether it is within both.
    pub fits: bool,
    /// The bytes that remain for the encoded extrinsic, if it fits.
    pub length_room: Option<u64>,
    /// For each component that does not fit at its maximum, or has no stated range and was taken
    /// as zero. Empty if no value helps.
    pub largest: Vec<MaxFittingValue>,
}

impl Limits {
    pub(super) fn compute_share(&self, parameters: &[Parameter], formula: &Formula) -> Share {
        let extension = self.extension.unwrap_or_default();
        let add_base =
            |line: Linear, addend| Linear { base: line.base.saturating_add(addend), ..line };
        let lines = [
            (&add_base(self.db.compute_total_time(formula), extension.time), self.time),
            (&add_base(formula.proof.clone(), extension.proof), self.proof),
        ];
        let corner = |end: fn((u32, u32)) -> u32| -> Values {
            parameters.iter().map(|p| (p.name.clone(), p.range.map_or(0, end))).collect()
        };
        let (min_corner, max_corner) = (corner(|range| range.0), corner(|range| range.1));
        let [time, proof] = lines.map(|(line, _)| evaluate_linear(line, &max_corner));
        let fits = time <= self.time && proof <= self.proof;
        let with_others = |others: &Values| -> Vec<MaxFittingValue> {
            let candidates = parameters.iter().filter(|p| !fits || p.range.is_none());
            candidates
                .filter_map(|parameter| self.find_max_value(&lines, parameter, others.clone()))
                .collect()
        };
        let largest = Some(with_others(&max_corner)).filter(|found| !found.is_empty());
        let percent = |value: u64, limit: u64| value as f64 / limit.max(1) as f64 * 100.0;
        Share {
            time,
            proof,
            time_percent: percent(time, self.time),
            proof_percent: percent(proof, self.proof),
            fits,
            length_room: fits.then(|| self.compute_length_room(proof)),
            largest: largest.unwrap_or_else(|| with_others(&min_corner)),
        }
    }

    fn compute_length_room(&self, proof: u64) -> u64 {
        self.proof.saturating_sub(proof).min(self.length.into())
    }

    /// `lines` holds the time and then the proof, each with its limit.
    fn find_max_value(
        &self,
        lines: &[(&Linear, u64); 2],
        parameter: &Parameter,
        mut others: Values,
    ) -> Option<MaxFittingValue> {
        others.remove(&parameter.name);
        let (low, high) = parameter.range.unwrap_or((0, u32::MAX));
        let mut value = u64::from(high);
        for (line, limit) in lines {
            let room = limit.checked_sub(evaluate_linear(line, &others))?;
            value = value.min(
                room.checked_div(get_coefficient(line, Some(&parameter.name))).unwrap_or(u64::MAX),
            );
        }
        let value = u32::try_from(value).ok().filter(|value| (low..u32::MAX).contains(value))?;
        let mut point = others.clone();
        point.insert(parameter.name.clone(), value);
        let length_room = self.compute_length_room(evaluate_linear(lines[1].0, &point));
        Some(MaxFittingValue { component: parameter.name.clone(), value, others, length_room })
    }
}
