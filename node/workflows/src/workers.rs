//! The number, the CPUs and the settings of the worker processes.

use crate::{context::Context, error::Result};
use std::time::Duration;
use weighbridge_engine::{CoveredKeys, Genesis, PoolOptions, RunOptions, Runtime};
use weighbridge_machine::Host;
use weighbridge_support::{Classify, ErrorKind, platform::get_current_cpu};

/// The reference machine's core count. More workers would contend for cache, memory bandwidth and
/// turbo headroom.
const MAX_DEFAULT_JOBS: usize = 4;
const BYTES_PER_JOB: u64 = 1 << 30;

/// The default is valid for any runtime.
#[derive(Clone, Debug, Default)]
pub struct WorkerOptions {
    /// The number of workers. Defaults to the usable cores, up to 4.
    pub jobs: Option<u16>,
    /// The timeout of one repeat, including its setup.
    pub timeout_seconds: Option<u32>,
    /// Disables the memoization of hashes, keys, signatures and commits in setups.
    pub no_reuse: bool,
    /// Times the benchmarks without a proof recorder.
    pub disable_proof_recording: bool,
    /// The filter for the runtime's log; `None` prints nothing.
    pub runtime_log: Option<String>,
}

impl WorkerOptions {
    /// Returns `timeout_seconds` as a duration.
    pub fn get_timeout(&self) -> Option<Duration> {
        self.timeout_seconds.map(|seconds| Duration::from_secs(seconds.into()))
    }

    pub(crate) fn build_pool_options(
        &self,
        host: &Host,
        runtime: &Runtime,
        genesis: &Genesis,
        context: &Context,
    ) -> Result<PoolOptions> {
        Ok(PoolOptions {
            cpus: self.assign_cpus(host),
            run: RunOptions {
                record_proof: !self.disable_proof_recording,
                reuse: !self.no_reuse,
                runtime_log: self.runtime_log.clone(),
                covered_keys: load_covered_keys(runtime, genesis, context)?,
            },
        })
    }

    /// Returns one CPU for each worker, or `None` for a worker that has no core of its own.
    fn assign_cpus(&self, host: &Host) -> Vec<Option<usize>> {
        let memory_limit = (host.memory.get_usable_bytes() / BYTES_PER_JOB) as usize;
        let default_count =
            (host.cpu.count_usable_cores() as usize).min(memory_limit).clamp(1, MAX_DEFAULT_JOBS);
        // Starts at the core that the scheduler chose, so that concurrent runs use different cores.
        let current_cpu = get_current_cpu();
        let mut cores = host.cpu.cores.clone();
        let start_index = cores.iter().position(|core| core.contains(&current_cpu));
        cores.rotate_left(start_index.unwrap_or_default());
        let worker_count = self.jobs.map_or(default_count, usize::from);
        (0..worker_count).map(|index| cores.get(index)?.first().copied()).collect()
    }
}

/// If no block can be built, warns and returns fewer keys, which can only increase a weight.
fn load_covered_keys(
    runtime: &Runtime,
    genesis: &Genesis,
    context: &Context,
) -> Result<CoveredKeys> {
    match weighbridge_chain::load_covered_keys(runtime, genesis) {
        Err(error) if error.get_kind() == ErrorKind::InvalidInput => {
            context.warn(format_args!(
                "no block can be built, so whitelisted keys are counted unless block \
                 initialization or every transaction accesses them: {error}"
            ));
            Ok(weighbridge_chain::find_min_covered_keys(runtime, genesis)?)
        }
        result => Ok(result?),
    }
}
