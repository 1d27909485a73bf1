//! `benchmark overhead` and `benchmark extrinsic`, on the embedded runtime.

mod sdk_flags;

use crate::support::{Run, Scratch, patch_runtime, run_node};
use serde_json::{Value, json};
use sp_crypto_hashing::twox_128;

const QUICK: [&str; 4] = ["--warmup", "0", "--repeat", "3"];

fn run_overhead(directory: &str, args: &[&str]) -> Run {
    let base_args =
        ["benchmark", "overhead", "--max-ext-per-block", "20", "--weight-path", directory];
    run_node(&[&base_args[..], &QUICK, args].concat())
}

fn run_extrinsic(args: &[&str]) -> Run {
    run_node(&[&["benchmark", "extrinsic"][..], &QUICK, args].concat())
}

/// Accepts either verdict, which depends on this host's speed. The tests of the verdict use calls
/// whose time differs from their charge by a large factor.
fn measure_blocks(args: &[&str]) -> Vec<Value> {
    let run = run_extrinsic(&[args, &["--json"]].concat());
    assert!([0, 1].contains(&run.code), "{run}");
    let json: Value = serde_json::from_str(&run.stdout).unwrap_or_else(|_| panic!("{run}"));
    json["blocks"].as_array().unwrap().clone()
}

fn get_number(block: &Value, name: &str) -> u64 {
    block[name].as_u64().unwrap()
}

/// Writes a specification whose state is the embedded runtime and one entry.
fn write_raw_spec(scratch: &Scratch, key: &[u8], value: &[u8]) -> String {
    let encode = |bytes: &[u8]| format!("0x{}", hex::encode(bytes));
    let top = json!({
        encode(b":code"): encode(weighbridge_runtime_wasm::CODE),
        encode(key): encode(value),
    });
    scratch.write_file("spec.json", json!({ "genesis": { "raw": { "top": top } } }).to_string())
}

#[test]
fn weights_diff_reads_both_files() {
    let scratch = Scratch::new();
    let (old, new) = (scratch.create_directory("old"), scratch.create_directory("new"));
    let header = scratch.write_file("header.txt", "\u{feff}// The licence.\r\n");
    run_overhead(&old, &["--header", &header]).assert_exit_code(0).assert_contains("Sr25519");
    assert_eq!(scratch.list_files("old"), ["block_weights.rs", "extrinsic_weights.rs"]);
    assert!(scratch.read_file("old/block_weights.rs").starts_with("// The licence.\n"));

    run_overhead(&new, &["--add", "1000000000"]).assert_exit_code(0);
    let diff = run_node(&["weights", "diff", &old, &new]).assert_exit_code(1);
    diff.assert_contains("BlockExecutionWeight").assert_contains("ExtrinsicBaseWeight");
}

#[test]
fn a_template_gets_the_sdks_variables() {
    let scratch = Scratch::new();
    let template = scratch.write_file(
        "own.hbs",
        "{{ref_time}} {{stats.max}} {{proof_size}} {{short_name}} {{long_name}} {{runtime_name}} \
         {{params.bench.repeat}} {{params.weight.weight_metric}}",
    );
    let render_values = |extra_args: &[&str], name: &str| {
        let args = ["--template-path", &template, "--metric", "max", "--mul", "2", "--add", "5"];
        run_overhead(&scratch.get_path(""), &[&args, extra_args].concat()).assert_exit_code(0);
        let text = scratch.read_file(name);
        let fields: Vec<&str> = text.splitn(4, ' ').collect();
        let [weight, max, proof] = [0, 1, 2].map(|index| fields[index].parse::<u64>().unwrap());
        assert_eq!(weight, max * 2 + 5);
        (proof, fields[3].to_string())
    };
    // The embedded runtime is not a parachain's, so no proof is recorded.
    let (proof_size, names) = render_values(&[], "block_weights.rs");
    assert_eq!((proof_size, &*names), (0, "block BlockExecution weighbridge 3 Maximum"));
    let (proof_size, names) = render_values(&[], "extrinsic_weights.rs");
    assert_eq!((proof_size, &*names), (0, "extrinsic ExtrinsicBase weighbridge 3 Maximum"));
}

