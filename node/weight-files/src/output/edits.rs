//! Detects manual edits in a generated file that has no checksum.
//!
//! A generator writes one term for each dimension and component, and repeats some values in
//! comments. A function that violates either rule was edited.

use crate::functions::{FunctionSource, find_functions, is_word_character, split_words};
use std::collections::BTreeMap;
use weighbridge_support::to_single_line;

const MINIMUM_TIME: &str = "Minimum execution time:";
const STANDARD_ERROR: &str = "Standard Error:";
const ESTIMATED_PROOF: &str = "Estimated:";
const STORAGE: &str = "// Storage:";
const BODY_COMMENTS: [&str; 5] =
    ["Proof Size summary", "Measured:", ESTIMATED_PROOF, MINIMUM_TIME, STANDARD_ERROR];
/// The identifiers in generated terms, besides components and the `DbWeight` types.
const TERM_IDENTIFIERS: &str = "Weight from_parts from_ref_time from_proof_size saturating_mul \
    as u64 into get reads writes T frame_system Config";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Dimension {
    Time,
    Proof,
    Reads,
    Writes,
}

/// Coefficients by dimension and component. The component of a constant term is empty.
type Terms<'a> = BTreeMap<(Dimension, &'a str), u128>;

/// Describes the first manual edit in `text`, if there is evidence of one.
pub(super) fn find_manual_edit(text: &str) -> Option<String> {
    let mut functions = find_functions(text);
    functions.retain(|function| !function.is_test && function.body_code.is_some());
    // An uncommented zero is a placeholder for a benchmark that has not run yet.
    functions.retain(|function| function.text.contains("//") || !is_zero_weight(function));
    let is_used = |comment| functions.iter().any(|function| function.text.contains(comment));
    let (has_minimum_times, has_storage_comments) = (is_used(MINIMUM_TIME), is_used(STORAGE));
    let mut first_definitions = BTreeMap::new();
    functions.iter().find_map(|function| {
        let reason = match parse_terms(function) {
            None => "has code that no generator writes",
            Some(_) if has_minimum_times && !function.text.contains(MINIMUM_TIME) => {
                "has no measurement"
            }
            Some(_) if has_manual_comment(function) => "has a comment that no generator writes",
            Some(terms) if !matches_comments(function, &terms, has_storage_comments) => {
                "has values that contradict its comments"
            }
            Some(terms) => {
                let first = first_definitions.entry(&function.name).or_insert(terms.clone());
                (*first != terms).then_some("has two different definitions")?
            }
        };
        Some(format!("`{}` {reason}", to_single_line(&function.name)))
    })
}

/// Whether the function's weight is known to be zero for all arguments.
pub(super) fn is_zero_weight(function: &FunctionSource) -> bool {
    function.body_code.as_deref().is_some_and(|code| code.trim() == "Weight::zero()")
        || parse_terms(function).is_some_and(|terms| terms.values().all(|&value| value == 0))
}

/// Returns `None` unless the body is a sum of generated terms without duplicates.
fn parse_terms<'a>(function: &'a FunctionSource) -> Option<Terms<'a>> {
    let code = function.body_code.as_deref().filter(|_| function.returns_weight)?;
    if !code.chars().all(|c| is_word_character(c) || c.is_whitespace() || "().,:<>".contains(c)) {
        return None;
    }
    let mut terms = Terms::new();
    for (index, term) in code.split(".saturating_add(").enumerate() {
        let (mut values, mut components) = (Vec::new(), Vec::new());
        for word in split_words(term) {
            if word.starts_with(|c: char| c.is_ascii_digit()) {
                values.push(parse_integer(word)?);
            } else if function.parameters.iter().any(|parameter| parameter == word) {
                components.push(word);
            } else if !word.ends_with("DbWeight")
                && !TERM_IDENTIFIERS.split(' ').any(|identifier| identifier == word)
            {
                return None;
            }
        }
        let coefficients = match values[..] {
            _ if components.len() > 1 => return None,
            [count] if term.contains(".reads(") => vec![(Dimension::Reads, count)],
            [count] if term.contains(".writes(") => vec![(Dimension::Writes, count)],
            [size] if term.contains("from_proof_size") => vec![(Dimension::Proof, size)],
            [time] => vec![(Dimension::Time, time)],
            _ if !term.contains("from_parts") => return None,
            [0, size] if index > 0 => vec![(Dimension::Proof, size)],
            [time, 0] => vec![(Dimension::Time, time)],
            [time, size] => vec![(Dimension::Time, time), (Dimension::Proof, size)],
            _ => return None,
        };
        for (dimension, value) in coefficients {
            let component = components.first().copied().unwrap_or_default();
            if terms.insert((dimension, component), value).is_some() {
                return None;
            }
        }
    }
    Some(terms)
}

