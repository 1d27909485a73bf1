//! `benchmark machine` and `hardware`, on the machine that runs the tests. No test depends on its speed.

use crate::support::{Run, Scratch, create_node_command, run_node};

use serde_json::Value;
use std::{
    fs,
    os::unix::{fs::PermissionsExt, process::ExitStatusExt},
    process::{Command, Stdio},
    thread,
    time::Duration,
};
use tempfile::TempDir;
use weighbridge_machine::Host;
use weighbridge_support::platform::{get_host_name, pin_thread_to_cpu};

const MACHINE: [&str; 2] = ["benchmark", "machine"];
const RECORD: [&str; 2] = ["hardware", "record"];

/// A directory on a real disk, which `/tmp` need not be.
fn create_disk_directory() -> TempDir {
    tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap()
}

/// A directory in memory: a run there skips the disk tests.
fn create_tmpfs_directory() -> TempDir {
    tempfile::tempdir_in("/dev/shm").unwrap()
}

fn create_short_cpu_command(subcommand: [&str; 2], directory: &TempDir) -> Command {
    let mut command = create_node_command();
    command.args(subcommand).arg("--base-path").arg(directory.path());
    command.args(["--hash-duration=0.02", "--verify-duration=20ms", "--memory-duration=0.02"]);
    command
}

fn create_short_command(subcommand: [&str; 2], directory: &TempDir) -> Command {
    let mut command = create_short_cpu_command(subcommand, directory);
    command.args(["--disk-duration=50ms", "--disk-file-size=4MiB"]);
    command
}

fn parse_json(run: &Run) -> Value {
    serde_json::from_str(&run.stdout).unwrap_or_else(|error| panic!("{error}: {run}"))
}

fn find_row<'a>(report: &'a Value, key: &str) -> &'a Value {
    let rows = report["rows"].as_array().unwrap();
    rows.iter().find(|row| row["key"] == key).unwrap_or_else(|| panic!("no {key} in {report:#}"))
}

fn is_empty(directory: &TempDir) -> bool {
    fs::read_dir(directory).unwrap().next().is_none()
}

fn get_first_cpu() -> usize {
    Host::detect().cpu.cores[0][0]
}

fn pin_to_first_cpu(command: &Command) -> Command {
    let mut pinned = Command::new("taskset");
    pinned.args(["--cpu-list", &get_first_cpu().to_string()]);
    pinned.arg(command.get_program()).args(command.get_args());
    pinned
}

/// Runs `command` on one CPU with two busy threads, so it sees load whatever else is running.
fn run_under_load(command: &Command) -> Run {
    let mut pinned = pin_to_first_cpu(command);
    let cpu = get_first_cpu();
    thread::scope(|scope| {
        let run = scope.spawn(|| Run::from_command(&mut pinned));
        let spin_until_finished = || {
            pin_thread_to_cpu(cpu).unwrap();
            while !run.is_finished() {}
        };
        thread::scope(|scope| {
            scope.spawn(spin_until_finished);
            scope.spawn(spin_until_finished);
        });
        run.join().unwrap()
    })
}

#[test]
fn load_is_named_and_gives_no_record_and_no_verdict() {
    let (files, directory) = (Scratch::new(), create_disk_directory());
    let record = files.write_file("record.toml", "previous content");
    let run = run_under_load(create_short_command(RECORD, &directory).args(["-o", &record]))
        .assert_exit_code(3);
    run.assert_contains("other processes used").assert_contains("No record was written");
    assert!(!run.contains("Scoring the disk"), "{run}");
    assert_eq!(files.read_file("record.toml"), "previous content");

    let directory = create_tmpfs_directory();
    for required in ["1e-9", "1e9"] {
        let profile = files
            .write_file("profile.toml", format!("version = 1\nscores.blake2.value = {required}"));
        let run =
            run_under_load(create_short_command(MACHINE, &directory).args(["--profile", &profile]))
                .assert_exit_code(3);
        run.assert_contains("Load: other processes used");
        assert!(!run.contains("faster"), "{run}");
    }
}

#[test]
fn the_same_cpu_model_passes_only_at_the_required_clock() {
    let (files, directory) = (Scratch::new(), create_tmpfs_directory());
    // No CPU reaches the first clock, and no load lowers one to the second.
    for (ghz, exit_code, verdict) in [("19.0", 1, "fail"), ("0.000001", 0, "pass")] {
        let model = Host::detect().cpu.model;
        let profile = files.write_file(
            "profile.toml",
            format!("version = 1\n[cpu]\nmodel = {model:?}\nghz = {ghz}"),
        );
        let mut command = create_short_command(MACHINE, &directory);
        command.args(["--json", "--ignore-load", "--profile", &profile]);
        let report = parse_json(&Run::from_command(&mut command).assert_exit_code(exit_code));
        assert_eq!(find_row(&report, "clock")["verdict"], verdict);
        assert!(find_row(&report, "cpu_model")["verdict"].is_null());
    }
}

