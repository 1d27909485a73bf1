//! The phase of the running benchmark, inferred from the order of its host calls.
//!
//! One repeat is: set-up, `commit_db`, `reset_read_write_count`, `proof_size`, the timed part
//! between two `current_time`s, `proof_size`, verification, `commit_db`, `read_write_count`,
//! and `wipe_db`. A `storage_root` between two more `current_time`s comes before the second
//! `commit_db` since frame-support 51, and after `read_write_count` in earlier releases.

use std::sync::atomic::{AtomicBool, AtomicU8, Ordering::Relaxed};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    SetUp,
    /// The counters are reset, and the next `proof_size` starts the timed part.
    Armed,
    /// No host call reuses a result.
    Timed,
    Verification,
    /// The counters are read. Nothing computed from here to `wipe_db` is used.
    Finished,
}

/// Indexed by discriminant.
const PHASES: [Phase; 5] =
    [Phase::SetUp, Phase::Armed, Phase::Timed, Phase::Verification, Phase::Finished];

/// Starts in [`Phase::SetUp`].
#[derive(Default)]
pub struct PhaseTracker {
    phase: AtomicU8,
    is_root_discarded: AtomicBool,
    was_clock_read: AtomicBool,
}

impl PhaseTracker {
    pub fn get_phase(&self) -> Phase {
        PHASES[usize::from(self.phase.load(Relaxed))]
    }

    pub fn set_phase(&self, phase: Phase) {
        self.phase.store(phase as u8, Relaxed);
        self.was_clock_read.store(false, Relaxed);
    }

    /// Records a `current_time` call, and returns whether it is the first in this phase.
    pub fn record_clock_read(&self) -> bool {
        !self.was_clock_read.swap(true, Relaxed)
    }

    /// Runs `commit_db` or `wipe_db`, which request a storage root that the runtime never sees.
    pub fn run_without_root(&self, action: impl FnOnce()) {
        self.is_root_discarded.store(true, Relaxed);
        action();
        self.is_root_discarded.store(false, Relaxed);
    }

    pub fn is_root_unused(&self) -> bool {
        match self.get_phase() {
            Phase::Finished => true,
            // A clock read after verification precedes a root that is only timed.
            Phase::Verification if self.was_clock_read.load(Relaxed) => true,
            _ => self.is_root_discarded.load(Relaxed),
        }
    }
}
