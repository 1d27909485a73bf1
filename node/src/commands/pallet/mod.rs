//! `benchmark pallet`.

mod arguments;
mod format;

use crate::{
    arguments::{RuntimeArgs, SelectionArgs, WorkerArgs},
    error::{CommandError, Result},
    exit::Exit,
    terminal::Terminal,
};
use arguments::{FitArgs, IgnoredArgs, ListMode, OutputArgs, SamplingArgs};
use format::{format_benchmark_list, format_breakdown, format_run_totals};
use std::{mem, path::PathBuf, time::Instant};
use weighbridge_results::{CompatibilityRows, to_json};
use weighbridge_review::{format_failures, format_summary};
use weighbridge_workflows::{
    context::Context,
    pallet::{
        PalletOptions, PalletReport, PalletRun, list_benchmarks, render_stored_results,
        run_pallet_benchmarks,
    },
    runtime::RuntimeOptions,
};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  weighbridge-node benchmark pallet --runtime my_runtime.wasm --all --output weights
  weighbridge-node benchmark pallet --pallet pallet_balances --extrinsic transfer_all --explain")]
pub struct PalletCommand {
    /// Run every benchmark of every pallet
    #[arg(long, help_heading = "Benchmarks")]
    all: bool,

    /// List the benchmarks, or the pallets, as CSV instead of running them
    #[arg(long, value_enum, ignore_case = true, num_args = 0..=1, require_equals = true)]
    #[arg(default_missing_value = "all", help_heading = "Benchmarks")]
    list: Option<ListMode>,

    /// Omit the header line of --list
    #[arg(long, requires = "list", help_heading = "Benchmarks")]
    no_csv_header: bool,

    /// Read the results from a --json-file instead of measuring
    #[arg(long, value_name = "FILE", help_heading = "Benchmarks")]
    #[arg(conflicts_with_all = ["explain", "hardware_page"])]
    json_input: Option<PathBuf>,

    #[command(flatten)]
    selection: SelectionArgs,
    #[command(flatten)]
    runtime: RuntimeArgs,
    #[command(flatten)]
    sampling: SamplingArgs,
    #[command(flatten)]
    workers: WorkerArgs,
    #[command(flatten)]
    fit: FitArgs,
    #[command(flatten)]
    output: OutputArgs,
    #[command(flatten)]
    _ignored: IgnoredArgs,
}

impl PalletCommand {
    pub fn run(&self, context: &Context, terminal: &Terminal) -> Result<Exit> {
        let options = self.to_options();
        if let Some(mode) = self.list {
            let ids = list_benchmarks(&options.runtime, &options.selection, context)?;
            terminal.print_text(format_benchmark_list(&ids, mode, !self.no_csv_header))?;
            return Ok(Exit::Success);
        }
        if let Some(path) = &self.json_input {
            return self
                .print_report(&mut render_stored_results(path, &options, context)?, terminal);
        }

        let start_time = Instant::now();
        let mut run = run_pallet_benchmarks(&options, context)?;
        let result = self.print_report(&mut run.report, terminal);
        let exit =
            result.inspect_err(|_| self.preserve_measurements(&mut run, context, terminal))?;
        run.remove_checkpoints();
        if self.output.explain {
            for breakdown in run.trace_breakdowns()? {
                terminal.print_line(format_breakdown(&breakdown))?;
            }
        }
        if !self.output.quiet {
            let text = format_run_totals(&run, start_time.elapsed());
            if self.output.json {
                terminal.print_status(text)
            } else {
                terminal.print_line(text)?
            }
        }
        Ok(exit)
    }

    fn to_options(&self) -> PalletOptions {
        let workers = self.workers.to_options();
        PalletOptions {
            all_pallets: self.all,
            selection: self.selection.to_options(),
            runtime: RuntimeOptions { timeout: workers.get_timeout(), ..self.runtime.to_options() },
            settings: self.sampling.to_settings(),
            workers,
            profile: self.output.profile.clone(),
            proof_overrides: self.fit.to_proof_overrides(),
            estimator: self.fit.to_estimator(),
            output: self.output.to_options(),
        }
    }

    /// Prints the results even if an output failed. Returns the first error and prints the others.
    fn print_report(&self, report: &mut PalletReport, terminal: &Terminal) -> Result<Exit> {
        let write_errors = mem::take(&mut report.write_errors);
        let fitted = report.list_fitted();
        let failures = format_failures(fitted.iter().map(|it| &it.entry.measurement));
        let print_result = match (self.output.json, self.output.quiet) {
            (true, _) => terminal.print_line(to_json(&fitted, CompatibilityRows::EverySample)),
            (false, true) => Ok(()),
            (false, false) => terminal.print_text(format_summary(&fitted)),
        };
        if self.output.json || self.output.quiet {
            failures.iter().for_each(|line| terminal.print_status(line));
        }
        report.lost_weights.iter().for_each(|weight| terminal.print_status(weight));

        let print_error = print_result.err().map(CommandError::from);
        let mut errors = write_errors.into_iter().map(CommandError::from).chain(print_error);
        if let Some(first_error) = errors.next() {
            errors.for_each(|error| terminal.print_error(error));
            return Err(first_error);
        }
        let is_success = failures.is_empty() && report.lost_weights.is_empty();
        Ok(if is_success { Exit::Success } else { Exit::Failed })
    }

    /// After a failed write, saves the measurements in the cache, or else prints them.
    fn preserve_measurements(&self, run: &mut PalletRun, context: &Context, terminal: &Terminal) {
        let Err(error) = run.save_measurements() else {
            return terminal.print_status(
                "The measurements are saved: repeat the command to write them without measuring.",
            );
        };
        context.warn(format_args!("cannot save the measurements: {error}"));
        // With --json, a second copy would make the output invalid JSON.
        if !self.output.json
            && terminal
                .print_line(to_json(&run.report.list_fitted(), CompatibilityRows::EverySample))
                .is_ok()
        {
            terminal.print_status(
                "The measurements are printed on standard output, as JSON for --json-input.",
            );
        }
    }
}
