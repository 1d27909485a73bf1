//! The options of jobs and of benchmark runs.

use codec::{Decode, Encode};
use std::{collections::BTreeSet, ffi::OsString, time::Duration};
use weighbridge_state::Location;

/// Many times the slowest set-up of the known runtimes.
pub const DEFAULT_TIMEOUT: Duration = Duration::from_mins(2);
/// Asset Hub's genesis takes 3 to 10 minutes.
const DEFAULT_GENESIS_TIMEOUT: Duration = Duration::from_hours(1);

/// How to start worker processes, and how long their jobs may take.
#[derive(Clone, Debug, Default)]
pub struct JobOptions {
    /// The arguments, without the program name, with which this executable reaches
    /// [`serve`](crate::serve) when [`WORKER_VARIABLE`](crate::WORKER_VARIABLE) is set.
    pub worker_arguments: Vec<OsString>,
    /// The timeout of a job, or of one repeat of a benchmark with its set-up. The default is
    /// 2 minutes, and 1 hour for building genesis.
    pub time_limit: Option<Duration>,
}

impl JobOptions {
    pub(crate) fn get_timeout(&self) -> Duration {
        self.time_limit.unwrap_or(DEFAULT_TIMEOUT)
    }

    pub(crate) fn get_genesis_timeout(&self) -> Duration {
        self.time_limit.unwrap_or(DEFAULT_GENESIS_TIMEOUT)
    }
}

/// How to run benchmarks.
#[derive(Clone, Debug, Default, PartialEq, Encode, Decode)]
pub struct RunOptions {
    /// Record a proof while timing, as a parachain does.
    pub record_proof: bool,
    /// Let set-ups reuse the hashes, keys, signatures and commits of earlier ones.
    pub reuse: bool,
    /// Print the runtime's log messages that pass this filter.
    pub runtime_log: Option<String>,
    /// The accesses that are not counted if their key is whitelisted.
    pub covered_keys: CoveredKeys,
}

/// The storage accesses that `BlockExecutionWeight` and `ExtrinsicBaseWeight` pay for: those of a
/// block with one signed remark. The default covers nothing.
#[derive(Clone, Debug, Default, PartialEq, Encode, Decode)]
pub struct CoveredKeys {
    /// Read from the database, or in the overlay before the block is finalized.
    pub reads: BTreeSet<Location>,
    /// Written or deleted.
    pub writes: BTreeSet<Location>,
    /// The prefix of the map in which every transaction reads and writes its sender's entry.
    pub sender_prefix: Option<Vec<u8>>,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn genesis_has_a_longer_default_timeout_that_an_explicit_limit_overrides() {
        assert!(JobOptions::default().get_genesis_timeout() > Duration::from_mins(10));
        let time_limit = Duration::from_secs(3);
        let options = JobOptions { time_limit: Some(time_limit), ..Default::default() };
        assert_eq!([options.get_timeout(), options.get_genesis_timeout()], [time_limit; 2]);
    }
}
