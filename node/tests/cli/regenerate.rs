//! `weights regenerate` and the related commands, on the embedded runtime.

mod constants;
mod contention;
mod existing_files;
mod init;
mod interrupted;
mod shards;
mod stale;
mod verdicts;

use crate::support::{Run, Scratch, create_node_command};
use std::{collections::BTreeMap, fs, path::Path, process::Command};
use walkdir::WalkDir;
use weighbridge_model::{Outcome, Sample};
use weighbridge_results::{CompatibilityRows, Entry, Results, to_json};

const RESULTS: &str = "results/test/results.json";
const CALIBRATION: &str = "weights/pallet_calibration.rs";
const TIMESTAMP: &str = "weights/pallet_timestamp.rs";

/// Leaves pallet_timestamp, pallet_sudo and pallet_calibration, and a profile that no host matches.
const CONFIG: &str = r#"version = 1
hardware = "nowhere.toml"
header = "header.txt"

[[runtime]]
name = "test"
weights = "weights"
genesis-patch = "patch.json"
exclude = [
    "frame_system", "frame_system_extensions", "pallet_balances", "pallet_bridged_assets",
    "pallet_inbound_channel", "pallet_outbound_channel", "pallet_transaction_payment",
    "pallet_utility",
]
"#;
const FEW_SAMPLES: &str = "steps = 2\nrepeat = 2\n";

/// A directory with a config, to run commands in.
struct TestProject(Scratch);

impl TestProject {
    fn new(more_config: &str) -> Self {
        let scratch = Scratch::new();
        scratch.write_file("weighbridge.toml", format!("{CONFIG}{more_config}"));
        scratch.write_file("nowhere.toml", "version = 1\ncpu.model = \"No such CPU\"\n");
        scratch.write_file("header.txt", "// The licence.\n");
        scratch.write_file("patch.json", "{}");
        Self(scratch)
    }

    fn create_weights_command(&self, args: &[&str]) -> Command {
        let mut command = create_node_command();
        command.current_dir(self.0.get_path("")).arg("weights").args(args);
        command
    }

    fn run_weights(&self, args: &[&str]) -> Run {
        Run::from_command(&mut self.create_weights_command(args))
    }

    fn run_regenerate(&self, args: &[&str]) -> Run {
        self.run_weights(&[&["regenerate", "--allow-other-host"], args].concat())
    }

    fn check_stale(&self) -> Run {
        self.run_weights(&["check", "--stale"])
    }

    fn replace_text(&self, name: &str, from: &str, to: &str) {
        let text = self.0.read_file(name);
        assert!(text.contains(from), "no `{from}` in {name}");
        self.0.write_file(name, text.replacen(from, to, 1));
    }

    /// The text of every file, by relative path.
    fn take_snapshot(&self) -> BTreeMap<String, String> {
        let entries = WalkDir::new(self.0.get_path("")).into_iter().map(Result::unwrap);
        let files = entries.filter(|entry| !entry.file_type().is_dir());
        let names = files.map(|entry| entry.relative_path().to_str().unwrap().to_string());
        names.map(|name| (name.clone(), self.0.read_file(&name))).collect()
    }

    fn read_results(&self) -> Results {
        Results::read(Path::new(&self.0.get_path(RESULTS))).unwrap()
    }

    fn edit_results(&self, edit: impl FnMut(&mut Entry)) {
        let mut results = self.read_results();
        results.entries.iter_mut().for_each(edit);
        self.0.write_file(RESULTS, to_json(&results.fit_formulas(), CompatibilityRows::Medians));
    }

    /// Gives the results and files of an idle machine, so that the next run measures nothing again.
    fn remove_contention(&self) {
        let probe = self.read_results().entries[0].measurement.baseline_probe_time;
        self.edit_results(|entry| {
            entry.measurement.baseline_probe_time = probe;
            let Outcome::Measured(points) = &mut entry.measurement.outcome else { return };
            for result in points {
                let Some(time) = result.samples.iter().map(|it| it.time).min() else { continue };
                result.samples = vec![Sample { time, probe, first: true }; 3];
            }
        });
        assert!(!self.run_regenerate(&[]).assert_exit_code(0).contains("Measuring"));
    }

    /// The reads, writes and proof size of each stored formula.
    fn read_counts(&self) -> Vec<String> {
        let results = self.read_results();
        let counts = results.fit_formulas().into_iter().map(|fitted| {
            let formula =
                fitted.fit.map(|fit| (fit.formula.reads, fit.formula.writes, fit.formula.proof));
            format!("{}: {formula:?}", fitted.entry.get_id())
        });
        counts.collect()
    }
}

