//! The commands embedded in another node, which `cargo test` builds from `examples/own_node.rs`.

use crate::support::{Run, Scratch, create_program_command, patch_runtime, run_node};
use std::path::Path;

fn run_own_node(args: &[&str]) -> Run {
    let examples = Path::new(env!("CARGO_BIN_EXE_weighbridge-node")).with_file_name("examples");
    Run::from_command(
        create_program_command(examples.join("own_node")).arg("weighbridge").args(args),
    )
}

#[test]
fn a_node_with_its_own_host_function_benchmarks_a_runtime_that_needs_it() {
    let scratch = Scratch::new();
    let code = patch_runtime(&[(b"ext_hashing_keccak_256", b"ext_example_keccak_256")]);
    let runtime = scratch.write_file("own.wasm", code);
    let args = ["benchmark", "pallet", "--runtime", &runtime, "--pallet", "pallet_inbound_channel"];
    run_node(&args).assert_exit_code(2).assert_contains("ext_example_keccak_256_version_1");

    let run = run_own_node(
        &[&args[..], &["--explain", "--output", &scratch.create_directory("out")]].concat(),
    );
    run.assert_exit_code(0).assert_contains("example_keccak_256_version_1");
    let file = scratch.read_file("out/pallet_inbound_channel.rs");
    assert!(file.contains("fn submit(") && file.contains("state hashed by Keccak256"), "{file}");
}

#[test]
fn blocks_and_databases_work_with_its_own_hasher() {
    let scratch = Scratch::new();
    let common_args = ["--repeat", "1", "--warmup", "0", "--weight-path", &scratch.get_path("")];
    run_own_node(
        &[&["benchmark", "overhead", "--max-ext-per-block", "3"], &common_args[..]].concat(),
    )
    .assert_exit_code(0);
    run_own_node(&[&["benchmark", "storage", "--keys", "1k"], &common_args[..]].concat())
        .assert_exit_code(0);
    assert!(scratch.read_file("block_weights.rs").contains("state hashed by Keccak256"));
}
