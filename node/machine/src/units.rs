//! Parses sizes and formats numbers.

use bytesize::ByteSize;
use serde::Deserialize;
use std::{fmt, str::FromStr};

pub(crate) const MIB: u64 = 1 << 20;

/// A size with its unit, such as `16 GB` or `100 GiB`. It displays as it was written.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(try_from = "toml::Value")]
pub struct Size {
    /// The size in bytes.
    pub bytes: u64,
    text: String,
}

/// A text that is not a positive number with a unit.
#[derive(Debug, thiserror::Error)]
#[error(r#"{text:?} is not a size with a unit, like "16 GB" or "1.5 TiB""#)]
pub struct ParseSizeError {
    text: String,
}

impl From<u64> for Size {
    fn from(count: u64) -> Self {
        Self { bytes: count, text: format_bytes(count) }
    }
}

impl FromStr for Size {
    type Err = ParseSizeError;

    fn from_str(text: &str) -> Result<Self, ParseSizeError> {
        let text = text.trim();
        // A bare 16 would parse as 16 bytes, which every machine satisfies.
        let has_unit = text.ends_with(char::is_alphabetic);
        match text.parse::<ByteSize>() {
            Ok(ByteSize(bytes @ 1..)) if has_unit => Ok(Self { bytes, text: text.into() }),
            _ => Err(ParseSizeError { text: text.into() }),
        }
    }
}

impl TryFrom<toml::Value> for Size {
    type Error = ParseSizeError;

    fn try_from(value: toml::Value) -> Result<Self, ParseSizeError> {
        value.as_str().map_or_else(|| value.to_string().parse(), str::parse)
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

pub(crate) fn format_bytes(count: u64) -> String {
    ByteSize(count).display().iec().to_string()
}

/// Formats three significant digits, or the whole integer part with thousands separators.
pub(crate) fn format_value(value: f64) -> String {
    if value < 100.0 {
        let decimals = (2.0 - value.log10().floor()).clamp(1.0, 9.0) as usize;
        return format!("{value:.decimals$}").trim_end_matches('0').trim_end_matches('.').into();
    }
    weighbridge_support::group_digits(&format!("{value:.0}")).replace('_', ",")
}

/// Returns the change from `base` to `value`, in percent.
pub(crate) fn compute_percent_change(value: f64, base: f64) -> f64 {
    (value / base - 1.0) * 100.0
}

pub(crate) use weighbridge_support::pluralize_count;

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_need_a_unit() {
        assert_eq!("16 GB".parse::<Size>().unwrap().bytes, 16_000_000_000);
        assert_eq!("100gib".parse::<Size>().unwrap().bytes, 100 << 30);
        for invalid in ["16", "16.5", "0 GB", "1,5 TB", "-1 GB", "GB", ""] {
            assert!(invalid.parse::<Size>().is_err(), "{invalid}");
        }
    }

    #[test]
    fn values_keep_three_significant_digits() {
        let formatted =
            [0.0, 0.000_412_3, 0.6226, 2.2, 10.0, 76.54, 100.0, 11768.341].map(format_value);
        assert_eq!(formatted, ["0", "0.000412", "0.623", "2.2", "10", "76.5", "100", "11,768"]);
    }
}
