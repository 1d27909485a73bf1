//! Input past each limit in docs/limits.md is refused, under limits on memory and CPU time.

use crate::support::{Run, Scratch, create_program_command};
use serde_json::{Value, json};
use sp_maybe_compressed_blob::compress_weakly;
use std::fs::File;
use weighbridge_runtime_wasm::CODE;

/// 512 MiB of data, and 20 s. Either kills the node or fails its allocation.
const ULIMIT_SCRIPT: &str = r#"ulimit -d 524288; ulimit -t 20; exec "$0" "$@""#;

/// `line` has one space between arguments. Nothing may be written.
#[track_caller]
fn check_refused(scratch: &Scratch, line: &str, cause: &str) {
    let before = scratch.list_files("");
    let mut limited = create_program_command("sh");
    limited
        .args(["-c", ULIMIT_SCRIPT, env!("CARGO_BIN_EXE_weighbridge-node")])
        .args(line.split(' '));
    Run::from_command(limited.current_dir(scratch.get_path("")))
        .assert_exit_code(2)
        .assert_contains(cause);
    assert_eq!(scratch.list_files(""), before);
}

#[track_caller]
fn check_pallet(scratch: &Scratch, options: &str, cause: &str) {
    check_refused(scratch, &format!("benchmark pallet --all --output out {options}"), cause);
}

fn encode_hex(bytes: &[u8]) -> String {
    format!("0x{}", hex::encode(bytes))
}

fn create_raw_spec(entries: impl IntoIterator<Item = (Vec<u8>, Vec<u8>)>) -> String {
    let entries = entries.into_iter().chain([(b":code".into(), CODE.into())]);
    let top: Value = entries.map(|(key, value)| (encode_hex(&key), encode_hex(&value))).collect();
    json!({ "genesis": { "raw": { "top": top } } }).to_string()
}

#[test]
fn a_huge_file_of_any_kind() {
    let scratch = Scratch::new();
    for name in ["huge", "huge.json"] {
        File::create(scratch.get_path(name)).unwrap().set_len(64 << 30).unwrap();
    }
    check_pallet(&scratch, "--runtime huge", "over 50 MiB");
    check_pallet(&scratch, "--runtime /dev/zero", "over 50 MiB");
    for option in ["chain", "genesis-patch", "template", "header", "json-input", "profile"] {
        check_pallet(&scratch, &format!("--{option} huge"), "larger than the limit");
    }
    for line in [
        "benchmark overhead --template-path huge",
        "benchmark storage --chain huge",
        "weights check huge",
        "weights check huge.json",
        "weights check /dev/zero",
        "weights report --storage huge",
        "weights regenerate --config huge",
        "hardware compare huge",
        "hardware page --template huge",
    ] {
        check_refused(&scratch, line, "larger than the limit");
    }
}

#[test]
fn a_huge_file_in_git() {
    let scratch = Scratch::new();
    scratch.write_file("weights/a.rs", " ".repeat(17 << 20));
    scratch.commit_files();
    for source in ["HEAD:weights", "HEAD:weights/a.rs"] {
        check_refused(&scratch, &format!("weights check {source}"), "larger than the limit");
    }
}

#[test]
fn a_blob_that_decompresses_to_four_gibibytes() {
    let scratch = Scratch::new();
    let compressed = compress_weakly(&vec![0; 32 << 20], usize::MAX).unwrap();
    let (prefix, frame) = compressed.split_at(8);
    scratch.write_file("bomb.wasm", [prefix, &frame.repeat(128)].concat());
    check_pallet(&scratch, "--runtime bomb.wasm", "over 50 MiB decompressed");
}

#[test]
fn more_memory_than_a_runtime_can_have() {
    let scratch = Scratch::new();
    check_pallet(&scratch, "--heap-pages 65537", "1..=65536");
    check_pallet(&scratch, "--heap-pages 65536", "limit of 65536");
    for pages in [1u64 << 20, u64::MAX] {
        scratch.write_file(
            "spec.json",
            create_raw_spec([(b":heappages".into(), pages.to_le_bytes().into())]),
        );
        check_pallet(&scratch, "--chain spec.json", "limit of 65536");
    }
}

