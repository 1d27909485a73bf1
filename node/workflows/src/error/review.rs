//! The errors of `diff`, `check` and `report`.

use std::{io, num::ParseIntError, path::PathBuf};
use weighbridge_results::FormatError;
use weighbridge_support::{Classify, ErrorKind, TextError, to_single_line};

/// A weight source cannot be read, or the output path is invalid.
#[derive(Debug, thiserror::Error)]
#[expect(missing_docs, reason = "each message documents its variant and fields")]
pub enum ReviewError {
    #[error("{} is not a file, and git cannot read it: {cause}", path.display())]
    Git { path: PathBuf, cause: GitError },
    #[error("{}: {}", path.display(), to_single_line(&format!("{module}: {reason}")))]
    UnparsableFile { path: PathBuf, module: String, reason: String },
    #[error("{} has no weight functions", path.display())]
    NoFunctions { path: PathBuf },
    #[error("--output {} names weights; give an .html file", path.display())]
    OutputIsWeights { path: PathBuf },
}

/// A path cannot be read at a revision.
#[derive(Debug, thiserror::Error)]
#[expect(missing_docs, reason = "each message documents its variant and fields")]
pub enum GitError {
    #[error("cannot run git: {0}")]
    Io(#[from] io::Error),
    #[error("{}", to_single_line(stderr))]
    CommandFailed { stderr: String },
    #[error("no `{path}` at the revision `{revision}`: {cause}")]
    MissingObject { revision: String, path: String, cause: Box<Self> },
    #[error("`git cat-file --batch` returned the header {header:?} for a blob of {size} bytes")]
    UnexpectedHeader { header: String, size: u64 },
    #[error("cannot parse the output of `git cat-file -s`: {0}")]
    InvalidSize(#[from] ParseIntError),
    #[error(transparent)]
    Text(#[from] TextError),
    #[error(transparent)]
    Results(#[from] FormatError),
}

impl Classify for ReviewError {
    fn get_kind(&self) -> ErrorKind {
        match self {
            Self::Git {
                cause:
                    GitError::Io(_) | GitError::UnexpectedHeader { .. } | GitError::InvalidSize(_),
                ..
            } => ErrorKind::Execution,
            _ => ErrorKind::InvalidInput,
        }
    }
}
