//! Times full blocks of one call, and compares them with the weight that the runtime charges.

use crate::{
    blocks::{BlockOptions, ChainInfo, TimedBlock},
    context::Context,
    error::{Error, MeasurementError, Result},
    provenance::{announce_runtime, create_provenance, get_runtime_identity, reject_debug_build},
    runtime::RuntimeOptions,
};
use serde::Serialize;
use weighbridge_chain::{Block, Call, Chain, StopReason};
use weighbridge_machine::Host;
use weighbridge_weight_files::constants::{Metric, Rule, Stats};

/// The options of [`run_extrinsic_benchmark`] and [`list_calls`].
#[derive(Clone, Debug, Default)]
pub struct ExtrinsicOptions {
    /// The runtime to measure.
    pub runtime: RuntimeOptions,
    /// The blocks to execute.
    pub blocks: BlockOptions,
    /// Selects the known calls of this pallet.
    pub pallet: Option<String>,
    /// Selects the known calls with this name.
    pub extrinsic: Option<String>,
    /// A SCALE-encoded call in hexadecimal, which is measured instead of the known calls.
    pub encoded_call: Option<String>,
    /// The statistic of a block's time that is compared with its charge.
    pub metric: Metric,
}

/// The result of [`run_extrinsic_benchmark`].
#[derive(Clone, Debug)]
pub struct ExtrinsicReport {
    /// The chain that was measured.
    pub chain: ChainInfo,
    /// One for each selected call.
    pub blocks: Vec<BlockResult>,
}

/// A full block of one call. Times are in nanoseconds and sizes in bytes.
#[derive(Clone, Debug, Default, Serialize)]
pub struct BlockResult {
    /// As `Pallet::name`.
    pub call: String,
    /// The number of transactions in the block.
    pub transactions: u32,
    /// The limit or the error that rejected the next transaction.
    pub ended_by: String,
    /// The selected statistic of the execution time.
    pub time: u64,
    /// The time component of the block's weight.
    pub charged_time: u64,
    /// `time` divided by `charged_time`.
    pub ratio: f64,
    /// The size of the block's storage proof.
    pub proof_size: u64,
    /// The proof size component of the block's weight.
    pub charged_proof_size: u64,
    /// The maximum acceptable `proof_size`; `None` if no proof is recorded.
    pub allowed_proof_size: Option<u64>,
    /// The statistics of the block's execution time.
    pub block_stats: Stats,
    /// The statistics of the time that one transaction adds.
    pub extrinsic_stats: Stats,
}

impl BlockResult {
    /// Whether the block takes more time than it is charged.
    pub fn exceeds_charged_time(&self) -> bool {
        self.time > self.charged_time
    }

    /// Whether the block's proof is larger than its charge allows.
    pub fn exceeds_allowed_proof_size(&self) -> bool {
        self.allowed_proof_size.is_some_and(|allowed| self.proof_size > allowed)
    }
}

/// Returns the known calls that `options` select.
pub fn list_calls(options: &ExtrinsicOptions, context: &Context) -> Result<Vec<Call>> {
    let (runtime, genesis) = options.blocks.load_runtime(&options.runtime, context)?;
    select_known_calls(&options.blocks.create_chain(&runtime, &genesis)?, options)
}

/// Measures one full block for each selected call.
pub fn run_extrinsic_benchmark(
    options: &ExtrinsicOptions,
    context: &Context,
) -> Result<ExtrinsicReport> {
    let encoded_call = options.encoded_call.as_deref().map(decode_hex_call).transpose()?;
    let (runtime, genesis) = options.blocks.load_runtime(&options.runtime, context)?;
    let chain = options.blocks.create_chain(&runtime, &genesis)?;
    let calls = match encoded_call {
        Some(bytes) => {
            let call = chain.decode_call(&bytes).map_err(Error::new_boxed);
            vec![call.map_err(|cause| MeasurementError::InvalidCall { cause })?]
        }
        None => select_known_calls(&chain, options)?,
    };
    reject_debug_build(&create_provenance(&Host::detect(), None, context))?;
    announce_runtime(&get_runtime_identity(&runtime), context);

    let empty = options.blocks.time_empty_block(&chain)?;
    let proof_rule = (!options.blocks.disable_proof_recording)
        .then(|| ProofRule::new(&chain, &empty.block))
        .transpose()?;
    let measure_call = |call| {
        let full = options.blocks.time_full_block(&chain, call, context)?;
        let mut result = summarize_block(call, &full, &empty, options.metric);
        if let Some(rule) = &proof_rule {
            result.proof_size = chain.measure_proof_size(&full.block)?.0;
            result.allowed_proof_size = Some(rule.compute_allowed_size(&full.block));
        }
        Ok(result)
    };
    let blocks = calls.iter().map(measure_call).collect::<Result<_>>()?;
    Ok(ExtrinsicReport { chain: ChainInfo::from_chain(&chain), blocks })
}

