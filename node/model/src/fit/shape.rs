//! Classifies the shape of a cost that a linear formula does not fit.

use super::least_squares::{self, Row};
use crate::axis::Axis;
use crate::{Benchmark, Point};
use serde::{Deserialize, Serialize};
use std::fmt;

/// A residual is relative to the point's cost, or to this fraction of the maximum cost if that is
/// larger, so that an early return at zero causes no warning.
const MIN_SCALE_RATIO: f64 = 0.1;

/// Maximum relative residual, beyond noise, at which a cost counts as linear.
const LINEARITY_TOLERANCE: f64 = 0.1;

/// The number of standard errors above which a residual is significant.
const MIN_Z_SCORE: f64 = 3.0;

/// A shape is reported if it leaves at most this fraction of the line's squared error, which is
/// half of its residuals.
const MAX_UNEXPLAINED_RATIO: f64 = 0.25;

/// Minimum decrease after a breakpoint, as a fraction of the maximum cost, for a peak and not a
/// cap.
const MIN_PEAK_DROP_RATIO: f64 = 0.2;

/// Costs within this fraction of the maximum count as saturated. Two runs differ by as much.
const SATURATION_TOLERANCE: f64 = 0.05;

/// Maximum number of evenly spaced breakpoint candidates on an axis. Each needs a fit of all
/// points.
const MAX_BREAKPOINT_CANDIDATES: usize = 128;

/// A shape that fits a cost better than a weight formula does.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Shape {
    /// The product of two components.
    Product(String, String),
    /// The square of a component.
    Square(String),
    /// A step increase, with the first value measured after it.
    Step(String, u32),
    /// It saturates near this value.
    Cap(String, u32),
    /// It is highest near this value.
    Peak(String, u32),
    /// A line whose slope is not an integer.
    Fraction,
    /// A line with a negative base or slope.
    Negative,
    /// None of these.
    Irregular,
}

impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Product(first, second) => write!(f, "{first} x {second}"),
            Self::Square(name) => write!(f, "{name} squared"),
            Self::Step(name, at) => write!(f, "a step near {name} = {at}"),
            Self::Cap(name, at) => write!(f, "a cap near {name} = {at}"),
            Self::Peak(name, at) => write!(f, "a peak near {name} = {at}"),
            Self::Fraction => f.write_str("a fractional slope"),
            Self::Negative => f.write_str("a negative base or slope"),
            Self::Irregular => f.write_str("no simple shape"),
        }
    }
}

/// The measured cost at one point.
pub(super) struct Observation {
    pub point: Point,
    pub value: u64,
    /// Its standard error.
    pub error: f64,
}

/// The observations of one cost.
pub(super) struct Curve<'a> {
    axes: Vec<Axis<'a>>,
    observations: &'a [Observation],
    max_cost: f64,
}

/// A linear model of a curve, with at most one extra term.
struct Model {
    /// The value at the minimum point, the increase over each axis's range, then the extra term.
    terms: Vec<f64>,
    squared_error: f64,
    is_within_tolerance: bool,
}

impl<'a> Curve<'a> {
    pub fn new(benchmark: &'a Benchmark, observations: &'a [Observation]) -> Self {
        let max_cost = observations.iter().map(|observation| observation.value).fold(1, u64::max);
        Self { axes: Axis::iter_all(benchmark).collect(), observations, max_cost: max_cost as f64 }
    }

    /// The part of `difference` that exceeds noise, relative to the cost at `observation`.
    pub fn normalize_residual(&self, observation: &Observation, difference: f64) -> f64 {
        (difference - MIN_Z_SCORE * observation.error) / self.get_scale(observation)
    }

    fn get_scale(&self, observation: &Observation) -> f64 {
        (observation.value as f64).max(MIN_SCALE_RATIO * self.max_cost)
    }

    pub fn classify_shape(&self) -> Shape {
        let Some(line) = self.fit_model(None) else { return Shape::Irregular };
        if line.is_within_tolerance {
            return self.classify_linear_shape(&line.terms);
        }
        // Without a residual degree of freedom, every shape fits exactly.
        let is_overdetermined = self.observations.len() > line.terms.len() + 1;
        let best = self.list_candidates().into_iter().min_by(|a, b| a.0.total_cmp(&b.0));
        match best {
            Some((error, shape))
                if is_overdetermined && error <= MAX_UNEXPLAINED_RATIO * line.squared_error =>
            {
                shape
            }
            _ => Shape::Irregular,
        }
    }

