//! `[runtime.overhead]` and `[runtime.storage]`.

use super::*;
use wasm_instrument::parity_wasm::{
    self,
    elements::{BlockType, ImportCountType, Instruction, Internal, Local, Module, ValueType},
};

const BLOCK: &str = "weights/block_weights.rs";
const DATABASE: &str = "weights/paritydb_weights.rs";

fn create_project() -> TestProject {
    TestProject::new(&format!("{FEW_SAMPLES}overhead.add = 1\nstorage.keys = 1000\n"))
}

#[test]
fn constants_are_measured_only_when_something_changed() {
    let project = create_project();
    let filtered = project.run_regenerate(&["--pallet", "pallet_sudo"]).assert_exit_code(0);
    assert!(!filtered.contains("measuring overhead"), "{filtered}");
    project
        .run_regenerate(&[])
        .assert_exit_code(0)
        .assert_contains("BlockExecutionWeight")
        .assert_contains("ParityDbWeight");
    for name in ["block_weights", "extrinsic_weights", "paritydb_weights"] {
        assert!(
            project.0.read_file(&format!("weights/{name}.rs")).starts_with("// The licence.\n")
        );
        assert!(project.0.read_file("weights/mod.rs").contains(&format!("pub mod {name};")));
    }
    project.remove_contention();
    project.run_regenerate(&[]).assert_exit_code(0).assert_contains("Every file is up to date");

    let database = project.0.read_file(DATABASE);
    project.replace_text("weighbridge.toml", "add = 1", "add = 77");
    project.run_regenerate(&[]).assert_exit_code(0).assert_contains("measuring overhead");
    assert!(project.0.read_file(BLOCK).contains("+ 77."));
    assert_eq!(project.0.read_file(DATABASE), database);

    project.replace_text(BLOCK, "saturating_mul(", "saturating_mul(9");
    project
        .run_regenerate(&["--force"])
        .assert_exit_code(2)
        .assert_contains("block_weights.rs was edited");
}

#[test]
fn the_first_shard_of_a_pack_measures_the_constants() {
    let project = create_project();
    let measures_overhead = |pack: &str, shard| {
        let args = ["--config", &format!("{pack}/weighbridge.toml"), "--shard", shard];
        project.run_regenerate(&args).assert_exit_code(0).contains("measuring overhead")
    };
    project.run_weights(&["pack", "first"]).assert_exit_code(0);
    assert_eq!(
        [measures_overhead("first", "1/2"), measures_overhead("first", "2/2")],
        [true, false]
    );
    project
        .run_weights(&["merge", "first"])
        .assert_exit_code(0)
        .assert_contains(BLOCK)
        .assert_contains(DATABASE);
    assert!(project.0.read_file(BLOCK).starts_with("// The licence.\n"));
    project.remove_contention();
    project.run_regenerate(&[]).assert_exit_code(0).assert_contains("Every file is up to date");

    project.run_weights(&["pack", "second"]).assert_exit_code(0);
    assert!(!measures_overhead("second", "1/1"));
}

#[test]
fn constants_that_differ_from_their_record_are_stale() {
    let project = create_project();
    project.run_regenerate(&[]).assert_exit_code(0);
    let old_block = project.0.read_file(BLOCK);
    project.replace_text("weighbridge.toml", "add = 1", "add = 1000000000");
    project.check_stale().assert_exit_code(1).assert_contains("overhead: its settings");
    project.run_regenerate(&[]).assert_exit_code(0);
    project.replace_text(BLOCK, "// The licence.", "// Other words.");
    project.check_stale().assert_exit_code(0);

    project.0.write_file(BLOCK, old_block);
    fs::remove_file(project.0.get_path(DATABASE)).unwrap();
    let check = project.check_stale().assert_exit_code(1);
    check
        .assert_contains("block_weights.rs: its code differs")
        .assert_contains("paritydb_weights.rs: it is missing");
    project
        .run_regenerate(&[])
        .assert_exit_code(0)
        .assert_contains("measuring overhead")
        .assert_contains("measuring storage");
    project.check_stale().assert_exit_code(0);

    project.0.write_file("results/test/constants.json", include_str!("../stored/constants.json"));
    project
        .check_stale()
        .assert_exit_code(1)
        .assert_contains("overhead: constants.json has no record");
}

/// The reference runtime, with a loop after the last host call of `Core_execute_block`.
fn add_loop_to_block_execution() -> Vec<u8> {
    use Instruction::{BrIf, End, GetLocal, I32Add, I32Const, I32LtU, Loop, TeeLocal};
    let mut module: Module =
        parity_wasm::deserialize_buffer(weighbridge_runtime_wasm::CODE).unwrap();
    let exports = module.export_section().unwrap().entries();
    let export = exports.iter().find(|it| it.field() == "Core_execute_block").unwrap();
    let Internal::Function(index) = *export.internal() else { panic!("not a function") };
    let index = index as usize - module.import_count(ImportCountType::Function);
    let body = &mut module.code_section_mut().unwrap().bodies_mut()[index];
    let counter = 2 + body.locals().iter().map(Local::count).sum::<u32>();
    body.locals_mut().push(Local::new(1, ValueType::I32));
    let increment = [GetLocal(counter), I32Const(1), I32Add, TeeLocal(counter)];
    let repeat = [I32Const(100_000), I32LtU, BrIf(0), End];
    let added = [&[Loop(BlockType::NoResult)][..], &increment, &repeat].concat();
    let code = body.code_mut().elements_mut();
    let last_return = code.iter().rposition(|it| *it == Instruction::Return);
    let position = last_return.unwrap_or(code.len() - 1);
    code.splice(position..position, added);
    parity_wasm::serialize(module).unwrap()
}

#[test]
fn a_loop_added_to_block_execution_makes_the_overhead_stale() {
    let project =
        TestProject::new(&format!("{FEW_SAMPLES}wasm = 'runtime.wasm'\noverhead = {{}}\n"));
    project.0.write_file("runtime.wasm", weighbridge_runtime_wasm::CODE);
    project.run_regenerate(&[]).assert_exit_code(0);
    project.check_stale().assert_exit_code(0);

    project.0.write_file("runtime.wasm", add_loop_to_block_execution());
    let check = project.check_stale().assert_exit_code(1);
    check.assert_contains(": 0 of ").assert_contains("overhead: block execution changed: +");
    project.run_regenerate(&[]).assert_exit_code(0).assert_contains("measuring overhead");
    project.check_stale().assert_exit_code(0);
}
