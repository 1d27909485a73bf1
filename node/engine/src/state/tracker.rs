//! Counts a timed part's storage work as the SDK does, but keeps whole keys and value lengths,
//! and exempts a whitelisted key only from the accesses that the overhead weights pay for.

use crate::CoveredKeys;
use sp_core::storage::{ChildInfo, TrackedStorageKey};
use sp_state_machine::Backend;
use std::{
    collections::{BTreeMap, BTreeSet},
    mem::take,
};
use weighbridge_model::{Counts, KeyAccess, Write};
use weighbridge_state::{Changes, Location, Snapshot};

/// The kind of a backend access.
#[derive(Clone, Copy)]
pub enum Access {
    Read,
    /// A read that also looks up the next key.
    Step,
    /// The start of an iteration, which looks up the next key but counts as no read.
    Seek,
    Write(Write),
}

pub struct Tracker {
    initial_state: Snapshot,
    whitelist: BTreeSet<Location>,
    /// Appended to in the timed part, and aggregated after it.
    accesses: Vec<(Location, Access)>,
}

impl Tracker {
    pub fn new(initial_state: Snapshot, whitelist: &[TrackedStorageKey]) -> Self {
        let whitelist = whitelist
            .iter()
            .map(|entry| (entry.child_trie_key.clone().unwrap_or_default(), entry.key.clone()))
            .collect();
        Self { initial_state, whitelist, accesses: Vec::new() }
    }

    pub fn record_access(&mut self, child: &[u8], key: &[u8], access: Access) {
        self.accesses.push(((child.to_vec(), key.to_vec()), access));
    }

    pub fn record_writes(&mut self, changes: &Changes) {
        for (child, key, value) in changes.iter() {
            let write = value.map_or(Write::Delete, |value| Write::Set(value.len() as u32));
            self.record_access(child, key, Access::Write(write));
        }
    }

    /// All counts except the proof size, which the runtime reports.
    pub fn into_counts(self, covered: &CoveredKeys) -> Counts {
        let mut counts_by_key = BTreeMap::<Location, KeyCounts>::new();
        for (location, access) in self.accesses {
            counts_by_key.entry(location).or_default().add(access);
        }
        let sender = find_sender(&counts_by_key, &self.whitelist, covered).cloned();
        let initial_state = self.initial_state.open_cold_trie(None);
        let mut counts = Counts::default();
        for (location, mut counted) in counts_by_key {
            let whitelisted = self.whitelist.contains(&location);
            let is_exempt = |keys: &BTreeSet<Location>| {
                whitelisted && (keys.contains(&location) || sender.as_ref() == Some(&location))
            };
            let mut exempt = KeyCounts::default();
            if is_exempt(&covered.reads) {
                exempt.read_count = take(&mut counted.read_count);
            }
            if is_exempt(&covered.writes) {
                exempt.write_count = take(&mut counted.write_count);
                exempt.last_write = counted.last_write.take();
            }
            counts.reads += counted.read_count.min(1);
            counts.repeat_reads += counted.read_count.saturating_sub(1);
            counts.writes += counted.write_count.min(1);
            counts.repeat_writes += counted.write_count.saturating_sub(1);

            let (child, key) = location;
            let value = match child.as_slice() {
                [] => initial_state.storage(&key),
                name => initial_state.child_storage(&ChildInfo::new_default(name), &key),
            };
            let value = value.expect("a snapshot holds every node of its trie");
            let value_len = value.map(|value| value.len() as u32);
            let template = KeyAccess { child, key, value_len, whitelisted, ..Default::default() };
            counts.keys.extend(counted.create_access(&template));
            counts.exempt_keys.extend(exempt.create_access(&template));
        }
        counts
    }
}

/// The accesses of one key.
#[derive(Default, PartialEq)]
struct KeyCounts {
    read_count: u32,
    write_count: u32,
    last_write: Option<Write>,
    /// Never exempt: a block that reads a key does not look up the next one.
    stepped: bool,
}

impl KeyCounts {
    fn add(&mut self, access: Access) {
        self.stepped |= matches!(access, Access::Step | Access::Seek);
        match access {
            Access::Read | Access::Step => self.read_count += 1,
            Access::Seek => {}
            Access::Write(write) => {
                self.write_count += 1;
                self.last_write = Some(write);
            }
        }
    }

    fn create_access(&self, template: &KeyAccess) -> Option<KeyAccess> {
        (*self != Self::default()).then(|| KeyAccess {
            read: self.read_count > 0,
            stepped: self.stepped,
            write: self.last_write,
            ..template.clone()
        })
    }
}

