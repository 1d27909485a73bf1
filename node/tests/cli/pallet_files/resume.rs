//! Measurements survive a signal and a failed write.

use super::*;
use crate::{
    pallet::Report,
    support::{create_node_command, open_full_device},
};
use rustix::process::{Pid, Signal, kill_process};
use std::{process::Stdio, thread::sleep, time::Duration};

/// Separates a test's checkpoints from those of other tests and earlier runs in the shared cache.
fn create_seed(test_index: u32) -> String {
    format!("{}{test_index}", std::process::id())
}

fn has_saved_progress(seed: &str) -> bool {
    let list_entries =
        |path| fs::read_dir(path).into_iter().flatten().flatten().map(|it| it.path());
    let root = Path::new(env!("CARGO_TARGET_TMPDIR")).join("cache/weighbridge/progress");
    let mut texts = list_entries(root).flat_map(list_entries).flat_map(fs::read_to_string);
    texts.any(|text| text.contains(&format!(r#"\"seed\":{seed},"#)) && text.ends_with("}}"))
}

#[test]
fn a_terminated_run_resumes_and_a_finished_one_is_not_reused() {
    let seed = create_seed(1);
    let arguments =
        [&select_calibration("linear"), QUICK, &["--min-duration", "2s", "--seed", &seed]];
    let mut node = create_node_command();
    node.args(["benchmark", "pallet"]).args(arguments.concat());
    let mut child = node.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    while !has_saved_progress(&seed) {
        assert!(child.try_wait().unwrap().is_none(), "it ended without saving its progress");
        sleep(Duration::from_millis(5));
    }
    kill_process(Pid::from_child(&child), Signal::TERM).unwrap();
    assert!(!child.wait().unwrap().success());

    run_pallet(&arguments).assert_exit_code(0).assert_contains("1 of 1 benchmarks resumed");
    assert!(!has_saved_progress(&seed));
}

#[test]
fn a_full_disk_under_the_json_file_loses_nothing() {
    let (scratch, seed) = (Scratch::new(), create_seed(2));
    let arguments = [&select_calibration("linear"), QUICK, &["--seed", &seed]].concat();
    let outputs = ["--output", &scratch.get_path("first.rs"), "--json-file", "/dev/full"];
    run_pallet(&[&arguments, &outputs])
        .assert_exit_code(4)
        .assert_contains("/dev/full")
        .assert_contains("measurements are saved");

    let get_weights = |name| {
        let file = scratch.read_file(name);
        file.split_once("fn linear(").unwrap().1.split_once('}').unwrap().0.to_string()
    };
    let outputs =
        ["--output", &scratch.get_path("second.rs"), "--json-file", &scratch.get_path("a.json")];
    run_pallet(&[&arguments, &outputs]).assert_exit_code(0).assert_contains("resumed");
    assert_eq!(get_weights("first.rs"), get_weights("second.rs"));
    assert!(!run_pallet(&[&arguments]).assert_exit_code(0).contains("resumed"));
}

#[test]
fn a_full_disk_under_standard_output_loses_nothing() {
    let seed = create_seed(4);
    let arguments = [&select_calibration("linear"), QUICK, &["--seed", &seed, "--json"]].concat();
    let mut node = create_node_command();
    node.args(["benchmark", "pallet"]).args(&arguments).stdout(open_full_device());
    Run::from_command(&mut node)
        .assert_exit_code(4)
        .assert_contains("standard output")
        .assert_contains("measurements are saved");
    run_pallet(&[&arguments]).assert_exit_code(0).assert_contains("1 of 1 benchmarks resumed");
}

#[test]
fn measurements_are_printed_if_the_cache_is_full_too() {
    let (scratch, seed) = (Scratch::new(), create_seed(3));
    let arguments = [&select_calibration("linear"), QUICK, &["--seed", &seed, "--quiet"]].concat();
    // Fills the cache, which the limit would prevent.
    run_pallet(&[&arguments]).assert_exit_code(0);
    let mut node = limit_file_size(1);
    node.args(["benchmark", "pallet", "--json-file", &scratch.get_path("a.json")]).args(arguments);
    let run = Run::from_command(&mut node).assert_exit_code(4);
    assert_eq!(Report::parse(&run.stdout).get_result("linear").get_fit().formula.reads.base, 3);
}
