//! Protects existing files and weights from being replaced.

use crate::names::matches_any_name;
use weighbridge_results::{Entry, Results};
use weighbridge_weight_files::{FileGuard, LostWeight, Output, find_lost_weights};

/// `overwrite_edited` permits replacing files that were written or edited by hand.
pub fn create_file_guard(overwrite_edited: bool, is_embedded_runtime: bool) -> FileGuard {
    FileGuard { overwrite_edited, is_embedded_runtime, ..FileGuard::default() }
}

/// Returns the lost weights of the benchmarks that match none of `accepted_names`.
pub fn find_unaccepted_weights(
    accepted_names: &[String],
    entries: &[Entry],
    outputs: &[Output],
    stored: &Results,
) -> Vec<LostWeight> {
    let mut lost_weights = find_lost_weights(entries, outputs, stored);
    lost_weights.retain(|weight| !matches_any_name(accepted_names, &weight.id));
    lost_weights
}
