//! `weights report`: one HTML page with every benchmark's samples and formula.

use super::arguments::LimitArgs;
use crate::{arguments::numbers::parse_percent, error::Result, exit::Exit, terminal::Terminal};
use std::path::PathBuf;
use weighbridge_review::diff::Options;
use weighbridge_workflows::{
    context::Context,
    review::{ReportOptions, write_report},
};

/// The arguments of `weights report`.
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  weighbridge-node weights report results.json --old main:weights --runtime runtime.wasm\n\n\
    Exits 0 once the page is written, whatever its verdict."
)]
pub struct ReportCommand {
    /// Raw results (.json), or without samples a weight file or a directory; any of them as REV:PATH in git
    #[arg(required_unless_present = "storage")]
    weights: Option<PathBuf>,

    /// Plot this --json-file of `benchmark storage --sizes`
    #[arg(long, value_name = "FILE")]
    storage: Option<PathBuf>,

    /// Weights to compare with, in any of the same forms
    #[arg(long, value_name = "WEIGHTS", requires = "weights")]
    old: Option<PathBuf>,

    /// The page to write
    #[arg(long, short, value_name = "FILE", default_value = "weights-report.html")]
    output: PathBuf,

    /// Flag a change of more than this, up or down, that is not noise
    #[arg(long, value_name = "PERCENT", value_parser = parse_percent, default_value_t = Options::default().threshold)]
    threshold: f64,

    #[command(flatten)]
    limits: LimitArgs,
}

impl ReportCommand {
    pub fn run(&self, context: &Context, terminal: &Terminal) -> Result<Exit> {
        let options = ReportOptions {
            new_source: self.weights.clone(),
            old_source: self.old.clone(),
            storage_sizes_path: self.storage.clone(),
            output_path: self.output.clone(),
            threshold: self.threshold,
            limits: self.limits.to_options(),
        };
        let verdict = write_report(&options, context)?;
        let suffix = verdict.map(|verdict| format!(" ({verdict})")).unwrap_or_default();
        terminal.print_line(format_args!("Wrote {}{suffix}", self.output.display()))?;
        Ok(Exit::Success)
    }
}
