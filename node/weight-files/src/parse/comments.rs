//! Parses the measurements in a weight file's comments, with the labels of any release.

use super::{Measured, Parameter, StorageAccess};
use crate::template::comments::MINIMUM_NOT_TIMED;
use weighbridge_model::{Linear, limits::MAX_COMPONENTS};

/// The text after the first `marker` in a comment, up to a closing backtick or the line's end.
pub fn find_header_field(lines: &[&str], marker: &str) -> Option<String> {
    let (_, value_text) =
        lines.iter().find_map(|line| get_comment_text(line)?.split_once(marker))?;
    let value = value_text.trim_start().trim_start_matches('`').split('`').next()?.trim();
    (!value.is_empty() && value != "<UNKNOWN>").then(|| value.into())
}

/// Parses the `lines` above and inside one function, and sets the ranges of `parameters`.
pub fn parse_measurement(lines: &[&str], parameters: &mut [Parameter]) -> Measured {
    let mut measured = Measured::default();
    let (mut error, mut peak, mut is_proof_ignored) = (None, None, false);
    let mut is_minimum_timed = true;
    for line in lines.iter().filter(|line| !line.trim().is_empty()) {
        let Some(text) = get_comment_text(line) else {
            // A standard error belongs to the term below it.
            let mut words = line.split(|c: char| !c.is_alphanumeric() && c != '_');
            let term = |word: &str| parameters.iter().find(|p| p.name == word);
            if let Some(error) = error.take() {
                match words.find_map(term) {
                    Some(p) => drop(measured.time_error.slopes.insert(p.name.clone(), error)),
                    None => measured.time_error.base = error,
                }
            }
            continue;
        };
        if let Some(value_text) = text.strip_prefix("Storage:") {
            measured.storage.extend(parse_storage_access(value_text));
        } else if let Some(value_text) =
            text.strip_prefix("Maximum at one point:").or(text.strip_prefix("Most at one point:"))
        {
            peak = parse_storage_access(value_text).map(|max| (max.reads, max.writes));
        } else if let Some(value_text) = text.strip_prefix("The range of component") {
            set_range(value_text, parameters);
        } else if let Some(value_text) = text.strip_prefix("Measured:") {
            measured.proof = measured.proof.or_else(|| parse_linear(value_text.split('`').nth(1)?));
        } else if let Some(value_text) = text.strip_prefix("Largest proof measured:") {
            measured.proof = parse_linear(value_text);
        } else if let Some(value_text) = text.strip_prefix("Minimum execution time:") {
            measured.minimum_time = parse_picoseconds(value_text);
        } else if let Some(value_text) = text.strip_prefix("Standard Error:") {
            error = parse_integer(value_text);
        } else if let Some(value_text) = text.strip_prefix("Time uncertainty:") {
            let percent = value_text.trim_matches([' ', '±', '%']).parse::<f64>().ok();
            measured.uncertainty = percent.filter(|p| p.is_finite()).map(|p| p / 100.0);
        } else if let Some(value_text) =
            text.strip_prefix("Warning:").or(text.strip_prefix("Doubt:"))
        {
            measured.warnings.push(value_text.trim().into());
        } else if text.starts_with(MINIMUM_NOT_TIMED) {
            is_minimum_timed = false;
        } else if text.starts_with("Proof") {
            is_proof_ignored |= text.replace('`', "").contains("mode: Ignored");
        }
    }
    let sum = |get_count: fn(&StorageAccess) -> u64| {
        measured.storage.iter().map(get_count).fold(0, u64::saturating_add)
    };
    measured.accesses = peak.unwrap_or((sum(|item| item.reads), sum(|item| item.writes)));
    measured.proof = measured.proof.filter(|_| !is_proof_ignored);
    measured.minimum_time = measured.minimum_time.filter(|_| is_minimum_timed);
    measured
}

fn get_comment_text(line: &str) -> Option<&str> {
    Some(line.trim().strip_prefix("//")?.trim_start_matches(['/', '!']).trim())
}

fn parse_integer(text: &str) -> Option<u64> {
    text.trim().replace('_', "").parse().ok()
}

/// `` `System::Account` (r:1 w:1) ``, or without the backticks.
fn parse_storage_access(text: &str) -> Option<StorageAccess> {
    let (name, counts) = text.rsplit_once("(r:")?;
    let (reads, writes) = counts.split_once(')')?.0.split_once("w:")?;
    let name = name.trim().replace('`', "");
    Some(StorageAccess { name, reads: parse_integer(reads)?, writes: parse_integer(writes)? })
}

/// `` `n` is `[1, 20]`. ``
fn set_range(text: &str, parameters: &mut [Parameter]) -> Option<()> {
    let name = text.split('`').nth(1)?;
    let (low, high) = text.split_once('[')?.1.split_once(']')?.0.split_once(',')?;
    let (low, high) = (parse_integer(low)?.try_into().ok()?, parse_integer(high)?.try_into().ok()?);
    parameters.iter_mut().find(|p| p.name == name)?.range = (low <= high).then_some((low, high));
    Some(())
}

/// `196 + b * (79 ±0)`
fn parse_linear(text: &str) -> Option<Linear> {
    let mut terms = text.split('+');
    let base = parse_integer(terms.next()?)?;
    let slope = |term: &str| {
        let (name, slope) = term.split_once('*')?;
        let slope = slope.trim().trim_start_matches('(').split(['±', ')']).next()?;
        Some((name.trim().to_string(), parse_integer(slope)?))
    };
    Some(Linear { base, slopes: terms.take(MAX_COMPONENTS).map(slope).collect::<Option<_>>()? })
}

/// `48_134 nanoseconds.`
fn parse_picoseconds(text: &str) -> Option<u64> {
    let (value, unit) = text.trim().split_once(' ')?;
    let scale = match unit.trim_end_matches('.') {
        "picoseconds" => 1,
        "nanoseconds" => 1_000,
        _ => return None,
    };
    Some(parse_integer(value)?.saturating_mul(scale))
}