#[test]
fn one_measurement_gives_every_file_and_a_second_run_changes_nothing() {
    let project = TestProject::new(
        r#"extra = ["Calibration::skipped", "Calibration::overridden"]
        [[runtime.pallet]]
        name = "pallet-timestamp"
        outputs = [{}, { path = "pallet/src/weights.rs", template = "pallet" }]
        [[runtime.pallet]]
        name = "pallet_sudo"
        outputs = [{ path = "weights/inner/sudo.rs", template = "xcm" }]"#,
    );
    project.0.write_file("weights/by_hand.rs", "pub const A: u32 = 1;\n");
    project.run_regenerate(&[]).assert_exit_code(0).assert_contains("0 unchanged");

    let timestamp = project.0.read_file(TIMESTAMP);
    assert!(timestamp.starts_with("// The licence.\n"), "{timestamp}");
    assert!(timestamp.contains("WARNING: NOT MEASURED ON `nowhere`"), "{timestamp}");
    assert!(project.0.read_file("results/test/hardware.md").contains("does not match nowhere"));
    let mut weights = timestamp.lines().filter(|line| line.contains("from_parts"));
    assert!(weights.all(|line| project.0.read_file("pallet/src/weights.rs").contains(line)));
    let modules = "pub mod by_hand;\npub mod inner;\npub mod pallet_calibration;\npub mod pallet_timestamp;\n";
    assert!(project.0.read_file("weights/mod.rs").contains(modules));
    assert!(project.0.read_file("weights/inner/mod.rs").contains("pub mod sudo;"));

    project.remove_contention();
    let before = project.take_snapshot();
    project
        .run_regenerate(&[])
        .assert_exit_code(0)
        .assert_contains("0 to measure")
        .assert_contains("Every file is up to date");
    project
        .run_regenerate(&["--force", "--dry-run"])
        .assert_exit_code(0)
        .assert_contains("0 unchanged")
        .assert_contains("Would write");
    project.run_weights(&["check", "--stale"]).assert_exit_code(0);
    assert_eq!(project.take_snapshot(), before);
}

