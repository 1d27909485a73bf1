//! What `weights regenerate` refuses to replace, and what it leaves out of committed files.

use super::*;
use crate::pallet::create_peer_file;

/// A project whose config names a blob, and so may replace any runtime's files.
fn create_project_with_blob(more_config: &str) -> TestProject {
    let project = TestProject::new(&format!("wasm = \"runtime.wasm\"\n{FEW_SAMPLES}{more_config}"));
    project.0.write_file("runtime.wasm", weighbridge_runtime_wasm::CODE);
    project
}

#[test]
fn a_term_added_to_a_file_without_a_checksum_is_refused() {
    let project = create_project_with_blob("");
    let unedited = create_peer_file("pallet_timestamp", &["set", "on_finalize"]);
    project.0.write_file(TIMESTAMP, &unedited);
    project.replace_text(TIMESTAMP, ", 0)", ", 0).saturating_add(Weight::from_parts(5_000, 0))");
    let refusal = project.run_regenerate(&[]).assert_exit_code(2);
    assert!(
        !refusal.assert_contains("pallet_timestamp.rs was edited: `set`").contains("to measure")
    );

    project.0.write_file(TIMESTAMP, unedited);
    project.run_regenerate(&[]).assert_exit_code(0);
}

#[test]
fn a_config_without_a_runtime_never_replaces_the_files_of_another() {
    let project = TestProject::new(FEW_SAMPLES);
    project.0.write_file(TIMESTAMP, create_peer_file("pallet_timestamp", &["set", "on_finalize"]));
    let before = project.take_snapshot();
    project
        .run_regenerate(&["--overwrite-edited"])
        .assert_exit_code(2)
        .assert_contains("never replaces");
    assert_eq!(project.take_snapshot(), before);
}

#[test]
fn a_lost_weight_fails_every_run_until_the_config_accepts_it() {
    let project = create_project_with_blob("extra = [\"Calibration::weightless\"]\n");
    let old = create_peer_file("pallet_calibration", &["spin", "weightless"]);
    project.0.write_file(CALIBRATION, &old);
    for _ in 0..2 {
        project
            .run_regenerate(&[])
            .assert_exit_code(1)
            .assert_contains("had a weight and now returns `Weightless`");
        assert_eq!(project.0.read_file(CALIBRATION), old);
    }
    project.replace_text(
        "weighbridge.toml",
        "steps",
        "allow-weightless = [\"Calibration::weightless\"]\nsteps",
    );
    project.run_regenerate(&[]).assert_exit_code(0);
    assert!(project.0.read_file(CALIBRATION).contains("Weight::from_parts(0, 0)"));
}

#[test]
fn the_host_name_is_stored_only_for_a_template_that_uses_it() {
    let project = TestProject::new(FEW_SAMPLES);
    let config = project.0.get_path("weighbridge.toml");
    project.run_regenerate(&["--config", &config]).assert_exit_code(0);
    assert!(
        project.read_results().entries.iter().all(|entry| entry.provenance.host_name.is_empty())
    );
    for (name, text) in project.take_snapshot() {
        assert!(
            !text.contains(&project.0.get_path("")) && !text.contains("HOSTNAME"),
            "{name}: {text}"
        );
    }

    project.0.write_file(
        "own.hbs",
        "// host: {{hostname}}\nfn sudo() -> Weight { Weight::from_parts(1, 0) }\n",
    );
    let rule = "[[runtime.pallet]]\nname = 'pallet_sudo'\noutputs = [{ template = 'own.hbs' }]\n";
    project.0.write_file("weighbridge.toml", project.0.read_file("weighbridge.toml") + rule);
    project.run_regenerate(&["--force"]).assert_exit_code(0);
    let host_name = fs::read_to_string("/proc/sys/kernel/hostname").unwrap();
    assert!(
        project.0.read_file("weights/pallet_sudo.rs").starts_with(&format!("// host: {host_name}"))
    );
    assert!(!project.0.read_file(TIMESTAMP).contains("HOSTNAME"));
}
