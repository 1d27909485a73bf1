//! A runtime that loops outside a benchmark ends the command with a timeout error.

use crate::support::{Run, Scratch, run_node};
use wasm_instrument::parity_wasm::{
    self,
    elements::{BlockType, ImportCountType, Instruction, Internal, Module},
};

const EXECUTION_ERROR: i32 = 4;

/// Writes the reference runtime with an endless loop in each export that starts with one of
/// `prefixes`, and returns its path.
pub fn write_looping_runtime(scratch: &Scratch, prefixes: &[&str]) -> String {
    use Instruction::{Br, End, Loop, Unreachable};
    let mut module: Module =
        parity_wasm::deserialize_buffer(weighbridge_runtime_wasm::CODE).unwrap();
    let import_count = module.import_count(ImportCountType::Function);
    for export in module.export_section().unwrap().entries().to_vec() {
        if let Internal::Function(index) = *export.internal()
            && prefixes.iter().any(|prefix| export.field().starts_with(prefix))
        {
            let bodies = module.code_section_mut().unwrap().bodies_mut();
            *bodies[index as usize - import_count].code_mut().elements_mut() =
                vec![Loop(BlockType::NoResult), Br(0), End, Unreachable, End];
        }
    }
    scratch.write_file("looping.wasm", parity_wasm::serialize(module).unwrap())
}

/// Runs `command` on `runtime`, and asserts that it times out in `method`.
#[track_caller]
fn check_timeout(runtime: &str, command: &[&str], method: &str) -> Run {
    let options = ["--runtime", runtime, "--time-limit", "3"];
    let run =
        run_node(&[&["benchmark"], command, &options].concat()).assert_exit_code(EXECUTION_ERROR);
    run.assert_contains(&format!("`{method}"))
        .assert_contains("timed out")
        .assert_contains("--time-limit");
    run
}

#[test]
fn a_loop_in_the_version() {
    let scratch = Scratch::new();
    let runtime = write_looping_runtime(&scratch, &["Core_version"]);
    check_timeout(&runtime, &["pallet", "--list"], "Core_version");
}

/// One runtime serves three cases, because compiling it takes longer than they do.
#[test]
fn a_loop_in_genesis_the_metadata_or_the_benchmark_list() {
    let scratch = Scratch::new();
    let methods =
        ["GenesisBuilder_build_state", "Metadata_metadata", "Benchmark_benchmark_metadata"];
    let runtime = write_looping_runtime(&scratch, &methods);
    let output_directory = scratch.create_directory("out");
    let overhead = ["overhead", "--weight-path", &output_directory];
    check_timeout(&runtime, &overhead, methods[0]);
    check_timeout(&runtime, &[&overhead[..], &["--genesis-builder", "none"]].concat(), methods[1]);
    check_timeout(&runtime, &["pallet", "--list"], methods[2]);
    assert!(scratch.list_files("out").is_empty());
}

#[test]
fn a_loop_in_the_execution_of_a_block() {
    let scratch = Scratch::new();
    let runtime = write_looping_runtime(&scratch, &["Core_execute_block"]);
    let overhead = ["overhead", "--weight-path", &scratch.create_directory("out")];
    check_timeout(&runtime, &overhead, "Core_execute_block");
    assert!(scratch.list_files("out").is_empty());
}

#[test]
fn a_loop_in_the_block_that_checks_whitelists_is_an_error() {
    let scratch = Scratch::new();
    let runtime = write_looping_runtime(&scratch, &["BlockBuilder_finalize_block"]);
    let pallet = ["pallet", "--pallet", "pallet_timestamp"];
    let run = check_timeout(&runtime, &pallet, "BlockBuilder_finalize_block");
    assert!(!run.contains("no block can be built"), "{run}");
}
