//! `benchmark overhead`.

use super::chain_info::format_chain_info;
use crate::{
    arguments::{BlockArgs, ConstantArgs, RuntimeArgs},
    error::Result,
    exit::Exit,
    terminal::Terminal,
};
use weighbridge_support::group_digits;
use weighbridge_workflows::{
    context::Context,
    overhead::{OverheadOptions, OverheadWeight, run_overhead_benchmark},
    runtime::RuntimeOptions,
};

#[derive(clap::Args)]
#[command(
    after_help = "Without --warmup and --repeat, an empty block runs 100 + 1000 times and a \
    full one 1 + 10 times.\n\nExample:\n  \
    weighbridge-node benchmark overhead --runtime runtime.wasm --weight-path weights"
)]
pub struct OverheadCommand {
    #[command(flatten)]
    runtime: RuntimeArgs,
    #[command(flatten)]
    blocks: BlockArgs,
    #[command(flatten)]
    constants: ConstantArgs,
}

impl OverheadCommand {
    pub fn run(&self, context: &Context, terminal: &Terminal) -> Result<Exit> {
        let options = OverheadOptions {
            runtime: RuntimeOptions {
                timeout: self.blocks.get_timeout(),
                ..self.runtime.to_options()
            },
            blocks: self.blocks.to_options(),
            constants: self.constants.to_options(),
        };
        let report = run_overhead_benchmark(&options, context)?;
        terminal.print_line(format_chain_info(&report.chain))?;
        for OverheadWeight { name, time_ns, proof_size, stats } in report.weights {
            let [time, proof_size, min, median, max] =
                [time_ns, proof_size, stats.min, stats.median, stats.max]
                    .map(|value| group_digits(&value.to_string()));
            terminal.print_line(format_args!(
                "{name}Weight: {time} ns, {proof_size} bytes (min {min}, median {median}, max {max})"
            ))?;
        }
        Ok(Exit::Success)
    }
}
