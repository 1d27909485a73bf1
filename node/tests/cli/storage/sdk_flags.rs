//! Command lines written for the SDK's `benchmark storage`.

use super::run_storage;
use crate::support::Scratch;

#[test]
fn the_flags_of_the_sdk_are_accepted() {
    let directory = Scratch::new();
    let flags = "--keys 200 --dev --log info runtime=off --detailed-log-output --disable-log-color \
        --enable-log-reloading --tracing-targets a --tracing-receiver log --wasm-execution compiled \
        --db paritydb-experimental --db-cache 128 --pruning archive --keep-blocks 256 \
        --hostname-fallback a --cpuname-fallback b --warmups 1 --state-version 1 --mode import-block \
        --validate-block-rounds 5 --enable-trie-cache --trie-cache-size 1000000 --child-keys-limit 9";
    run_storage(&directory, &flags.split(' ').collect::<Vec<_>>()).assert_exit_code(0);
    let file = directory.read_file("out/paritydb_weights.rs");
    assert!(file.contains("the genesis of weighbridge"), "{file}");
    assert!(file.contains("TRIE CACHE: 1_000_000 bytes"), "{file}");
}

#[test]
fn a_trie_cache_needs_its_flag_and_a_nonzero_size() {
    for flags in
        [["--db=Auto", "--trie-cache-size=1000"], ["--enable-trie-cache", "--trie-cache-size=0"]]
    {
        let directory = Scratch::new();
        run_storage(&directory, &[&flags[..], &["--keys=10"]].concat()).assert_exit_code(0);
        assert!(directory.read_file("out/paritydb_weights.rs").contains("TRIE CACHE: off"));
    }
}
