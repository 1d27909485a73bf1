//! What `benchmark pallet` lists, prints and writes.

mod existing_files;
mod privacy;
mod resume;

use crate::{
    pallet::{QUICK, limit_file_size, run_pallet, select_calibration},
    support::{Run, Scratch, run_node},
};
use std::{collections::BTreeSet, fs, path::Path};

/// Returns each function's name and parameter count.
fn parse_signatures(rust: &str) -> BTreeSet<(&str, usize)> {
    let lines = rust.lines().filter_map(|line| line.trim().strip_prefix("fn ")?.split_once('('));
    lines.map(|(name, parameters)| (name, parameters.matches("u32").count())).collect()
}

/// The runtime compiles against `weights/`, so a benchmark without a function there, or the
/// reverse, would go unnoticed until the next regeneration.
#[test]
fn all_writes_the_files_and_functions_that_the_runtime_compiles_against() {
    let scratch = Scratch::new();
    run_pallet(&[&["--all", "--output", &scratch.get_path("out")], QUICK]).assert_exit_code(0);

    let committed = Path::new(env!("CARGO_MANIFEST_DIR")).join("../weights");
    let modules = fs::read_to_string(committed.join("mod.rs")).unwrap();
    let modules = modules.lines().filter_map(|it| it.strip_prefix("pub mod ")?.strip_suffix(';'));
    // The constants come from `benchmark overhead` and `benchmark storage`.
    let modules = modules.filter(|module| !module.ends_with("_weights"));
    let expected: Vec<String> = modules.map(|module| format!("{module}.rs")).collect();
    assert_eq!(scratch.list_files("out"), expected);
    for name in expected {
        let old = fs::read_to_string(committed.join(&name)).unwrap();
        assert_eq!(
            parse_signatures(&scratch.read_file(&format!("out/{name}"))),
            parse_signatures(&old),
            "{name}"
        );
    }
}

#[test]
fn a_file_records_its_provenance_and_the_storage_of_each_function() {
    let scratch = Scratch::new();
    let header = scratch.write_file("header.txt", "\u{feff}// Copyright\r\n");
    let output = ["--header", &header, "--output", &scratch.get_path("weights.rs")];
    let names = "linear,capped_reads,skipped,weightless";
    run_pallet(&[&select_calibration(names), QUICK, &output])
        .assert_exit_code(0)
        .assert_contains("pallet_calibration::linear");

    let file = scratch.read_file("weights.rs");
    let hash = hex::encode(sp_crypto_hashing::blake2_256(weighbridge_runtime_wasm::CODE));
    assert!(file.starts_with("// Copyright\n"), "{file}");
    for text in [
        &hash,
        "`weighbridge` version 1",
        env!("CARGO_PKG_VERSION"),
        "CPU: `",
        "STEPS: `2`, REPEAT: `1`",
        "BUILD PROFILE: `release`",
        "/// Storage: `Calibration::Entries` (r:103 w:200)",
        "/// The range of component `n` is `[0, 100]`.",
        "/// Warning: ",
    ] {
        assert!(file.contains(text), "no `{text}` in {file}");
    }
    assert_eq!(
        parse_signatures(&file),
        [("linear", 1), ("capped_reads", 1), ("weightless", 1)].into()
    );
}

#[test]
fn stored_results_give_the_same_files_with_every_template() {
    let scratch = Scratch::new();
    let json = scratch.get_path("results.json");
    let names = "submit,commit_nothing,product,rare_key,child_trie,overridden,weightless,skipped";
    let selection = ["--pallet", "pallet_outbound_channel,pallet_calibration", "--extra"];
    let output = ["--json-file", &json, "--output", &scratch.get_path("measured")];
    run_pallet(&[&selection, &["--extrinsic", names], &output]).assert_exit_code(0);

    let render_template = |template| {
        run_pallet(&[&[
            "--json-input",
            &json,
            "--template",
            template,
            "--output",
            &scratch.get_path(template),
        ]])
        .assert_exit_code(0);
        scratch.read_file(&format!("{template}/pallet_calibration.rs"))
    };
    assert!(
        render_template("runtime").contains("pallet_calibration::WeightInfo for WeightInfo<T>")
    );
    assert!(render_template("pallet").contains("impl WeightInfo for ()"));
    assert!(render_template("xcm").contains("pub fn product("));
    assert_eq!(scratch.list_files("measured").len(), 3);
    for name in scratch.list_files("measured") {
        let [measured, stored] = ["measured", "runtime"].map(|it| format!("{it}/{name}"));
        assert_eq!(scratch.read_file(&measured), scratch.read_file(&stored));
    }
}

