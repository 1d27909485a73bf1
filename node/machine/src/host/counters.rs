//! The kernel's cumulative activity counters, from which load is computed.

use super::{BlockDevice, Cpu, cpu::read_online_cpus, kernel_files::KernelFiles};
use procfs::{CpuTime, DiskStats, FromReadSI, KernelStats, process::Stat};
use std::time::Instant;

/// A snapshot of the counters, in seconds. CPU times are sums over the CPUs of the affinity mask.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Counters {
    pub elapsed: f64,
    /// User time of all processes.
    pub user: f64,
    /// System time of all processes and kernel threads.
    pub system: f64,
    /// Time for which the hypervisor did not schedule a runnable CPU.
    pub steal: f64,
    /// User time of this process and its terminated children.
    pub own_user: f64,
    /// System time of this process and its terminated children.
    pub own_system: f64,
    /// Time with a request in flight, averaged over the block devices.
    pub disk_busy: f64,
}

/// Reads [`Counters`] for the given CPUs and block devices.
pub(crate) struct CounterReader<'a> {
    pub(super) files: KernelFiles,
    cpu: &'a Cpu,
    devices: &'a [BlockDevice],
    start: Instant,
}

impl<'a> CounterReader<'a> {
    pub fn new(cpu: &'a Cpu, devices: &'a [BlockDevice]) -> Self {
        Self { files: KernelFiles::for_this_host(), cpu, devices, start: Instant::now() }
    }

    /// Returns `None` if `/proc/stat` or `/proc/self/stat` is unreadable.
    pub fn read_counters(&self) -> Option<Counters> {
        let path = self.files.resolve_path("/proc/stat");
        let kernel = KernelStats::from_file(path, procfs::current_system_info()).ok()?;
        let process: Stat = self.files.parse_file("/proc/self/stat")?;
        // `/proc/stat` has one line per online CPU, in ascending order. `procfs` drops the indices.
        let online =
            read_online_cpus(&self.files).unwrap_or_else(|| (0..kernel.cpu_time.len()).collect());
        let allowed_cpus = self.cpu.cores.concat();
        let to_seconds = |ticks: u64| ticks as f64 / procfs::ticks_per_second() as f64;
        let sum_seconds = |get_ticks: fn(&CpuTime) -> u64| {
            let lines = online.iter().zip(&kernel.cpu_time);
            let allowed_lines = lines.filter(|(index, _)| allowed_cpus.contains(index));
            to_seconds(allowed_lines.map(|(_, time)| get_ticks(time)).sum())
        };
        Some(Counters {
            elapsed: self.start.elapsed().as_secs_f64(),
            user: sum_seconds(|time| time.user + time.nice),
            system: sum_seconds(|time| time.system),
            steal: sum_seconds(|time| time.steal.unwrap_or(0)),
            own_user: to_seconds(process.utime.saturating_add_signed(process.cutime)),
            own_system: to_seconds(process.stime.saturating_add_signed(process.cstime)),
            disk_busy: self.read_disk_busy_seconds(),
        })
    }

    fn read_disk_busy_seconds(&self) -> f64 {
        let Some(DiskStats(stats)) = self.files.parse_file("/proc/diskstats") else { return 0.0 };
        let tested = stats.iter().filter(|stat| self.devices.iter().any(|d| d.name == stat.name));
        let milliseconds: u64 = tested.map(|stat| stat.time_in_progress).sum();
        milliseconds as f64 / 1e3 / self.devices.len().max(1) as f64
    }
}
