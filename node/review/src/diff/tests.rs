use super::*;
use rand::{RngExt, SeedableRng};
use weighbridge_weight_files::fixtures::{parse_function, parse_weights};

fn compute_diff(old: &Weights, new: &Weights) -> Diff {
    Diff::new(old, new, &Options::default())
}

fn compare_bodies(comments: &str, old: &str, new: &str) -> Row {
    compute_diff(&parse_function(comments, old), &parse_function(comments, new)).functions.remove(0)
}

#[test]
fn the_worst_change_is_the_worst_of_every_point() {
    let mut random = rand_chacha::ChaCha8Rng::seed_from_u64(1);
    for _ in 0..100 {
        let mut terms = || {
            [random.random_range(1..900u64), random.random_range(0..9), random.random_range(0..90)]
        };
        let (old, new) = (terms(), terms());
        let body =
            |[base, n, m]: [u64; 3]| format!("Weight::from_parts(1, {base} + {n} * n + {m} * _m)");
        let at = |[base, a, b]: [u64; 3], n, m| (base + a * n + b * m) as f64;
        let points = (0..=100).flat_map(|n| (1..=10).map(move |m| (n, m)));
        let worst =
            points.map(|(n, m)| (at(new, n, m) / at(old, n, m) - 1.0).abs()).fold(0.0, f64::max);
        assert!(
            (compare_bodies("", &body(old), &body(new)).get_magnitude() - worst * 100.0).abs()
                < 1e-6,
            "{old:?} {new:?}"
        );
    }
}

#[test]
fn a_read_shows_in_the_time_and_is_named_as_its_cause() {
    let old = "Weight::from_parts(50_000_000, 0) + Db::get().reads(2)";
    let row = compare_bodies("", old, &format!("{old} + Db::get().reads(n)"));
    let [time, reads] = &row.changes[..] else { panic!("{row:?}") };
    assert_eq!((time.old, time.new, time.at["n"]), (100_000_000, 2_600_000_000, 100));
    assert_eq!(
        time.cause,
        Cause { metric: Metric::Reads, component: Some("n".into()), old: 0, new: 1 }
    );
    assert_eq!((reads.old, reads.new, row.status), (2, 102, Status::Changed));
}

#[test]
fn noise_is_told_from_change() {
    let status = |percent: &str, new| {
        compare_bodies(&format!("/// Time uncertainty: ±{percent}%"), "1_000", new).status
    };
    assert_eq!(status("5.0", "1_100"), Status::Uncertain);
    assert_eq!(status("5.0", "1_030"), Status::Noise);
    assert_eq!(status("1.0", "1_100"), Status::Changed);
    assert_eq!(status("1.0", "900"), Status::Changed);
    assert_eq!(status("0.1", "1_030"), Status::Steady);
    assert_eq!(status("0.1", "1_000"), Status::Same);
    let slope = |slope| format!("1_000\n// Standard Error: 10\n+ {slope} * n");
    assert_eq!(compare_bodies("", &slope(100), &slope(130)).status, Status::Uncertain);
    assert_eq!(compare_bodies("", &slope(100), &slope(150)).status, Status::Changed);
}

#[test]
fn an_interval_that_includes_zero_and_a_doubling_is_inconclusive() {
    let compute_verdict = |percent: u32, new_time, threshold| {
        let comment = format!("/// Time uncertainty: ±{percent}%");
        let options = Options { threshold, ..Options::default() };
        Diff::new(&parse_function("", "1_000"), &parse_function(&comment, new_time), &options)
            .verdict
    };
    // +19% ±50%, as between two runs on an idle machine.
    assert_eq!(compute_verdict(14, "1_190", 5.0), Verdict::Pass);
    // +117% ±130%, and then ±111%, which excludes zero.
    assert_eq!(compute_verdict(20, "2_170", 5.0), Verdict::Inconclusive);
    assert_eq!(compute_verdict(17, "2_170", 5.0), Verdict::Fail);
    assert_eq!(compute_verdict(20, "2_170", 250.0), Verdict::Pass);
    // +2% ±306%: a small estimate does not exclude a large change.
    assert_eq!(compute_verdict(100, "1_020", 5.0), Verdict::Inconclusive);
}

