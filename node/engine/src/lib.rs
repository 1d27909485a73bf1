//! Runs a runtime in wasm: its benchmarks, blocks, genesis and single calls.
//!
//! The executor cannot interrupt a loop, so every call into a runtime is a job that a worker
//! process, in [`serve`], runs under a timeout. A [`Runtime`] has one worker for its [`Genesis`],
//! its [`Catalogue`], single calls and blocks. A [`Pool`] of workers runs the benchmarks.

mod analysis;
mod block;
mod cache;
mod catalog;
mod client;
mod compatibility;
mod context;
mod dispatch;
mod error;
mod executor;
mod genesis;
mod host;
mod job;
mod link;
mod options;
mod pool;
mod probe;
mod process;
mod runtime;
mod state;
mod sync;
mod trace;
mod worker;

pub use analysis::{Estimate, Estimator};
pub use block::{BlockBuilder, BlockRunner, BlockSample};
pub use cache::get_cache_directory;
pub use catalog::{Catalog, DeclaredBenchmark};
pub use compatibility::Incompatibility;
pub use error::{Error, JobError};
pub use executor::{Encoded, ExecutorOptions, Instantiation};
pub use genesis::{ChainState, Genesis};
pub use job::{BlockOptions, EncodedBlock};
pub use link::add_host_functions;
pub use options::{CoveredKeys, JobOptions, RunOptions};
pub use pool::{Pool, PoolOptions, Totals};
pub use process::WORKER_VARIABLE;
pub use runtime::{MAX_CODE_BYTES, Runtime};
pub use sp_wasm_interface::HostFunctions;
pub use trace::{HostTrace, Trace};
pub use weighbridge_state::{
    ChainSpec, MAX_CHAIN_SPEC_BYTES, MAX_PATCH_BYTES, StateSource, check_patch,
};
pub use worker::serve;

type Result<T, E = Error> = std::result::Result<T, E>;
