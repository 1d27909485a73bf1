//! Reads, writes and proof size are covered at every integer point, measured or not.

use crate::fake::*;
use rand::RngExt;
use weighbridge_model::*;

/// Fits a benchmark that reads `keys` and writes twice as many, with minimal exact sampling and
/// with adaptive sampling, and checks both formulas at every integer point.
#[track_caller]
fn check_counts(ranges: &[(u32, u32)], keys: impl Fn(&[u32]) -> u32) -> Fit {
    let benchmark = create_benchmark(ranges);
    let cost = |point: &[u32]| Cost::from_storage(keys(point), 2 * keys(point));
    let fits = [create_exact_settings(2, 1), Settings { budget: Nanos(0), ..Settings::default() }]
        .map(|settings| {
            fit_with_defaults(&FakeEngine::new(0, cost).run_benchmark(&benchmark, &settings))
        });
    let mut bounds = std::collections::BTreeMap::new();
    for point in list_grid_points(&benchmark) {
        let cost = cost(&point);
        let bound = *bounds.entry(cost.reads).or_insert_with(|| {
            proof::compute_bound(
                &create_counts(cost),
                &benchmark,
                &create_storage(),
                &Default::default(),
            )
            .0
        });
        for Fit { formula, .. } in &fits {
            let at = benchmark.create_value_lookup(&point);
            let context = || format!("at {point:?} of {ranges:?}: {formula:?}");
            assert!(formula.reads.evaluate(&at) >= cost.reads.into(), "reads {}", context());
            assert!(formula.writes.evaluate(&at) >= cost.writes.into(), "writes {}", context());
            assert!(formula.proof.evaluate(&at) >= bound, "proof of {bound} {}", context());
        }
    }
    let [_, adaptive] = fits;
    adaptive
}

#[test]
fn a_line_is_recovered_exactly() {
    run_with_seeds(|_, rng| {
        let (base, a, b) = (rng.random_range(0..9), rng.random_range(1..4), rng.random_range(1..4));
        let ranges = [(rng.random_range(0..5), 40), (1, rng.random_range(2..30))];
        let fit = check_counts(&ranges, |p| base + a * p[0] + b * p[1]);
        assert_eq!(
            fit.formula.reads,
            create_line(base.into(), &[("n", a.into()), ("m", b.into())])
        );
        assert_eq!(find_shape(&fit, Metric::Reads), None);
    });
}

#[test]
fn a_step_is_covered_and_named() {
    run_with_seeds(|_, rng| {
        let at = rng.random_range(40..180);
        let fit = check_counts(&[(0, 200)], |p| if p[0] < at { 2 } else { 150 });
        let shape = find_shape(&fit, Metric::Reads);
        assert!(matches!(shape, Some(Shape::Step(_, n)) if n.abs_diff(at) <= 25), "{shape:?}");
    });
}

#[test]
fn a_cap_is_covered_and_named() {
    run_with_seeds(|_, rng| {
        let cap = rng.random_range(30..140);
        let fit = check_counts(&[(0, 300)], |p| p[0].min(cap));
        assert_eq!(fit.formula.reads, create_line(cap.into(), &[]));
        let shape = find_shape(&fit, Metric::Reads);
        assert!(matches!(shape, Some(Shape::Cap(_, n)) if n.abs_diff(cap) <= 38), "{shape:?}");
    });
}

#[test]
fn a_peak_in_the_middle_is_covered_and_named() {
    run_with_seeds(|_, rng| {
        let peak = rng.random_range(60..140);
        let fit = check_counts(&[(0, 200)], |p| 150 - p[0].abs_diff(peak));
        assert!(
            matches!(find_shape(&fit, Metric::Reads), Some(Shape::Peak(..))),
            "{:?}",
            fit.warnings
        );
    });
    check_counts(&[(0, 200)], |p| p[0] * (200 - p[0]) / 40);
}

#[test]
fn a_peak_just_before_the_end_is_found() {
    for last in 90..100 {
        let fit = check_counts(&[(1, 100)], |p| if p[0] <= last { 2 * p[0] + 1 } else { 0 });
        assert_eq!(fit.formula.reads, create_line(1, &[("n", 2)]));
    }
}

#[test]
fn a_spike_next_to_the_end_is_named() {
    let fit = check_counts(&[(0, 100)], |p| if p[0] == 99 { 50 } else { 0 });
    assert_eq!(find_shape(&fit, Metric::Reads), Some(Shape::Peak("n".into(), 99)));
}

