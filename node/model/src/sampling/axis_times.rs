//! Detects outliers and breakpoints in the point estimates of one axis.

use crate::axis::Axis;
use crate::estimate::PointEstimate;
use crate::interval::Interval;
use crate::{Point, stats};

/// A point that exceeds the line of the others by this fraction is a breakpoint or an outlier.
const OUTLIER_RATIO: f64 = 0.1;

/// Minimum uncontended invocations of every point before breakpoints are searched for. One
/// invocation cannot distinguish a breakpoint from an outlier.
const MIN_BREAKPOINT_INVOCATIONS: usize = 2;

/// An interval contains a breakpoint if the adjacent lines' residuals at its far end exceed this
/// fraction (10% at the point between them) plus this many standard errors of a point (three
/// standard errors of the extrapolation, which combines three points).
const MIN_BREAKPOINT_RESIDUAL_RATIO: f64 = 0.2;
const MIN_BREAKPOINT_STANDARD_ERRORS: f64 = 7.5;

/// Bisection stops at `1 / MAX_SUBDIVISIONS` of the range, or at `MAX_AXIS_POINTS` points.
const MAX_SUBDIVISIONS: u32 = 32;
const MAX_AXIS_POINTS: usize = 16;

/// The timed points of one axis.
pub(super) struct AxisTimes<'a> {
    axis: Axis<'a>,
    series: Vec<(u32, &'a PointEstimate)>,
}

impl<'a> AxisTimes<'a> {
    pub fn new(
        axis: Axis<'a>,
        times: impl Iterator<Item = (&'a Point, &'a PointEstimate)>,
    ) -> Self {
        Self { series: axis.select_points(times), axis }
    }

    /// The points that do not exceed the prediction of the others. The predicting line starts at
    /// the minimum, which is the cheapest point to sample precisely, and has the median slope.
    pub fn list_consistent_points(&self) -> Vec<Point> {
        let [(low, start), others @ ..] = &self.series[..] else { return Vec::new() };
        let distance = |value: &u32| f64::from(value - low);
        let slopes: Vec<f64> = others
            .iter()
            .map(|(value, point)| (point.time - start.time) / distance(value))
            .collect();
        let Some(slope) = stats::compute_median(&slopes).filter(|_| slopes.len() > 1) else {
            return Vec::new();
        };
        let consistent = others.iter().filter(|(value, point)| {
            point.time <= (start.time + slope * distance(value)) * (1.0 + OUTLIER_RATIO)
        });
        consistent.map(|(value, _)| self.axis.get_point(*value)).collect()
    }

    /// The midpoint and the right end of each interval in which the time is non-linear.
    pub fn find_breakpoints(&self) -> Vec<(Point, Point)> {
        if !self.series.iter().all(|(_, point)| {
            point.is_reliable && point.uncontended_invocations >= MIN_BREAKPOINT_INVOCATIONS
        }) {
            return Vec::new();
        }
        let errors = Interval::from_series(&self.series, |point| point.error);
        let intervals = Interval::from_series(&self.series, |point| point.time);
        let nonlinear = intervals.iter().zip(&errors).filter(|(interval, error)| {
            interval.get_width() > self.axis.get_width().div_ceil(MAX_SUBDIVISIONS)
                && !interval.is_linear(
                    MIN_BREAKPOINT_RESIDUAL_RATIO * interval.get_max_cost()
                        + MIN_BREAKPOINT_STANDARD_ERRORS * error.get_max_cost(),
                )
        });
        nonlinear
            .take(MAX_AXIS_POINTS.saturating_sub(self.series.len()))
            .map(|(interval, _)| {
                (
                    self.axis.get_point(interval.get_midpoint()),
                    self.axis.get_point(interval.right.0),
                )
            })
            .collect()
    }
}
