//! The errors of file access and templates.

use crate::{Classify, ErrorKind};
use std::{io, path::PathBuf};

/// A file or template error. The message names the file and includes the cause.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the messages describe the variants and fields")]
pub enum Error {
    #[error("cannot read {}: {cause}", path.display())]
    Read { path: PathBuf, cause: io::Error },
    /// Writing failed.
    #[error("cannot write {}: {cause}", path.display())]
    Write { path: PathBuf, cause: io::Error },
    /// An output path was rejected before anything was written.
    #[error("cannot write {}: {cause}", path.display())]
    Unwritable { path: PathBuf, cause: io::Error },
    #[error("{}: {cause}", path.display())]
    InvalidText { path: PathBuf, cause: TextError },
    /// `name` is a path or the name of a built-in template. `line` is 1-based.
    #[error(
        "template {name}{}: {cause}",
        line.map(|line| format!(", line {line}")).unwrap_or_default()
    )]
    Template { name: String, line: Option<usize>, cause: TemplateError },
}

impl Classify for Error {
    fn get_kind(&self) -> ErrorKind {
        match self {
            Self::Write { .. } => ErrorKind::Execution,
            Self::Read { .. }
            | Self::Unwritable { .. }
            | Self::InvalidText { .. }
            | Self::Template { .. } => ErrorKind::InvalidInput,
        }
    }
}

/// The reason why bytes are not accepted as text. `line` is 1-based.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "the messages describe the variants and fields")]
pub enum TextError {
    #[error("larger than the limit of {limit} bytes")]
    TooLarge { limit: u64 },
    #[error("line {line} is not {encoding}; save the file as UTF-8 text")]
    InvalidEncoding { line: usize, encoding: &'static str },
    #[error("line {line} has a NUL byte; save the file as UTF-8 text")]
    NulByte { line: usize },
}

/// The reason why a template cannot be parsed or rendered.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the messages describe the variants and fields")]
pub enum TemplateError {
    #[error("it has no `{{{{`, so it would write no values")]
    NoExpression,
    #[error("it has more than the limit of {limit} brackets")]
    TooManyBrackets { limit: usize },
    #[error("nested deeper than the limit of {limit}")]
    TooDeep { limit: usize },
    #[error("{}", .0.reason())]
    Syntax(Box<handlebars::TemplateError>),
    #[error("{}", .0.reason())]
    Render(Box<handlebars::RenderError>),
}
