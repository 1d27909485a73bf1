//! The operating system, and the settings that matter to a validator.

use super::kernel_files::KernelFiles;
use crate::privacy::Scrubber;
use serde::{Deserialize, Serialize};

/// A machine's operating system. A setting is `None` if the system does not report it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Os {
    /// The distribution and its release.
    pub name: Option<String>,
    /// The kernel's release.
    pub kernel: Option<String>,
    /// Whether cores run more than one thread.
    pub smt: Option<bool>,
    /// Whether the kernel moves pages between NUMA nodes.
    pub numa_balancing: Option<bool>,
    /// Whether the system clock is synchronised, as by NTP.
    pub clock_synchronised: Option<bool>,
    /// Whether this process can use Landlock.
    pub landlock: Option<bool>,
}

impl Os {
    pub(super) fn from_kernel_files(files: &KernelFiles, scrubber: &Scrubber) -> Self {
        let release = files.read_text("/etc/os-release").unwrap_or_default();
        let name = release.lines().find_map(|line| line.strip_prefix("PRETTY_NAME="));
        let kernel = files.read_text("/proc/sys/kernel/osrelease");
        let is_on = |path| files.read_number::<u32>(path).map(|value| value != 0);
        // A kernel built without NUMA balancing has no sysctl for it.
        let default_balancing = kernel.is_some().then_some(false);
        Self {
            name: name.map(|name| scrubber.scrub_text(name.trim_matches(['"', '\'']))),
            kernel: kernel.map(|release| scrubber.scrub_text(&release)),
            smt: is_on("/sys/devices/system/cpu/smt/active"),
            numa_balancing: is_on("/proc/sys/kernel/numa_balancing").or(default_balancing),
            clock_synchronised: None,
            landlock: None,
        }
    }
}

/// Parses the leading numbers of a release such as `5.15.0-91-generic`. Requires at least two.
pub(crate) fn parse_kernel_version(release: &str) -> Option<Vec<u32>> {
    let numbers = release.split(|c: char| c != '.' && !c.is_ascii_digit()).next()?;
    let version: Vec<u32> = numbers.split('.').map_while(|part| part.parse().ok()).collect();
    (version.len() >= 2).then_some(version)
}
