//! Accumulates the reports and host calls of an instrumented runtime.

use super::{HostTrace, Trace, instrument::INDEX_BITS};
use std::{collections::HashSet, mem::take};
use weighbridge_model::Nanos;

pub struct TraceRecorder {
    /// The runtime's imported functions, by index.
    import_names: Vec<String>,
    records: Records,
}

/// The records of one timed part.
#[derive(Default)]
struct Records {
    /// The index of the import that is being called.
    import_index: usize,
    /// The instruction count at the first and the last host call.
    instruction_counts: Option<(u64, u64)>,
    /// By import index.
    calls: Vec<HostTrace>,
    /// The import index and the input hash of each call of a pure function.
    inputs: HashSet<(usize, u64)>,
    /// The timed part has ended, so the next one replaces these records.
    has_ended: bool,
}

impl TraceRecorder {
    pub fn new(import_names: Vec<String>) -> Self {
        Self { import_names, records: Records::default() }
    }

    /// Returns the trace of the last timed part, and clears it.
    pub fn take_trace(&mut self) -> Trace {
        let records = take(&mut self.records);
        let host = (self.import_names.iter().cloned().zip(records.calls))
            .filter(|(name, trace)| trace.used.calls > 0 && !name.starts_with("benchmarking_"))
            .collect();
        let instructions = records.instruction_counts.map_or(0, |(first, last)| last - first);
        Trace { instructions, host }
    }

    /// Whether the result of the current import depends only on its input.
    pub fn is_current_import_pure(&self) -> bool {
        let patterns = ["hashing_", "_verify", "_recover"];
        let name = self.import_names.get(self.records.import_index);
        name.is_some_and(|name| patterns.iter().any(|pattern| name.contains(pattern)))
    }

    /// Records the report that the instrumented code makes before a host call.
    pub fn record_report(&mut self, report: u64, is_timed: bool) {
        let records = &mut self.records;
        if !is_timed {
            records.has_ended = true;
            return;
        }
        if records.has_ended {
            *records = Records::default();
        }
        let count = report >> INDEX_BITS;
        records.import_index = (report - (count << INDEX_BITS)) as usize;
        records.instruction_counts.get_or_insert((count, count)).1 = count;
    }

    /// Records a call of the current import. `input_hash` is given if that import is pure.
    pub fn record_call(&mut self, time: Nanos, byte_count: u64, input_hash: Option<u64>) {
        let Records { import_index, calls, inputs, .. } = &mut self.records;
        let is_repeated = input_hash.is_some_and(|hash| !inputs.insert((*import_index, hash)));
        calls.resize(calls.len().max(*import_index + 1), HostTrace::default());
        let trace = &mut calls[*import_index];
        trace.used.calls += 1;
        trace.used.bytes += byte_count;
        trace.time.0 += time.0;
        trace.repeated += u64::from(is_repeated);
    }
}
