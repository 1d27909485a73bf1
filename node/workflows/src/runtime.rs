//! Loads a runtime and builds its genesis.

use crate::{
    context::Context,
    error::{Error, Result, RuntimeError},
};
use std::{
    fs::File,
    io::Read,
    path::{Path, PathBuf},
    time::Duration,
};
use weighbridge_engine::{
    ChainSpec, ExecutorOptions, Genesis, Instantiation, MAX_CHAIN_SPEC_BYTES, MAX_CODE_BYTES,
    MAX_PATCH_BYTES, Runtime, StateSource, check_patch,
};
use weighbridge_support::{Classify, ErrorKind, read_text};

const DEFAULT_PRESET: &str = "development";

/// The source of the genesis state.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GenesisBuilder {
    /// An empty state.
    None,
    /// A preset of the runtime.
    Runtime,
    /// A preset of the runtime in the chain specification.
    SpecRuntime,
    /// The state in the chain specification.
    SpecGenesis,
}

/// The default is the embedded runtime with its development preset.
#[derive(Clone, Debug, Default)]
pub struct RuntimeOptions {
    /// A wasm file, plain or compressed.
    pub runtime: Option<PathBuf>,
    /// The path of a chain specification, or `dev` for the embedded runtime.
    pub chain: Option<String>,
    /// Defaults to the chain specification's state if there is one, and otherwise to a preset.
    pub genesis_builder: Option<GenesisBuilder>,
    /// Defaults to `development`.
    pub genesis_builder_preset: Option<String>,
    /// A JSON file to merge into the genesis configuration.
    pub genesis_patch: Option<PathBuf>,
    /// The heap size, in pages of 64 KiB.
    pub heap_pages: Option<u32>,
    /// Replaces unknown host functions with stubs that trap.
    pub allow_missing_host_functions: bool,
    /// How a wasm instance gets its memory.
    pub wasm_instantiation_strategy: Instantiation,
    /// The timeout of each call into the runtime.
    pub timeout: Option<Duration>,
}

impl RuntimeOptions {
    /// Whether the options name neither a wasm file nor a chain specification.
    pub fn uses_embedded_runtime(&self) -> bool {
        self.runtime.is_none() && self.get_spec_path().is_none()
    }

    /// Compiles the runtime, after reading every file that the options name.
    pub fn load(&self, context: &Context) -> Result<(Runtime, StateSource)> {
        let (runtime, source) = self.load_unchecked(context)?;
        runtime.check_compatibility().map_err(|cause| self.wrap_load_error(cause))?;
        Ok((runtime, source))
    }

    /// [`Self::load`] for a workflow that needs only the state: incompatibility is a warning.
    pub fn load_for_state(&self, context: &Context) -> Result<(Runtime, StateSource)> {
        let (runtime, source) = self.load_unchecked(context)?;
        match runtime.check_compatibility() {
            Err(error) if error.get_kind() == ErrorKind::InvalidInput => {
                context.warn(format_args!("using only the state, because {error}"));
            }
            result => result.map_err(|cause| self.wrap_load_error(cause))?,
        }
        Ok((runtime, source))
    }

    fn get_spec_path(&self) -> Option<&Path> {
        self.chain.as_deref().filter(|chain| *chain != "dev").map(Path::new)
    }

    fn load_unchecked(&self, context: &Context) -> Result<(Runtime, StateSource)> {
        let (code, spec_genesis) = match (&self.runtime, self.get_spec_path()) {
            (Some(path), _) => (read_code(path)?, None),
            (None, Some(path)) => read_spec(path).map(|spec| (spec.code, Some(spec.genesis)))?,
            (None, None) => (get_embedded_code()?, None),
        };
        let source = self.resolve_genesis_source(spec_genesis)?;
        let executor = ExecutorOptions {
            heap_pages: self.heap_pages,
            allow_missing_host_functions: self.allow_missing_host_functions,
            instantiation: self.wasm_instantiation_strategy,
        };
        let runtime = context
            .run_with_status("Compiling the runtime", || {
                Runtime::load(code, executor, context.create_job_options(self.timeout))
            })
            .map_err(|cause| self.wrap_load_error(cause))?;
        warn_if_uncached(&runtime, context);
        Ok((runtime, source))
    }

