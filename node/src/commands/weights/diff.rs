//! `weights diff`: what changed between two sets of weights.

use super::{arguments::LimitArgs, print::PrintArgs};
use crate::{arguments::numbers::parse_percent, error::Result, exit::Exit, terminal::Terminal};
use std::path::PathBuf;
use weighbridge_review::diff::Options;
use weighbridge_workflows::{
    context::Context,
    review::{DiffOptions, diff_weights},
};

/// The arguments of `weights diff`.
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  weighbridge-node weights diff main:weights weights --format markdown\n\n\
    Exits 1 if a function changed beyond the threshold or its benchmark failed, \
    and 3 if a change cannot be evaluated or its standard error is too large for a verdict."
)]
pub struct DiffCommand {
    /// A weight file, a directory, raw results (.json), or any of them as REV:PATH in git
    old: PathBuf,

    /// The new weights, in any of the same forms
    new: PathBuf,

    /// Exit 1 on a change of more than this, up or down, that is not noise
    #[arg(long, value_name = "PERCENT", value_parser = parse_percent, default_value_t = Options::default().threshold)]
    threshold: f64,

    #[command(flatten)]
    print: PrintArgs,

    #[command(flatten)]
    limits: LimitArgs,
}

impl DiffCommand {
    pub fn run(&self, context: &Context, terminal: &Terminal) -> Result<Exit> {
        let options = DiffOptions {
            old_source: self.old.clone(),
            new_source: self.new.clone(),
            threshold: self.threshold,
            limits: self.limits.to_options(),
        };
        let diff = diff_weights(&options, context)?;
        self.print.print_review(|all| diff.to_document(all), || diff.to_json(), terminal)?;
        Ok(diff.verdict.into())
    }
}
