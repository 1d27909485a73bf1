use super::*;
use crate::{
    DiskKind, Os, Score,
    fixtures::{
        apply_sdk_scores, create_c5a_record, create_constant_score, evaluate_c5a, find_row_keys,
    },
};

#[track_caller]
fn assert_verdicts(report: &Report, failed: &[&str], inconclusive: &[&str]) {
    assert_eq!(find_row_keys(report, Verdict::Fail), failed, "{report}");
    assert_eq!(find_row_keys(report, Verdict::Inconclusive), inconclusive, "{report}");
    let expected = match (failed, inconclusive) {
        ([], []) => Verdict::Pass,
        ([], _) => Verdict::Inconclusive,
        _ => Verdict::Fail,
    };
    assert_eq!(report.verdict, expected);
    let advised =
        report.rows.iter().filter(|row| row.advice.as_ref().is_some_and(|a| !a.is_empty()));
    assert_eq!(advised.count(), failed.len() + inconclusive.len());
}

fn evaluate_baseline(change: impl FnOnce(&mut Record)) -> Report {
    evaluate_c5a("c5a.2xlarge", change)
}

/// A guest with exactly Polkadot's requirements, less the file system overhead, at its base clock.
fn evaluate_polkadot(change: impl FnOnce(&mut Record)) -> Report {
    evaluate_c5a("polkadot-validator", |record| {
        apply_sdk_scores(record);
        record.host.cpu.cores = (0..8).map(|cpu| vec![cpu]).collect();
        record.host.memory.total = 31 << 30;
        record.disk.size = Some(1_880_000_000_000);
        record.host.os = Os {
            name: None,
            kernel: Some("6.1.0-18-amd64".into()),
            smt: Some(false),
            numa_balancing: Some(false),
            clock_synchronised: Some(true),
            landlock: Some(true),
        };
        change(record);
    })
}

const SINGLE_CORE: [&str; 3] = ["blake2", "sr25519_verify", "memory_copy"];

#[test]
fn the_baseline_passes_and_matches_its_own_profile() {
    let report = evaluate_baseline(|_| ());
    assert_verdicts(&report, &[], &[]);
    assert_eq!(report.processor_rule, Some(ProcessorRule::SameModel));
    assert!(report.matching.matches);
}

#[test]
fn another_processor_passes_on_the_sdks_scores() {
    let report = evaluate_baseline(apply_sdk_scores);
    assert_verdicts(&report, &[], &[]);
    assert!(report.to_string().contains("This CPU reaches the SDK's"), "{report}");
}

#[test]
fn many_slow_cores_do_not_pass() {
    let report = evaluate_baseline(|record| {
        record.host.cpu.model = "Slow Processor".into();
        record.host.cpu.cores = (0..64).map(|cpu| vec![cpu]).collect();
    });
    assert_verdicts(&report, &[], &SINGLE_CORE);
    assert_eq!(report.processor_rule, Some(ProcessorRule::BelowSdkScores));
}

#[test]
fn two_cores_fail_whatever_else_is_inconclusive() {
    let report = evaluate_baseline(|record| {
        record.host.cpu.model = "Slow Processor".into();
        record.host.cpu.cores = vec![vec![0], vec![1]];
    });
    assert_verdicts(&report, &["cores", "threads"], &SINGLE_CORE);
}

#[test]
fn a_score_needs_its_whole_spread_on_one_side() {
    // With the tolerance, 1,927 reads pass from 1,734.3.
    let reads = |rounds: &[f64]| {
        evaluate_baseline(|record| {
            _ = record.measured.scores.insert(Metric::DiskReadIops, Score::from_rounds(rounds))
        })
    };
    let mut rounds = [1735.0; 9];
    rounds[..2].fill(10.0);
    assert_verdicts(&reads(&rounds), &[], &[]);
    rounds[2] = 1734.0;
    assert_verdicts(&reads(&rounds), &[], &["disk_read_iops"]);
    rounds[..7].fill(1734.0);
    assert_verdicts(&reads(&rounds), &["disk_read_iops"], &[]);
}

#[test]
fn memory_never_passes_as_a_disk_however_fast() {
    assert_verdicts(
        &evaluate_baseline(|record| record.disk.kind = DiskKind::Ram),
        &["disk_kind"],
        &[],
    );
    let hidden = evaluate_baseline(|record| {
        record.disk.kind = DiskKind::Unknown;
        record.measured.warnings.insert(Metric::DiskSequentialWrite, "no disk".into());
        record.measured.warnings.insert(Metric::DiskReadIops, "no disk".into());
    });
    assert_verdicts(&hidden, &[], &["disk_kind", "disk_read_iops"]);
}

#[test]
fn a_hidden_disk_and_a_low_clock_take_the_verdict_of_the_scores() {
    assert_verdicts(&evaluate_polkadot(|record| record.disk.kind = DiskKind::Unknown), &[], &[]);
    let slow = evaluate_polkadot(|record| {
        record.disk.kind = DiskKind::Unknown;
        record.measured.scores.extend(
            [Metric::Blake2, Metric::DiskRandomWrite].map(|m| (m, create_constant_score(1.0))),
        );
    });
    assert_verdicts(&slow, &["clock", "disk_kind", "blake2", "disk_random_write"], &[]);
    assert_verdicts(
        &evaluate_polkadot(|record| record.disk.kind = DiskKind::Ssd),
        &["disk_kind"],
        &[],
    );
}

