//! Times reads and writes in batches, each of which represents one block.

use crate::{Plan, Sample, State, database::Change, error::Result, sample::Key, store::Trie};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use sp_core::storage::ChildInfo;
use sp_state_machine::Backend;
use std::{collections::BTreeMap, time::Instant};
use weighbridge_model::Nanos;

/// One key's read, or one key's share of a batch of writes.
#[derive(Clone, Copy, Debug)]
pub struct Timing {
    /// The value's length, or the mean length in the batch.
    pub value_len: usize,
    /// The elapsed time.
    pub time: Nanos,
}

/// A key with its new value, or `None` to delete it.
pub(crate) type Write<'a> = (&'a Key, Option<Vec<u8>>);

impl State {
    /// Times each key of the sample, in each round.
    pub fn time_reads(&mut self, sample: &Sample, plan: &Plan) -> Result<Vec<Timing>> {
        self.run_rounds(sample, plan, |state, batch, timings| {
            let trie = state.create_trie(plan.record_proof);
            for key in batch {
                let start_time = Instant::now();
                let value = key.read_value(&trie)?;
                timings.push(Timing { time: start_time.elapsed().into(), value_len: value.len() });
            }
            Ok(())
        })
    }

    /// Times each batch of the sample, in each round: its new root, and its commit up to the log.
    pub fn time_writes(&mut self, sample: &Sample, plan: &Plan) -> Result<Vec<Timing>> {
        let mut generator = ValueGenerator::new(plan);
        self.run_rounds(sample, plan, |state, batch, timings| {
            let writes: Vec<Write> =
                batch.iter().map(|key| (key, Some(generator.generate_value(key)))).collect();
            let (trie, database) =
                (state.create_trie(plan.record_proof), &state.get_store().database);
            let start_time = Instant::now();
            let changes = state.compute_changes(&trie, &writes, plan);
            let root_time = start_time.elapsed();
            let rollback = invert_changes(&changes);
            let start_time = Instant::now();
            database.commit_to_log(changes)?;
            let time = (root_time + start_time.elapsed()) / batch.len() as u32;
            let value_len = batch.iter().map(|key| key.value_len).sum::<usize>() / batch.len();
            timings.push(Timing { time: time.into(), value_len });
            database.commit_batch(rollback)
        })
    }

    /// Calls `measure_batch` for each batch of each round. Discards the results of warm-up rounds.
    pub(crate) fn run_rounds<T>(
        &mut self,
        sample: &Sample,
        plan: &Plan,
        mut measure_batch: impl FnMut(&Self, &[Key], &mut Vec<T>) -> Result<()>,
    ) -> Result<Vec<T>> {
        // Batches have equal sizes, because a short last batch would cost more per key.
        let batch_size =
            sample.count_keys().div_ceil(sample.count_keys().div_ceil(plan.batch_size));
        let mut results = Vec::new();
        for round in 0..plan.warmup + plan.repeat {
            for batch in sample.keys.chunks(batch_size) {
                if plan.cold_cache {
                    self.evict_caches(plan)?;
                }
                // Otherwise the previous commit and its rollback compete with this batch for locks
                // and cores, and fill the commit queue, by an amount that depends on scheduling.
                self.wait_until_idle()?;
                measure_batch(self, batch, &mut results)?;
            }
            if round < plan.warmup {
                results.clear();
            }
        }
        Ok(results)
    }

    /// Computes the root after `writes`, and returns the inserted nodes. Replaced nodes are kept,
    /// as they are until a node prunes them.
    pub(crate) fn compute_changes(
        &self,
        trie: &Trie,
        writes: &[Write],
        plan: &Plan,
    ) -> Vec<Change> {
        let mut main_delta = Vec::with_capacity(writes.len());
        let mut child_deltas = BTreeMap::<&ChildInfo, Vec<_>>::new();
        for (key, value) in writes {
            let delta = match &key.child {
                Some(child) => child_deltas.entry(child).or_default(),
                None => &mut main_delta,
            };
            delta.push((key.key.as_slice(), value.as_deref()));
        }
        let children = child_deltas.into_iter().map(|(child, delta)| (child, delta.into_iter()));
        let (_, mut nodes) =
            trie.full_storage_root(main_delta.into_iter(), children, plan.get_state_version());
        let inserted =
            nodes.drain().into_iter().filter(|(_, (_, reference_count))| *reference_count > 0);
        inserted.map(|(key, (node, _))| (self.kind.convert_prefixed_key(key), Some(node))).collect()
    }
}

/// The changes that revert a commit of `insertions`.
pub(crate) fn invert_changes(insertions: &[Change]) -> Vec<Change> {
    insertions.iter().map(|(key, _)| (key.clone(), None)).collect()
}

/// Generates random values with the length of the values that they replace.
pub(crate) struct ValueGenerator(ChaCha8Rng);

impl ValueGenerator {
    pub fn new(plan: &Plan) -> Self {
        // Stream 0 generated the state: reusing it could write a value that is already stored.
        let mut rng = ChaCha8Rng::seed_from_u64(plan.seed);
        rng.set_stream(1);
        Self(rng)
    }

    pub fn generate_value(&mut self, key: &Key) -> Vec<u8> {
        let mut value = vec![0; key.value_len.max(1)];
        self.0.fill_bytes(&mut value);
        value
    }
}
