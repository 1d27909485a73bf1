//! Runs each kind of job.

use super::block_state::BlockState;
use crate::{
    BlockOptions, CoveredKeys, EncodedBlock, JobError, Trace,
    context::{Context, ContextExt, Phase},
    dispatch::Dispatcher,
    executor::{Encoded, Executor, create_extensions, decode_result},
    host::storage::StateVersionExt,
    job::{
        APPLY_METHOD, BUILD_GENESIS_METHOD, BenchmarkOutput, BuildStep, INITIALIZE_METHOD, Job,
        Json, TIMING_SLICE,
    },
    probe::ContentionProbe,
    state::State,
    sync::lock,
};
use codec::Encode;
use sp_core::storage::StateVersion;
use sp_state_machine::{BasicExternalities, Ext, OverlayedChanges};
use sp_trie::cache::{CacheSize, SharedTrieCache};
use std::{collections::BTreeSet, sync::Arc, time::Instant};
use weighbridge_model::{Nanos, Response};
use weighbridge_state::{Changes, Location, Snapshot, StateHasher};

type Result<T> = std::result::Result<T, JobError>;

/// The state that the jobs of one environment share.
pub struct JobRunner {
    context: Arc<Context>,
    snapshot: Snapshot,
    /// Whether benchmarks record a proof while they are timed.
    record_proof: bool,
    trie_cache: Option<SharedTrieCache<StateHasher>>,
    open_block: Option<BlockState>,
}

impl JobRunner {
    pub fn new(context: Arc<Context>, snapshot: Snapshot, record_proof: bool) -> Self {
        Self { context, snapshot, record_proof, trie_cache: None, open_block: None }
    }

    /// Returns the encoded output that the variant of `job` documents.
    pub fn run_job(&mut self, executor: &Executor, job: Job) -> Result<Vec<u8>> {
        // An earlier job's log must not be reported as this job's panic message.
        self.context.log.take_message_count();
        Ok(match job {
            Job::Benchmark { request: Json(request), component_names, api_version } => {
                let Self { context, snapshot: genesis, record_proof, .. } = &*self;
                let dispatcher = Dispatcher {
                    executor,
                    context,
                    genesis,
                    api_version,
                    record_proof: *record_proof,
                };
                let start = Instant::now();
                let reply = dispatcher.run_request(&request, &component_names);
                let response = Response { reply, elapsed: start.elapsed().into() };
                let log_message_count = context.log.take_message_count();
                Json(BenchmarkOutput { response, log_message_count, trace: self.take_trace() })
                    .encode()
            }
            Job::Call { method, arguments } => {
                let state = State::new(&self.context, &self.snapshot, false, None);
                executor.call_on_state(&state, &method, &arguments)?
            }
            Job::BuildGenesis { config, state_version } => {
                self.build_genesis(executor, &config, state_version)?.encode()
            }
            Job::OpenBlock(options) => {
                self.open_block = Some(self.create_block_state(options, options.record_proof));
                Vec::new()
            }
            Job::BuildBlock(step) => {
                let is_last = matches!(step, BuildStep::Close);
                let block = self.open_block.as_mut().ok_or(JobError::OutOfOrder)?;
                let output = block.run_step(executor, step)?;
                self.open_block.take_if(|_| is_last);
                output
            }
            Job::TimeBlock { block, options, max_count } => {
                let (start, mut samples) = (Instant::now(), Vec::new());
                while samples.is_empty()
                    || (samples.len() < max_count as usize && start.elapsed() < TIMING_SLICE)
                {
                    samples.push(self.time_block(executor, &block, options)?);
                }
                samples.encode()
            }
            Job::ProveBlock { block, options } => {
                let mut state = self.create_block_state(options, true);
                state.execute_block(executor, &block)?;
                state.compute_proof_size().encode()
            }
            Job::TraceBlock { block, options } => {
                let result = self.time_block(executor, &block, options);
                let trace = self.take_trace().unwrap_or_default();
                result.map(|_| Json(trace).encode())?
            }
            Job::TrackBlock { header, extrinsics } => {
                self.track_block(executor, &header, extrinsics.as_deref())?.encode()
            }
        })
    }

    fn take_trace(&self) -> Option<Trace> {
        self.context.trace.as_ref().map(|recorder| lock(recorder).take_trace())
    }

    fn build_genesis(
        &self,
        executor: &Executor,
        config: &str,
        state_version: StateVersion,
    ) -> Result<Changes> {
        let mut externalities = BasicExternalities::new_empty();
        externalities.register_extension(StateVersionExt(state_version));
        externalities.register_extension(ContextExt(self.context.clone()));
        let output = executor.call(&mut externalities, BUILD_GENESIS_METHOD, config)?;
        match decode_result(BUILD_GENESIS_METHOD, &output)? {
            Ok(()) => Ok(externalities.into_storages().into()),
            Err(message) => Err(JobError::Rejected { message }),
        }
    }

    fn create_block_state(&mut self, options: BlockOptions, use_recorder: bool) -> BlockState {
        let trie_cache = options.trie_cache_size.map(|size| {
            let create_cache = || SharedTrieCache::new(CacheSize::new(size as usize), None);
            &*self.trie_cache.get_or_insert_with(create_cache)
        });
        BlockState::new(
            &self.context,
            &self.snapshot,
            trie_cache,
            use_recorder,
            options.record_proof,
        )
    }

    /// Returns the nanoseconds of one execution and of its contention probe.
    fn time_block(
        &mut self,
        executor: &Executor,
        block: &EncodedBlock,
        options: BlockOptions,
    ) -> Result<(u64, u64)> {
        self.context.phase.set_phase(Phase::Timed);
        let probe = ContentionProbe::start();
        let start = Instant::now();
        let mut state = self.create_block_state(options, options.record_proof);
        let result = state.execute_block(executor, block);
        let (time, probe_time) = (Nanos::from(start.elapsed()), probe.finish());
        self.context.phase.set_phase(Phase::SetUp);
        result.map(|()| (time.0, probe_time.0))
    }

    fn track_block(
        &self,
        executor: &Executor,
        header: &[u8],
        extrinsics: Option<&[Vec<u8>]>,
    ) -> Result<CoveredKeys> {
        let state = State::with_read_tracking(&self.context, &self.snapshot);
        let mut extensions = create_extensions(&self.context, self.snapshot.get_state_version());
        let mut overlay = OverlayedChanges::default();

        let mut externalities = Ext::new(&mut overlay, &state, Some(&mut extensions));
        executor.call(&mut externalities, INITIALIZE_METHOD, Encoded(header))?;
        for extrinsic in extrinsics.unwrap_or_default() {
            executor.call(&mut externalities, APPLY_METHOD, extrinsic)?;
        }
        drop(externalities);
        let mut reads = collect_changed_keys(&overlay);
        if extrinsics.is_some() {
            let mut externalities = Ext::new(&mut overlay, &state, Some(&mut extensions));
            executor.call(&mut externalities, "BlockBuilder_finalize_block", ())?;
        }
        reads.extend(state.into_read_keys());
        Ok(CoveredKeys { reads, writes: collect_changed_keys(&overlay), sender_prefix: None })
    }
}

fn collect_changed_keys(overlay: &OverlayedChanges<StateHasher>) -> BTreeSet<Location> {
    let in_children = overlay.children().flat_map(|(changes, child)| {
        changes.map(move |(key, _)| (child.storage_key().to_vec(), key.clone()))
    });
    overlay.changes().map(|(key, _)| (Vec::new(), key.clone())).chain(in_children).collect()
}
