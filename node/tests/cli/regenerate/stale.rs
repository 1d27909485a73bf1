//! `weights check --stale` on edited files, and on work that changes at a single point.

use super::*;
use weighbridge_model::Fingerprint;

const MODULES: &str = "weights/mod.rs";

#[test]
fn a_file_that_differs_from_the_results_is_stale() {
    let project = TestProject::new(FEW_SAMPLES);
    project.run_regenerate(&[]).assert_exit_code(0);
    let old_calibration = project.0.read_file(CALIBRATION);
    project.0.write_file("patch.json", r#"{"calibration": {"extraReads": 5}}"#);
    project.run_regenerate(&[]).assert_exit_code(0);
    project.check_stale().assert_exit_code(0);

    let (timestamp, modules) = (project.0.read_file(TIMESTAMP), project.0.read_file(MODULES));
    let sudo = "pub mod pallet_sudo;";
    for (file, text, expected) in [
        (CALIBRATION, Some(old_calibration), "pallet_calibration.rs: its code differs at line"),
        (TIMESTAMP, Some(timestamp.replace("_000,", ",")), "pallet_timestamp.rs: its code differs"),
        (TIMESTAMP, Some(String::new()), "pallet_timestamp.rs: some of its code is missing"),
        (TIMESTAMP, None, "pallet_timestamp.rs: it is missing"),
        (MODULES, None, "mod.rs: it is missing"),
        (MODULES, Some(modules.replace(sudo, "")), sudo),
        (MODULES, Some(modules.replace(sudo, &format!("// {sudo}"))), sudo),
    ] {
        let original = project.0.read_file(file);
        match text {
            Some(text) => drop(project.0.write_file(file, text)),
            None => fs::remove_file(project.0.get_path(file)).unwrap(),
        }
        project
            .check_stale()
            .assert_exit_code(1)
            .assert_contains(": 0 of ")
            .assert_contains(expected);
        project.0.write_file(file, original);
    }

    project.replace_text("weighbridge.toml", "steps", "trie.additional-layers = 9\nsteps");
    project
        .check_stale()
        .assert_exit_code(1)
        .assert_contains("pallet_calibration.rs: its code differs");
}

#[test]
fn formatting_and_comments_do_not_make_a_file_stale() {
    let outputs = "outputs = [{}, { path = 'weights/with_trait.rs', template = 'pallet' }]";
    let project = TestProject::new(&format!(
        "{FEW_SAMPLES}[[runtime.pallet]]\nname = 'pallet_sudo'\n{outputs}"
    ));
    project.run_regenerate(&[]).assert_exit_code(0);
    for name in project.0.list_files("weights") {
        let name = format!("weights/{name}");
        let text = project.0.read_file(&name).replace("#![cfg_attr(rustfmt, rustfmt_skip)]", "");
        let path = project.0.write_file(&name, text.replace("// ", "// Reworded: "));
        Run::from_command(Command::new("rustfmt").args(["--config", "max_width=60", &path]))
            .assert_exit_code(0);
        project.0.write_file(
            &name,
            format!("\u{feff}{}", project.0.read_file(&name).replace('\n', "\r\n")),
        );
    }
    project.check_stale().assert_exit_code(0);
}

#[test]
fn every_sampled_point_is_compared() {
    let extra = "extra = ['Calibration::peak_near_end', 'Calibration::peak_in_corner', \
        'Calibration::stepped_reads', 'Calibration::axes_only']";
    let project = TestProject::new(&format!("{FEW_SAMPLES}{extra}"));
    project.run_regenerate(&[]).assert_exit_code(0);
    project.check_stale().assert_exit_code(0);
    for entry in project.read_results().entries {
        let Outcome::Measured(points) = &entry.measurement.outcome else { continue };
        let work = &entry.fingerprint.as_ref().unwrap().0;
        let is_covered = |point: &[u32]| work.iter().any(|work| work.point == point);
        assert!(points.iter().all(|result| is_covered(&result.point)), "{}", entry.get_id());
    }

    // The stored runtime had no peak at high - 1 or in the corner.
    let original = project.0.read_file(RESULTS);
    project.edit_results(|entry| {
        let work = &mut entry.fingerprint.as_mut().unwrap().0;
        let peaks = work.iter_mut().filter(|work| matches!(work.point[..], [99] | [0, 0]));
        if entry.measurement.benchmark.id.name.starts_with("peak") {
            peaks.for_each(|work| work.instructions /= 2);
        }
    });
    let check = project.check_stale().assert_exit_code(1);
    check
        .assert_contains("peak_near_end (Calibration): +")
        .assert_contains("peak_in_corner (Calibration): +");

    // Format 1 recorded only the ends and the middle of each range.
    project.0.write_file(RESULTS, original);
    project.edit_results(|entry| {
        let points = Fingerprint::list_axis_points(&entry.measurement.benchmark);
        entry.fingerprint.as_mut().unwrap().0.retain(|work| points.contains(&work.point));
    });
    let check = project.check_stale().assert_exit_code(1);
    check
        .assert_contains(": 5 of ")
        .assert_contains("spin (Calibration): its stored fingerprint does not cover");
    project.run_regenerate(&[]).assert_exit_code(0).assert_contains(" 5 to measure");
    project.check_stale().assert_exit_code(0);
}
