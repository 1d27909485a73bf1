//! Test fixtures.

use crate::*;

/// The extensions in the published `lscpu` of the c5a.2xlarge, without the older flags.
pub const C5A_FLAGS: &str = "sse sse2 pni pclmulqdq ssse3 fma cx16 sse4_1 sse4_2 movbe popcnt aes \
    xsave avx f16c rdrand hypervisor abm sse4a bmi1 avx2 bmi2 rdseed adx sha_ni clzero";

pub fn create_constant_score(value: f64) -> Score {
    Score::from_rounds(&[value; 9])
}

/// The baseline with its published facts, rated clock and disk job. Its other scores are fictitious
/// and far below the SDK's, since the real instance must pass regardless of them.
pub fn create_c5a_record() -> Record {
    let cpu = Cpu {
        model: "AMD EPYC 7R32".into(),
        signature: Some("family 23, model 49".into()),
        architecture: "x86_64".into(),
        cores: (0..4).map(|core| vec![core, core + 4]).collect(),
        quota: None,
        ghz: Some(2.162),
        flags: C5A_FLAGS.split(' ').map(String::from).collect(),
    };
    let scores = [
        (Metric::Blake2, 500.0),
        (Metric::Blake2Parallel, 300.0),
        (Metric::Sr25519Verify, 0.3),
        (Metric::MemoryCopy, 5000.0),
        (Metric::DiskSequentialWrite, 100.0),
        (Metric::DiskRandomWrite, 50.0),
        (Metric::DiskReadIops, 1927.0),
        (Metric::DiskWriteIops, 644.0),
    ];
    Record {
        version: 2,
        name: "c5a.2xlarge".into(),
        recorded_at: "2021-05-13T23:40:01Z".into(),
        host: Host {
            instance_type: Some("c5a.2xlarge".into()),
            cpu,
            memory: Memory { total: 15 << 30, limit: None },
            os: Os { name: Some("Ubuntu 20.04.2 LTS".into()), smt: Some(true), ..Os::default() },
        },
        // The published volume has 99 GiB, of which ext4 uses some for metadata.
        disk: Disk { kind: DiskKind::Nvme, file_system: Some("ext4".into()), size: Some(96 << 30) },
        measured: Measurements {
            hash_threads: 8,
            clock: Some(create_constant_score(2.8)),
            scores: scores.map(|(metric, value)| (metric, create_constant_score(value))).into(),
            ..Measurements::default()
        },
        listings: Vec::new(),
    }
}

/// Gives a record another processor, with exactly the SDK's scores.
pub fn apply_sdk_scores(record: &mut Record) {
    record.host.cpu.model = "Another Processor".into();
    for (metric, score) in Profile::load("polkadot-validator").unwrap().scores {
        record.measured.scores.insert(metric, create_constant_score(score.value));
    }
}

/// Evaluates the baseline's record against `profile`, after applying `change`.
pub fn evaluate_c5a(profile: &str, change: impl FnOnce(&mut Record)) -> Report {
    let mut record = create_c5a_record();
    change(&mut record);
    Report::new(&Profile::load(profile).unwrap(), &record, Rules::default())
}

pub fn find_row_keys(report: &Report, verdict: Verdict) -> Vec<&str> {
    report.rows.iter().filter(|row| row.verdict == Some(verdict)).map(|row| row.key).collect()
}
