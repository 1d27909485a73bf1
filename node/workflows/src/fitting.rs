//! Fits formulas to measurements.

use crate::context::Context;
use weighbridge_engine::Estimator;
use weighbridge_model::Outcome;
use weighbridge_results::{Entry, Fitted};

/// Fits each entry with the settings and the estimator that its provenance records.
pub fn fit_entries<'a>(entries: &'a [Entry], context: &Context) -> Vec<Fitted<'a>> {
    entries.iter().map(|entry| apply_estimator(entry.fit_formula(), context)).collect()
}

fn apply_estimator<'a>(mut fitted: Fitted<'a>, context: &Context) -> Fitted<'a> {
    let Entry { measurement, provenance, .. } = fitted.entry;
    if let Some(name) = &provenance.analysis
        && let Some(estimator) = Estimator::from_name(name)
        && let Outcome::Measured(points) = &measurement.outcome
    {
        match estimator.estimate_time(&measurement.benchmark, points) {
            Ok(estimate) => {
                let time = measurement.cover_overrides(estimate.time);
                fitted.fit = fitted.fit.map(|fit| fit.with_time(time, estimate.error));
            }
            Err(error) => context.warn(format_args!("{error}; it keeps the covering fit")),
        }
    }
    fitted
}
