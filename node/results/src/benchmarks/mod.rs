//! Raw results, and their JSON. docs/formats.md describes it.

mod keys;
mod packed;
mod peer;
mod stored;
#[cfg(test)]
mod tests;

use crate::{Error, FormatError, Provenance};
use std::path::Path;
use weighbridge_model::{BenchmarkId, Fingerprint, Fit, Measurement, fit_measurement};
use weighbridge_support::read_text;

pub use packed::Packed;
pub use peer::CompatibilityRows;
pub use stored::to_json;

/// One benchmark's result, with all data needed to render it again.
#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    /// The raw measurement.
    pub measurement: Measurement,
    /// The work of its timed part, if that was recorded.
    pub fingerprint: Option<Fingerprint>,
    /// The run that measured it.
    pub provenance: Provenance,
}

impl Entry {
    /// The benchmark's identifier.
    pub fn get_id(&self) -> &BenchmarkId {
        &self.measurement.benchmark.id
    }

    /// Fits a formula with the stored fit settings.
    pub fn fit_formula(&self) -> Fitted<'_> {
        Fitted { entry: self, fit: fit_measurement(&self.measurement, &self.provenance.fit) }
    }
}

/// An entry and its formula.
#[derive(Clone, Debug)]
pub struct Fitted<'a> {
    /// The raw result.
    pub entry: &'a Entry,
    /// Absent if the benchmark failed or was skipped.
    pub fit: Option<Fit>,
}

/// The results of one run or of several, at most one for each benchmark.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Results {
    /// In the order in which the runtime lists its benchmarks.
    pub entries: Vec<Entry>,
}

impl Results {
    /// The maximum file size in bytes: far above a relay chain's results, yet within memory.
    pub const SIZE_LIMIT: u64 = 1 << 30;

    /// Reads a file in the format of [`to_json`].
    pub fn read(path: &Path) -> Result<Self, Error> {
        Self::parse(&read_text(path, Self::SIZE_LIMIT)?)
            .map_err(|cause| Error::Format { path: path.into(), cause })
    }

    /// Parses and validates the output of [`to_json`].
    pub fn parse(json: &str) -> Result<Self, FormatError> {
        stored::from_json(json).map(|entries| Self { entries })
    }

    /// One benchmark's entry.
    pub fn get(&self, id: &BenchmarkId) -> Option<&Entry> {
        self.entries.iter().find(|entry| entry.get_id() == id)
    }

    /// Fits each entry with its stored settings.
    pub fn fit_formulas(&self) -> Vec<Fitted<'_>> {
        self.entries.iter().map(Entry::fit_formula).collect()
    }
}
