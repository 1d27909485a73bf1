//! Updates a benchmark's sampling state from a response.

use super::BenchmarkSampler;
use crate::axis::Axis;
use crate::sampling::point_samples::Dropped;
use crate::sampling::settings::Sampling;
use crate::{Counts, Failure, FailureKind, RejectionReason, Reply, Request, Response, Sample};

impl BenchmarkSampler<'_> {
    pub fn record_response(&mut self, request: &Request, Response { reply, elapsed }: Response) {
        self.elapsed.0 = self.elapsed.0.saturating_add(elapsed.0);
        if !request.verify && !request.count {
            self.spent_ns += elapsed.0 as f64;
        }
        if matches!(reply, Reply::Failed { kind: FailureKind::Timeout, .. })
            && std::mem::replace(&mut self.timed_out, true)
        {
            return;
        }
        let state = self.samples_by_point.entry(request.point.clone()).or_default();
        let cost = (elapsed.0 as f64 / f64::from(request.repeats)).max(1.0);
        state.run_cost = Some(state.run_cost.map_or(cost, |min_cost| min_cost.min(cost)));

        match reply {
            Reply::Measured { samples, counts } => self.record_samples(request, samples, counts),
            Reply::Skip => self.reject_point(request, RejectionReason::Skip, String::new()),
            Reply::Weightless => {
                self.reject_point(request, RejectionReason::Weightless, String::new());
            }
            Reply::Override { time, counts } => {
                state.mark_dropped(Dropped::Overridden(time, counts))
            }
            // A benchmark need not be valid off the axes. A crash or timeout does not show that.
            Reply::Failed { kind: kind @ (FailureKind::Error | FailureKind::Trap), message }
                if !Axis::is_on_any_axis(self.benchmark, &request.point) =>
            {
                let reason = match kind {
                    _ if request.verify => RejectionReason::Verification,
                    FailureKind::Trap => RejectionReason::Trap,
                    _ => RejectionReason::Error,
                };
                self.reject_point(request, reason, message);
            }
            Reply::Failed { kind, message } => self.record_failure(request, kind, message),
        }
    }

    fn record_samples(&mut self, request: &Request, samples: Vec<Sample>, counts: Option<Counts>) {
        // Without a failure, the same request would be issued indefinitely.
        if samples.len() < request.repeats as usize || (request.count && counts.is_none()) {
            return self.record_failure(
                request,
                FailureKind::Error,
                "it returned too few results".into(),
            );
        }
        let is_timing_invocation = !request.verify || self.settings.sampling == Sampling::Adaptive;
        let state = self.samples_by_point.entry(request.point.clone()).or_default();
        if state.dropped.is_some() {
            return;
        }
        state.verified |= request.verify;
        state.ran_unverified |= !request.verify;
        if request.count {
            state.counts = counts;
        }
        if state.timed && is_timing_invocation {
            state.invocation_count += 1;
            state.samples.extend(samples);
        }
    }

    /// The result of a run without verification takes precedence, whichever arrives first.
    fn reject_point(&mut self, request: &Request, reason: RejectionReason, message: String) {
        let state = self.samples_by_point.entry(request.point.clone()).or_default();
        if state.dropped.is_none() || !request.verify {
            state.mark_dropped(Dropped::Rejected(reason, message));
        }
    }

    /// Keeps the failure at the lowest point, so that the result is independent of request order.
    fn record_failure(&mut self, request: &Request, kind: FailureKind, message: String) {
        let failure = Failure {
            point: request.point.clone(),
            kind,
            in_verification: request.verify,
            message,
        };
        let all = self.failure.take().into_iter().chain([failure]);
        self.failure = all.min_by_key(|failure| (failure.point.clone(), failure.in_verification));
    }
}
