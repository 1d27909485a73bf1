//! Entries for tests.

use crate::{Entry, Provenance, RuntimeIdentity};
use weighbridge_model::*;

const PREFIX: [u8; 32] = [7; 32];

/// For `n` in 0..=10: takes 5 µs + n µs, reads `n` entries of a map and writes one unknown key.
pub fn create_linear_entry(pallet: &str, instance: &str, name: &str) -> Entry {
    let point = |n: u32| {
        let time = Nanos(5_000 + 1_000 * u64::from(n));
        let sample = |index| Sample { time, probe: Nanos(100), first: index == 0 };
        PointResult {
            point: vec![n],
            counts: Some(create_counts(n)),
            samples: (0..20).map(sample).collect(),
        }
    };
    create_entry(pallet, instance, name, Outcome::Measured([0, 2, 5, 8, 10].map(point).into()))
}

/// As [`create_linear_entry`] in state version 0, with an override, rejected points and whitelisted keys.
pub fn create_annotated_entry() -> Entry {
    let mut entry = create_linear_entry("pallet_a", "A", "annotated");
    let measurement = &mut entry.measurement;
    let Outcome::Measured(points) = &mut measurement.outcome else { unreachable!() };
    points.iter_mut().for_each(|point| point.samples.truncate(2));
    let counts = points[1].counts.as_mut().unwrap();
    counts.keys[0].whitelisted = true;
    let exempt = KeyAccess { key: vec![0xcd], read: true, whitelisted: true, ..Default::default() };
    counts.exempt_keys.push(exempt);
    let reject = |n, reason, message: &str| RejectedPoint {
        point: vec![n],
        reason,
        message: message.into(),
    };
    measurement.rejected_points = vec![
        reject(1, RejectionReason::Skip, ""),
        reject(3, RejectionReason::Skip, ""),
        reject(4, RejectionReason::Trap, "too few\nbacktrace"),
    ];
    let counts = Counts { reads: 40, writes: 2, proof_size: 7, ..Counts::default() };
    measurement.overrides = vec![PointOverride { point: vec![9], time: Nanos(50_000), counts }];
    measurement.state_version = StateVersion::V0;
    entry
}

/// An entry whose benchmark trapped at `n` = 10.
pub fn create_failed_entry(pallet: &str, instance: &str, name: &str) -> Entry {
    let message = "out of range".into();
    let failure =
        Failure { point: vec![10], kind: FailureKind::Trap, in_verification: false, message };
    create_entry(pallet, instance, name, Outcome::Failed(failure))
}

/// Counts with `reads` map entries read and one unknown key written.
pub fn create_counts(reads: u32) -> Counts {
    let read = |index: u32| KeyAccess {
        key: [&PREFIX[..], &index.wrapping_mul(0x9e37_79b9).to_be_bytes()].concat(),
        read: true,
        value_len: Some(16),
        ..KeyAccess::default()
    };
    let mut keys: Vec<KeyAccess> = (0..reads).map(read).collect();
    keys.push(KeyAccess { key: vec![0xab], write: Some(Write::Set(4)), ..KeyAccess::default() });
    keys.sort_by(|a, b| a.key.cmp(&b.key));
    Counts { reads, writes: 1, proof_size: 50 * reads, keys, ..Counts::default() }
}

/// An entry with one component `n` in 0..=10 and the given `outcome`.
pub fn create_entry(pallet: &str, instance: &str, name: &str, outcome: Outcome) -> Entry {
    let benchmark = Benchmark {
        id: BenchmarkId { pallet: pallet.into(), instance: instance.into(), name: name.into() },
        components: vec![Component { name: "n".into(), low: 0, high: 10 }],
        pov_rules: Vec::new(),
    };
    let storage = vec![StorageItem {
        pallet: "A".into(),
        name: "Map".into(),
        prefix: PREFIX.into(),
        max_values: None,
        max_size: Some(20),
    }];
    let provenance = Provenance {
        date: "2027-01-04T11:00:00Z".into(),
        args: vec!["weighbridge-node".into(), "benchmark".into()],
        tool_version: "0.1.0".into(),
        build_profile: "release".into(),
        runtime: RuntimeIdentity { hash: "0x1234".into(), name: "example".into(), version: 7 },
        cpu: "Example CPU".into(),
        host_name: "host".into(),
        verified: true,
        ..Provenance::default()
    };
    let measurement = Measurement {
        storage,
        baseline_probe_time: Nanos(100),
        elapsed: Nanos(1),
        ..Measurement::new(benchmark, outcome)
    };
    Entry { measurement, fingerprint: None, provenance }
}

/// The frozen sample of the storage sizes format, version 1.
pub fn read_growth_sample() -> crate::growth::Growth {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/src/growth/format-1.json");
    crate::growth::Growth::read(path.as_ref()).expect("the sample is valid")
}
