//! Host facts, hardware scores, profiles and verdicts, on Linux.
//!
//! A [`Record`] holds a machine's facts ([`Host`], [`Disk`]) and scores ([`Measurements`]).
//! A [`Report`] evaluates one record against a [`Profile`], a [`Comparison`] several, and a
//! [`Page`] describes either. Only `host`, `listing` and `measure` access the machine.

mod captured;
mod compare;
mod error;
mod host;
mod listing;
mod matching;
mod measure;
mod metric;
mod page;
mod privacy;
mod profile;
mod record;

mod units;
mod verdict;

#[cfg(test)]
mod fixtures;

pub use compare::Comparison;
pub use error::{DocumentError, Error, SysbenchError};
pub use host::{Cpu, Disk, DiskKind, Host, Memory, Os, find_existing_ancestor};
pub use listing::{Listing, Section};
pub use matching::Match;
pub use measure::{Latency, Measurements, Plan, ScratchDirectory, Sustained, Sysbench};
pub use metric::{Metric, Score};
pub use page::Page;
pub use profile::{DEFAULT_PROFILE, DEFAULT_TOLERANCE, Profile};
pub use record::Record;
pub use units::{ParseSizeError, Size};
pub use verdict::{ProcessorRule, Report, Row, Rules, Verdict};
