//! The state that a benchmark runs on: a cold trie that follows the benchmark's phases.

mod backend;
mod tracker;

use crate::{
    context::{CacheKey, Context, Phase},
    probe::ContentionProbe,
};
use sp_core::storage::{StateVersion, TrackedStorageKey};
use sp_trie::recorder::Recorder;
use std::{
    cell::{Cell, Ref, RefCell},
    sync::Arc,
};
use tracker::Tracker;
use weighbridge_model::{Counts, Nanos};
use weighbridge_state::{Changes, Location, Snapshot, StateHasher, Trie, ValueIndex};

/// The host's measurements of one repeat.
pub struct Repeat {
    pub probe: Nanos,
    pub counts: Option<Counts>,
}

/// The state of one call into the runtime.
pub struct State {
    context: Arc<Context>,
    genesis: Snapshot,
    recorder: Option<Recorder<StateHasher>>,
    trie: RefCell<Trie>,
    /// A set-up is running and has not committed yet, so reads may bypass the trie.
    at_genesis: Cell<bool>,
    /// Commits that are applied on the next read. The one after the timed part is seldom read.
    pending_commits: RefCell<Vec<Changes>>,
    whitelist: RefCell<Vec<TrackedStorageKey>>,
    /// Storage accesses are counted in each repeat whose index is a multiple of this.
    count_interval: Option<usize>,
    tracker: RefCell<Option<Tracker>>,
    running_probe: Cell<Option<ContentionProbe>>,
    probe_time: Cell<Nanos>,
    repeats: RefCell<Vec<Repeat>>,
}

impl State {
    pub fn new(
        context: &Arc<Context>,
        genesis: &Snapshot,
        record_proof: bool,
        count_interval: Option<usize>,
    ) -> Self {
        context.phase.set_phase(Phase::SetUp);
        let recorder = record_proof.then(Recorder::default);
        Self {
            trie: RefCell::new(genesis.open_cold_trie(recorder.clone())),
            context: context.clone(),
            genesis: genesis.clone(),
            recorder,
            at_genesis: Cell::new(false),
            pending_commits: RefCell::default(),
            whitelist: RefCell::default(),
            count_interval,
            tracker: RefCell::default(),
            running_probe: Cell::default(),
            probe_time: Cell::default(),
            repeats: RefCell::default(),
        }
    }

    /// A state that tracks every read, for [`Self::into_read_keys`].
    pub fn with_read_tracking(context: &Arc<Context>, snapshot: &Snapshot) -> Self {
        let state = Self::new(context, snapshot, false, None);
        state.tracker.replace(Some(Tracker::new(snapshot.clone(), &[])));
        state
    }

    pub fn into_read_keys(self) -> impl Iterator<Item = Location> {
        let counts = self.take_counts().unwrap_or_default();
        counts.keys.into_iter().filter(|access| access.read).map(|it| (it.child, it.key))
    }

    pub fn get_context(&self) -> &Arc<Context> {
        &self.context
    }

    pub fn get_state_version(&self) -> StateVersion {
        self.genesis.get_state_version()
    }

    pub fn get_recorder(&self) -> Option<Recorder<StateHasher>> {
        self.recorder.clone()
    }

    pub fn into_repeats(self) -> Vec<Repeat> {
        self.repeats.into_inner()
    }