    /// Classifies a line that non-negative integer coefficients cannot represent.
    fn classify_linear_shape(&self, terms: &[f64]) -> Shape {
        let is_negative = |term: f64| term < -MIN_SCALE_RATIO * self.max_cost;
        let mut increases: Vec<(&Axis, f64)> = self.axes.iter().zip(terms[1..].to_vec()).collect();
        let base = terms[0]
            + increases
                .iter()
                .map(|(axis, increase)| axis.normalize_value(0) * increase)
                .sum::<f64>();
        increases.sort_by(|a, b| b.1.total_cmp(&a.1));
        match increases[..] {
            // Along its axes alone, a product is a line that is negative at the lowest corner.
            [(a, _), (b, _), ..] if is_negative(terms[0]) => {
                let (first, second) = if a.index < b.index { (a, b) } else { (b, a) };
                Shape::Product(first.get_name().into(), second.get_name().into())
            }
            _ if is_negative(base)
                || increases.iter().any(|(_, increase)| is_negative(*increase)) =>
            {
                Shape::Negative
            }
            _ => Shape::Fraction,
        }
    }

    /// Each shape that the curve might have, with its squared error.
    fn list_candidates(&self) -> Vec<(f64, Shape)> {
        let mut candidates = Vec::new();
        let mut add_candidate =
            |term: &dyn Fn(&Point) -> f64, name: &dyn Fn(&[f64]) -> Option<Shape>| {
                let model = self.fit_model(Some(term));
                candidates.extend(model.and_then(|m| Some((m.squared_error, name(&m.terms)?))));
            };
        let extra = self.axes.len() + 1;
        for (i, axis) in self.axes.iter().enumerate() {
            let normalize = |point: &Point| axis.normalize_value(point[axis.index]);
            let name = || axis.get_name().to_owned();
            for other in &self.axes[i + 1..] {
                add_candidate(
                    &|point| normalize(point) * other.normalize_value(point[other.index]),
                    &|terms| {
                        (terms[extra] > 0.0)
                            .then(|| Shape::Product(name(), other.get_name().into()))
                    },
                );
            }
            add_candidate(&|point| normalize(point) * normalize(point), &|terms| {
                (terms[extra] > 0.0).then(|| Shape::Square(name()))
            });
            let values = axis.select_points(self.observations.iter().map(|o| (&o.point, ())));
            for pair in
                values.windows(2).step_by(values.len().div_ceil(MAX_BREAKPOINT_CANDIDATES).max(1))
            {
                let (before, at) = (pair[0].0, pair[1].0);
                add_candidate(&|point| if point[axis.index] >= at { 1.0 } else { 0.0 }, &|terms| {
                    let is_increase = terms[extra] > 0.0;
                    Some(if is_increase {
                        Shape::Step(name(), at)
                    } else {
                        Shape::Peak(name(), before)
                    })
                });
                if at < axis.high {
                    add_candidate(
                        &|point| if point[axis.index] == at { 1.0 } else { 0.0 },
                        &|terms| (terms[extra] > 0.0).then(|| Shape::Peak(name(), at)),
                    );
                }
                add_candidate(
                    &|point| (normalize(point) - axis.normalize_value(at)).max(0.0),
                    &|terms| {
                        let after =
                            (terms[i + 1] + terms[extra]) * (1.0 - axis.normalize_value(at));
                        (terms[extra] < 0.0).then(|| {
                            match after < -MIN_PEAK_DROP_RATIO * self.max_cost {
                                true => Shape::Peak(name(), at),
                                false => Shape::Cap(
                                    name(),
                                    self.find_saturation_point(axis).unwrap_or(at),
                                ),
                            }
                        })
                    },
                );
            }
        }
        candidates
    }

    /// The first value at which the cost is near its maximum, if in the first three quarters of the
    /// range. The best-fitting breakpoint of a concave cost lies before that value.
    fn find_saturation_point(&self, axis: &Axis) -> Option<u32> {
        let series =
            axis.select_points(self.observations.iter().map(|o| (&o.point, o.value as f64)));
        let max_cost = series.iter().map(|(_, cost)| *cost).fold(0.0, f64::max);
        let first =
            series.iter().find(|(_, cost)| *cost >= max_cost * (1.0 - SATURATION_TOLERANCE))?;
        Some(first.0).filter(|value| *value <= axis.interpolate_value(3, 4))
    }

    fn fit_model(&self, extra: Option<&dyn Fn(&Point) -> f64>) -> Option<Model> {
        let row = |observation: &Observation| {
            let point = &observation.point;
            let positions = self.axes.iter().map(|axis| axis.normalize_value(point[axis.index]));
            let terms = [1.0].into_iter().chain(positions).chain(extra.map(|term| term(point)));
            Row { terms: terms.collect(), value: observation.value as f64 }
                .scale_by(1.0 / self.get_scale(observation))
        };
        let rows: Vec<Row> = self.observations.iter().map(row).collect();
        let terms = least_squares::solve_unconstrained(&rows)?;
        let is_within_tolerance = rows.iter().zip(self.observations).all(|(row, observation)| {
            self.normalize_residual(
                observation,
                row.compute_residual(&terms).abs() * self.get_scale(observation),
            ) <= LINEARITY_TOLERANCE
        });
        Some(Model {
            squared_error: least_squares::compute_squared_error(&rows, &terms),
            terms,
            is_within_tolerance,
        })
    }
}
