//! The default, adaptive run recovers the calibration pallet's known costs.

use crate::pallet::{
    BenchmarkResult, QUICK, Report, create_linear, evaluate_formula, run_pallet, select_calibration,
};
use crate::support::{Scratch, patch_runtime};
use std::sync::LazyLock;
use weighbridge_model::Formula;

/// Returns a benchmark's result from one run that all tests here share.
fn get_result(name: &str) -> &'static BenchmarkResult {
    static RUN: LazyLock<Report> = LazyLock::new(|| {
        Report::from_arguments(&[&select_calibration(
            "constant,linear,product,quadratic,stepped_reads,capped_reads,offset_range,\
             peak_near_end,peak_in_corner,axes_only,rare_key,large_values,child_trie,\
             busy_verification,heavy_setup,keystore,skipped,weightless,overridden",
        )])
    });
    RUN.get_result(name)
}

fn get_formula(name: &str) -> &'static Formula {
    &get_result(name).get_fit().formula
}

/// Checks that every measured count is the expected one, and that the formula covers every point,
/// sampled or not. `get_expected_counts` returns reads and writes where the benchmark is valid.
#[track_caller]
fn check_counts(
    result: &BenchmarkResult,
    highs: [u32; 2],
    get_expected_counts: fn(u32, u32) -> Option<(u32, u32)>,
) {
    let Formula { reads, writes, proof, .. } = &result.get_fit().formula;
    assert!(!result.db_results.is_empty());
    for row in &result.db_results {
        let point = row.get_point();
        let [n, m] = [0, 1].map(|index| point.get(index).copied().unwrap_or(0));
        assert_eq!(
            Some((row.reads, row.writes)),
            get_expected_counts(n, m),
            "measured at {point:?}"
        );
        assert!(evaluate_formula(proof, &point) >= row.proof_size, "{proof:?} is below {row:?}");
    }
    for point in (0..=highs[0]).flat_map(|n| (0..=highs[1]).map(move |m| [n, m])) {
        let Some((read, written)) = get_expected_counts(point[0], point[1]) else { continue };
        assert!(
            evaluate_formula(reads, &point) >= read.into(),
            "{reads:?} is below {read} at {point:?}"
        );
        assert!(
            evaluate_formula(writes, &point) >= written.into(),
            "{writes:?} is below {written} at {point:?}"
        );
    }
}

#[track_caller]
fn assert_warning(name: &str, text: &str) {
    let warnings: Vec<String> =
        get_result(name).get_fit().warnings.iter().map(ToString::to_string).collect();
    assert!(warnings.iter().any(|warning| warning.contains(text)), "no `{text}` in {warnings:?}");
}

#[test]
fn linear_counts_are_exact() {
    let check = |name, reads, writes| {
        assert_eq!(
            (&get_formula(name).reads, &get_formula(name).writes),
            (&reads, &writes),
            "{name}"
        );
    };
    check("constant", create_linear(2, 0), create_linear(1, 0));
    check("linear", create_linear(3, 1), create_linear(0, 2));
    check("child_trie", create_linear(0, 1), create_linear(1, 0));
    check("large_values", create_linear(3, 0), create_linear(0, 0));
    // Not 1,000 more for the start of the range.
    check("offset_range", create_linear(0, 1), create_linear(0, 0));
    // Not the 20 reads and 5 writes of its verification.
    check("busy_verification", create_linear(1, 0), create_linear(0, 0));
}

#[test]
fn steps_and_a_cap_are_covered_everywhere() {
    check_counts(get_result("stepped_reads"), [50, 0], |n, _| Some((n.div_ceil(4), 0)));
    check_counts(get_result("capped_reads"), [400, 0], |n, _| Some((n.min(100), 0)));
    // With integer slopes, the minimal covering formula is the constant maximum.
    assert_eq!(get_formula("stepped_reads").reads, create_linear(13, 0));
    assert_eq!(get_formula("capped_reads").reads, create_linear(100, 0));
    assert_warning("capped_reads", "cap");
}

#[test]
fn a_product_is_covered_everywhere_and_named() {
    check_counts(get_result("product"), [20, 10], |n, m| Some((n * m, 0)));
    assert_eq!(evaluate_formula(&get_formula("product").reads, &[20, 10]), 200);
    assert_warning("product", "n x m");
}

#[test]
fn peaks_next_to_an_end_and_in_a_corner_are_found() {
    check_counts(get_result("peak_near_end"), [100, 0], |n, _| {
        Some((0, if n == 99 { 50 } else { 0 }))
    });
    check_counts(get_result("peak_in_corner"), [10, 10], |n, m| {
        Some((if n + m == 0 { 30 } else { 1 }, 0))
    });
}

#[test]
fn two_steps_are_enough_to_find_a_peak_next_to_an_end() {
    let report = Report::from_arguments(&[&select_calibration("peak_near_end"), QUICK]);
    assert!(
        evaluate_formula(&report.get_result("peak_near_end").get_fit().formula.writes, &[99]) >= 50
    );
}

#[test]
fn a_failure_off_the_axes_only_drops_that_point() {
    check_counts(get_result("axes_only"), [10, 10], |n, m| {
        (n == 10 || m == 10).then_some((n + m, 0))
    });
}

#[test]
fn the_proof_bound_includes_every_value_read() {
    let proof = |name, n| evaluate_formula(&get_formula(name).proof, &[n]);
    assert!(get_result("large_values").db_results[0].proof_size >= 30_000);
    assert!((30_000..40_000).contains(&proof("large_values", 0)));
    assert!((10_000..20_000).contains(&proof("rare_key", 10)));
    check_counts(get_result("rare_key"), [10, 0], |n, _| Some((if n == 10 { 2 } else { 1 }, 0)));
    assert!(proof("child_trie", 50) >= 50 * 100);
    check_counts(get_result("child_trie"), [50, 0], |n, _| (n > 0).then_some((n, 1)));
}

