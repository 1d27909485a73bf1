//! `hardware compare`: records side by side.

use crate::{
    arguments::{EvaluationArgs, numbers::parse_number_in_range},
    error::Result,
    exit::Exit,
    terminal::Terminal,
};
use std::path::PathBuf;
use weighbridge_support::to_versioned_json;
use weighbridge_workflows::hardware::{CompareOptions, compare_records};

/// Compares records.
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  weighbridge-node hardware compare aws.toml ovh.toml --price-per-hour 0.31 --price-per-hour 0.12
  weighbridge-node hardware compare january.toml june.toml

Records with the same name count as one machine, and its regressions are listed.")]
pub struct CompareCommand {
    /// Files from `hardware record`.
    #[arg(required = true, value_name = "RECORD")]
    records: Vec<PathBuf>,

    #[command(flatten)]
    evaluation: EvaluationArgs,

    /// Rank by cost. Give it once for each record, in their order and in one currency.
    #[arg(long, value_name = "PRICE", value_parser = |text: &str| parse_number_in_range(text, 0.0..=1e9))]
    price_per_hour: Vec<f64>,

    /// Print the comparison as JSON.
    #[arg(long)]
    json: bool,
}

impl CompareCommand {
    /// Prints the comparison. A failing verdict does not affect the exit code.
    pub fn run(&self, terminal: &Terminal) -> Result<Exit> {
        let comparison = compare_records(&CompareOptions {
            record_paths: self.records.clone(),
            prices_per_hour: self.price_per_hour.clone(),
            evaluation: self.evaluation.to_options(),
        })?;
        terminal.print_text(if self.json {
            to_versioned_json(&comparison)
        } else {
            comparison.to_string()
        })?;
        Ok(Exit::Success)
    }
}
