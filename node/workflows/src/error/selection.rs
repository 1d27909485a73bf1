//! Errors of selecting benchmarks by name.

use super::Error;
use weighbridge_model::BenchmarkId;
use weighbridge_support::{Classify, ErrorKind};

/// A name or a range does not match the runtime's benchmarks. `suggestion` is a message suffix.
#[derive(Debug, thiserror::Error)]
#[expect(missing_docs, reason = "each message documents its variant and fields")]
pub enum SelectionError {
    #[error("no pallet is selected: pass --all, or --pallet NAME (--list shows the names)")]
    NoPalletSelected,
    #[error("no benchmark is selected{}", if *has_extra { "; --extra would add some" } else { "" })]
    NoBenchmarkSelected { has_extra: bool },
    #[error("there is no {kind} `{name}`{suggestion}")]
    UnknownName { kind: &'static str, name: String, suggestion: String },
    #[error("the selected pallets have no benchmark `{name}`{suggestion}")]
    UnknownBenchmark { name: String, suggestion: String },
    #[error("`{name}` is an extra benchmark: add --extra")]
    ExtraBenchmark { name: String },
    #[error("--exclude-extrinsics takes PALLET::NAME, not `{value}`")]
    InvalidExclusion { value: String },
    #[error("--low {low} is above --high {high} for component {component} of {benchmark}")]
    InvalidRange { low: u32, high: u32, component: String, benchmark: BenchmarkId },
    #[error(
        "the pov_mode of {benchmark} names `{storage}`, which the runtime does not have; \
         --ignore-unknown-pov-mode ignores it"
    )]
    UnknownPovStorage { benchmark: BenchmarkId, storage: String },
    #[error("in --allow-weightless: {cause}")]
    InvalidWeightlessName { cause: Box<Error> },
}

impl Classify for SelectionError {
    fn get_kind(&self) -> ErrorKind {
        ErrorKind::InvalidInput
    }
}
