//! Splits a run into shards for separate machines, and stores their results.

use super::{collected::CollectedResults, constants::MeasuredConstants, target::Target};
use crate::{
    error::{RegenerateError, Result},
    project::Project,
};
use serde::{Deserialize, Serialize};
use std::{
    cmp::Reverse,
    fmt, fs,
    path::{Path, PathBuf},
    str::FromStr,
};
use weighbridge_machine::Record;
use weighbridge_model::Benchmark;
use weighbridge_results::{CompatibilityRows, Fitted, Provenance, Results, to_json};
use weighbridge_support::{create_parent_directory, read_text, write_all_atomically};

pub const MANIFEST_FILE: &str = "shard.json";
const RESULTS_FILE: &str = "results.json";
const HARDWARE_RECORD_FILE: &str = "hardware.toml";
const VERSION: u32 = 1;
const SIZE_LIMIT: u64 = 1 << 20;
/// Exceeds the number of benchmarks in any runtime.
const MAX_SHARD_COUNT: usize = 4096;

/// The `index`th of `count`, counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Shard {
    /// From 1 to `count`.
    pub index: usize,
    /// The total number of shards.
    pub count: usize,
}

/// The text is not a valid `K/N`.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("expected K/N with 1 <= K <= N <= {MAX_SHARD_COUNT}, such as 2/4")]
pub struct ParseShardError;

impl FromStr for Shard {
    type Err = ParseShardError;

    fn from_str(text: &str) -> Result<Self, ParseShardError> {
        let parts = text.split_once('/');
        let numbers = parts.and_then(|(k, n)| k.trim().parse().ok().zip(n.trim().parse().ok()));
        match numbers {
            Some((index, count)) if [1, index, count, MAX_SHARD_COUNT].is_sorted() => {
                Ok(Self { index, count })
            }
            _ => Err(ParseShardError),
        }
    }
}

impl TryFrom<String> for Shard {
    type Error = ParseShardError;

    fn try_from(text: String) -> Result<Self, ParseShardError> {
        text.parse()
    }
}

impl From<Shard> for String {
    fn from(shard: Shard) -> Self {
        shard.to_string()
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.count)
    }
}

/// shard.json: the properties by which `merge` checks that shards are from one run.
#[derive(Serialize, Deserialize)]
pub struct Manifest {
    version: u32,
    /// The runtime's name in the config.
    pub runtime: String,
    pub shard: Shard,
    /// Those of `--pallet` that this runtime has.
    pub pallets: Vec<String>,
    pub genesis: String,
    pub run: Provenance,
    /// Only the first shard measures any.
    #[serde(default)]
    constants: MeasuredConstants,
}

impl Shard {
    /// The split is identical on every machine with the same runtime and stored results.
    pub(crate) fn select_benchmarks(self, target: &Target) -> Vec<Benchmark> {
        let durations: Vec<u64> = target
            .selected_benchmarks
            .iter()
            .map(|b| estimate_duration(b, &target.stored))
            .collect();
        let assignments =
            target.selected_benchmarks.iter().zip(assign_parts(&durations, self.count));
        assignments.filter(|(_, part)| part + 1 == self.index).map(|(b, _)| b.clone()).collect()
    }

    pub(crate) fn get_directory(self, target: &Target) -> PathBuf {
        get_shards_directory(target.get_project()).join(format!("{}-of-{}", self.index, self.count))
    }

    pub(crate) fn write_results(self, target: &Target, collected: &CollectedResults) -> Result<()> {
        let directory = self.get_directory(target);
        let manifest = Manifest {
            version: VERSION,
            runtime: target.get_name().into(),
            shard: self,
            pallets: target.pallets.clone(),
            genesis: target.get_project().compute_genesis_digest()?,
            run: collected.run.clone(),
            constants: collected.constants.clone(),
        };
        let manifest = serde_json::to_string_pretty(&manifest)
            .map_err(|cause| RegenerateError::Serialize { object: "the shard", cause })?;
        let unfitted: Vec<_> =
            collected.entries.iter().map(|entry| Fitted { entry, fit: None }).collect();
        // The manifest marks a shard as complete, so it is removed first and written last.
        let texts = [
            (directory.join(RESULTS_FILE), to_json(&unfitted, CompatibilityRows::Medians)),
            (directory.join(HARDWARE_RECORD_FILE), collected.record.to_toml()),
            (directory.join(MANIFEST_FILE), manifest),
        ];
        create_parent_directory(&directory.join(MANIFEST_FILE))?;
        let _ = fs::remove_file(directory.join(MANIFEST_FILE));
        Ok(write_all_atomically(
            texts.iter().map(|(path, text)| (path.as_path(), text.as_bytes())),
        )?)
    }
}

impl Manifest {
    pub fn read(directory: &Path) -> Result<Self> {
        let path = directory.join(MANIFEST_FILE);
        let manifest: Self = serde_json::from_str(&read_text(&path, SIZE_LIMIT)?)
            .map_err(|cause| RegenerateError::InvalidManifest { path: path.clone(), cause })?;
        if manifest.version != VERSION {
            return Err(
                RegenerateError::UnsupportedVersion { path, version: manifest.version }.into()
            );
        }
        Ok(manifest)
    }

    /// Reads the other files in the shard's `directory`.
    pub fn read_results(&self, directory: &Path) -> Result<CollectedResults> {
        let entries = Results::read(&directory.join(RESULTS_FILE))?.entries;
        let record = Record::load(&directory.join(HARDWARE_RECORD_FILE))?;
        Ok(CollectedResults {
            entries,
            run: self.run.clone(),
            record,
            constants: self.constants.clone(),
        })
    }
}

/// Where a runtime's shards are written.
pub fn get_shards_directory(project: &Project) -> PathBuf {
    project.get_results_directory().join("shards")
}

/// In nanoseconds: the stored duration, or an estimate from the number of components.
fn estimate_duration(benchmark: &Benchmark, stored: &Results) -> u64 {
    const BASE_DURATION_NS: u64 = 20_000_000;
    const DURATION_PER_COMPONENT_NS: u64 = 200_000_000;
    let estimate = BASE_DURATION_NS + DURATION_PER_COMPONENT_NS * benchmark.components.len() as u64;
    stored.get(&benchmark.id).map_or(estimate, |entry| entry.measurement.elapsed.0.max(1))
}

/// Each duration's part index. In descending order, each goes to the part with the minimum total.
fn assign_parts(durations: &[u64], count: usize) -> Vec<usize> {
    let mut order: Vec<usize> = (0..durations.len()).collect();
    order.sort_by_key(|&index| Reverse(durations[index]));
    let (mut parts, mut loads) = (vec![0; durations.len()], vec![0u128; count]);
    for index in order {
        parts[index] = (0..count).min_by_key(|&part| loads[part]).unwrap_or(0);
        loads[parts[index]] += u128::from(durations[index]);
    }
    parts
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parts_are_equal_in_duration_and_not_in_number() {
        assert_eq!(assign_parts(&[1, 1, 9, 4, 1, 2], 2), [1, 1, 0, 1, 1, 1]);
        assert_eq!(assign_parts(&[5, 5], 4), [0, 1]);
    }

    #[test]
    fn a_shard_is_one_of_its_count() {
        assert_eq!("2/4".parse(), Ok(Shard { index: 2, count: 4 }));
        for text in ["0/4", "5/4", "4", "1/0", "1/99999999", "a/b"] {
            assert!(text.parse::<Shard>().is_err(), "{text}");
        }
    }
}
