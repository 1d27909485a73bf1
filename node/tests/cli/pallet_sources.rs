//! Each source of a runtime and its genesis. `spin` reads `extraReads` additional keys, so its
//! read count identifies the state that it ran on.

use crate::{
    pallet::{QUICK, Report, create_linear, run_pallet},
    support::{Run, Scratch, create_node_command, patch_runtime},
};
use serde_json::{Value, json};
use sp_crypto_hashing::twox_128;
use sp_maybe_compressed_blob::{CODE_BLOB_BOMB_LIMIT, compress_weakly};
use weighbridge_runtime_wasm::CODE;

#[track_caller]
fn assert_extra_reads(options: &[&str], extra_read_count: u64) {
    let report = Report::from_arguments(&[&["--pallet", "pallet_calibration"], QUICK, options]);
    assert_eq!(
        report.get_result("spin").get_fit().formula.reads,
        create_linear(2 + extra_read_count, 0)
    );
}

fn encode_hex(bytes: &[u8]) -> String {
    format!("0x{}", hex::encode(bytes))
}

fn format_spec(genesis: Value) -> String {
    json!({ "name": "Test", "id": "test", "bootNodes": [], "genesis": genesis }).to_string()
}

#[test]
fn a_blob_plain_or_compressed() {
    let scratch = Scratch::new();
    assert_extra_reads(&["--runtime", &scratch.write_file("plain.wasm", CODE)], 0);
    let compressed = compress_weakly(CODE, CODE_BLOB_BOMB_LIMIT).unwrap();
    assert_extra_reads(&["--runtime", &scratch.write_file("compressed.wasm", compressed)], 0);
}

#[test]
fn a_preset_with_a_patch() {
    let scratch = Scratch::new();
    let patch =
        scratch.write_file("patch.json", "\u{feff}{\"calibration\": {\"extraReads\": 3}}\r\n");
    assert_extra_reads(&["--genesis-patch", &patch], 3);
}

#[test]
fn a_plain_chain_specification() {
    let patch = json!({ "calibration": { "extraReads": 4 } });
    let genesis = json!({ "runtimeGenesis": { "code": encode_hex(CODE), "patch": patch } });
    let scratch = Scratch::new();
    let chain = scratch.write_file("plain.json", format_spec(genesis));
    assert_extra_reads(&["--chain", &chain], 4);
    assert_extra_reads(&["--chain", &chain, "--genesis-builder", "spec-runtime"], 0);
}

#[test]
fn a_raw_chain_specification() {
    let key = [twox_128(b"Calibration"), twox_128(b"ExtraReads")].concat();
    let top = json!({ encode_hex(b":code"): encode_hex(CODE), encode_hex(&key): encode_hex(&5u32.to_le_bytes()) });
    let genesis = json!({ "raw": { "top": top, "childrenDefault": {} } });
    let scratch = Scratch::new();
    let chain = scratch.write_file("raw.json", format_spec(genesis));
    assert_extra_reads(&["--chain", &chain], 5);
    assert_extra_reads(&["--chain", &chain, "--genesis-builder", "none"], 0);
}

#[test]
fn a_runtime_that_imports_append_version_2() {
    let code = patch_runtime(&[(b"ext_storage_append_version_1", b"ext_storage_append_version_2")]);
    assert_extra_reads(&["--runtime", &Scratch::new().write_file("new.wasm", code)], 0);
}

/// A file is in the cache directory's path, since permissions do not stop root.
#[test]
fn an_unusable_cache_runs_uncached() {
    let scratch = Scratch::new();
    let mut uncached = create_node_command();
    uncached.env("XDG_CACHE_HOME", scratch.write_file("file", "kept"));
    uncached.args(["benchmark", "pallet", "-p", "pallet_sudo", "--time-limit", "2m"]).args(QUICK);
    let run = Run::from_command(uncached.args(["--output", &scratch.create_directory("out")]))
        .assert_exit_code(0);
    assert_eq!(run.stderr.matches("running uncached").count(), 1, "{run}");
    assert!(scratch.read_file("out/pallet_sudo.rs").contains("fn set_key("));
    assert_eq!(scratch.read_file("file"), "kept");
}

/// Both benchmarks rely on the whitelist: for `InactiveIssuance`, which no block reads, and for the
/// sender's account and the events.
const BALANCES: &[&str] =
    &["-p", "pallet_balances", "-e", "force_adjust_total_issuance,transfer_keep_alive"];

#[test]
fn a_whitelisted_key_is_counted_unless_the_overhead_pays_for_it() {
    let report = Report::from_arguments(&[BALANCES, QUICK]);
    for (name, reads, writes) in
        [("force_adjust_total_issuance", 1, 0), ("transfer_keep_alive", 1, 1)]
    {
        let formula = &report.get_result(name).get_fit().formula;
        assert_eq!((formula.reads.base, formula.writes.base), (reads, writes), "{name}");
    }
}

#[test]
fn without_a_block_only_the_certain_accesses_are_exempt() {
    let scratch = Scratch::new();
    let code = patch_runtime(&[(b"BlockBuilder_inherent_ext", b"BlockBuilder_inherent_xxx")]);
    let runtime = ["--runtime", &scratch.write_file("no_blocks.wasm", code), "--json"];
    let run = run_pallet(&[BALANCES, QUICK, &runtime]).assert_exit_code(0);
    let report = Report::parse(&run.assert_contains("no block can be built").stdout);
    // `TotalIssuance` is counted too: only the remark's fee would have shown that it is paid for.
    for (name, reads, writes) in
        [("force_adjust_total_issuance", 2, 1), ("transfer_keep_alive", 2, 1)]
    {
        let formula = &report.get_result(name).get_fit().formula;
        assert_eq!((formula.reads.base, formula.writes.base), (reads, writes), "{name}");
    }
}

#[test]
fn a_runtime_with_state_version_0_is_measured_on_that_layout() {
    // The four 32-bit version numbers of `RuntimeVersion`, and then `system_version`.
    let encode_versions = |system: u8| [1u32.to_le_bytes().repeat(4), vec![system]].concat();
    let scratch = Scratch::new();
    let code = patch_runtime(&[(&encode_versions(1), &encode_versions(0))]);
    let runtime = scratch.write_file("version_0.wasm", code);
    let [version_0, version_1] = [&["--runtime", &runtime][..], &[]].map(|source| {
        let report = Report::from_arguments(&[
            &["-p", "pallet_balances", "-e", "force_unreserve"],
            QUICK,
            source,
        ]);
        report.get_result("force_unreserve").db_results[0].proof_size
    });
    // Only version 1 stores the 80 bytes of an account outside its leaf.
    assert_ne!(version_0, version_1);
}
