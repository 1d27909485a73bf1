//! Splits a workload's duration into rounds, so that its score has quartiles.

use std::{
    thread,
    time::{Duration, Instant},
};

/// With nine, the quartiles are rounds themselves, and two outliers on a side do not move them.
pub(super) const ROUNDS: u32 = 9;

/// The minimum for a median. A slow disk runs these even if they exceed the duration.
const MIN_ROUNDS: usize = 3;

/// Repeats `step` for `window`, and at least once. Returns the steps per second.
pub(super) fn measure_rate<E>(
    window: Duration,
    mut step: impl FnMut() -> Result<(), E>,
) -> Result<f64, E> {
    let start = Instant::now();
    let mut steps = 0.0;
    loop {
        step()?;
        steps += 1.0;
        let elapsed = start.elapsed();
        if elapsed > window {
            return Ok(steps / elapsed.as_secs_f64());
        }
    }
}

/// Repeats `step` on `thread_count` threads for `window`. Returns the steps per second per thread.
///
/// All threads share one start time, so time spent waiting for a CPU lowers the rate.
pub(super) fn measure_parallel_rate(
    thread_count: usize,
    window: Duration,
    step: impl Fn() + Sync,
) -> f64 {
    let start = Instant::now();
    let count_steps = || {
        let mut step_count = 0u64;
        while step_count == 0 || start.elapsed() < window {
            step();
            step_count += 1;
        }
        step_count
    };
    let step_count = thread::scope(|scope| {
        let handles: Vec<_> = (1..thread_count).map(|_| scope.spawn(count_steps)).collect();
        let other_counts = handles.into_iter().map(|h| h.join().expect("`step` does not panic"));
        count_steps() + other_counts.sum::<u64>()
    });
    step_count as f64 / thread_count as f64 / start.elapsed().as_secs_f64()
}

/// The [`measure_rate`] of each round that fits into `duration`, multiplied by `work`.
pub(super) fn measure_rounds<E>(
    duration: Duration,
    work: f64,
    mut step: impl FnMut() -> Result<(), E>,
) -> Result<Vec<f64>, E> {
    let start = Instant::now();
    let mut rates = Vec::new();
    while rates.len() < MIN_ROUNDS || (rates.len() < ROUNDS as usize && start.elapsed() < duration)
    {
        rates.push(work * measure_rate(duration / ROUNDS, &mut step)?);
    }
    Ok(rates)
}
