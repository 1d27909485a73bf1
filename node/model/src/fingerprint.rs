//! Deterministic counts of the work in a timed part, which are the same on any machine.

use crate::{Benchmark, Measurement, Point, Sampling, axis::Axis, sampling};
use serde::{Deserialize, Serialize};
use std::{collections::BTreeMap, fmt};

/// Maximum relative difference at which two instruction counts are equal. Any change to a runtime
/// relocates its constants, and the instructions that copy them depend on alignment.
const INSTRUCTION_TOLERANCE: f64 = 0.01;

/// Maximum relative difference of a block's host call and byte counts. A block stores its weights
/// in compact encoding, so regenerating them changes a few lengths.
const BLOCK_HOST_TOLERANCE: f64 = 0.01;

/// The use of one host function.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct HostUse {
    /// The number of calls.
    pub calls: u64,
    /// The total size of its arguments and results.
    pub bytes: u64,
}

/// The work of a timed part at one point.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Work {
    /// The component values.
    pub point: Point,
    /// Wasm instructions executed.
    pub instructions: u64,
    /// Usage by host function name.
    pub host: BTreeMap<String, HostUse>,
    /// A digest of the keys touched and the lengths of their values, or of the result that the
    /// benchmark gave without running.
    pub storage: String,
}

/// A benchmark's work at each of its points, or a block's by its number of transactions.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Fingerprint(pub Vec<Work>);

/// How a benchmark's work differs from an earlier fingerprint.
#[derive(Clone, Debug, PartialEq)]
pub enum WorkChange {
    /// Its components or their ranges changed.
    Ranges,
    /// The largest relative change in the instruction count over all points; negative for a
    /// decrease.
    Instructions(f64),
    /// It uses a host function differently.
    HostFunction {
        /// The host function's name.
        name: String,
        /// The usage in the earlier fingerprint.
        old: HostUse,
        /// The usage in the current fingerprint.
        new: HostUse,
    },
    /// It touches other keys, or values of other lengths.
    Storage,
    /// The earlier fingerprint lacks this many points, so their work cannot be compared.
    MissingPoints(usize),
}

impl Fingerprint {
    /// The minimum, midpoint and maximum of each axis.
    pub fn list_axis_points(benchmark: &Benchmark) -> Vec<Point> {
        let max_point = benchmark.get_max_point();
        let mut points = vec![max_point.clone()];
        for (index, component) in benchmark.components.iter().enumerate() {
            for value in [component.low, component.low.midpoint(component.high)] {
                let mut point = max_point.clone();
                point[index] = value;
                points.push(point);
            }
        }
        points.sort();
        points.dedup();
        points
    }

    /// The points to fingerprint, in ascending order: those that `measurement` sampled, and the
    /// initial points of any run, since a changed benchmark may accept a point that it rejected.
    pub fn list_required_points(measurement: &Measurement) -> Vec<Point> {
        let mut points = sampling::list_counted_points(&measurement.benchmark, Sampling::Adaptive);
        points.extend(measurement.get_points().iter().map(|it| it.point.clone()));
        points.extend(measurement.rejected_points.iter().map(|it| it.point.clone()));
        points.extend(measurement.overrides.iter().map(|it| it.point.clone()));
        points.into_iter().collect()
    }

    /// Whether `benchmark` may return an error or trap at `point` without failing as a whole.
    pub fn allows_rejection(benchmark: &Benchmark, point: &[u32]) -> bool {
        !Axis::is_on_any_axis(benchmark, point)
    }

    /// The most significant difference from `old`; `None` if the work is the same.
    pub fn find_change(&self, old: &Self) -> Option<WorkChange> {
        self.find_change_with_tolerance(old, 0.0)
    }

    /// The most significant difference from `old`, for the fingerprints of blocks.
    pub fn find_block_change(&self, old: &Self) -> Option<WorkChange> {
        self.find_change_with_tolerance(old, BLOCK_HOST_TOLERANCE)
    }

