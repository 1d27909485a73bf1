//! `benchmark storage`.

mod node_database;
mod sdk_flags;
mod state;

use crate::support::{Run, Scratch, create_node_command, run_node};
use serde_json::Value;
use std::{
    io::{BufRead, BufReader},
    os::unix::process::ExitStatusExt,
    process::Stdio,
    thread,
    time::Duration,
};

const DATABASES: &[&str] = &[
    "ParityDb",
    #[cfg(feature = "rocksdb")]
    "RocksDb",
];

/// Runs in `directory`, and asserts that no temporary database remains.
#[track_caller]
fn run_storage(directory: &Scratch, args: &[&str]) -> Run {
    let mut command = create_node_command();
    command
        .current_dir(directory.create_directory("out"))
        .env("TMPDIR", directory.create_directory("tmp"));
    let run = Run::from_command(command.args(["benchmark", "storage", "--repeat", "1"]).args(args));
    assert_eq!(directory.list_files("tmp"), [""; 0]);
    run
}

fn read_json(directory: &Scratch, name: &str) -> Value {
    serde_json::from_str(&directory.read_file(name)).unwrap()
}

/// The size of each value in a --json-read-path.
fn read_value_sizes(directory: &Scratch, name: &str) -> Vec<u64> {
    let pairs = read_json(directory, name)["ns_per_size"].take();
    pairs.as_array().unwrap().iter().map(|pair| pair[0].as_u64().unwrap()).collect()
}

#[test]
fn each_database_gets_a_file_that_diff_parses() {
    let directory = Scratch::new();
    let header = directory.write_file("header", "// A licence\r\n");
    run_storage(&directory, &["--keys", "2k", "--header", &header])
        .assert_exit_code(0)
        .assert_contains("all 2,000 keys");
    let names = DATABASES.iter().map(|name| format!("{}_weights.rs", name.to_lowercase()));
    assert_eq!(directory.list_files("out"), names.clone().collect::<Vec<_>>());
    let slower = directory.create_directory("slower");
    run_storage(&directory, &["--keys", "2k", "--add", "900000000", "--weight-path", &slower])
        .assert_exit_code(0);
    let diff =
        run_node(&["weights", "diff", &directory.get_path("out"), &slower]).assert_exit_code(1);
    for (name, database) in names.zip(DATABASES) {
        assert!(directory.read_file(&format!("out/{name}")).starts_with("// A licence\n"));
        diff.assert_contains(&format!("{database}Weight"));
    }
}

#[test]
fn a_template_gets_the_variables_of_the_sdk() {
    let directory = Scratch::new();
    let text = "{{db_name}} {{block_number}} V{{params.state_version}} \
        {{params.weight_params.weight_metric}} {{read.1.avg}} {{write.1.max}}\n\
        {{read.0.p95}} {{read_weight}} {{write.0.p95}} {{write_weight}}";
    let template = directory.write_file("template.hbs", text);
    let flags =
        "--keys 500 --db paritydb --state-version 0 --metric p95 --mul 2 --add 7 --warmups 0";
    let files = ["--template-path", &template, "--weight-path", "db.rs"];
    run_storage(&directory, &flags.split(' ').chain(files).collect::<Vec<_>>()).assert_exit_code(0);
    let written = directory.read_file("out/db.rs");
    let (parameters, times) = written.split_once('\n').unwrap();
    assert_eq!(parameters, "ParityDb 0 V0 P95Percentile 80 80");
    let times: Vec<u64> = times.split_whitespace().map(|it| it.parse().unwrap()).collect();
    assert!(times.chunks(2).all(|pair| pair[0] > 0 && pair[1] == pair[0] * 2 + 7), "{times:?}");
}

#[test]
fn the_same_keys_are_read_whether_or_not_writes_are_measured() {
    let directory = Scratch::new();
    let read_sizes = |name: &str, extra: &[&str]| {
        let args =
            ["--dev", "--keys=1", "--db=paritydb", "--keys-limit=15", "--json-read-path", name];
        run_storage(&directory, &[&args, extra].concat()).assert_exit_code(0);
        read_value_sizes(&directory, &format!("out/{name}"))
    };
    let read_only_sizes = read_sizes("reads.json", &["--skip-write"]);
    assert_eq!(directory.list_files("out"), ["reads.json"], "the write weight would be zero");
    assert_eq!(read_only_sizes.len(), 15);
    assert_eq!(read_sizes("both.json", &[]), read_only_sizes);
    assert_ne!(read_sizes("other.json", &["--random-seed", "1"]), read_only_sizes);
}

