//! Serializes entries to JSON, and parses them.

use super::{
    Entry, Fitted,
    keys::UNPACKED_LIMIT,
    packed::Packed,
    peer::{Batch, CompatibilityRows},
};
use crate::{FormatError, MeasurementError, Provenance};
use serde::{Deserialize, Serialize, de::IgnoredAny};
use std::collections::BTreeSet;
use weighbridge_model::{
    Failure, FailureKind, Fingerprint, Fit, Measurement, Outcome, StateVersion,
    proof::{WhitelistSummary, summarize_whitelist},
};

/// Incremented when an earlier release could misread a file. All earlier formats must stay
/// readable.
const FORMAT: u32 = 2;

#[derive(Serialize, Deserialize)]
struct StoredEntry {
    format: u32,
    provenance: Provenance,
    fingerprint: Option<Fingerprint>,
    raw: Packed,
}

#[derive(Serialize)]
struct OutputEntry<'a> {
    #[serde(flatten)]
    peer: Batch<'a>,
    /// Only for other tools: reading recomputes the fit.
    #[serde(skip_serializing_if = "Option::is_none")]
    fit: Option<&'a Fit>,
    /// Only for other tools. Absent if the timed part touched no whitelisted key.
    #[serde(skip_serializing_if = "Option::is_none")]
    whitelisted: Option<WhitelistSummary>,
    weighbridge: StoredEntry,
}

#[derive(Deserialize)]
#[serde(expecting = "a benchmark's result")]
struct InputEntry {
    weighbridge: StoredEntry,
}

/// A JSON array with an entry on each line, so that Git shows which benchmarks changed.
pub fn to_json(fitted: &[Fitted], rows: CompatibilityRows) -> String {
    let line = |Fitted { entry, fit }: &Fitted| {
        let peer = Batch::new(&entry.measurement, rows);
        let Entry { measurement, fingerprint, provenance } = Entry::clone(entry);
        let whitelisted = Some(summarize_whitelist(&measurement, &provenance.fit.proof))
            .filter(|summary| *summary != WhitelistSummary::default());
        let format = select_format(&measurement);
        let weighbridge =
            StoredEntry { format, provenance, fingerprint, raw: Packed::new(measurement) };
        let written = OutputEntry { peer, fit: fit.as_ref(), whitelisted, weighbridge };
        serde_json::to_string(&written).expect("every map in an entry has text for keys")
    };
    format!("[\n{}\n]\n", fitted.iter().map(line).collect::<Vec<_>>().join(",\n"))
}

/// The lowest format whose readers would not misread `measurement`.
fn select_format(measurement: &Measurement) -> u32 {
    let needs_format_2 = !measurement.overrides.is_empty()
        || measurement.state_version == StateVersion::V0
        || matches!(
            measurement.outcome,
            Outcome::Failed(Failure { kind: FailureKind::PovMode, .. })
        );
    if needs_format_2 { 2 } else { 1 }
}

pub(super) fn from_json(json: &str) -> Result<Vec<Entry>, FormatError> {
    let read: Vec<InputEntry> =
        serde_json::from_str(json).map_err(|error| diagnose_parse_error(json, error))?;
    let mut budget = UNPACKED_LIMIT;
    let mut seen = BTreeSet::new();
    let entry =
        |InputEntry { weighbridge: StoredEntry { format, provenance, fingerprint, raw } }| {
            check_format(format)?;
            let id = raw.measurement.benchmark.id.clone();
            if !seen.insert(id.clone()) {
                return Err(FormatError::DuplicateBenchmark { id: id.into() });
            }
            let measurement = raw.unpack_within(&mut budget).and_then(check_complete);
            let measurement = measurement
                .map_err(|cause| FormatError::InvalidMeasurement { id: id.into(), cause })?;
            Ok(Entry { measurement, fingerprint, provenance })
        };
    read.into_iter().map(entry).collect()
}

/// Requires samples and counts, without which a formula would be zero.
fn check_complete(measurement: Measurement) -> Result<Measurement, MeasurementError> {
    if let Outcome::Measured(points) = &measurement.outcome
        && (points.iter().all(|point| point.samples.is_empty())
            || measurement.iter_counts().next().is_none())
    {
        return Err(MeasurementError::Incomplete);
    }
    Ok(measurement)
}

fn check_format(format: u32) -> Result<(), FormatError> {
    if (1..=FORMAT).contains(&format) {
        return Ok(());
    }
    Err(FormatError::UnsupportedFormat { format, max_format: FORMAT })
}

/// Parses only the entry headers of rejected JSON, to find a more specific cause than `error`.
fn diagnose_parse_error(json: &str, error: serde_json::Error) -> FormatError {
    #[derive(Deserialize)]
    struct EntryHeader {
        time_results: Option<IgnoredAny>,
        weighbridge: Option<Version>,
    }
    #[derive(Deserialize)]
    struct Version {
        format: u32,
    }
    let cause = |header: EntryHeader| match header.weighbridge {
        Some(version) => check_format(version.format).err(),
        None => header.time_results.map(|_| FormatError::OmniBencherResults),
    };
    let headers: Vec<EntryHeader> = serde_json::from_str(json).unwrap_or_default();
    headers.into_iter().find_map(cause).unwrap_or(FormatError::NotResults(error))
}
