use crate::{
    database::Column, fill::build_padded_state, generated::generate_accounts,
    page_cache::get_device_read_bytes, *,
};
use rand::{RngExt, SeedableRng};
use sp_core::{
    Blake2Hasher,
    storage::{ChildInfo, Storage, StorageChild},
};
use sp_state_machine::{Backend, InMemoryBackend, read_proof_check};
use std::collections::{BTreeMap, BTreeSet};
use weighbridge_state::StateHasher;

type Pairs = BTreeMap<Vec<u8>, Vec<u8>>;

fn create_small_plan() -> Plan {
    Plan { min_key_count: 0, warmup: 0, repeat: 1, batch_size: 50, ..Plan::default() }
}

fn create_map(prefix: &[u8], key_count: u32) -> Pairs {
    let create_key = |n: u32| [prefix, &sp_crypto_hashing::twox_64(&n.to_le_bytes())].concat();
    (0..key_count).map(|n| (create_key(n), vec![n as u8; n as usize % 70])).collect()
}

fn create_storage(top: Pairs, child_data: Pairs) -> Storage {
    let child = StorageChild { data: child_data, child_info: ChildInfo::new_default(b"c") };
    Storage { top, children_default: [(b"c".to_vec(), child)].into() }
}

fn create_genesis(top: Pairs) -> Source {
    Source::Genesis(Storage { top, ..Storage::default() })
}

#[test]
fn the_default_state_has_the_map_size_that_proofs_assume() {
    let map_size = weighbridge_model::proof::ProofSettings::default().map_size;
    assert_eq!(Plan::default().min_key_count, u64::from(map_size));
}

#[test]
fn a_generated_state_has_the_root_that_the_sdk_computes() {
    for (&kind, state_version) in
        DatabaseKind::SUPPORTED.iter().flat_map(|kind| [(kind, 0), (kind, 1)])
    {
        for key_count in [1, 2, 3_000] {
            let plan = Plan { state_version, ..create_small_plan() };
            let state = State::open(kind, &Source::Generated(key_count), &plan).unwrap();
            let accounts: Vec<_> = generate_accounts(key_count, plan.seed).collect();
            let delta = accounts.iter().map(|(key, value)| (&key[..], Some(&value[..])));
            let empty = sp_state_machine::new_in_mem::<Blake2Hasher>();
            assert_eq!(state.root, empty.storage_root(delta, plan.get_state_version()).0);
            let trie = state.create_trie(false);
            assert!(
                accounts.iter().all(|(key, value)| trie.storage(key) == Ok(Some(value.into())))
            );
        }
    }
}

/// Compares prefixed keys, which RocksDB uses. Short keys give inline nodes and branch values.
#[test]
fn a_padded_state_has_the_nodes_that_the_sdk_computes() {
    for seed in 0..200 {
        let mut rng = rand_chacha::ChaCha8Rng::seed_from_u64(seed);
        let mut generate_pairs = || -> Pairs {
            let (pair_count, key_bytes) = (rng.random_range(1..30), [0x00, 0x01, 0x26, 0xaa]);
            let generate_pair = |_| {
                let key = (0..rng.random_range(0..5)).map(|_| key_bytes[rng.random_range(0..4)]);
                (key.collect(), vec![rng.random(); rng.random_range(0..50)])
            };
            (0..pair_count).map(generate_pair).collect()
        };
        let mut storage = create_storage(generate_pairs(), generate_pairs());
        let plan = Plan { state_version: seed as u8 % 2, seed, ..create_small_plan() };
        let original = InMemoryBackend::<StateHasher>::from((storage.clone(), Default::default()));
        let mut nodes = Pairs::new();
        let root = build_padded_state(&original, seed % 7, &plan, &mut |hash, prefix, node| {
            nodes.insert(DatabaseKind::RocksDb.get_node_key(hash, prefix), node);
            Ok(())
        });

        let accounts = generate_accounts(seed % 7, seed);
        storage.top.extend(accounts.map(|(key, value)| (key.into(), value.into())));
        let expected = InMemoryBackend::<StateHasher>::from((storage, plan.get_state_version()));
        assert_eq!(&root.unwrap(), expected.root(), "seed {seed}");
        let expected_nodes = expected.into_storage().drain().into_iter();
        let expected_nodes =
            expected_nodes.filter(|(_, (_, reference_count))| *reference_count > 0);
        assert_eq!(
            nodes,
            expected_nodes.map(|(key, (node, _))| (key, node)).collect(),
            "seed {seed}"
        );
    }
}