#[test]
fn sizes_give_a_table_and_json_that_the_report_plots() {
    let directory = Scratch::new();
    let args = ["--sizes", "20k,100", "--keys-limit", "100", "--json-file", "sizes.json"];
    run_storage(&directory, &args)
        .assert_exit_code(0)
        .assert_contains("delete and commit")
        .assert_contains("20,000");
    assert_eq!(directory.list_files("out"), ["sizes.json"]);
    let results = read_json(&directory, "out/sizes.json");
    assert_eq!(results["run"]["host_name"], "");
    let sizes = results["sizes"].as_array().unwrap();
    assert_eq!(sizes.len(), 2 * DATABASES.len());
    let get_number = |size: &Value, path: &str| size.pointer(path).and_then(Value::as_u64).unwrap();
    for size in sizes {
        assert!(get_number(size, "/compact_proof/mean") < get_number(size, "/plain_proof/mean"));
        for operation in size["operations"].as_array().unwrap() {
            assert!(
                ["/p50", "/p90", "/p95", "/p99"].map(|it| get_number(operation, it)).is_sorted()
            );
            assert!(
                (1..get_number(operation, "/bytes"))
                    .contains(&get_number(operation, "/allocations"))
            );
        }
    }
    for pointer in
        ["/keys", "/plain_proof/mean", "/operations/0/allocations", "/operations/2/bytes"]
    {
        assert!(get_number(&sizes[0], pointer) < get_number(&sizes[1], pointer), "{pointer}");
    }

    let run_report = |file: &str| {
        run_node(&["weights", "report", "--storage", file, "-o", &directory.get_path("page.html")])
    };
    run_report(&directory.get_path("out/sizes.json")).assert_exit_code(0);
    assert!(directory.read_file("page.html").contains(r#""keys":20000"#));
    run_report(&directory.write_file("later.json", r#"{"storage_format":99}"#))
        .assert_exit_code(2)
        .assert_contains("format is 99");
    run_report(&directory.write_file("other.json", "[]"))
        .assert_exit_code(2)
        .assert_contains("not from `benchmark storage --sizes`");
}

#[test]
fn invalid_input_is_rejected_before_anything_is_measured() {
    let directory = Scratch::new();
    let (template, empty) =
        (directory.write_file("bad.hbs", "{{#if}}"), directory.create_directory("empty"));
    let cases: &[(&[&str], &str)] = &[
        (&["--keys", "11m"], "from 1 to 10000000"),
        (&["--sizes", "1k,,2k"], "expected an integer"),
        (&["--sizes", "1k", "--weight-path", "."], "cannot be used with"),
        (&["--sizes", "1k", "--json-file", "missing/sizes.json"], "cannot write"),
        (&["--json-file", "sizes.json"], "needs --sizes"),
        (&["--skip-read", "--skip-write"], "cannot be used with"),
        (&["--weight-path", "missing"], "--weight-path missing"),
        (&["--db", "paritydb", "--json-read-path", "a", "--json-write-path", "a"], "two outputs"),
        (&["--cold-cache", "--enable-trie-cache"], "cannot be used with"),
        (&["--mode", "validate-block"], "compiled to wasm"),
        (&["--scratch", "missing"], "another --scratch"),
        (&["--template-path", &template], "bad.hbs"),
        (&["--chain", &template], "not a chain specification"),
        (&["--base-path", "missing"], "cannot read missing"),
        (&["--base-path", &empty], "contains no node database"),
        #[cfg(not(feature = "rocksdb"))]
        (&["--database", "rocksdb"], "--features rocksdb"),
    ];
    for (args, cause) in cases {
        assert!(
            !run_storage(&directory, args)
                .assert_exit_code(2)
                .assert_contains(cause)
                .contains("Filled")
        );
    }
    assert_eq!(directory.list_files("out"), [""; 0]);
}

#[test]
fn an_interrupted_run_removes_its_database() {
    use rustix::process::{Pid, Signal, kill_process};
    let directory = Scratch::new();
    let mut command = create_node_command();
    command.args([
        "benchmark",
        "storage",
        "--keys",
        "1k",
        "--repeat",
        "5000",
        "--keys-limit",
        "1k",
    ]);
    command.args([
        "--scratch",
        &directory.create_directory("tmp"),
        "--weight-path",
        &directory.create_directory("out"),
    ]);
    let mut child = command.stderr(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(child.stderr.take().unwrap()).lines();
    assert!(lines.any(|line| line.unwrap().starts_with("Filled")));
    thread::sleep(Duration::from_millis(50));
    assert_eq!(directory.list_files("tmp").len(), 1);
    // SIGINT has the same handler, but a shell's background jobs ignore it.
    kill_process(Pid::from_child(&child), Signal::TERM).unwrap();
    assert_eq!(child.wait().unwrap().signal(), Some(Signal::TERM.as_raw()));
    assert_eq!([directory.list_files("tmp"), directory.list_files("out")].concat(), [""; 0]);
}
