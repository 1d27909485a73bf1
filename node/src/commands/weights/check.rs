//! `weights check`: whether weights fit a block and cover what was measured.

use super::{
    arguments::{LimitArgs, ProjectArgs},
    print::{PrintArgs, print_indented},
};
use crate::{error::Result, exit::Exit, terminal::Terminal};
use std::path::PathBuf;
use weighbridge_workflows::{
    context::Context,
    review::{CheckOptions, check_weights},
    stale::{StaleReport, find_stale_weights},
};

/// The arguments of `weights check`.
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  weighbridge-node weights check weights --runtime runtime.wasm\n\n\
    Exits 1 if a benchmark failed, or a call does not fit in a block or charges less than was measured, \
    and 3 if a file or a generated function cannot be evaluated."
)]
pub struct CheckCommand {
    /// A weight file, a directory, raw results (.json), or any of them as REV:PATH in git
    #[arg(required_unless_present = "stale", conflicts_with = "stale")]
    weights: Option<PathBuf>,

    #[command(flatten)]
    print: PrintArgs,

    #[command(flatten)]
    limits: LimitArgs,

    #[command(flatten)]
    stale: StaleArgs,
}

/// The flags of `weights check --stale`.
#[derive(clap::Args)]
#[command(next_help_heading = "Stale weights")]
struct StaleArgs {
    /// List the benchmarks and files that differ from the stored results. Works on any machine
    #[arg(long, conflicts_with_all = ["runtime", "chain", "class", "format"])]
    stale: bool,
    #[command(flatten)]
    project: ProjectArgs,
}

impl CheckCommand {
    pub fn run(&self, context: &Context, terminal: &Terminal) -> Result<Exit> {
        let Some(source) = self.weights.clone().filter(|_| !self.stale.stale) else {
            let reports = find_stale_weights(&self.stale.project.to_options(), context)?;
            return print_stale_reports(&reports, terminal);
        };
        let options = CheckOptions { source, limits: self.limits.to_options() };
        let check = check_weights(&options, context)?;
        self.print.print_review(|all| check.to_document(all), || check.to_json(), terminal)?;
        Ok(check.verdict.into())
    }
}

fn print_stale_reports(reports: &[StaleReport], terminal: &Terminal) -> Result<Exit> {
    for StaleReport { runtime_name, benchmark_count, stale_benchmarks, stale_files } in reports {
        let stale_count = stale_benchmarks.len();
        terminal.print_line(format_args!(
            "{runtime_name}: {stale_count} of {benchmark_count} benchmarks are stale"
        ))?;
        print_indented(stale_benchmarks, terminal)?;
        let summary =
            if stale_files.is_empty() { "every weight file matches" } else { "these do not match" };
        terminal.print_line(format_args!("{runtime_name}: {summary} the stored results"))?;
        print_indented(stale_files, terminal)?;
    }
    if reports.iter().all(StaleReport::is_up_to_date) {
        return Ok(Exit::Success);
    }
    terminal.print_line(
        "`weights regenerate` brings them up to date (edited files with --overwrite-edited).",
    )?;
    Ok(Exit::Failed)
}
