//! `benchmark machine`: evaluates this machine against a hardware profile.

use crate::{
    arguments::{EvaluationArgs, MeasurementArgs, SharedSdkFlags},
    error::Result,
    exit::Exit,
    terminal::Terminal,
};
use weighbridge_support::to_versioned_json;
use weighbridge_workflows::{context::Context, hardware::evaluate_machine};

/// Check whether this machine meets a hardware profile.
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  weighbridge-node benchmark machine --base-path /var/lib/chain
  weighbridge-node benchmark machine --profile polkadot-validator --sustain 1h

Exits with 0 if it does, 1 if it does not, 2 on invalid input, 3 if the result is inconclusive,
as it is under load, and 4 if a test fails to run.")]
pub struct MachineCommand {
    #[command(flatten)]
    evaluation: EvaluationArgs,

    /// Exit with 0 regardless of the verdict.
    #[arg(long)]
    allow_fail: bool,

    /// Print the report as JSON.
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    measurement: MeasurementArgs,

    // The SDK's command takes these to start a node, so existing scripts pass them.
    #[command(flatten)]
    _sdk_flags: SharedSdkFlags,
    #[arg(long = "chain", hide = true)]
    _chain: Option<String>,
}

impl MachineCommand {
    /// Measures, evaluates and prints the report.
    pub fn run(&self, context: &Context, terminal: &Terminal) -> Result<Exit> {
        let report = evaluate_machine(
            &self.evaluation.to_options(),
            &self.measurement.to_options(),
            context,
        )?;
        terminal.print_text(if self.json {
            to_versioned_json(&report)
        } else {
            report.to_string()
        })?;
        Ok(if self.allow_fail { Exit::Success } else { report.verdict.into() })
    }
}