#[test]
fn too_few_cores_fail_with_every_score_measured_and_no_file_left() {
    let directory = create_disk_directory();
    let mut pinned = pin_to_first_cpu(&create_short_command(MACHINE, &directory));
    let report = parse_json(
        &Run::from_command(pinned.args(["--json", "--dev", "--sustain=1"])).assert_exit_code(1),
    );

    assert_eq!((&report["version"], &report["verdict"]), (&1.into(), &"fail".into()));
    let cores = find_row(&report, "cores");
    assert_eq!((&cores["value"], &cores["margin"]), (&1.0.into(), &(-75.0).into()));
    assert!(cores["verdict"] == "fail" && cores["advice"].is_string());
    let measured = &report["record"]["measured"];
    let scores = measured["scores"].as_object().unwrap();
    assert_eq!(scores.len(), 8);
    assert!(
        scores.values().all(|s| s["low"].as_f64() > Some(0.0) && s["rounds"].as_u64() >= Some(3))
    );
    assert!(measured["read_latency"]["p99"].as_f64() > Some(0.0));
    assert!(find_row(&report, "sustained")["verdict"].is_string());
    assert!(is_empty(&directory));
}

#[test]
fn the_exit_code_follows_the_verdict() {
    let (files, directory) = (Scratch::new(), create_tmpfs_directory());
    let run = |profile: &str, flags: &[&str]| {
        Run::from_command(
            create_short_command(MACHINE, &directory)
                .args(["--ignore-load", "--profile", &files.write_file("profile", profile)])
                .args(flags),
        )
    };
    let sdk = r#"[{"metric": "MemCopy", "minimum": {"KiBs": 1}},
                  {"metric": "Blake2256", "minimum": 1e9, "validator_only": true}]"#;
    run(sdk, &[])
        .assert_exit_code(1)
        .assert_contains("BLAKE2-256: use a processor with faster cores");
    run(sdk, &["--not-validator"])
        .assert_exit_code(0)
        .assert_contains("PASS: this machine meets profile");
    run(sdk, &["--allow-fail"])
        .assert_exit_code(0)
        .assert_contains("FAIL: this machine does not meet");
    run(sdk, &["--tolerance=100"]).assert_exit_code(0);
    run("version = 1\nscores.sysbench_cpu_1.value = 1", &[])
        .assert_exit_code(3)
        .assert_contains("measure with --sysbench");
}

#[test]
fn tmpfs_is_not_a_disk() {
    let files = Scratch::new();
    let profile = files.write_file("any-disk.toml", "version = 1\nscores.disk_read_iops.value = 1");
    let report = parse_json(
        &Run::from_command(create_short_command(MACHINE, &create_tmpfs_directory()).args([
            "--json",
            "--profile",
            &profile,
        ]))
        .assert_exit_code(1),
    );
    assert_eq!(find_row(&report, "disk_kind")["measured"], "RAM");
    assert_eq!(find_row(&report, "disk_read_iops")["measured"], "not measured");
}

#[test]
fn bad_input_is_refused_before_anything_is_measured() {
    let (files, directory) = (Scratch::new(), create_disk_directory());
    let assert_refused = |command: &mut Command, cause: &str| {
        assert!(
            !Run::from_command(command)
                .assert_exit_code(2)
                .assert_contains(cause)
                .contains("Scoring")
        );
        assert!(is_empty(&directory));
    };
    let machine = || create_short_cpu_command(MACHINE, &directory);
    let mistyped = files.write_file("mistyped.toml", "version = 1\n[cpu]\ncoers = 4\n");
    assert_refused(machine().args(["--profile", &mistyped]), "unknown field `coers`");
    assert_refused(machine().args(["--profile", "c5a"]), "c5a.2xlarge, polkadot-validator");
    assert_refused(machine().arg("--disk-file-size=900PiB"), "free; delete files");
    assert_refused(
        machine().args(["--sysbench", "--sysbench-file-size=900PiB"]),
        "free; delete files",
    );
    assert_refused(
        machine().arg("--sysbench").env("PATH", files.create_directory("empty")),
        "apt install sysbench",
    );
    assert_refused(machine().arg("--tolerance=101"), "from 0 to 100");
    assert_refused(machine().arg("--disk-duration=NaN"), "expected a duration");
    assert_refused(machine().arg("--sustain=49h"), "expected a duration");
    assert_refused(machine().args(["--sysbench", "--sysbench-duration=1.5"]), "whole number");
    assert_refused(
        create_node_command().args(MACHINE).arg("--base-path=/proc"),
        "pass a writable directory",
    );
    assert_refused(
        create_short_cpu_command(RECORD, &directory)
            .args(["-o", &files.get_path("missing/record.toml")]),
        "there is no",
    );
}

