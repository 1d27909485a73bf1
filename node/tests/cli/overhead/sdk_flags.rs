//! The flags of the SDK's own `overhead` and `extrinsic` commands.

use super::{run_extrinsic, run_overhead};
use crate::support::{Scratch, patch_runtime};

const FLAGS: &str = "--dev -d unused --log error sync=debug --wasm-execution compiled --db paritydb \
    --db-cache 64 --state-pruning archive --keep-blocks 9 --execution wasm --execution-other wasm \
    --wasmtime-instantiation-strategy pooling-copy-on-write --trie-cache-size 1000000 \
    --warm-up-trie-cache --disable-log-color --hostname-fallback host --cpuname-fallback cpu";

#[test]
fn both_commands_accept_them() {
    let flags: Vec<&str> = FLAGS.split(' ').collect();
    run_extrinsic(&[&flags[..], &["--list", "--enable-trie-cache"]].concat()).assert_exit_code(0);

    let scratch = Scratch::new();
    run_overhead(&scratch.create_directory("cold"), &flags).assert_exit_code(0);
    run_overhead(
        &scratch.create_directory("warm"),
        &[&flags[..], &["--enable-trie-cache"]].concat(),
    )
    .assert_exit_code(0);
    assert!(!scratch.read_file("cold/block_weights.rs").contains("trie cache on"));
    assert!(scratch.read_file("warm/block_weights.rs").contains("trie cache on"));
}

#[test]
fn an_override_of_the_same_name_and_version_is_executed() {
    let scratch = Scratch::new();
    let args = ["--list", "--wasm-runtime-overrides", &scratch.create_directory("overrides")];
    run_extrinsic(&args)
        .assert_exit_code(0)
        .assert_contains("no file holds weighbridge version 1")
        .assert_contains("transfer_keep_alive");

    let code = patch_runtime(&[(b"transfer_keep_alive", b"transfer_other_name")]);
    scratch.write_file("overrides/a.wasm", &code);
    assert!(!run_extrinsic(&args).assert_exit_code(0).contains("transfer_keep_alive"));
    scratch.write_file("overrides/b.wasm", &code);
    run_extrinsic(&args).assert_exit_code(2).assert_contains("2 files hold weighbridge version 1");
}
