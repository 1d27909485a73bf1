use super::*;
use crate::fixtures::{
    create_annotated_entry, create_counts, create_entry, create_failed_entry, create_linear_entry,
};
use serde_json::{Value, json};
use weighbridge_model::{HostUse, Nanos, Outcome, Work};

fn create_all_outcomes() -> Results {
    let mut measured = create_linear_entry("pallet_a", "A", "measured");
    let Outcome::Measured(points) = &mut measured.measurement.outcome else { unreachable!() };
    points[1].counts = None;
    points[2].samples.clear();
    points[3].counts.as_mut().unwrap().keys.last_mut().unwrap().child = vec![1, 2];
    let host = [("storage_get".into(), HostUse { calls: 2, bytes: 80 })].into();
    let work = Work { point: vec![10], instructions: 900, host, storage: "ab".into() };
    measured.fingerprint = Some(Fingerprint(vec![work]));
    let overridden = Outcome::Override { time: Nanos(9), counts: create_counts(2) };
    let others =
        [("skip", Outcome::Skip), ("weightless", Outcome::Weightless), ("stated", overridden)];
    let mut entries = vec![measured, create_failed_entry("pallet_a", "A", "failed")];
    entries.extend(others.map(|(name, outcome)| create_entry("pallet_a", "A", name, outcome)));
    Results { entries }
}

fn to_json_value(results: &Results, rows: CompatibilityRows) -> Value {
    serde_json::from_str(&to_json(&results.fit_formulas(), rows)).unwrap()
}

#[test]
fn nothing_is_lost() {
    let annotated = Results { entries: vec![create_annotated_entry()] };
    for results in [create_all_outcomes(), annotated, Results::default()] {
        for rows in [CompatibilityRows::EverySample, CompatibilityRows::Medians] {
            assert_eq!(Results::parse(&to_json(&results.fit_formulas(), rows)).unwrap(), results);
        }
    }
}

/// The file is frozen: results that users have stored must open in every later release.
#[test]
fn format_1_still_opens() {
    assert_eq!(Results::parse(include_str!("format-1.json")).unwrap(), create_all_outcomes());
}

/// This sample is frozen too.
#[test]
fn format_2_still_opens() {
    let results = Results::parse(include_str!("format-2.json")).unwrap();
    assert_eq!(results.entries[0].measurement, create_annotated_entry().measurement);
}

#[test]
fn only_an_entry_that_format_1_cannot_express_has_format_2() {
    let mut results = create_all_outcomes();
    results.entries.insert(0, create_annotated_entry());
    let json = to_json_value(&results, CompatibilityRows::Medians);
    assert_eq!([&json[0]["weighbridge"]["format"], &json[1]["weighbridge"]["format"]], [2, 1]);
    assert_eq!(json[0]["whitelisted"]["exempt"][0]["target"]["unknown"], "cd");
    assert_eq!(json[0]["whitelisted"]["counted"][0]["target"]["item"]["name"], "Map");
}

#[test]
fn each_entry_is_also_one_of_the_sdks_batches() {
    let batch = &to_json_value(&create_all_outcomes(), CompatibilityRows::EverySample)[0];
    assert_eq!(
        [&batch["pallet"], &batch["instance"], &batch["benchmark"]],
        ["pallet_a", "A", "measured"]
    );
    assert_eq!(batch["time_results"].as_array().unwrap().len(), 4 * 20);
    assert_eq!(batch["db_results"].as_array().unwrap().len(), 4);
    let last = json!({
        "components": [["n", 10]], "extrinsic_time": 15_000, "storage_root_time": 0, "reads": 10,
        "repeat_reads": 0, "writes": 1, "repeat_writes": 0, "proof_size": 500,
    });
    assert_eq!(batch["time_results"][79], last);
    assert_eq!(
        to_json_value(&create_all_outcomes(), CompatibilityRows::Medians)[0]["time_results"][3],
        last
    );
}

#[test]
fn keys_that_points_share_are_stored_once() {
    let mut entry = create_linear_entry("pallet_a", "A", "clear");
    let Outcome::Measured(points) = &mut entry.measurement.outcome else { unreachable!() };
    for point in points {
        point.counts = Some(create_counts(point.point[0] * 2_000));
    }
    let json = to_json(&[Fitted { entry: &entry, fit: None }], CompatibilityRows::Medians);
    assert!(json.len() < 20_000 * 20, "{} bytes for 20,000 keys", json.len());
    assert_eq!(Results::parse(&json).unwrap().entries, [entry]);
}

#[test]
fn other_files_are_refused_with_the_cause() {
    let assert_rejected = |pointer: &str, value: Value, cause: &str| {
        let mut json = to_json_value(&create_all_outcomes(), CompatibilityRows::Medians);
        *json.pointer_mut(pointer).unwrap() = value;
        let error = Results::parse(&json.to_string()).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    };
    assert_rejected("/0/weighbridge", Value::Null, "lack the storage keys");
    assert_rejected("/0/weighbridge/format", json!(3), "format 3");
    assert_rejected("/0/weighbridge", json!({"format": 3}), "format 3");
    assert_rejected("/0/weighbridge/raw/keys/rows/0/0", json!(99), "damaged");
    assert_rejected("/0/weighbridge/raw/keys/points/0", json!([[u64::MAX, 2]]), "damaged");
    assert_rejected("/0/weighbridge/raw/samples", json!([]), "do not match");
    assert_rejected("/0/weighbridge/raw/samples", json!([[], [], [], [], []]), "no samples");
    assert_rejected(
        "/0/weighbridge/raw/measurement/outcome/measured/4/point",
        json!([11]),
        "outside",
    );
    assert_rejected(
        "/0/weighbridge/raw/measurement/outcome/measured/0/point",
        json!([2]),
        "repeated",
    );
    let components = |count| json!(vec![json!({"name": "n", "low": 0, "high": 1}); count]);
    assert_rejected(
        "/0/weighbridge/raw/measurement/benchmark/components",
        components(2),
        "of one name",
    );
    assert_rejected(
        "/0/weighbridge/raw/measurement/benchmark/components",
        components(27),
        "limit of 26",
    );
    assert_rejected("/1/weighbridge/raw/measurement/benchmark/id/name", json!("measured"), "twice");
    assert_rejected("", json!({}), "not a results file");

    let long_key = json!([[0, "00".repeat(100_000), 0]]);
    let oversized_keys =
        json!({"kinds": [{"key": ""}], "rows": long_key, "points": [vec![[0, 1]; 30_000]]});
    assert_rejected("/0/weighbridge/raw/keys", oversized_keys, "limit");
}