#[test]
fn a_genesis_that_nests_too_deep() {
    let scratch = Scratch::new();
    let patch = r#"{"a":"#.repeat(1_000_000) + "1" + &"}".repeat(1_000_000);
    let code = encode_hex(CODE);
    scratch.write_file("patch.json", &patch);
    check_pallet(&scratch, "--genesis-patch patch.json", "recursion limit");
    let spec =
        format!(r#"{{"genesis": {{"runtimeGenesis": {{"code": "{code}", "patch": {patch}}}}}}}"#);
    scratch.write_file("spec.json", spec);
    check_pallet(&scratch, "--chain spec.json", "recursion limit");
    scratch.write_file(
        "spec.json",
        create_raw_spec((1..3_000).map(|length| (vec![1; length], vec![1]))),
    );
    check_pallet(&scratch, "--chain spec.json", "nests too deep");
}

#[test]
fn a_template_that_nests_too_deep_or_never_ends() {
    let scratch = Scratch::new();
    let nest = |open: &str, close: &str, depth| open.repeat(depth) + &close.repeat(depth);
    let partial =
        |n| format!("{{{{#*inline 'p{n}'}}}}{{{{> p{0}}}}}{{{{> p{0}}}}}{{{{/inline}}}}", n + 1);
    let doubling =
        (0..40).map(partial).collect::<String>() + "{{#*inline 'p40'}}{{/inline}}{{> p0}}";
    for (template, cause) in [
        (nest("{{#if a}}", "{{/if}}", 4_000), "limit of 32"),
        (format!("{{{{not {}}}}}", nest("(not 1 ", ")", 19_000)), "limit of 32"),
        (format!("{{{{not {}}}}}", nest("[", "]", 500_000)), "limit of 20000 brackets"),
        (doubling, "steps"),
    ] {
        scratch.write_file("own.hbs", template);
        check_pallet(&scratch, "--template own.hbs", cause);
        check_refused(&scratch, "hardware page --template own.hbs --output page.md", cause);
    }
}

#[test]
fn any_other_file_that_nests_too_deep() {
    let scratch = Scratch::new();
    let deep = "[".repeat(400_000) + &"]".repeat(400_000);
    let below_token_limit = "[".repeat(100_000) + &"]".repeat(100_000);
    scratch.write_file("deep.rs", format!("fn a() -> Weight {{ {below_token_limit} }}"));
    check_refused(&scratch, "weights check deep.rs", "64 nested brackets");
    scratch.write_file("deep.json", &deep);
    check_refused(&scratch, "weights check deep.json", "not a results file");
    scratch.write_file("deep.toml", format!("version = {deep}"));
    check_refused(&scratch, "weights regenerate --config deep.toml", "max recursion depth");
    check_refused(&scratch, "hardware page deep.toml", "max recursion depth");
}

#[test]
fn too_many_components_or_steps() {
    let scratch = Scratch::new();
    let mut results: Value =
        serde_json::from_str(include_str!("stored/shard/results.json")).unwrap();
    let component = |n: u32| json!({ "name": format!("c{n}"), "low": 0, "high": 9 });
    results[0]["weighbridge"]["raw"]["measurement"]["benchmark"]["components"] =
        (0..100_000).map(component).collect();
    scratch.write_file("results.json", results.to_string());
    check_pallet(&scratch, "--json-input results.json", "limit of 26 components");

    for key in ["steps", "repeat"] {
        check_pallet(&scratch, &format!("--{key} 10001"), "..=10000");
        let config =
            format!("version = 1\n[[runtime]]\nname = 'a'\nweights = 'w'\n{key} = 4000000000");
        scratch.write_file("weighbridge.toml", config);
        check_refused(&scratch, "weights regenerate", "to 10000");
    }
}
