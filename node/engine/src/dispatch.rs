//! Runs one request through the runtime's `Benchmark` API.

use crate::{
    JobError,
    context::Context,
    executor::{Executor, decode_result},
    job::BENCHMARK_METHOD,
    state::{Repeat, State},
};
use codec::{Decode, Encode};
use frame_benchmarking::{BenchmarkBatch, BenchmarkParameter, BenchmarkResult};
use std::sync::Arc;
use weighbridge_model::{Counts, FailureKind, Nanos, Reply, Request, Sample};
use weighbridge_state::Snapshot;

/// The first key of a result that a benchmark returned as `BenchmarkError::Override`.
const OVERRIDE_MARKER: &[u8] = b"Benchmark Override";

pub struct Dispatcher<'a> {
    pub executor: &'a Executor,
    pub context: &'a Arc<Context>,
    pub genesis: &'a Snapshot,
    pub api_version: u32,
    pub record_proof: bool,
}

impl Dispatcher<'_> {
    /// `names` are the component names, in the order of the request's point.
    pub fn run_request(&self, request: &Request, names: &[String]) -> Reply {
        // Runtimes with API 1 may verify inside the timed part, and counting needs a proof.
        let needs_separate_timing_run =
            (request.verify && self.api_version < 2) || (request.count && !self.record_proof);
        if !needs_separate_timing_run {
            return self.run_once(request, names);
        }
        let checked = self.run_once(&Request { repeats: 1, ..request.clone() }, names);
        let Reply::Measured { counts, .. } = checked else { return checked };
        match self.run_once(&Request { verify: false, count: false, ..request.clone() }, names) {
            Reply::Measured { samples, .. } => Reply::Measured { samples, counts },
            other => other,
        }
    }

    fn run_once(&self, request: &Request, names: &[String]) -> Reply {
        let count_interval = request.count.then_some(request.repeats.max(1) as usize);
        let record_proof = self.record_proof || request.count;
        let state = State::new(self.context, self.genesis, record_proof, count_interval);
        let batches = encode_config(request, names, self.api_version)
            .and_then(|config| self.executor.call_on_state(&state, BENCHMARK_METHOD, &config))
            .and_then(|output| decode_result(BENCHMARK_METHOD, &output));
        match batches {
            Ok(Ok(batches)) => convert_batches(request, batches, state.into_repeats()),
            Ok(Err(message)) => Reply::Failed { kind: FailureKind::Error, message },
            Err(trap) => Reply::Failed { kind: FailureKind::Trap, message: trap.to_string() },
        }
    }
}

/// The runtime's `BenchmarkConfig`, which names the instance since API 2.
fn encode_config(
    request: &Request,
    names: &[String],
    api_version: u32,
) -> Result<Vec<u8>, JobError> {
    let components: Vec<(BenchmarkParameter, u32)> = to_parameters(names, &request.point)?;
    let id = &request.benchmark;
    let config_fields = (&id.name, components, request.verify, request.repeats);
    Ok(if api_version < 2 {
        (&id.pallet, config_fields).encode()
    } else {
        (&id.pallet, &id.instance, config_fields).encode()
    })
}

/// A point in the SDK's format: a parameter is encoded as its letter's index in the alphabet.
pub fn to_parameters(
    names: &[String],
    point: &[u32],
) -> Result<Vec<(BenchmarkParameter, u32)>, JobError> {
    let parameter = |name: &String| {
        let index = name.bytes().next()?.checked_sub(b'a')?;
        BenchmarkParameter::decode(&mut &[index][..]).ok()
    };
    names
        .iter()
        .zip(point)
        .map(|(name, &value)| {
            Ok((
                parameter(name).ok_or_else(|| JobError::InvalidComponent { name: name.clone() })?,
                value,
            ))
        })
        .collect()
}

fn convert_batches(request: &Request, batches: Vec<BenchmarkBatch>, repeats: Vec<Repeat>) -> Reply {
    // API 1 runs every instance of the pallet, one after the other.
    let mut repeats = repeats.into_iter();
    for BenchmarkBatch { instance, results, .. } in batches {
        let measured = results.iter().filter(|result| was_measured(result));
        let measured: Vec<(&BenchmarkResult, Repeat)> = measured.zip(&mut repeats).collect();
        if instance != request.benchmark.instance.as_bytes() {
            continue;
        }
        return match results.first() {
            Some(result) if is_override(result) => decode_override(result),
            _ if measured.is_empty() => Reply::Weightless,
            _ => collect_samples(measured),
        };
    }
    Reply::Skip
}

fn is_override(result: &BenchmarkResult) -> bool {
    result.keys.first().is_some_and(|(key, ..)| key == OVERRIDE_MARKER)
}

/// A weightless result is all zeros, and the clock never reads the same twice in a row.
fn was_measured(result: &BenchmarkResult) -> bool {
    result.extrinsic_time > 0 && !is_override(result)
}

fn get_time(result: &BenchmarkResult) -> Nanos {
    Nanos(result.extrinsic_time.try_into().unwrap_or(u64::MAX))
}

fn decode_override(result: &BenchmarkResult) -> Reply {
    let BenchmarkResult { reads, repeat_reads, writes, repeat_writes, proof_size, .. } = *result;
    let counts =
        Counts { reads, repeat_reads, writes, repeat_writes, proof_size, ..Counts::default() };
    Reply::Override { time: get_time(result), counts }
}

fn collect_samples(measured: Vec<(&BenchmarkResult, Repeat)>) -> Reply {
    let samples = measured
        .iter()
        .enumerate()
        .map(|(index, (result, repeat))| Sample {
            time: get_time(result),
            probe: repeat.probe,
            first: index == 0,
        })
        .collect();
    let counts = measured.into_iter().find_map(|(result, repeat)| {
        Some(Counts { proof_size: result.proof_size, ..repeat.counts? })
    });
    Reply::Measured { samples, counts }
}

#[cfg(test)]
mod tests {
    use super::*;
    use frame_benchmarking::BenchmarkConfig;
    use weighbridge_model::BenchmarkId;

    fn create_request() -> Request {
        let benchmark =
            BenchmarkId { pallet: "p".into(), instance: "Two".into(), name: "b".into() };
        Request { benchmark, point: vec![9], verify: true, count: false, repeats: 1 }
    }

    #[test]
    fn api_1_has_no_instance_in_its_config() {
        let encoded = |version| encode_config(&create_request(), &["n".into()], version).unwrap();
        let components = vec![(BenchmarkParameter::n, 9)];
        assert_eq!(encoded(1), ("p", "b", &components, true, 1u32).encode());
        let decoded = BenchmarkConfig::decode(&mut encoded(2).as_slice()).unwrap();
        assert_eq!((decoded.instance, decoded.selected_components), (b"Two".into(), components));
    }

    #[test]
    fn only_the_requested_instance_of_those_that_api_1_runs_is_used() {
        let batch = |instance: &str, extrinsic_time| BenchmarkBatch {
            pallet: b"p".into(),
            instance: instance.into(),
            benchmark: b"b".into(),
            results: vec![BenchmarkResult { extrinsic_time, ..Default::default() }],
        };
        let repeats = [1, 2].map(|probe| Repeat { probe: Nanos(probe), counts: None });
        let reply = convert_batches(
            &create_request(),
            vec![batch("One", 10), batch("Two", 20)],
            repeats.into(),
        );
        let sample = Sample { time: Nanos(20), probe: Nanos(2), first: true };
        assert_eq!(reply, Reply::Measured { samples: vec![sample], counts: None });
    }
}
