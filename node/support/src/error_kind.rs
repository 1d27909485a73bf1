//! The classification of errors that decides a command's exit code.

/// Whether the caller's input or the run itself caused an error.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ErrorKind {
    /// An argument, a file or a runtime is invalid, so the same command fails again.
    InvalidInput,
    /// The run failed: an IO error, a timeout or a crashed process.
    Execution,
}

/// Implemented by the error type of each crate.
pub trait Classify {
    /// The kind that decides the exit code.
    fn get_kind(&self) -> ErrorKind;
}
