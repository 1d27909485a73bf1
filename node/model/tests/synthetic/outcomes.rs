//! Benchmarks that skip, override or fail.

use crate::fake::*;
use weighbridge_model::*;

fn create_failure(kind: FailureKind) -> Reply {
    Reply::Failed { kind, message: "no".into() }
}

/// Measures a benchmark that reads `n` keys, except where `get_reply` returns a reply.
fn measure_with_replies(
    ranges: &[(u32, u32)],
    get_reply: impl Fn(&Request) -> Option<Reply>,
) -> Measurement {
    let behaviour = |request: &Request| {
        get_reply(request).map_or(Ok(Cost::from_storage(request.point[0], 0)), Err)
    };
    FakeEngine::from_behaviour(0, behaviour)
        .run_benchmark(&create_benchmark(ranges), &Settings::default())
}

#[test]
fn skip_gives_no_weight_and_weightless_a_zero() {
    let skipped = measure_with_replies(&[(0, 9)], |_| Some(Reply::Skip));
    assert_eq!(skipped.outcome, Outcome::Skip);
    assert_eq!(fit_measurement(&skipped, &FitSettings::default()), None);
    let weightless = measure_with_replies(&[(0, 9)], |_| Some(Reply::Weightless));
    assert_eq!(weightless.outcome, Outcome::Weightless);
    assert_eq!(fit_with_defaults(&weightless).formula, Formula::default());
}

#[test]
fn the_last_point_before_a_skip_is_found_and_timed() {
    let measurement =
        measure_with_replies(&[(0, 100)], |r| (r.point[0] > 63).then_some(Reply::Skip));
    let last = expect_points(&measurement).last().unwrap();
    assert_eq!(last.point, [63]);
    assert!(last.counts.is_some() && !last.samples.is_empty());
    let first_rejected = &measurement.rejected_points[0];
    assert_eq!((first_rejected.point[0], first_rejected.reason), (64, RejectionReason::Skip));
}

fn create_override(nanos: u64, [reads, writes, proof_size]: [u32; 3]) -> Reply {
    let counts = Counts { reads, writes, proof_size, ..Counts::default() };
    Reply::Override { time: Nanos(nanos), counts }
}

fn evaluate_formula(measurement: &Measurement, point: &[u32]) -> [u64; 4] {
    let Formula { time, reads, writes, proof } = fit_with_defaults(measurement).formula;
    [time, reads, writes, proof]
        .map(|line| line.evaluate(measurement.benchmark.create_value_lookup(point)))
}

#[test]
fn a_low_override_does_not_replace_the_measured_points() {
    for settings in [Settings::default(), create_exact_settings(2, 3)] {
        for overridden in [0, 50, 100] {
            let behaviour = |request: &Request| match request.point[0] {
                n if n == overridden => Err(create_override(1, [0; 3])),
                n => Ok(Cost { nanos: 1e5 + 1e4 * f64::from(n), reads: n, writes: 2 }),
            };
            let mut fake = FakeEngine::from_behaviour(0, behaviour);
            fake.noise = Noise::default();
            let measurement = fake.run_benchmark(&create_benchmark(&[(0, 100)]), &settings);
            let [time, reads, writes, proof] = evaluate_formula(&measurement, &[99]);
            assert!((1_090_000_000..1_200_000_000).contains(&time), "{time}");
            assert_eq!((reads, writes), (99, 2));
            assert!(proof > 99 * 128, "{proof}");
            assert!(evaluate_formula(&measurement, &[1])[0] < 120_000_000);
        }
    }
}

#[test]
fn a_high_override_is_covered_on_and_off_the_axes() {
    for nanos in [5_000_000, u64::MAX / 1_000] {
        for point in [[20, 20], [0, 20], [19, 20], [0, 0]] {
            let reply = create_override(nanos, [70, 80, 900_000]);
            let measurement = measure_with_replies(&[(0, 20), (0, 20)], |r| {
                (r.point == point).then(|| reply.clone())
            });
            let charged = evaluate_formula(&measurement, &point);
            let expected = [nanos * 1_000, 70, 80, 900_000];
            assert!(charged.iter().zip(expected).all(|(a, b)| *a >= b), "{charged:?} at {point:?}");
            assert!(evaluate_formula(&measurement, &[20, 0])[1] >= 20);
            assert_eq!(measurement.cover_overrides(Linear::default()).base, expected[0]);
        }
    }
}

#[test]
fn overrides_at_every_point_give_the_maximum_of_each_value() {
    let measurement = measure_with_replies(&[(0, 9)], |request| {
        let n = request.point[0];
        Some(create_override(n.into(), [9 - n, n, 20 - n]))
    });
    assert_eq!(evaluate_formula(&measurement, &[0]), [9_000, 9, 9, 20]);
}

#[test]
fn an_override_bypasses_the_fit() {
    let counts = Counts { reads: 3, writes: 4, proof_size: 5, ..Counts::default() };
    let reply = Reply::Override { time: Nanos(u64::MAX / 1_000), counts };
    let formula =
        fit_with_defaults(&measure_with_replies(&[(0, 9)], |_| Some(reply.clone()))).formula;
    assert_eq!(formula.time, create_line(18_446_744_073_709_551_000, &[]));
    assert_eq!([formula.reads.base, formula.writes.base, formula.proof.base], [3, 4, 5]);
}

