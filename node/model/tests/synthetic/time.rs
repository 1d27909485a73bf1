//! The fitted time is that of the uncontended machine, despite noise.

use crate::fake::*;
use rand::RngExt;
use weighbridge_model::*;

/// Maximum relative error of a point estimate.
const TOLERANCE: f64 = 0.05;

/// Maximum shortfall of the formula between timed points, as a fraction of the maximum cost.
const MAX_SHORTFALL_RATIO: f64 = 0.1;

/// Fits the cost `micros` on a noisy machine, and checks the formula at every integer point.
#[track_caller]
fn check_time(seed: u64, ranges: &[(u32, u32)], micros: impl Fn(&[f64]) -> f64) -> Fit {
    let benchmark = create_benchmark(ranges);
    let picos = |p: &[u32]| 1e6 * micros(&p.iter().map(|v| f64::from(*v)).collect::<Vec<_>>());
    let fit = FakeEngine::new(seed, |p| Cost::from_time(picos(p) / 1e3)).fit_benchmark(&benchmark);
    let charge = |point: &[u32]| fit.formula.time.evaluate(benchmark.create_value_lookup(point));
    for PointTime { point, time, .. } in &fit.times {
        assert!(charge(point) >= time.0, "seed {seed} at {point:?}: {fit:?}");
        let ratio = time.0 as f64 / picos(point);
        assert!((ratio - 1.0).abs() < TOLERANCE, "seed {seed} at {point:?}: {ratio}, {fit:?}");
    }
    let grid = list_grid_points(&benchmark);
    let max_cost = grid.iter().map(|point| picos(point)).fold(0.0, f64::max);
    for point in &grid {
        let shortfall = picos(point) - charge(point) as f64;
        assert!(shortfall < MAX_SHORTFALL_RATIO * max_cost, "seed {seed} at {point:?}: {fit:?}");
    }
    fit
}

#[track_caller]
fn assert_near(picos: u64, micros: f64) {
    let ratio = picos as f64 / (1e6 * micros);
    assert!((ratio - 1.0).abs() < TOLERANCE, "{picos} ps for {micros} µs");
}

#[test]
fn a_line_is_recovered_at_both_ends() {
    run_with_seeds(|seed, rng| {
        let (base, slope) = (rng.random_range(2.0..50.0), rng.random_range(0.2..2.0));
        let fit = check_time(seed, &[(0, 200)], |p| base + slope * p[0]);
        assert_near(fit.formula.time.base, base);
        assert_near(fit.formula.time.evaluate(|_| 200), base + slope * 200.0);
        assert_eq!(find_shape(&fit, Metric::Time), None);
        let error = fit.time_error.slopes["n"] as f64 / fit.formula.time.slopes["n"] as f64;
        assert!((0.0005..0.05).contains(&error), "{error}");
    });
}

#[test]
fn a_component_without_effect_gets_no_slope() {
    run_with_seeds(|seed, _| {
        let fit = check_time(seed, &[(1, 30), (0, 30)], |p| 20.0 + 3.0 * p[0]);
        assert_eq!(fit.formula.time.slopes.keys().collect::<Vec<_>>(), ["n"]);
    });
}

#[test]
fn a_cheap_component_keeps_its_slope_beside_an_expensive_one() {
    run_with_seeds(|seed, _| {
        let fit = check_time(seed, &[(1, 32), (0, 20)], |p| 40.0 * p[0] + p[1]);
        assert_near(fit.formula.time.evaluate(|name| u32::from(name == "n")), 40.0);
    });
}

#[test]
fn a_range_far_from_zero_is_not_charged_twice() {
    run_with_seeds(|seed, _| {
        let fit = check_time(seed, &[(1000, 2000)], |p| 0.1 * p[0]);
        assert_near(fit.formula.time.evaluate(|_| 1000), 100.0);
        assert_near(fit.formula.time.evaluate(|_| 2000), 200.0);
    });
}

#[test]
fn the_charge_does_not_jump_as_the_intercept_crosses_zero() {
    let charge = |intercept: f64| {
        let mut fake =
            FakeEngine::new(0, |p| Cost::from_time(intercept + 1_000.0 * f64::from(p[0])));
        fake.noise = Noise::default();
        fake.fit_benchmark(&create_benchmark(&[(50, 100)])).formula.time.evaluate(|_| 50)
    };
    assert!(charge(-10.0).abs_diff(charge(10.0)) < charge(10.0) / 1_000);
}

#[test]
fn a_step_is_named() {
    run_with_seeds(|seed, rng| {
        let at = rng.random_range(40..180);
        let fit = check_time(seed, &[(0, 200)], |p| if p[0] < f64::from(at) { 20.0 } else { 80.0 });
        let shape = find_shape(&fit, Metric::Time);
        assert!(matches!(shape, Some(Shape::Step(_, n)) if n.abs_diff(at) <= 13), "{shape:?}");
    });
}

#[test]
fn a_cap_is_named_and_its_worst_case_not_much_overcharged() {
    run_with_seeds(|seed, rng| {
        let cap = rng.random_range(100.0..400.0);
        let fit = check_time(seed, &[(0, 1000)], |p| 10.0 + 0.5 * p[0].min(cap));
        assert!(
            matches!(find_shape(&fit, Metric::Time), Some(Shape::Cap(..))),
            "{:?}",
            fit.warnings
        );
        assert!(fit.formula.time.evaluate(|_| 1000) as f64 <= 1.3e6 * (10.0 + 0.5 * cap));
    });
}