#[test]
fn counts_and_proof_are_the_same_in_any_order_and_number_of_workers() {
    let names = "rare_key,child_trie,product,capped_reads";
    let repeated = Report::from_arguments(&[
        &select_calibration(names),
        &["--seed", "77", "--jobs", "1", "--no-reuse"],
    ]);
    for name in names.split(',') {
        let clear_time = |it: &Formula| Formula { time: create_linear(0, 0), ..it.clone() };
        assert_eq!(
            clear_time(&repeated.get_result(name).get_fit().formula),
            clear_time(get_formula(name)),
            "{name}"
        );
    }
}

#[test]
fn the_time_formula_covers_the_fastest_sample_of_every_point() {
    for name in ["constant", "linear", "product", "quadratic", "offset_range", "heavy_setup"] {
        let (timed, time) = (get_result(name), &get_formula(name).time);
        assert!(!timed.time_results.is_empty(), "{name}");
        for point in timed.time_results.iter().map(|row| row.get_point()) {
            let min_picos = timed.get_min_time(&point) * 1_000.0;
            assert!(
                evaluate_formula(time, &point) as f64 >= min_picos,
                "{name} at {point:?}: {time:?}"
            );
        }
    }
    let linear = &get_formula("linear").time;
    assert!(evaluate_formula(linear, &[0]) * 3 < evaluate_formula(linear, &[100]), "{linear:?}");
}

#[test]
fn skip_weightless_and_override_keep_their_meaning() {
    assert!(get_result("skipped").fit.is_none());
    assert_eq!(get_formula("weightless"), &Formula::default());
    let expected = Formula { time: create_linear(123_000_000_000, 0), ..Formula::default() };
    assert_eq!(get_formula("overridden"), &expected);
}

#[test]
fn generated_keys_are_distinct_and_can_sign_on_every_repeat() {
    assert!(get_result("keystore").time_results.len() > 1);
    for reuse in [&[][..], &["--no-reuse"]] {
        run_pallet(&[&select_calibration("keystore"), &["--repeat", "4"], reuse])
            .assert_exit_code(0);
    }
}

#[test]
fn deletions_in_the_set_up_do_not_leak_into_the_timed_part() {
    let report = Report::from_arguments(&[
        &select_calibration("after_deletions,without_deletions"),
        &["--repeat", "10"],
    ]);
    let [after, without] =
        ["after_deletions", "without_deletions"].map(|name| report.get_result(name));
    for result in [after, without] {
        check_counts(result, [0, 0], |_, _| Some((1, 1)));
    }
    let (after, without) = (after.get_min_time(&[]), without.get_min_time(&[]));
    assert!(after < 10.0 * without, "{after} ns after deletions, {without} ns without");
}

/// A result reused inside the timed part would make it ten times faster or more.
#[test]
fn a_timed_part_reuses_nothing_from_its_set_up() {
    let run = |reuse| {
        Report::from_arguments(&[
            &select_calibration("repeated_host_call"),
            &["--steps", "3", "--repeat", "10"],
            reuse,
        ])
    };
    let pairs = [(); 2].map(|()| [run(&[]), run(&["--no-reuse"])]);
    for k in 0..3 {
        let [on, off] = [0, 1].map(|index| {
            let fastest = pairs.iter().map(|pair| pair[index].0[0].get_min_time(&[k]));
            fastest.fold(f64::INFINITY, f64::min)
        });
        assert!((0.4..2.5).contains(&(on / off)), "k = {k}: {on} ns with reuse, {off} ns without");
    }
}

#[test]
fn steps_and_repeat_select_the_timed_samples() {
    let range = ["--low", "10", "--high", "50", "--steps", "5", "--repeat", "3"];
    let report = Report::from_arguments(&[&select_calibration("linear"), &range]);
    let timed: Vec<u32> = report.0[0].time_results.iter().map(|row| row.get_point()[0]).collect();
    assert_eq!(timed, [10, 20, 30, 40, 50].map(|n| [n; 3]).concat());
}

#[test]
fn exact_sampling_times_the_lowest_corner() {
    let report = Report::from_arguments(&[&select_calibration("peak_in_corner"), QUICK]);
    let result = report.get_result("peak_in_corner");
    let charged = evaluate_formula(&result.get_fit().formula.time, &[0, 0]) as f64;
    assert!(charged >= result.get_min_time(&[0, 0]) * 1_000.0);
}

#[test]
fn the_sdks_estimators_still_cover_the_counts() {
    let sampling = ["--steps", "4", "--repeat", "2", "--output-analysis", "min-squares"];
    let report = Report::from_arguments(&[&select_calibration("capped_reads"), &sampling]);
    check_counts(&report.0[0], [400, 0], |n, _| Some((n.min(100), 0)));
}

#[test]
fn the_proof_bound_follows_the_runtimes_state_version() {
    // The four 32-bit version numbers of `RuntimeVersion`, and then `system_version`.
    let encode_versions = |system: u8| [1u32.to_le_bytes().repeat(4), vec![system]].concat();
    let scratch = Scratch::new();
    let code = patch_runtime(&[(&encode_versions(1), &encode_versions(0))]);
    let runtime = scratch.write_file("version_0.wasm", code);
    let options = ["--runtime", &runtime, "--output", &scratch.get_path("weights.rs"), "--json"];
    let run =
        run_pallet(&[&select_calibration("large_values"), QUICK, &options]).assert_exit_code(0);
    assert!(run.stdout.contains(r#""state_version":0"#), "{run}");
    assert!(scratch.read_file("weights.rs").contains("//! STATE VERSION: 0\n"));
}