#[test]
fn a_failure_names_its_lowest_point() {
    let trap =
        |r: &Request| (1..60).contains(&r.point[0]).then(|| create_failure(FailureKind::Trap));
    let failure = Failure {
        point: vec![1],
        kind: FailureKind::Trap,
        in_verification: false,
        message: "no".into(),
    };
    assert_eq!(measure_with_replies(&[(0, 100)], trap).outcome, Outcome::Failed(failure));
}

#[test]
fn a_failure_is_in_verification_only_if_the_unverified_run_succeeds() {
    for only_verifying in [true, false] {
        let fails = |r: &Request| r.point == [25] && (r.verify || !only_verifying);
        let outcome = measure_with_replies(&[(0, 100)], |r| {
            fails(r).then(|| create_failure(FailureKind::Error))
        })
        .outcome;
        let Outcome::Failed(failure) = outcome else { panic!("{outcome:?}") };
        assert_eq!((failure.point, failure.in_verification), (vec![25], only_verifying));
    }
}

#[test]
fn a_point_rejected_off_the_axes_is_listed_with_its_reason() {
    let off_axes = |point: &[u32]| point[0] < 20 && point[1] < 20;
    for (kind, only_verifying, reason) in [
        (FailureKind::Trap, false, RejectionReason::Trap),
        (FailureKind::Error, false, RejectionReason::Error),
        (FailureKind::Error, true, RejectionReason::Verification),
    ] {
        let fails = |r: &Request| off_axes(&r.point) && (r.verify || !only_verifying);
        let measurement =
            measure_with_replies(&[(0, 20), (0, 20)], |r| fails(r).then(|| create_failure(kind)));
        assert!(expect_points(&measurement).iter().all(|result| result.point != [0, 0]));
        assert_eq!(fit_with_defaults(&measurement).formula.reads, create_line(0, &[("n", 1)]));
        let expected = RejectedPoint { point: vec![0, 0], reason, message: "no".into() };
        assert_eq!(measurement.rejected_points[0], expected);
    }
}

#[test]
fn a_crash_or_timeout_off_the_axes_fails_the_benchmark() {
    for kind in [FailureKind::Crash, FailureKind::Timeout] {
        for (point, only_verifying) in [([0, 0], false), ([0, 0], true), ([10, 10], false)] {
            let fails = |r: &Request| r.point == point && (r.verify || !only_verifying);
            let measurement = measure_with_replies(&[(0, 20), (0, 20)], |r| {
                fails(r).then(|| create_failure(kind))
            });
            let failure = measurement.find_failure().expect("a failure");
            assert_eq!((failure.point, failure.kind), (point.to_vec(), kind));
        }
    }
}

#[test]
fn an_explicit_max_encoded_len_on_an_unbounded_item_fails_and_names_it() {
    let mut storage = create_storage();
    storage.iter_mut().for_each(|item| item.max_size = None);
    let rule = |pallet: Option<&str>, storage: Option<&str>, mode| PovRule {
        pallet: pallet.map(Into::into),
        storage: storage.map(Into::into),
        mode,
    };
    let general = rule(None, None, PovMode::MaxEncodedLen);
    for (pov_rules, is_error) in [
        (vec![], false),
        (vec![general.clone()], true),
        (vec![rule(Some("Fake"), None, PovMode::MaxEncodedLen)], true),
        (vec![rule(Some("Fake"), Some("Map"), PovMode::MaxEncodedLen)], true),
        (vec![rule(Some("Fake"), Some("Untouched"), PovMode::MaxEncodedLen)], false),
        (vec![general, rule(Some("Fake"), Some("Map"), PovMode::Measured)], false),
    ] {
        let benchmarks = [Benchmark { pov_rules, ..create_benchmark(&[(0, 3)]) }];
        let mut fake = FakeEngine::new(0, |point| Cost::from_storage(point[0], 0));
        let results =
            run_benchmarks(&benchmarks, &storage, &create_exact_settings(2, 1), &mut fake, &mut ())
                .unwrap();
        let names_item = matches!(&results[0].outcome, Outcome::Failed(failure)
            if failure.kind == FailureKind::PovMode && failure.message.contains("`Fake::Map`"));
        assert_eq!(names_item, is_error, "{benchmarks:?}");
        assert_eq!(fit_measurement(&results[0], &FitSettings::default()).is_none(), is_error);
    }
}

#[test]
fn an_infinite_loop_costs_one_timeout() {
    let mut fake = FakeEngine::from_behaviour(0, |_| Err(create_failure(FailureKind::Timeout)));
    let measurement = fake.run_benchmark(&create_benchmark(&[(0, 100)]), &Settings::default());
    assert!(matches!(measurement.outcome, Outcome::Failed(_)));
    assert_eq!(fake.requests.len(), 1);
}

#[test]
fn an_empty_reply_is_a_failure() {
    let empty = |_: &Request| Some(Reply::Measured { samples: Vec::new(), counts: None });
    assert!(matches!(measure_with_replies(&[(0, 9)], empty).outcome, Outcome::Failed(_)));
}