#[test]
fn blocks_run_with_the_heap_pages_in_genesis() {
    let scratch = Scratch::new();
    let spec = write_raw_spec(&scratch, b":heappages", &65_536u64.to_le_bytes());
    let directory = scratch.create_directory("out");
    run_overhead(&directory, &["--chain", &spec])
        .assert_exit_code(2)
        .assert_contains("heap of 65536 pages");
    run_overhead(&directory, &["--chain", &spec, "--heap-pages", "100"]).assert_exit_code(0);
    assert!(scratch.read_file("out/block_weights.rs").contains("proof recording off"));
}

#[test]
fn an_edited_file_is_replaced_only_on_request() {
    let scratch = Scratch::new();
    let directory = scratch.create_directory("out");
    run_overhead(&directory, &[]).assert_exit_code(0).assert_contains("Runtime: `weighbridge`");
    let edited =
        scratch.read_file("out/block_weights.rs").replace("saturating_mul(", "saturating_mul(1");
    scratch.write_file("out/block_weights.rs", &edited);
    run_overhead(&directory, &[]).assert_exit_code(2).assert_contains("--overwrite-edited");
    assert_eq!(scratch.read_file("out/block_weights.rs"), edited);
    run_overhead(&directory, &["--overwrite-edited"]).assert_exit_code(0);
    assert_ne!(scratch.read_file("out/block_weights.rs"), edited);
}

#[test]
fn bad_input_is_named_and_writes_nothing() {
    let scratch = Scratch::new();
    let directory = scratch.create_directory("weights");
    let (template, header) =
        (scratch.write_file("t.hbs", "{{#if}}"), scratch.write_file("h", "Licence"));
    for (args, expected) in [
        (["--para-id", "1000"], "this runtime is not one"),
        (["--mul", "0"], "above 0"),
        (["--mul", "NaN"], "above 0"),
        (["--metric", "best"], "the metrics are"),
        (["--template-path", &template], "t.hbs"),
        (["--header", &header], "line 1 of the header"),
        (["--runtime", &header], "not wasm"),
    ] {
        run_overhead(&directory, &args).assert_exit_code(2).assert_contains(expected);
    }
    run_overhead(&scratch.get_path("missing"), &[])
        .assert_exit_code(2)
        .assert_contains("is not a directory");
    assert!(scratch.list_files("weights").is_empty());
}

#[test]
fn each_call_fills_a_block_and_is_charged_for_its_proof() {
    let blocks = measure_blocks(&[]);
    let calls: Vec<_> = blocks.iter().map(|block| block["call"].as_str().unwrap()).collect();
    assert_eq!(calls, ["System::remark", "Balances::transfer_keep_alive", "BridgedAssets::send"]);
    // The limit that the remarks reach first depends on the weights: 1.5 s, or 3.75 MiB.
    let time_share = get_number(&blocks[0], "charged_time") as f64 / 1.5e9;
    let proof_share = get_number(&blocks[0], "charged_proof_size") as f64 / 3_932_160.0;
    let expected = if time_share > proof_share { "the time limit" } else { "the proof size limit" };
    assert_eq!(blocks[0]["ended_by"], expected);
    assert!(get_number(&blocks[0], "transactions") > get_number(&blocks[1], "transactions"));
    assert_eq!(blocks[2]["ended_by"], "AssetChannel::QueueFull");
    assert_eq!(blocks[2]["transactions"], 128);
    for block in &blocks {
        let proof_size = get_number(block, "proof_size");
        assert!((1..=get_number(block, "allowed_proof_size")).contains(&proof_size), "{block}");
    }
}

#[test]
fn the_runtime_accepts_every_kind_of_key() {
    for signer in ["sr25519", "ed25519", "ethereum", "ecdsa"] {
        let args = ["--signer", signer, "-p", "pallet_balances", "--max-ext-per-block", "4"];
        assert_eq!(measure_blocks(&args)[0]["transactions"], 4, "{signer}");
    }
}

#[test]
fn the_sender_is_endowed_if_genesis_has_no_funds() {
    let args = ["--genesis-builder", "none", "-p", "balances", "--max-ext-per-block", "4"];
    assert_eq!(measure_blocks(&args)[0]["transactions"], 4);
}

