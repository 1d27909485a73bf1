//! The output of measuring, and the input of publishing.

use super::constants::MeasuredConstants;
use weighbridge_machine::Record;
use weighbridge_results::{Entry, Provenance};

/// One target's new and reused results, and the host that measured them.
pub struct CollectedResults {
    pub entries: Vec<Entry>,
    pub run: Provenance,
    pub record: Record,
    pub constants: MeasuredConstants,
}
