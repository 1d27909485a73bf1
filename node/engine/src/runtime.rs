//! A compiled runtime, and the worker that runs its single calls.

use crate::{
    Error, ExecutorOptions, JobError, JobOptions, Result,
    cache::Cache,
    client::Client,
    compatibility::{find_incompatibility, is_recent},
    executor::decode_result,
    job::{Environment, Job, Module},
    process::decode_message,
    sync::lock,
    trace,
};
use codec::{Decode, Encode};
use sp_core::storage::StateVersion;
use sp_maybe_compressed_blob::{CODE_BLOB_BOMB_LIMIT, decompress};
use sp_version::RuntimeVersion;
use std::{borrow::Cow, sync::Mutex, time::Duration};
use weighbridge_state::StateHasher;
use weighbridge_support::{Classify, ErrorKind};

/// The maximum size of a runtime, compressed or not. It is the SDK's limit.
pub const MAX_CODE_BYTES: u64 = CODE_BLOB_BOMB_LIMIT as u64;

/// A compiled runtime.
pub struct Runtime {
    pub(crate) code: Vec<u8>,
    pub(crate) cache: Cache,
    pub(crate) job_options: JobOptions,
    /// The uninstrumented module on an empty state.
    pub(crate) environment: Environment,
    client: Mutex<Client>,
    hash: [u8; 32],
    version: RuntimeVersion,
}

impl Runtime {
    /// Compiles plain or compressed wasm, or finds it in the user's cache, and reads its version.
    pub fn load(code: Vec<u8>, options: ExecutorOptions, job_options: JobOptions) -> Result<Self> {
        let cache = Cache::open_for_user();
        let hash = sp_crypto_hashing::blake2_256(&code);
        let key = ("code", hash, options.describe_compiler());
        let artifact = cache.get_or_build(&key, || options.compile(&decompress_wasm(&code)?))?;
        let environment = Environment {
            module: Module { artifact: artifact.into(), traced_imports: None, options },
            genesis_file: None,
            commits: Vec::new(),
            run: Default::default(),
            cpu: None,
        };
        let (client, version) = Default::default();
        let mut runtime = Self { code, cache, job_options, environment, client, hash, version };
        let error = match runtime.read_version() {
            Ok(()) => return Ok(runtime),
            Err(error) => error,
        };
        // An old runtime may import removed host functions. Its age is then the cause to report.
        if matches!(error, Error::Load(JobError::Link { .. })) {
            runtime.environment.module.options.allow_missing_host_functions = true;
            if runtime.read_version().is_ok() {
                runtime.check_compatibility()?;
            }
        }
        Err(error)
    }

    fn read_version(&mut self) -> Result<()> {
        let version = self.call("Core_version", ());
        self.version = version.map_err(|error| error.refine_job_error(Error::ReadVersion))?;
        Ok(())
    }

    /// The BLAKE2-256 hash of the code passed to [`Self::load`].
    pub fn get_code_hash(&self) -> [u8; 32] {
        self.hash
    }

    /// The result of `Core_version`.
    pub fn get_version(&self) -> &RuntimeVersion {
        &self.version
    }

    /// Why the cache directory could not be used, if that was not returned before.
    pub fn take_cache_error(&self) -> Option<Error> {
        self.cache.take_error()
    }

    /// The trie layout of its state.
    pub fn get_state_version(&self) -> StateVersion {
        self.version.state_version()
    }

    /// Names the compiler, and the settings that timings depend on.
    pub fn describe_executor(&self) -> String {
        let hasher = StateHasher::get_custom_name().map(|name| format!(", state hashed by {name}"));
        self.environment.module.options.describe_compiler() + &hasher.unwrap_or_default()
    }

    /// The result of `Metadata_metadata`: a SCALE-encoded `RuntimeMetadataPrefixed`.
    pub fn read_metadata(&self) -> Result<Vec<u8>> {
        let metadata = self.call("Metadata_metadata", ());
        metadata.map_err(|error| error.refine_job_error(Error::ReadMetadata))
    }

    /// Fails if the runtime predates metadata 14 or two-dimensional weights.
    pub fn check_compatibility(&self) -> Result<()> {
        if is_recent(&self.version) {
            return Ok(());
        }
        let metadata = match self.read_metadata() {
            // Unreadable metadata shows no age; a command that needs it reports that error.
            Err(error) if error.get_kind() == ErrorKind::InvalidInput => return Ok(()),
            result => result?,
        };
        let (name, version) = (self.version.spec_name.to_string(), self.version.spec_version);
        find_incompatibility(&metadata)
            .map_or(Ok(()), |cause| Err(Error::TooOld { name, version, cause }))
    }

    /// Calls a runtime API on an empty state.
    pub fn call<R: Decode>(&self, method: &str, arguments: impl Encode) -> Result<R> {
        self.call_in(&self.environment, method, arguments)
    }

    pub(crate) fn call_in<R: Decode>(
        &self,
        environment: &Environment,
        method: &str,
        arguments: impl Encode,
    ) -> Result<R> {
        let job = Job::Call { method: method.into(), arguments: arguments.encode() };
        decode_result(method, &self.run_raw_job(environment, job)?).map_err(Error::Job)
    }

    /// Runs `job` and decodes its output.
    pub(crate) fn run_job<T: Decode>(&self, environment: &Environment, job: Job) -> Result<T> {
        decode_message(&self.run_raw_job(environment, job)?)
    }

    pub(crate) fn run_raw_job(&self, environment: &Environment, job: Job) -> Result<Vec<u8>> {
        let timeout = self.get_timeout(&job);
        let mut client = lock(&self.client);
        client.require_inherited_files(self.cache.count_memory_files());
        client.run_job(&self.job_options, environment, job, timeout)
    }

    fn get_timeout(&self, job: &Job) -> Duration {
        match job {
            Job::BuildGenesis { .. } => self.job_options.get_genesis_timeout(),
            _ => self.job_options.get_timeout(),
        }
    }

    /// Frees the worker's memory. The next call starts a new worker.
    pub(crate) fn stop_worker(&self) {
        lock(&self.client).stop_worker();
    }

    pub(crate) fn get_benchmark_api_version(&self) -> Result<u32> {
        let version = self.version.api_version(&sp_crypto_hashing::blake2_64(b"Benchmark"));
        version.ok_or_else(|| Error::NoBenchmarks { name: self.version.spec_name.to_string() })
    }

    /// Replaces the artifact of `module` with the instrumented copy, which is compiled on first use.
    pub(crate) fn instrument_module(&self, module: &mut Module) -> Result<()> {
        let wasm = decompress_wasm(&self.code)?;
        let key = ("instrumented-2", self.hash, module.options.describe_compiler());
        let compile = || self.environment.module.options.compile(&trace::instrument_wasm(&wasm)?);
        module.artifact = self.cache.get_or_build(&key, compile)?.into();
        module.traced_imports = Some(trace::list_import_names(&wasm)?);
        Ok(())
    }
}

fn decompress_wasm(code: &[u8]) -> Result<Cow<'_, [u8]>> {
    let wasm = decompress(code, CODE_BLOB_BOMB_LIMIT)
        .map_err(|cause| Error::Decompress { limit: MAX_CODE_BYTES, cause })?;
    if wasm.starts_with(b"\0asm") { Ok(wasm) } else { Err(Error::NotWasm) }
}