#[test]
fn a_call_that_works_less_than_it_is_charged_passes() {
    let scratch = Scratch::new();
    // `Utility::batch` of 100 `Calibration::spin(100)`, each charged for 100,000 rounds but running none.
    let patch = scratch.write_file("patch.json", r#"{"calibration": {"roundsPerUnit": 0}}"#);
    let call = format!("0x04009101{}", "140064000000".repeat(100));
    let args = [
        "--call",
        &call,
        "--genesis-patch",
        &patch,
        "--max-ext-per-block",
        "1",
        "--metric",
        "median",
    ];
    run_extrinsic(&args)
        .assert_exit_code(0)
        .assert_contains("Utility::batch")
        .assert_contains("PASS: every block");
    run_extrinsic(&[&args[..], &["--json"]].concat()).assert_exit_code(0);
}

#[test]
fn a_call_that_works_more_than_it_is_charged_fails() {
    let scratch = Scratch::new();
    // 2,000 times the work that the weight of `Calibration::spin(10)` was measured with.
    let patch = scratch.write_file("patch.json", r#"{"calibration": {"roundsPerUnit": 2000000}}"#);
    let args = ["--call", "0x14000a000000", "--genesis-patch", &patch, "--max-ext-per-block", "2"];
    run_extrinsic(&args)
        .assert_exit_code(1)
        .assert_contains("FAIL: more time than charged for Calibration::spin");
    run_extrinsic(&[&args[..], &["--json"]].concat()).assert_exit_code(1);
}

#[test]
fn a_call_whose_proof_exceeds_its_charge_fails() {
    let scratch = Scratch::new();
    // `spin` reads this value, whose declared maximum length is 4 bytes.
    let key = [twox_128(b"Calibration"), twox_128(b"ExtraReads")].concat();
    let spec = write_raw_spec(&scratch, &key, &[0; 100_000]);
    let args = ["--call", "0x14000a000000", "--chain", &spec, "--max-ext-per-block", "1"];
    run_extrinsic(&args)
        .assert_exit_code(1)
        .assert_contains("FAIL: more proof size than charged for Calibration::spin");
}

#[test]
fn a_block_of_long_remarks_ends_at_the_proof_size_limit() {
    // `System::remark` of 60,000 bytes. Length counts as proof size, and both limits are 3.75 MiB.
    let call = format!("0x000082a90300{}", "00".repeat(60_000));
    let block = &measure_blocks(&["--call", &call])[0];
    assert!(block["ended_by"].as_str().unwrap().starts_with("the proof size limit"), "{block}");
    // The remarks' own bytes take most of the charge.
    assert!(
        get_number(block, "allowed_proof_size") < get_number(block, "charged_proof_size") / 2,
        "{block}"
    );
}

#[test]
fn a_runtime_from_before_two_dimensional_weights_is_named_by_every_command() {
    let scratch = Scratch::new();
    let core_api = |version: u32| {
        [&sp_crypto_hashing::blake2_64(b"Core")[..], &version.to_le_bytes()].concat()
    };
    // The second edit also renames an import, as an old runtime has some that no longer exist.
    let code = patch_runtime(&[(&core_api(5), &core_api(4)), (b"proof_size", b"other_name")]);
    let (runtime, directory) =
        (scratch.write_file("old.wasm", code), scratch.create_directory("out"));
    let weights = concat!(env!("CARGO_MANIFEST_DIR"), "/../weights/pallet_sudo.rs");
    for command in [
        &["benchmark", "pallet", "--all"][..],
        &["benchmark", "pallet", "--list"],
        &["benchmark", "overhead", "--weight-path", &directory],
        &["benchmark", "extrinsic"],
        &["weights", "check", weights],
    ] {
        let run = run_node(&[command, &["--runtime", &runtime]].concat());
        run.assert_exit_code(2)
            .assert_contains("is too old: it is from before two-dimensional weights");
    }
}

#[test]
fn calls_are_listed_and_an_invalid_one_is_named() {
    run_extrinsic(&["--list"])
        .assert_exit_code(0)
        .assert_contains("pallet, extrinsic\nSystem, remark\n");
    run_extrinsic(&["-e", "nothing"])
        .assert_exit_code(2)
        .assert_contains("known calls of this runtime are System::remark");
    run_extrinsic(&["--call", "0xff00"])
        .assert_exit_code(2)
        .assert_contains("no call of this runtime");
    run_extrinsic(&["--call", "0xf"]).assert_exit_code(2).assert_contains("not hexadecimal");
    // The development preset gives the bridged token to the sr25519 keys alone.
    run_extrinsic(&["-e", "send", "--signer", "ed25519"])
        .assert_exit_code(2)
        .assert_contains("BridgedAssets::InsufficientBalance");
}
