//! A chain's own node, with Weighbridge's commands, and a host function and a hasher of its own.

use clap::Parser;
use std::process::ExitCode;

/// The chain's host functions.
#[allow(dead_code, reason = "only the runtime calls them")]
mod host {
    use sp_runtime_interface::{
        pass_by::{AllocateAndReturnPointer, PassFatPointerAndRead},
        runtime_interface,
    };

    #[runtime_interface]
    pub trait Example {
        fn keccak_256(
            data: PassFatPointerAndRead<&[u8]>,
        ) -> AllocateAndReturnPointer<[u8; 32], 32> {
            sp_crypto_hashing::keccak_256(data)
        }
    }
}

#[global_allocator]
static ALLOCATOR: tikv_jemallocator::Jemalloc = tikv_jemallocator::Jemalloc;

#[derive(Parser)]
enum Cli {
    /// Benchmark this chain's runtime.
    #[command(subcommand)]
    Weighbridge(weighbridge_node::Command),
}

fn main() -> ExitCode {
    weighbridge_node::use_hasher::<sp_runtime::traits::Keccak256>();
    match Cli::parse() {
        Cli::Weighbridge(command) => command.run_with::<host::example::HostFunctions>(),
    }
}
