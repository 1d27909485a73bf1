use super::*;
use crate::terms::Metric;
use weighbridge_weight_files::{
    fixtures::{parse_function, parse_weights},
    parse::DbWeight,
};

const LIMITS: Limits = Limits {
    time: 10_000,
    proof: 1_000,
    db: DbWeight { read: 100, write: 400 },
    extension: Some(ExtensionWeight { time: 0, proof: 0 }),
    length: 900,
};

fn find_max_values(weights: &Weights) -> (Verdict, Vec<(String, u32)>) {
    let mut check = Check::new(weights, Some(&LIMITS));
    let share = check.functions.remove(0).share.unwrap();
    (check.verdict, share.largest.into_iter().map(|l| (l.component, l.value)).collect())
}

#[track_caller]
fn assert_max_values(body: &str, verdict: Verdict, expected: &[(&str, u32)]) {
    let expected = expected.iter().map(|(name, value)| (name.to_string(), *value)).collect();
    assert_eq!(find_max_values(&parse_function("", body)), (verdict, expected));
}

#[test]
fn the_largest_value_that_fits_is_exact() {
    assert_max_values("Weight::from_parts(100 * n, 10 * n)", Verdict::Pass, &[]);
    assert_max_values("Weight::from_parts(1 + 100 * n, 0)", Verdict::Fail, &[("n", 99)]);
    assert_max_values("Db::get().reads_writes(n, n)", Verdict::Fail, &[("n", 20)]);
    assert_max_values("Weight::from_parts(200 * n, 40 * n)", Verdict::Fail, &[("n", 25)]);
    assert_max_values(
        "Weight::from_parts(0, 9 * n + 20 * _m)",
        Verdict::Fail,
        &[("n", 88), ("m", 5)],
    );
    // Neither fits with the other at its maximum.
    assert_max_values(
        "Weight::from_parts(0, 20 * n + 200 * _m)",
        Verdict::Fail,
        &[("n", 40), ("m", 5)],
    );
    assert_max_values("Weight::from_parts(10_001 + n, 0)", Verdict::Fail, &[]);
}

#[test]
fn the_room_for_the_length_is_what_the_proof_and_the_block_length_leave() {
    let limits = Limits { extension: Some(ExtensionWeight { time: 0, proof: 50 }), ..LIMITS };
    let compute_share = |body| {
        Check::new(&parse_function("", body), Some(&limits)).functions.remove(0).share.unwrap()
    };
    assert_eq!(compute_share("Weight::from_parts(0, 9 * n)").length_room, Some(50));
    assert_eq!(compute_share("Weight::zero()").length_room, Some(900));
    let share = compute_share("Weight::from_parts(0, 20 * n)");
    assert_eq!(
        (share.length_room, share.largest[0].value, share.largest[0].length_room),
        (None, 47, 10)
    );
}

#[test]
fn a_component_without_a_range_gets_its_largest_value() {
    assert_eq!(
        find_max_values(&parse_weights("fn f(k: u32) -> Weight { 50 * k }")),
        (Verdict::Pass, vec![("k".into(), 200)])
    );
}

#[test]
fn a_disabled_call_is_listed_apart() {
    let check = Check::new(&parse_function("", "Weight::MAX"), Some(&LIMITS));
    assert!(
        check.verdict.is_passing()
            && check
                .to_document(false)
                .to_terminal_text()
                .contains("Weight::MAX on purpose\n  pallet::call")
    );
}

#[track_caller]
fn assert_shortfalls(comments: &str, body: &str, expected: &[(Metric, u64, u64)]) {
    let check = Check::new(&parse_function(comments, body), None);
    let found = check.functions[0].shortfalls.iter().map(|s| (s.metric, s.charged, s.measured));
    assert_eq!(found.collect::<Vec<_>>(), expected);
    assert_eq!(check.verdict.is_passing(), expected.is_empty());
}

#[test]
fn a_formula_below_its_comments_is_found() {
    let storage = "/// Storage: `A::B` (r:100 w:0)\n/// Storage: `A::C` (r:97 w:2)\n";
    assert_shortfalls(
        storage,
        "Db::get().reads_writes(4 + n, 1)",
        &[(Metric::Reads, 104, 197), (Metric::Writes, 1, 2)],
    );
    assert_shortfalls(storage, "Db::get().reads_writes(2 * n, 2)", &[]);
    assert_shortfalls(
        &format!("{storage}/// Maximum at one point: (r:100 w:2)"),
        "Db::get().reads_writes(n, 2)",
        &[],
    );

    let proof = "//  Measured:  `500 + n * (2 ±0) + m * (30 ±1)`\n";
    assert_shortfalls(proof, "Weight::from_parts(0, 600 + 3 * n)", &[(Metric::Proof, 900, 1_000)]);
    assert_shortfalls(proof, "Weight::from_parts(0, 600 + 9 * n)", &[]);
    assert_shortfalls(
        &format!("/// Largest proof measured: 900\n{proof}"),
        "Weight::from_parts(0, 900)",
        &[],
    );
    assert_shortfalls(&format!("{proof}/// Proof: `A::B` (mode: `Ignored`)"), "0", &[]);
    assert_shortfalls(
        "// Minimum execution time: 70 picoseconds.",
        "50 * _m",
        &[(Metric::Time, 50, 70)],
    );
}