#[test]
fn a_small_change_of_storage_is_listed_and_passes() {
    let diff = compute_diff(
        &parse_function("", "Db::get().reads(100)"),
        &parse_function("", "Db::get().reads(101)"),
    );
    assert!(
        diff.verdict.is_passing()
            && diff.to_document(false).to_terminal_text().contains("100 → 101"),
        "{}",
        diff.to_document(false).to_terminal_text()
    );
}

#[test]
fn disabling_a_call_fails_and_changing_unknown_code_is_inconclusive() {
    let verdict =
        |old, new| compute_diff(&parse_function("", old), &parse_function("", new)).verdict;
    assert_eq!(verdict("1", "Weight::MAX"), Verdict::Fail);
    assert_eq!(verdict("Weight::MAX", "Weight::MAX"), Verdict::Pass);
    assert_eq!(verdict("A::b(1)", "A::b(2)"), Verdict::Inconclusive);
    let same =
        compute_diff(&parse_function("", "A::b(1)"), &parse_function("", "A::b( 1 ) // the same"));
    assert!(
        same.verdict == Verdict::Pass
            && same
                .to_document(false)
                .to_terminal_text()
                .contains("`A`, which is not in this file: call")
    );
}

#[test]
fn a_change_to_a_helper_of_unevaluated_code_is_inconclusive() {
    let create_file = |limit: u32, factor: u32| {
        parse_weights(&format!(
            "const LIMIT: u32 = {limit}; fn get_factor() -> u32 {{ {factor} }}
            fn call(n: u32) -> Weight {{ n.min(LIMIT) * get_factor() }}"
        ))
    };
    let verdicts = [(1, 1), (2, 1), (1, 2)].map(|(limit, factor)| {
        compute_diff(&create_file(1, 1), &create_file(limit, factor)).verdict
    });
    assert_eq!(verdicts, [Verdict::Pass, Verdict::Inconclusive, Verdict::Inconclusive]);
}

#[test]
fn a_small_real_change_does_not_hide_an_inconclusive_one_at_another_corner() {
    let old = parse_function("", "1_000 + 10 * n");
    let new = parse_function("", "1_010\n// Standard Error: 20\n+ 40 * n");
    let row = compute_diff(&old, &new).functions.remove(0);
    assert_eq!((row.status, row.changes[0].at["n"]), (Status::Inconclusive, 100));
}

#[test]
fn a_renamed_component_is_the_same_one_and_a_new_range_is_noted() {
    let file = |name: &str, high: u32| {
        parse_weights(&format!(
            "/// The range of component `{name}` is `[0, {high}]`.\nfn f({name}: u32) -> Weight {{ 5 * {name} }}"
        ))
    };
    assert_eq!(compute_diff(&file("a", 9), &file("b", 9)).functions[0].status, Status::Same);
    assert_eq!(
        compute_diff(&file("a", 9), &file("a", 90)).functions[0].notes,
        ["a was 0..=9, is 0..=90"]
    );
}

#[test]
fn files_pair_by_path_name_or_pallet_and_machines_are_named() {
    let create_weights = |cpu: &str, files: [(&str, &str, &str); 4]| {
        Weights::from_texts(files.map(|(path, pallet, name)| {
            let header = format!("//! Autogenerated weights for `{pallet}`\n//! CPU: `{cpu}`\n");
            (path.to_string(), format!("{header}fn {name}() -> Weight {{ 1 }}"))
        }))
    };
    let old = create_weights(
        "Xeon",
        [
            ("a.rs", "a", "f"),
            ("xcm/b.rs", "b", "f"),
            ("c/weights.rs", "c", "f"),
            ("d.rs", "d", "gone"),
        ],
    );
    let new = create_weights(
        "EPYC",
        [("a.rs", "a", "f"), ("b.rs", "b2", "f"), ("c.rs", "c", "f"), ("d.rs", "d", "fresh")],
    );
    let diff = compute_diff(&old, &new);
    let text = diff.to_document(false).to_terminal_text();
    assert!(
        text.contains("1 added, 1 removed, 3 the same")
            && text.contains("old on Xeon, new on EPYC"),
        "{text}"
    );
    assert!(text.contains("Added\n  d::fresh") && text.contains("Removed\n  d::gone"), "{text}");
    let json: serde_json::Value = serde_json::from_str(&diff.to_json()).unwrap();
    assert_eq!(
        (json["version"].as_u64(), json["functions"][0]["status"].as_str()),
        (Some(1), Some("added"))
    );
}