#[test]
fn xcm_benchmarks_get_the_xcm_template_by_default() {
    let scratch = Scratch::new();
    let json = run_pallet(&[&["--pallet", "pallet_timestamp", "--json"], QUICK])
        .assert_exit_code(0)
        .stdout;
    let renamed = json.replace("\"pallet_timestamp\"", "\"pallet_xcm_benchmarks::fungible\"");
    let input = scratch.write_file("results.json", renamed);
    run_pallet(&[&["--json-input", &input, "--output", &scratch.get_path("out")]])
        .assert_exit_code(0);
    let file = scratch.read_file("out/pallet_xcm_benchmarks_fungible.rs");
    assert!(file.contains("pub fn set(") && !file.contains("WeightInfo for"), "{file}");
}

#[test]
fn min_duration_takes_seconds_or_a_unit() {
    for duration in ["0.01", "10ms"] {
        run_pallet(&[&select_calibration("linear"), QUICK, &["--min-duration", duration]])
            .assert_exit_code(0);
    }
    run_pallet(&[&select_calibration("linear"), &["--min-duration", "25h"]])
        .assert_exit_code(2)
        .assert_contains("--min-duration");
}

#[test]
fn man_replaces_all_pages_or_none() {
    let scratch = Scratch::new();
    let page = "man/weighbridge-node-benchmark-pallet.1";
    scratch.write_file(page, "old page");
    // The limit of 1 KiB is below the size of that page.
    Run::from_command(limit_file_size(1).args(["man", &scratch.get_path("man")]))
        .assert_exit_code(4);
    assert_eq!(
        (scratch.read_file(page).as_str(), scratch.list_files("man").len()),
        ("old page", 1)
    );
}

#[test]
fn a_users_template_gets_values_as_strings_and_unknown_variables_as_empty() {
    let scratch = Scratch::new();
    let template = scratch.write_file(
        "own.hbs",
        "{{pallet}} {{instance}}{{unknown}}{{#each benchmarks as |b|}} {{b.name}} \
         {{#if (eq b.base_reads \"3\")}}3{{/if}} \
         {{#each b.component_writes as |w|}}{{w.slope}}{{w.name}}{{/each}}\
         {{#if (eq b.name \"overridden\")}}{{underscore b.base_weight}}{{/if}}{{/each}}",
    );
    let output = ["--template", &template, "--output", &scratch.get_path("own.rs")];
    run_pallet(&[&select_calibration("linear,overridden"), QUICK, &output]).assert_exit_code(0);
    assert_eq!(
        scratch.read_file("own.rs"),
        "pallet_calibration Calibration linear 3 2n overridden  123_000_000_000"
    );
}

#[test]
fn a_script_for_frame_omni_bencher_runs_unchanged() {
    let scratch = Scratch::new();
    let output = format!("--output={}", scratch.create_directory("out"));
    let script = "v1 benchmark pallet --pallet=pallet-timestamp --extrinsic=* --steps=2 --repeat=1 \
         --min-duration 0 --wasm-execution=compiled --heap-pages=4096 --db-cache 512 \
         --no-storage-info --no-min-squares --no-median-slopes --genesis-builder=runtime --quiet";
    run_node(&script.split(' ').chain([output.as_str()]).collect::<Vec<_>>()).assert_exit_code(0);
    let file = scratch.read_file("out/pallet_timestamp.rs");
    assert_eq!(parse_signatures(&file), [("set", 0), ("on_finalize", 0)].into());
}

#[test]
fn the_list_has_extra_benchmarks_only_on_request() {
    let run_list = |options: &[&str]| {
        run_pallet(&[&["--pallet", "pallet_calibration"], options]).assert_exit_code(0)
    };
    assert_eq!(run_list(&["--list"]).stdout, "pallet, extrinsic\npallet_calibration, spin\n");
    assert_eq!(run_list(&["--list=pallets", "--no-csv-header"]).stdout, "pallet_calibration\n");
    run_list(&["--list", "--extra"]).assert_contains("pallet_calibration, endless_loop\n");
}

#[test]
fn explain_counts_the_host_calls_of_the_timed_part() {
    let selection = ["--pallet", "pallet_inbound_channel", "--extrinsic", "submit"];
    let run = run_pallet(&[&selection, QUICK, &["--high", "5", "--explain"]]).assert_exit_code(0);
    let row = run.stdout.lines().find(|line| line.contains("secp256k1_ecdsa_recover"));
    // After the name, the time, its unit and the share. The setup recovers five more.
    assert_eq!(row.and_then(|row| row.split_whitespace().nth(4)), Some("5"), "{run}");
}
