//! The rows that need no measuring.

use super::{Evaluator, Row, Verdict, find_worst_verdict};
use crate::{
    DiskKind, Metric, Os, Size,
    host::parse_kernel_version,
    profile::OsRequirements,
    units::{format_bytes, format_value},
};

/// Nominal sizes include what the kernel and the file system reserve: the baseline's 100 GiB
/// volume, and the 1.92 TB drives of the 2 TB class, must pass once formatted.
const MIN_USABLE_RATIO: f64 = 0.93;

/// A setting that is on or off.
pub(crate) struct Setting {
    key: &'static str,
    pub label: &'static str,
    pub actual: Option<bool>,
    pub expected: Option<bool>,
    /// How to change the setting.
    location: &'static str,
}

pub(crate) fn list_os_settings(os: &Os, requirements: &OsRequirements) -> [Setting; 4] {
    [
        (
            "smt",
            "SMT",
            os.smt,
            requirements.smt,
            "in the firmware, or by the kernel parameter `nosmt`",
        ),
        (
            "numa_balancing",
            "NUMA balancing",
            os.numa_balancing,
            requirements.numa_balancing,
            "with the sysctl `kernel.numa_balancing`",
        ),
        (
            "clock_synchronised",
            "Time synchronisation",
            os.clock_synchronised,
            requirements.clock_synchronised,
            "with `timedatectl set-ntp`, or chrony with `rtcsync`",
        ),
        (
            "landlock",
            "Landlock",
            os.landlock,
            requirements.landlock,
            "in the `lsm=` parameter of a kernel built with it",
        ),
    ]
    .map(|(key, label, actual, expected, location)| Setting {
        key,
        label,
        actual,
        expected,
        location,
    })
}

impl Setting {
    pub fn format_state(is_on: bool) -> &'static str {
        if is_on { "on" } else { "off" }
    }

    fn into_row(self) -> Row {
        let row = Row::from_text(self.key, self.label, self.actual.map(Self::format_state));
        let Some(expected) = self.expected else { return row };
        let advice = format!("turn it {} {}", Self::format_state(expected), self.location);
        row.with_requirement(Self::format_state(expected))
            .with_condition(self.actual.map(|on| on == expected), &advice)
    }
}

