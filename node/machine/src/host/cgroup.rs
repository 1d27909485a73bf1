//! The limits that cgroups v1 or v2 impose on this process.

use super::kernel_files::KernelFiles;
use procfs::ProcessCGroups;
use std::path::{Path, PathBuf};

/// Returns the lowest quota, in CPUs.
pub(super) fn read_cpu_quota(files: &KernelFiles) -> Option<f64> {
    let quota = |group: PathBuf| {
        let (time, period): (f64, f64) = match files.read_text(group.join("cpu.max")) {
            Some(line) => {
                let (time, period) = line.split_once(' ')?;
                (time.parse().ok()?, period.parse().ok()?)
            }
            None => (
                files.read_number(group.join("cpu.cfs_quota_us"))?,
                files.read_number(group.join("cpu.cfs_period_us"))?,
            ),
        };
        (time > 0.0).then_some(time / period)
    };
    list_cgroups(files, "cpu").into_iter().filter_map(quota).reduce(f64::min)
}

/// Returns the lowest limit, in bytes.
pub(super) fn read_memory_limit(files: &KernelFiles) -> Option<u64> {
    let names = ["memory.max", "memory.high", "memory.limit_in_bytes"];
    let paths =
        list_cgroups(files, "memory").into_iter().flat_map(|group| names.map(|n| group.join(n)));
    paths.filter_map(|path| files.read_number(path)).min()
}

/// Lists the cgroup of this process and its visible ancestors, each of which limits it.
fn list_cgroups(files: &KernelFiles, controller: &str) -> Vec<PathBuf> {
    let memberships =
        files.parse_file("/proc/self/cgroup").map_or(Vec::new(), |ProcessCGroups(all)| all);
    let version_1 = memberships.iter().find(|m| m.controllers.iter().any(|c| c == controller));
    let version_2 = memberships.iter().find(|m| m.controllers.is_empty());
    let mut cgroups = Vec::new();
    for mount in files.read_mounts() {
        let membership = match mount.fs_type.as_str() {
            "cgroup2" => version_2,
            "cgroup" if mount.super_options.contains_key(controller) => version_1,
            _ => None,
        };
        // A container mounts only its own subtree.
        let relative =
            membership.and_then(|m| Path::new(&m.pathname).strip_prefix(&mount.root).ok());
        if let Some(relative) = relative {
            cgroups.extend(relative.ancestors().map(|ancestor| mount.mount_point.join(ancestor)));
        }
    }
    cgroups
}
