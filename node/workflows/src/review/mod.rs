//! Compares, checks and plots weights that are read from files or from git.

mod git;
mod limits;
mod report;
mod source;

pub use limits::{DispatchClass, LimitOptions, load_normal_limits};
pub use report::{ReportOptions, write_report};
pub use source::load_weight_source;

use crate::{context::Context, error::Result};
use std::path::PathBuf;
use weighbridge_review::{
    check::Check,
    diff::{self, Diff},
};

/// The inputs of [`diff_weights`]. See [`load_weight_source`] for the forms of a source.
#[derive(Clone, Debug)]
pub struct DiffOptions {
    /// The baseline weights.
    pub old_source: PathBuf,
    /// The weights to compare with the baseline.
    pub new_source: PathBuf,
    /// A significant change of more than this percentage fails the diff.
    pub threshold: f64,
    /// The source of the block limits and database weights.
    pub limits: LimitOptions,
}

/// The inputs of [`check_weights`].
#[derive(Clone, Debug)]
pub struct CheckOptions {
    /// The weights to check.
    pub source: PathBuf,
    /// The source of the block limits and database weights.
    pub limits: LimitOptions,
}

/// Compares two weight sources.
pub fn diff_weights(options: &DiffOptions, context: &Context) -> Result<Diff> {
    let old = load_weight_source(&options.old_source, context)?;
    let new = load_weight_source(&options.new_source, context)?;
    let db = options.limits.load_limits(context)?.map(|limits| limits.db).unwrap_or_default();
    Ok(Diff::new(&old, &new, &diff::Options { db, threshold: options.threshold }))
}

/// Checks that each weight fits in a block and covers its measurements.
pub fn check_weights(options: &CheckOptions, context: &Context) -> Result<Check> {
    let weights = load_weight_source(&options.source, context)?;
    Ok(Check::new(&weights, options.limits.load_limits(context)?.as_ref()))
}
