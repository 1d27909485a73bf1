//! The size, the state version and the cache mode of the measured state.

use super::{read_value_sizes, run_storage};
use crate::support::Scratch;
use serde_json::json;

const WEIGHT_FILE: &str = "out/paritydb_weights.rs";

/// A wasm module with one function, `Core_version`, which reports state version 0.
pub fn create_version_0_runtime() -> Vec<u8> {
    let core_api = [&sp_crypto_hashing::blake2_64(b"Core")[..], &4u32.to_le_bytes()].concat();
    // Two names, three versions, one API, `transaction_version` and `system_version`.
    let version = [&b"\x0cold\x0cold"[..], &[0; 12], &[4], &core_api, &[0; 4], &[0]].concat();
    let version_length = version.len() as u8;
    let encode_section = |id: u8, body: &[u8]| [&[id, body.len() as u8], body].concat();
    [
        b"\0asm\x01\0\0\0".into(),
        // The type `(i32, i32) -> i64`, a function, a memory and a global with the value 1,024.
        encode_section(1, b"\x01\x60\x02\x7f\x7f\x01\x7e"),
        encode_section(3, b"\x01\0"),
        encode_section(5, b"\x01\0\x01"),
        encode_section(6, b"\x01\x7f\0\x41\x80\x08\x0b"),
        encode_section(7, b"\x03\x06memory\x02\0\x0b__heap_base\x03\0\x0cCore_version\0\0"),
        // Returns `version_length << 32`, which points to `version` at address 0.
        encode_section(10, &[1, 7, 0, 0x42, version_length, 0x42, 32, 0x86, 0x0b]),
        encode_section(11, &[&[1, 0, 0x41, 0, 0x0b, version_length], &version[..]].concat()),
    ]
    .concat()
}

/// A raw specification with `:code`, one other key, and a child trie of three keys.
fn write_specification(directory: &Scratch, code: &[u8]) -> String {
    let top = json!({ "0x3a636f6465": format!("0x{}", hex::encode(code)), "0x01": "0x0102" });
    let children = json!({ "0xaa": { "0x01": "0x01", "0x02": "0x02", "0x03": "0x03" } });
    let spec = json!({ "genesis": { "raw": { "top": top, "childrenDefault": children } } });
    directory.write_file("spec.json", spec.to_string())
}

/// The only test at the default size.
#[test]
fn a_small_genesis_is_padded_to_a_million_keys_by_default() {
    let directory = Scratch::new();
    run_storage(&directory, &["--chain=dev", "--db=paritydb", "--keys-limit=1k"])
        .assert_exit_code(0);
    let file = directory.read_file(WEIGHT_FILE);
    assert!(file.contains("KEYS: 1_000 of about 1_000_000,"), "{file}");
    assert!(file.contains("the genesis of weighbridge and 999,"), "{file}");
    assert!(file.contains("CACHE: warm, TRIE CACHE: off"), "{file}");
}

#[test]
fn padding_keeps_the_keys_and_child_tries_of_a_specification() {
    let directory = Scratch::new();
    let code = weighbridge_runtime_wasm::CODE;
    let spec = write_specification(&directory, code);
    let read_sizes = |extra_args: &[&str]| {
        let args = ["--chain", &spec, "--keys=5", "--db=paritydb", "--json-read-path=reads.json"];
        run_storage(&directory, &[&args, extra_args].concat()).assert_exit_code(0);
        let mut sizes = read_value_sizes(&directory, "out/reads.json");
        sizes.sort();
        assert_eq!(sizes.pop(), Some(code.len() as u64));
        sizes
    };
    assert_eq!(read_sizes(&[]), [2, 32, 80, 80]);
    assert_eq!(read_sizes(&["--include-child-trees"]), [1, 1, 1, 2, 80, 80]);
    assert_eq!(read_sizes(&["--include-child-trees", "--child-keys-limit=2"]), [1, 1, 2, 80, 80]);
}

#[test]
fn the_state_version_is_that_of_the_runtime_in_a_specification() {
    let directory = Scratch::new();
    let spec = write_specification(&directory, &create_version_0_runtime());
    run_storage(&directory, &["--chain", &spec, "--keys=9"]).assert_exit_code(0);
    assert!(directory.read_file(WEIGHT_FILE).contains("STATE VERSION: 0"));
    run_storage(&directory, &["--chain", &spec, "--keys=9", "--state-version=1"])
        .assert_exit_code(0)
        .assert_contains("--state-version is 1, but the runtime's is 0");
}

#[test]
fn an_edited_file_or_that_of_another_runtime_is_not_replaced() {
    let directory = Scratch::new();
    let run = |args: &[&str]| run_storage(&directory, &[&["--keys=9"], args].concat());
    let assert_refused = |args: &[&str], cause: &str| {
        let contents = directory.read_file(WEIGHT_FILE);
        assert!(!run(args).assert_exit_code(2).assert_contains(cause).contains("Filled"));
        assert_eq!(directory.read_file(WEIGHT_FILE), contents);
    };
    run(&["--dev"]).assert_exit_code(0).assert_contains("Runtime: `weighbridge`");
    run(&["--dev"]).assert_exit_code(0);
    run(&["--chain", &write_specification(&directory, &create_version_0_runtime())])
        .assert_exit_code(0);
    assert_refused(&["--dev"], "paritydb_weights.rs");
    directory
        .write_file(WEIGHT_FILE, directory.read_file(WEIGHT_FILE).replace("read: ", "read: 2 * "));
    assert_refused(&[], "--overwrite-edited");
    run(&["--overwrite-edited"]).assert_exit_code(0);
}

#[test]
fn the_file_names_a_cold_cache() {
    let directory = Scratch::new();
    // The system's temporary directory may be a tmpfs.
    let args = ["--keys=100", "--cold-cache", "--scratch", env!("CARGO_TARGET_TMPDIR")];
    run_storage(&directory, &args).assert_exit_code(0).assert_contains("cold cache");
    assert!(directory.read_file(WEIGHT_FILE).contains("CACHE: cold,"));
}
