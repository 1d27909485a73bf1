//! Builds a record from supplied text, so that the fuzzer reaches each parser.

use crate::{Host, Record, listing, measure::sysbench};
use std::path::Path;

impl Record {
    /// Reads the kernel files under `root`, and uses `output` as the output of every tool.
    #[doc(hidden)]
    pub fn from_captured_output(root: &Path, output: &str) -> Self {
        let listings = listing::create_listings(|_| Ok(output.into()));
        let mut record = Self { listings, ..Self::new(Host::read_from_root(root), root) };
        sysbench::add_scores(&[output.into()], sysbench::FILE_METRICS, &mut record.measured).ok();
        record
    }
}
