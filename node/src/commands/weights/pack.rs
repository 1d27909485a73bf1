//! `weights pack`.

use super::arguments::ProjectArgs;
use crate::{error::Result, exit::Exit, terminal::Terminal};
use std::{env, path::PathBuf};
use weighbridge_workflows::{
    context::Context,
    error::PackError,
    pack::{PackOptions, create_pack},
};

/// Copies this binary, the built runtimes and their stored results into one directory.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  weighbridge-node weights pack pack\n  \
    cd pack && ./weighbridge-node weights regenerate --shard 1/4   # on each machine")]
pub struct PackCommand {
    /// A new or empty directory
    directory: PathBuf,
    #[command(flatten)]
    project: ProjectArgs,
}

impl PackCommand {
    pub fn run(&self, context: &Context, terminal: &Terminal) -> Result<Exit> {
        let options = PackOptions {
            project: self.project.to_options(),
            output_directory: self.directory.clone(),
            executable_path: env::current_exe().map_err(PackError::ExecutablePath)?,
        };
        create_pack(&options, context)?;
        terminal.print_line(format_args!("Packed {}", self.directory.display()))?;
        Ok(Exit::Success)
    }
}
