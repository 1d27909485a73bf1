//! `hardware page`: a profile or a record, as Markdown.

use super::output::{OutputArgs, print_output};
use crate::{error::Result, exit::Exit, terminal::Terminal};
use std::path::PathBuf;
use weighbridge_machine::DEFAULT_PROFILE;
use weighbridge_workflows::hardware::{PageOptions, render_page};

/// Renders a profile or a record.
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:
  weighbridge-node hardware page frankfurt-1.toml --output docs/hardware.md")]
pub struct PageCommand {
    /// c5a.2xlarge, polkadot-validator, or a file: a profile or a record.
    #[arg(default_value = DEFAULT_PROFILE, value_name = "NAME|FILE")]
    profile: String,

    /// A Handlebars template to use instead of the built-in one.
    #[arg(long, value_name = "FILE")]
    template: Option<PathBuf>,

    #[command(flatten)]
    output: OutputArgs,
}

impl PageCommand {
    /// Writes the page.
    pub fn run(&self, terminal: &Terminal) -> Result<Exit> {
        let options = PageOptions {
            profile: self.profile.clone(),
            template_path: self.template.clone(),
            output_path: self.output.output.clone(),
        };
        print_output(render_page(&options)?, terminal)?;
        Ok(Exit::Success)
    }
}
