//! One machine's facts and scores at one time.

use crate::{Disk, DocumentError, Host, Listing, Measurements, listing};
use serde::{Deserialize, Serialize};
use std::{
    path::Path,
    time::{Duration, SystemTime},
};
use toml::value::{Datetime, Offset};
use weighbridge_support::to_single_line;

/// Version 2 adds the optional fields `measured.clock` and `measured.load`.
pub(crate) const RECORD_VERSION: u32 = 2;

/// One machine's facts and scores at one time. It has no identifiers, and is usable as a profile.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Record {
    /// The format's version.
    pub version: u32,
    /// The machine's name. Records with one name count as records of one machine.
    pub name: String,
    /// In RFC 3339 form.
    pub recorded_at: String,
    /// Its facts.
    pub host: Host,
    /// The storage that was tested.
    pub disk: Disk,
    /// Its scores.
    #[serde(default)]
    pub measured: Measurements,
    /// The output of the system's tools.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub listings: Vec<Listing>,
}

impl Record {
    /// The facts of `host` and of the disk under `directory`, dated now.
    pub fn new(host: Host, directory: &Path) -> Self {
        Self {
            version: RECORD_VERSION,
            name: to_single_line(host.instance_type.as_ref().unwrap_or(&host.cpu.model)),
            recorded_at: humantime::format_rfc3339_seconds(SystemTime::now()).to_string(),
            disk: Disk::from_directory(directory, &host.cpu),
            host,
            measured: Measurements::default(),
            listings: Vec::new(),
        }
    }

    /// Like [`Self::new`], with the listings of the system's tools.
    pub fn with_listings(host: Host, directory: &Path) -> Self {
        Self { listings: listing::collect_listings(), ..Self::new(host, directory) }
    }

    /// Serialises the record.
    pub fn to_toml(&self) -> String {
        toml::to_string(self).expect("every field of a record is representable in TOML")
    }

    /// Returns the date part of `recorded_at`.
    pub(crate) fn get_date(&self) -> &str {
        self.recorded_at.split(['T', 't', ' ']).next().unwrap_or_default()
    }

    /// Parses `recorded_at`, applying its UTC offset.
    pub(crate) fn parse_timestamp(&self) -> Option<SystemTime> {
        let Datetime { date, time, offset } = self.recorded_at.parse().ok()?;
        let local_time = humantime::parse_rfc3339(&format!("{}T{}Z", date?, time?)).ok()?;
        let offset_minutes = match offset? {
            Offset::Z => 0,
            Offset::Custom { minutes } => minutes,
        };
        let shift = Duration::from_secs(u64::from(offset_minutes.unsigned_abs()) * 60);
        Some(if offset_minutes > 0 { local_time - shift } else { local_time + shift })
    }

    /// Rejects a malformed timestamp and unordered quartiles.
    pub(crate) fn validate(&self) -> Result<(), DocumentError> {
        self.parse_timestamp().ok_or(DocumentError::InvalidTimestamp)?;
        let scores = self.measured.scores.iter().map(|(metric, score)| (metric.get_key(), score));
        for (key, score) in scores.chain(self.measured.clock.iter().map(|score| ("clock", score))) {
            let bounds = [0.0, score.low, score.median, score.high, f64::MAX];
            if !bounds.is_sorted() {
                return Err(DocumentError::UnorderedQuartiles { key });
            }
        }
        Ok(())
    }
}
