//! The overlay and the proof of one block that is being built or executed.

use crate::{
    EncodedBlock, JobError,
    context::Context,
    executor::{Encoded, Executor, create_extensions, decode_result},
    job::{APPLY_METHOD, BuildStep, EXECUTE_METHOD},
};
use codec::{Decode, Encode};
use sp_externalities::Extensions;
use sp_runtime::ApplyExtrinsicResult;
use sp_state_machine::{Ext, OverlayedChanges};
use sp_trie::{cache::SharedTrieCache, proof_size_extension::ProofSizeExt, recorder::Recorder};
use std::sync::Arc;
use weighbridge_state::{Snapshot, StateHasher, Trie};

type Result<T> = std::result::Result<T, JobError>;

pub struct BlockState {
    trie: Trie,
    overlay: OverlayedChanges<StateHasher>,
    recorder: Option<Recorder<StateHasher>>,
    extensions: Extensions,
}

impl BlockState {
    /// The runtime can read the proof size only with `expose_proof_size`, so that it behaves the
    /// same for either value of `use_recorder`.
    pub fn new(
        context: &Arc<Context>,
        snapshot: &Snapshot,
        trie_cache: Option<&SharedTrieCache<StateHasher>>,
        use_recorder: bool,
        expose_proof_size: bool,
    ) -> Self {
        let recorder = use_recorder.then(Recorder::default);
        let mut extensions = create_extensions(context, snapshot.get_state_version());
        if let Some(recorder) = recorder.as_ref().filter(|_| expose_proof_size) {
            extensions.register(ProofSizeExt::new(recorder.clone()));
        }
        let trie = snapshot.open_cached_trie(recorder.clone(), trie_cache);
        Self { trie, overlay: Default::default(), recorder, extensions }
    }

    /// The runtime checks the state root, so a block fails if its writes differ from when it was
    /// built.
    pub fn execute_block(&mut self, executor: &Executor, block: &EncodedBlock) -> Result<()> {
        let arguments = (Encoded(&block.header), &block.extrinsics);
        self.call_runtime(executor, EXECUTE_METHOD, arguments, |_| true).map(drop)
    }

    /// Zero without a recorder.
    pub fn compute_proof_size(&self) -> u64 {
        let proof = self.recorder.as_ref().map(Recorder::to_storage_proof);
        proof.map_or(0, |proof| proof.encoded_size() as u64)
    }

    /// Returns the encoded output that the variant of `step` documents.
    pub fn run_step(&mut self, executor: &Executor, step: BuildStep) -> Result<Vec<u8>> {
        Ok(match step {
            BuildStep::Call { method, arguments, keep_writes } => {
                self.call_runtime(executor, &method, Encoded(&arguments), |_| keep_writes)?
            }
            BuildStep::Apply(extrinsics) => self.apply_extrinsics(executor, &extrinsics)?.encode(),
            BuildStep::DryRun { writes, extrinsic } => {
                self.overlay.start_transaction();
                writes.into_iter().for_each(|(key, value)| self.overlay.set_storage(key, value));
                let output = self.call_runtime(executor, APPLY_METHOD, extrinsic, |_| false);
                self.overlay.rollback_transaction().expect("this step opened the transaction");
                let result = output.and_then(|output| decode_result(APPLY_METHOD, &output));
                Option::<ApplyExtrinsicResult>::encode(&result.ok())
            }
            BuildStep::ReadWrittenValue(key) => self.overlay.storage(&key).flatten().encode(),
            BuildStep::Close => self.compute_proof_size().encode(),
        })
    }

    fn apply_extrinsics(
        &mut self,
        executor: &Executor,
        extrinsics: &[Vec<u8>],
    ) -> Result<(u32, ApplyExtrinsicResult)> {
        let is_success =
            |mut output: &[u8]| matches!(ApplyExtrinsicResult::decode(&mut output), Ok(Ok(Ok(()))));
        for (index, extrinsic) in (0..).zip(extrinsics) {
            let output = self.call_runtime(executor, APPLY_METHOD, extrinsic, is_success)?;
            if !is_success(&output) {
                return Ok((index, decode_result(APPLY_METHOD, &output)?));
            }
        }
        Ok((extrinsics.len() as u32, Ok(Ok(()))))
    }

    /// Calls the runtime, and rolls the call back unless `should_commit` accepts its output.
    fn call_runtime(
        &mut self,
        executor: &Executor,
        method: &str,
        arguments: impl Encode,
        should_commit: impl FnOnce(&[u8]) -> bool,
    ) -> Result<Vec<u8>> {
        self.overlay.start_transaction();
        self.recorder.iter().for_each(Recorder::start_transaction);
        self.overlay.enter_runtime().expect("the last call exited it");
        let mut externalities = Ext::new(&mut self.overlay, &self.trie, Some(&mut self.extensions));
        let result = executor.call(&mut externalities, method, arguments);
        drop(externalities);
        self.overlay.exit_runtime().expect("this call entered it");
        let recorder = self.recorder.as_ref();
        let (changes, proof) = if result.as_deref().is_ok_and(should_commit) {
            (self.overlay.commit_transaction(), recorder.map(Recorder::commit_transaction))
        } else {
            (self.overlay.rollback_transaction(), recorder.map(Recorder::rollback_transaction))
        };
        assert!(changes.is_ok() && proof.is_none_or(|it| it.is_ok()), "this call opened both");
        result
    }
}
