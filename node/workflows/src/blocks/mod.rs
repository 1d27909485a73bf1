//! Times empty and full blocks, for the overhead and extrinsic workflows.

mod runtime_override;

use crate::{
    constants::Rounds,
    context::Context,
    error::{Error, MeasurementError, Result},
    runtime::{RuntimeOptions, build_genesis},
};
use runtime_override::apply_override;
use std::path::PathBuf;
use weighbridge_chain::{Block, Call, Chain, ChainOptions, Scheme};
use weighbridge_engine::{Genesis, Runtime};
use weighbridge_model::stats;
use weighbridge_weight_files::constants::Stats;

/// The default warm-up and repeat counts of an empty block, which takes under a millisecond.
const EMPTY_BLOCK_ROUNDS: (u32, u32) = (100, 1_000);
/// The time of a full block is a sum over its transactions, and varies by about 1%.
const FULL_BLOCK_ROUNDS: (u32, u32) = (1, 10);

/// How blocks are built, and how often they are executed.
#[derive(Clone, Debug, Default)]
pub struct BlockOptions {
    /// Defaults to the parachain ID in genesis.
    pub para_id: Option<u32>,
    /// Defaults to the first signature scheme that the runtime accepts.
    pub signer: Option<Scheme>,
    /// The maximum number of transactions in a full block.
    pub max_ext_per_block: Option<u32>,
    /// Records no proof, even for a parachain.
    pub disable_proof_recording: bool,
    /// The capacity in bytes of a trie cache that executions share; `None` disables it.
    pub trie_cache_size: Option<usize>,
    /// A directory of wasm files, one of which may replace the runtime's code.
    pub wasm_runtime_overrides: Option<PathBuf>,
    /// Overrides the iteration counts of both the empty and the full blocks.
    pub rounds: Rounds,
}

/// The chain whose blocks were measured.
#[derive(Clone, Debug)]
pub struct ChainInfo {
    /// The runtime's spec name, unescaped.
    pub spec_name: String,
    /// `None` if the chain is not a parachain.
    pub para_id: Option<u32>,
    /// The signature scheme of the transactions.
    pub scheme: Scheme,
}

impl ChainInfo {
    pub(crate) fn from_chain(chain: &Chain) -> Self {
        let spec_name = chain.get_runtime().get_version().spec_name.to_string();
        Self { spec_name, para_id: chain.get_para_id(), scheme: chain.get_scheme() }
    }
}

/// A block with its execution times.
pub(crate) struct TimedBlock {
    pub block: Block,
    pub warmup_count: u32,
    pub samples_ns: Vec<f64>,
}

impl BlockOptions {
    /// Unlike a `Session`, it accepts a runtime without benchmarks.
    pub(crate) fn load_runtime(
        &self,
        options: &RuntimeOptions,
        context: &Context,
    ) -> Result<(Runtime, Genesis)> {
        let (mut runtime, source) = options.load(context)?;
        if let Some(directory) = &self.wasm_runtime_overrides {
            runtime = apply_override(runtime, directory, options, context)?;
        }
        let genesis = build_genesis(&runtime, &source, context)?;
        Ok((runtime, genesis))
    }

    /// Prepares building blocks on `genesis`.
    pub fn create_chain<'a>(&self, runtime: &'a Runtime, genesis: &Genesis) -> Result<Chain<'a>> {
        let options = ChainOptions {
            para_id: self.para_id,
            scheme: self.signer,
            record_proof: !self.disable_proof_recording,
            trie_cache_size: self.trie_cache_size,
        };
        Chain::new(runtime, genesis, &options).map_err(|cause| {
            MeasurementError::CreateChain { cause: Error::new_boxed(cause) }.into()
        })
    }

    pub(crate) fn time_empty_block(&self, chain: &Chain) -> Result<TimedBlock> {
        self.time_block(chain, chain.build_empty_block()?, EMPTY_BLOCK_ROUNDS)
    }

    pub(crate) fn time_full_block(
        &self,
        chain: &Chain,
        call: &Call,
        context: &Context,
    ) -> Result<TimedBlock> {
        let block = chain.build_block(call, self.max_ext_per_block.unwrap_or(u32::MAX))?;
        context.report_status(format_args!("Timing a block of {} {call}", block.transaction_count));
        self.time_block(chain, block, FULL_BLOCK_ROUNDS)
    }

    fn time_block(&self, chain: &Chain, block: Block, defaults: (u32, u32)) -> Result<TimedBlock> {
        let warmup_count = self.rounds.warmup.unwrap_or(defaults.0);
        let samples =
            chain.time_block(&block, warmup_count, self.rounds.repeat.unwrap_or(defaults.1))?;
        let samples_ns = samples.iter().map(|time| time.0 as f64).collect();
        Ok(TimedBlock { block, warmup_count, samples_ns })
    }
}

impl TimedBlock {
    pub fn compute_block_stats(&self) -> Stats {
        Stats::from_samples(&self.samples_ns).unwrap_or_default()
    }

    /// Returns the statistics of the time that one transaction adds to `empty_block`.
    pub fn compute_transaction_stats(&self, empty_block: &Self) -> Stats {
        let baseline_ns = stats::compute_mean(&empty_block.samples_ns).unwrap_or(0.0);
        let transaction_count = f64::from(self.block.transaction_count);
        let samples =
            self.samples_ns.iter().map(|it| (it - baseline_ns).max(0.0) / transaction_count);
        Stats::from_samples(&samples.collect::<Vec<_>>()).unwrap_or_default()
    }
}
