//! The protocol between a parent and a worker.
//!
//! The parent writes [`Message`]s to the worker's standard input, and the worker answers each with
//! an [`Outcome`] on its standard output. Both are SCALE-encoded and prefixed with their length.

use crate::{ExecutorOptions, JobError, RunOptions, Trace};
use codec::{Decode, Encode, Input, Output};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use std::{
    ffi::OsStr,
    io::{self, Read, Write},
    os::unix::ffi::OsStrExt,
    path::{Path, PathBuf},
    time::Duration,
};
use weighbridge_model::{Request, Response};
use weighbridge_state::Changes;

/// Any eight bytes of text that a host function prints decode to a greater length.
const MAX_FRAME_BYTES: u64 = 1 << 40;

/// A [`Job::TimeBlock`] starts no further execution after this time, so that the parent's timeout
/// applies to one execution and short executions still run back to back.
pub const TIMING_SLICE: Duration = Duration::from_millis(500);

pub const APPLY_METHOD: &str = "BlockBuilder_apply_extrinsic";
pub const BENCHMARK_METHOD: &str = "Benchmark_dispatch_benchmark";
pub const BUILD_GENESIS_METHOD: &str = "GenesisBuilder_build_state";
pub const EXECUTE_METHOD: &str = "Core_execute_block";
pub const INITIALIZE_METHOD: &str = "Core_initialize_block";

#[derive(Encode, Decode)]
pub enum Message {
    /// Sets the environment of the following jobs. It executes no wasm.
    Load(Environment),
    Run(Job),
}

#[derive(Encode, Decode)]
pub enum Outcome {
    Loaded,
    LoadFailed(JobError),
    /// The encoded output of a job.
    Finished(Vec<u8>),
    Failed(JobError),
}

/// The runtime and the state that jobs run on.
#[derive(Clone, PartialEq, Encode, Decode)]
pub struct Environment {
    pub module: Module,
    /// `None` for an empty state.
    pub genesis_file: Option<FilePath>,
    /// Applied to genesis in order.
    pub commits: Vec<Changes>,
    pub run: RunOptions,
    /// The logical CPU to pin the worker to.
    pub cpu: Option<u64>,
}

/// A compiled runtime.
#[derive(Clone, PartialEq, Encode, Decode)]
pub struct Module {
    pub artifact: FilePath,
    /// The artifact's import names, if it is instrumented.
    pub traced_imports: Option<Vec<String>>,
    pub options: ExecutorOptions,
}

/// Work for a worker. Each variant's comment ends with the type of its output.
#[derive(Encode, Decode)]
pub enum Job {
    /// Runs a benchmark at one point: `Json<BenchmarkOutput>`.
    Benchmark {
        request: Json<Request>,
        component_names: Vec<String>,
        api_version: u32,
    },
    /// Calls a runtime API and discards its writes: the runtime's result.
    Call {
        method: String,
        arguments: Vec<u8>,
    },
    /// Builds genesis from a JSON configuration: `Changes`.
    BuildGenesis {
        config: String,
        state_version: sp_core::storage::StateVersion,
    },
    /// Starts a block that the following [`Job::BuildBlock`]s work on: `()`.
    OpenBlock(BlockOptions),
    BuildBlock(BuildStep),
    /// Executes a block at least once and at most `max_count` times: `Vec<(u64, u64)>`, the
    /// nanoseconds of each execution and of its contention probe.
    TimeBlock {
        block: EncodedBlock,
        options: BlockOptions,
        max_count: u32,
    },
    /// Executes a block with a proof recorder: `u64`, the proof size.
    ProveBlock {
        block: EncodedBlock,
        options: BlockOptions,
    },
    /// Executes a block on an instrumented module: `Json<Trace>`.
    TraceBlock {
        block: EncodedBlock,
        options: BlockOptions,
    },
    /// Initializes a block and, if there are `extrinsics`, applies them and finalizes it:
    /// `CoveredKeys`.
    TrackBlock {
        header: Vec<u8>,
        extrinsics: Option<Vec<Vec<u8>>>,
    },
}

/// An operation on the open block. Each variant's comment ends with the type of its output.
#[derive(Encode, Decode)]
pub enum BuildStep {
    /// The runtime's result.
    Call { method: String, arguments: Vec<u8>, keep_writes: bool },
    /// Applies extrinsics up to the first that fails, which is rolled back:
    /// `(u32, ApplyExtrinsicResult)`, the number applied and the last result.
    Apply(Vec<Vec<u8>>),
    /// Applies `extrinsic` after `writes` and rolls both back: `Option<ApplyExtrinsicResult>`.
    DryRun { writes: sp_state_machine::StorageCollection, extrinsic: Vec<u8> },
    /// Reads a key that the block has written: `Option<Vec<u8>>`.
    ReadWrittenValue(Vec<u8>),
    /// Discards the block: `u64`, the size of its proof.
    Close,
}

