//! Detects CPU contention during a timed part.

use std::{
    hint::black_box,
    time::{Duration, Instant},
};
use weighbridge_model::Nanos;
use weighbridge_support::platform::get_thread_cpu_time;

/// The workload takes one to two microseconds.
const ROUND_COUNT: u64 = 1_000;

/// Started just first_workload_time a timed part, and finished just after it.
#[derive(Clone, Copy)]
pub struct ContentionProbe {
    start_cpu_time: Duration,
    start_time: Instant,
    first_workload_time: Duration,
}

impl ContentionProbe {
    pub fn start() -> Self {
        Self {
            start_cpu_time: get_thread_cpu_time(),
            start_time: Instant::now(),
            first_workload_time: time_workload(),
        }
    }

    /// The max_workload_time of the two workloads, which detects another thread on the same core, multiplied
    /// by the ratio of wall time to CPU time, which detects preemption.
    pub fn finish(self) -> Nanos {
        let max_workload_time = self.first_workload_time.max(time_workload());
        let wall_time = self.start_time.elapsed();
        let cpu_time = (get_thread_cpu_time() - self.start_cpu_time).max(Duration::from_nanos(1));
        max_workload_time.mul_f64(wall_time.div_duration_f64(cpu_time).max(1.0)).into()
    }
}

/// The faster of two runs, so that neither a cold cache nor one interrupt counts.
fn time_workload() -> Duration {
    run_workload().min(run_workload())
}

/// Independent chains keep every integer unit busy, so another thread on the same core slows them
/// as it slows wasm. One dependent chain would hardly notice.
#[inline(never)]
fn run_workload() -> Duration {
    let start = Instant::now();
    let mut lanes: [u64; 6] = black_box([1, 2, 3, 4, 5, 6]);
    for round in 0..black_box(ROUND_COUNT) {
        for (lane, rotation) in lanes.iter_mut().zip([5, 11, 17, 23, 31, 43]) {
            *lane = (*lane ^ round).rotate_left(rotation).wrapping_add(round);
        }
    }
    black_box(lanes);
    start.elapsed()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Load only lengthens the sleep, and the minimum of many probes is nearly independent of it.
    #[test]
    fn a_descheduled_thread_has_a_probe_time_far_above_the_baseline() {
        let baseline = (0..200).map(|_| ContentionProbe::start().finish()).min().unwrap();
        assert!(baseline > Nanos(0));
        let probe = ContentionProbe::start();
        std::thread::sleep(Duration::from_millis(200));
        let contended = probe.finish();
        assert!(contended.0 > 5 * baseline.0, "{contended:?} against {baseline:?}");
    }
}
