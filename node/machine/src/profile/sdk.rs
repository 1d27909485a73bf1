//! The SDK's `reference_hardware.json`, in each form that it has had.

use super::{PROFILE_VERSION, Profile, Threshold};
use crate::{DocumentError, Metric};
use serde::Deserialize;
use serde_json::Value;

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a requirement with `metric` and `minimum`")]
struct Requirement {
    metric: SdkMetric,
    minimum: Minimum,
    #[serde(default, alias = "check_on_rc_authority")]
    validator_only: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
enum SdkMetric {
    Blake2256,
    Blake2256Parallel { num_cores: usize },
    Sr25519Verify,
    MemCopy,
    DiskSeqWrite,
    DiskRndWrite,
}

/// In MiB/s. An untagged enum does not work: the SDK's crates enable serde_json's arbitrary
/// precision, under which it cannot read a fraction.
#[derive(Deserialize)]
#[serde(try_from = "Value")]
struct Minimum(f64);

#[derive(Debug, thiserror::Error)]
#[error(r#"`minimum` must be a number of MiB/s, or like {{"GiBs": 14.3}}"#)]
struct InvalidMinimum;

impl TryFrom<Value> for Minimum {
    type Error = InvalidMinimum;

    fn try_from(value: Value) -> Result<Self, Self::Error> {
        let units = [("KiBs", 1.0 / 1024.0), ("MiBs", 1.0), ("GiBs", 1024.0)];
        let tagged = value.as_object().filter(|tags| tags.len() == 1);
        let scaled = |(unit, scale): (&str, f64)| Some(tagged?.get(unit)?.as_f64()? * scale);
        let minimum = value.as_f64().or_else(|| units.into_iter().find_map(scaled));
        minimum.map(Self).ok_or(InvalidMinimum)
    }
}

/// TOML can start with `[` too, but then a table's name follows.
pub(super) fn is_json(text: &str) -> bool {
    let text = text.trim_start();
    text.strip_prefix('[').unwrap_or(text).trim_start().starts_with(['{', ']'])
}

pub(super) fn parse_requirements(text: &str) -> Result<Profile, DocumentError> {
    let requirements: Vec<Requirement> =
        serde_json::from_str(text).map_err(DocumentError::SdkJson)?;
    let mut profile = Profile { version: PROFILE_VERSION, ..Profile::default() };
    for Requirement { metric, minimum: Minimum(value), validator_only } in requirements {
        let (metric, threads) = match metric {
            SdkMetric::Blake2256 => (Metric::Blake2, None),
            SdkMetric::Blake2256Parallel { num_cores } => (Metric::Blake2Parallel, Some(num_cores)),
            SdkMetric::Sr25519Verify => (Metric::Sr25519Verify, None),
            SdkMetric::MemCopy => (Metric::MemoryCopy, None),
            SdkMetric::DiskSeqWrite => (Metric::DiskSequentialWrite, None),
            SdkMetric::DiskRndWrite => (Metric::DiskRandomWrite, None),
        };
        let threshold = Threshold { value, threads, validator_only, source: None };
        if profile.scores.insert(metric, threshold).is_some() {
            return Err(DocumentError::DuplicateThreshold { key: metric.get_key() });
        }
    }
    Ok(profile)
}
