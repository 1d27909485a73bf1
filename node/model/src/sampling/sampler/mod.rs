//! The sampling state of one benchmark. Its requests are a function of its results, so an
//! unanswered request is issued again, and a resumed run needs only the stored results.

mod outcome;
mod plan;
mod record;

use super::counting::CountedPoints;
use super::point_samples::{Dropped, PointSamples, SamplesByPoint};
use super::{observer::Checkpoint, points, settings::Settings};
use crate::{Benchmark, Failure, Measurement, Nanos, Outcome, PointResult, Sample, estimate};

pub(super) struct BenchmarkSampler<'a> {
    benchmark: &'a Benchmark,
    settings: &'a Settings,
    samples_by_point: SamplesByPoint,
    counted: CountedPoints,
    /// The failure to report. Its `in_verification` says only that the request verified.
    failure: Option<Failure>,
    /// Whether a request timed out in this round. The engine then fails the others without running
    /// them.
    timed_out: bool,
    elapsed: Nanos,
    /// The part of `elapsed` spent on optional repeats.
    spent_ns: f64,
    finished: bool,
    /// The complete result from a checkpoint.
    restored: Option<Measurement>,
}

impl<'a> BenchmarkSampler<'a> {
    pub fn new(
        benchmark: &'a Benchmark,
        settings: &'a Settings,
        checkpoint: Option<Checkpoint>,
    ) -> Self {
        let timed = points::list_timed_points(benchmark, settings.sampling).into_iter();
        let mut sampler = Self {
            benchmark,
            settings,
            samples_by_point: timed
                .map(|point| (point, PointSamples { timed: true, ..PointSamples::default() }))
                .collect(),
            counted: CountedPoints::new(
                benchmark,
                points::list_counted_points(benchmark, settings.sampling),
            ),
            failure: None,
            timed_out: false,
            elapsed: Nanos(0),
            spent_ns: 0.0,
            finished: false,
            restored: None,
        };
        if let Some(checkpoint) = checkpoint.filter(|c| c.measurement.benchmark == *benchmark) {
            sampler.restore_checkpoint(checkpoint);
        }
        sampler
    }

    fn restore_checkpoint(&mut self, Checkpoint { measurement, finished }: Checkpoint) {
        match measurement.outcome {
            Outcome::Failed(_) => {}
            _ if finished => (self.finished, self.restored) = (true, Some(measurement)),
            Outcome::Measured(points) => {
                self.elapsed = measurement.elapsed;
                let has_valid_length =
                    |result: &PointResult| result.point.len() == self.benchmark.components.len();
                for PointResult { point, counts, samples } in
                    points.into_iter().filter(has_valid_length)
                {
                    let state = self.samples_by_point.entry(point).or_default();
                    state.timed |= !samples.is_empty();
                    state.invocation_count = estimate::split_invocations(&samples).count() as u32;
                    state.ran_unverified = counts.is_some();
                    (state.counts, state.samples) = (counts, samples);
                }
                let rejected = measurement.rejected_points.into_iter();
                let rejected =
                    rejected.map(|it| (it.point, Dropped::Rejected(it.reason, it.message)));
                let overridden = measurement.overrides.into_iter();
                let overridden =
                    overridden.map(|it| (it.point, Dropped::Overridden(it.time, it.counts)));
                for (point, reason) in rejected.chain(overridden) {
                    self.samples_by_point.entry(point).or_default().mark_dropped(reason);
                }
            }
            _ => {}
        }
    }

    pub fn iter_samples(&self) -> impl Iterator<Item = &Sample> {
        let restored =
            self.restored.iter().flat_map(Measurement::get_points).flat_map(|it| &it.samples);
        self.samples_by_point.values().flat_map(|state| &state.samples).chain(restored)
    }

    fn has_run_unverified(&self, point: &[u32]) -> bool {
        self.samples_by_point.get(point).is_some_and(|state| state.ran_unverified)
    }
}
