use super::*;
use crate::{Record, fixtures};

fn parse_profile(text: &str) -> Result<Profile, DocumentError> {
    Document::parse(text, "file").map(|document| match document {
        Document::Profile(profile) => *profile,
        Document::Record(record) => Profile::from(&*record),
    })
}

#[test]
fn every_built_in_value_has_a_source() {
    for name in ["c5a.2xlarge", "polkadot-validator"] {
        let path = format!("{}/../../hardware-reference/{name}.toml", env!("CARGO_MANIFEST_DIR"));
        let profile = Profile::load(&path).unwrap();
        assert_eq!((profile.name.as_str(), &profile), (name, &Profile::load(name).unwrap()));
        let parts =
            [&profile.cpu.source, &profile.memory.source, &profile.disk.source, &profile.os.source];
        for source in parts.into_iter().chain(profile.scores.values().map(|score| &score.source)) {
            let mut names = source.as_deref().unwrap().split(", ");
            assert!(names.all(|name| profile.sources.contains_key(name)), "{source:?}");
        }
    }
}

#[test]
fn each_form_of_the_sdks_file_is_read() {
    let profile = parse_profile(
        r#"[{"metric": "Blake2256", "minimum": 900},
            {"metric": {"Blake2256Parallel": {"num_cores": 6}}, "minimum": 800.5, "validator_only": true},
            {"metric": "Sr25519Verify", "minimum": {"KiBs": 512.0}, "check_on_rc_authority": true},
            {"metric": "MemCopy", "minimum": {"GiBs": 2.5}},
            {"metric": "DiskSeqWrite", "minimum": {"MiBs": 400.0}}]"#,
    )
    .unwrap();
    let read: Vec<_> = profile.scores.values().map(|s| (s.value, s.validator_only)).collect();
    assert_eq!(read, [(900.0, false), (800.5, true), (0.5, true), (2560.0, false), (400.0, false)]);
    assert_eq!((profile.name.as_str(), profile.get_hash_thread_count()), ("file", 6));
}

#[test]
fn invalid_input_is_rejected_with_its_cause() {
    let deep = format!("version = 1\nname = {}", "[".repeat(100_000));
    for (text, expected) in [
        ("version = 1\n[cpu]\ncoers = 4", "unknown field `coers`"),
        ("version = 1\n[memroy]\nsize = '1 GB'", "line 2"),
        ("version = 1\n[scores]\nblake = { value = 1 }", "unknown variant `blake`"),
        ("version = 1\n[scores]\nblake2 = 1000", "{ value = 1000 }"),
        ("version = 1\n[scores]\nblake2 = { value = nan }", "must be above 0"),
        ("version = 1\n[scores]\nblake2_parallel = { value = 1 }", "needs `threads`"),
        ("version = 1\n[memory]\nsize = 16", "not a size with a unit"),
        ("version = 1\n[cpu]\nghz = 3400", "must be in GHz"),
        ("version = 1\n[cpu]\ncores = 8\nthreads = 4", "is below"),
        ("version = 1\n[disk]\nkind = 'ram'", "must be \"ssd\" or \"nvme\""),
        ("version = 1\n[os]\nkernel = 'new'", "must be a version"),
        ("version = 1\nname = \"a\\nb\"\ncpu.cores = 1", "one line"),
        ("version = 1\n[os]\nname = 'Debian'", "has no requirement"),
        ("version = 2\nnovelty = true", "this release reads up to `version = 1`"),
        ("version = 3\n[host]", "reads up to `version = 2`"),
        ("[cpu]\ncores = 4", "needs `version = 1`"),
        (&deep, "max recursion depth"),
        ("[]", "has no requirement"),
        (r#"[{"metric": "MemCopy", "minimum": 1, "validatoronly": true}]"#, "`validatoronly`"),
        (r#"[{"metric": "MemCopy", "minimum": {"GBs": 1}}]"#, "must be a number of MiB/s"),
        (r#"[{"metric":"MemCopy","minimum":1},{"metric":"MemCopy","minimum":2}]"#, "two minimums"),
    ] {
        let error = parse_profile(text).unwrap_err().to_string();
        assert!(error.contains(expected), "{expected}: {error}");
    }
}

#[test]
fn a_file_saved_on_windows_reads_the_same() {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("file.toml");
    let text = "version = 1\n\n[cpu]\ncores = 4\n";
    std::fs::write(&path, format!("\u{feff}{}", text.replace('\n', "\r\n"))).unwrap();
    assert_eq!(Profile::load(path.to_str().unwrap()).unwrap(), parse_profile(text).unwrap());
}

#[test]
fn a_record_round_trips_and_only_valid_scores_become_thresholds() {
    let mut record = fixtures::create_c5a_record();
    record.measured.warnings.insert(Metric::DiskReadIops, "served from a cache".into());
    let Ok(Document::Record(read)) = Document::parse(&record.to_toml(), "file") else { panic!() };
    assert_eq!(*read, record);
    let scores = Profile::from(&record).scores;
    assert!(
        scores.contains_key(&Metric::DiskWriteIops) && !scores.contains_key(&Metric::DiskReadIops)
    );
}

#[test]
fn a_version_1_record_opens() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/src/profile/record-v1.toml");
    let record = Record::load(path.as_ref()).unwrap();
    assert_eq!(Profile::from(&record).scores.len(), Metric::ALL.len());
}

#[test]
fn a_record_taken_under_load_opens_but_is_not_a_profile() {
    let mut record = fixtures::create_c5a_record();
    record.measured.load.push("other processes used 2 of 8 CPUs".into());
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, record.to_toml()).unwrap();
    assert!(Record::load(file.path()).unwrap().render_page().unwrap().contains("used 2 of 8 CPUs"));
    let error = Profile::load(file.path().to_str().unwrap()).unwrap_err().to_string();
    assert!(error.contains("recorded under load"), "{error}");
}

#[test]
fn a_version_2_record_opens() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/src/profile/record-v2.toml");
    let measured = Record::load(path.as_ref()).unwrap().measured;
    assert_eq!(measured.clock.map(|clock| clock.median), Some(0.22831));
    assert_eq!((measured.load.len(), measured.scores.len()), (2, 8));
}