    fn wrap_load_error(&self, cause: impl Into<Error>) -> RuntimeError {
        let cause = Error::new_boxed(cause);
        match self.runtime.as_deref().or(self.get_spec_path()) {
            Some(path) => RuntimeError::LoadFile { path: path.into(), cause },
            None => RuntimeError::LoadEmbedded { cause },
        }
    }

    fn resolve_genesis_source(&self, spec_genesis: Option<StateSource>) -> Result<StateSource> {
        let mut source = match (self.genesis_builder, spec_genesis) {
            (Some(GenesisBuilder::None), _) => StateSource::EMPTY,
            (None | Some(GenesisBuilder::SpecGenesis), Some(spec_genesis)) => spec_genesis,
            (Some(GenesisBuilder::SpecGenesis), None) if self.chain.is_none() => {
                return Err(RuntimeError::MissingChainSpec.into());
            }
            _ => {
                let preset = self.genesis_builder_preset.as_deref().unwrap_or(DEFAULT_PRESET);
                StateSource::Built { preset: Some(preset.into()), patches: Vec::new() }
            }
        };
        if let Some(path) = &self.genesis_patch {
            let StateSource::Built { patches, .. } = &mut source else {
                return Err(RuntimeError::PatchWithoutConfig.into());
            };
            let patch = read_text(path, MAX_PATCH_BYTES)?;
            check_patch(&patch).map_err(|cause| RuntimeError::InvalidPatch {
                path: path.clone(),
                cause: Error::new_boxed(cause),
            })?;
            patches.push(patch);
        }
        Ok(source)
    }
}

/// Builds the genesis state of `source`, or loads it from the cache.
pub fn build_genesis(
    runtime: &Runtime,
    source: &StateSource,
    context: &Context,
) -> Result<Genesis> {
    let genesis =
        context.run_with_status("Building genesis", || Genesis::load_or_build(runtime, source));
    warn_if_uncached(runtime, context);
    Ok(genesis?)
}

fn warn_if_uncached(runtime: &Runtime, context: &Context) {
    if let Some(error) = runtime.take_cache_error() {
        context.warn(format_args!(
            "running uncached: {error}; XDG_CACHE_HOME chooses another directory"
        ));
    }
}

fn read_code(path: &Path) -> Result<Vec<u8>, RuntimeError> {
    let mut code = Vec::new();
    File::open(path)
        .and_then(|file| file.take(MAX_CODE_BYTES + 1).read_to_end(&mut code))
        .map_err(|cause| RuntimeError::ReadCode { path: path.into(), cause })?;
    if code.len() as u64 > MAX_CODE_BYTES {
        return Err(RuntimeError::CodeTooLarge {
            path: path.into(),
            limit_mib: MAX_CODE_BYTES >> 20,
        });
    }
    Ok(code)
}

fn read_spec(path: &Path) -> Result<ChainSpec> {
    ChainSpec::parse(&read_text(path, MAX_CHAIN_SPEC_BYTES)?).map_err(|cause| {
        RuntimeError::InvalidChainSpec { path: path.into(), cause: Error::new_boxed(cause) }.into()
    })
}

fn get_embedded_code() -> Result<Vec<u8>, RuntimeError> {
    #[cfg(feature = "embedded-runtime")]
    let code = weighbridge_runtime_wasm::CODE.to_vec();
    #[cfg(not(feature = "embedded-runtime"))]
    let code = Vec::new();
    if code.is_empty() { Err(RuntimeError::NoEmbeddedRuntime) } else { Ok(code) }
}