impl Evaluator<'_> {
    pub(super) fn evaluate_facts(&self, scores: &[(Metric, Row)]) -> Vec<Row> {
        let (host, requirements) = (&self.record.host, self.profile);
        let evaluate_count = |key, label, usable: f64, present: usize, expected: Option<usize>| {
            let advice = if expected.is_some_and(|expected| present >= expected) {
                "raise the cgroup's CPU quota (`--cpus`, `CPUQuota=`)"
            } else {
                "use a machine with more, or widen this process's CPU set"
            };
            Row::from_number(key, label, Some(usable), expected.map(|n| n as f64), format_value)
                .with_minimum_ratio(1.0, advice)
        };
        let memory_advice = match host.memory.limit {
            Some(_) => "raise the cgroup's memory limit (`--memory`, `MemoryMax=`)",
            None => "use a machine with more memory",
        };
        let memory = Some(host.memory.get_usable_bytes()).filter(|size| *size > 0);
        let cpu = &host.cpu;
        let mut rows = vec![
            self.describe_model(),
            evaluate_count(
                "cores",
                "Physical cores",
                cpu.count_usable_cores(),
                cpu.cores.len(),
                requirements.cpu.cores,
            ),
            evaluate_count(
                "threads",
                "Threads",
                cpu.count_usable_threads(),
                cpu.count_threads(),
                requirements.cpu.threads,
            ),
            self.evaluate_clock(scores),
        ];
        rows.extend(self.evaluate_instruction_sets());
        rows.push(evaluate_size(
            "memory",
            "Memory",
            memory,
            &requirements.memory.size,
            memory_advice,
        ));
        rows.extend([
            self.evaluate_disk_size(),
            self.evaluate_disk_kind(scores),
            self.evaluate_kernel(),
        ]);
        rows.extend(list_os_settings(&host.os, &requirements.os).map(Setting::into_row));
        rows
    }

    /// The model name has no verdict: the scores and the clock decide.
    fn describe_model(&self) -> Row {
        let row = Row::from_text("cpu_model", "CPU model", Some(&self.record.host.cpu.model));
        match &self.profile.cpu.model {
            Some(model) => row.with_requirement(format!("{model}, or as fast")),
            None => row,
        }
    }

    fn evaluate_instruction_sets(&self) -> Option<Row> {
        let (cpu, requirements) = (&self.record.host.cpu, &self.profile.cpu);
        let row =
            |measured: &str| Row::from_text("instruction_sets", "Instruction sets", Some(measured));
        if let Some(other) = requirements
            .architecture
            .as_ref()
            .filter(|a| !a.eq_ignore_ascii_case(&cpu.architecture))
        {
            let advice =
                "weights from one architecture say little about another; use the profile's";
            return Some(
                row(&cpu.architecture)
                    .with_requirement(other)
                    .with_verdict(Verdict::Inconclusive, advice),
            );
        }
        let expected = requirements.instruction_sets.len();
        if expected == 0 {
            let same = requirements.architecture.as_ref()?;
            return Some(
                row(&cpu.architecture).with_requirement(same).with_verdict(Verdict::Pass, ""),
            );
        }
        let missing: Vec<&str> = requirements
            .instruction_sets
            .iter()
            .map(String::as_str)
            .filter(|set| !cpu.has_flag(set))
            .collect();
        let advice = format!(
            "use a processor with {}, or have the hypervisor expose them",
            missing.join(", ")
        );
        let row = row(&format!("{} of {expected}", expected - missing.len()))
            .with_requirement(format!("all {expected}"));
        Some(row.with_condition(Some(missing.is_empty()), &advice))
    }

    fn evaluate_disk_size(&self) -> Row {
        let (disk, expected) = (&self.record.disk, &self.profile.disk.size);
        let advice = "grow the file system, or pass a directory on a larger disk as --base-path";
        let row = evaluate_size("disk_size", "Disk size", disk.size, expected, advice);
        match disk.kind {
            // The row for its kind fails; a second failure would be redundant.
            DiskKind::Ram => Row { measured: "none".into(), verdict: None, advice: None, ..row },
            _ => row,
        }
    }

    fn evaluate_disk_kind(&self, scores: &[(Metric, Row)]) -> Row {
        let (actual, expected) = (self.record.disk.kind, self.profile.disk.kind);
        let row = Row::from_text("disk_kind", "Disk kind", Some(actual));
        if !self.profile.requires_disk() {
            return row;
        }
        let row = row.with_requirement(expected.map_or("a disk".into(), |kind| kind.to_string()));
        let advice =
            "keep the chain's data on that kind of disk, and pass a directory there as --base-path";
        let invalid_reason = self.record.measured.warnings.get(&Metric::DiskSequentialWrite);
        match (actual, invalid_reason) {
            (DiskKind::Ram, _) => row.with_verdict(
                Verdict::Fail,
                "this directory is in memory; pass the one for the chain as --base-path",
            ),
            (DiskKind::Unknown, Some(invalid_reason)) => {
                row.with_verdict(Verdict::Inconclusive, invalid_reason)
            }
            (DiskKind::Unknown, None) if expected.is_some() => {
                let score_verdict = find_worst_verdict(scores, Metric::is_disk);
                row.with_score_verdict(
                    score_verdict,
                    "the hardware behind this disk is hidden",
                    advice,
                )
            }
            _ => row.with_condition(Some(Some(actual) >= expected), advice),
        }
    }

    fn evaluate_kernel(&self) -> Row {
        let actual = self.record.host.os.kernel.as_deref();
        let row = Row::from_text("kernel", "Kernel", actual);
        let Some(expected) = &self.profile.os.kernel else { return row };
        let is_recent_enough = actual
            .and_then(parse_kernel_version)
            .map(|actual| Some(actual) >= parse_kernel_version(expected));
        row.with_requirement(expected).with_condition(is_recent_enough, "upgrade the kernel")
    }
}

fn evaluate_size(
    key: &'static str,
    label: &str,
    actual: Option<u64>,
    expected: &Option<Size>,
    advice: &str,
) -> Row {
    let required = expected.as_ref().map(|size| size.bytes as f64);
    let row = Row::from_number(key, label, actual.map(|size| size as f64), required, |size| {
        format_bytes(size as u64)
    });
    Row {
        required: expected.as_ref().map(Size::to_string),
        ..row.with_minimum_ratio(MIN_USABLE_RATIO, advice)
    }
}
