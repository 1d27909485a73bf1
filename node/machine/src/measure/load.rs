//! Decides from two counter snapshots whether other work distorted the scores taken between them.

use crate::{
    host::Counters,
    units::{format_value, pluralize_count},
};

/// The fraction of the CPUs that other processes may use. It equals the default tolerance.
const MAX_FOREIGN_CPU_RATIO: f64 = 0.1;

/// The number of CPUs that other processes may use however few there are: daemons need some.
const BACKGROUND_CPUS: f64 = 0.2;

/// The fraction of the requested CPU time that the hypervisor may withhold.
const MAX_STEAL_RATIO: f64 = 0.1;

/// The fraction of the time for which other processes may keep the disk busy.
const MAX_DISK_UTILIZATION: f64 = 0.25;

/// The rounding error of one CPU's, process's or disk's counters: two ticks of 10 ms.
const ROUNDING_SECONDS: f64 = 0.02;

/// What ran between the snapshots, which determines the counters that other work accounts for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Phase {
    /// The CPU and memory workloads. They do no disk IO, so all disk activity is foreign.
    Compute,
    /// The disk workloads. Kernel threads serve their IO, so foreign system time is ignored.
    Disk,
    /// sysbench, which also does disk IO.
    Sysbench,
    /// `--sustain`. Steal time is ignored: it is the throttling that this phase must fail.
    Sustain,
}

/// Describes each source of load between `start` and `end`. The result is empty for an idle host.
pub(super) fn detect_load(
    phase: Phase,
    start: Option<Counters>,
    end: Option<Counters>,
    cpu_count: usize,
) -> Vec<String> {
    let (Some(start), Some(end)) = (start, end) else {
        return vec!["/proc/stat is unreadable, so load cannot be ruled out".into()];
    };
    let delta = |get_counter: fn(&Counters) -> f64| get_counter(&end) - get_counter(&start);
    let elapsed = delta(|c| c.elapsed);
    let rounding_error = ROUNDING_SECONDS * (cpu_count + 1) as f64;
    let mut causes = Vec::new();

    let foreign = match phase {
        Phase::Compute | Phase::Sustain => delta(|c| c.user + c.system - c.own_user - c.own_system),
        Phase::Disk | Phase::Sysbench => delta(|c| c.user - c.own_user),
    };
    let max_foreign_cpus = BACKGROUND_CPUS.max(MAX_FOREIGN_CPU_RATIO * cpu_count as f64);
    if foreign - rounding_error > max_foreign_cpus * elapsed {
        let used = format_value((foreign / elapsed).min(cpu_count as f64));
        causes
            .push(format!("other processes used {used} of {}", pluralize_count(cpu_count, "CPU")));
    }

    // At least one CPU's time: while waiting for IO, steal time is mostly wake-up latency.
    let requested = delta(|c| c.user + c.system + c.steal).max(elapsed);
    let steal = delta(|c| c.steal);
    if phase != Phase::Sustain && steal - rounding_error > MAX_STEAL_RATIO * requested {
        let percent = steal / requested * 100.0;
        causes.push(format!("the hypervisor withheld {percent:.0}% of the CPU time (steal time)"));
    }

    let disk_busy = delta(|c| c.disk_busy);
    if phase == Phase::Compute && disk_busy - ROUNDING_SECONDS > MAX_DISK_UTILIZATION * elapsed {
        let percent = (disk_busy / elapsed * 100.0).min(100.0);
        causes.push(format!("other processes kept the disk {percent:.0}% busy"));
    }

    let name = match phase {
        Phase::Compute => "the CPU and memory tests",
        Phase::Disk => "the disk tests",
        Phase::Sysbench => "the sysbench tests",
        Phase::Sustain => "the sustained test",
    };
    causes.iter().map(|cause| format!("{cause} during {name}")).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Detects load in 4 s, of which this process used 5 CPU seconds, plus the `foreign` activity.
    fn detect_with(phase: Phase, cpu_count: usize, foreign: fn(&mut Counters)) -> Vec<String> {
        let start = Counters { user: 900.0, steal: 70.0, disk_busy: 30.0, ..Counters::default() };
        let mut end = Counters {
            elapsed: 4.0,
            user: 904.0,
            system: 1.0,
            own_user: 4.0,
            own_system: 1.0,
            ..start
        };
        foreign(&mut end);
        detect_load(phase, Some(start), Some(end), cpu_count)
    }

    #[test]
    fn background_noise_is_not_load() {
        for phase in [Phase::Compute, Phase::Disk, Phase::Sysbench, Phase::Sustain] {
            let causes = detect_with(phase, 2, |end| {
                end.user += 0.4;
                end.system += 0.2;
                end.steal += 0.4;
                end.disk_busy += 0.6;
            });
            assert!(causes.is_empty(), "{causes:?}");
        }
    }

    #[test]
    fn one_busy_process_is_load_unless_the_host_is_large() {
        assert_eq!(
            detect_with(Phase::Compute, 8, |end| end.user += 3.6),
            ["other processes used 0.9 of 8 CPUs during the CPU and memory tests"]
        );
        assert_eq!(detect_with(Phase::Disk, 2, |end| end.user += 3.6).len(), 1);
        assert!(detect_with(Phase::Compute, 64, |end| end.user += 4.0).is_empty());
    }

    #[test]
    fn steal_time_is_load_except_in_the_sustained_test() {
        assert_eq!(
            detect_with(Phase::Compute, 2, |end| end.steal += 5.0),
            [
                "the hypervisor withheld 50% of the CPU time (steal time) during the CPU and memory tests"
            ]
        );
        assert!(detect_with(Phase::Sustain, 2, |end| end.steal += 5.0).is_empty());
    }

    #[test]
    fn io_is_load_only_while_this_process_does_none() {
        let add_io = |end: &mut Counters| {
            end.system += 2.0;
            end.disk_busy += 3.0;
        };
        let causes = detect_with(Phase::Compute, 2, add_io);
        assert!(causes[0].contains("0.5 of 2 CPUs") && causes[1].contains("disk 75% busy"));
        assert!(detect_with(Phase::Disk, 2, add_io).is_empty());
    }

    #[test]
    fn tick_rounding_in_a_short_run_is_not_load() {
        let end = Counters { elapsed: 0.01, user: 0.02, steal: 0.02, ..Counters::default() };
        assert!(detect_load(Phase::Compute, Some(Counters::default()), Some(end), 2).is_empty());
    }

    #[test]
    fn unreadable_counters_do_not_count_as_idle() {
        assert!(detect_load(Phase::Compute, None, None, 2)[0].contains("/proc/stat"));
    }
}
