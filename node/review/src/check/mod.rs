//! Whether weights fit a block, and whether they cover what their own comments measured.

mod limits;
mod shortfall;
#[cfg(test)]
mod tests;
mod text;

pub use limits::{ExtensionWeight, Limits, MaxFittingValue, Share};
pub use shortfall::Shortfall;

use crate::terms::Unevaluated;
use serde::Serialize;
use weighbridge_support::{Verdict, to_versioned_json};
use weighbridge_weight_files::parse::{Cost, File, Function, Weights};

/// Where the extension weight is unknown, a function above this percentage of a limit is not known
/// to fit. Bridge Hub's extensions take under 1%.
const NEAR_LIMIT_PERCENT: f64 = 90.0;

/// One function's check.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Row {
    /// Its file.
    pub module: String,
    /// Its name.
    pub function: String,
    /// It is `Weight::MAX` on purpose, and is not checked.
    pub disabled: bool,
    /// Its share of the limits, if they were given.
    pub share: Option<Share>,
    /// The points at which it charges less than was measured.
    pub shortfalls: Vec<Shortfall>,
}

/// A set of weights, checked.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Check {
    /// The overall verdict.
    pub verdict: Verdict,
    /// The limits of one extrinsic, if known.
    pub limits: Option<Limits>,
    /// Every function that could be evaluated, the heaviest first.
    pub functions: Vec<Row>,
    /// The benchmarks that failed, if the weights are raw results.
    pub failed: Vec<Unevaluated>,
    /// The other functions, and unreadable files.
    pub unevaluated: Vec<Unevaluated>,
    /// How many of `unevaluated` are files or generated functions, which make it inconclusive.
    pub unchecked_count: usize,
}

impl Check {
    /// Checks each function against its comments, and against `limits` if there are any.
    pub fn new(weights: &Weights, limits: Option<&Limits>) -> Self {
        let row = |(file, function)| Row::new(file, function, limits);
        let mut functions: Vec<Row> = weights.iter_functions().filter_map(row).collect();
        let get_max_percent =
            |row: &Row| row.share.as_ref().map_or(0.0, |s| s.time_percent.max(s.proof_percent));
        functions.sort_by(|a, b| get_max_percent(b).total_cmp(&get_max_percent(a)));
        let failed: Vec<_> = Unevaluated::list_failures(weights).collect();
        let mut unevaluated: Vec<_> = Unevaluated::list_files(weights).collect();
        // Hand-written code beside the weights, such as XCM's dispatch to them, is only listed.
        let is_unchecked = |(_, function): &(&File, &Function)| {
            function.is_generated && matches!(function.cost, Cost::Unknown { .. })
        };
        let unchecked_count =
            unevaluated.len() + weights.iter_functions().filter(is_unchecked).count();
        unevaluated.extend(Unevaluated::list_functions(weights));
        let may_exceed_limit = limits.is_some_and(|limits| limits.extension.is_none())
            && functions.iter().any(|row| get_max_percent(row) > NEAR_LIMIT_PERCENT);
        let verdict = Verdict::new(
            !failed.is_empty()
                || functions.iter().any(|row| row.is_too_heavy() || !row.shortfalls.is_empty()),
            unchecked_count > 0 || functions.is_empty() || may_exceed_limit,
        );
        Self { verdict, limits: limits.copied(), functions, failed, unevaluated, unchecked_count }
    }

    /// Every function, for other programs.
    pub fn to_json(&self) -> String {
        to_versioned_json(self)
    }
}

impl Row {
    pub(crate) fn new(file: &File, function: &Function, limits: Option<&Limits>) -> Option<Self> {
        let formula = function.get_formula();
        let disabled = function.cost == Cost::Max;
        (disabled || formula.is_some()).then(|| Self {
            module: file.module.clone(),
            function: function.name.clone(),
            disabled,
            share: limits
                .zip(formula)
                .map(|(limits, f)| limits.compute_share(&function.parameters, f)),
            shortfalls: formula
                .map(|f| shortfall::find_shortfalls(function, f))
                .unwrap_or_default(),
        })
    }

    pub(crate) fn is_too_heavy(&self) -> bool {
        self.share.as_ref().is_some_and(|share| !share.fits)
    }
}
