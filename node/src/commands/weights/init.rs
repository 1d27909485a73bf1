//! `weights init`.

use super::print::print_indented;
use crate::{error::Result, exit::Exit, terminal::Terminal};
use std::path::PathBuf;
use weighbridge_workflows::{
    config,
    context::Context,
    init::{InitOptions, create_config},
};

/// Writes a config that regenerates the files of a weights directory, and no others.
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  weighbridge-node weights init --package my-runtime --weights runtime/src/weights"
)]
pub struct InitCommand {
    /// The runtime's blob, built with `runtime-benchmarks` [default: the embedded one]
    #[arg(long, value_name = "WASM")]
    runtime: Option<PathBuf>,
    /// The runtime's Cargo package, to build
    #[arg(long, value_name = "NAME", conflicts_with = "runtime")]
    package: Option<String>,
    /// The directory of its weight files. If it has none, every pallet gets one
    #[arg(long, value_name = "DIRECTORY", default_value = "weights")]
    weights: PathBuf,
    /// The runtime's preset to build genesis from [default: development]
    #[arg(long, alias = "genesis-builder-preset")]
    preset: Option<String>,
    /// Load a runtime that imports unknown host functions
    #[arg(long)]
    allow_missing_host_functions: bool,
    /// The config file to write
    #[arg(long, value_name = "FILE", default_value = config::FILE_NAME)]
    config: PathBuf,
}

impl InitCommand {
    pub fn run(&self, context: &Context, terminal: &Terminal) -> Result<Exit> {
        let options = InitOptions {
            runtime: self.runtime.clone(),
            package: self.package.clone(),
            weights_directory: self.weights.clone(),
            preset: self.preset.clone(),
            allow_missing_host_functions: self.allow_missing_host_functions,
            config_path: self.config.clone(),
        };
        let outcome = create_config(&options, context)?;
        if let Some(path) = &outcome.header_path {
            let path = path.display();
            terminal
                .print_line(format_args!("Wrote {path}, from the header of the existing files"))?;
        }
        terminal.print_line(format_args!("Wrote {}", self.config.display()))?;
        print_indented(&outcome.notes, terminal)?;
        terminal.print_line("Set `hardware` to your baseline, then run `weights regenerate`.")?;
        Ok(Exit::Success)
    }
}