#[test]
fn only_changed_work_is_stale_and_measured_again() {
    let project =
        TestProject::new(&format!("{FEW_SAMPLES}extra = [\"pallet_calibration::large_values\"]"));
    project.run_regenerate(&[]).assert_exit_code(0);
    project.remove_contention();
    let (before, timestamp) = (project.read_results(), project.0.read_file(TIMESTAMP));

    project.0.write_file("patch.json", r#"{"calibration": {"roundsPerUnit": 1050}}"#);
    let stale = project.run_weights(&["check", "--stale"]).assert_exit_code(1);
    stale
        .assert_contains("1 of ")
        .assert_contains("pallet_calibration::spin (Calibration): +")
        .assert_contains("% wasm instructions");

    project.run_regenerate(&[]).assert_exit_code(0).assert_contains(" 1 to measure");
    let changed =
        project.read_results().entries.into_iter().filter(|entry| !before.entries.contains(entry));
    assert_eq!(changed.map(|entry| entry.get_id().name.clone()).collect::<Vec<_>>(), ["spin"]);
    assert_eq!(project.0.read_file(TIMESTAMP), timestamp);
    project.run_weights(&["check", "--stale"]).assert_exit_code(0);
}

#[test]
fn trie_settings_apply_without_measuring_and_a_filtered_run_keeps_other_pallets() {
    let project = TestProject::new(&format!(
        "{FEW_SAMPLES}[[runtime.pallet]]\nname = \"pallet_calibration\"\n"
    ));
    project.run_regenerate(&[]).assert_exit_code(0);
    project.remove_contention();
    let (before, timestamp) = (project.read_counts(), project.0.read_file(TIMESTAMP));
    project.replace_text(
        "weighbridge.toml",
        "name = \"pallet_calibration\"",
        "name = \"pallet_calibration\"\ntrie.additional-layers = 4",
    );
    project
        .run_regenerate(&["--pallet", "Calibration"])
        .assert_exit_code(0)
        .assert_contains("1 unchanged, 0 to measure");
    let changed: Vec<String> =
        project.read_counts().into_iter().filter(|line| !before.contains(line)).collect();
    assert!(matches!(&changed[..], [only] if only.contains("::spin")), "{changed:?}");
    assert_eq!(
        (project.read_counts().len(), project.0.read_file(TIMESTAMP)),
        (before.len(), timestamp)
    );
}

#[test]
fn manual_edits_are_overwritten_only_with_the_flag() {
    let project = TestProject::new(FEW_SAMPLES);
    project.0.write_file("weights/mod.rs", "pub mod pallet_timestamp;\n");
    project.0.write_file(CALIBRATION, "// Mine.\n");
    project
        .run_regenerate(&[])
        .assert_exit_code(2)
        .assert_contains("pallet_calibration.rs was not generated");
    project
        .run_regenerate(&["--overwrite-edited"])
        .assert_exit_code(0)
        .assert_contains("add `pub mod pallet_sudo;`");
    assert_eq!(project.0.read_file("weights/mod.rs"), "pub mod pallet_timestamp;\n");

    project.0.write_file(CALIBRATION, project.0.read_file(CALIBRATION).replace('\n', "\r\n"));
    project.replace_text(TIMESTAMP, "from_parts(", "from_parts(1");
    let before = project.take_snapshot();
    let refusal = project.run_regenerate(&[]).assert_exit_code(2);
    assert!(
        !refusal.assert_contains("pallet_timestamp.rs was edited").contains("pallet_calibration"),
        "{refusal}"
    );
    assert_eq!(project.take_snapshot(), before);
}

#[test]
fn a_failed_benchmark_keeps_its_pallets_old_file() {
    let project = TestProject::new(&format!("{FEW_SAMPLES}extra = [\"pallet_calibration::trap\"]"));
    let old = "//! Autogenerated weights for `pallet_calibration`\n";
    project.0.write_file(CALIBRATION, old);
    let before = project.take_snapshot();
    project
        .run_weights(&["regenerate", "--smoke"])
        .assert_exit_code(1)
        .assert_contains("::trap (Calibration) trapped at n = 10");
    assert_eq!(project.take_snapshot(), before);

    project
        .run_regenerate(&["--markdown", "diff.md"])
        .assert_exit_code(1)
        .assert_contains("trapped at n = 10");
    assert_eq!(project.0.read_file(CALIBRATION), old);
    assert!(project.0.read_file(TIMESTAMP).contains("fn set("));
    assert!(project.0.read_file("diff.md").contains("trapped at n = 10"));
    project
        .run_weights(&["check", "--stale"])
        .assert_exit_code(1)
        .assert_contains("it failed when it was last measured");
}

#[test]
fn a_call_too_heavy_for_a_block_fails_the_run() {
    let project =
        TestProject::new("steps = 2\nrepeat = 1\nextra = [\"pallet_calibration::too_heavy\"]");
    project
        .run_regenerate(&["--pallet", "pallet_calibration"])
        .assert_exit_code(1)
        .assert_contains("too_heavy");
    assert!(project.0.read_file(CALIBRATION).contains("fn too_heavy("));
}

#[test]
fn invalid_input_stops_the_run_before_it_measures() {
    let rule = |body: &str| format!("[[runtime.pallet]]\nname = \"pallet_sudo\"\n{body}\n");
    for (more_config, expected) in [
        (
            "extra = [\"pallet_calibration::lineer\"]".into(),
            "did you mean `pallet_calibration::linear`",
        ),
        (rule("instance = \"Sudoo\""), "did you mean `Sudo`"),
        (rule("").repeat(2), "has two of them"),
        (rule("outputs = [{ path = \"weights/pallet_timestamp.rs\" }]"), "would both be written"),
        (rule("outputs = [{ path = \"header.txt/a.rs\" }]"), "cannot write"),
        (rule("outputs = [{ header = \"patch.json\" }]"), "line 1 of the header"),
        (rule("outputs = [{ template = \"missing.hbs\" }]"), "missing.hbs"),
    ] {
        let project = TestProject::new(&more_config);
        let before = project.take_snapshot();
        assert!(
            !project
                .run_regenerate(&[])
                .assert_exit_code(2)
                .assert_contains(expected)
                .contains("to measure")
        );
        assert_eq!(project.take_snapshot(), before);
    }
    let project = TestProject::new("");
    project
        .run_weights(&["regenerate"])
        .assert_exit_code(2)
        .assert_contains("does not match nowhere")
        .assert_contains("--allow-other-host");
    project
        .run_regenerate(&["--pallet", "pallet_timestmp"])
        .assert_exit_code(2)
        .assert_contains("`pallet_timestamp`?");

    let other_run = fs::File::open(project.0.create_directory("weights")).unwrap();
    other_run.lock().unwrap();
    project.run_regenerate(&[]).assert_exit_code(2).assert_contains("another run is using");
}

#[test]
fn a_package_is_built_with_its_benchmarks() {
    let project = TestProject::new(&format!("{FEW_SAMPLES}package = \"my-runtime\""));
    let manifest = "[package]\nname = 'my-runtime'\nedition = '2021'\n[features]\nruntime-benchmarks = []\n[workspace]";
    project.0.write_file("Cargo.toml", manifest);
    project.0.write_file("src/lib.rs", "");
    project.0.write_file("blob", weighbridge_runtime_wasm::CODE);
    // Leaves a blob where substrate-wasm-builder does.
    let build_script = r#"fn main() {
        assert!(cfg!(feature = "runtime-benchmarks") && std::env::var("SKIP_WASM_BUILD").is_err());
        std::fs::create_dir_all("built/release/wbuild/my-runtime").unwrap();
        std::fs::copy("blob", "built/release/wbuild/my-runtime/my_runtime.compact.wasm").unwrap();
    }"#;
    project.0.write_file("build.rs", build_script);
    let mut smoke =
        project.create_weights_command(&["regenerate", "--smoke", "--pallet", "Timestamp"]);
    smoke.env("CARGO_TARGET_DIR", project.0.get_path("built")).env("SKIP_WASM_BUILD", "1");
    Run::from_command(&mut smoke).assert_exit_code(0).assert_contains("2 of 2 benchmarks run");
}