fn has_manual_comment(function: &FunctionSource) -> bool {
    let mut comments = function.body_text.lines().filter_map(|line| line.split_once("//"));
    comments.any(|(_, text)| !BODY_COMMENTS.iter().any(|start| text.trim().starts_with(start)))
}

fn matches_comments(function: &FunctionSource, terms: &Terms, has_storage_comments: bool) -> bool {
    let find_comments = |label: &'static str| {
        function.text.lines().filter_map(move |line| Some(line.split_once(label)?.1))
    };
    let get_coefficients = |expected: Dimension| {
        let own = terms.iter().filter(move |((dimension, _), _)| *dimension == expected);
        own.map(|((_, component), value)| (*component, *value))
    };
    let get_constant = |dimension| terms.get(&(dimension, "")).copied().unwrap_or(0);

    let matches_proof = find_comments(ESTIMATED_PROOF).all(|estimate| {
        let parse_term = |term| match split_words(term).collect::<Vec<_>>()[..] {
            [size] => Some(("", parse_integer(size)?)),
            [component, size, _error] => Some((component, parse_integer(size)?)),
            _ => None,
        };
        let estimated = estimate.split('+').filter_map(parse_term).filter(|it| it.1 != 0);
        let charged = get_coefficients(Dimension::Proof).filter(|it| it.1 != 0);
        BTreeMap::from_iter(estimated) == BTreeMap::from_iter(charged)
    });
    let slope_count = get_coefficients(Dimension::Time).filter(|it| !it.0.is_empty()).count();
    let has_standard_errors = find_comments(MINIMUM_TIME).next().is_none()
        || find_comments(STANDARD_ERROR).count() == slope_count;
    // With components, the comments describe one point and the terms a fitted line.
    if !function.parameters.is_empty() {
        return matches_proof && has_standard_errors;
    }

    let sum_accesses = |label| {
        let parse_count =
            |line: &str| parse_integer(split_words(line.rsplit_once(label)?.1).next()?);
        find_comments(STORAGE).filter_map(parse_count).fold(0, u128::saturating_add)
    };
    // `Skipped::Metadata` hides the keys. Without any comment, only an empty proof shows that
    // the function touches none.
    let lists_all_accesses = match find_comments(STORAGE).next() {
        Some(_) => find_comments(STORAGE).all(|comment| !comment.contains("Skipped")),
        None => has_storage_comments && find_comments("Measured:").any(|it| it.trim() == "`0`"),
    };
    let matches_accesses = !lists_all_accesses
        || (sum_accesses("(r:"), sum_accesses(" w:"))
            == (get_constant(Dimension::Reads), get_constant(Dimension::Writes));
    let minimum_times = find_comments(MINIMUM_TIME)
        .filter_map(|comment| parse_integer(comment.strip_suffix(" picoseconds.")?.trim()));
    let covers_minimum = minimum_times.max().unwrap_or(0) <= get_constant(Dimension::Time);
    matches_proof && has_standard_errors && matches_accesses && covers_minimum
}

fn parse_integer(literal: &str) -> Option<u128> {
    literal.trim_end_matches("u64").replace('_', "").parse().ok()
}
