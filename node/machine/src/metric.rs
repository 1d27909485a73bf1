//! Metrics, and scores with their quartiles.

use crate::units::{format_value, pluralize_count};
use serde::{Deserialize, Serialize};
use weighbridge_model::stats;

macro_rules! metrics {
    ($($name:ident: $key:literal, $label:literal, $unit:literal;)*) => {
        /// A measured quantity. Higher is always better.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
        pub enum Metric {
            $(#[doc = concat!($label, ", in ", $unit, ".")] #[serde(rename = $key)] $name,)*
        }

        impl Metric {
            pub(crate) const ALL: &[Self] = &[$(Self::$name),*];

            /// Returns the name used in profiles, records and JSON.
            pub(crate) fn get_key(self) -> &'static str {
                match self { $(Self::$name => $key),* }
            }

            fn get_title(self) -> &'static str {
                match self { $(Self::$name => $label),* }
            }

            fn get_unit(self) -> &'static str {
                match self { $(Self::$name => $unit),* }
            }
        }
    };
}

metrics! {
    Blake2: "blake2", "BLAKE2-256", "MiB/s";
    Blake2Parallel: "blake2_parallel", "BLAKE2-256, each of", "MiB/s";
    Sr25519Verify: "sr25519_verify", "sr25519 verify", "MiB/s";
    MemoryCopy: "memory_copy", "Memory copy", "MiB/s";
    DiskSequentialWrite: "disk_sequential_write", "Disk sequential write", "MiB/s";
    DiskRandomWrite: "disk_random_write", "Disk random write", "MiB/s";
    DiskReadIops: "disk_read_iops", "Disk job, reads", "IOPS";
    DiskWriteIops: "disk_write_iops", "Disk job, writes", "IOPS";
    SysbenchCpu1: "sysbench_cpu_1", "sysbench CPU, 1 thread", "events/s";
    SysbenchCpu8: "sysbench_cpu_8", "sysbench CPU, 8 threads", "events/s";
    SysbenchMemory1: "sysbench_memory_1", "sysbench memory, 1 thread", "MiB/s";
    SysbenchMemory8: "sysbench_memory_8", "sysbench memory, 8 threads", "MiB/s";
    SysbenchFilePrepare: "sysbench_file_prepare", "sysbench file prepare", "MiB/s";
    SysbenchFileReads: "sysbench_file_reads", "sysbench file reads", "IOPS";
    SysbenchFileWrites: "sysbench_file_writes", "sysbench file writes", "IOPS";
    SysbenchFileFsyncs: "sysbench_file_fsyncs", "sysbench file fsyncs", "IOPS";
    SysbenchFileReadRate: "sysbench_file_read_rate", "sysbench file read rate", "MiB/s";
    SysbenchFileWriteRate: "sysbench_file_write_rate", "sysbench file write rate", "MiB/s";
}

impl Metric {
    /// The single-threaded metrics. A runtime also executes on one thread.
    pub(crate) const SINGLE_CORE: [Self; 3] = [Self::Blake2, Self::Sr25519Verify, Self::MemoryCopy];

    /// Formats the display name. `threads` applies to [`Self::Blake2Parallel`].
    pub(crate) fn format_label(self, threads: usize) -> String {
        match self {
            Self::Blake2Parallel => {
                format!("{} {}", self.get_title(), pluralize_count(threads, "thread"))
            }
            _ => self.get_title().into(),
        }
    }

    /// Formats `value` with the metric's unit.
    pub(crate) fn format_value(self, value: f64) -> String {
        match self {
            // The SDK stores this one in MiB/s but publishes it in KiB/s.
            Self::Sr25519Verify => format!("{} KiB/s", format_value(value * 1024.0)),
            _ => format!("{} {}", format_value(value), self.get_unit()),
        }
    }

    pub(crate) fn is_disk(self) -> bool {
        self.get_key().starts_with("disk_") || self.get_key().starts_with("sysbench_file_")
    }

    pub(crate) fn is_sysbench(self) -> bool {
        self.get_key().starts_with("sysbench_")
    }
}

/// The median of several rounds, and the quartiles around it.
///
/// Up to two outliers in nine rounds do not affect the quartiles; a persistent change does.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Score {
    /// The median.
    pub median: f64,
    /// The lower quartile.
    pub low: f64,
    /// The upper quartile.
    pub high: f64,
    /// The number of rounds.
    pub rounds: usize,
}

impl Score {
    /// `rounds` must not be empty.
    pub(crate) fn from_rounds(rounds: &[f64]) -> Self {
        let get_percentile = |percent| {
            let exact =
                stats::compute_percentile(rounds, percent).expect("every score has a round");
            // Five significant digits exceed the precision of any round, and keep records readable.
            format!("{exact:.4e}").parse().unwrap_or(exact)
        };
        Self {
            median: get_percentile(50.0),
            low: get_percentile(25.0),
            high: get_percentile(75.0),
            rounds: rounds.len(),
        }
    }

    /// Formats the quartiles as percentages below and above the median.
    pub(crate) fn format_spread(&self) -> String {
        if self.rounds < 2 || self.median == 0.0 {
            return String::new();
        }
        let compute_distance = |quartile: f64| (quartile / self.median - 1.0).abs() * 100.0;
        format!("-{:.0}% +{:.0}%", compute_distance(self.low), compute_distance(self.high))
    }
}
