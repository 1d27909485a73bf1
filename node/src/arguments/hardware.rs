//! The flags that `benchmark machine` and the `hardware` commands share.

use super::numbers::{parse_duration, parse_number_in_range};
use std::{path::PathBuf, time::Duration};
use weighbridge_machine::{DEFAULT_PROFILE, DEFAULT_TOLERANCE, Plan, Rules, Size, Sysbench};
use weighbridge_workflows::hardware::{EvaluationOptions, MeasurementOptions};

/// The profile and the rules of an evaluation.
#[derive(Debug, clap::Args)]
pub struct EvaluationArgs {
    /// c5a.2xlarge, polkadot-validator, or a file: a profile, a record or the SDK's reference_hardware.json.
    #[arg(long, default_value = DEFAULT_PROFILE, value_name = "NAME|FILE")]
    profile: String,

    /// The percentage by which a score may be below the required one.
    #[arg(long, default_value_t = DEFAULT_TOLERANCE, value_name = "PERCENT", value_parser = parse_tolerance)]
    tolerance: f64,

    /// Skip the scores that the profile requires only of validators.
    #[arg(long)]
    not_validator: bool,

    /// Evaluate scores that were taken under load as if the host had been idle.
    #[arg(long)]
    ignore_load: bool,
}

impl EvaluationArgs {
    pub fn to_options(&self) -> EvaluationOptions {
        let rules = Rules {
            tolerance: self.tolerance,
            is_validator: !self.not_validator,
            ignore_load: self.ignore_load,
        };
        EvaluationOptions { profile: self.profile.clone(), rules }
    }
}

/// The workloads and their durations.
#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Measuring")]
pub struct MeasurementArgs {
    /// The directory whose disk is tested: the one that will store the chain.
    #[arg(long, short = 'd', default_value = ".", value_name = "PATH")]
    base_path: PathBuf,

    /// The duration of each of the two hash scores.
    #[arg(long, default_value = "1s", value_name = "DURATION", value_parser = parse_score_duration)]
    hash_duration: Duration,

    /// The duration of the signature score.
    #[arg(long, default_value = "1s", value_name = "DURATION", value_parser = parse_score_duration)]
    verify_duration: Duration,

    /// The duration of the memory score.
    #[arg(long, default_value = "1s", value_name = "DURATION", value_parser = parse_score_duration)]
    memory_duration: Duration,

    /// The duration of each of the three disk tests.
    #[arg(long, default_value = "1.5s", value_name = "DURATION", value_parser = parse_score_duration)]
    disk_duration: Duration,

    /// The threads of the parallel hash score [default: the profile's, or 8].
    #[arg(long, value_name = "COUNT", value_parser = clap::value_parser!(u16).range(1..=Plan::MAX_HASH_THREADS as i64))]
    hash_threads: Option<u16>,

    /// The size of the disk job's file. Raise it above the cache of a RAID card or hypervisor.
    #[arg(long, default_value = "256MiB", value_name = "SIZE")]
    disk_file_size: Size,

    /// Afterwards hash on every thread for this duration, and fail if the throughput drops.
    #[arg(long, value_name = "DURATION", value_parser = parse_sustain_duration)]
    sustain: Option<Duration>,

    /// Also run sysbench: CPU and memory on 1 and 8 threads, and random file IO.
    #[arg(long)]
    sysbench: bool,

    /// The duration of each of sysbench's five tests.
    #[arg(long, default_value = "10s", value_name = "DURATION", requires = "sysbench", value_parser = parse_sysbench_seconds)]
    sysbench_duration: u32,

    /// The total size of sysbench's files. Set it above the memory size to defeat the page cache.
    #[arg(long, default_value = "2GiB", value_name = "SIZE", requires = "sysbench")]
    sysbench_file_size: Size,
}

impl MeasurementArgs {
    pub fn to_options(&self) -> MeasurementOptions {
        let sysbench =
            Sysbench { seconds: self.sysbench_duration, file_size: self.sysbench_file_size.bytes };
        MeasurementOptions {
            base_path: self.base_path.clone(),
            hash_duration: self.hash_duration,
            verify_duration: self.verify_duration,
            memory_duration: self.memory_duration,
            disk_duration: self.disk_duration,
            hash_thread_count: self.hash_threads.map(usize::from),
            disk_file_bytes: self.disk_file_size.bytes,
            sustain_duration: self.sustain,
            sysbench: self.sysbench.then_some(sysbench),
        }
    }
}

fn parse_tolerance(text: &str) -> Result<f64, String> {
    parse_number_in_range(text.trim_end_matches('%'), 0.0..=100.0)
}

/// The maximum bounds the memory of the disk job, which stores the latency of every request.
fn parse_score_duration(text: &str) -> Result<Duration, String> {
    parse_duration(text, Duration::from_millis(1)..=Duration::from_mins(10))
}

fn parse_sustain_duration(text: &str) -> Result<Duration, String> {
    parse_duration(text, Duration::from_secs(1)..=Duration::from_hours(48))
}

fn parse_sysbench_seconds(text: &str) -> Result<u32, String> {
    let duration = parse_duration(text, Duration::from_secs(1)..=Duration::from_hours(1))?;
    let seconds = (duration.subsec_nanos() == 0).then_some(duration.as_secs() as u32);
    seconds.ok_or_else(|| "sysbench runs for a whole number of seconds".into())
}
