//! Stored measurements with contended samples.

use super::*;
use weighbridge_model::Nanos;

/// Gives `pallet_timestamp::set` one sample of `time`, with a probe that shows contention.
fn store_contended_sample(project: &TestProject, time: Nanos) {
    project.edit_results(|entry| {
        if entry.get_id().name == "set"
            && let Outcome::Measured(points) = &mut entry.measurement.outcome
        {
            let probe = Nanos(entry.measurement.baseline_probe_time.0 * 10);
            let create_sample = |time| Sample { time, probe, first: true };
            // Imprecise too, so that no measurement on a loaded machine has a higher score.
            points[0].samples = vec![create_sample(time), create_sample(Nanos(time.0 * 3 / 2))];
        }
    });
}

fn get_stored_entry(project: &TestProject) -> Entry {
    project.read_results().entries.into_iter().find(|entry| entry.get_id().name == "set").unwrap()
}

#[test]
fn a_contended_measurement_is_repeated_and_replaced_only_by_a_better_one() {
    let project = TestProject::new(FEW_SAMPLES);
    project.run_regenerate(&[]).assert_exit_code(0);
    project.remove_contention();

    store_contended_sample(&project, Nanos(1_190_000_000));
    project.run_regenerate(&[]).assert_exit_code(0).assert_contains("1 unchanged to measure again");
    assert!(
        get_stored_entry(&project).fit_formula().fit.unwrap().minimum_time < Nanos(100_000_000)
    );
    project.check_stale().assert_exit_code(0);

    // No real measurement is as fast, so this one stays, and so does its warning.
    project.remove_contention();
    store_contended_sample(&project, Nanos(10));
    let expected = get_stored_entry(&project);
    let run = project.run_regenerate(&["--markdown", "diff.md"]).assert_exit_code(0);
    assert_eq!(get_stored_entry(&project), expected);
    let warning = "warning: pallet_timestamp::set (Timestamp): disturbed";
    run.assert_contains("1 unchanged to measure again").assert_contains(warning);
    assert!(project.0.read_file("diff.md").contains(warning));
}
