//! The fields that frame-omni-bencher's `--json-input` reads. They are write-only here.

use serde::Serialize;
use weighbridge_model::{Counts, Fingerprint, Measurement, Nanos, Outcome};

/// The level of detail in frame-omni-bencher's fields. The `weighbridge` field is always complete.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CompatibilityRows {
    /// A row for each sample, as frame-omni-bencher writes.
    EverySample,
    /// A row for each point, with the median time: much smaller, for results kept in Git.
    Medians,
}

/// The SDK's `BenchmarkBatchSplitResults`.
#[derive(Serialize)]
pub(super) struct Batch<'a> {
    pallet: &'a str,
    instance: &'a str,
    benchmark: &'a str,
    time_results: Vec<Row<'a>>,
    db_results: Vec<Row<'a>>,
}

/// The SDK's `BenchmarkResult`.
#[derive(Clone, Serialize)]
struct Row<'a> {
    components: Vec<(&'a str, u32)>,
    extrinsic_time: Nanos,
    storage_root_time: Nanos,
    reads: u32,
    repeat_reads: u32,
    writes: u32,
    repeat_writes: u32,
    proof_size: u32,
}

impl<'a> Batch<'a> {
    pub(super) fn new(measurement: &'a Measurement, rows: CompatibilityRows) -> Self {
        let benchmark = &measurement.benchmark;
        let row = |point: &[u32], extrinsic_time, counts: &Counts| Row {
            components: (benchmark.components.iter().zip(point))
                .map(|(component, &value)| (component.name.as_str(), value))
                .collect(),
            extrinsic_time,
            storage_root_time: Nanos(0),
            reads: counts.reads,
            repeat_reads: counts.repeat_reads,
            writes: counts.writes,
            repeat_writes: counts.repeat_writes,
            proof_size: counts.proof_size,
        };
        // At several points, since the SDK's analysis needs two values of each component.
        let create_constant_rows = |time, counts: &Counts| {
            let points = Fingerprint::list_axis_points(benchmark);
            let rows: Vec<Row> = points.iter().map(|point| row(point, time, counts)).collect();
            (rows.clone(), rows)
        };
        let no_counts = Counts::default();
        let (time_results, db_results) = match &measurement.outcome {
            Outcome::Measured(points) => {
                let (mut timed, mut counted) = (Vec::new(), Vec::new());
                for point in points {
                    let mut times: Vec<Nanos> = point.samples.iter().map(|s| s.time).collect();
                    if rows == CompatibilityRows::Medians {
                        times.sort_unstable();
                        times = times.get(times.len() / 2).copied().into_iter().collect();
                    }
                    let counts = point.counts.as_ref();
                    let row_counts = counts.unwrap_or(&no_counts);
                    timed.extend(times.iter().map(|&time| row(&point.point, time, row_counts)));
                    counted.extend(counts.map(|counts| row(&point.point, Nanos(0), counts)));
                }
                for overridden in &measurement.overrides {
                    timed.push(row(&overridden.point, overridden.time, &overridden.counts));
                    counted.push(row(&overridden.point, Nanos(0), &overridden.counts));
                }
                (timed, counted)
            }
            Outcome::Override { time, counts } => create_constant_rows(*time, counts),
            Outcome::Weightless => create_constant_rows(Nanos(0), &no_counts),
            Outcome::Skip | Outcome::Failed(_) => Default::default(),
        };
        let id = &benchmark.id;
        Self {
            pallet: &id.pallet,
            instance: &id.instance,
            benchmark: &id.name,
            time_results,
            db_results,
        }
    }
}
