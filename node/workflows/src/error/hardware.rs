//! The errors of the hardware workflows.

use std::path::PathBuf;
use weighbridge_support::{Classify, ErrorKind};

/// An error of the hardware workflows.
#[derive(Debug, thiserror::Error)]
pub enum HardwareError {
    /// The output file is also an input file.
    #[error("--output would overwrite the input {}", path.display())]
    OutputIsInput {
        /// The output path.
        path: PathBuf,
    },
}

impl Classify for HardwareError {
    fn get_kind(&self) -> ErrorKind {
        ErrorKind::InvalidInput
    }
}