#[test]
fn each_fact_fails_on_its_own_row() {
    assert_verdicts(
        &evaluate_polkadot(|r| r.host.os.kernel = Some("5.4.0-1045-aws".into())),
        &["kernel"],
        &[],
    );
    assert_verdicts(&evaluate_polkadot(|r| r.host.os.smt = Some(true)), &["smt"], &[]);
    assert_verdicts(
        &evaluate_polkadot(|r| r.host.os.numa_balancing = Some(true)),
        &["numa_balancing"],
        &[],
    );
    assert_verdicts(
        &evaluate_polkadot(|r| r.host.os.clock_synchronised = Some(false)),
        &["clock_synchronised"],
        &[],
    );
    assert_verdicts(&evaluate_polkadot(|r| r.host.os.landlock = None), &[], &["landlock"]);
    assert_verdicts(&evaluate_polkadot(|r| r.host.memory.total = 24 << 30), &["memory"], &[]);
    assert_verdicts(
        &evaluate_polkadot(|r| r.disk.size = Some(1_600_000_000_000)),
        &["disk_size"],
        &[],
    );
    assert_verdicts(
        &evaluate_baseline(|r| r.host.cpu.flags.retain(|f| f != "avx2")),
        &["instruction_sets"],
        &[],
    );
    assert_verdicts(
        &evaluate_baseline(|r| r.host.cpu.architecture = "aarch64".into()),
        &[],
        &["instruction_sets"],
    );
}

#[test]
fn the_parallel_score_applies_to_validators_at_its_thread_count() {
    let slow = evaluate_polkadot(|r| {
        _ = r.measured.scores.insert(Metric::Blake2Parallel, create_constant_score(400.0))
    });
    assert_verdicts(&slow, &["blake2_parallel"], &[]);
    let profile = Profile::load("polkadot-validator").unwrap();
    assert_verdicts(
        &Report::new(&profile, &slow.record, Rules { is_validator: false, ..Rules::default() }),
        &[],
        &[],
    );
    assert_verdicts(
        &evaluate_polkadot(|record| record.measured.hash_threads = 2),
        &[],
        &["blake2_parallel"],
    );
}

#[test]
fn a_record_of_the_baseline_supplies_the_scores_that_its_profile_lacks() {
    let profile = Profile::from(&create_c5a_record());
    let mut record = create_c5a_record();
    let report = Report::new(&profile, &record, Rules::default());
    assert_verdicts(&report, &[], &[]);
    assert!(report.matching.matches && report.processor_rule.is_none());

    record.measured.scores.insert(Metric::Blake2, create_constant_score(400.0));
    let report = Report::new(&profile, &record, Rules::default());
    assert_verdicts(&report, &["blake2"], &[]);
    assert_eq!(report.matching.differences, [r#"the score for "BLAKE2-256" is over 10% lower"#]);
}

fn evaluate_with_clock(ghz: Option<f64>, change: impl FnOnce(&mut Record)) -> Report {
    let mut profile = Profile::load("c5a.2xlarge").unwrap();
    profile.cpu.ghz = ghz;
    let mut record = create_c5a_record();
    change(&mut record);
    Report::new(&profile, &record, Rules::default())
}

#[test]
fn a_model_name_passes_no_row() {
    let report = evaluate_with_clock(Some(5.0), |_| ());
    assert_verdicts(&report, &["clock"], &[]);
    assert!(!find_row_keys(&report, Verdict::Pass).contains(&"cpu_model"));
    // Without a clock on either side, nothing shows that the same model is as fast.
    assert_verdicts(&evaluate_with_clock(None, |_| ()), &[], &SINGLE_CORE);
    let unmeasured = evaluate_with_clock(Some(2.0), |record| record.measured.clock = None);
    assert_verdicts(&unmeasured, &[], &SINGLE_CORE);
}

#[test]
fn the_sdk_scores_do_not_replace_a_clock_above_the_sdk_reference() {
    assert_verdicts(&evaluate_with_clock(Some(3.4), apply_sdk_scores), &[], &[]);
    assert_verdicts(&evaluate_with_clock(Some(5.0), apply_sdk_scores), &["clock"], &[]);
}

#[test]
fn a_throttled_baseline_fails_whatever_clock_it_reports() {
    let report = evaluate_baseline(|record| {
        record.host.cpu.ghz = Some(3.3);
        record.measured.clock = Some(create_constant_score(2.2));
    });
    assert_verdicts(&report, &["clock"], &[]);
    assert!(report.to_string().contains("throttling"), "{report}");
}

#[test]
fn load_is_named_and_no_score_fails_under_it() {
    let add_load = |record: &mut Record| record.measured.load.push("other processes ran".into());
    assert_verdicts(&evaluate_baseline(add_load), &[], &["load"]);

    let slow = evaluate_polkadot(|record| {
        add_load(record);
        record.measured.scores.insert(Metric::Blake2, create_constant_score(138.0));
    });
    assert_verdicts(&slow, &[], &["load", "clock", "blake2"]);
    let text = slow.to_string();
    assert!(text.contains("Load: other processes ran") && !text.contains("faster"), "{text}");

    let profile = Profile::load("polkadot-validator").unwrap();
    let ignored =
        Report::new(&profile, &slow.record, Rules { ignore_load: true, ..Rules::default() });
    assert_verdicts(&ignored, &["clock", "blake2"], &[]);
    assert!(ignored.to_string().contains("Load: other processes ran"), "{ignored}");
}

#[test]
fn a_fact_still_fails_under_load() {
    let report = evaluate_baseline(|record| {
        record.measured.load.push("other processes ran".into());
        record.host.memory.total = 8 << 30;
    });
    assert_verdicts(&report, &["memory"], &["load"]);
}
