//! Writes one HTML page with every benchmark's samples and formula.

use super::{limits::LimitOptions, source::load_weight_source};
use crate::{
    context::Context,
    error::{Result, ReviewError},
};
use std::path::{Path, PathBuf};
use weighbridge_results::growth::Growth;
use weighbridge_review::{diff, report::Report};
use weighbridge_support::{Verdict, check_writable, write_atomically};
use weighbridge_weight_files::parse::{is_results, is_rust};

/// The inputs of [`write_report`].
#[derive(Clone, Debug)]
pub struct ReportOptions {
    /// The weights to plot.
    pub new_source: Option<PathBuf>,
    /// The weights to compare them with.
    pub old_source: Option<PathBuf>,
    /// The JSON file of `benchmark storage --sizes`.
    pub storage_sizes_path: Option<PathBuf>,
    /// The HTML file to write.
    pub output_path: PathBuf,
    /// A significant change of more than this percentage is flagged.
    pub threshold: f64,
    /// The source of the block limits and database weights.
    pub limits: LimitOptions,
}

/// Returns the verdict on the weights, or `None` without a `new_source`.
pub fn write_report(options: &ReportOptions, context: &Context) -> Result<Option<Verdict>> {
    let ReportOptions { new_source, old_source, storage_sizes_path, output_path, .. } = options;
    if is_results(output_path) || is_rust(output_path) {
        return Err(ReviewError::OutputIsWeights { path: output_path.clone() }.into());
    }
    check_writable(output_path)?;
    let load_source = |source: &Path| load_weight_source(source, context);
    let new = new_source.as_deref().map(load_source).transpose()?.unwrap_or_default();
    let growth = storage_sizes_path.as_deref().map(Growth::read).transpose()?;
    let old = old_source.as_deref().map(load_source).transpose()?;
    let limits = options.limits.load_limits(context)?;
    let sources = old_source.iter().chain(new_source.as_ref().or(storage_sizes_path.as_ref()));
    let title = sources.map(|path| path.display().to_string()).collect::<Vec<_>>().join(" → ");
    let db = limits.map(|limits| limits.db).unwrap_or_default();
    let report = Report {
        title: &title,
        new: &new,
        old: old.as_ref(),
        limits: limits.as_ref(),
        growth: growth.as_ref(),
        options: diff::Options { db, threshold: options.threshold },
    };
    let (html, verdict) = report.render_html();
    write_atomically(output_path, html)?;
    Ok(new_source.is_some().then_some(verdict))
}
