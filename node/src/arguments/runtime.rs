//! The arguments that select a runtime and its genesis.

use std::path::PathBuf;
use weighbridge_engine::Instantiation;
use weighbridge_model::limits::MAX_HEAP_PAGES;
use weighbridge_workflows::runtime::{GenesisBuilder, RuntimeOptions};

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum GenesisBuilderArg {
    /// An empty state.
    None,
    /// One of the runtime's presets; the default without --chain.
    Runtime,
    /// A preset of the runtime in the chain specification.
    SpecRuntime,
    /// The chain specification's state; the default with --chain.
    #[value(alias = "spec")]
    SpecGenesis,
}

impl From<GenesisBuilderArg> for GenesisBuilder {
    fn from(argument: GenesisBuilderArg) -> Self {
        match argument {
            GenesisBuilderArg::None => Self::None,
            GenesisBuilderArg::Runtime => Self::Runtime,
            GenesisBuilderArg::SpecRuntime => Self::SpecRuntime,
            GenesisBuilderArg::SpecGenesis => Self::SpecGenesis,
        }
    }
}

#[derive(Clone, Copy, Debug, Default, clap::ValueEnum)]
pub enum InstantiationArg {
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

impl From<InstantiationArg> for Instantiation {
    fn from(argument: InstantiationArg) -> Self {
        match argument {
            InstantiationArg::PoolingCopyOnWrite => Self::PoolingCopyOnWrite,
            InstantiationArg::RecreateInstanceCopyOnWrite => Self::RecreateInstanceCopyOnWrite,
            InstantiationArg::Pooling => Self::Pooling,
            InstantiationArg::RecreateInstance => Self::RecreateInstance,
        }
    }
}

#[derive(Clone, Debug, Default, clap::Args)]
#[command(next_help_heading = "Runtime")]
pub struct RuntimeArgs {
    /// A runtime built with `runtime-benchmarks`, as plain or compressed wasm [default: the embedded one]
    #[arg(long, value_name = "WASM", conflicts_with = "chain")]
    pub runtime: Option<PathBuf>,

    /// A chain specification, raw or not, or `dev` for the embedded runtime
    #[arg(long, value_name = "SPEC")]
    pub chain: Option<String>,

    /// The source of the genesis state
    #[arg(long, value_enum, alias = "genesis-builder-policy", ignore_case = true)]
    pub genesis_builder: Option<GenesisBuilderArg>,

    /// The runtime's preset to build genesis from [default: development]
    #[arg(long, value_name = "PRESET")]
    pub genesis_builder_preset: Option<String>,

    /// A JSON object to merge into the genesis configuration
    #[arg(long, value_name = "FILE")]
    pub genesis_patch: Option<PathBuf>,

    /// The runtime's heap, in pages of 64 KiB [default: `:heappages`, or 2048]
    #[arg(long, value_name = "PAGES", value_parser = clap::value_parser!(u32).range(1..=i64::from(MAX_HEAP_PAGES)))]
    pub heap_pages: Option<u32>,

    /// Load a runtime that imports unknown host functions; calling one traps
    #[arg(long)]
    pub allow_missing_host_functions: bool,

    /// How a wasm instance gets its memory
    #[arg(long, value_enum, default_value_t, value_name = "STRATEGY", hide_short_help = true)]
    #[arg(alias = "wasmtime-instantiation-strategy")]
    pub wasm_instantiation_strategy: InstantiationArg,
}

impl RuntimeArgs {
    pub fn to_options(&self) -> RuntimeOptions {
        RuntimeOptions {
            runtime: self.runtime.clone(),
            chain: self.chain.clone(),
            genesis_builder_preset: self.genesis_builder_preset.clone(),
            genesis_patch: self.genesis_patch.clone(),
            heap_pages: self.heap_pages,
            allow_missing_host_functions: self.allow_missing_host_functions,
            wasm_instantiation_strategy: self.wasm_instantiation_strategy.into(),
            genesis_builder: self.genesis_builder.map(Into::into),
            timeout: None,
        }
    }
}