#[test]
fn a_product_is_covered_and_named() {
    run_with_seeds(|_, rng| {
        let ranges = [(0, rng.random_range(8..17)), (1, rng.random_range(8..17))];
        let fit = check_counts(&ranges, |p| 1 + p[0] * p[1]);
        assert_eq!(find_shape(&fit, Metric::Reads), Some(Shape::Product("n".into(), "m".into())));
    });
}

#[test]
fn the_minimum_of_two_components_is_covered() {
    check_counts(&[(0, 100), (0, 100)], |p| 2 + p[0].min(p[1]));
}

#[test]
fn a_square_is_covered_and_named() {
    run_with_seeds(|_, rng| {
        let high = rng.random_range(40..170);
        let fit = check_counts(&[(0, high)], |p| p[0] * p[0] / 100);
        assert!(fit.formula.reads.evaluate(|_| high) <= u64::from(high * high / 100 + high));
    });
    assert_eq!(
        find_shape(&check_counts(&[(0, 17)], |p| p[0] * p[0]), Metric::Reads),
        Some(Shape::Square("n".into()))
    );
}

#[test]
fn a_step_function_gets_the_cheaper_integer_slope() {
    let fit = check_counts(&[(0, 100)], |p| p[0].div_ceil(4));
    assert_eq!(fit.formula.reads, create_line(25, &[]));
    assert_eq!(find_shape(&fit, Metric::Reads), Some(Shape::Fraction));
    run_with_seeds(|_, rng| {
        let page = rng.random_range(2..40);
        check_counts(&[(0, 200)], |p| p[0].div_ceil(page));
    });
}

#[test]
fn keys_of_one_map_share_the_top_of_the_trie_without_a_huge_base() {
    let benchmark = create_benchmark(&[(1, 300)]);
    let proof = check_counts(&[(1, 300)], |p| p[0]).formula.proof;
    let bound = |keys| {
        proof::compute_bound(
            &create_counts(Cost::from_storage(keys, 0)),
            &benchmark,
            &create_storage(),
            &Default::default(),
        )
        .0
    };
    assert!(proof.evaluate(|_| 1) < 6 * bound(1), "{proof:?}");
    assert!(proof.evaluate(|_| 300) < bound(300) * 5 / 4, "{proof:?}");
}

#[test]
fn a_linear_cost_is_counted_at_five_points() {
    let measurement = FakeEngine::new(0, |_| Cost::from_storage(3, 1))
        .run_benchmark(&create_benchmark(&[(0, 1000)]), &create_exact_settings(2, 1));
    let counted: Vec<u32> = expect_points(&measurement).iter().map(|p| p.point[0]).collect();
    assert_eq!(counted, [0, 1, 500, 999, 1000]);
    assert_eq!(measurement.storage, create_storage()[1..]);
}

#[test]
fn the_widest_range_does_not_overflow() {
    let mut fake = FakeEngine::new(0, |p| Cost::from_storage(1, p[0]));
    assert_eq!(
        fake.fit_benchmark(&create_benchmark(&[(0, u32::MAX)])).formula.writes,
        create_line(0, &[("n", 1)])
    );
}

#[test]
fn the_proof_bound_depends_on_the_state_version_and_adjacent_items() {
    let mut storage = create_storage();
    let sibling = StorageItem {
        name: "Sibling".into(),
        prefix: [[7; 16], [9; 16]].concat(),
        max_values: Some(1),
        max_size: Some(50_000),
        ..storage[1].clone()
    };
    storage.push(sibling);
    let behaviour = |request: &Request| {
        let mut counts = create_counts(Cost::from_storage(1, 0));
        counts.keys[0].stepped = true;
        let sample = Sample { time: Nanos(1), probe: Nanos(1), first: true };
        Err(Reply::Measured {
            samples: vec![sample; request.repeats as usize],
            counts: Some(counts),
        })
    };
    let [inline, hashed] = [StateVersion::V0, StateVersion::V1].map(|state_version| {
        let settings = Settings { state_version, ..create_exact_settings(2, 1) };
        let mut fake = FakeEngine::from_behaviour(0, behaviour);
        let results =
            run_benchmarks(&[create_benchmark(&[])], &storage, &settings, &mut fake, &mut ())
                .unwrap();
        fit_with_defaults(&results[0]).formula.proof.base
    });
    assert!(inline > 50_000 && hashed < 15_000, "{inline} and {hashed}");
}