impl Job {
    /// The runtime API that an error message names.
    pub fn get_method(&self) -> &str {
        match self {
            Self::Benchmark { .. } => BENCHMARK_METHOD,
            Self::Call { method, .. } | Self::BuildBlock(BuildStep::Call { method, .. }) => method,
            Self::BuildGenesis { .. } => BUILD_GENESIS_METHOD,
            Self::BuildBlock(_) | Self::TrackBlock { extrinsics: Some(_), .. } => APPLY_METHOD,
            Self::OpenBlock(_) | Self::TrackBlock { .. } => INITIALIZE_METHOD,
            Self::TimeBlock { .. } | Self::ProveBlock { .. } | Self::TraceBlock { .. } => {
                EXECUTE_METHOD
            }
        }
    }
}

/// How blocks are built and executed.
#[derive(Clone, Copy, Debug, Default, Encode, Decode)]
pub struct BlockOptions {
    /// Record a proof, and let the runtime read its size.
    pub record_proof: bool,
    /// The capacity in bytes of a trie cache that all executions share. By default there is none.
    pub trie_cache_size: Option<u64>,
}

/// A block whose header is opaque to the engine.
#[derive(Clone, Debug, Encode, Decode)]
pub struct EncodedBlock {
    /// The SCALE-encoded header.
    pub header: Vec<u8>,
    /// Each extrinsic, without its length prefix.
    pub extrinsics: Vec<Vec<u8>>,
}

#[derive(Serialize, Deserialize)]
pub struct BenchmarkOutput {
    pub response: Response,
    pub log_message_count: u64,
    pub trace: Option<Trace>,
}

/// Carries a type that implements only serde's traits.
pub struct Json<T>(pub T);

impl<T: Serialize> Encode for Json<T> {
    fn encode_to<O: Output + ?Sized>(&self, output: &mut O) {
        serde_json::to_vec(&self.0).expect("its maps have string keys").encode_to(output);
    }
}

impl<T: DeserializeOwned> Decode for Json<T> {
    fn decode<I: Input>(input: &mut I) -> Result<Self, codec::Error> {
        let value = serde_json::from_slice(&Vec::<u8>::decode(input)?);
        value.map(Self).map_err(|cause| codec::Error::from("invalid JSON").chain(cause.to_string()))
    }
}

/// A path, which need not be UTF-8.
#[derive(Clone, PartialEq, Encode, Decode)]
pub struct FilePath(Vec<u8>);

impl From<PathBuf> for FilePath {
    fn from(path: PathBuf) -> Self {
        Self(path.as_os_str().as_bytes().into())
    }
}

impl FilePath {
    pub fn as_path(&self) -> &Path {
        OsStr::from_bytes(&self.0).as_ref()
    }
}

pub fn write_frame(pipe: &mut impl Write, message: &impl Encode) -> io::Result<()> {
    let payload = message.encode();
    pipe.write_all(&(payload.len() as u64).to_le_bytes())?;
    pipe.write_all(&payload)?;
    pipe.flush()
}

/// `None` at the end of the input, also if the writer was killed in the middle of a frame.
pub fn read_frame(pipe: &mut impl Read) -> io::Result<Option<Vec<u8>>> {
    let mut prefix = [0; 8];
    match pipe.read_exact(&mut prefix) {
        Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => return Ok(None),
        result => result?,
    }
    let length = u64::from_le_bytes(prefix);
    if length > MAX_FRAME_BYTES {
        let message = format!("unexpected output `{}`", prefix.escape_ascii());
        return Err(io::Error::new(io::ErrorKind::InvalidData, message));
    }
    let mut payload = Vec::new();
    pipe.take(length).read_to_end(&mut payload)?;
    Ok((payload.len() as u64 == length).then_some(payload))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_truncated_frame_is_the_end_of_the_input_and_text_is_an_error() {
        let mut frame = Vec::new();
        write_frame(&mut frame, &[7u8; 3]).unwrap();
        assert_eq!(read_frame(&mut frame.as_slice()).unwrap(), Some(vec![7; 3]));
        for length in 0..frame.len() {
            assert_eq!(read_frame(&mut &frame[..length]).unwrap(), None);
        }
        assert!(read_frame(&mut &b"debug output\n"[..]).is_err());
    }
}
