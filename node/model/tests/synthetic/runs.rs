//! The requests of a run, and resuming after an interruption.

use crate::fake::*;
use rand::RngExt;
use std::collections::BTreeSet;
use weighbridge_model::*;

fn compute_nonlinear_cost(point: &[u32]) -> Cost {
    let keys = point[0].min(37) + point[1] / 3;
    Cost { nanos: 5_000.0 + 1_000.0 * f64::from(keys), reads: keys, writes: keys / 2 }
}

fn list_timed_points(measurement: &Measurement) -> Vec<(Point, usize)> {
    let all = expect_points(measurement).iter().map(|p| (p.point.clone(), p.samples.len()));
    all.filter(|(_, samples)| *samples > 0).collect()
}

#[test]
fn exact_sampling_times_the_omni_bencher_points_and_the_corners() {
    let measurement = FakeEngine::new(0, compute_nonlinear_cost)
        .run_benchmark(&create_benchmark(&[(0, 100), (1, 2)]), &create_exact_settings(4, 5));
    let expected = [[0, 1], [0, 2], [33, 2], [66, 2], [100, 1], [100, 2]];
    assert_eq!(list_timed_points(&measurement), expected.map(|point| (point.to_vec(), 5)));
}

#[test]
fn exact_sampling_covers_the_time_at_every_corner() {
    let get_nanos = |p: &[u32]| if p.iter().filter(|v| **v == 0).count() > 1 { 6e5 } else { 1e5 };
    for ranges in [&[(0, 10); 2][..], &[(0, 10); 3]] {
        let benchmark = create_benchmark(ranges);
        let mut fake = FakeEngine::new(0, |point| Cost::from_time(get_nanos(point)));
        fake.noise = Noise::default();
        let time = fit_with_defaults(&fake.run_benchmark(&benchmark, &create_exact_settings(3, 3)))
            .formula
            .time;
        for corner in
            list_grid_points(&benchmark).iter().filter(|p| p.iter().all(|value| value % 10 == 0))
        {
            let charged = time.evaluate(benchmark.create_value_lookup(corner)) as f64;
            assert!(charged >= get_nanos(corner) * 1_000.0, "{time:?} at {corner:?}");
        }
    }
}

#[test]
fn a_resumed_run_keeps_rejected_and_overridden_points() {
    let behaviour = |request: &Request| match request.point[..] {
        [0, 1] => Err(Reply::Skip),
        [100, 20] => Err(Reply::Override { time: Nanos(7), counts: Counts::default() }),
        _ => Ok(compute_nonlinear_cost(&request.point)),
    };
    let (benchmarks, settings) = (&create_benchmarks()[..1], create_exact_settings(2, 1));
    let expected =
        FakeEngine::from_behaviour(0, behaviour).run_benchmark(&benchmarks[0], &settings);
    assert_eq!((expected.rejected_points.len(), expected.overrides.len()), (1, 1));

    let previous = vec![Checkpoint { measurement: expected.clone(), finished: false }];
    let mut fake = FakeEngine::from_behaviour(0, behaviour);
    let resumed =
        resume_benchmarks(benchmarks, previous, &create_storage(), &settings, &mut fake, &mut ())
            .unwrap();
    assert_eq!(resumed[0].rejected_points, expected.rejected_points);
    assert_eq!(resumed[0].overrides, expected.overrides);
    assert!(fake.requests.iter().all(|r| r.point != [0, 1] && r.point != [100, 20]));
}

#[test]
fn contention_is_reported_for_a_stored_measurement() {
    let mut fake = FakeEngine::new(0, compute_nonlinear_cost);
    fake.noise = Noise::default();
    let mut measurement = fake.run_benchmark(&create_benchmarks()[0], &create_exact_settings(2, 5));
    assert!(!measurement.has_contended_samples());
    measurement.baseline_probe_time.0 /= 2;
    assert!(measurement.has_contended_samples());
}

