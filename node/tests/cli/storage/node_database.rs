//! Databases that the SDK's own `sc-client-db` wrote.

use super::{DATABASES, read_value_sizes, run_storage, state::create_version_0_runtime};
use crate::support::Scratch;
use sc_client_api::{
    Backend as _, BlockImportOperation, NewBlockState, StateBackend, TrieCacheContext,
};
use sc_client_db::{Backend, BlocksPruning, DatabaseSettings, DatabaseSource, PruningMode};
use sp_runtime::{
    OpaqueExtrinsic, StateVersion, Storage, generic,
    traits::{BlakeTwo256, Header as _},
};
use std::{collections::BTreeMap, fs, path::PathBuf};

type Header = generic::Header<u32, BlakeTwo256>;
type Block = generic::Block<Header, OpaqueExtrinsic>;
type Hash = <Header as sp_runtime::traits::Header>::Hash;

/// The path that a node uses.
fn get_database_path(directory: &Scratch, database: &str, chain: &str) -> PathBuf {
    let name = if database == "ParityDb" { "paritydb" } else { "db" };
    directory.create_directory(&format!("node/chains/{chain}/{name}/full")).into()
}

fn open_backend(directory: &Scratch, database: &str, chain: &str) -> Backend<Block> {
    let path = get_database_path(directory, database, chain);
    let settings = DatabaseSettings {
        source: match database {
            #[cfg(feature = "rocksdb")]
            "RocksDb" => DatabaseSource::RocksDb { path, cache_size: 1024 },
            _ => DatabaseSource::ParityDb { path },
        },
        trie_cache_maximum_size: None,
        state_pruning: Some(PruningMode::blocks_pruning(1)),
        blocks_pruning: BlocksPruning::KeepFinalized,
        pruning_filters: Vec::new(),
        metrics_registry: None,
    };
    Backend::new(settings, 4096).unwrap()
}

/// 100 new keys, with values of `30 + block` bytes.
fn create_block_pairs(block: u32) -> BTreeMap<Vec<u8>, Vec<u8>> {
    let create_key =
        |n: u32| sp_crypto_hashing::blake2_128(&(100 * block + n).to_le_bytes()).to_vec();
    (0..100).map(|n| (create_key(n), vec![n as u8; 30 + block as usize])).collect()
}

/// Imports blocks 0 to 5 and finalises up to 3. Returns the hash of block 5.
fn import_chain(backend: &Backend<Block>, code: Option<Vec<u8>>) -> Hash {
    let mut parent = Hash::default();
    for number in 0..=5 {
        let (mut import, mut top) =
            (backend.begin_operation().unwrap(), create_block_pairs(number));
        let root = if number == 0 {
            top.extend(code.clone().map(|code| (b":code".to_vec(), code)));
            import
                .set_genesis_state(Storage { top, ..Default::default() }, true, StateVersion::V1)
                .unwrap()
        } else {
            backend.begin_state_operation(&mut import, parent).unwrap();
            let delta = top.iter().map(|(key, value)| (&key[..], Some(&value[..])));
            let (root, nodes) =
                import.state().unwrap().unwrap().storage_root(delta, StateVersion::V1);
            import.update_db_storage(nodes).unwrap();
            root
        };
        let header = Header::new(number, Hash::default(), root, parent, Default::default());
        parent = header.hash();
        let block_state = if number <= 3 { NewBlockState::Final } else { NewBlockState::Best };
        import.set_block_data(header, Some(Vec::new()), None, None, block_state, true).unwrap();
        backend.commit_operation(import).unwrap();
    }
    parent
}

/// Each file's name and a hash of its bytes.
fn hash_files(path: &PathBuf) -> BTreeMap<PathBuf, [u8; 16]> {
    let paths = fs::read_dir(path).unwrap().map(|entry| entry.unwrap().path());
    paths
        .map(|path| (path.clone(), sp_crypto_hashing::twox_128(&fs::read(path).unwrap())))
        .collect()
}

