//! Plans a benchmark's next requests.

use super::BenchmarkSampler;
use crate::axis::Axis;
use crate::sampling::point_samples::{PointSamples, create_run_cost_estimator};
use crate::sampling::repeats::RepeatBudget;
use crate::sampling::settings::Sampling;
use crate::{FailureKind, Nanos, Point, Request};

impl BenchmarkSampler<'_> {
    /// The requests for the next round; empty once the benchmark has finished.
    pub fn plan_requests(&mut self, baseline_probe_time: Nanos) -> Vec<Request> {
        self.timed_out = false;
        let requests = if self.finished {
            Vec::new()
        } else if self.failure.is_some() {
            self.plan_unverified_retry().into_iter().collect()
        } else {
            self.add_points(baseline_probe_time);
            self.list_requests(baseline_probe_time)
        };
        self.finished = requests.is_empty();
        requests
    }

    /// Returns a function that estimates a request's duration, in nanoseconds.
    pub fn create_cost_estimator(&self) -> impl Fn(&Request) -> f64 {
        let run_cost = create_run_cost_estimator(&self.samples_by_point);
        move |request| run_cost(&request.point) * f64::from(request.repeats)
    }

    /// The expected duration of the remaining requests, in nanoseconds.
    pub fn estimate_remaining_work(&self) -> f64 {
        if self.finished || self.failure.is_some() {
            return 0.0;
        }
        let mandatory_ns: f64 =
            self.list_mandatory_requests().iter().map(self.create_cost_estimator()).sum();
        match self.settings.sampling {
            Sampling::Adaptive => mandatory_ns + self.get_repeat_budget().estimate_remaining_work(),
            Sampling::Exact { min_duration, .. } => {
                mandatory_ns.max(min_duration.0.saturating_sub(self.elapsed.0) as f64)
            }
        }
    }

    /// A request that determines whether verification caused the failure. A timeout is not retried.
    fn plan_unverified_retry(&self) -> Option<Request> {
        let failure = self.failure.as_ref()?;
        let needs_retry = failure.in_verification
            && failure.kind != FailureKind::Timeout
            && !self.has_run_unverified(&failure.point)
            && self
                .samples_by_point
                .get(&failure.point)
                .is_some_and(|state| state.dropped.is_none());
        needs_retry.then(|| self.create_request(&failure.point, 1))
    }

    fn add_points(&mut self, baseline_probe_time: Nanos) {
        let (benchmark, samples_by_point, verify) =
            (self.benchmark, &self.samples_by_point, self.settings.verify);
        // A corner that fails verification is dropped, together with its counts.
        let awaits_verification = |point: &Point, state: &PointSamples| {
            verify && state.timed && !state.verified && !Axis::is_on_any_axis(benchmark, point)
        };
        self.counted.add_points(benchmark, samples_by_point, |point| {
            samples_by_point.get(point).is_some_and(|state| {
                state.dropped.is_some()
                    || (state.counts.is_some() && !awaits_verification(point, state))
            })
        });
        for point in &self.counted.points {
            self.samples_by_point.entry(point.clone()).or_default();
        }

        let is_adaptive = self.settings.sampling == Sampling::Adaptive;
        let mut points = if is_adaptive {
            self.get_repeat_budget().find_breakpoints(baseline_probe_time)
        } else {
            vec![]
        };
        for axis in Axis::iter_all(benchmark) {
            // Exact sampling needs them only where the points that it names may be dropped.
            let series = axis.select_points(&self.samples_by_point);
            if is_adaptive || series.iter().any(|(_, state)| state.dropped.is_some()) {
                let values =
                    self.counted.list_required_timing_values(&axis, &self.samples_by_point);
                points.extend(values.into_iter().map(|value| axis.get_point(value)));
            }
        }
        // Counts without any sample would give no formula.
        if points.is_empty()
            && !self.samples_by_point.values().any(PointSamples::is_timed_and_accepted)
        {
            let counted = self.samples_by_point.iter().filter(|(_, state)| state.counts.is_some());
            points.extend(counted.map(|(point, _)| point.clone()));
        }
        for point in points {
            self.samples_by_point.entry(point).or_default().timed = true;
        }
    }

    fn list_requests(&self, baseline_probe_time: Nanos) -> Vec<Request> {
        let mut requests = self.list_mandatory_requests();
        // A pilot run measures the cost, and ends a skipped or failing benchmark early.
        let is_first = self.samples_by_point.values().all(|state| state.run_cost.is_none());
        let max_point = self.benchmark.get_max_point();
        if is_first && let Some(pilot) = requests.iter().find(|r| r.count && r.point == max_point) {
            return vec![pilot.clone()];
        }
        match self.settings.sampling {
            Sampling::Adaptive => {
                let invocations = self.get_repeat_budget().plan_invocations(baseline_probe_time);
                requests.extend(
                    invocations.iter().map(|(point, repeats)| self.create_request(point, *repeats)),
                );
            }
            Sampling::Exact { repeat, min_duration, .. } => {
                if requests.is_empty() && self.elapsed < min_duration {
                    let timed = self
                        .samples_by_point
                        .iter()
                        .filter(|(_, state)| state.is_timed_and_accepted());
                    requests.extend(timed.map(|(point, _)| self.create_request(point, repeat)));
                }
            }
        }
        requests
    }

    /// The requests that are issued regardless of the budget.
    fn list_mandatory_requests(&self) -> Vec<Request> {
        let any_is_long = self.samples_by_point.values().any(PointSamples::is_long);
        let mut requests = Vec::new();
        for (point, state) in
            self.samples_by_point.iter().filter(|(_, state)| state.dropped.is_none())
        {
            let count = state.counts.is_none() && self.counted.points.contains(point);
            let verify = state.timed && self.settings.verify && !state.verified;
            // The repeat counts of the timing invocation, if one is needed, and of the
            // verification.
            let (timing_repeats, verification_repeats) = match self.settings.sampling {
                _ if !state.timed => (None, 1),
                Sampling::Exact { repeat, .. } => {
                    ((state.invocation_count == 0).then_some(repeat), 1)
                }
                // The warm-up sample of an invocation is usable only if it is long.
                Sampling::Adaptive => {
                    let is_long =
                        if state.invocation_count == 0 { any_is_long } else { state.is_long() };
                    let repeats = if is_long { 1 } else { 2 };
                    ((!verify && !state.has_usable_sample()).then_some(repeats), repeats)
                }
            };
            if count || timing_repeats.is_some() {
                requests.push(Request {
                    count,
                    ..self.create_request(point, timing_repeats.unwrap_or(1))
                });
            }
            if verify {
                requests
                    .push(Request { verify, ..self.create_request(point, verification_repeats) });
            }
        }
        requests
    }

    fn get_repeat_budget(&self) -> RepeatBudget<'_> {
        let components = Axis::iter_all(self.benchmark).count().max(1);
        let budget_ns = self.settings.budget.0 as f64 * components as f64;
        let (spent_ns, elapsed_ns) = (self.spent_ns, self.elapsed.0 as f64);
        RepeatBudget {
            benchmark: self.benchmark,
            samples_by_point: &self.samples_by_point,
            budget_ns,
            spent_ns,
            elapsed_ns,
        }
    }

    fn create_request(&self, point: &Point, repeats: u32) -> Request {
        Request {
            benchmark: self.benchmark.id.clone(),
            point: point.clone(),
            verify: false,
            count: false,
            repeats: repeats.max(1),
        }
    }
}