fn decode_hex_call(text: &str) -> Result<Vec<u8>, MeasurementError> {
    hex::decode(text.trim().trim_start_matches("0x"))
        .map_err(|cause| MeasurementError::CallNotHexadecimal { cause })
}

fn select_known_calls(chain: &Chain, options: &ExtrinsicOptions) -> Result<Vec<Call>> {
    let normalize_name = |name: &str| {
        let name = name.trim().to_lowercase();
        name.trim_start_matches("pallet_").trim_start_matches("frame_").replace(['_', '-'], "")
    };
    let matches_filter = |filter: &Option<String>, name: &str| {
        filter.as_deref().is_none_or(|expected| normalize_name(expected) == normalize_name(name))
    };
    let mut calls = chain.list_known_calls();
    let known_calls = calls.iter().map(Call::to_string).collect();
    calls.retain(|call| {
        matches_filter(&options.pallet, &call.pallet)
            && matches_filter(&options.extrinsic, &call.name)
    });
    if calls.is_empty() {
        return Err(MeasurementError::UnknownCall { known_calls }.into());
    }
    Ok(calls)
}

fn summarize_block(
    call: &Call,
    full: &TimedBlock,
    empty: &TimedBlock,
    metric: Metric,
) -> BlockResult {
    let (block, block_stats) = (&full.block, full.compute_block_stats());
    let time = Rule { metric, mul: 1.0, add: 0 }.apply(&block_stats);
    let charged_time = block.charged_time.0 / 1_000;
    BlockResult {
        call: call.to_string(),
        transactions: block.transaction_count,
        ended_by: match &block.stop_reason {
            StopReason::MaxCount => "--max-ext-per-block".into(),
            StopReason::Full(resources) if resources.is_empty() => "the block's limits".into(),
            StopReason::Full(resources) => {
                let limits = resources.iter().map(|resource| format!("the {resource} limit"));
                limits.collect::<Vec<_>>().join(" and ")
            }
            StopReason::Rejected(error) => error.clone(),
        },
        time,
        charged_time,
        ratio: time as f64 / charged_time.max(1) as f64,
        proof_size: block.proof_size.0,
        charged_proof_size: block.charged_proof.0,
        allowed_proof_size: None,
        block_stats,
        extrinsic_stats: full.compute_transaction_stats(empty),
    }
}

/// Derives the maximum size of a block's storage proof from its charged proof size.
struct ProofRule {
    /// If set, the part of the charge that pays for the transactions' own bytes is subtracted.
    is_length_charged: bool,
    /// The excess of the empty block's proof over its charge. Zero for a parachain: only on other
    /// chains does `BlockExecutionWeight` have no proof size by design.
    exempt_bytes: u64,
}

impl ProofRule {
    fn new(chain: &Chain, empty: &Block) -> Result<Self> {
        let exempt_bytes = match chain.get_para_id() {
            Some(_) => 0,
            None => chain.measure_proof_size(empty)?.0.saturating_sub(empty.charged_proof.0),
        };
        Ok(Self { is_length_charged: chain.is_length_charged()?, exempt_bytes })
    }

    fn compute_allowed_size(&self, block: &Block) -> u64 {
        let length = if self.is_length_charged { block.transactions_length.0 } else { 0 };
        block.charged_proof.0.saturating_sub(length).saturating_add(self.exempt_bytes)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_block_may_use_its_whole_charge_but_no_more() {
        let check_block = |time, proof_size, allowed_proof_size| {
            let block = BlockResult {
                time,
                charged_time: 10,
                proof_size,
                allowed_proof_size,
                ..Default::default()
            };
            (block.exceeds_charged_time(), block.exceeds_allowed_proof_size())
        };
        assert_eq!(check_block(10, 20, Some(20)), (false, false));
        assert_eq!(check_block(11, 20, Some(20)), (true, false));
        assert_eq!(check_block(10, 21, Some(20)), (false, true));
        assert_eq!(check_block(10, 21, None), (false, false));
    }
}
