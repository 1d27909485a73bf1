//! Runs the `sh` blocks of the README and the manual, each page in a directory of its own.

use crate::support::{Run, Scratch, create_program_command};
use std::{env, fs, os::unix::fs::symlink, path::Path};
use weighbridge_runtime_wasm::CODE;

const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/..");

/// Prefixes of commands that compile the workspace or need another host.
const SKIPPED_PREFIXES: [&str; 6] = [
    "scripts/test",
    "cargo test",
    "scripts/run-on-reference",
    "cargo install",
    "scripts/package",
    "scripts/fuzz",
];

/// Substitutes for placeholders, and smaller sizes for commands that take minutes.
const REPLACEMENTS: [(&str, &str); 8] = [
    ("/var/lib/chain", ". --disk-duration 0.05 --disk-file-size 4MiB --hash-duration 0.05"),
    ("--sustain 1h", "--sustain 1s"),
    // The other tests load the host.
    ("hardware record", "hardware record --ignore-load"),
    ("benchmark storage --weight-path", "benchmark storage --keys 1k --weight-path"),
    ("100k,500k,1m,5m,10m", "1k,2k"),
    ("--package my-runtime", "--runtime runtime.wasm"),
    ("weights regenerate", "weights regenerate --allow-other-host"),
    ("--shard 2/4", "--shard 1/1"),
];

/// Commands whose verdict depends on the host, so exit codes 1 and 3 are accepted.
const VERDICT_COMMANDS: [&str; 2] = ["benchmark machine", "benchmark extrinsic"];

fn extract_commands(page: &str) -> Vec<&str> {
    let blocks = page.split("```sh\n").skip(1).filter_map(|rest| rest.split("```").next());
    let lines = blocks.flat_map(str::lines).filter(|line| !line.trim().is_empty());
    lines.filter(|line| !SKIPPED_PREFIXES.iter().any(|prefix| line.starts_with(prefix))).collect()
}

/// Creates a git repository with every file that the pages' commands name.
fn create_project(has_config: bool) -> Scratch {
    let scratch = Scratch::new();
    let node = env!("CARGO_BIN_EXE_weighbridge-node");
    symlink(node, scratch.create_directory("scripts") + "/node").unwrap();
    symlink(node, scratch.create_directory("bin") + "/weighbridge-node").unwrap();
    symlink("pack/results", scratch.get_path("shards")).unwrap();
    scratch.create_directory("runtime/src/weights");
    scratch.write_file("weights/pallet_sudo.rs", include_str!("../../../weights/pallet_sudo.rs"));
    scratch.write_file("results.json", include_str!("stored/shard/results.json"));
    scratch.write_file("paris-1.toml", include_str!("../../machine/src/profile/record-v1.toml"));
    if has_config {
        scratch.write_file(
            "weighbridge.toml",
            "version = 1\n[[runtime]]\nname = 'a'\nweights = 'weights'",
        );
    }
    scratch.commit_files();
    for name in ["runtime.wasm", "my_runtime.wasm"] {
        scratch.write_file(name, CODE);
    }
    scratch
}

#[test]
fn every_command_in_the_docs_works() {
    let manual = fs::read_dir(Path::new(ROOT).join("docs")).unwrap().map(|it| it.unwrap().path());
    let mut executed_lines = String::new();
    for path in manual.chain([Path::new(ROOT).join("README.md")]) {
        let page = fs::read_to_string(&path).unwrap();
        let lines = extract_commands(&page);
        let scratch = create_project(!lines.iter().any(|line| line.contains("weights init")));
        for line in lines {
            let command = REPLACEMENTS
                .iter()
                .fold(line.to_owned(), |line, (from, to)| line.replace(from, to));
            let mut shell = create_program_command("bash");
            shell.env("PATH", format!("{}:{}", scratch.get_path("bin"), env::var("PATH").unwrap()));
            let run =
                Run::from_command(shell.current_dir(scratch.get_path("")).args(["-c", &command]));
            let is_verdict =
                [1, 3].contains(&run.code) && VERDICT_COMMANDS.iter().any(|it| line.contains(it));
            assert!(run.code == 0 || is_verdict, "{}: `{command}` gave {run}", path.display());
            executed_lines += line;
        }
    }
    for (from, _) in REPLACEMENTS {
        assert!(executed_lines.contains(from), "no command has `{from}`");
    }
}