#[test]
fn ctrl_c_leaves_no_test_file() {
    let directory = create_disk_directory();
    let mut slow = create_short_cpu_command(MACHINE, &directory);
    slow.args(["--disk-duration=60", "--disk-file-size=4MiB"]).stderr(Stdio::null());
    let mut child = slow.spawn().unwrap();
    let has_file =
        |test: fs::DirEntry| fs::read_dir(test.path()).is_ok_and(|mut f| f.next().is_some());
    while !fs::read_dir(&directory).unwrap().flatten().any(has_file) {
        assert!(
            child.try_wait().unwrap().is_none(),
            "the process exited before it wrote a test file"
        );
        thread::sleep(Duration::from_millis(10));
    }
    Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap();
    let status = child.wait().unwrap();
    // A shell starts its background jobs with the signal ignored; then the run ends as an error.
    assert!(status.signal() == Some(2) || status.code() == Some(4), "{status}");
    assert!(is_empty(&directory));
}

#[test]
fn a_record_with_sysbench_can_be_rendered_compared_and_used_as_a_profile() {
    let (files, directory) = (Scratch::new(), create_disk_directory());
    let record = files.get_path("record.toml");
    let sysbench = ["--sysbench", "--sysbench-duration=1s", "--sysbench-file-size=8MiB"];
    Run::from_command(
        create_short_command(RECORD, &directory)
            .args(["--ignore-load", "--name", "first", "-o", &record])
            .args(sysbench),
    )
    .assert_exit_code(0);
    assert!(is_empty(&directory));

    let page = run_node(&["hardware", "page", &record]).assert_exit_code(0);
    page.assert_contains("# Benchmark hardware: first")
        .assert_contains("| sysbench file fsyncs |")
        .assert_contains("Read latency: p50");
    run_node(&["hardware", "page", &record, "-o", &record])
        .assert_exit_code(2)
        .assert_contains("would overwrite");
    let template = files.write_file("custom.hbs", "{{name}}: {{thresholds.0.key}}");
    assert_eq!(
        run_node(&["hardware", "page", &record, "--template", &template]).stdout,
        "first: blake2"
    );

    // The other tests may have loaded the host, and such a record is refused as a profile.
    let mut table: toml::Table = files.read_file("record.toml").parse().unwrap();
    table["measured"].as_table_mut().unwrap().remove("load");
    files.write_file("record.toml", table.to_string());
    let compare =
        ["hardware", "compare", &record, &record, "--profile", &record, "--tolerance=100"];
    let prices = ["--price-per-hour=2", "--price-per-hour=1", "--json"];
    let comparison =
        parse_json(&run_node(&[&compare[..], &prices[..]].concat()).assert_exit_code(0));
    assert_eq!(find_row(&comparison["reports"][0], "sysbench_cpu_8")["verdict"], "pass");
    assert_eq!(comparison["costs"][0]["report"], 1);
    run_node(&compare).assert_exit_code(0).assert_contains("nothing has degraded");
}

#[test]
fn a_record_and_its_page_contain_no_identifiers() {
    let host = get_host_name();
    let secrets = [
        host.as_str(),
        "zaphod",
        "S64FNE0R803541",
        "0f8fad5b-d9cb-469f-a165-70867728950e",
        "02:00:5e:10:00:01",
        "192.0.2.17",
        "2001:db8::17",
    ];
    let [host, user, serial, uuid, mac, ip4, ip6] = secrets;
    let files = Scratch::new();
    let write_tool = |name: &str, output: String| {
        let path =
            files.write_file(&format!("bin/{name}"), format!("#!/bin/sh\necho '{output}'\n"));
        fs::set_permissions(path, fs::Permissions::from_mode(0o755)).unwrap();
    };
    write_tool(
        "lshw",
        format!("{host}\n  product: Fine Board\n  serial: {serial}\n  configuration: ip={ip4}"),
    );
    write_tool("lscpu", format!("leaks: {host} /home/{user} {uuid} {mac} {ip4} {ip6}"));
    let directory = create_tmpfs_directory();
    let mut record = create_short_command(RECORD, &directory);
    let record = Run::from_command(
        record.arg("--ignore-load").env("PATH", files.get_path("bin")).env("USER", user),
    )
    .assert_exit_code(0);
    let page = run_node(&["hardware", "page", &files.write_file("record.toml", &record.stdout)])
        .assert_exit_code(0);

    for run in [record, page] {
        run.assert_contains("product: Fine Board").assert_contains("lspci is not installed");
        run.assert_contains(
            "leaks: [removed] /home/[removed] [removed] [removed] [removed] [removed]",
        );
        // A short host name can be a substring of an unrelated word.
        let words = || run.stdout.split(|c: char| c.is_whitespace() || "\"/=".contains(c));
        assert!(secrets.iter().all(|secret| words().all(|word| word != *secret)), "{run}");
    }
}