#[test]
fn a_cap_after_a_curve_is_reported_at_the_saturation_point() {
    let fit = check_time(0, &[(0, 400)], |p| 1.0 + 8.0 * p[0].min(100.0).powf(0.7));
    assert_eq!(find_shape(&fit, Metric::Time), Some(Shape::Cap("n".into(), 100)));
}

#[test]
fn a_peak_is_named() {
    run_with_seeds(|seed, rng| {
        let peak = rng.random_range(70.0..130.0);
        let fit = check_time(seed, &[(0, 200)], |p| 150.0 - (p[0] - peak).abs());
        assert!(
            matches!(find_shape(&fit, Metric::Time), Some(Shape::Peak(..))),
            "{:?}",
            fit.warnings
        );
    });
}

#[test]
fn a_product_is_named() {
    run_with_seeds(|seed, rng| {
        let coefficient = rng.random_range(0.2..1.0);
        let fit = check_time(seed, &[(0, 20), (1, 30)], |p| 10.0 + coefficient * p[0] * p[1]);
        assert_eq!(find_shape(&fit, Metric::Time), Some(Shape::Product("n".into(), "m".into())));
    });
}

#[test]
fn a_square_is_named() {
    run_with_seeds(|seed, rng| {
        let coefficient = rng.random_range(0.02..0.05);
        let fit = check_time(seed, &[(0, 100)], |p| 10.0 + coefficient * p[0] * p[0]);
        assert_eq!(find_shape(&fit, Metric::Time), Some(Shape::Square("n".into())));
    });
}

#[test]
fn the_peak_in_storage_is_timed() {
    let cost = |p: &[u32]| {
        let keys = if p[0] <= 97 { p[0] } else { 0 };
        Cost { nanos: 10_000.0 + 2_000.0 * f64::from(keys), reads: keys, writes: 0 }
    };
    let fit = FakeEngine::new(0, cost).fit_benchmark(&create_benchmark(&[(1, 100)]));
    assert!(fit.times.iter().any(|timed| timed.point == [97]));
}

#[test]
fn one_outlier_of_an_expensive_benchmark_is_rejected() {
    let has_injected_outlier = std::cell::Cell::new(false);
    let mut fake = FakeEngine::new(0, |p| {
        let slowdown = if p[0] == 75 && !has_injected_outlier.replace(true) { 2.0 } else { 1.0 };
        Cost::from_time(slowdown * 4e6 * f64::from(p[0]))
    });
    fake.noise = Noise::default();
    let time = fake.fit_benchmark(&create_benchmark(&[(1, 100)])).formula.time;
    assert_near(time.evaluate(|_| 1), 4_000.0);
    assert_near(time.evaluate(|_| 100), 400_000.0);
}

#[test]
fn an_unconfirmed_outlier_raises_the_slope_and_not_the_base() {
    let slowdown = |p: &[u32]| if p[0] == 50 { 1.8 } else { 1.0 };
    let mut fake = FakeEngine::new(0, |p| Cost::from_time(slowdown(p) * 1e6 * f64::from(p[0])));
    fake.noise = Noise::default();
    let time = fit_with_defaults(
        &fake.run_benchmark(&create_benchmark(&[(0, 100)]), &create_exact_settings(5, 1)),
    )
    .formula
    .time;
    assert_near(time.base, 30.0);
    assert_near(time.slopes["n"], 1_800.0);
}

fn list_warning_labels(fit: &Fit) -> Vec<&'static str> {
    fit.warnings.iter().map(Warning::get_label).collect()
}

#[test]
fn only_a_noisy_time_gets_a_warning() {
    let mut fake = FakeEngine::new(0, |_| Cost::from_time(50_000.0));
    assert_eq!(fake.fit_benchmark(&create_benchmark(&[])).warnings, []);
    fake.noise = Noise { jitter: 0.6, ..Noise::default() };
    assert!(
        list_warning_labels(&fit_with_defaults(
            &fake.run_benchmark(&create_benchmark(&[]), &create_exact_settings(2, 6))
        ))
        .contains(&"noisy")
    );
}

#[test]
fn two_modes_are_reported() {
    let mut fake = FakeEngine::new(0, |_| Cost::from_time(50_000.0));
    fake.noise = Noise { jitter: 0.01, outliers: 0.45, ..Noise::default() };
    let fit = fake.fit_benchmark(&create_benchmark(&[]));
    let Some(Warning::TwoModes { fast, slow, .. }) = fit.warnings.last() else { panic!("{fit:?}") };
    assert_near(fast.0, 50.0);
    assert_near(slow.0, 150.0);
}

#[test]
fn without_uncontended_samples_the_higher_median_is_used() {
    let mut fake = FakeEngine::new(0, |_| Cost::from_time(50_000.0));
    fake.noise = Noise { contended: 1.0, ..Noise::default() };
    let mut measurement = fake.run_benchmark(&create_benchmark(&[]), &Settings::default());
    measurement.baseline_probe_time.0 = measurement.baseline_probe_time.0 * 2 / 3;
    let fit = fit_with_defaults(&measurement);
    assert_near(fit.formula.time.base, 75.0);
    assert_eq!(list_warning_labels(&fit), ["disturbed"]);
}

#[test]
fn a_warning_names_the_point_and_the_overcharge() {
    let mut fake = FakeEngine::new(0, |p| Cost::from_storage(p[0].min(100), 0));
    let warnings = fake.fit_benchmark(&create_benchmark(&[(0, 1000)])).warnings;
    let text = warnings.last().unwrap().to_string();
    assert!(text.starts_with("not linear: reads follow a cap near n = "), "{text}");
    assert!(text.contains("the formula charges 100 for "), "{text}");
}
