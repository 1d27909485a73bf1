//! The arguments of `benchmark overhead` and `benchmark extrinsic` that configure blocks.

use super::{constants::RoundsArgs, numbers::parse_timeout, sdk_flags::SharedSdkFlags};
use std::{path::PathBuf, time::Duration};
use weighbridge_chain::Scheme;
use weighbridge_workflows::blocks::BlockOptions;

/// The SDK's default.
const DEFAULT_TRIE_CACHE_BYTES: usize = 1 << 30;

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
enum SchemeArg {
    /// Schnorr signatures on Ristretto.
    Sr25519,
    /// Edwards signatures.
    Ed25519,
    /// ECDSA over Keccak, by an Ethereum address.
    Ethereum,
    /// ECDSA over BLAKE2.
    Ecdsa,
}

impl From<SchemeArg> for Scheme {
    fn from(argument: SchemeArg) -> Self {
        match argument {
            SchemeArg::Sr25519 => Self::Sr25519,
            SchemeArg::Ed25519 => Self::Ed25519,
            SchemeArg::Ethereum => Self::Ethereum,
            SchemeArg::Ecdsa => Self::Ecdsa,
        }
    }
}

#[derive(Clone, Debug, Default, clap::Args)]
#[command(next_help_heading = "Blocks")]
pub struct BlockArgs {
    /// A parachain's id [default: the one in its genesis]
    #[arg(long, value_name = "ID")]
    para_id: Option<u32>,

    /// The signature scheme [default: the first of these that the runtime accepts]
    #[arg(long, value_enum, ignore_case = true, value_name = "SCHEME")]
    signer: Option<SchemeArg>,

    /// Stop filling a block at this many transactions
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    max_ext_per_block: Option<u32>,

    /// Record no proof, even for a parachain. Proof sizes are then 0
    #[arg(long)]
    disable_proof_recording: bool,

    /// Abort if one call into the runtime takes longer [default: 120s, and 1h for genesis]
    #[arg(long = "time-limit", value_name = "DURATION", value_parser = parse_timeout)]
    timeout_seconds: Option<u32>,

    #[command(flatten)]
    import: ImportArgs,

    #[command(flatten)]
    rounds: RoundsArgs,
}

/// The flags of the SDK's block import. The hidden ones have no effect: the state is in memory, and
/// there is one execution strategy.
#[derive(Clone, Debug, Default, clap::Args)]
#[command(next_help_heading = "Blocks")]
struct ImportArgs {
    /// Keep trie nodes cached from one execution to the next: for analysis, not for weights
    #[arg(long)]
    enable_trie_cache: bool,

    /// The capacity of --enable-trie-cache; 0 disables it [default: 1 GiB]
    #[arg(long, value_name = "BYTES")]
    trie_cache_size: Option<usize>,

    /// Execute the `.wasm` file in this directory that has the runtime's name and version
    #[arg(long, value_name = "DIRECTORY", hide_short_help = true)]
    wasm_runtime_overrides: Option<PathBuf>,

    /// Building a block already caches all that it reads.
    #[arg(long, hide = true, num_args = 0..=1)]
    warm_up_trie_cache: Option<Option<String>>,
    #[arg(short = 'd', long, hide = true)]
    base_path: Option<PathBuf>,
    #[arg(long, alias = "db", hide = true)]
    database: Option<String>,
    #[arg(long, hide = true, aliases = [
        "execution-syncing", "execution-import-block", "execution-block-construction",
        "execution-offchain-worker", "execution-other",
    ])]
    execution: Vec<String>,
    #[command(flatten)]
    shared: SharedSdkFlags,
}

impl BlockArgs {
    pub fn get_timeout(&self) -> Option<Duration> {
        self.timeout_seconds.map(|seconds| Duration::from_secs(seconds.into()))
    }

    pub fn to_options(&self) -> BlockOptions {
        let cache_bytes = self.import.trie_cache_size.unwrap_or(DEFAULT_TRIE_CACHE_BYTES);
        BlockOptions {
            para_id: self.para_id,
            signer: self.signer.map(Into::into),
            max_ext_per_block: self.max_ext_per_block,
            disable_proof_recording: self.disable_proof_recording,
            trie_cache_size: (self.import.enable_trie_cache && cache_bytes > 0)
                .then_some(cache_bytes),
            wasm_runtime_overrides: self.import.wasm_runtime_overrides.clone(),
            rounds: self.rounds.to_options(),
        }
    }
}
