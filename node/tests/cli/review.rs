//! `weights diff`, `weights check` and `weights report`.

mod library;
mod memory;
mod verdicts;

use crate::support::{Run, Scratch, create_node_command, run_node};
use serde_json::Value;

fn run_with_json_output(args: &[&str]) -> (i32, Value) {
    let run = run_node(&[args, &["--format", "json"]].concat());
    (run.code, serde_json::from_str(&run.stdout).unwrap_or_else(|_| panic!("{run}")))
}

fn run_pallet_benchmark(args: &[&str]) {
    run_node(&[&["benchmark", "pallet", "--steps", "5", "--repeat", "3"], args].concat())
        .assert_exit_code(0);
}

fn parse_number_after(label: &str, text: &str) -> u64 {
    let suffix = text.rsplit_once(label).unwrap().1.replace('_', "");
    suffix.split(|c: char| !c.is_ascii_digit()).next().unwrap().parse().unwrap()
}

fn format_weight_file(time: u64) -> String {
    format!("impl WeightInfo for () {{ fn send() -> Weight {{ Weight::from_parts({time}, 0) }} }}")
}

#[test]
fn an_extra_read_shows_as_that_functions_change_and_no_others() {
    let scratch = Scratch::new();
    let patch = scratch.write_file("patch.json", r#"{"calibration":{"extraReads":1}}"#);
    for (name, extra) in [("old", &[][..]), ("new", &["--genesis-patch", &patch])] {
        let (directory, results) =
            (scratch.create_directory(name), scratch.get_path(&format!("{name}.json")));
        let pallets = ["--pallet", "pallet_calibration,pallet_bridged_assets", "--extrinsic", "*"];
        run_pallet_benchmark(
            &[&pallets[..], &["--output", &directory, "--json-file", &results], extra].concat(),
        );
    }
    for (old, new) in [("old", "new"), ("old.json", "new.json"), ("old", "new.json")] {
        let (code, diff) = run_with_json_output(&[
            "weights",
            "diff",
            &scratch.get_path(old),
            &scratch.get_path(new),
        ]);
        let functions = diff["functions"].as_array().unwrap();
        // Times differ between any two runs; storage does not.
        let changes = functions
            .iter()
            .flat_map(|f| f["changes"].as_array().unwrap().iter().map(move |c| (f, c)));
        let storage: Vec<_> = changes.filter(|(_, change)| change["metric"] != "time").collect();
        assert!(storage.iter().all(|(function, _)| function["function"] == "spin"), "{diff:#}");
        let (_, reads) = storage.iter().find(|(_, change)| change["metric"] == "reads").unwrap();
        assert_eq!((code, reads["old"].as_u64(), reads["new"].as_u64()), (1, Some(2), Some(3)));
        assert!(
            functions.len() > 2 && functions.iter().all(|f| f["status"] != "added"),
            "{diff:#}"
        );
    }

    let page = scratch.get_path("report.html");
    let sources = [scratch.get_path("new.json"), scratch.get_path("old.json")];
    run_node(&["weights", "report", &sources[0], "--old", &sources[1], "-o", &page])
        .assert_exit_code(0)
        .assert_contains("FAIL");
    assert!(scratch.read_file("report.html").contains(r#""name":"spin""#));
    run_node(&["weights", "report", &sources[0], "-o", &sources[1]])
        .assert_exit_code(2)
        .assert_contains("names weights");
}

#[test]
fn a_call_too_heavy_for_a_block_fails_with_the_largest_value_that_fits() {
    let scratch = Scratch::new();
    let file = scratch.get_path("weights.rs");
    run_pallet_benchmark(&[
        "--pallet",
        "pallet_calibration",
        "--extrinsic",
        "too_heavy",
        "--extra",
        "--output",
        &file,
    ]);
    let (code, check) = run_with_json_output(&["weights", "check", &file, "--chain", "dev"]);
    let read =
        parse_number_after("read: ", include_str!("../../../weights/paritydb_weights.rs")) * 1_000;
    assert_eq!((code, check["limits"]["db"]["read"].as_u64()), (1, Some(read)), "{check:#}");
    // Normal calls get 75% of 5 MiB, and one of them that less the 10% kept for hooks and its base.
    let base = parse_number_after("), ", include_str!("../../../weights/extrinsic_weights.rs"));
    let limit = 5 * 1024 * 1024 * 65 / 100 - base;
    assert_eq!(check["limits"]["proof"], limit);

    let text = scratch.read_file("weights.rs");
    let estimated = text.split("Estimated: `").nth(1).unwrap();
    let mut numbers = estimated.split(|c: char| !c.is_ascii_digit()).flat_map(str::parse::<u64>);
    let (base, slope) = (numbers.next().unwrap(), numbers.next().unwrap());
    let extension = check["limits"]["extension"]["proof"].as_u64().unwrap();
    let largest = (0..=1_000).rfind(|n| extension + base + slope * n <= limit).unwrap();
    assert!((250..340).contains(&largest), "each read is of 10,000 bytes and a path");
    run_node(&["weights", "check", &file, "--chain", "dev"])
        .assert_exit_code(1)
        .assert_contains(&format!("n = {largest}\n"));
    run_node(&["weights", "check", &file]).assert_exit_code(0).assert_contains("give --runtime");
}

#[test]
fn a_weight_source_can_be_a_revision_in_git() {
    let scratch = Scratch::new();
    scratch.write_file("runtime/weights/xcm/a.rs", format_weight_file(1_000_000));
    scratch.write_file("runtime/weights/b.rs", format_weight_file(5));
    scratch.commit_files();
    scratch.write_file("runtime/weights/xcm/a.rs", format_weight_file(1_100_000));
    let diff = |args: &[&str]| {
        Run::from_command(
            create_node_command()
                .current_dir(scratch.get_path("runtime"))
                .args(["weights", "diff"])
                .args(args),
        )
    };
    for old in ["HEAD:runtime/weights", "HEAD:weights"] {
        diff(&[old, "weights"])
            .assert_exit_code(1)
            .assert_contains("1 of 2 functions")
            .assert_contains("xcm/a::send")
            .assert_contains("+10.0%");
    }
    diff(&["HEAD:weights", "weights", "--threshold", "11%"]).assert_exit_code(0);
    diff(&["HEAD:weights/xcm/a.rs", "weights/xcm/a.rs", "--format", "markdown"])
        .assert_exit_code(1)
        .assert_contains("| a::send |");
    diff(&["nowhere:weights", "weights"]).assert_exit_code(2).assert_contains("revision `nowhere`");
}

#[test]
fn invalid_input_is_named() {
    let scratch = Scratch::new();
    let good = scratch.write_file("directory/good.rs", format_weight_file(1));
    let broken = scratch.write_file("directory/broken.rs", "\nfn f( {");
    run_node(&["weights", "check", &broken]).assert_exit_code(2).assert_contains("line 2");
    run_node(&["weights", "check", &scratch.get_path("directory")])
        .assert_exit_code(3)
        .assert_contains("broken: line 2");
    run_node(&["weights", "check", &scratch.create_directory("empty")])
        .assert_exit_code(2)
        .assert_contains("no weight functions");
    run_node(&["weights", "check", &scratch.get_path("missing")])
        .assert_exit_code(2)
        .assert_contains("cannot read");
    run_node(&["weights", "check", &scratch.write_file("x.json", "[1]")])
        .assert_exit_code(2)
        .assert_contains("x.json");
    run_node(&["weights", "check", &good, "--runtime", &good])
        .assert_exit_code(2)
        .assert_contains("cannot load the runtime");
    run_node(&["weights", "diff", &good, &good, "--threshold", "nan"])
        .assert_exit_code(2)
        .assert_contains("percentage");
}
