//! The worst change between two formulas, anywhere in their ranges.

use crate::terms::{Metric, get_coefficient};
use serde::Serialize;
use weighbridge_model::{Formula, Linear};
use weighbridge_weight_files::parse::{DbWeight, Function, Values, evaluate_linear};

/// The half-width of a confidence interval, in standard errors. Chance alone exceeds three in one
/// comparison of 370, and a runtime has hundreds of functions.
const CONFIDENCE_STANDARD_ERRORS: f64 = 3.0;

/// The range of a component for which neither file states one, as in early weight files.
const ASSUMED_RANGE: (u32, u32) = (0, 100);

/// The term that contributes the largest part of a change.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Cause {
    /// The part of the formula that it is in. A change of time may be caused by reads or writes.
    pub metric: Metric,
    /// The component that it multiplies; absent for the base.
    pub component: Option<String>,
    /// The old term.
    pub old: u64,
    /// The new term.
    pub new: u64,
}

/// One metric's largest relative change, up or down.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Change {
    /// The changed metric. Time includes database time.
    pub metric: Metric,
    /// The component values.
    pub at: Values,
    /// The old charge there.
    pub old: u64,
    /// The new charge there.
    pub new: u64,
    /// Absent if the old charge was zero.
    pub percent: Option<f64>,
    /// The half-width of the confidence interval of `new - old`. Zero for all metrics but time.
    pub margin: u64,
    /// Whether that interval includes zero.
    pub is_noise: bool,
    /// The dominant term.
    pub cause: Cause,
}

impl Change {
    pub(super) fn get_magnitude(&self) -> f64 {
        self.percent.map_or(f64::INFINITY, f64::abs)
    }
}

struct Axis<'a> {
    old_name: Option<&'a str>,
    new_name: Option<&'a str>,
    old_range: Option<(u32, u32)>,
    new_range: Option<(u32, u32)>,
}

impl Axis<'_> {
    fn get_name(&self) -> &str {
        self.new_name.or(self.old_name).unwrap_or_default()
    }

    fn get_range(&self) -> (u32, u32) {
        self.new_range.or(self.old_range).unwrap_or(ASSUMED_RANGE)
    }

    fn get_slopes(&self, old: &Linear, new: &Linear) -> (u64, u64) {
        let slope =
            |linear, name: Option<&str>| name.map_or(0, |name| get_coefficient(linear, Some(name)));
        (slope(old, self.old_name), slope(new, self.new_name))
    }
}

type Operand<'a> = (&'a Function, &'a Formula);

pub(super) struct Comparison<'a> {
    old: Operand<'a>,
    new: Operand<'a>,
    db: DbWeight,
    axes: Vec<Axis<'a>>,
}

impl<'a> Comparison<'a> {
    pub fn new(old: Operand<'a>, new: Operand<'a>, db: DbWeight) -> Self {
        let (before, after) = (&old.0.parameters, &new.0.parameters);
        // Arguments are positional, so names are ignored if the parameter counts are equal.
        let mut pairs: Vec<_> = after
            .iter()
            .enumerate()
            .map(|(index, new)| match before.len() == after.len() {
                true => (before.get(index), Some(new)),
                false => (before.iter().find(|old| old.name == new.name), Some(new)),
            })
            .collect();
        let dropped: Vec<_> =
            before.iter().filter(|old| pairs.iter().all(|p| p.0 != Some(*old))).collect();
        pairs.extend(dropped.into_iter().map(|old| (Some(old), None)));
        let axes = pairs.into_iter().map(|(old, new)| Axis {
            old_name: old.map(|p| p.name.as_str()),
            new_name: new.map(|p| p.name.as_str()),
            old_range: old.and_then(|p| p.range),
            new_range: new.and_then(|p| p.range),
        });
        Self { old, new, db, axes: axes.collect() }
    }

