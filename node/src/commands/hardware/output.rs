//! The destination of a record or a page.

use crate::{error::Result, terminal::Terminal};
use std::path::PathBuf;
use weighbridge_workflows::hardware::Output;

/// The destination of a command's output.
#[derive(Debug, clap::Args)]
pub struct OutputArgs {
    /// The file to write, instead of standard output.
    #[arg(long, short, value_name = "FILE")]
    pub output: Option<PathBuf>,
}

pub fn print_output(output: Output, terminal: &Terminal) -> Result<()> {
    match output {
        Output::File(path) => terminal.print_line(format_args!("Wrote {}", path.display()))?,
        Output::Text(text) => terminal.print_text(text)?,
    }
    Ok(())
}