#[test]
fn exact_sampling_rounds_as_omni_bencher_does() {
    let measurement = FakeEngine::new(0, |_| Cost::from_time(1e3))
        .run_benchmark(&create_benchmark(&[(1, 1000)]), &create_exact_settings(50, 1));
    assert_eq!(list_timed_points(&measurement).last().unwrap().0, [999]);
    assert_eq!(expect_points(&measurement).last().unwrap().point, [1000]);
}

#[test]
fn exact_sampling_continues_for_min_duration() {
    let min_duration = Nanos(50_000_000);
    let sampling = Sampling::Exact { steps: 2, repeat: 2, min_duration };
    let settings = Settings { sampling, ..Settings::default() };
    let measurement = FakeEngine::new(0, |_| Cost::from_time(1e3))
        .run_benchmark(&create_benchmark(&[(0, 9)]), &settings);
    assert!((min_duration..Nanos(52_000_000)).contains(&measurement.elapsed));
}

#[test]
fn every_timed_point_is_verified_once_and_no_point_counted_twice() {
    for settings in [Settings::default(), create_exact_settings(5, 2)] {
        let mut fake = FakeEngine::new(0, compute_nonlinear_cost);
        let measurement = fake.run_benchmark(&create_benchmark(&[(0, 100), (2, 4)]), &settings);
        let list_requested_points = |filter: fn(&Request) -> bool| {
            let mut points: Vec<_> =
                fake.requests.iter().filter(|r| filter(r)).map(|r| r.point.clone()).collect();
            points.sort();
            points
        };
        let timed: Vec<_> =
            list_timed_points(&measurement).into_iter().map(|(point, _)| point).collect();
        assert_eq!(list_requested_points(|request| request.verify), timed);
        assert!(list_requested_points(|request| request.count).is_sorted_by(|a, b| a < b));
        assert!(list_requested_points(|request| request.count && request.verify).is_empty());
    }
}

#[test]
fn verification_can_be_disabled() {
    let mut fake = FakeEngine::new(0, compute_nonlinear_cost);
    let settings = Settings { verify: false, budget: Nanos(0), ..Settings::default() };
    let measurement = fake.run_benchmark(&create_benchmark(&[(8, 100), (3, 3)]), &settings);
    assert!(fake.requests.iter().all(|request| !request.verify));
    assert!(list_timed_points(&measurement).len() >= 5);
}

#[test]
fn an_expensive_set_up_is_run_few_times() {
    let mut fake = FakeEngine::new(0, |p| Cost::from_time(1e4 + f64::from(p[0])));
    (fake.set_up_ns, fake.noise) = (2e8, Noise::default());
    let fit = fake.fit_benchmark(&create_benchmark(&[(1, 100)]));
    assert_eq!(fit.times.len(), 5);
    assert_eq!(fit.formula.time, create_line(10_100_000, &[]), "no page faults are charged");
    let runs: u32 = fake.requests.iter().map(|request| request.repeats).sum();
    assert!(runs <= 25, "{runs}");
}

fn create_benchmarks() -> Vec<Benchmark> {
    let named = |name: &str| {
        let mut benchmark = create_benchmark(&[(0, 100), (1, 20)]);
        benchmark.id.name = name.into();
        benchmark
    };
    ["a", "b", "c"].map(named).into()
}

#[test]
fn the_seed_decides_the_order_and_rounds_mix_the_benchmarks() {
    let order = |seed| {
        let mut fake = FakeEngine::new(0, compute_nonlinear_cost);
        let settings = Settings { seed, ..create_exact_settings(10, 1) };
        run_benchmarks(&create_benchmarks(), &create_storage(), &settings, &mut fake, &mut ())
            .unwrap();
        fake.requests
    };
    assert_eq!(order(1), order(1));
    assert_ne!(order(1), order(2));
    for part in order(1).as_chunks::<40>().0 {
        assert_eq!(part.iter().map(|r| &r.benchmark).collect::<BTreeSet<_>>().len(), 3);
    }
}

/// Records the checkpoints after one response, and the latest progress.
#[derive(Default)]
struct RecordingObserver {
    remaining_responses: usize,
    saved: Vec<Checkpoint>,
    work: (Nanos, Nanos),
}

