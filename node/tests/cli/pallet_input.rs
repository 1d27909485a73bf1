//! Invalid input is rejected with its cause, before the first measurement.

use crate::{
    pallet::{QUICK, run_pallet, select_calibration},
    support::{Scratch, patch_runtime},
};
use weighbridge_runtime_wasm::CODE;

/// Asserts exit code 2 with each of `expected_texts`, and that nothing ran: a run reports its progress, and
/// the `logging` benchmark would print its log.
#[track_caller]
fn assert_rejected(groups: &[&[&str]], expected_texts: &[&str]) {
    let run =
        run_pallet(&[&groups.concat(), &["--runtime-log", "calibration=warn"]]).assert_exit_code(2);
    for text in expected_texts {
        assert!(run.stderr.contains(text), "no `{text}` in {run}");
    }
    assert!(run.stderr.contains("error: ") && run.stdout.is_empty(), "{run}");
    assert!(!run.contains(" left: ") && !run.contains("calibration log line"), "{run}");
}

/// Asserts that `options` are rejected with a valid selection.
#[track_caller]
fn assert_options_rejected(options: &[&str], expected_texts: &[&str]) {
    assert_rejected(&[&select_calibration("logging,linear"), options], expected_texts);
}

#[test]
fn a_misspelt_name_among_several_gets_a_suggestion() {
    assert_rejected(
        &[&["--pallet", "pallet_sudo,pallet_balanses,pallet_timestamp"]],
        &["`pallet_balanses`", "did you mean `pallet_balances`"],
    );
    assert_rejected(
        &[&select_calibration("logging,qadratic,linear")],
        &["`qadratic`", "`quadratic`"],
    );
}

#[test]
fn a_selection_that_would_run_nothing_names_the_missing_flag() {
    assert_rejected(&[], &["--all"]);
    assert_rejected(&[&["--pallet", "pallet_calibration", "--extrinsic", "linear"]], &["--extra"]);
}

#[test]
fn a_broken_template_is_named_with_its_line() {
    let scratch = Scratch::new();
    let out = scratch.create_directory("out");
    for (name, text) in [
        ("syntax.hbs", "// {{pallet}}\n\n{{#each benchmarks}}{{/if}}\n"),
        ("helper.hbs", "// {{pallet}}\n{{#each benchmarks}}\n{{undrscore base_weight}}\n{{/each}}"),
    ] {
        let template = scratch.write_file(name, text);
        assert_options_rejected(&["--template", &template, "--output", &out], &[name, "line 3"]);
    }
    assert_options_rejected(
        &["--template", "runtme", "--output", &out],
        &["runtme", "runtime, pallet"],
    );
    assert!(scratch.list_files("out").is_empty());
}

/// Uses a file as a parent directory, since permissions do not stop root.
#[test]
fn an_output_that_cannot_be_written_is_named() {
    let scratch = Scratch::new();
    scratch.write_file("file", "kept");
    for option in ["--output", "--json-file"] {
        for path in ["file/below.rs", "missing/directory/below.rs"] {
            assert_options_rejected(&[option, &scratch.get_path(path)], &["cannot write", path]);
        }
    }
    scratch.create_directory("out/pallet_calibration.rs");
    assert_options_rejected(
        &["--output", &scratch.get_path("out")],
        &["cannot write", "pallet_calibration.rs"],
    );
    assert_eq!(scratch.read_file("file"), "kept");
}

#[test]
fn two_results_for_one_file_are_both_named() {
    let scratch = Scratch::new();
    let file = scratch.write_file("weights.rs", "// old");
    let both = ["--pallet", "pallet_outbound_channel", "--output", &file];
    assert_rejected(&[&both], &["AssetChannel", "GovernanceChannel", "weights.rs"]);
    assert_eq!(scratch.read_file("weights.rs"), "// old");

    run_pallet(&[&both, QUICK, &["--unsafe-overwrite-results", "--overwrite-edited"]])
        .assert_exit_code(0);
    assert!(scratch.read_file("weights.rs").contains("GovernanceChannel::Queue"));
}

#[test]
fn a_blob_that_is_not_a_runtime_is_rejected_with_its_cause() {
    let scratch = Scratch::new();
    for (name, bytes, cause) in [
        ("half.wasm", &CODE[..CODE.len() / 2], "truncated"),
        ("text.wasm", b"version https://git-lfs.github.com/spec/v1\n", "not wasm"),
        ("empty.wasm", b"", "not wasm"),
        ("module.wasm", b"\0asm\x01\0\0\0", "cannot load"),
    ] {
        assert_options_rejected(&["--runtime", &scratch.write_file(name, bytes)], &[name, cause]);
    }
    assert_options_rejected(
        &["--runtime", &scratch.get_path("absent.wasm")],
        &["cannot read", "absent.wasm"],
    );
}

/// Such a runtime neither exports the benchmark API nor lists it in its version.
#[test]
fn a_runtime_without_benchmarks_names_the_feature() {
    let api = sp_crypto_hashing::blake2_64(b"Benchmark");
    let code = patch_runtime(&[(&api, &[0; 8]), (b"Benchmark_", b"Xenchmark_")]);
    let scratch = Scratch::new();
    assert_options_rejected(
        &["--runtime", &scratch.write_file("plain.wasm", code)],
        &["runtime-benchmarks"],
    );
}

#[test]
fn an_unknown_preset_lists_the_known_ones() {
    assert_options_rejected(&["--genesis-builder-preset", "staging"], &["staging", "development"]);
}

#[test]
fn a_genesis_that_the_runtime_rejects_names_the_field() {
    let scratch = Scratch::new();
    let patch = scratch.write_file("patch.json", r#"{"calibration": {"extraRaeds": 1}}"#);
    assert_options_rejected(&["--genesis-patch", &patch], &["extraRaeds"]);
    assert_options_rejected(&["--chain", &patch], &["patch.json", "not a chain specification"]);
}

#[test]
fn an_empty_range_or_one_step_is_rejected() {
    assert_options_rejected(&["--low", "9", "--high", "3"], &["--low 9", "--high 3", "linear"]);
    assert_options_rejected(&["--low", "101"], &["--low 101", "linear"]);
    assert_options_rejected(&["--steps", "1"], &["--steps"]);
}

#[test]
fn results_without_storage_keys_give_no_weights() {
    let scratch = Scratch::new();
    let row = r#"{"components": [], "extrinsic_time": 9000, "storage_root_time": 0, "reads": 1,
        "repeat_reads": 0, "writes": 1, "repeat_writes": 0, "proof_size": 100}"#;
    let json = format!(
        r#"[{{"pallet": "pallet_sudo", "instance": "Sudo", "benchmark": "sudo",
            "time_results": [{row}], "db_results": [{row}]}}]"#
    );
    let input = ["--json-input", &scratch.write_file("omni_bencher.json", json)];
    assert_rejected(&[&input, &["--output", &scratch.create_directory("out")]], &["storage keys"]);
    assert!(scratch.list_files("out").is_empty());
}