#[test]
fn a_database_is_rejected_while_in_use_then_measured_and_not_modified() {
    for database in DATABASES {
        let directory = Scratch::new();
        let base_path = directory.get_path("node");
        let run_with_keys = |key_count| {
            let args = ["-d", &base_path, "--keys", key_count, "--json-read-path", "reads.json"];
            run_storage(&directory, &args)
        };
        let backend = open_backend(&directory, database, "main");
        let best = import_chain(&backend, None);
        run_with_keys("400").assert_exit_code(2).assert_contains("in use: stop the node");
        drop(backend);

        let before = hash_files(&get_database_path(&directory, database, "main"));
        // The first run writes to a copy of the database, and the second to a padded rebuild.
        for (key_count, padding_count) in [("400", 0), ("900", 500)] {
            let summary = format!("{database} at block 3, all {key_count} keys");
            run_with_keys(key_count).assert_exit_code(0).assert_contains(&summary);
            assert_eq!(hash_files(&get_database_path(&directory, database, "main")), before);
            let mut sizes = read_value_sizes(&directory, "out/reads.json");
            sizes.sort();
            let original_sizes = [[30; 100], [31; 100], [32; 100], [33; 100]].concat();
            assert_eq!(sizes, [original_sizes, vec![80; padding_count]].concat());
            let weights =
                directory.read_file(&format!("out/{}_weights.rs", database.to_lowercase()));
            assert!(weights.contains("BLOCK: 3,"));
            assert_eq!(weights.contains("and 500 generated accounts"), padding_count > 0);
        }

        let backend = open_backend(&directory, database, "main");
        let state = backend.state_at(best, TrieCacheContext::Untrusted).unwrap();
        let pairs = state.pairs(Default::default()).unwrap().map(Result::unwrap);
        assert_eq!(
            pairs.collect::<BTreeMap<_, _>>(),
            (0..=5).flat_map(create_block_pairs).collect()
        );
    }
}

#[test]
fn the_state_version_is_that_of_the_runtime_in_the_database() {
    let directory = Scratch::new();
    import_chain(&open_backend(&directory, "ParityDb", "old"), Some(create_version_0_runtime()));
    import_chain(&open_backend(&directory, "ParityDb", "invalid"), Some(b"not wasm".into()));
    let base_path = directory.get_path("node");
    let run =
        |args: &[&str]| run_storage(&directory, &[&["-d", &base_path, "--keys=1"], args].concat());
    run(&["--chain=old"]).assert_exit_code(0);
    assert!(directory.read_file("out/paritydb_weights.rs").contains("STATE VERSION: 0"));
    run(&["--chain=invalid"]).assert_exit_code(2).assert_contains("give --state-version");
    run(&["--chain=invalid", "--state-version=1"]).assert_exit_code(0);
    assert!(directory.read_file("out/paritydb_weights.rs").contains("STATE VERSION: 1"));
}

#[test]
fn one_of_several_databases_must_be_selected() {
    let directory = Scratch::new();
    import_chain(&open_backend(&directory, "ParityDb", "main"), None);
    drop(open_backend(&directory, "ParityDb", "empty"));
    let base = directory.get_path("node");
    let run_with_chain = |chain: &str| {
        run_storage(&directory, &["--base-path", &base, "--keys=1", "--chain", chain])
    };
    run_storage(&directory, &["--base-path", &base])
        .assert_exit_code(2)
        .assert_contains("chains/empty")
        .assert_contains("chains/main");
    run_with_chain("other").assert_exit_code(2).assert_contains("matches --chain");
    run_with_chain("empty").assert_exit_code(2).assert_contains("let the node finish syncing");
    run_with_chain(&directory.write_file("spec.json", r#"{"id":"main"}"#))
        .assert_exit_code(0)
        .assert_contains("block 3");
}

#[test]
fn files_that_paritydb_would_repair_are_rejected_and_not_modified() {
    let directory = Scratch::new();
    import_chain(&open_backend(&directory, "ParityDb", "main"), None);
    let path = get_database_path(&directory, "ParityDb", "main");
    let corruptions = [
        ("log0", "did not shut down cleanly"),
        ("index_01_17", "`index_01_17` is corrupt"),
        ("metadata", "`metadata` is corrupt"),
    ];
    for (name, cause) in corruptions {
        fs::write(path.join(name), "salt=00").unwrap();
        run_storage(&directory, &["--base-path", path.to_str().unwrap()])
            .assert_exit_code(2)
            .assert_contains(cause);
        assert_eq!(fs::read(path.join(name)).unwrap(), b"salt=00");
        fs::remove_file(path.join(name)).unwrap();
    }
}