impl Observer for RecordingObserver {
    fn on_progress(&mut self, progress: &Progress<'_>) {
        assert!(self.work.0 <= progress.done && progress.done <= progress.expected);
        self.work = (progress.done, progress.expected);
    }

    fn should_checkpoint(&mut self) -> bool {
        self.remaining_responses = self.remaining_responses.wrapping_sub(1);
        self.remaining_responses == 0
    }

    fn on_checkpoint(&mut self, checkpoints: Vec<Checkpoint>) {
        self.saved = checkpoints;
    }
}

#[test]
fn progress_ends_with_all_the_work_done() {
    let mut observer = RecordingObserver::default();
    let results = run_benchmarks(
        &create_benchmarks(),
        &[],
        &create_exact_settings(5, 3),
        &mut FakeEngine::new(0, compute_nonlinear_cost),
        &mut observer,
    )
    .unwrap();
    let total = Nanos(results.iter().map(|measurement| measurement.elapsed.0).sum());
    assert_eq!(observer.work, (total, total));
}

#[test]
fn a_killed_run_resumes_to_the_same_counts() {
    let settings = Settings { budget: Nanos(30_000_000), ..Settings::default() };
    let counted = |measurement: &Measurement| -> Vec<_> {
        expect_points(measurement)
            .iter()
            .filter_map(|p| Some((p.point.clone(), p.counts.clone()?)))
            .collect()
    };
    let mut uninterrupted = FakeEngine::new(99, compute_nonlinear_cost);
    let expected = run_benchmarks(
        &create_benchmarks(),
        &create_storage(),
        &settings,
        &mut uninterrupted,
        &mut (),
    )
    .unwrap();
    run_with_seeds(|seed, rng| {
        let mut killed = FakeEngine::new(seed, compute_nonlinear_cost);
        killed.max_requests = rng.random_range(1..uninterrupted.requests.len() * 3 / 4);
        let mut observer = RecordingObserver {
            remaining_responses: killed.max_requests,
            ..RecordingObserver::default()
        };
        assert_eq!(
            run_benchmarks(
                &create_benchmarks(),
                &create_storage(),
                &settings,
                &mut killed,
                &mut observer
            ),
            Err("killed")
        );

        let mut fake = FakeEngine::new(seed + 100, compute_nonlinear_cost);
        let results = resume_benchmarks(
            &create_benchmarks(),
            observer.saved,
            &create_storage(),
            &settings,
            &mut fake,
            &mut (),
        );
        for (result, expected) in results.unwrap().iter().zip(&expected) {
            assert_eq!(counted(result), counted(expected));
        }
        let counting =
            |fake: &FakeEngine| fake.requests.iter().filter(|request| request.count).count();
        assert_eq!(counting(&killed) + counting(&fake), counting(&uninterrupted));
    });
}

#[test]
fn a_finished_benchmark_is_kept_and_a_failed_one_run_again() {
    let (benchmarks, settings) = (&create_benchmarks()[..2], create_exact_settings(2, 1));
    let mut previous = run_benchmarks(
        benchmarks,
        &[],
        &settings,
        &mut FakeEngine::new(0, compute_nonlinear_cost),
        &mut (),
    )
    .unwrap();
    let kind = FailureKind::Crash;
    let failure = Failure { point: vec![0, 20], kind, in_verification: false, message: "".into() };
    previous[1].outcome = Outcome::Failed(failure);
    let finished = |m: &Measurement| Checkpoint { measurement: m.clone(), finished: true };
    let checkpoints = previous.iter().map(finished).collect();

    let mut fake = FakeEngine::new(1, compute_nonlinear_cost);
    let results =
        resume_benchmarks(benchmarks, checkpoints, &[], &settings, &mut fake, &mut ()).unwrap();
    assert_eq!(results[0], previous[0]);
    assert!(!expect_points(&results[1]).is_empty());
    assert!(fake.requests.iter().all(|request| request.benchmark.name == "b"));
}
