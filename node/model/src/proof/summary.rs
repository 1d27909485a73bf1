//! Which storage a benchmark touches: the data behind a weight file's `Storage:` comments.

use super::{
    group::{KeyGroup, PovModeResolver},
    settings::ProofSettings,
    trie,
};
use crate::{Benchmark, Counts, KeyAccess, Measurement, PovMode, StorageItem};
use serde::Serialize;
use std::collections::{BTreeMap, BTreeSet};

/// Above this count, unknown keys share one entry: a benchmark may generate thousands.
const MAX_LISTED_UNKNOWN_KEYS: usize = 16;

/// The storage that a [`StorageUse`] refers to.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Target {
    /// An item that the runtime declares.
    Item(StorageItem),
    /// Undeclared keys that start with these bytes.
    Unknown(#[serde(with = "hex")] Vec<u8>),
    /// Every child trie, named by the first.
    Child(#[serde(with = "hex")] Vec<u8>),
}

/// A benchmark's use of one storage item.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct StorageUse {
    /// The item.
    pub target: Target,
    /// The maximum number of keys read at any point.
    pub reads: u32,
    /// The maximum number of keys written at any point.
    pub writes: u32,
    /// How its values count towards the proof.
    pub mode: PovMode,
    /// What reading one entry of maximum length adds below the item's prefix, if it has a maximum.
    pub added: Option<u64>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum SortKey<'a> {
    Item(&'a str, &'a str),
    Unknown(&'a [u8]),
    Child,
}

/// The storage touched at any point: items by name, then unknown keys, then child tries.
pub fn summarize_storage<'a>(
    counts: impl IntoIterator<Item = &'a Counts>,
    benchmark: &Benchmark,
    storage: &[StorageItem],
    settings: &ProofSettings,
) -> Vec<StorageUse> {
    summarize_keys(counts.into_iter().map(|it| it.keys.as_slice()), benchmark, storage, settings)
}

/// The whitelisted keys that a benchmark's timed part touched, by item.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct WhitelistSummary {
    /// Part of the weight.
    pub counted: Vec<StorageUse>,
    /// Not part of the weight: an empty block or the base extrinsic pays for them.
    pub exempt: Vec<StorageUse>,
}

/// The storage touched at any point, for the whitelisted keys alone.
pub fn summarize_whitelist(
    measurement: &Measurement,
    settings: &ProofSettings,
) -> WhitelistSummary {
    let Measurement { benchmark, storage, state_version, .. } = measurement;
    let settings = &settings.with_state_version(*state_version);
    let select_whitelisted = |counts: &Counts| -> Vec<KeyAccess> {
        counts.keys.iter().filter(|key| key.whitelisted).cloned().collect()
    };
    let counted: Vec<_> = measurement.iter_counts().map(select_whitelisted).collect();
    let exempt = measurement.iter_counts().map(|counts| counts.exempt_keys.as_slice());
    WhitelistSummary {
        counted: summarize_keys(counted.iter().map(Vec::as_slice), benchmark, storage, settings),
        exempt: summarize_keys(exempt, benchmark, storage, settings),
    }
}

fn summarize_keys<'a>(
    keys_by_point: impl Iterator<Item = &'a [KeyAccess]>,
    benchmark: &Benchmark,
    storage: &[StorageItem],
    settings: &ProofSettings,
) -> Vec<StorageUse> {
    let modes = PovModeResolver::new(benchmark, settings);
    let points: Vec<Vec<KeyGroup>> =
        keys_by_point.map(|keys| KeyGroup::split_keys(keys, storage, &modes).collect()).collect();
    let shared_prefix = find_common_unknown_prefix(points.iter().flatten());

    let mut uses = BTreeMap::<SortKey, StorageUse>::new();
    for groups in &points {
        let mut point_counts = BTreeMap::<SortKey, (u32, u32)>::new();
        for group in groups {
            let sort_key = match group.item {
                Some(item) => SortKey::Item(&item.pallet, &item.name),
                None if group.get_child().is_empty() => {
                    SortKey::Unknown(shared_prefix.unwrap_or(group.get_prefix()))
                }
                None => SortKey::Child,
            };
            let (reads, writes) = point_counts.entry(sort_key).or_default();
            *reads += group.keys.iter().filter(|key| key.read).count() as u32;
            *writes += group.keys.iter().filter(|key| key.write.is_some()).count() as u32;
            let max_use =
                uses.entry(sort_key).or_insert_with(|| create_empty_use(group, sort_key, settings));
            max_use.reads = max_use.reads.max(*reads);
            max_use.writes = max_use.writes.max(*writes);
        }
    }
    uses.into_values().collect()
}

/// The common prefix of all unknown keys, if there are too many to list.
fn find_common_unknown_prefix<'a>(
    groups: impl Iterator<Item = &'a KeyGroup<'a>>,
) -> Option<&'a [u8]> {
    let unknown = groups.filter(|group| group.item.is_none() && group.get_child().is_empty());
    let prefixes: BTreeSet<&[u8]> = unknown.map(KeyGroup::get_prefix).collect();
    let (first, last) = (*prefixes.first()?, *prefixes.last()?);
    let shared = first.iter().zip(last).take_while(|(a, b)| a == b).count();
    (prefixes.len() > MAX_LISTED_UNKNOWN_KEYS).then(|| &first[..shared])
}

fn create_empty_use(group: &KeyGroup, sort_key: SortKey, settings: &ProofSettings) -> StorageUse {
    let target = match (group.item, sort_key) {
        (Some(item), _) => Target::Item(item.clone()),
        (None, SortKey::Unknown(prefix)) => Target::Unknown(prefix.to_vec()),
        (None, _) => Target::Child(group.get_child().to_vec()),
    };
    let added = group.item.and_then(|item| {
        let entries = item.max_values.unwrap_or(settings.map_size);
        let leaf = trie::compute_read_leaf_size(item.max_size?.into(), settings.state_version);
        Some(trie::compute_paths_size(entries.into(), 1, 1) + leaf)
    });
    StorageUse { target, reads: 0, writes: 0, mode: group.mode, added }
}
