//! A bound on the storage proof of one timed part, in a state whose maps are full.
//!
//! `docs/proof-size.md` derives it; the engine's `proof_bound` test compares it with real proofs.

mod group;
mod inline;
mod settings;
mod summary;
#[cfg(test)]
mod tests;
mod trie;

pub(crate) use inline::collect_adjacent_items;
pub use settings::{ProofOverrides, ProofSettings};
pub use summary::{StorageUse, Target, WhitelistSummary, summarize_storage, summarize_whitelist};

use crate::{
    Benchmark, Bytes, Counts, Failure, FailureKind, Measurement, Outcome, PovMode, StateVersion,
    StorageItem,
};
use group::{KeyGroup, PovModeResolver};
use std::collections::{BTreeMap, BTreeSet};

/// An upper bound on what the accesses in `counts` add to a block's proof, including the storage
/// root computation, for both the compact proof and the recorder's estimate. It is below
/// `counts.proof_size` only under an explicit `Ignored`.
pub fn compute_bound(
    counts: &Counts,
    benchmark: &Benchmark,
    storage: &[StorageItem],
    settings: &ProofSettings,
) -> Bytes {
    let modes = PovModeResolver::new(benchmark, settings);
    let (ignored, counted): (Vec<_>, Vec<_>) = KeyGroup::split_keys(&counts.keys, storage, &modes)
        .partition(|group| group.mode == PovMode::Ignored);
    let modelled = counted.iter().map(|group| group.compute_size(settings)).sum::<u64>()
        + inline::sum_adjacent_leaves(&counted, storage, settings)
        + compute_child_roots_size(&counted, settings)
        + compute_top_levels_size(&counted, settings);
    if modes.get_general_mode() == PovMode::Ignored {
        return Bytes(modelled);
    }
    if settings.state_version == StateVersion::V0 {
        let groups = counted.iter().chain(&ignored);
        return Bytes(modelled + inline::measure_untouched_bytes(counts.proof_size, groups));
    }
    let ignored_values = ignored.iter().map(KeyGroup::sum_read_bytes).sum();
    Bytes(
        modelled.max(add_node_margin(u64::from(counts.proof_size).saturating_sub(ignored_values))),
    )
}

impl Measurement {
    /// The failure in `outcome`, or a `pov_mode` error in the measured points.
    pub fn find_failure(&self) -> Option<Failure> {
        match &self.outcome {
            Outcome::Failed(failure) => Some(failure.clone()),
            _ => find_mode_failure(self),
        }
    }
}

/// The first measured point that touches an item without a maximum length whose `pov_mode` is
/// explicitly `MaxEncodedLen`, as a failure that names the item.
fn find_mode_failure(measurement: &Measurement) -> Option<Failure> {
    let Measurement { benchmark, storage, .. } = measurement;
    if benchmark.pov_rules.iter().all(|rule| rule.mode != PovMode::MaxEncodedLen) {
        return None;
    }
    let modes = PovModeResolver::new(benchmark, &ProofSettings::default());
    measurement.get_points().iter().find_map(|result| {
        let mut groups = KeyGroup::split_keys(&result.counts.as_ref()?.keys, storage, &modes);
        let StorageItem { pallet, name, .. } = groups.find(|it| modes.lacks_max_size(it))?.item?;
        Some(Failure {
            point: result.point.clone(),
            kind: FailureKind::PovMode,
            in_verification: false,
            message: format!(
                "`{pallet}::{name}` has no maximum encoded length, but its `pov_mode` is \
                 `MaxEncodedLen`; bound the item, or add `{pallet}::{name}: Measured`"
            ),
        })
    })
}

/// The measured proof can contain nodes that are not modelled. They change as a benchmark's set-up
/// fills the trie, so a margin of one node covers the points that were not sampled.
fn add_node_margin(measured: u64) -> u64 {
    if measured == 0 { 0 } else { measured + trie::FULL_BRANCH_SIZE }
}

/// The roots of child tries are the entries of one more map in the main trie.
fn compute_child_roots_size(groups: &[KeyGroup], settings: &ProofSettings) -> u64 {
    let children = || groups.iter().filter(|group| !group.get_child().is_empty());
    let count = children().count() as u64;
    let leaves: u64 = children()
        .map(|group| {
            let leaf = trie::compute_hashed_leaf_size(group.get_child().len() as u64);
            // A child trie that is emptied is deleted from the main trie.
            if group.has_deletion() { 2 * leaf } else { leaf }
        })
        .sum();
    leaves
        + count.saturating_sub(1) * trie::SPLIT_SIZE
        + trie::compute_paths_size(settings.map_size.into(), count, count)
}

/// The nodes from the state's root down to the items in `groups`.
fn compute_top_levels_size(groups: &[KeyGroup], settings: &ProofSettings) -> u64 {
    let mut pallets = BTreeMap::<&[u8], u64>::new();
    let mut well_known = BTreeSet::new();
    for group in groups {
        match group.get_pallet_prefix() {
            Some(prefix) => *pallets.entry(prefix).or_default() += 1,
            None => {
                well_known.insert(group.get_child().is_empty().then(|| group.get_prefix()));
            }
        }
    }
    let items: Vec<u64> = pallets.into_values().collect();
    trie::compute_top_size(settings.additional_trie_layers, &items, well_known.len() as u64)
}
