//! `hardware record`: this machine's facts and scores, as a file.

use super::output::{OutputArgs, print_output};
use crate::{arguments::MeasurementArgs, error::Result, exit::Exit, terminal::Terminal};
use weighbridge_workflows::{
    context::Context,
    hardware::{RecordOptions, RecordOutcome, record_machine},
};

/// Saves this machine's facts and scores.
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:
  weighbridge-node hardware record --base-path /var/lib/chain --name frankfurt-1 -o frankfurt-1.toml

A record holds no serial number, UUID, MAC or IP address, host name or user name.

Under load, it writes no record and exits with 3.")]
pub struct RecordCommand {
    /// The name of this machine [default: its instance type, or its CPU model].
    #[arg(long, value_parser = parse_name)]
    name: Option<String>,

    /// Write the record even under load. It then names the load, and is refused as a profile.
    #[arg(long)]
    ignore_load: bool,

    #[command(flatten)]
    output: OutputArgs,

    #[command(flatten)]
    measurement: MeasurementArgs,
}

impl RecordCommand {
    /// Measures and writes the record.
    pub fn run(&self, context: &Context, terminal: &Terminal) -> Result<Exit> {
        let options = RecordOptions {
            name: self.name.clone(),
            ignore_load: self.ignore_load,
            output_path: self.output.output.clone(),
            measurement: self.measurement.to_options(),
        };
        match record_machine(&options, context)? {
            RecordOutcome::Recorded(output) => {
                print_output(output, terminal).map(|()| Exit::Success)
            }
            RecordOutcome::UnderLoad => {
                terminal.print_status("No record was written, because load lowers the scores; repeat on an idle host.");
                Ok(Exit::Inconclusive)
            }
        }
    }
}

fn parse_name(text: &str) -> std::result::Result<String, &'static str> {
    let is_plain = !text.trim().is_empty() && !text.contains(char::is_control);
    is_plain.then(|| text.trim().into()).ok_or("it must be one line of plain text")
}
