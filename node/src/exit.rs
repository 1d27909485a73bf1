//! The exit codes of every command.

use weighbridge_support::{ErrorKind, Verdict};

/// The description of [`Exit`] in `--help`.
pub const EXIT_CODES_HELP: &str = "Exit codes: 0 success, 1 a benchmark or check failed, 2 bad input, \
    3 inconclusive, 4 a failure at run time (IO error, timeout or crash).";

/// The exit status of a command.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    /// The command succeeded.
    Success = 0,
    /// A benchmark or a check failed.
    Failed = 1,
    /// An argument, a file or a runtime is invalid.
    InvalidInput = 2,
    /// The measurements allow no verdict.
    Inconclusive = 3,
    /// An IO error, a timeout or a crashed process aborted the command.
    ExecutionFailed = 4,
}

impl From<Verdict> for Exit {
    fn from(verdict: Verdict) -> Self {
        match verdict {
            Verdict::Pass => Self::Success,
            Verdict::Inconclusive => Self::Inconclusive,
            Verdict::Fail => Self::Failed,
        }
    }
}

impl From<ErrorKind> for Exit {
    fn from(kind: ErrorKind) -> Self {
        match kind {
            ErrorKind::InvalidInput => Self::InvalidInput,
            ErrorKind::Execution => Self::ExecutionFailed,
        }
    }
}

impl From<Exit> for std::process::ExitCode {
    fn from(exit: Exit) -> Self {
        Self::from(exit as u8)
    }
}
