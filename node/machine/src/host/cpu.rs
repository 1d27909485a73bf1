//! The processor, and the part of it that this process may use.

use super::{cgroup, kernel_files::KernelFiles};
use procfs::{CpuInfo, process::Status};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};

/// The kernel's upper limit for `NR_CPUS`.
const MAX_CPU_COUNT: usize = 8_192;

/// A machine's processor.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Cpu {
    /// The model name.
    pub model: String,
    /// Its family and model numbers, which distinguish processors that a hypervisor gives one name.
    pub signature: Option<String>,
    /// Such as `x86_64`.
    pub architecture: String,
    /// The logical CPUs that this process may use, by physical core.
    pub cores: Vec<Vec<usize>>,
    /// The cgroup quota in CPUs, if it is below the number of threads.
    pub quota: Option<f64>,
    /// The highest clock that the kernel reports. A guest sees only the base clock.
    pub ghz: Option<f64>,
    /// The kernel's feature flags.
    pub flags: Vec<String>,
}

impl Cpu {
    /// No processor reaches 20 GHz, so a higher value is in another unit.
    pub(crate) fn is_ghz(clock: f64) -> bool {
        clock > 0.0 && clock < 20.0
    }

    /// The logical CPUs that this process may use.
    pub fn count_threads(&self) -> usize {
        self.cores.iter().map(Vec::len).sum()
    }

    /// The physical cores that this process can keep busy.
    pub fn count_usable_cores(&self) -> f64 {
        self.count_usable_threads().min(self.cores.len() as f64)
    }

    /// The logical CPUs that this process can keep busy.
    pub fn count_usable_threads(&self) -> f64 {
        self.quota.unwrap_or(f64::INFINITY).min(self.count_threads() as f64)
    }

    pub(crate) fn has_flag(&self, flag: &str) -> bool {
        self.flags.iter().any(|own| own.eq_ignore_ascii_case(flag))
    }

    pub(super) fn from_kernel_files(files: &KernelFiles) -> Self {
        let info: Option<CpuInfo> = files.parse_file("/proc/cpuinfo");
        let get = |name| info.as_ref()?.get_field(0, name);
        // Arm processors have no name there, only implementer and part numbers.
        let arm = || Some(format!("Arm {} part {}", get("CPU implementer")?, get("CPU part")?));
        let signature = || Some(format!("family {}, model {}", get("cpu family")?, get("model")?));
        let flags = get("flags").or(get("Features")).unwrap_or_default();
        let cores = read_cores(files);
        let max_khz = |cpu| {
            files.read_number(format!("/sys/devices/system/cpu/cpu{cpu}/cpufreq/cpuinfo_max_freq"))
        };
        let max_mhz =
            cores.iter().filter_map(|core| max_khz(core[0])).max().map(|khz: u32| khz / 1000);
        let mhz = max_mhz.map(f64::from).or_else(|| get("cpu MHz")?.parse().ok());
        let mut cpu = Self {
            model: get("model name").map(String::from).or_else(arm).unwrap_or("unknown".into()),
            signature: signature(),
            architecture: std::env::consts::ARCH.into(),
            cores,
            quota: None,
            ghz: mhz.map(|mhz| mhz.round() / 1000.0).filter(|ghz| Self::is_ghz(*ghz)),
            flags: flags.split_whitespace().map(String::from).collect(),
        };
        cpu.quota =
            cgroup::read_cpu_quota(files).filter(|quota| *quota < cpu.count_threads() as f64);
        cpu
    }
}

/// Groups the online CPUs of the affinity mask by physical core. The result is never empty.
fn read_cores(files: &KernelFiles) -> Vec<Vec<usize>> {
    let allowed = files.parse_file::<Status>("/proc/self/status").and_then(|s| s.cpus_allowed_list);
    let is_allowed = |cpu: &usize| {
        let contains = |&(first, last): &(u32, u32)| (first..=last).contains(&(*cpu as u32));
        allowed.as_ref().is_none_or(|ranges| ranges.iter().any(contains))
    };
    let online = read_online_cpus(files).or(allowed.as_ref().map(|_| (0..MAX_CPU_COUNT).collect()));
    let mut cores = BTreeMap::<usize, Vec<usize>>::new();
    for cpu in online.unwrap_or_default().into_iter().filter(is_allowed) {
        let siblings = format!("/sys/devices/system/cpu/cpu{cpu}/topology/thread_siblings_list");
        let first =
            files.read_text(siblings).and_then(|list| parse_cpu_list(&list)?.first().copied());
        cores.entry(first.unwrap_or(cpu)).or_default().push(cpu);
    }
    if cores.is_empty() { vec![vec![0]] } else { cores.into_values().collect() }
}

pub(super) fn read_online_cpus(files: &KernelFiles) -> Option<BTreeSet<usize>> {
    parse_cpu_list(&files.read_text("/sys/devices/system/cpu/online")?)
}

/// Parses the `0-3,8` notation of sysfs.
fn parse_cpu_list(list: &str) -> Option<BTreeSet<usize>> {
    let number = |text: &str| text.parse::<usize>().ok().filter(|cpu| *cpu < MAX_CPU_COUNT);
    let mut cpus = BTreeSet::new();
    for range in list.split(',') {
        let (first, last) = range.split_once('-').unwrap_or((range, range));
        cpus.extend(number(first)?..=number(last)?);
    }
    Some(cpus)
}
