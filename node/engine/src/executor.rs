//! The SDK's wasmtime executor, configured as in a validator.

use crate::{
    Error, JobError, Result,
    context::{Context, ContextExt},
    host::{self, storage::StateVersionExt},
    link::{self, HostFunctionSet},
    state::State,
};
use codec::{Decode, Encode, Output};
use sc_executor::{DEFAULT_HEAP_ALLOC_PAGES, WasmExecutor, error::Error as ExecutorError};
use sc_executor_wasmtime::{
    Config, HeapAllocStrategy, InstantiationStrategy, RuntimeBlob, Semantics, WasmModule,
    WasmtimeRuntime,
};
use sp_core::{
    offchain::{OffchainDbExt, OffchainWorkerExt, TransactionPoolExt, testing},
    storage::StateVersion,
    traits::ReadRuntimeVersionExt,
};
use sp_externalities::{Extensions, Externalities};
use sp_keystore::{KeystoreExt, testing::MemoryKeystore};
use sp_state_machine::{Ext, OverlayedChanges};
use sp_trie::proof_size_extension::ProofSizeExt;
use sp_wasm_interface::wasmtime;
use std::{
    any::type_name,
    hash::{DefaultHasher, Hash, Hasher},
    panic::AssertUnwindSafe,
    path::Path,
    sync::Arc,
};

/// How a wasm instance gets its memory.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Encode, Decode)]
pub enum Instantiation {
    /// From a pool, copied on write: what validators use.
    #[default]
    PoolingCopyOnWrite,
    /// Newly mapped, copied on write.
    RecreateInstanceCopyOnWrite,
    /// From a pool.
    Pooling,
    /// Newly mapped.
    RecreateInstance,
}

/// How to run a runtime.
#[derive(Clone, Debug, Default, PartialEq, Encode, Decode)]
pub struct ExecutorOptions {
    /// 64 KiB pages of heap. By default, `:heappages` of genesis or else the SDK's default.
    pub heap_pages: Option<u32>,
    /// An unknown import traps when called, rather than failing the load.
    pub allow_missing_host_functions: bool,
    /// How an instance gets its memory.
    pub instantiation: Instantiation,
}

impl ExecutorOptions {
    fn get_heap_pages(&self) -> u32 {
        self.heap_pages.unwrap_or(DEFAULT_HEAP_ALLOC_PAGES)
    }

    fn to_semantics(&self) -> Semantics {
        use InstantiationStrategy as Sdk;
        Semantics {
            instantiation_strategy: match self.instantiation {
                Instantiation::PoolingCopyOnWrite => Sdk::PoolingCopyOnWrite,
                Instantiation::RecreateInstanceCopyOnWrite => Sdk::RecreateInstanceCopyOnWrite,
                Instantiation::Pooling => Sdk::Pooling,
                Instantiation::RecreateInstance => Sdk::RecreateInstance,
            },
            heap_alloc_strategy: HeapAllocStrategy::Static { extra_pages: self.get_heap_pages() },
            deterministic_stack_limit: None,
            canonicalize_nans: false,
            parallel_compilation: true,
            wasm_multi_value: false,
            wasm_bulk_memory: false,
            wasm_reference_types: false,
            wasm_simd: false,
        }
    }

    /// Changes whenever the machine code would: with wasmtime's version or the processor's features.
    pub(crate) fn describe_compiler(&self) -> String {
        let mut hasher = DefaultHasher::new();
        wasmtime::Engine::default().precompile_compatibility_hash().hash(&mut hasher);
        // Results and checksums store these names, so they must not follow a renamed variant.
        let instantiation = match self.instantiation {
            Instantiation::PoolingCopyOnWrite => "PoolingCopyOnWrite",
            Instantiation::RecreateInstanceCopyOnWrite => "RecreateInstanceCopyOnWrite",
            Instantiation::Pooling => "Pooling",
            Instantiation::RecreateInstance => "RecreateInstance",
        };
        format!("wasmtime {:016x}, {instantiation}", hasher.finish())
    }

    pub(crate) fn compile(&self, wasm: &[u8]) -> Result<Vec<u8>> {
        let blob = RuntimeBlob::new(wasm).map_err(Error::ParseWasm)?;
        sc_executor_wasmtime::prepare_runtime_artifact(blob, &self.to_semantics())
            .map_err(Error::Compile)
    }
}

pub struct Executor {
    module: WasmtimeRuntime,
    heap: HeapAllocStrategy,
    /// Reads the version of the code that `set_code` is given.
    version_reader: WasmExecutor<host::HostFunctions>,
}

