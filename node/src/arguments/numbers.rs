//! Value parsers for numbers and durations.

use humantime::format_duration;
use std::{ops::RangeInclusive, time::Duration};
use weighbridge_model::limits::MAX_TIMEOUT_SECONDS;

pub fn parse_number_in_range(text: &str, range: RangeInclusive<f64>) -> Result<f64, String> {
    let number = text.parse().ok().filter(|number| range.contains(number));
    number.ok_or_else(|| format!("it must be a number from {} to {}", range.start(), range.end()))
}

/// Accepts an optional `%` suffix.
pub fn parse_percent(text: &str) -> Result<f64, String> {
    parse_number_in_range(text.trim_end_matches('%'), 0.0..=f64::MAX)
        .map_err(|_| "expected a percentage of 0 or more, such as 5 or 2.5".into())
}

/// Accepts a finite number above 0.
pub fn parse_factor(text: &str) -> Result<f64, String> {
    let factor = text.parse().ok().filter(|factor: &f64| factor.is_finite() && *factor > 0.0);
    factor.ok_or_else(|| "it must be a number above 0".into())
}

/// Parses a number of seconds (`1.5`) or a duration with units (`500ms`, `1h 30m`) within `range`.
pub fn parse_duration(text: &str, range: RangeInclusive<Duration>) -> Result<Duration, String> {
    let text = text.trim();
    let duration = match text.parse() {
        Ok(seconds) => Duration::try_from_secs_f64(seconds).ok(),
        Err(_) => humantime::parse_duration(text).ok(),
    };
    duration.filter(|duration| range.contains(duration)).ok_or_else(|| {
        format!(
            "expected a duration from {} to {}: a number of seconds, or a number with a unit such \
             as 90s or 5m",
            format_duration(*range.start()),
            format_duration(*range.end())
        )
    })
}

/// Parses a duration into seconds, rounded up.
pub fn parse_timeout(text: &str) -> Result<u32, String> {
    let range = Duration::from_secs(1)..=Duration::from_secs(MAX_TIMEOUT_SECONDS.into());
    parse_duration(text, range).map(|timeout| timeout.as_secs_f64().ceil() as u32)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_duration_is_a_number_of_seconds_or_has_a_unit() {
        let parse =
            |text| parse_duration(text, Duration::from_millis(1)..=Duration::from_secs(3_600));
        for text in ["1.5", " 1.5 ", "1.5s", "1500ms", "1s 500ms"] {
            assert_eq!(parse(text), Ok(Duration::from_millis(1_500)), "{text}");
        }
        for text in ["", "0", "-1", "nan", "inf", "1e30", "3601", "2h", "1 parsec"] {
            assert!(parse(text).unwrap_err().contains("from 1ms to 1h"), "{text}");
        }
    }
}
