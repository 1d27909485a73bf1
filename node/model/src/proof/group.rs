//! The keys of one storage item or child trie, and their contribution to the proof.

use super::{settings::ProofSettings, trie};
use crate::{Benchmark, KeyAccess, PovMode, PovRule, StateVersion, StorageItem, Write};

pub const PREFIX_LEN: usize = 2 * trie::NAME_HASH_LEN;
/// Key length assumed in a map of which only the prefix was accessed: two accounts, each after a
/// 16-byte hash.
const ASSUMED_KEY_LEN: u64 = 96;

/// Resolves each item's [`PovMode`].
pub struct PovModeResolver<'a> {
    rules: &'a [PovRule],
    default: PovMode,
}

impl<'a> PovModeResolver<'a> {
    pub fn new(benchmark: &'a Benchmark, settings: &ProofSettings) -> Self {
        Self { rules: &benchmark.pov_rules, default: settings.default_mode }
    }

    /// The mode of an item that no rule names.
    pub fn get_general_mode(&self) -> PovMode {
        self.find_rule_mode(None, None).unwrap_or(self.default)
    }

    fn resolve_mode(&self, item: Option<&StorageItem>) -> PovMode {
        let named = item.and_then(|item| self.find_named_mode(item));
        match named.unwrap_or_else(|| self.get_general_mode()) {
            PovMode::MaxEncodedLen if item.and_then(|i| i.max_size).is_none() => PovMode::Measured,
            mode => mode,
        }
    }

    /// Whether a rule requires `MaxEncodedLen` of the group's item, which has no maximum length.
    ///
    /// The benchmark's general rule does not apply to whitelisted keys: the SDK never checks
    /// those, so authors have had no reason to name them.
    pub fn lacks_max_size(&self, group: &KeyGroup) -> bool {
        let Some(item) = group.item.filter(|item| item.max_size.is_none()) else { return false };
        let general =
            self.find_rule_mode(None, None).filter(|_| group.keys.iter().any(|k| !k.whitelisted));
        self.find_named_mode(item).or(general) == Some(PovMode::MaxEncodedLen)
    }

    fn find_named_mode(&self, item: &StorageItem) -> Option<PovMode> {
        let pallet = Some(item.pallet.as_str());
        self.find_rule_mode(pallet, Some(&item.name)).or_else(|| self.find_rule_mode(pallet, None))
    }

    fn find_rule_mode(&self, pallet: Option<&str>, storage: Option<&str>) -> Option<PovMode> {
        let is_match =
            |r: &&PovRule| r.pallet.as_deref() == pallet && r.storage.as_deref() == storage;
        self.rules.iter().find(is_match).map(|rule| rule.mode)
    }
}

/// The keys under one storage prefix, or in one child trie.
pub struct KeyGroup<'a> {
    /// In order, and never empty.
    pub keys: &'a [KeyAccess],
    pub item: Option<&'a StorageItem>,
    pub mode: PovMode,
}

impl<'a> KeyGroup<'a> {
    pub fn split_keys(
        keys: &'a [KeyAccess],
        storage: &'a [StorageItem],
        modes: &'a PovModeResolver<'a>,
    ) -> impl Iterator<Item = Self> {
        let is_same_group = |a: &KeyAccess, b: &KeyAccess| {
            a.child == b.child && get_key_prefix(a) == get_key_prefix(b)
        };
        keys.chunk_by(is_same_group).map(move |keys| {
            let prefix = get_key_prefix(&keys[0]);
            let item = storage.iter().find(|item| !prefix.is_empty() && item.prefix == prefix);
            Self { keys, item, mode: modes.resolve_mode(item) }
        })
    }

