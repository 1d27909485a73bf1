//! The output of the system's tools, with identifiers removed.

use crate::privacy::Scrubber;
use serde::{Deserialize, Serialize};
use std::{io::ErrorKind, process::Command};

/// The part of the page that a listing belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Section {
    /// The processor.
    Processor,
    /// The memory.
    Memory,
    /// The disks.
    Disk,
    /// PCI devices and their drivers.
    Drivers,
    /// All other hardware.
    Other,
    /// The operating system.
    Os,
    /// The Rust toolchain.
    Rust,
}

/// One tool's output.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Listing {
    /// The section of the page.
    pub section: Section,
    /// The command line.
    pub command: String,
    /// The output.
    pub text: Option<String>,
    /// The reason why `text` is absent.
    pub missing: Option<String>,
}

/// No command requests identifiers. Volume names often contain the host name, hence `KNAME`.
const COMMANDS: [(Section, &str); 8] = [
    (Section::Processor, "lscpu"),
    (Section::Memory, "free -h"),
    (Section::Disk, "lsblk -e 7 -o KNAME,TYPE,SIZE,ROTA,TRAN,FSTYPE,MODEL"),
    (Section::Drivers, "lspci -k"),
    (Section::Other, "lshw -quiet -sanitize"),
    (Section::Os, "uname -srm"),
    (Section::Rust, "cargo --version"),
    (Section::Rust, "rustc --version"),
];

/// The fields of `lshw` that describe a component. The others can identify it.
const LSHW_FIELDS: [&str; 7] =
    ["description", "product", "vendor", "size", "capacity", "width", "clock"];

/// The reason why a tool gave no listing. The message follows the tool's name.
#[derive(Debug, thiserror::Error)]
pub(crate) enum ToolError {
    #[error("is not installed")]
    NotInstalled,
    #[error("found nothing to list")]
    EmptyOutput,
    #[error("failed")]
    Failed,
}

pub(crate) fn collect_listings() -> Vec<Listing> {
    create_listings(run_command)
}

/// `run_command` returns the output of a command, or the reason why it has none.
pub(crate) fn create_listings(
    run_command: impl Fn(&str) -> Result<String, ToolError>,
) -> Vec<Listing> {
    let scrubber = Scrubber::for_this_host();
    let listing = |(section, command): (Section, &str)| {
        let (text, missing) = match run_command(command) {
            Ok(text) if section == Section::Other => (Some(filter_descriptive_lines(&text)), None),
            Ok(text) => (Some(text), None),
            Err(error) => (None, Some(format!("{} {error}", split_command(command).0))),
        };
        let text = text.map(|text| scrubber.scrub_text(text.trim_end()));
        Listing { section, command: command.into(), text, missing }
    };
    COMMANDS.map(listing).into()
}

/// Returns the tool's name and its arguments.
fn split_command(command: &str) -> (&str, &str) {
    command.split_once(' ').unwrap_or((command, ""))
}

/// Discards stderr, which is free text and can contain paths.
fn run_command(command: &str) -> Result<String, ToolError> {
    let (tool, arguments) = split_command(command);
    let output = Command::new(tool)
        .args(arguments.split_whitespace())
        .env("LC_ALL", "C")
        // Otherwise rustup would download a toolchain only to print its version.
        .env("RUSTUP_AUTO_INSTALL", "0")
        .current_dir("/")
        .output();
    match output {
        Err(error) if error.kind() == ErrorKind::NotFound => Err(ToolError::NotInstalled),
        Ok(output) if output.status.success() && output.stdout.is_empty() => {
            Err(ToolError::EmptyOutput)
        }
        Ok(output) if output.status.success() => Ok(String::from_utf8_lossy(&output.stdout).into()),
        _ => Err(ToolError::Failed),
    }
}

fn filter_descriptive_lines(lshw: &str) -> String {
    let is_descriptive = |line: &&str| {
        let line = line.trim_start();
        line.starts_with("*-")
            || line.split_once(':').is_some_and(|(f, _)| LSHW_FIELDS.contains(&f))
    };
    lshw.lines().filter(is_descriptive).collect::<Vec<_>>().join("\n")
}
