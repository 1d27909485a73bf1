//! `weights`: regenerating, comparing and checking weight files.

mod arguments;
mod check;
mod diff;
mod init;
mod merge;
mod pack;
mod print;
mod regenerate;
mod report;

use crate::{error::Result, exit::Exit, terminal::Terminal};
use weighbridge_workflows::context::Context;

/// The subcommands of `weights`.
#[derive(clap::Subcommand)]
pub enum WeightsCommand {
    /// Write a first weighbridge.toml from a runtime and its weights directory
    Init(init::InitCommand),
    /// Measure what changed, write the weight files, and print the diff and the block-limit check
    Regenerate(regenerate::RegenerateCommand),
    /// Join the shards of `weights regenerate --shard` and write the weight files
    Merge(merge::MergeCommand),
    /// Copy the files that another machine needs to measure shards
    Pack(pack::PackCommand),
    /// Compare two sets of weights
    Diff(diff::DiffCommand),
    /// Find calls that do not fit in a block, formulas below their measurements, or stale weights
    Check(check::CheckCommand),
    /// Write one HTML page with every benchmark's samples and formula
    Report(report::ReportCommand),
}

impl WeightsCommand {
    pub(crate) fn run(&self, context: &Context, terminal: &Terminal) -> Result<Exit> {
        match self {
            Self::Init(command) => command.run(context, terminal),
            Self::Regenerate(command) => command.run(context, terminal),
            Self::Merge(command) => command.run(context, terminal),
            Self::Pack(command) => command.run(context, terminal),
            Self::Diff(command) => command.run(context, terminal),
            Self::Check(command) => command.run(context, terminal),
            Self::Report(command) => command.run(context, terminal),
        }
    }
}
