use crate::{churn, mock::*, Error, GenesisConfig, Outcome, MAX_UNITS};
use frame_support::{assert_noop, assert_ok};

#[test]
fn every_round_changes_the_outcome() {
    // By hand: 1, then 0x2001, then 0x2041, then 0x2041 ^ (0x2041 << 17).
    assert_eq!([churn(0), churn(1)], [1, 0x4082_2041]);
    assert_ne!(churn(999), churn(1_000));
}

#[test]
fn spin_does_the_rounds_that_genesis_sets() {
    new_test_ext(GenesisConfig { rounds_per_unit: 7, ..Default::default() }).execute_with(|| {
        assert_ok!(Calibration::spin(RuntimeOrigin::signed(1), 3));
        assert_eq!(Outcome::<Test>::get(), Some(churn(21)));
    });
}

#[test]
fn spin_rejects_more_than_max_units() {
    new_test_ext(Default::default()).execute_with(|| {
        assert_noop!(
            Calibration::spin(RuntimeOrigin::signed(1), MAX_UNITS + 1),
            Error::<Test>::TooManyUnits
        );
    });
}

/// Replaces `impl_benchmark_test_suite!`, which expects every benchmark to succeed.
#[cfg(feature = "runtime-benchmarks")]
#[test]
fn each_benchmark_has_its_documented_outcome() {
    use frame_benchmarking::{BenchmarkError, Benchmarking};

    for benchmark in Calibration::benchmarks(true) {
        let name = String::from_utf8(benchmark.name).unwrap();
        let run = || {
            new_test_ext(Default::default())
                .execute_with(|| Calibration::run_natively(name.as_bytes()))
        };
        match name.as_str() {
            "endless_loop" => {}
            "trap" => assert!(std::panic::catch_unwind(run).is_err()),
            "failing_verification" => assert!(matches!(run(), Err(BenchmarkError::Stop(_)))),
            "overridden" => assert!(matches!(run(), Err(BenchmarkError::Override(_)))),
            "skipped" => assert_eq!(run(), Err(BenchmarkError::Skip)),
            "weightless" => assert_eq!(run(), Err(BenchmarkError::Weightless)),
            _ => assert_eq!(run(), Ok(()), "{name}"),
        }
    }
}
