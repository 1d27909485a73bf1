//! The error of a command.

use crate::exit::Exit;
use std::fmt;
use weighbridge_support::Classify;

pub type Result<T, E = CommandError> = std::result::Result<T, E>;

/// Any typed error, with the exit code of its kind.
#[derive(Debug)]
pub struct CommandError {
    pub exit: Exit,
    cause: Box<dyn std::error::Error>,
}

impl<E: std::error::Error + Classify + 'static> From<E> for CommandError {
    fn from(cause: E) -> Self {
        Self { exit: cause.get_kind().into(), cause: Box::new(cause) }
    }
}

impl fmt::Display for CommandError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.cause.fmt(formatter)
    }
}
