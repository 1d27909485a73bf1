//! Whether a stored measurement is still valid. One that cannot be compared is stale.

use super::target::Target;
use crate::error::Result;
use std::fmt;
use weighbridge_model::{
    Benchmark, Fingerprint, Measurement, StateVersion, StorageItem, WorkChange,
};
use weighbridge_results::Entry;

/// Why a benchmark must be measured again, on any machine.
#[derive(Debug, PartialEq)]
pub enum Staleness {
    New,
    Removed,
    Failed,
    PovMode,
    StateVersion,
    StorageBounds(String),
    Work(WorkChange),
    FailsNow,
    NoFingerprint,
}

impl fmt::Display for Staleness {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::New => write!(f, "it has no stored result"),
            Self::Removed => write!(f, "it has a stored result, but was removed or excluded"),
            Self::Failed => write!(f, "it failed when it was last measured"),
            Self::PovMode => write!(f, "its pov_mode changed"),
            Self::StateVersion => write!(f, "the runtime's state version changed"),
            Self::StorageBounds(item) => write!(f, "the bounds of {item} changed"),
            Self::Work(change) => change.fmt(f),
            Self::FailsNow => write!(f, "it fails, so its work cannot be counted"),
            Self::NoFingerprint => write!(f, "its stored result has no fingerprint"),
        }
    }
}

/// For each of `benchmarks`, why its stored result is stale; `None` if it is valid.
pub fn find_staleness(
    target: &Target,
    benchmarks: &[&Benchmark],
) -> Result<Vec<Option<Staleness>>> {
    let session = &target.loaded.session;
    let (mut reasons, mut comparable) = (Vec::new(), Vec::new());
    for (index, benchmark) in benchmarks.iter().enumerate() {
        let stored = target.stored.get(&benchmark.id);
        let reason = find_declaration_change(
            stored,
            benchmark,
            session.get_storage_items(),
            session.get_state_version(),
        );
        comparable.extend(stored.filter(|_| reason.is_none()).map(|entry| (index, entry)));
        reasons.push(reason);
    }
    let measurements: Vec<_> = comparable.iter().map(|(_, entry)| &entry.measurement).collect();
    for ((index, entry), current) in
        comparable.iter().zip(session.compute_fingerprints(&measurements)?)
    {
        reasons[*index] = find_work_change(entry, current.as_ref());
    }
    Ok(reasons)
}

/// Compares all that is known without running the benchmark.
fn find_declaration_change(
    stored: Option<&Entry>,
    benchmark: &Benchmark,
    storage: &[StorageItem],
    state_version: StateVersion,
) -> Option<Staleness> {
    let Some(Entry { measurement, .. }) = stored else {
        return Some(Staleness::New);
    };
    if measurement.find_failure().is_some() {
        return Some(Staleness::Failed);
    }
    if measurement.benchmark.components != benchmark.components {
        return Some(Staleness::Work(WorkChange::Ranges));
    }
    if measurement.benchmark.pov_rules != benchmark.pov_rules {
        return Some(Staleness::PovMode);
    }
    if measurement.state_version != state_version {
        return Some(Staleness::StateVersion);
    }
    let item = find_changed_item(measurement, storage)?;
    Some(Staleness::StorageBounds(format!("{}::{}", item.pallet, item.name)))
}

fn find_work_change(stored: &Entry, current: Option<&Fingerprint>) -> Option<Staleness> {
    match (current, &stored.fingerprint) {
        (Some(new), Some(old)) => new.find_change(old).map(Staleness::Work),
        (None, _) => Some(Staleness::FailsNow),
        (_, None) => Some(Staleness::NoFingerprint),
    }
}

/// An item of `measurement` whose declaration differs in `current`, or a newly declared item that
/// contains one of its keys.
fn find_changed_item<'a>(
    measurement: &'a Measurement,
    current: &'a [StorageItem],
) -> Option<&'a StorageItem> {
    let stored = &measurement.storage;
    stored.iter().find(|item| !current.contains(item)).or_else(|| {
        let keys = measurement.iter_counts().flat_map(|counts| &counts.keys);
        let find_item = |items: &'a [StorageItem], key: &[u8]| {
            items.iter().find(|item| key.starts_with(&item.prefix))
        };
        keys.filter(|access| access.child.is_empty() && find_item(stored, &access.key).is_none())
            .find_map(|access| find_item(current, &access.key))
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use weighbridge_model::{
        BenchmarkId, Component, Counts, KeyAccess, Nanos, Outcome, PointResult, Work,
    };
    use weighbridge_results::Provenance;

    struct CurrentRuntime {
        benchmark: Benchmark,
        fingerprint: Option<Fingerprint>,
        storage: Vec<StorageItem>,
        state_version: StateVersion,
    }

    fn create_item(prefix: u8) -> StorageItem {
        let (pallet, name) = ("A".into(), format!("Item{prefix}"));
        StorageItem { pallet, name, prefix: vec![prefix], max_values: None, max_size: Some(8) }
    }

    /// The stored benchmark read a key of item 1, and a key that belonged to no item.
    fn find_staleness_after(edit: impl FnOnce(&mut CurrentRuntime)) -> Option<Staleness> {
        let benchmark = Benchmark {
            id: BenchmarkId { pallet: "a".into(), instance: "A".into(), name: "b".into() },
            components: vec![Component { name: "n".into(), low: 0, high: 1 }],
            pov_rules: Vec::new(),
        };
        let keys = [1, 2].map(|first| KeyAccess { key: vec![first, 0], ..Default::default() });
        let counts = Some(Counts { keys: keys.into(), ..Default::default() });
        let measurement = Measurement {
            benchmark: benchmark.clone(),
            outcome: Outcome::Measured(vec![PointResult {
                point: vec![1],
                counts,
                samples: vec![],
            }]),
            storage: vec![create_item(1)],
            baseline_probe_time: Nanos(1),
            elapsed: Nanos(1),
            state_version: Default::default(),
            rejected_points: Vec::new(),
            overrides: Vec::new(),
        };
        let fingerprint = Some(Fingerprint(vec![Work { instructions: 100, ..Default::default() }]));
        let mut current = CurrentRuntime {
            benchmark,
            fingerprint: fingerprint.clone(),
            storage: vec![create_item(1)],
            state_version: StateVersion::V1,
        };
        edit(&mut current);
        let stored = Entry { measurement, fingerprint, provenance: Provenance::default() };
        find_declaration_change(
            Some(&stored),
            &current.benchmark,
            &current.storage,
            current.state_version,
        )
        .or_else(|| find_work_change(&stored, current.fingerprint.as_ref()))
    }

    #[test]
    fn only_a_change_that_affects_the_weight_makes_it_stale() {
        let bounds = |name: &str| Some(Staleness::StorageBounds(name.into()));
        assert_eq!(find_staleness_after(|_| {}), None);
        assert_eq!(find_staleness_after(|current| current.storage.push(create_item(3))), None);
        assert_eq!(
            find_staleness_after(|current| current.storage[0].max_size = Some(9)),
            bounds("A::Item1")
        );
        assert_eq!(
            find_staleness_after(|current| current.storage.push(create_item(2))),
            bounds("A::Item2")
        );
        assert_eq!(
            find_staleness_after(|current| current.fingerprint = None),
            Some(Staleness::FailsNow)
        );
        assert_eq!(
            find_staleness_after(|current| current.state_version = StateVersion::V0),
            Some(Staleness::StateVersion)
        );
        let ranges = Some(Staleness::Work(WorkChange::Ranges));
        assert_eq!(
            find_staleness_after(|current| current.benchmark.components[0].high = 2),
            ranges
        );
    }
}