    fn get_trie(&self) -> Ref<'_, Trie> {
        if !self.pending_commits.borrow().is_empty() {
            self.apply_commits();
        }
        self.trie.borrow()
    }

    fn get_value_index(&self) -> Option<&ValueIndex> {
        self.at_genesis.get().then(|| self.genesis.get_value_index())?
    }

    fn apply_commits(&self) {
        let snapshot = self.trie.borrow().backend_storage().clone();
        let apply = |snapshot, changes| self.apply_commit(snapshot, changes);
        let commits = self.pending_commits.take();
        self.reopen_trie(&commits.iter().fold(snapshot, apply));
    }

    fn apply_commit(&self, snapshot: Snapshot, changes: &Changes) -> Snapshot {
        let layer = self.context.get_or_compute_sized(
            || create_commit_key(&snapshot, changes),
            || Arc::new(snapshot.compute_layer(changes)),
            |layer| layer.estimate_size(),
        );
        snapshot.with_layer(layer)
    }

    fn reopen_trie(&self, snapshot: &Snapshot) {
        self.recorder.iter().for_each(Recorder::reset);
        self.trie.replace(snapshot.open_cold_trie(self.get_recorder()));
    }

    fn track_access(&self, record: impl FnOnce(&mut Tracker)) {
        if let Some(tracker) = self.tracker.borrow_mut().as_mut() {
            record(tracker);
        }
    }

    fn commit_changes(&self, changes: Changes) {
        self.at_genesis.set(false);
        self.track_access(|tracker| tracker.record_writes(&changes));
        self.pending_commits.borrow_mut().push(changes);
        if self.context.phase.get_phase() != Phase::Verification {
            self.apply_commits();
        }
    }

    fn reset_to_genesis(&self) {
        self.context.phase.set_phase(Phase::SetUp);
        self.at_genesis.set(self.context.is_reuse_allowed());
        self.pending_commits.take();
        self.tracker.take();
        self.reopen_trie(&self.genesis);
    }

    fn reset_counters(&self) {
        if self.context.phase.get_phase() == Phase::Timed {
            return;
        }
        self.context.phase.set_phase(Phase::Armed);
        self.at_genesis.set(false);
        let finished = self.repeats.borrow().len();
        let counted = self.count_interval.is_some_and(|interval| finished.is_multiple_of(interval));
        let before = self.get_trie().backend_storage().clone();
        self.tracker.replace(counted.then(|| Tracker::new(before, &self.whitelist.borrow())));
    }

    /// Starts or ends the timed part. The probe runs between it and the proof size computation.
    fn cross_timed_boundary(&self) -> Option<u32> {
        match self.context.phase.get_phase() {
            Phase::Armed => {
                let size = self.compute_proof_size();
                self.running_probe.set(Some(ContentionProbe::start()));
                self.context.phase.set_phase(Phase::Timed);
                size
            }
            Phase::Timed => {
                self.context.phase.set_phase(Phase::Verification);
                self.probe_time.set(
                    self.running_probe.take().map(ContentionProbe::finish).unwrap_or_default(),
                );
                self.compute_proof_size()
            }
            _ => self.compute_proof_size(),
        }
    }

    fn compute_proof_size(&self) -> Option<u32> {
        let recorder = self.recorder.as_ref().filter(|_| self.tracker.borrow().is_some())?;
        let root = *self.get_trie().root();
        let size = recorder.to_storage_proof().encoded_compact_size::<StateHasher>(root);
        // A proof without nodes has no compact form.
        Some(size.map_or(0, |size| size.try_into().unwrap_or(u32::MAX)))
    }

    fn take_counts(&self) -> Option<Counts> {
        self.tracker.take().map(|tracker| tracker.into_counts(&self.context.covered_keys))
    }

    fn finish_repeat(&self) {
        if self.context.phase.get_phase() == Phase::Verification {
            self.context.phase.set_phase(Phase::Finished);
            let counts = self.take_counts();
            self.repeats.borrow_mut().push(Repeat { probe: self.probe_time.get(), counts });
        }
    }
}

fn create_commit_key(snapshot: &Snapshot, changes: &Changes) -> CacheKey {
    let key = CacheKey::new("commit").with(snapshot.get_root().as_bytes());
    let key = key.with(&[snapshot.get_state_version().into()]);
    changes.iter().fold(key, |key, (child, storage_key, value)| {
        let key = key.with(child).with(storage_key).with(&[value.is_some().into()]);
        key.with(value.unwrap_or_default())
    })
}
