//! A chain's hardware requirements.

mod from_record;
mod read;
mod sdk;
#[cfg(test)]
mod tests;

pub(crate) use read::Document;

use crate::{DiskKind, DocumentError, Error, Listing, Metric, Size};
use serde::Deserialize;
use std::{collections::BTreeMap, sync::LazyLock};

const PROFILE_VERSION: u32 = 1;

/// The profile that applies unless another is named.
pub const DEFAULT_PROFILE: &str = "c5a.2xlarge";

/// The percentage by which a score may be below the required one. It is the SDK's default.
pub const DEFAULT_TOLERANCE: f64 = 10.0;

/// The threads of the SDK's published parallel score.
const SDK_HASH_THREADS: usize = 8;

/// A chain's hardware requirements. An omitted key is not required.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Profile {
    version: u32,
    /// The name in reports; by default its file's name.
    pub name: String,
    pub(crate) description: Option<String>,
    pub(crate) cpu: CpuRequirements,
    pub(crate) memory: MemoryRequirements,
    pub(crate) disk: DiskRequirements,
    pub(crate) os: OsRequirements,
    pub(crate) scores: BTreeMap<Metric, Threshold>,
    /// The references that `source` keys name.
    pub(crate) sources: BTreeMap<String, Source>,
    pub(crate) listings: Vec<Listing>,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct CpuRequirements {
    pub model: Option<String>,
    pub signature: Option<String>,
    pub architecture: Option<String>,
    pub cores: Option<usize>,
    pub threads: Option<usize>,
    pub ghz: Option<f64>,
    /// By the kernel's flag names.
    pub instruction_sets: Vec<String>,
    pub source: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct MemoryRequirements {
    pub size: Option<Size>,
    pub description: Option<String>,
    pub source: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct DiskRequirements {
    pub size: Option<Size>,
    pub kind: Option<DiskKind>,
    pub description: Option<String>,
    pub source: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct OsRequirements {
    /// For the page only: no distribution is faster than another.
    pub name: Option<String>,
    /// The minimum version.
    pub kernel: Option<String>,
    pub smt: Option<bool>,
    pub numa_balancing: Option<bool>,
    pub clock_synchronised: Option<bool>,
    pub landlock: Option<bool>,
    pub source: Option<String>,
}

/// A required score, in its metric's unit.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table such as { value = 1000 }")]
pub(crate) struct Threshold {
    pub value: f64,
    /// For `blake2_parallel` only.
    pub threads: Option<usize>,
    #[serde(default)]
    pub validator_only: bool,
    pub source: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Source {
    pub title: String,
    pub url: Option<String>,
}

impl Profile {
    /// A built-in profile by name, or a file: a profile, a record or the SDK's requirements.
    pub fn load(name_or_path: &str) -> Result<Self, Error> {
        Ok(match Document::load(name_or_path)? {
            Document::Profile(profile) => *profile,
            Document::Record(record) if !record.measured.load.is_empty() => {
                let cause = DocumentError::RecordedUnderLoad;
                return Err(Error::InvalidDocument { path: name_or_path.into(), cause });
            }
            Document::Record(record) => Self::from(&*record),
        })
    }

    /// The thread count of the parallel hash score.
    pub fn get_hash_thread_count(&self) -> usize {
        let declared = self.scores.get(&Metric::Blake2Parallel).and_then(|score| score.threads);
        declared.unwrap_or(SDK_HASH_THREADS)
    }

    /// The profile that holds the SDK's reference scores.
    pub(crate) fn get_sdk_reference() -> &'static Self {
        static SDK: LazyLock<Profile> =
            LazyLock::new(|| read::load_built_in("polkadot-validator").expect("it is built in"));
        &SDK
    }

    /// Returns the SDK's value for each single-core score that a profile with a CPU model lacks.
    pub(crate) fn get_fallback_scores(&self) -> BTreeMap<Metric, f64> {
        let is_missing =
            |metric: &Metric| self.cpu.model.is_some() && !self.scores.contains_key(metric);
        let missing = Metric::SINGLE_CORE.into_iter().filter(is_missing);
        missing.map(|metric| (metric, Self::get_sdk_reference().scores[&metric].value)).collect()
    }

    pub(crate) fn requires_disk(&self) -> bool {
        self.disk.size.is_some()
            || self.disk.kind.is_some()
            || self.scores.keys().any(|metric| metric.is_disk())
    }
}
