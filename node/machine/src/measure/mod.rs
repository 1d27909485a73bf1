//! Scores this machine.

mod burst_credits;
mod clock;
mod compute;
mod disk_job;
mod disk_writes;
mod load;
mod measurements;
mod rounds;
mod scratch;
mod sustain;
pub(crate) mod sysbench;

pub use measurements::{Latency, Measurements};
pub use scratch::ScratchDirectory;
pub use sustain::Sustained;
pub use sysbench::Sysbench;

use crate::{
    Cpu, Disk, DiskKind, Error, Host, Metric, find_existing_ancestor,
    host::{BlockDevice, CounterReader},
};
use load::{Phase, detect_load};

use std::{io, path::PathBuf, time::Duration};

/// The workloads and their durations.
#[derive(Clone, Debug)]
pub struct Plan {
    /// The directory whose disk is tested. If it is missing, its nearest existing ancestor is used.
    pub directory: PathBuf,
    /// The duration of each of the two hash scores.
    pub hash_duration: Duration,
    /// The duration of the signature score.
    pub verify_duration: Duration,
    /// The duration of the memory score.
    pub memory_duration: Duration,
    /// The duration of each of the three disk tests.
    pub disk_duration: Duration,
    /// The threads of the parallel hash score.
    pub hash_threads: usize,
    /// The size of the disk job's file, in bytes.
    pub job_file_size: u64,
    /// The sysbench suite, if requested.
    pub sysbench: Option<Sysbench>,
    /// The duration of the sustained test, if requested.
    pub sustain_duration: Option<Duration>,
    /// Whether to skip the remaining tests once load is detected.
    pub stop_on_load: bool,
}

impl Plan {
    /// The maximum thread count of the parallel hash score.
    pub const MAX_HASH_THREADS: usize = 1024;

    /// Checks the preconditions, then measures, calling `report_phase` before each phase.
    ///
    /// A termination signal is deferred until the test files are removed.
    pub fn measure_machine(
        &self,
        host: &Host,
        disk: &Disk,
        report_phase: &mut dyn FnMut(&str),
    ) -> Result<Measurements, Error> {
        let directory = find_existing_ancestor(&self.directory);
        let has_disk = disk.kind != DiskKind::Ram;
        if self.sysbench.is_some() {
            sysbench::check_installed()?;
        }
        if has_disk {
            // One test's files are removed before the next test's are created.
            let sysbench_files = self.sysbench.as_ref().map_or(0, |suite| suite.file_size);
            ScratchDirectory::check_space(
                &directory,
                disk_writes::FILE_SIZE.max(self.job_file_size).max(sysbench_files),
            )?;
        }

        let cpu = &host.cpu;
        let devices = BlockDevice::find_devices(&directory, cpu);
        let reader = CounterReader::new(cpu, &devices);
        let detect_load_since =
            |start, phase| detect_load(phase, start, reader.read_counters(), cpu.count_threads());
        let should_continue =
            |measured: &Measurements| !self.stop_on_load || measured.load.is_empty();

        report_phase("Scoring the processor and memory");
        let start = reader.read_counters();
        let mut measured = compute::measure_scores(
            self.hash_duration,
            self.verify_duration,
            self.memory_duration,
            self.hash_threads,
            cpu,
        );
        measured.load = detect_load_since(start, Phase::Compute);
        if !has_disk {
            let disk_metrics = Metric::ALL.iter().copied().filter(|metric| metric.is_disk());
            measured.invalidate_scores(disk_metrics, "a directory in memory has no disk to score");
        } else if should_continue(&measured) {
            report_phase(&format!("Scoring the disk under {}", directory.display()));
            let start = reader.read_counters();
            ScratchDirectory::create(&directory)
                .and_then(|scratch| self.score_disk(&scratch, disk, &mut measured))
                .map_err(|cause| Error::DiskTest { directory: directory.clone(), cause })?;
            measured.load.extend(detect_load_since(start, Phase::Disk));
        }
        if let Some(suite) = self.sysbench.as_ref().filter(|_| should_continue(&measured)) {
            report_phase("Running sysbench");
            let start = reader.read_counters();
            suite.measure_scores(has_disk.then_some(&directory), &mut measured)?;
            measured.load.extend(detect_load_since(start, Phase::Sysbench));
        }
        burst_credits::check_burst_credits(&devices, &mut measured);
        if let Some(duration) = self.sustain_duration.filter(|_| should_continue(&measured)) {
            report_phase(&format!(
                "Hashing on every thread for {}",
                humantime::format_duration(duration)
            ));
            measure_sustained(duration, cpu, &reader, &mut measured);
        }
        Ok(measured)
    }

    fn score_disk(
        &self,
        scratch: &ScratchDirectory,
        disk: &Disk,
        measured: &mut Measurements,
    ) -> io::Result<()> {
        let reached_a_disk =
            disk_job::measure_scores(scratch, self.job_file_size, self.disk_duration, measured)?;
        disk_writes::measure_scores(scratch, self.disk_duration, measured)?;
        // ZFS serves direct reads from its cache, but its fsync is real. Anything else that hides
        // its device and never reads from it may be memory, as a container's overlay can be.
        if !reached_a_disk
            && disk.kind == DiskKind::Unknown
            && disk.file_system.as_deref() != Some("zfs")
        {
            let reason = "no block device was found for this directory; pass one on a mounted disk as --base-path";
            measured
                .invalidate_scores([Metric::DiskSequentialWrite, Metric::DiskRandomWrite], reason);
        }
        Ok(())
    }
}

fn measure_sustained(
    duration: Duration,
    cpu: &Cpu,
    reader: &CounterReader,
    measured: &mut Measurements,
) {
    let mut snapshots = vec![reader.read_counters()];
    let (sustained, intervals) = Sustained::measure_throughput(duration, |window| {
        let throughput = compute::measure_hash_throughput(cpu.count_threads(), window);
        snapshots.push(reader.read_counters());
        throughput
    });
    measured.sustained = Some(sustained);
    // Only load in the compared intervals affects the result; a mean over the run would hide it.
    let causes = intervals.into_iter().flat_map(|range| {
        detect_load(
            Phase::Sustain,
            snapshots[range.start],
            snapshots[range.end],
            cpu.count_threads(),
        )
    });
    measured.load.extend(causes.take(1));
}

/// Measures the clock and the processor and memory scores in about a second.
pub(crate) fn measure_cpu_quickly(hash_threads: usize, cpu: &Cpu) -> Measurements {
    let duration = Duration::from_millis(250);
    let reader = CounterReader::new(cpu, &[]);
    let start = reader.read_counters();
    let measured = compute::measure_scores(duration, duration, duration, hash_threads, cpu);
    let load = detect_load(Phase::Compute, start, reader.read_counters(), cpu.count_threads());
    Measurements { load, ..measured }
}
