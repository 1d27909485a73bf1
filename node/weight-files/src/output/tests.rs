use super::*;
use std::fs;
use weighbridge_results::{
    Entry, Results,
    fixtures::{create_failed_entry, create_linear_entry},
};

fn create_plan(output: &Path, entries: &[Entry], unsafe_overwrite: bool) -> Result<Plan, Error> {
    let benchmarks: Vec<_> =
        entries.iter().map(|entry| entry.measurement.benchmark.clone()).collect();
    Plan::for_output(output, None, "", &benchmarks, unsafe_overwrite)
}

#[test]
fn files_are_named_as_frame_omni_bencher_names_them() {
    let directory = tempfile::tempdir().unwrap();
    let cases = [
        ("frame_system", "SystemBench::<Runtime>", "frame_system.rs"),
        ("pallet_xcm_benchmarks :: fungible", "XcmBalances", "pallet_xcm_benchmarks_fungible.rs"),
        ("pallet_assets", "Local", "pallet_assets_local.rs"),
        ("pallet_assets", "ForeignAssets", "pallet_assets_foreign_assets.rs"),
        ("pallet_assets", "../../up", "pallet_assets_up.rs"),
    ];
    let entries = cases.map(|(pallet, instance, _)| create_linear_entry(pallet, instance, "send"));
    let plan = create_plan(&directory.path().join("new"), &entries, false).unwrap();
    let paths: Vec<_> = plan.get_outputs().iter().map(|output| output.path.clone()).collect();
    assert_eq!(paths, cases.map(|(_, _, name)| directory.path().join("new").join(name)));
    assert_eq!(fs::read_dir(&directory).unwrap().count(), 0, "planning writes nothing");
}

#[test]
fn errors_are_found_before_measuring() {
    let directory = tempfile::tempdir().unwrap();
    let file = directory.path().join("weights.rs");
    let two = [
        create_linear_entry("pallet_a", "One", "send"),
        create_linear_entry("pallet_a", "Two", "send"),
    ];
    for (output, entries, expected) in [
        (&*file, &two[..], "pallet_a (One) and pallet_a (Two) would both be written"),
        (&directory.path().join("missing/weights.rs"), &two[..1], "there is no directory"),
        (directory.path(), &[create_linear_entry("../a", "A", "send")], "the pallet name \"../a\""),
        (directory.path(), &[create_linear_entry("a", "A", "b() {} fn c")], "the benchmark name"),
        (directory.path(), &[create_linear_entry("a", "A", "fn")], "the benchmark name"),
    ] {
        let error = create_plan(output, entries, false).unwrap_err().to_string();
        assert!(error.contains(expected), "{error}");
    }
    let overwriting = create_plan(&file, &two, true).unwrap();
    assert!(matches!(overwriting.get_outputs(), [only] if only.pallet.instance == "Two"));
}

#[test]
fn an_error_in_one_pallets_branch_of_a_template_is_found_too() {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("own.hbs");
    fs::write(&path, "{{#if (eq pallet \"pallet_a\")}}\r\n{{typo 1}}{{/if}}").unwrap();
    let benchmarks = [create_linear_entry("pallet_a", "A", "send").measurement.benchmark];
    let planned = Plan::for_output(
        directory.path(),
        Some(&Template::load(&path).unwrap()),
        "",
        &benchmarks,
        false,
    );
    assert!(planned.unwrap_err().to_string().contains("own.hbs, line 2"));
}

#[test]
fn a_failed_benchmark_keeps_only_its_own_pallets_old_file() {
    let directory = tempfile::tempdir().unwrap();
    let (good, bad) = (directory.path().join("good.rs"), directory.path().join("bad.rs"));
    fs::write(&bad, "old").unwrap();
    let entries = vec![
        create_linear_entry("good", "G", "send"),
        create_linear_entry("bad", "B", "send"),
        create_failed_entry("bad", "B", "stop"),
    ];
    let plan = create_plan(directory.path(), &entries, false).unwrap();
    let lines = plan.write(&Results { entries }.fit_formulas(), &[]).unwrap();
    assert!(fs::read_to_string(good).unwrap().contains("fn send("));
    assert_eq!(fs::read_to_string(bad).unwrap(), "old");
    assert!(lines[1].contains("bad.rs: stop failed"));
}
