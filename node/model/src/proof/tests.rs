use super::*;
use crate::{BenchmarkId, KeyAccess, Outcome, PointResult, PovRule, Write};

fn create_item(
    pallet: u8,
    name: u8,
    max_values: Option<u32>,
    max_size: Option<u32>,
) -> StorageItem {
    let prefix = [[pallet; 16], [name; 16]].concat();
    StorageItem {
        pallet: format!("P{pallet}"),
        name: format!("S{name}"),
        prefix,
        max_values,
        max_size,
    }
}

fn create_storage() -> Vec<StorageItem> {
    vec![
        create_item(1, 1, None, Some(1_000)),
        create_item(1, 2, None, None),
        create_item(2, 1, Some(1), Some(50_000)),
    ]
}

fn create_read(item: usize, index: u32, value_len: u32) -> KeyAccess {
    let mut key = create_storage()[item].prefix.clone();
    if create_storage()[item].max_values != Some(1) {
        key.extend(index.to_be_bytes());
    }
    KeyAccess { key, read: true, value_len: Some(value_len), ..Default::default() }
}

fn create_counts(proof_size: u32, keys: impl IntoIterator<Item = KeyAccess>) -> Counts {
    Counts { proof_size, keys: keys.into_iter().collect(), ..Default::default() }
}

type Rule = (Option<&'static str>, Option<&'static str>, PovMode);

fn create_benchmark(rules: &[Rule]) -> Benchmark {
    let rule = |&(pallet, storage, mode): &Rule| PovRule {
        pallet: pallet.map(Into::into),
        storage: storage.map(Into::into),
        mode,
    };
    Benchmark {
        id: BenchmarkId { pallet: "p".into(), instance: "P".into(), name: "b".into() },
        components: Vec::new(),
        pov_rules: rules.iter().map(rule).collect(),
    }
}

fn compute_size(counts: &Counts, rules: &[Rule]) -> u64 {
    compute_bound(counts, &create_benchmark(rules), &create_storage(), &ProofSettings::default()).0
}

fn summarize_points(points: &[Counts]) -> Vec<StorageUse> {
    summarize_storage(points, &create_benchmark(&[]), &create_storage(), &ProofSettings::default())
}

#[test]
fn no_storage_costs_nothing() {
    assert_eq!(compute_size(&Counts::default(), &[]), 0);
}

#[test]
fn every_item_counts_and_shared_nodes_count_once() {
    let (map, value) = (create_read(0, 0, 10), create_read(2, 0, 10));
    let separate = [&map, &value].map(|key| compute_size(&create_counts(0, [key.clone()]), &[]));
    let combined = compute_size(&create_counts(0, [map, value]), &[]);
    assert!(combined > separate[1] + 3_000 && combined < separate[0] + separate[1]);
}

#[test]
fn the_most_specific_rule_decides_how_a_value_counts() {
    let one = create_counts(0, [create_read(2, 0, 100)]);
    let declared = compute_size(&one, &[]);
    let measured = declared - 49_900;
    let all = (None, None, PovMode::Measured);
    let pallet = (Some("P2"), None, PovMode::MaxEncodedLen);
    assert_eq!(compute_size(&one, &[all]), measured);
    assert_eq!(compute_size(&one, &[all, pallet]), declared);
    assert_eq!(
        compute_size(&one, &[all, pallet, (Some("P2"), Some("S1"), PovMode::Measured)]),
        measured
    );
    assert_eq!(compute_size(&one, &[(Some("P1"), Some("S1"), PovMode::Measured)]), declared);
}

#[test]
fn a_value_counts_as_measured_without_a_maximum_or_beyond_it() {
    for item in [0, 1] {
        let [short, long] = [2_000, 9_000]
            .map(|len| compute_size(&create_counts(0, [create_read(item, 0, len)]), &[]));
        assert_eq!(long - short, 7_000);
    }
}

#[test]
fn only_ignored_mode_is_below_the_measured_proof() {
    let heavy = create_counts(900_000, [create_read(0, 0, 10), create_read(2, 0, 40_000)]);
    let elsewhere = [(Some("P9"), None, PovMode::Ignored)];
    assert!(compute_size(&heavy, &elsewhere) >= 900_000);

    let one = [(Some("P2"), Some("S1"), PovMode::Ignored)];
    assert_eq!(compute_size(&heavy, &one), compute_size(&heavy, &[]) - 40_000);
    let all = [(None, None, PovMode::Ignored)];
    assert_eq!(compute_size(&heavy, &all), 0);
}