/// A transaction has one sender, so of several whitelisted accounts only the most used is exempt.
fn find_sender<'a>(
    counts_by_key: &'a BTreeMap<Location, KeyCounts>,
    whitelist: &BTreeSet<Location>,
    covered: &CoveredKeys,
) -> Option<&'a Location> {
    let prefix = covered.sender_prefix.as_ref()?;
    let accounts = counts_by_key.iter().filter(|(location @ (child, key), _)| {
        child.is_empty()
            && key.starts_with(prefix)
            && whitelist.contains(*location)
            && !covered.writes.contains(*location)
    });
    let sender = accounts
        .max_by_key(|(_, key_counts)| (key_counts.write_count > 0, key_counts.read_count > 0));
    sender.map(|(location, _)| location)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::state::State;
    use sp_state_machine::IterArgs;
    use std::sync::Arc;

    const WRITE: Access = Access::Write(Write::Set(1));

    /// Every key is whitelisted, except `plain`.
    fn count_accesses(accesses: &[(&str, Access)]) -> Counts {
        let locate = |key: &str| (Vec::new(), key.as_bytes().to_vec());
        let covered = CoveredKeys {
            reads: ["read", "written", "plain"].map(locate).into(),
            writes: ["written", "plain"].map(locate).into(),
            sender_prefix: Some(b"account".into()),
        };
        let keys = accesses.iter().map(|(key, _)| *key).filter(|key| *key != "plain");
        let whitelist: Vec<_> = keys.map(|key| TrackedStorageKey::new(key.into())).collect();
        let mut tracker = Tracker::new(Snapshot::default(), &whitelist);
        accesses
            .iter()
            .for_each(|(key, access)| tracker.record_access(&[], key.as_bytes(), *access));
        tracker.into_counts(&covered)
    }

    #[test]
    fn a_whitelisted_access_is_exempt_only_if_the_block_makes_it() {
        for (key, expected) in
            [("written", (0, 0)), ("read", (0, 1)), ("other", (1, 1)), ("plain", (1, 1))]
        {
            let counts = count_accesses(&[(key, Access::Read), (key, WRITE)]);
            assert_eq!((counts.reads, counts.writes), expected, "{key}");
            assert_eq!(counts.keys.len(), usize::from(expected != (0, 0)), "{key}");
            assert_eq!(counts.exempt_keys.len(), usize::from(expected != (1, 1)), "{key}");
            assert!(counts.keys.iter().all(|access| access.whitelisted == (key != "plain")));
        }
    }

    #[test]
    fn only_one_whitelisted_account_is_the_sender() {
        let counts = count_accesses(&[
            ("account 1", Access::Read),
            ("account 1", WRITE),
            ("account 2", Access::Read),
        ]);
        assert_eq!((counts.reads, counts.writes), (1, 0));
        assert_eq!(counts.exempt_keys[0].key, b"account 1");
    }

    #[test]
    fn an_iteration_counts_each_key_that_it_returns_and_no_read_for_its_prefix() {
        let main = ["a", "map1", "map2", "z"].map(|key| (key.into(), Some(vec![7; 3]))).into();
        let snapshot = Snapshot::default().with_changes(&Changes { main, children: Vec::new() });
        let state = State::with_read_tracking(&Arc::default(), &snapshot);
        let create_arguments = || {
            let mut arguments = IterArgs::default();
            arguments.prefix = Some(b"map");
            arguments
        };
        assert_eq!(state.keys(create_arguments()).unwrap().count(), 2);
        assert_eq!(state.pairs(create_arguments()).unwrap().count(), 2);
        assert_eq!(state.next_storage_key(b"a").unwrap().unwrap(), b"map1");

        let counts = state.take_counts().unwrap();
        assert_eq!((counts.reads, counts.repeat_reads, counts.writes), (3, 2, 0));
        let actual: Vec<_> = (counts.keys.iter())
            .map(|it| (str::from_utf8(&it.key).unwrap(), it.read, it.stepped, it.value_len))
            .collect();
        let expected = [
            ("a", true, true, Some(3)),
            ("map", false, true, None),
            ("map1", true, true, Some(3)),
            ("map2", true, true, Some(3)),
        ];
        assert_eq!(actual, expected);
    }

    #[test]
    fn a_step_from_an_exempt_key_stays_in_the_proof() {
        let counts = count_accesses(&[("read", Access::Step)]);
        assert_eq!((counts.reads, counts.keys[0].stepped), (0, true));
    }
}
