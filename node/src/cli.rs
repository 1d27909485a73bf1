//! Parses the arguments and runs the command that they name.

use crate::{
    commands::{
        extrinsic::ExtrinsicCommand, hardware::HardwareCommand, machine::MachineCommand,
        manual::ManualCommand, overhead::OverheadCommand, pallet::PalletCommand,
        storage::StorageCommand, weights::WeightsCommand,
    },
    error::Result,
    exit::{EXIT_CODES_HELP, Exit},
    terminal::Terminal,
};
use clap::{CommandFactory, Parser, Subcommand};
use std::{ffi::OsString, process::ExitCode, sync::Arc};
use weighbridge_engine::HostFunctions;
use weighbridge_workflows::context::{Context, WORKER_VARIABLE};

/// Weight benchmarking for Polkadot SDK runtimes.
#[derive(Parser)]
#[command(
    name = "weighbridge-node",
    version,
    after_help = EXIT_CODES_HELP
)]
enum Cli {
    #[command(flatten)]
    Shared(Command),
    #[command(flatten)]
    Manual(ManualCommand),
}

/// Every command, to flatten or nest in another node's own.
#[derive(Subcommand)]
pub enum Command {
    /// Measure a runtime's pallets, or this machine.
    #[command(subcommand)]
    Benchmark(BenchmarkCommand),
    /// Regenerate, compare and check weight files.
    #[command(subcommand)]
    Weights(Box<WeightsCommand>),
    /// Record, publish and compare hardware.
    #[command(subcommand)]
    Hardware(Box<HardwareCommand>),
}

#[derive(Subcommand)]
pub enum BenchmarkCommand {
    /// Measure pallets and write their weights.
    Pallet(Box<PalletCommand>),
    /// Measure what every block and every extrinsic costs, and write those weights.
    Overhead(Box<OverheadCommand>),
    /// Time full blocks of one call, and compare them with their charged weight.
    Extrinsic(Box<ExtrinsicCommand>),
    /// Measure what a database read and write cost.
    Storage(Box<StorageCommand>),
    /// Check this machine against a hardware profile.
    Machine(Box<MachineCommand>),
}

impl Command {
    /// Runs the command, and prints its error if it fails.
    pub fn run(&self) -> ExitCode {
        let terminal = Arc::new(Terminal::default());
        // A worker has its parent's arguments, so it reaches this method in an embedding node too.
        let result = match std::env::var_os(WORKER_VARIABLE) {
            Some(_) => run_worker(),
            None => self.dispatch(&create_context(&terminal), &terminal),
        };
        report_result(result, &terminal)
    }

    /// [`Self::run`] for a runtime that imports host functions of its own.
    pub fn run_with<Extra: HostFunctions>(&self) -> ExitCode {
        weighbridge_engine::add_host_functions::<Extra>();
        self.run()
    }

    fn dispatch(&self, context: &Context, terminal: &Terminal) -> Result<Exit> {
        match self {
            Self::Benchmark(command) => match command {
                BenchmarkCommand::Pallet(command) => command.run(context, terminal),
                BenchmarkCommand::Extrinsic(command) => command.run(context, terminal),
                BenchmarkCommand::Overhead(command) => command.run(context, terminal),
                BenchmarkCommand::Storage(command) => command.run(context, terminal),
                BenchmarkCommand::Machine(command) => command.run(context, terminal),
            },
            Self::Hardware(command) => command.run(context, terminal),
            Self::Weights(command) => command.run(context, terminal),
        }
    }
}

/// Runs the command in this process's arguments.
pub fn run() -> ExitCode {
    match Cli::parse_from(get_arguments()) {
        Cli::Shared(command) => command.run(),
        Cli::Manual(command) => {
            let terminal = Terminal::default();
            report_result(command.run(Cli::command(), &terminal), &terminal)
        }
    }
}

/// Returns this process's arguments, without the executable's path and without the `v1` that
/// frame-omni-bencher requires.
fn get_arguments() -> impl Iterator<Item = OsString> {
    let mut arguments = std::env::args_os().skip(1).peekable();
    arguments.next_if(|argument| argument == "v1");
    std::iter::once("weighbridge-node".into()).chain(arguments)
}

fn create_context(terminal: &Arc<Terminal>) -> Context {
    Context {
        arguments: get_arguments().map(|it| it.to_string_lossy().into_owned()).collect(),
        worker_arguments: std::env::args_os().skip(1).collect(),
        listener: Some(terminal.clone()),
    }
}

fn run_worker() -> Result<Exit> {
    weighbridge_engine::serve().map_err(weighbridge_workflows::error::Error::from)?;
    Ok(Exit::Success)
}

fn report_result(result: Result<Exit>, terminal: &Terminal) -> ExitCode {
    let exit = result.unwrap_or_else(|error| {
        terminal.print_error(&error);
        error.exit
    });
    exit.into()
}

#[cfg(test)]
mod tests;
