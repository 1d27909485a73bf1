//! `--shard`, `weights pack` and `weights merge`.

use super::{interrupted::BENCHMARKS_WITH_COMPONENTS, *};

#[test]
fn four_shards_of_a_pack_end_with_the_counts_of_an_uninterrupted_run() {
    let uninterrupted = TestProject::new(BENCHMARKS_WITH_COMPONENTS);
    uninterrupted.run_regenerate(&[]).assert_exit_code(0);

    let project = TestProject::new(BENCHMARKS_WITH_COMPONENTS);
    project.run_weights(&["pack", "pack"]).assert_exit_code(0);
    for shard in ["1/4", "2/4", "3/4", "4/4"] {
        project
            .run_regenerate(&["--config", "pack/weighbridge.toml", "--shard", shard])
            .assert_exit_code(0);
    }
    assert!(project.0.list_files("weights").is_empty());
    project.run_weights(&["merge", "pack", "--packed", "pack"]).assert_exit_code(0);
    assert_eq!(project.read_counts(), uninterrupted.read_counts());
    assert_eq!(project.0.list_files("weights"), uninterrupted.0.list_files("weights"));
    project.check_stale().assert_exit_code(0);
    project.run_regenerate(&[]).assert_exit_code(0).assert_contains(" 0 to measure");
}

#[test]
fn shards_of_different_runs_are_refused() {
    let project = TestProject::new(FEW_SAMPLES);
    project.run_weights(&["merge"]).assert_exit_code(2).assert_contains("found no shards");
    project.run_regenerate(&["--shard", "1/2"]).assert_exit_code(0);
    project.run_weights(&["merge"]).assert_exit_code(2).assert_contains("shard 2/2 is missing");
    project.run_regenerate(&["--shard", "2/2"]).assert_exit_code(0);

    let manifest = "results/test/shards/2-of-2/shard.json";
    for (file, from, to, expected) in [
        (manifest, "\"hash\": \"0x", "\"hash\": \"0x00", "the runtime differs"),
        (manifest, "\"machine\": \"", "\"machine\": \"Other ", "the machine differs"),
        ("patch.json", "{}", r#"{"calibration": {"extraReads": 1}}"#, "another preset or genesis"),
        ("weighbridge.toml", "\"pallet_utility\",", "", "is in 0 shards"),
    ] {
        let original = project.0.read_file(file);
        project.replace_text(file, from, to);
        project.run_weights(&["merge"]).assert_exit_code(2).assert_contains(expected);
        project.0.write_file(file, original);
    }
    assert!(project.0.list_files("weights").is_empty());
    project.run_weights(&["merge"]).assert_exit_code(0);
    assert_eq!(
        project.0.list_files("results/test"),
        ["hardware.md", "hardware.toml", "results.json"]
    );
}
