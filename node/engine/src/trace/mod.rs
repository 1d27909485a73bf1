//! Instruction and host call counts of a timed part, from an instrumented copy of the runtime.
//! That copy is never used for timing.

mod digest;
mod instrument;
mod recorder;

pub use instrument::{instrument_wasm, list_import_names};
pub use recorder::TraceRecorder;

use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use weighbridge_model::{HostUse, Nanos, Point, Reply, StateVersion, Work};

/// The use of one host function in a timed part.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct HostTrace {
    /// Its calls and bytes.
    pub used: HostUse,
    /// The time spent in it.
    pub time: Nanos,
    /// Calls of a hash function or a signature check with an input that it had received before.
    pub repeated: u64,
}

/// One timed part.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Trace {
    /// Wasm instructions executed.
    pub instructions: u64,
    /// By host function.
    pub host: BTreeMap<String, HostTrace>,
}

impl Trace {
    /// Its machine-independent counts; `None` if the benchmark failed.
    pub fn compute_work(
        &self,
        point: Point,
        reply: &Reply,
        state_version: StateVersion,
    ) -> Option<Work> {
        Some(self.to_work(point, digest::compute_storage_digest(reply, state_version)?))
    }

    /// Its machine-independent counts, with the caller's description of the `storage` accessed.
    pub fn to_work(&self, point: Point, storage: String) -> Work {
        let host = self.host.iter().map(|(name, trace)| (name.clone(), trace.used)).collect();
        Work { point, instructions: self.instructions, host, storage }
    }
}