#[test]
fn a_small_state_is_sampled_completely_with_its_child_tries() {
    let mut top = create_map(b"map", 200);
    // Inline nodes, and a key that is a prefix of others.
    top.extend([b"m".to_vec(), b"ma".into(), b"mb".into()].map(|key| (key, vec![1])));
    let source = Source::Genesis(create_storage(top.clone(), create_map(b"", 40)));
    for &kind in DatabaseKind::SUPPORTED {
        let mut state = State::open(kind, &source, &create_small_plan()).unwrap();
        assert_eq!(state.sample_keys(&create_small_plan()).unwrap().count_keys(), 204);
        let plan = Plan { include_child_tries: true, ..create_small_plan() };
        let sample = state.sample_keys(&plan).unwrap();
        let main_keys = sample.keys.iter().filter(|key| key.child.is_none()).map(|key| &key.key);
        assert_eq!(main_keys.collect::<BTreeSet<_>>(), top.keys().collect());
        assert_eq!((sample.count_keys(), sample.population), (243, 243));
        assert_eq!(state.time_reads(&sample, &plan).unwrap().len(), 243);
        assert_eq!(state.time_writes(&sample, &plan).unwrap().len(), 5);
    }
}

#[test]
fn sampling_is_uniform_across_maps_of_different_sizes() {
    let mut top = create_map(b"large", 18_000);
    (0..100u8).for_each(|map| top.extend(create_map(&[map], 20)));
    // With `include_child_tries`, the population is estimated and not counted.
    let plan = Plan { max_sample_size: 2_500, include_child_tries: true, ..create_small_plan() };
    let state = State::open(DatabaseKind::ParityDb, &create_genesis(top), &plan).unwrap();
    let samples = (0..20).map(|seed| state.sample_keys(&Plan { seed, ..plan.clone() }));
    let samples: Vec<Sample> = samples.map(Result::unwrap).collect();
    let keys = samples.iter().flat_map(|sample| &sample.keys);
    let large_map_count = keys.filter(|key| key.key.starts_with(b"large")).count();
    assert!((44_000..46_000).contains(&large_map_count), "{large_map_count}, expected 45,000");
    let population = samples.iter().map(|sample| sample.population).sum::<u64>() / 20;
    assert!((19_000..21_000).contains(&population), "{population}");
}

#[test]
fn writes_change_neither_the_state_nor_the_sample() {
    let read_pairs = |state: &State| {
        state.create_trie(false).pairs(Default::default()).unwrap().collect::<Vec<_>>()
    };
    let list_keys =
        |sample: &Sample| sample.keys.iter().map(|it| it.key.clone()).collect::<Vec<_>>();
    for &kind in DatabaseKind::SUPPORTED {
        let plan = Plan { max_sample_size: 300, repeat: 3, ..create_small_plan() };
        let mut state = State::open(kind, &create_genesis(create_map(b"", 1_000)), &plan).unwrap();
        let (pairs_before, sample) = (read_pairs(&state), state.sample_keys(&plan).unwrap());
        assert_eq!(state.time_writes(&sample, &plan).unwrap().len(), 18);
        state.wait_until_idle().unwrap();
        assert_eq!(read_pairs(&state), pairs_before);
        assert_eq!(list_keys(&state.sample_keys(&plan).unwrap()), list_keys(&sample));
    }
}

#[test]
fn a_commit_stores_the_new_state_and_a_proof_verifies() {
    let plan = create_small_plan();
    for &kind in DatabaseKind::SUPPORTED {
        let mut state = State::open(kind, &Source::Generated(500), &plan).unwrap();
        let key = &state.sample_keys(&plan).unwrap().keys[0];
        let proof = state.prove_key(key).unwrap();
        let proven = read_proof_check::<Blake2Hasher, _>(state.root, proof, [&key.key]).unwrap();
        assert_eq!(proven[&key.key], key.read_value(&state.create_trie(false)).ok());

        let (trie, database) = (state.create_trie(false), &state.get_store().database);
        let changes = state.compute_changes(&trie, &[(key, Some(vec![7; 80]))], &plan);
        let delta = [(&key.key[..], Some(&[7; 80][..]))].into_iter();
        let root = trie.storage_root(delta, plan.get_state_version()).0;
        assert_eq!(database.get_value(Column::State, root.as_bytes()).unwrap(), None);
        database.commit_to_log(changes).unwrap();
        drop(trie);
        state.root = root;
        assert_eq!(key.read_value(&state.create_trie(false)).unwrap(), [7; 80]);
    }
}