    pub fn get_child(&self) -> &'a [u8] {
        &self.keys[0].child
    }

    pub fn get_prefix(&self) -> &'a [u8] {
        get_key_prefix(&self.keys[0])
    }

    /// `None` in a child trie and for a key too short to be a pallet's, such as `:code`.
    pub fn get_pallet_prefix(&self) -> Option<&'a [u8]> {
        let prefix = self.get_prefix();
        (prefix.len() == PREFIX_LEN).then(|| &prefix[..trie::NAME_HASH_LEN])
    }

    pub fn has_deletion(&self) -> bool {
        self.keys.iter().any(is_deleted)
    }

    pub fn sum_read_bytes(&self) -> u64 {
        self.keys.iter().filter(|k| k.read).filter_map(|k| k.value_len).map(u64::from).sum()
    }

    /// The bytes of its keys after the prefix and of their values, in the benchmark's state.
    pub fn sum_entry_bytes(&self) -> u64 {
        let measure = |k: &KeyAccess| Some(self.get_suffix_len(k) + u64::from(k.value_len?));
        self.keys.iter().filter_map(measure).sum()
    }

    /// Whether a lookup can end at another item's leaf, or a deletion can merge with one.
    pub fn reaches_sibling_item(&self, settings: &ProofSettings) -> bool {
        let entries = self.count_entries(settings);
        let deleted_count = self.keys.iter().filter(|key| is_deleted(key)).count() as u64;
        deleted_count >= entries
            || (entries == 1 && self.keys.iter().any(|k| k.value_len.is_none()))
    }

    /// The size of the nodes at and below the root of the item or child trie.
    pub fn compute_size(&self, settings: &ProofSettings) -> u64 {
        let entries = self.count_entries(settings);
        let version = settings.state_version;
        let unread_leaf = self.compute_unread_leaf_size(entries, version);
        let (mut lookups, mut present, mut iterations) = (0, 0, 0u64);
        let mut size = (self.keys.len() as u64 - 1) * trie::SPLIT_SIZE;
        // The common key prefix of the iteration in progress, if any.
        let mut iteration_prefix: Option<&[u8]> = None;
        for access in self.keys {
            size +=
                self.compute_read_leaf_size(access, entries, version).unwrap_or(0).max(unread_leaf);
            let exists = access.value_len.is_some();
            present += u64::from(exists);
            // Iteration returns the adjacent key, so it needs no new path.
            if !(exists && iteration_prefix.is_some_and(|prefix| access.key.starts_with(prefix))) {
                iteration_prefix = Some(if exists { &[] } else { &access.key[..] });
                lookups += 1;
                iterations += u64::from(access.stepped);
                // A branch that is left with one child merges with it. A storage value's sibling
                // is another item, perhaps the root of a map.
                if is_deleted(access) {
                    size += if entries > 1 { unread_leaf } else { trie::FULL_BRANCH_SIZE };
                }
            }
            iteration_prefix = iteration_prefix.filter(|_| access.stepped);
        }
        size += trie::compute_paths_size(entries, lookups, present);
        if iterations > 0 {
            // An iteration's last step reaches a key past its range. That is nearly always under
            // the same or the next branch, but one iteration may cross the whole map or leave it.
            size += trie::compute_paths_size(self.get_max_map_size(settings).max(entries), 1, 1);
            size += (iterations - 1) * trie::FULL_BRANCH_SIZE + iterations * unread_leaf;
        }
        size
    }

    fn get_max_map_size(&self, settings: &ProofSettings) -> u64 {
        let own_size = settings.child_trie_size.filter(|_| !self.get_child().is_empty());
        own_size.unwrap_or(settings.map_size).into()
    }

    fn count_entries(&self, settings: &ProofSettings) -> u64 {
        let is_map =
            || self.keys.iter().any(|k| k.stepped || k.key.len() > self.get_prefix().len());
        match self.item.map(|item| item.max_values) {
            Some(Some(declared)) => declared.into(),
            None if self.get_child().is_empty() && !is_map() => 1,
            _ => self.get_max_map_size(settings),
        }
    }

    /// The leaf of an entry whose value is not read. In state version 0 it holds that value.
    fn compute_unread_leaf_size(&self, entries: u64, version: StateVersion) -> u64 {
        let key = match self.keys.iter().map(|access| self.get_suffix_len(access)).max() {
            Some(0) if entries > 1 => ASSUMED_KEY_LEN,
            max_len => max_len.unwrap_or_default(),
        };
        if version == StateVersion::V0 {
            let measured = match self.keys.iter().filter_map(get_max_value_len).max() {
                Some(length) => key + u64::from(length),
                // Only absent keys were looked up, and each can end at another entry's leaf.
                None => self.get_max_size().filter(|_| entries > 1).unwrap_or(key + trie::HASH_LEN),
            };
            return trie::compute_leaf_size(measured.max(self.get_charged_size()));
        }
        let max_leaf_size = self.get_max_size().map_or(u64::MAX, trie::compute_leaf_size);
        trie::compute_hashed_leaf_size(key).min(max_leaf_size)
    }

    /// The leaf and value of a key that is read. In mode `MaxEncodedLen` an absent key counts too,
    /// since it may exist on a live chain.
    fn compute_read_leaf_size(
        &self,
        access: &KeyAccess,
        entries: u64,
        version: StateVersion,
    ) -> Option<u64> {
        let only_seeks = access.stepped && access.value_len.is_none() && entries > 1;
        if !access.read || only_seeks {
            return None;
        }
        let measured = self.get_suffix_len(access) + u64::from(access.value_len.unwrap_or(0));
        Some(trie::compute_read_leaf_size(measured.max(self.get_charged_size()), version))
    }

    /// The item's `max_size` in mode `MaxEncodedLen`, and otherwise 0.
    fn get_charged_size(&self) -> u64 {
        self.get_max_size().filter(|_| self.mode == PovMode::MaxEncodedLen).unwrap_or(0)
    }

    fn get_max_size(&self) -> Option<u64> {
        self.item?.max_size.map(u64::from)
    }

    fn get_suffix_len(&self, access: &KeyAccess) -> u64 {
        (access.key.len() - self.get_prefix().len()) as u64
    }
}

/// Empty in a child trie, whose keys have no fixed form.
fn get_key_prefix(access: &KeyAccess) -> &[u8] {
    if access.child.is_empty() { &access.key[..access.key.len().min(PREFIX_LEN)] } else { &[] }
}

/// The length of the value before or after the timed part, whichever is greater.
fn get_max_value_len(access: &KeyAccess) -> Option<u32> {
    let written = match access.write {
        Some(Write::Set(length)) => Some(length),
        _ => None,
    };
    written.max(access.value_len)
}

fn is_deleted(access: &KeyAccess) -> bool {
    access.write == Some(Write::Delete)
}
