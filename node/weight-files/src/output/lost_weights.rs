//! Finds benchmarks that had a weight and now return `Weightless` or `Skip`.

use super::{Output, edits::is_zero_weight, guard::read_existing};
use crate::functions::find_functions;
use std::fmt;
use weighbridge_model::{BenchmarkId, Outcome};
use weighbridge_results::{Entry, Results};
use weighbridge_support::to_single_line;

/// A benchmark whose function would become zero or disappear. Displays as an error line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LostWeight {
    /// The benchmark.
    pub id: BenchmarkId,
    /// The name of the `BenchmarkError` variant that it returns.
    variant: &'static str,
}

impl fmt::Display for LostWeight {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { id, variant } = self;
        f.write_str(&to_single_line(&format!(
            "FAILED {id} had a weight and now returns `{variant}`; if that is intended, pass \
             --allow-weightless {}::{}",
            id.pallet.replace(' ', ""),
            id.name
        )))
    }
}

/// Compares `entries` with the existing files of `outputs` and with the `stored` results.
pub fn find_lost_weights(
    entries: &[Entry],
    outputs: &[Output],
    stored: &Results,
) -> Vec<LostWeight> {
    let has_stored_weight = |id: &BenchmarkId| {
        let outcome = stored.get(id).map(|entry| &entry.measurement.outcome);
        matches!(outcome, Some(Outcome::Measured(_) | Outcome::Override { .. }))
    };
    let has_written_weight = |id: &BenchmarkId| {
        outputs.iter().filter(|output| output.pallet.contains_benchmark(id)).any(|output| {
            // A file that is not text defines no function.
            let text = read_existing(&output.path).unwrap_or_default();
            find_functions(&text).iter().any(|function| {
                let is_definition = function.is_weight_function() && function.body_code.is_some();
                is_definition && function.name == id.name && !is_zero_weight(function)
            })
        })
    };
    let find_loss = |entry: &Entry| {
        let variant = match entry.measurement.outcome {
            Outcome::Weightless => "Weightless",
            Outcome::Skip => "Skip",
            _ => return None,
        };
        let id = entry.get_id();
        (has_stored_weight(id) || has_written_weight(id))
            .then(|| LostWeight { id: id.clone(), variant })
    };
    entries.iter().filter_map(find_loss).collect()
}