/// ParityDB applies a removal only in its log thread, so a visible removal has been logged.
#[test]
fn a_timed_commit_is_logged_and_a_batch_starts_with_no_queued_commit() {
    let plan = Plan { batch_size: 1, ..create_small_plan() };
    let keys: Vec<_> =
        (0..5_000u32).map(|n| sp_crypto_hashing::blake2_256(&n.to_le_bytes())).collect();
    let create_changes =
        |node: Option<Vec<u8>>| keys.iter().map(|key| (key.to_vec(), node.clone())).collect();
    for &kind in DatabaseKind::SUPPORTED {
        let mut state = State::open(kind, &Source::Generated(3), &plan).unwrap();
        let sample = state.sample_keys(&plan).unwrap();
        let result = state.run_rounds::<()>(&sample, &plan, |state, _, _| {
            let database = &state.get_store().database;
            assert_eq!(database.get_value(Column::State, &keys[4_999])?, None);
            database.commit_batch(create_changes(Some(vec![1])))?;
            database.commit_to_log(create_changes(None))?;
            assert_eq!(database.get_value(Column::State, &keys[4_999])?, None);
            database.commit_batch(create_changes(Some(vec![1])))?;
            database.commit_batch(create_changes(None))
        });
        result.unwrap();
    }
}

#[test]
fn only_a_cold_cache_reads_from_the_device_in_every_batch() {
    // The system's temporary directory may be a tmpfs.
    let scratch = std::env::current_exe().unwrap().parent().unwrap().to_owned();
    for (&kind, cold_cache) in
        DatabaseKind::SUPPORTED.iter().flat_map(|kind| [(kind, false), (kind, true)])
    {
        let plan = Plan { scratch: scratch.clone(), cold_cache, warmup: 1, ..create_small_plan() };
        let source = Source::Generated(150);
        plan.check_state(kind, &source).unwrap();
        let mut state = State::open(kind, &source, &plan).unwrap();
        let sample = state.sample_keys(&plan).unwrap();
        let has_read_device = state.run_rounds(&sample, &plan, |state, batch, results| {
            let (trie, bytes_before) = (state.create_trie(false), get_device_read_bytes()?);
            batch.iter().try_for_each(|key| key.read_value(&trie).map(drop))?;
            results.push(get_device_read_bytes()? > bytes_before);
            Ok(())
        });
        // Under memory pressure, the kernel may evict a page of a warm database too.
        assert_eq!(has_read_device.unwrap() == [true; 3], cold_cache);
    }
}

#[test]
fn only_a_trie_cache_serves_reads_without_the_database() {
    for trie_cache_bytes in [None, Some(1 << 20)] {
        let plan = Plan { trie_cache_bytes, ..create_small_plan() };
        let mut state = State::open(DatabaseKind::ParityDb, &Source::Generated(10), &plan).unwrap();
        let sample = state.sample_keys(&plan).unwrap();
        let root_removal = vec![(state.root.as_bytes().into(), None)];
        state.get_store().database.commit_to_log(root_removal).unwrap();
        assert_eq!(state.time_reads(&sample, &plan).is_ok(), trie_cache_bytes.is_some());
    }
}

#[test]
fn insufficient_disk_space_or_memory_is_detected_before_filling() {
    let get_error = |source, plan: Plan| {
        plan.check_state(DatabaseKind::ParityDb, &source).unwrap_err().to_string()
    };
    assert!(get_error(Source::Generated(1 << 50), create_small_plan()).contains("free disk space"));
    let plan = Plan { min_key_count: 1 << 50, ..create_small_plan() };
    assert!(get_error(create_genesis(Pairs::new()), plan).contains("free disk space"));
    let plan = Plan { max_sample_size: 1 << 40, ..create_small_plan() };
    assert!(get_error(Source::Generated(1), plan).contains("of memory"));
}
