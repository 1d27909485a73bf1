//! `weights regenerate`.

use super::{
    arguments::{ProjectArgs, PublishArgs},
    print::print_reviews,
};
use crate::{arguments::WorkerArgs, error::Result, exit::Exit, terminal::Terminal};
use weighbridge_workflows::{
    context::Context,
    regenerate::{
        RegenerateOptions, Shard, ShardOutcome, SmokeTestOutcome, measure_shard,
        regenerate_weights, run_smoke_test,
    },
};

/// Brings the weight files of weighbridge.toml up to date.
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  weighbridge-node weights regenerate\n  \
    weighbridge-node weights regenerate --pallet pallet_balances --dry-run --allow-other-host")]
pub struct RegenerateCommand {
    #[command(flatten)]
    project: ProjectArgs,
    /// Only these pallets or instances
    #[arg(short, long, alias = "pallets", value_delimiter = ',', value_name = "PALLETS")]
    pallet: Vec<String>,
    /// Also measure the benchmarks that have not changed
    #[arg(long)]
    force: bool,
    /// Measure even if this machine does not match the hardware profile. The files record the mismatch
    #[arg(long)]
    allow_other_host: bool,
    /// Only check that each benchmark runs and verifies, on any machine. Writes nothing
    #[arg(long, conflicts_with_all = ["shard", "markdown"])]
    smoke: bool,
    /// Measure the Kth of N parts of equal expected duration, for `weights merge`
    #[arg(long, value_name = "K/N", conflicts_with_all = ["dry_run", "markdown"])]
    shard: Option<Shard>,
    #[command(flatten)]
    publish: PublishArgs,
    #[command(flatten)]
    workers: WorkerArgs,
}

impl RegenerateCommand {
    pub fn run(&self, context: &Context, terminal: &Terminal) -> Result<Exit> {
        let options = RegenerateOptions {
            project: self.project.to_options(),
            pallets: self.pallet.clone(),
            force: self.force,
            allow_other_host: self.allow_other_host,
            workers: self.workers.to_options(),
        };
        if self.smoke {
            return print_smoke_tests(&run_smoke_test(&options, context)?, terminal);
        }
        if let Some(shard) = self.shard {
            return print_shards(&measure_shard(&options, shard, context)?, terminal);
        }
        let reviews = regenerate_weights(&options, &self.publish.to_options(), context)?;
        print_reviews(&reviews, self.publish.dry_run, terminal)
    }
}

fn print_smoke_tests(outcomes: &[SmokeTestOutcome], terminal: &Terminal) -> Result<Exit> {
    for SmokeTestOutcome { runtime_name, benchmark_count, failures } in outcomes {
        failures.iter().try_for_each(|line| terminal.print_line(line))?;
        let success_count = benchmark_count - failures.len();
        terminal.print_line(format_args!(
            "{runtime_name}: {success_count} of {benchmark_count} benchmarks run"
        ))?;
    }
    Ok(if outcomes.iter().all(|it| it.failures.is_empty()) { Exit::Success } else { Exit::Failed })
}

fn print_shards(outcomes: &[ShardOutcome], terminal: &Terminal) -> Result<Exit> {
    for ShardOutcome { directory, benchmark_count, failures } in outcomes {
        let directory = directory.display();
        terminal.print_line(format_args!("Wrote {benchmark_count} benchmarks to {directory}"))?;
        failures.iter().try_for_each(|line| terminal.print_line(line))?;
    }
    Ok(if outcomes.iter().all(|it| it.failures.is_empty()) { Exit::Success } else { Exit::Failed })
}
