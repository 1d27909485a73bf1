//! The accuracy of times: of measured samples, and of formulas fitted to known samples.

use crate::pallet::{Report, run_pallet, select_calibration};
use crate::support::Scratch;
use serde_json::{Value, json};
use weighbridge_model::{Formula, Linear};

const BASELINE_PROBE_NS: u64 = 1_000;

/// A stored sample: its time, its contention probe's time, and 1 for a warm-up sample.
type StoredSample = (u64, u64, u8);

/// Contention only adds time, so the fastest samples of one run are comparable on a loaded machine.
/// `--high 8` keeps each sample far shorter than a scheduler time slice.
#[test]
fn measured_time_is_proportional_to_the_units_of_work() {
    let sampling = ["--high", "8", "--steps", "5", "--repeat", "5", "--min-duration", "1"];
    let report = Report::from_arguments(&[&select_calibration("quadratic,heavy_setup"), &sampling]);
    let quadratic = report.get_result("quadratic");
    let clock_overhead_ns = quadratic.get_min_time(&[0]);
    let unit_ns = (quadratic.get_min_time(&[4]) - clock_overhead_ns) / 16.0;
    let count_units = |time_ns: f64| (time_ns - clock_overhead_ns) / unit_ns;

    for n in [2, 6, 8] {
        let ratio = count_units(quadratic.get_min_time(&[n])) / f64::from(n * n);
        assert!((0.8..1.25).contains(&ratio), "n = {n} took {ratio} times its units");
    }
    // Its set-up is at least 1,000 units.
    let rows = &report.get_result("heavy_setup").time_results;
    let units = count_units(rows.iter().map(|row| row.extrinsic_time).min().unwrap() as f64);
    assert!((7.0..14.0).contains(&units), "a timed part of 10 units took {units}");
}

/// Stores results of `capped_reads` at n = 0, 100, …, 400 with the samples of `create_samples(n)`,
/// and returns the file's path.
fn store_samples(scratch: &Scratch, create_samples: impl Fn(u64) -> Vec<StoredSample>) -> String {
    let options = ["--steps", "5", "--repeat", "1", "--json"];
    let run = run_pallet(&[&select_calibration("capped_reads"), &options]).assert_exit_code(0);
    let mut results: Value = serde_json::from_str(&run.stdout).unwrap();
    let raw = &mut results[0]["weighbridge"]["raw"];
    let points = raw["measurement"]["outcome"]["measured"].as_array().unwrap();
    let samples: Vec<Vec<StoredSample>> = points
        .iter()
        .map(|result| result["point"][0].as_u64().unwrap())
        .map(|n| if n.is_multiple_of(100) { create_samples(n) } else { Vec::new() })
        .collect();
    raw["samples"] = json!(samples);
    raw["measurement"]["quiet_probe"] = json!(BASELINE_PROBE_NS);
    scratch.write_file("results.json", results.to_string())
}

#[track_caller]
fn fit_stored_results(path: &str, options: &[&str]) -> Formula {
    Report::from_arguments(&[&["--json-input", path], options]).0[0].get_fit().formula.clone()
}

/// Checks the base and the slope, in picoseconds, to 0.1%.
#[track_caller]
fn assert_time_formula(time: &Linear, expected_base: u64, expected_slope: u64) {
    for (actual, expected) in [(time.base, expected_base), (time.slopes["n"], expected_slope)] {
        assert!(actual.abs_diff(expected) <= expected / 1_000, "expected {expected} in {time:?}");
    }
}

#[test]
fn the_default_fit_recovers_a_line_despite_warm_up_and_contended_samples() {
    let scratch = Scratch::new();
    let path = store_samples(&scratch, |n| {
        let time_ns = 20_000 + 250 * n;
        let warm_up = vec![(10 * time_ns, BASELINE_PROBE_NS, 1); 4];
        let uncontended = vec![(time_ns, BASELINE_PROBE_NS, 0); 3];
        let contended = vec![(2 * time_ns, 2 * BASELINE_PROBE_NS, 0); 5];
        [warm_up, uncontended, contended].concat()
    });
    assert_time_formula(&fit_stored_results(&path, &[]).time, 20_000_000, 250_000);
}

#[test]
fn each_sdk_estimator_gives_its_own_time_formula_and_changes_nothing_else() {
    let scratch = Scratch::new();
    // 20 µs + 100 ns * n, and 25 µs more at n = 400, which moves the mean but not the median.
    let path = store_samples(&scratch, |n| {
        let time_ns = 20_000 + 100 * n + if n == 400 { 25_000 } else { 0 };
        [1, 0, 0, 0].map(|is_warm_up| (time_ns, BASELINE_PROBE_NS, is_warm_up)).into()
    });
    let default = fit_stored_results(&path, &[]);
    assert!(default.time.base + 400 * default.time.slopes["n"] >= 85_000_000, "{default:?}");
    for (estimator, base, slope) in [
        ("min-squares", 15_000_000, 150_000),
        ("median-slopes", 20_000_000, 100_000),
        ("max", 20_000_000, 150_000),
    ] {
        let formula = fit_stored_results(&path, &["--output-analysis", estimator]);
        assert_time_formula(&formula.time, base, slope);
        assert_eq!(Formula { time: default.time.clone(), ..formula }, default, "{estimator}");
    }
}
