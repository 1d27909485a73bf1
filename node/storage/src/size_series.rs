//! The cost of each operation on a single key, at several state sizes.

use crate::{
    DatabaseKind, Plan, Sample, Source, State,
    allocations::{AllocationCounter, Allocations},
    cost::{ValueGenerator, Write, invert_changes},
    database::Change,
    error::{Error, Result},
    fill::build_generated_state,
    sample::Key,
};
use codec::Encode;
use sp_trie::StorageProof;
use std::{hint::black_box, mem, slice, time::Instant};
use weighbridge_model::{Nanos, stats};
use weighbridge_results::growth::{Operation, OperationCost, ProofSize, SizeMeasurement};
use weighbridge_state::StateHasher;

/// Times generated states, and keeps them on disk until their allocations are counted.
pub struct SizeSeries<'a> {
    plan: &'a Plan,
    states: Vec<(State, SizeMeasurement)>,
}

impl<'a> SizeSeries<'a> {
    /// Creates an empty series. Call [`Plan::check_series`] first.
    pub fn new(plan: &'a Plan) -> Self {
        Self { plan, states: Vec::new() }
    }

    /// Times a state of `key_count` accounts. The result has no allocation counts.
    pub fn time_size(&mut self, kind: DatabaseKind, key_count: u64) -> Result<SizeMeasurement> {
        if AllocationCounter::is_hook_installed() {
            return Err(Error::AllocationHookInstalled);
        }
        let (plan, start_time) = (self.plan, Instant::now());
        let root = build_generated_state(key_count, plan, &mut |_, _, _| Ok(()))?;
        let fill = start_time.elapsed().into();
        let mut state = State::open(kind, &Source::Generated(key_count), plan)?;
        if state.root != root {
            return Err(Error::RootMismatch { expected: root, actual: state.root });
        }
        let sample = state.sample_keys(plan)?;
        let (mut plain_sizes, mut compact_sizes) = (Vec::new(), Vec::new());
        for key in &sample.keys {
            state.scratch.check_signals()?;
            let proof = state.prove_key(key)?;
            plain_sizes.push(proof.encoded_size() as f64);
            let compact_size = proof.encoded_compact_size::<StateHasher>(root);
            compact_sizes.push(compact_size.ok_or(Error::InvalidProof { root })? as f64);
        }
        let costs = Operation::ALL.map(|operation| state.time_operation(operation, &sample, plan));
        let results = SizeMeasurement {
            database: kind.get_name().into(),
            keys: key_count,
            sampled: sample.count_keys() as u64,
            fill,
            fill_and_commit: state.fill_time.into(),
            operations: costs.into_iter().collect::<Result<_>>()?,
            plain_proof: summarize_proof_sizes(&plain_sizes),
            compact_proof: summarize_proof_sizes(&compact_sizes),
        };
        state.close_database()?;
        self.states.push((state, results.clone()));
        Ok(results)
    }

    /// Returns the results of every [`Self::time_size`], with allocation counts if the global
    /// allocator is jemalloc. All later allocations of the process are slower.
    pub fn count_allocations(mut self) -> Result<Vec<SizeMeasurement>> {
        if let Some(counter) = AllocationCounter::install_hook() {
            let plan = Plan { warmup: 0, repeat: 1, ..self.plan.clone() };
            for (state, results) in &mut self.states {
                state.open_database(&plan)?;
                let sample = state.sample_keys(&plan)?;
                for cost in &mut results.operations {
                    let mut total = Allocations::default();
                    state.run_operation(cost.operation, &sample, &plan, |step| {
                        counter.add_allocations(&mut total, step).map(|()| 0.0)
                    })?;
                    cost.bytes = Some(total.bytes.div_ceil(results.sampled));
                    cost.allocations = Some(total.count.div_ceil(results.sampled));
                }
                state.close_database()?;
            }
        }
        Ok(self.states.iter().map(|(_, results)| results.clone()).collect())
    }
}

/// A part of an operation that is measured.
type Step<'a> = &'a mut dyn FnMut() -> Result<()>;

impl State {
    pub(crate) fn prove_key(&self, key: &Key) -> Result<StorageProof> {
        let trie = self.create_trie(true);
        key.read_value(&trie)?;
        trie.extract_proof().ok_or(Error::MissingProof)
    }

    fn time_operation(
        &mut self,
        operation: Operation,
        sample: &Sample,
        plan: &Plan,
    ) -> Result<OperationCost> {
        let times_ns = self.run_operation(operation, sample, plan, |step| {
            let start_time = Instant::now();
            step().map(|()| start_time.elapsed().as_nanos() as f64)
        })?;
        let [p50, p90, p95, p99] = [50.0, 90.0, 95.0, 99.0].map(|rank| {
            Nanos(stats::compute_percentile(&times_ns, rank).unwrap_or(0.0).ceil() as u64)
        });
        Ok(OperationCost { operation, p50, p90, p95, p99, bytes: None, allocations: None })
    }

    /// Returns, for each key and round, the sum of `measure_step` over the operation's steps.
    fn run_operation(
        &mut self,
        operation: Operation,
        sample: &Sample,
        plan: &Plan,
        mut measure_step: impl FnMut(Step) -> Result<f64>,
    ) -> Result<Vec<f64>> {
        let mut generator = ValueGenerator::new(plan);
        self.run_rounds(sample, plan, |state, batch, costs| {
            let mut rollback = Vec::new();
            for key in batch {
                let write = (key, Some(generator.generate_value(key)));
                costs.push(state.run_steps(
                    operation,
                    write,
                    plan,
                    &mut rollback,
                    &mut measure_step,
                )?);
            }
            if rollback.is_empty() {
                Ok(())
            } else {
                state.get_store().database.commit_batch(rollback)
            }
        })
    }

    fn run_steps(
        &self,
        operation: Operation,
        mut write: Write,
        plan: &Plan,
        rollback: &mut Vec<Change>,
        measure_step: &mut dyn FnMut(Step) -> Result<f64>,
    ) -> Result<f64> {
        use Operation::*;
        let (key, trie) = (write.0, self.create_trie(false));
        match operation {
            Get => return measure_step(&mut || key.read_value(&trie).map(black_box).map(drop)),
            Prove => return measure_step(&mut || self.prove_key(key).map(black_box).map(drop)),
            Delete | DeleteAndCommit => write.1 = None,
            Update | UpdateAndCommit => {}
        }
        let mut changes = Vec::new();
        let mut cost = measure_step(&mut || {
            changes = self.compute_changes(&trie, slice::from_ref(&write), plan);
            Ok(())
        })?;
        if matches!(operation, UpdateAndCommit | DeleteAndCommit) {
            rollback.extend(invert_changes(&changes));
            let database = &self.get_store().database;
            cost += measure_step(&mut || database.commit_batch(mem::take(&mut changes)))?;
        }
        Ok(cost)
    }
}

fn summarize_proof_sizes(sizes: &[f64]) -> ProofSize {
    let round_up = |size: Option<f64>| size.unwrap_or(0.0).ceil() as u64;
    ProofSize {
        min: round_up(stats::compute_percentile(sizes, 0.0)),
        mean: round_up(stats::compute_mean(sizes)),
        max: round_up(stats::compute_percentile(sizes, 100.0)),
    }
}
