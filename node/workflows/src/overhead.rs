//! Measures the base weights of a block and of an extrinsic.

use crate::{
    blocks::{BlockOptions, ChainInfo, TimedBlock},
    constants::ConstantOptions,
    context::Context,
    error::Result,
    provenance::{announce_run, attach_runtime, format_executor},
    runtime::RuntimeOptions,
};
use serde_json::{Value, json};
use weighbridge_chain::{Call, Chain};
use weighbridge_results::Provenance;
use weighbridge_support::write_all_atomically;
use weighbridge_weight_files::constants::{ConstantsTemplate, Stats};

const TEMPLATE: &str = include_str!("../../../templates/overhead.hbs");
/// The template variables `short_name` and `long_name` of each constant.
const CONSTANT_NAMES: [(&str, &str); 2] =
    [("block", "BlockExecution"), ("extrinsic", "ExtrinsicBase")];
/// The weight file of each constant.
pub const FILE_NAMES: [&str; 2] = ["block_weights.rs", "extrinsic_weights.rs"];

/// The options of [`run_overhead_benchmark`].
#[derive(Clone, Debug, Default)]
pub struct OverheadOptions {
    /// The runtime to measure.
    pub runtime: RuntimeOptions,
    /// The blocks to execute.
    pub blocks: BlockOptions,
    /// The files to write.
    pub constants: ConstantOptions,
}

/// The result of [`run_overhead_benchmark`].
#[derive(Clone, Debug)]
pub struct OverheadReport {
    /// The chain that was measured.
    pub chain: ChainInfo,
    /// The constants in the order of [`FILE_NAMES`].
    pub weights: Vec<OverheadWeight>,
}

/// A constant that was written.
#[derive(Clone, Debug)]
pub struct OverheadWeight {
    /// The constant's name without the suffix `Weight`.
    pub name: &'static str,
    /// The time after [`ConstantOptions::get_rule`] is applied.
    pub time_ns: u64,
    /// In bytes.
    pub proof_size: u64,
    /// The statistics of the samples, in nanoseconds.
    pub stats: Stats,
}

/// Measures both constants and writes [`FILE_NAMES`]. Checks the outputs before it loads the runtime.
pub fn run_overhead_benchmark(
    options: &OverheadOptions,
    context: &Context,
) -> Result<OverheadReport> {
    let OverheadOptions { blocks, constants, .. } = options;
    let paths = FILE_NAMES.iter().map(|name| constants.resolve_output_path(name, false));
    let paths = paths.collect::<Result<Vec<_>>>()?;
    let provenance = constants.create_provenance(context)?;
    let benchmark = OverheadBenchmark::new(blocks, constants)?;
    let is_embedded_runtime = options.runtime.uses_embedded_runtime();
    constants.check_overwrite(&paths, is_embedded_runtime)?;

    let (runtime, genesis) = blocks.load_runtime(&options.runtime, context)?;
    let chain = blocks.create_chain(&runtime, &genesis)?;
    let provenance = attach_runtime(provenance, &runtime, chain.is_recording_proofs());
    announce_run(&provenance, context);
    let measured = benchmark.measure_constants(&chain, context)?;
    let texts = benchmark.render_files(&measured, &provenance)?;
    constants.check_overwrite(&paths, is_embedded_runtime)?;
    write_all_atomically(paths.iter().zip(&texts).map(|(path, text)| (&**path, text.as_bytes())))?;
    for path in &paths {
        context.report_status(format_args!("Wrote {}", path.display()));
    }

    let weights = measured.into_iter().zip(CONSTANT_NAMES).map(|(constant, (_, name))| {
        let MeasuredConstant { stats, proof_size, .. } = constant;
        OverheadWeight { name, time_ns: constants.get_rule().apply(&stats), proof_size, stats }
    });
    Ok(OverheadReport { chain: ChainInfo::from_chain(&chain), weights: weights.collect() })
}

/// The measurement of one constant.
#[derive(Default)]
pub struct MeasuredConstant {
    stats: Stats,
    proof_size: u64,
    warmup_count: u32,
    repeat_count: usize,
    transaction_count: u32,
    para_id: Option<u32>,
    signer: String,
    /// Overrides the provenance's executor, which may describe the pallet benchmarks.
    executor: String,
}

/// Measures a chain and renders the texts of [`FILE_NAMES`], without writing them.
pub struct OverheadBenchmark<'a> {
    blocks: &'a BlockOptions,
    constants: &'a ConstantOptions,
    template: ConstantsTemplate,
}

impl<'a> OverheadBenchmark<'a> {
    /// Fails if the template or the header is invalid.
    pub fn new(blocks: &'a BlockOptions, constants: &'a ConstantOptions) -> Result<Self> {
        let benchmark = Self { blocks, constants, template: constants.load_template(TEMPLATE)? };
        benchmark.render_files(&Default::default(), &Provenance::default())?;
        Ok(benchmark)
    }

    /// Times an empty block and a block of remarks.
    pub fn measure_constants(
        &self,
        chain: &Chain,
        context: &Context,
    ) -> Result<[MeasuredConstant; 2]> {
        let empty = self.blocks.time_empty_block(chain)?;
        let full = self.blocks.time_full_block(chain, &Call::create_empty_remark(), context)?;
        let executor = format_executor(chain.get_runtime(), chain.is_recording_proofs());
        let cache_suffix = self.blocks.trie_cache_size.map_or("", |_| ", trie cache on");
        let create_constant = |timed: &TimedBlock, stats, proof_size| MeasuredConstant {
            stats,
            proof_size,
            warmup_count: timed.warmup_count,
            repeat_count: timed.samples_ns.len(),
            transaction_count: timed.block.transaction_count,
            para_id: chain.get_para_id(),
            signer: format!("{:?}", chain.get_scheme()),
            executor: format!("{executor}{cache_suffix}"),
        };
        // Not divided by the transaction count: the first remark reads every key that the others
        // read, and any transaction may be the first in its block.
        let added_proof_size = full.block.proof_size.0.saturating_sub(empty.block.proof_size.0);
        Ok([
            create_constant(&empty, empty.compute_block_stats(), empty.block.proof_size.0),
            create_constant(&full, full.compute_transaction_stats(&empty), added_proof_size),
        ])
    }

    /// Returns the text of each of [`FILE_NAMES`].
    pub fn render_files(
        &self,
        measured: &[MeasuredConstant; 2],
        provenance: &Provenance,
    ) -> Result<Vec<String>> {
        let render_file = |(constant, names)| {
            Ok(self.template.render(provenance, self.build_variables(constant, names))?)
        };
        measured.iter().zip(CONSTANT_NAMES).map(render_file).collect()
    }

    fn build_variables(
        &self,
        constant: &MeasuredConstant,
        (short_name, long_name): (&str, &str),
    ) -> Value {
        json!({
            "short_name": short_name,
            "long_name": long_name,
            "ref_time": self.constants.get_rule().apply(&constant.stats),
            "proof_size": constant.proof_size,
            "stats": constant.stats,
            "transactions": constant.transaction_count,
            "signer": constant.signer,
            "executor": constant.executor,
            "params": {
                "weight": self.constants.to_template_variables(),
                "para_id": constant.para_id,
                "bench": {
                    "warmup": constant.warmup_count,
                    "repeat": constant.repeat_count,
                    "max_ext_per_block": self.blocks.max_ext_per_block,
                },
            },
        })
    }
}
