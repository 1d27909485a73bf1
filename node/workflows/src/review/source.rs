//! Loads the weights that an argument of `diff`, `check` or `report` refers to.

use super::git;
use crate::{
    context::Context,
    error::{Result, ReviewError},
    fitting::fit_entries,
};
use std::path::Path;
use weighbridge_results::Results;
use weighbridge_review::collect_weights;
use weighbridge_weight_files::parse::{Weights, is_results};

/// Reads a Rust file, a directory, raw results, or any of them as `REV:PATH` in git. Raw results
/// are fitted with their stored settings and estimator.
pub fn load_weight_source(source: &Path, context: &Context) -> Result<Weights> {
    let fit_results = |results: Results| collect_weights(&fit_entries(&results.entries, context));
    let weights = match source.to_str().and_then(|source| source.split_once(':')) {
        Some((revision, path)) if !source.exists() => {
            git::read_weights(revision, path, fit_results)
                .map_err(|cause| ReviewError::Git { path: source.into(), cause })?
        }
        _ if is_results(source) && !source.is_dir() => fit_results(Results::read(source)?),
        _ => Weights::read(source)?,
    };
    // A truncated file makes the review inconclusive; it is not an invalid argument.
    if weights.iter_functions().next().is_some()
        || weights.files.iter().any(|file| file.is_truncated)
    {
        return Ok(weights);
    }
    let path = source.into();
    let error = match weights.files.into_iter().find_map(|file| Some((file.module, file.error?))) {
        Some((module, reason)) => ReviewError::UnparsableFile { path, module, reason },
        None => ReviewError::NoFunctions { path },
    };
    Err(error.into())
}
