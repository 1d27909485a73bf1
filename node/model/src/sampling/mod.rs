//! Schedules measurements in rounds that each span every benchmark. `docs/method.md` has the
//! rationale.

mod axis_times;
mod counting;
mod observer;
mod point_samples;
mod points;
mod repeats;
mod sampler;
mod settings;

pub use observer::{Checkpoint, Observer, Progress};
pub(crate) use points::list_counted_points;
pub use settings::{Sampling, Settings};

use crate::{Benchmark, Measure, Measurement, Nanos, Request, StorageItem, estimate};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use sampler::BenchmarkSampler;
use std::collections::BTreeMap;

/// A request starts at least this many times its own duration before the end of its round, so that
/// the other workers do not wait for it.
const ROUND_TAIL_FACTOR: f64 = 4.0;

/// Maximum number of estimates of a benchmark's remaining work in a round. Each scans all its
/// points.
const MAX_ESTIMATES_PER_ROUND: usize = 16;

/// Measures `benchmarks`, and returns their results in the same order.
pub fn run_benchmarks<M: Measure>(
    benchmarks: &[Benchmark],
    storage: &[StorageItem],
    settings: &Settings,
    measure: &mut M,
    observer: &mut impl Observer,
) -> Result<Vec<Measurement>, M::Error> {
    resume_benchmarks(benchmarks, Vec::new(), storage, settings, measure, observer)
}

/// As [`run_benchmarks`], continuing from the `checkpoints` of a run with the same runtime and
/// settings. A benchmark that had failed restarts.
pub fn resume_benchmarks<M: Measure>(
    benchmarks: &[Benchmark],
    checkpoints: Vec<Checkpoint>,
    storage: &[StorageItem],
    settings: &Settings,
    measure: &mut M,
    observer: &mut impl Observer,
) -> Result<Vec<Measurement>, M::Error> {
    let mut checkpoints: BTreeMap<_, _> =
        checkpoints.into_iter().map(|c| (c.measurement.benchmark.id.clone(), c)).collect();
    let mut samplers: Vec<BenchmarkSampler> = benchmarks
        .iter()
        .map(|benchmark| {
            BenchmarkSampler::new(benchmark, settings, checkpoints.remove(&benchmark.id))
        })
        .collect();
    let mut rng = ChaCha8Rng::seed_from_u64(settings.seed);
    let mut done = Nanos(0);

    loop {
        let (sampler_indices, requests) = plan_round(&mut samplers, settings, &mut rng);
        if requests.is_empty() {
            break;
        }
        let mut remaining_ns: Vec<f64> =
            samplers.iter().map(BenchmarkSampler::estimate_remaining_work).collect();
        let mut pending = vec![0usize; samplers.len()];
        sampler_indices.iter().for_each(|&sampler_index| pending[sampler_index] += 1);
        let strides: Vec<usize> =
            pending.iter().map(|count| count / MAX_ESTIMATES_PER_ROUND + 1).collect();
        measure.measure(&requests, &mut |index, response| {
            let (sampler_index, request) = (sampler_indices[index], &requests[index]);
            done.0 = done.0.saturating_add(response.elapsed.0);
            remaining_ns[sampler_index] =
                (remaining_ns[sampler_index] - response.elapsed.0 as f64).max(0.0);
            samplers[sampler_index].record_response(request, response);
            pending[sampler_index] -= 1;
            if pending[sampler_index].is_multiple_of(strides[sampler_index]) {
                remaining_ns[sampler_index] = samplers[sampler_index].estimate_remaining_work();
            }
            observer.on_progress(&Progress {
                done,
                expected: Nanos(done.0.saturating_add(remaining_ns.iter().sum::<f64>() as u64)),
                benchmark: &request.benchmark,
            });
            if observer.should_checkpoint() {
                observer.on_checkpoint(create_checkpoints(&samplers, storage));
            }
        })?;
    }
    Ok(create_checkpoints(&samplers, storage).into_iter().map(|last| last.measurement).collect())
}

/// The shuffled requests of the next round, and the index of each one's sampler.
fn plan_round(
    samplers: &mut [BenchmarkSampler],
    settings: &Settings,
    rng: &mut impl RngExt,
) -> (Vec<usize>, Vec<Request>) {
    // Exact sampling does not depend on contention, and may take thousands of rounds.
    let is_adaptive = settings.sampling == Sampling::Adaptive;
    let baseline_probe_time =
        if is_adaptive { estimate_baseline_probe_time(samplers) } else { Nanos(0) };
    let mut round = Vec::new();
    for (sampler_index, sampler) in samplers.iter_mut().enumerate() {
        let requests = sampler.plan_requests(baseline_probe_time);
        let cost = sampler.create_cost_estimator();
        round.extend(requests.into_iter().map(|request| (cost(&request), sampler_index, request)));
    }
    let total: f64 = round.iter().map(|(cost, ..)| cost).sum();
    let mut draw_start_time =
        |cost: f64| rng.random_range(0.0..1.0) * (total - ROUND_TAIL_FACTOR * cost).max(0.0) - cost;
    let mut round: Vec<(f64, _)> = round
        .into_iter()
        .map(|(cost, sampler_index, request)| (draw_start_time(cost), (sampler_index, request)))
        .collect();
    round.sort_by(|a, b| a.0.total_cmp(&b.0));
    round.into_iter().map(|(_, entry)| entry).unzip()
}

fn estimate_baseline_probe_time(samplers: &[BenchmarkSampler]) -> Nanos {
    estimate::compute_baseline_probe_time(samplers.iter().flat_map(BenchmarkSampler::iter_samples))
}

fn create_checkpoints(samplers: &[BenchmarkSampler], storage: &[StorageItem]) -> Vec<Checkpoint> {
    let baseline_probe_time = estimate_baseline_probe_time(samplers);
    samplers.iter().map(|sampler| sampler.create_checkpoint(storage, baseline_probe_time)).collect()
}
