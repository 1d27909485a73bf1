//! `benchmark extrinsic`.

use super::chain_info::format_chain_info;
use crate::{
    arguments::{BlockArgs, RuntimeArgs},
    error::Result,
    exit::Exit,
    terminal::Terminal,
};
use weighbridge_model::Nanos;
use weighbridge_support::{render_text_table, to_versioned_json};
use weighbridge_weight_files::constants::Metric;
use weighbridge_workflows::{
    context::Context,
    extrinsic::{BlockResult, ExtrinsicOptions, list_calls, run_extrinsic_benchmark},
    runtime::RuntimeOptions,
};

#[derive(clap::Args)]
#[command(
    after_help = "Exits with 1 if a block takes more time or proof size than it is charged.\n\nExamples:\n  \
    weighbridge-node benchmark extrinsic\n  \
    weighbridge-node benchmark extrinsic --runtime runtime.wasm --pallet balances"
)]
pub struct ExtrinsicCommand {
    /// Print the calls whose arguments are known, as CSV
    #[arg(long)]
    list: bool,
    /// Only this pallet's calls
    #[arg(short, long)]
    pallet: Option<String>,
    /// Only the calls of this name
    #[arg(short, long)]
    extrinsic: Option<String>,
    /// Any other call, SCALE-encoded, for //Alice to send repeatedly
    #[arg(long, value_name = "HEX", conflicts_with_all = ["list", "pallet", "extrinsic"])]
    call: Option<String>,
    /// The statistic of a block's time to compare: average, median, p75, p95, p99 or max
    #[arg(long, default_value = "average")]
    metric: Metric,
    /// Print JSON instead of a table
    #[arg(long, conflicts_with = "list")]
    json: bool,
    #[command(flatten)]
    runtime: RuntimeArgs,
    #[command(flatten)]
    blocks: BlockArgs,
}

impl ExtrinsicCommand {
    pub fn run(&self, context: &Context, terminal: &Terminal) -> Result<Exit> {
        let options = ExtrinsicOptions {
            runtime: RuntimeOptions {
                timeout: self.blocks.get_timeout(),
                ..self.runtime.to_options()
            },
            blocks: self.blocks.to_options(),
            pallet: self.pallet.clone(),
            extrinsic: self.extrinsic.clone(),
            encoded_call: self.call.clone(),
            metric: self.metric,
        };
        if self.list {
            let calls = list_calls(&options, context)?;
            terminal.print_line("pallet, extrinsic")?;
            for call in calls {
                terminal.print_line(format_args!("{}, {}", call.pallet, call.name))?;
            }
            return Ok(Exit::Success);
        }

        let report = run_extrinsic_benchmark(&options, context)?;
        let failures = format_failures(&report.blocks);
        if self.json {
            terminal
                .print_text(to_versioned_json(&serde_json::json!({ "blocks": report.blocks })))?;
        } else {
            let verdict = if failures.is_empty() {
                format_pass(options.blocks.disable_proof_recording)
            } else {
                failures.join("\n")
            };
            let (chain, blocks) = (format_chain_info(&report.chain), format_blocks(&report.blocks));
            terminal.print_line(format_args!("{chain}\n\n{blocks}\n\n{verdict}"))?;
        }
        Ok(if failures.is_empty() { Exit::Success } else { Exit::Failed })
    }
}

fn format_pass(is_proof_recording_disabled: bool) -> String {
    let proof_verdict = if is_proof_recording_disabled {
        "Proof size is not judged with --disable-proof-recording."
    } else {
        "Every proof is within its charge."
    };
    format!("PASS: every block executes within the time that it is charged. {proof_verdict}")
}

/// Returns one line for each weight dimension in which a block exceeds its charge.
fn format_failures(blocks: &[BlockResult]) -> Vec<String> {
    let format_line = |dimension: &str, exceeds_charge: fn(&BlockResult) -> bool| {
        let calls: Vec<&str> =
            blocks.iter().filter(|it| exceeds_charge(it)).map(|it| &*it.call).collect();
        (!calls.is_empty())
            .then(|| format!("FAIL: more {dimension} than charged for {}.", calls.join(", ")))
    };
    let time = format_line("time", BlockResult::exceeds_charged_time);
    let proof_size = format_line("proof size", BlockResult::exceeds_allowed_proof_size);
    time.into_iter().chain(proof_size).collect()
}

fn format_blocks(blocks: &[BlockResult]) -> String {
    let header =
        ["Call", "Fit", "Each", "Block", "Charged", "Ratio", "Proof", "Allowed", "Ended by"];
    let format_kibibytes = |bytes: u64| format!("{:.1} KiB", bytes as f64 / 1024.0);
    let format_cells = |block: &BlockResult| {
        vec![
            block.call.clone(),
            block.transactions.to_string(),
            Nanos(block.extrinsic_stats.avg).to_string(),
            Nanos(block.time).to_string(),
            Nanos(block.charged_time).to_string(),
            format!("{:.2}", block.ratio),
            format_kibibytes(block.proof_size),
            block.allowed_proof_size.map_or("-".into(), format_kibibytes),
            block.ended_by.clone(),
        ]
    };
    render_text_table(&header, blocks.iter().map(format_cells), 1..8)
}
