//! The man pages and shell completions of the `weighbridge-node` binary.

use crate::{error::Result, exit::Exit, terminal::Terminal};
use std::path::{Path, PathBuf};
use weighbridge_support::{check_creatable, create_parent_directory, write_all_atomically};

#[derive(clap::Subcommand)]
pub enum ManualCommand {
    /// Print completions for a shell.
    #[command(after_help = "Example:\n  source <(weighbridge-node completions bash)")]
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
    /// Write a man page for each command.
    #[command(after_help = "Example:\n  weighbridge-node man ~/.local/share/man/man1")]
    Man {
        /// The output directory
        directory: PathBuf,
    },
}

impl ManualCommand {
    pub fn run(&self, mut cli: clap::Command, terminal: &Terminal) -> Result<Exit> {
        match self {
            Self::Completions { shell } => {
                let (name, mut script) = (cli.get_name().to_owned(), Vec::new());
                clap_complete::generate(*shell, &mut cli, name, &mut script);
                terminal.print_text(String::from_utf8_lossy(&script))?;
            }
            Self::Man { directory } => write_man_pages(cli, directory)?,
        }
        Ok(Exit::Success)
    }
}

/// Replaces all pages or none.
fn write_man_pages(cli: clap::Command, directory: &Path) -> Result<()> {
    let mut cli = cli.disable_help_subcommand(true);
    cli.build();
    let (mut pending, mut pages) = (vec![cli], Vec::new());
    while let Some(command) = pending.pop() {
        pending.extend(command.get_subcommands().filter(|it| !it.is_hide_set()).cloned());
        let (page, mut roff) = (clap_mangen::Man::new(command), Vec::new());
        page.render(&mut roff).expect("writing to a Vec does not fail");
        let path = directory.join(page.get_filename());
        check_creatable(&path)?;
        create_parent_directory(&path)?;
        pages.push((path, roff));
    }
    Ok(write_all_atomically(pages.iter().map(|(path, roff)| (path.as_path(), roff.as_slice())))?)
}
