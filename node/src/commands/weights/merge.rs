//! `weights merge`.

use super::{
    arguments::{ProjectArgs, PublishArgs},
    print::print_reviews,
};
use crate::{error::Result, exit::Exit, terminal::Terminal};
use std::path::PathBuf;
use weighbridge_workflows::{
    context::Context,
    merge::{MergeOptions, merge_shards},
};

/// Joins shards and finishes as `weights regenerate` does.
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  weighbridge-node weights merge downloaded-shards --markdown diff.md"
)]
pub struct MergeCommand {
    /// Directories to search for shards [default: each runtime's results directory]
    #[arg(value_name = "DIRECTORY")]
    directories: Vec<PathBuf>,
    /// Take the runtimes from this directory of `weights pack`, and build none
    #[arg(long, value_name = "DIRECTORY")]
    packed: Option<PathBuf>,
    #[command(flatten)]
    project: ProjectArgs,
    #[command(flatten)]
    publish: PublishArgs,
}

impl MergeCommand {
    pub fn run(&self, context: &Context, terminal: &Terminal) -> Result<Exit> {
        let options = MergeOptions {
            project: self.project.to_options(),
            search_directories: self.directories.clone(),
            pack_directory: self.packed.clone(),
            publish: self.publish.to_options(),
        };
        print_reviews(&merge_shards(&options, context)?, self.publish.dry_run, terminal)
    }
}
