//! The facts of the host, within the limits that apply to this process.

mod cgroup;
mod counters;
mod cpu;
mod disk;
mod kernel_files;
mod os;
#[cfg(test)]
mod tests;

pub use cpu::Cpu;
pub use disk::{Disk, DiskKind, find_existing_ancestor};
pub use os::Os;
pub(crate) use {
    counters::{CounterReader, Counters},
    disk::BlockDevice,
    os::parse_kernel_version,
};

use crate::{privacy::Scrubber, units::pluralize_count};
use kernel_files::KernelFiles;
use procfs::Meminfo;
use serde::{Deserialize, Serialize};
use std::{fmt, path::Path};
use weighbridge_support::platform;

/// The facts of a machine that need no measuring. None of them identifies it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Host {
    /// The product name in DMI, which on EC2 is the instance type.
    pub instance_type: Option<String>,
    /// The processor.
    pub cpu: Cpu,
    /// The memory.
    pub memory: Memory,
    /// The operating system and its settings.
    pub os: Os,
}

/// A machine's memory, in bytes.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Memory {
    /// The memory that the kernel manages, slightly less than the installed size.
    pub total: u64,
    /// The lowest cgroup limit, if it is below the total.
    pub limit: Option<u64>,
}

impl Memory {
    /// The maximum that this process can allocate.
    pub fn get_usable_bytes(&self) -> u64 {
        self.limit.unwrap_or(self.total)
    }

    /// The memory that this process can allocate now without swapping.
    pub fn read_available_bytes() -> Option<u64> {
        let files = KernelFiles::for_this_host();
        let available = files.parse_file::<Meminfo>("/proc/meminfo").and_then(|m| m.mem_available);
        available.into_iter().chain(cgroup::read_memory_limit(&files)).min()
    }

    fn from_kernel_files(files: &KernelFiles) -> Self {
        let total = files.parse_file::<Meminfo>("/proc/meminfo").map_or(0, |info| info.mem_total);
        Self { total, limit: cgroup::read_memory_limit(files).filter(|limit| *limit < total) }
    }
}

impl Host {
    /// Reads this machine's facts, in milliseconds. Call it before pinning the main thread.
    pub fn detect() -> Self {
        let mut host = Self::read_from_root(Path::new("/"));
        host.os.clock_synchronised = platform::is_clock_synchronised();
        host.os.landlock = platform::is_landlock_available();
        host
    }

    /// Reads the facts from the kernel files under `root`.
    pub(crate) fn read_from_root(root: &Path) -> Self {
        Self::from_kernel_files(&KernelFiles { root: root.into() }, &Scrubber::for_this_host())
    }

    fn from_kernel_files(files: &KernelFiles, scrubber: &Scrubber) -> Self {
        let product =
            files.read_text("/sys/class/dmi/id/product_name").filter(|name| !name.is_empty());
        Self {
            instance_type: product.map(|name| scrubber.scrub_text(&name)),
            cpu: Cpu::from_kernel_files(files),
            memory: Memory::from_kernel_files(files),
            os: Os::from_kernel_files(files, scrubber),
        }
    }
}

impl fmt::Display for Host {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let cores = pluralize_count(self.cpu.cores.len(), "core");
        write!(
            f,
            "{}, {cores}, {}",
            self.cpu.model,
            pluralize_count(self.cpu.count_threads(), "thread")
        )
    }
}
