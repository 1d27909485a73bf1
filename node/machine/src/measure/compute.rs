//! The SDK's processor and memory workloads. The sizes are its own, so that its thresholds apply.

use super::{
    clock::measure_clock,
    measurements::Measurements,
    rounds::{ROUNDS, measure_parallel_rate, measure_rate},
};
use crate::{Cpu, Metric, Score, units::MIB};
use schnorrkel::{MiniSecretKey, PublicKey, Signature};
use std::{convert::Infallible, hint::black_box, time::Duration};

const HASH_INPUT_SIZE: usize = 32 << 10;
const MESSAGE_SIZE: usize = 32;
/// Large enough to defeat the branch predictor.
const SIGNATURE_COUNT: u16 = 2048;
const SIGNING_CONTEXT: &[u8] = b"substrate";
const COPY_SIZE: usize = 64 << 20;
/// Several busy threads expose a cap on the whole machine; a validator needs no more than eight.
const MAX_CLOCK_THREADS: usize = 8;

/// Interleaves the workloads, so that transient contention affects at most one round of each.
pub(super) fn measure_scores(
    hash: Duration,
    verify: Duration,
    memory: Duration,
    threads: usize,
    cpu: &Cpu,
) -> Measurements {
    let clock_threads = (cpu.count_usable_threads() as usize).clamp(1, MAX_CLOCK_THREADS);
    let mut clock_rounds = Vec::new();
    let (mut verify_one, mut copy_once) = (create_verifier(), create_copier());
    let round = |_| {
        clock_rounds.extend(measure_clock(clock_threads, hash / ROUNDS / 2));
        [
            measure_hash_throughput(1, hash / ROUNDS),
            measure_throughput(MESSAGE_SIZE, verify / ROUNDS, &mut verify_one),
            measure_throughput(COPY_SIZE, memory / ROUNDS, &mut copy_once),
            measure_hash_throughput(threads, hash / ROUNDS),
        ]
    };
    let rounds: Vec<[f64; 4]> = (0..ROUNDS).map(round).collect();

    let clock = (!clock_rounds.is_empty()).then(|| Score::from_rounds(&clock_rounds));
    let mut measured = Measurements { hash_threads: threads, clock, ..Measurements::default() };
    let metrics =
        [Metric::Blake2, Metric::Sr25519Verify, Metric::MemoryCopy, Metric::Blake2Parallel];
    for (index, metric) in metrics.into_iter().enumerate() {
        measured.add_score(metric, &rounds.iter().map(|round| round[index]).collect::<Vec<_>>());
    }
    if cfg!(debug_assertions) {
        measured.invalidate_scores(metrics, "a debug build measured it; build with --release");
    }
    measured
}

/// Returns the BLAKE2 throughput per thread, in MiB/s.
pub(super) fn measure_hash_throughput(thread_count: usize, window: Duration) -> f64 {
    let input = vec![0x66; HASH_INPUT_SIZE];
    let hash_input = || _ = black_box(sp_crypto_hashing::blake2_256(black_box(&input)));
    measure_parallel_rate(thread_count, window, hash_input) * HASH_INPUT_SIZE as f64 / MIB as f64
}

/// Returns the throughput in MiB/s, where each `step` processes `bytes` bytes.
fn measure_throughput(bytes: usize, window: Duration, step: &mut impl FnMut()) -> f64 {
    let Ok(steps) = measure_rate(window, || {
        step();
        Ok::<_, Infallible>(())
    });
    steps * bytes as f64 / MIB as f64
}

/// Each call decodes a key and a signature and verifies it, as the SDK's host function does.
fn create_verifier() -> impl FnMut() {
    let secret = MiniSecretKey::from_bytes(&[1; 32]).expect("a key has 32 bytes");
    let pair = secret.expand_to_keypair(MiniSecretKey::ED25519_MODE);
    let key = pair.public.to_bytes();
    let sign = |index: u16| {
        let message: [u8; MESSAGE_SIZE] = sp_crypto_hashing::blake2_256(&index.to_le_bytes());
        (message, pair.sign_simple(SIGNING_CONTEXT, &message).to_bytes())
    };
    let mut signed = (0..SIGNATURE_COUNT).map(sign).collect::<Vec<_>>().into_iter().cycle();
    move || {
        let (message, signature) = signed.next().expect("the iterator is infinite");
        let verified = PublicKey::from_bytes(black_box(&key)).and_then(|key| {
            key.verify_simple(SIGNING_CONTEXT, &message, &Signature::from_bytes(&signature)?)
        });
        verified.expect("the signature is valid");
    }
}

fn create_copier() -> impl FnMut() {
    // Non-zero contents fault the pages in before timing starts.
    let (source, mut target) = (vec![1u8; COPY_SIZE], vec![2u8; COPY_SIZE]);
    move || black_box(&mut target).copy_from_slice(black_box(&source))
}
