//! The host and runtime information in files, results and standard error.

use super::*;

#[test]
fn files_and_results_contain_no_host_name_and_no_absolute_path() {
    let scratch = Scratch::new();
    let (file, json) =
        (scratch.get_path("a.rs"), format!("--json-file={}", scratch.get_path("a.json")));
    let arguments = ["--pallet", "pallet_timestamp", "--output", &file, &json];
    run_pallet(&[&arguments, QUICK]).assert_exit_code(0);
    assert!(scratch.read_file("a.json").contains(r#""host_name":"""#));
    for text in ["a.rs", "a.json"].map(|name| scratch.read_file(name)) {
        assert!(!text.contains(&scratch.get_path("")) && !text.contains("HOSTNAME"), "{text}");
    }

    let template = scratch.write_file("own.hbs", "host: {{hostname}}\n");
    let host_name = fs::read_to_string("/proc/sys/kernel/hostname").unwrap();
    let input = ["--json-input", &scratch.get_path("a.json")];
    for source in [&input[..], &arguments[..2]] {
        let output = ["--template", &template, "--output", &scratch.get_path("own.txt")];
        run_pallet(&[source, QUICK, &output]).assert_exit_code(0);
        assert_eq!(scratch.read_file("own.txt"), format!("host: {host_name}"));
    }
    for source in [&input[..], &arguments[..2]] {
        run_pallet(&[source, QUICK, &["--output", &file, "--hostname-override", "ci-1"]])
            .assert_exit_code(0);
        assert!(scratch.read_file("a.rs").contains("HOSTNAME: `ci-1`, CPU"));
    }
}

#[test]
fn a_quiet_run_names_its_runtime_and_a_host_mismatch() {
    let scratch = Scratch::new();
    let profile = scratch.write_file("nowhere.toml", "version = 1\ncpu.model = \"No such CPU\"\n");
    let run =
        run_pallet(&[&select_calibration("linear"), QUICK, &["--quiet", "--profile", &profile]]);
    let run = run.assert_exit_code(0);
    run.assert_contains("Runtime: `weighbridge` (the reference runtime)")
        .assert_contains("does not match nowhere");
    assert_eq!(run.stdout, "");
}
