//! Builds and executes blocks through jobs.

use crate::{
    BlockOptions, ChainState, CoveredKeys, EncodedBlock, Error, Result, Runtime, Trace,
    executor::decode_result,
    job::{BuildStep, Environment, Job, Json},
};
use codec::{Decode, Encode};
use sp_runtime::ApplyExtrinsicResult;
use sp_state_machine::StorageCollection;
use weighbridge_model::{Bytes, Nanos};

/// One timed execution of a block.
#[derive(Clone, Copy, Debug)]
pub struct BlockSample {
    /// The execution time.
    pub time: Nanos,
    /// The time of the contention probe around it.
    pub probe_time: Nanos,
}

/// Runs blocks of one runtime on one state.
pub struct BlockRunner<'a> {
    runtime: &'a Runtime,
    environment: Environment,
    options: BlockOptions,
}

/// A block that is being built in the runtime's worker. Any other job of that runtime may discard it.
pub struct BlockBuilder<'a>(&'a BlockRunner<'a>);

impl<'a> BlockRunner<'a> {
    /// Every block starts from `state`.
    pub fn new(runtime: &'a Runtime, state: &ChainState, options: BlockOptions) -> Self {
        Self { runtime, environment: state.create_environment(runtime), options }
    }

    /// Starts building a block.
    pub fn open_block(&self) -> Result<BlockBuilder<'_>> {
        self.run_job::<()>(Job::OpenBlock(self.options)).map(|()| BlockBuilder(self))
    }

    /// Times `count` executions, each with a new wasm instance and a cold local trie cache.
    pub fn time_block(&self, block: &EncodedBlock, count: usize) -> Result<Vec<BlockSample>> {
        let mut samples = Vec::new();
        while samples.len() < count {
            let max_count = (count - samples.len()).try_into().unwrap_or(u32::MAX);
            let job = Job::TimeBlock { block: block.clone(), options: self.options, max_count };
            let times: Vec<(u64, u64)> = self.run_job(job).map_err(to_execution_error)?;
            samples.extend(times.into_iter().map(|(time, probe_time)| BlockSample {
                time: Nanos(time),
                probe_time: Nanos(probe_time),
            }));
        }
        Ok(samples)
    }

    /// The size of the storage proof of `block`, even without [`BlockOptions::record_proof`].
    pub fn measure_proof_size(&self, block: &EncodedBlock) -> Result<Bytes> {
        let job = Job::ProveBlock { block: block.clone(), options: self.options };
        self.run_job(job).map(Bytes).map_err(to_execution_error)
    }

    /// The work of one execution, on the instrumented copy of the runtime.
    pub fn trace_block(&self, block: &EncodedBlock) -> Result<Trace> {
        let mut environment = self.environment.clone();
        self.runtime.instrument_module(&mut environment.module)?;
        let job = Job::TraceBlock { block: block.clone(), options: self.options };
        let Json(trace) = self.runtime.run_job(&environment, job).map_err(to_execution_error)?;
        Ok(trace)
    }

    /// The keys accessed by initializing a block with `header` and, if there are `extrinsics`, by
    /// applying them and finalizing it.
    pub fn track_accesses(
        &self,
        header: impl Encode,
        extrinsics: Option<Vec<Vec<u8>>>,
    ) -> Result<CoveredKeys> {
        self.run_job(Job::TrackBlock { header: header.encode(), extrinsics })
    }

    fn run_job<T: Decode>(&self, job: Job) -> Result<T> {
        self.runtime.run_job(&self.environment, job)
    }
}

fn to_execution_error(error: Error) -> Error {
    error.refine_job_error(Error::ExecuteBlock)
}

impl BlockBuilder<'_> {
    /// Calls a runtime API, and keeps its writes and its proof.
    pub fn call<R: Decode>(&mut self, method: &str, arguments: impl Encode) -> Result<R> {
        self.run_call(method, arguments.encode(), true)
    }

    /// Calls a runtime API, and rolls back its writes and its proof.
    pub fn query<R: Decode>(&mut self, method: &str, arguments: impl Encode) -> Result<R> {
        self.run_call(method, arguments.encode(), false)
    }

    /// Applies `extrinsics` up to the first that fails, which is rolled back. Returns the number
    /// applied and the last result.
    pub fn apply_extrinsics(
        &mut self,
        extrinsics: &[Vec<u8>],
    ) -> Result<(u32, ApplyExtrinsicResult)> {
        self.run_step(BuildStep::Apply(extrinsics.into()))
    }

    /// The result of `extrinsic` after `writes`, or `None` if it traps. The block stays unchanged.
    pub fn dry_run_extrinsic(
        &mut self,
        writes: StorageCollection,
        extrinsic: &[u8],
    ) -> Result<Option<ApplyExtrinsicResult>> {
        self.run_step(BuildStep::DryRun { writes, extrinsic: extrinsic.into() })
    }

    /// The value that the block has written to `key`.
    pub fn read_written_value(&mut self, key: Vec<u8>) -> Result<Option<Vec<u8>>> {
        self.run_step(BuildStep::ReadWrittenValue(key))
    }

    /// Discards the block's writes, and returns the size of its proof: zero if none was recorded.
    pub fn close_block(mut self) -> Result<Bytes> {
        self.run_step(BuildStep::Close).map(Bytes)
    }

    fn run_call<R: Decode>(
        &mut self,
        method: &str,
        arguments: Vec<u8>,
        keep_writes: bool,
    ) -> Result<R> {
        let job =
            Job::BuildBlock(BuildStep::Call { method: method.into(), arguments, keep_writes });
        let output = self.0.runtime.run_raw_job(&self.0.environment, job)?;
        decode_result(method, &output).map_err(Error::Job)
    }

    fn run_step<T: Decode>(&mut self, step: BuildStep) -> Result<T> {
        self.0.run_job(Job::BuildBlock(step))
    }
}