impl Executor {
    /// `artifact` is a file that the cache returned for [`ExecutorOptions::compile`].
    pub fn load(
        artifact: &Path,
        host_functions: HostFunctionSet,
        options: &ExecutorOptions,
    ) -> Result<Self, JobError> {
        let config = Config {
            allow_missing_func_imports: options.allow_missing_host_functions,
            cache_path: None,
            semantics: options.to_semantics(),
        };
        let heap = config.semantics.heap_alloc_strategy;
        // SAFETY: `compile` made the file. It is in this process's memory or in the user's private
        // cache, which checked its checksum and only ever replaces files, never changes them.
        let module = unsafe { link::get_link_function(host_functions)(artifact, config) }
            .map_err(|cause| JobError::Link { cause: cause.to_string() })?;
        // An instance allocates its memory only when it is called, even by a name that it lacks.
        let result = module.new_instance(heap).and_then(|mut it| it.call_export("", &[]));
        if let Err(ExecutorError::RuntimeConstruction(cause)) = result {
            let heap_pages = options.get_heap_pages();
            return Err(JobError::Instantiate { heap_pages, cause: cause.to_string() });
        }
        Ok(Self { module, heap, version_reader: WasmExecutor::builder().build() })
    }

    /// Calls a runtime API in a new wasm instance, and returns its encoded result.
    pub fn call(
        &self,
        externalities: &mut dyn Externalities,
        method: &str,
        arguments: impl Encode,
    ) -> Result<Vec<u8>, JobError> {
        let result = self.module.new_instance(self.heap).and_then(|mut instance| {
            let call = AssertUnwindSafe(|| instance.call_export(method, &arguments.encode()));
            sc_executor::with_externalities_safe(externalities, call).flatten()
        });
        result.map_err(|error| convert_executor_error(error, externalities))
    }

    /// [`Self::call`] on `state`, with every extension that a benchmark may require of a node.
    pub fn call_on_state(
        &self,
        state: &State,
        method: &str,
        arguments: &[u8],
    ) -> Result<Vec<u8>, JobError> {
        let (offchain, _) = testing::TestOffchainExt::new();
        let mut extensions = create_extensions(state.get_context(), state.get_state_version());
        extensions.register(OffchainWorkerExt::new(offchain.clone()));
        extensions.register(OffchainDbExt::new(offchain));
        extensions.register(TransactionPoolExt::new(testing::TestTransactionPoolExt::new().0));
        extensions.register(KeystoreExt::new(MemoryKeystore::new()));
        extensions.register(ReadRuntimeVersionExt::new(self.version_reader.clone()));
        extensions.register(sp_virtualization::VirtManagerExt::new(
            sc_virtualization::VirtManager::default(),
        ));
        if let Some(recorder) = state.get_recorder() {
            extensions.register(ProofSizeExt::new(recorder));
        }
        let mut overlay = OverlayedChanges::default();
        overlay.enter_runtime().expect("the overlay is new");
        self.call(
            &mut Ext::new(&mut overlay, state, Some(&mut extensions)),
            method,
            Encoded(arguments),
        )
    }
}

/// The extensions that our host functions require.
pub fn create_extensions(context: &Arc<Context>, state_version: StateVersion) -> Extensions {
    let mut extensions = Extensions::new();
    extensions.register(ContextExt(context.clone()));
    extensions.register(StateVersionExt(state_version));
    extensions
}

/// Bytes that are SCALE-encoded already.
pub struct Encoded<'a>(pub &'a [u8]);

impl Encode for Encoded<'_> {
    fn encode_to<O: Output + ?Sized>(&self, output: &mut O) {
        output.write(self.0);
    }
}

pub fn decode_result<R: Decode>(method: &str, output: &[u8]) -> Result<R, JobError> {
    R::decode(&mut &*output).map_err(|_| JobError::DecodeResult {
        method: method.into(),
        length: output.len() as u64,
        type_name: type_name::<R>().into(),
    })
}

fn convert_executor_error(error: ExecutorError, externalities: &mut dyn Externalities) -> JobError {
    let message = match error {
        ExecutorError::AbortedDueToPanic(panic) => panic.message,
        ExecutorError::AbortedDueToTrap(trap) => Context::from_externalities(externalities)
            .and_then(|context| context.log.take_panic_message())
            .unwrap_or(trap.message),
        other => other.to_string(),
    };
    JobError::Trap { message }
}
