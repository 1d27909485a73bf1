//! Formulas that charge less than their own comments measured.

use crate::terms::{Metric, get_coefficient};
use serde::Serialize;
use weighbridge_model::{Formula, Linear};
use weighbridge_weight_files::parse::{Function, Parameter, Values, evaluate_linear};

/// A point where a formula is below its measurement.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Shortfall {
    /// The affected metric.
    pub metric: Metric,
    /// The component values.
    pub at: Values,
    /// The formula's value; for time, excluding database time.
    pub charged: u64,
    /// The measured value.
    pub measured: u64,
}

pub(super) fn find_shortfalls(function: &Function, formula: &Formula) -> Vec<Shortfall> {
    let measured = &function.measured;
    let create_constant = |base| Linear { base, ..Linear::default() };
    let find_shortfall = |metric: Metric, measured: &Linear, at_maximum: bool| {
        let line = metric.select_linear(formula);
        let value = |p: &Parameter| match p.range {
            Some((low, high)) => Some(if at_maximum { high } else { low }),
            // Without a range, nothing shows that the formula does not reach the measurement.
            None => (get_coefficient(line, Some(&p.name)) == 0).then_some(0),
        };
        let at = function.parameters.iter().map(|p| Some((p.name.clone(), value(p)?)));
        let at: Values = at.collect::<Option<_>>()?;
        let (charged, measured) = (evaluate_linear(line, &at), evaluate_linear(measured, &at));
        (charged < measured).then_some(Shortfall { metric, at, charged, measured })
    };
    [
        // The minimum sample is a lower bound for every point, including the all-minimum point.
        measured
            .minimum_time
            .and_then(|time| find_shortfall(Metric::Time, &create_constant(time), false)),
        // The comments do not name the point of these counts, so use the formula's maximum.
        find_shortfall(Metric::Reads, &create_constant(measured.accesses.0), true),
        find_shortfall(Metric::Writes, &create_constant(measured.accesses.1), true),
        // The measured proof is itself a fitted line, and may overshoot at any other corner.
        measured.proof.as_ref().and_then(|proof| find_shortfall(Metric::Proof, proof, true)),
    ]
    .into_iter()
    .flatten()
    .collect()
}
