//! `hardware`: record a machine, publish its page, compare machines.

mod compare;
mod output;
mod page;
mod record;

use crate::{error::Result, exit::Exit, terminal::Terminal};
use weighbridge_workflows::context::Context;

/// Record, describe and compare machines.
#[derive(Debug, clap::Subcommand)]
pub enum HardwareCommand {
    /// Save this machine's facts and scores, for publishing or as a profile.
    Record(Box<record::RecordCommand>),
    /// Render a profile or a record as a Markdown page.
    Page(page::PageCommand),
    /// Compare records with a profile and with each other.
    Compare(compare::CompareCommand),
}

impl HardwareCommand {
    /// Runs the selected command.
    pub fn run(&self, context: &Context, terminal: &Terminal) -> Result<Exit> {
        match self {
            Self::Record(command) => command.run(context, terminal),
            Self::Page(command) => command.run(terminal),
            Self::Compare(command) => command.run(terminal),
        }
    }
}
