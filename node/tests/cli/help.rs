//! Help, man pages, completions and the handling of the output streams.

use crate::support::{Run, Scratch, create_node_command, run_node};
use std::process::Stdio;

/// Returns the names in the `Commands` section of `help`.
fn parse_subcommands(help: &str) -> Vec<&str> {
    let listed = help.split_once("\nCommands:\n").map_or("", |(_, section)| section);
    let names = listed.lines().take_while(|line| !line.is_empty());
    names
        .filter_map(|line| line.strip_prefix("  ")?.split(' ').next())
        .filter(|it| !["", "help"].contains(it))
        .collect()
}

/// Returns the path and the help text of each leaf command under `path`.
fn list_leaf_commands(path: &[&str]) -> Vec<(String, String)> {
    let help = run_node(&[path, &["--help"]].concat()).assert_exit_code(0).stdout;
    match parse_subcommands(&help).as_slice() {
        [] => vec![(path.join(" "), help.clone())],
        names => {
            names.iter().flat_map(|name| list_leaf_commands(&[path, &[name]].concat())).collect()
        }
    }
}

#[test]
fn every_command_has_an_example_and_a_man_page() {
    let scratch = Scratch::new();
    run_node(&["man", &scratch.get_path("man")]).assert_exit_code(0);
    let leaves = list_leaf_commands(&[]);
    assert!(leaves.iter().any(|(path, _)| path == "benchmark pallet"));
    for (path, help) in leaves {
        let examples = help.split_once("Example").map_or("", |(_, examples)| examples);
        assert!(examples.contains(&format!("weighbridge-node {path}")), "{path}: {help}");
        assert!(
            scratch
                .read_file(&format!("man/weighbridge-node-{}.1", path.replace(' ', "-")))
                .contains(".TH")
        );
    }
}

#[test]
fn completions_contain_the_options() {
    run_node(&["completions", "bash"])
        .assert_exit_code(0)
        .assert_contains("--genesis-builder-preset");
}

#[test]
fn a_closed_pipe_loses_no_file() {
    let scratch = Scratch::new();
    let mut child = create_node_command()
        .args([
            "benchmark",
            "pallet",
            "--pallet",
            "pallet_sudo,pallet_calibration",
            "--extra",
            "--extrinsic=sudo,logging",
            "--runtime-log=info",
            "--output",
            &scratch.get_path("out"),
        ])
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    drop((child.stdout.take(), child.stderr.take()));
    assert_eq!(child.wait().unwrap().code(), Some(0));
    assert!(scratch.read_file("out/pallet_sudo.rs").contains("fn sudo("));
}

#[test]
fn no_color_overrides_clicolor_force() {
    for args in [["benchmark", "--help"], ["benchmark", "--typo"]] {
        let mut command = create_node_command();
        command.args(args).env("CLICOLOR_FORCE", "1").env_remove("NO_COLOR");
        Run::from_command(&mut command).assert_contains("\u{1b}[");
        assert!(!Run::from_command(command.env("NO_COLOR", "1")).contains("\u{1b}"));
    }
}

#[test]
fn progress_is_written_to_standard_error_only() {
    let run = run_node(&["benchmark", "pallet", "--pallet", "pallet_timestamp", "--json"])
        .assert_exit_code(0);
    assert!(run.stderr.contains("Measuring 2 benchmarks"), "{run}");
    assert_eq!(serde_json::from_str::<Vec<serde_json::Value>>(&run.stdout).unwrap().len(), 2);
}
