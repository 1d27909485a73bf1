//! The errors of planning, rendering and reading weight files.

use crate::tokens::SourceError;
use std::path::PathBuf;
use weighbridge_support::{Classify, ErrorKind};

/// A weight file cannot be read, rendered or replaced.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the messages describe the variants and fields")]
pub enum Error {
    #[error(transparent)]
    File(#[from] weighbridge_support::Error),
    #[error(
        "template {}: there is no such file; the built-in ones are runtime, pallet and xcm",
        path.display()
    )]
    TemplateNotFound { path: PathBuf },
    #[error("line {line} of the header is not a plain Rust comment; start it with `// `")]
    Header { line: usize },
    #[error(
        "{first} and {second} would both be written to {}; give each its own file",
        path.display()
    )]
    Collision { path: PathBuf, first: String, second: String },
    #[error(
        "these files would lose work done by hand; --overwrite-edited replaces them:{}",
        format_conflicts(conflicts)
    )]
    ManualWork { conflicts: Vec<Conflict> },
    #[error(
        "no runtime was given, and the embedded reference runtime never replaces the files of \
         another runtime; pass --runtime, or set `wasm` or `package` in the config:{}",
        format_conflicts(conflicts)
    )]
    OtherRuntime { conflicts: Vec<Conflict> },
    #[error(
        "the {kind} name {name:?} is not valid in Rust, so no weight file can be written for it"
    )]
    Name { kind: &'static str, name: String },
    #[error(
        "{}: cannot keep its {retained_count} other functions, because the template has a \
         different layout; pass the --template that generated it, or select every benchmark",
        path.display()
    )]
    LayoutMismatch { path: PathBuf, retained_count: usize },
    #[error("{}: cannot keep its other functions: {cause}", path.display())]
    UpdateBeyondLimit { path: PathBuf, cause: SourceError },
}

impl Classify for Error {
    fn get_kind(&self) -> ErrorKind {
        match self {
            Self::File(error) => error.get_kind(),
            _ => ErrorKind::InvalidInput,
        }
    }
}

/// An existing file that must not be replaced.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Conflict {
    /// The file's path.
    pub path: PathBuf,
    /// The evidence, worded to follow the path.
    pub reason: String,
}

fn format_conflicts(conflicts: &[Conflict]) -> String {
    conflicts.iter().map(|it| format!("\n  {} {}", it.path.display(), it.reason)).collect()
}