#[test]
fn more_keys_and_larger_maps_never_cost_less() {
    for entries in [1, 2, 17, 1_000, 65_536, 1_000_000, u32::MAX.into()] {
        let mut before = 0;
        for keys in 1..2_000 {
            let with_leaves = |entries| {
                trie::compute_paths_size(entries, keys, 0)
                    + keys * trie::compute_hashed_leaf_size(0)
            };
            let size = with_leaves(entries);
            assert!(size >= before && size <= with_leaves(entries * 2), "{entries} {keys}");
            before = size;
        }
    }
}

#[test]
fn extreme_settings_do_not_overflow() {
    let keys = create_counts(u32::MAX, (0..30_000).map(|i| create_read(1, i, u32::MAX)));
    for (map_size, additional_trie_layers) in [(0, 0), (u32::MAX, u8::MAX)] {
        let settings = ProofSettings { map_size, additional_trie_layers, ..Default::default() };
        let size = compute_bound(&keys, &create_benchmark(&[]), &create_storage(), &settings);
        assert!(size.0 > 30_000 * u64::from(u32::MAX));
    }
}

#[test]
fn a_child_trie_has_its_own_size() {
    let key = create_counts(0, [KeyAccess { child: vec![7; 32], ..create_read(0, 0, 10) }]);
    let with = |child_trie_size| {
        let settings = ProofSettings { child_trie_size, ..Default::default() };
        compute_bound(&key, &create_benchmark(&[]), &create_storage(), &settings).0
    };
    assert!(with(Some(10)) + 2_000 < with(None));
    assert_eq!(with(Some(1_000_000)), with(None));
}

#[test]
fn the_summary_has_each_items_maximum_in_any_point_order() {
    let written = KeyAccess { write: Some(Write::Delete), ..create_read(2, 0, 1) };
    let mut points = [
        create_counts(0, [create_read(0, 0, 1), written]),
        create_counts(0, (0..5).map(|i| create_read(0, i, 1))),
    ];
    let uses = summarize_points(&points);
    assert_eq!(uses.iter().map(|u| (u.reads, u.writes)).collect::<Vec<_>>(), [(5, 0), (1, 1)]);
    points.reverse();
    assert_eq!(summarize_points(&points), uses);
}

#[test]
fn many_unknown_keys_share_an_entry() {
    let unknown = |n: u8| {
        let key = |i| KeyAccess { key: vec![9, i], read: true, ..Default::default() };
        summarize_points(&[create_counts(0, (0..n).map(key))])
    };
    assert_eq!(unknown(3).len(), 3);
    let [many] = &unknown(100)[..] else { panic!("expected one entry") };
    assert_eq!((&many.target, many.reads), (&Target::Unknown(vec![9]), 100));
}

#[test]
fn state_version_0_charges_the_value_of_a_key_that_is_only_written() {
    let written = KeyAccess { read: false, write: Some(Write::Set(10)), ..create_read(2, 0, 10) };
    let counts = create_counts(0, [written]);
    let settings = ProofSettings::default().with_state_version(StateVersion::V0);
    assert!(
        compute_bound(&counts, &create_benchmark(&[]), &create_storage(), &settings).0 > 50_000
    );
    assert!(compute_size(&counts, &[]) < 2_000);
}

#[test]
fn only_a_rule_that_names_a_whitelisted_item_requires_its_maximum_length() {
    let counts = Some(create_counts(0, [KeyAccess { whitelisted: true, ..create_read(1, 0, 10) }]));
    let outcome = Outcome::Measured(vec![PointResult { point: vec![], counts, samples: vec![] }]);
    let is_failure = |rule| {
        let measurement = Measurement::new(create_benchmark(&[rule]), outcome.clone());
        Measurement { storage: create_storage(), ..measurement }.find_failure().is_some()
    };
    assert!(!is_failure((None, None, PovMode::MaxEncodedLen)));
    assert!(is_failure((Some("P1"), Some("S2"), PovMode::MaxEncodedLen)));
}
