//! `benchmark storage`: the cost of a read and a write on each database.

mod sampling_args;
mod state_args;

use crate::{
    arguments::{ConstantArgs, RoundsArgs, SharedSdkFlags},
    error::Result,
    exit::Exit,
    terminal::Terminal,
};
use sampling_args::{SamplingArgs, parse_key_count};
use state_args::StateArgs;
use std::path::PathBuf;
use weighbridge_storage::Plan;
use weighbridge_support::{Classify, ErrorKind, format_with_commas, render_text_table};
use weighbridge_workflows::{
    context::Context,
    storage::{
        DatabaseSummary, OperationSummary, SizeOptions, StorageOptions, TimingPaths, measure_sizes,
        measure_storage,
    },
};

/// The arguments of `benchmark storage`.
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  \
    weighbridge-node benchmark storage --weight-path weights\n  \
    weighbridge-node benchmark storage --base-path /var/lib/node --weight-path weights\n  \
    weighbridge-node benchmark storage --sizes 100k,500k,1m,5m,10m --json-file sizes.json")]
pub struct StorageCommand {
    /// Instead of weights, show how cost grows over generated states of these sizes
    #[arg(long, value_name = "KEYS,...", value_delimiter = ',', value_parser = parse_key_count, conflicts_with_all = [
        "keys", "chain", "base_path", "skip_read", "skip_write", "json_read_path", "json_write_path",
        "weight_path", "metric", "mul", "add", "header", "template_path", "batch_size", "disable_pov_recorder",
        "dev", "cold_cache", "enable_trie_cache",
    ])]
    sizes: Vec<u64>,

    /// Write the results of --sizes here, for `weights report --storage` to plot
    #[arg(long, value_name = "FILE")]
    json_file: Option<PathBuf>,

    /// Measure only writes, and write no weight file
    #[arg(long, conflicts_with = "json_read_path")]
    skip_read: bool,

    /// Measure only reads, and write no weight file
    #[arg(long, conflicts_with_all = ["skip_read", "json_write_path"])]
    skip_write: bool,

    /// A file or directory for each read's value size and time
    #[arg(long, value_name = "PATH")]
    json_read_path: Option<PathBuf>,

    /// A file or directory for each write batch's mean value size and time per key
    #[arg(long, value_name = "PATH")]
    json_write_path: Option<PathBuf>,

    #[command(flatten)]
    state: StateArgs,

    #[command(flatten)]
    sampling: SamplingArgs,

    #[command(flatten)]
    rounds: RoundsArgs,

    #[command(flatten)]
    constants: ConstantArgs,

    #[command(flatten)]
    sdk_flags: SharedSdkFlags,
}

#[derive(Debug, thiserror::Error)]
enum ArgumentError {
    // A native measurement would be too low for a trie that runs in wasm.
    #[error(
        "--mode validate-block is not implemented: it times a trie compiled to wasm, and this \
         command times the native trie of --mode import-block"
    )]
    UnsupportedMode,
    #[error("--json-file needs --sizes; see --json-read-path")]
    JsonFileWithoutSizes,
}

impl Classify for ArgumentError {
    fn get_kind(&self) -> ErrorKind {
        ErrorKind::InvalidInput
    }
}

impl StorageCommand {
    /// Measures each database, and prints its statistics and the files that were written.
    pub fn run(&self, context: &Context, terminal: &Terminal) -> Result<Exit> {
        if self.sampling.is_validate_block_mode() {
            return Err(ArgumentError::UnsupportedMode.into());
        }
        if !self.sizes.is_empty() {
            return self.run_size_series(context, terminal);
        }
        if self.json_file.is_some() {
            return Err(ArgumentError::JsonFileWithoutSizes.into());
        }
        let options = StorageOptions {
            state: self.state.to_options(self.sdk_flags.dev),
            plan: self.to_plan(),
            skip_read: self.skip_read,
            skip_write: self.skip_write,
            timing_paths: TimingPaths {
                reads: self.json_read_path.clone(),
                writes: self.json_write_path.clone(),
            },
            constants: self.constants.to_options(),
        };
        for result in measure_storage(&options, context)? {
            let result = result?;
            terminal.print_text(format_summary(&result.summary))?;
            for path in result.written_paths? {
                terminal.print_line(format_args!("Wrote {}", path.display()))?;
            }
        }
        Ok(Exit::Success)
    }

    fn run_size_series(&self, context: &Context, terminal: &Terminal) -> Result<Exit> {
        let options = SizeOptions {
            key_counts: self.sizes.iter().copied().collect(),
            database: self.state.to_options(false).database,
            plan: self.to_plan(),
            json_path: self.json_file.clone(),
            constants: self.constants.to_options(),
        };
        terminal.print_text(measure_sizes(&options, context)?.to_document().to_terminal_text())?;
        if let Some(path) = self.json_file.as_ref().map(|path| path.display()) {
            terminal.print_line(format_args!(
                "\nWrote {path}. To plot it: weights report --storage {path}"
            ))?;
        }
        Ok(Exit::Success)
    }

    fn to_plan(&self) -> Plan {
        let mut plan = self.sampling.to_plan(self.rounds.to_options(), !self.sizes.is_empty());
        if let Some(cache_mib) = self.sdk_flags.db_cache {
            plan.database_cache_mib = cache_mib as usize;
        }
        self.state.apply_to_plan(plan)
    }
}

fn format_summary(summary: &DatabaseSummary) -> String {
    let columns = ["ns", "weight", "average", "median", "p75", "p95", "p99", "max"];
    let format_row = |OperationSummary { name, weight_ns, time }: &OperationSummary| {
        let values = [*weight_ns, time.avg, time.median, time.p75, time.p95, time.p99, time.max];
        [name.to_string()].into_iter().chain(values.map(format_with_commas)).collect()
    };
    let rows: Vec<Vec<String>> = summary.operations.iter().map(format_row).collect();
    let DatabaseSummary { database, block_number, state_key_count, cache_mode, .. } = *summary;
    let keys = match summary.sampled_key_count {
        count if count == state_key_count => format!("all {}", format_with_commas(count)),
        count => format!(
            "{} of about {}",
            format_with_commas(count),
            format_with_commas(state_key_count)
        ),
    };
    let table = render_text_table(&columns, rows, 1..8);
    format!("{database} at block {block_number}, {keys} keys, {cache_mode} cache\n{table}\n")
}