    /// A ratio of two linear functions has its extrema at corners where the components with the
    /// highest, or lowest, slope ratios are at their maximum and the others at their minimum. Only
    /// those corners are evaluated.
    pub fn find_worst_change(&self, metric: Metric, threshold: f64) -> Option<Change> {
        let [old, new] = [self.old.1, self.new.1].map(|formula| match metric {
            Metric::Time => self.db.compute_total_time(formula),
            _ => metric.select_linear(formula).clone(),
        });
        let growth = |&axis: &usize| {
            let (old, new) = self.axes[axis].get_slopes(&old, &new);
            (new as f64).atan2(old as f64)
        };
        let mut order: Vec<usize> = (0..self.axes.len()).collect();
        order.sort_by(|a, b| growth(a).total_cmp(&growth(b)));
        let corners = (0..=order.len()).flat_map(|split| [&order[..split], &order[split..]]);
        let rank = |change: &Change| {
            (
                change.compute_verdict(threshold),
                !change.is_noise,
                change.get_magnitude(),
                change.old.abs_diff(change.new),
            )
        };
        corners
            .filter_map(|high| self.compute_change(metric, &old, &new, high))
            .reduce(|worst, next| if rank(&next) > rank(&worst) { next } else { worst })
    }

    fn compute_change(
        &self,
        metric: Metric,
        old: &Linear,
        new: &Linear,
        high: &[usize],
    ) -> Option<Change> {
        let value = |index: usize| match self.axes[index].get_range() {
            (_, max) if high.contains(&index) => max,
            (min, _) => min,
        };
        let point: Vec<u32> = (0..self.axes.len()).map(value).collect();
        let named = |name: for<'b> fn(&'b Axis<'a>) -> Option<&'b str>| -> Values {
            self.axes
                .iter()
                .zip(&point)
                .filter_map(|(axis, v)| Some((name(axis)?.into(), *v)))
                .collect()
        };
        let (old_at, new_at) = (named(|axis| axis.old_name), named(|axis| axis.new_name));
        let (old, new) = (evaluate_linear(old, &old_at), evaluate_linear(new, &new_at));
        let error =
            |(function, formula): Operand, at| function.measured.compute_error(&formula.time, at);
        let noise =
            CONFIDENCE_STANDARD_ERRORS * error(self.old, &old_at).hypot(error(self.new, &new_at));
        let margin = if metric == Metric::Time { noise as u64 } else { 0 };
        (old != new).then(|| Change {
            metric,
            at: named(|axis| Some(axis.get_name())),
            old,
            new,
            percent: (old > 0).then(|| (new as f64 - old as f64) / old as f64 * 100.0),
            margin,
            is_noise: old.abs_diff(new) <= margin,
            cause: self.find_cause(metric, &point, if new > old { 1.0 } else { -1.0 }),
        })
    }

    fn find_cause(&self, metric: Metric, point: &[u32], direction: f64) -> Cause {
        let parts = match metric {
            Metric::Time => {
                vec![(metric, 1), (Metric::Reads, self.db.read), (Metric::Writes, self.db.write)]
            }
            _ => vec![(metric, 1)],
        };
        let terms = parts.into_iter().flat_map(|(metric, unit_cost)| {
            let (old, new) = (metric.select_linear(self.old.1), metric.select_linear(self.new.1));
            let slopes = self
                .axes
                .iter()
                .zip(point)
                .map(|(a, &v)| (Some(a.get_name()), a.get_slopes(old, new), v));
            slopes.chain([(None, (old.base, new.base), 1)]).map(move |(name, (old, new), value)| {
                let share =
                    (new as f64 - old as f64) * f64::from(value) * unit_cost as f64 * direction;
                (share, Cause { metric, component: name.map(Into::into), old, new })
            })
        });
        terms.max_by(|a, b| a.0.total_cmp(&b.0)).expect("every formula has a base").1
    }

    pub fn describe_range_changes(&self) -> Vec<String> {
        let note =
            |axis: &Axis| match (axis.old_name, axis.new_name, axis.old_range, axis.new_range) {
                (None, Some(name), ..) => Some(format!("{name} is new")),
                (Some(name), None, ..) => Some(format!("{name} is gone")),
                (_, _, Some(old), Some(new)) if old != new => Some(format!(
                    "{} was {}..={}, is {}..={}",
                    axis.get_name(),
                    old.0,
                    old.1,
                    new.0,
                    new.1
                )),
                _ => None,
            };
        self.axes.iter().filter_map(note).collect()
    }

    pub fn describe_assumptions(&self) -> impl Iterator<Item = String> {
        let (low, high) = ASSUMED_RANGE;
        let unstated = self.axes.iter().filter(|axis| axis.old_range.or(axis.new_range).is_none());
        unstated.map(move |axis| {
            format!("{} has no stated range: took {low}..={high}", axis.get_name())
        })
    }
}
