//! State version 0 stores each value inline, so a proof holds the value of every node in it, also
//! of a sibling or an ancestor of the keys that were touched.

use super::group::{KeyGroup, PREFIX_LEN};
use super::{settings::ProofSettings, trie};
use crate::{StateVersion, StorageItem};
use std::collections::BTreeSet;

/// The leaves of other items that the accesses of `groups` can load, at their maximum length.
pub(super) fn sum_adjacent_leaves(
    groups: &[KeyGroup],
    storage: &[StorageItem],
    settings: &ProofSettings,
) -> u64 {
    if settings.state_version != StateVersion::V0 {
        return 0;
    }
    let compute_max_leaf = |items: Vec<&StorageItem>| {
        let max_size = items.iter().filter_map(|item| item.max_size).max();
        max_size.map_or(0, |size| trie::compute_leaf_size(size.into()))
    };
    let mut size = 0;
    for group in groups.iter().filter(|group| group.get_child().is_empty()) {
        if group.reaches_sibling_item(settings) {
            size += compute_max_leaf(list_siblings(group.get_prefix(), storage));
        }
        if group.keys.iter().any(|key| key.stepped) {
            size += compute_max_leaf(list_successors(group.get_prefix(), storage));
        }
    }
    size
}

/// The part of a measured proof that is not in the touched entries. It contains the values that no
/// declaration bounds: unbounded adjacent items, and keys that are a prefix of a touched key.
pub(super) fn measure_untouched_bytes<'a>(
    proof_size: u32,
    groups: impl Iterator<Item = &'a KeyGroup<'a>>,
) -> u64 {
    u64::from(proof_size).saturating_sub(groups.map(KeyGroup::sum_entry_bytes).sum())
}

/// The prefixes of the items that [`sum_adjacent_leaves`] considers for `keys` of the main trie.
pub(crate) fn collect_adjacent_items<'a>(
    keys: impl Iterator<Item = &'a [u8]>,
    storage: &'a [StorageItem],
) -> BTreeSet<&'a [u8]> {
    let prefixes: BTreeSet<&[u8]> = keys.map(|key| &key[..key.len().min(PREFIX_LEN)]).collect();
    let list_adjacent =
        |prefix| [list_siblings(prefix, storage), list_successors(prefix, storage)].concat();
    prefixes.into_iter().flat_map(list_adjacent).map(|item| item.prefix.as_slice()).collect()
}

/// The other storage values of the pallet. The root of a full map is a branch, without a value.
fn list_siblings<'a>(prefix: &[u8], storage: &'a [StorageItem]) -> Vec<&'a StorageItem> {
    let Some(pallet) = prefix.get(..trie::NAME_HASH_LEN) else { return Vec::new() };
    let is_sibling = |item: &&StorageItem| item.prefix.starts_with(pallet) && item.prefix != prefix;
    storage.iter().filter(is_sibling).filter(|item| is_value(item)).collect()
}

/// The items where an iteration over `prefix` can end: those that follow it, up to the first map.
/// Any storage value before that map may be absent.
fn list_successors<'a>(prefix: &[u8], storage: &'a [StorageItem]) -> Vec<&'a StorageItem> {
    let following = || storage.iter().filter(|item| item.prefix.as_slice() > prefix);
    let first_map = following().filter(|item| !is_value(item)).map(|item| &item.prefix).min();
    following().filter(|item| first_map.is_none_or(|last| item.prefix <= *last)).collect()
}

fn is_value(item: &StorageItem) -> bool {
    item.max_values == Some(1)
}