    fn find_change_with_tolerance(&self, old: &Self, host_tolerance: f64) -> Option<WorkChange> {
        let old: BTreeMap<_, _> = old.0.iter().map(|work| (&work.point, work)).collect();
        let pairs = || self.0.iter().filter_map(|new| Some((*old.get(&new.point)?, new)));
        let missing_count = self.0.len() - pairs().count();
        pairs()
            .map(|(old, new)| compute_relative_change(old.instructions, new.instructions))
            .max_by(|a, b| a.abs().total_cmp(&b.abs()))
            .filter(|change| change.abs() > INSTRUCTION_TOLERANCE)
            .map(WorkChange::Instructions)
            .or_else(|| pairs().find_map(|(old, new)| find_host_change(old, new, host_tolerance)))
            .or_else(|| {
                pairs().any(|(old, new)| old.storage != new.storage).then_some(WorkChange::Storage)
            })
            .or((missing_count > 0).then_some(WorkChange::MissingPoints(missing_count)))
    }
}

fn compute_relative_change(old: u64, new: u64) -> f64 {
    (new as f64 - old as f64) / old.max(1) as f64
}

fn find_host_change(old: &Work, new: &Work, tolerance: f64) -> Option<WorkChange> {
    old.host.keys().chain(new.host.keys()).find_map(|name| {
        let [old, new] = [old, new].map(|work| work.host.get(name).copied().unwrap_or_default());
        let changes = [
            compute_relative_change(old.calls, new.calls),
            compute_relative_change(old.bytes, new.bytes),
        ];
        let has_changed = changes.iter().any(|change| change.abs() > tolerance);
        has_changed.then(|| WorkChange::HostFunction { name: name.clone(), old, new })
    })
}

impl fmt::Display for WorkChange {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Ranges => write!(f, "its ranges changed"),
            Self::Instructions(change) => write!(f, "{:+.1}% wasm instructions", change * 100.0),
            Self::HostFunction { name, old, new } => write!(
                f,
                "{name}: {} calls with {} bytes, was {} with {}",
                new.calls, new.bytes, old.calls, old.bytes
            ),
            Self::Storage => write!(f, "it touches other storage"),
            Self::MissingPoints(count) => {
                write!(f, "its stored fingerprint does not cover {count} of its points")
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{BenchmarkId, Component};

    fn describe_change(edit: impl FnOnce(&mut Work)) -> Option<String> {
        let host = [("storage_get".to_owned(), HostUse { calls: 2, bytes: 80 })].into();
        let old = Work { point: vec![7], instructions: 10_000, host, storage: "ab".into() };
        let mut new = old.clone();
        edit(&mut new);
        Fingerprint(vec![new]).find_change(&Fingerprint(vec![old])).map(|change| change.to_string())
    }

    #[test]
    fn names_each_kind_of_change_and_ignores_alignment() {
        assert_eq!(describe_change(|work| work.instructions += 40), None);
        assert_eq!(
            describe_change(|work| work.instructions += 500).unwrap(),
            "+5.0% wasm instructions"
        );
        assert_eq!(
            describe_change(|work| work.point = vec![8]).unwrap(),
            "its stored fingerprint does not cover 1 of its points"
        );
        assert_eq!(
            describe_change(|work| work.storage.clear()).unwrap(),
            "it touches other storage"
        );
        assert_eq!(
            describe_change(|work| work.host.clear()).unwrap(),
            "storage_get: 0 calls with 0 bytes, was 2 with 80"
        );
    }

    #[test]
    fn a_block_tolerates_encoded_lengths_but_not_another_host_call() {
        let create_fingerprint = |calls, bytes| {
            let host = [("storage_set".to_owned(), HostUse { calls, bytes })].into();
            Fingerprint(vec![Work { host, ..Default::default() }])
        };
        let old = create_fingerprint(20, 1_000);
        assert_eq!(create_fingerprint(20, 1_001).find_block_change(&old), None);
        assert!(create_fingerprint(20, 1_001).find_change(&old).is_some());
        assert!(create_fingerprint(21, 1_000).find_block_change(&old).is_some());
    }

    #[test]
    fn a_narrow_range_gives_each_point_once() {
        let component = |low, high| Component { name: "n".into(), low, high };
        let benchmark = Benchmark {
            id: BenchmarkId { pallet: "a".into(), instance: "A".into(), name: "b".into() },
            components: vec![component(0, 10), component(1, 2)],
            pov_rules: Vec::new(),
        };
        assert_eq!(Fingerprint::list_axis_points(&benchmark), [[0, 2], [5, 2], [10, 1], [10, 2]]);
    }
}
