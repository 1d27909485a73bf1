//! The lines along which a benchmark is sampled.

use crate::{Benchmark, Point};

/// The points at which one component varies while the others are at their maximum.
#[derive(Clone, Copy)]
pub(crate) struct Axis<'a> {
    benchmark: &'a Benchmark,
    /// The component's index in a point.
    pub index: usize,
    pub low: u32,
    pub high: u32,
}

impl<'a> Axis<'a> {
    /// One axis for each component that has more than one value.
    pub fn iter_all(benchmark: &'a Benchmark) -> impl Iterator<Item = Self> {
        let components = benchmark.components.iter().enumerate();
        components
            .map(move |(index, c)| Self { benchmark, index, low: c.low, high: c.high })
            .filter(|axis| axis.low < axis.high)
    }

    /// Whether `point` lies on any axis.
    pub fn is_on_any_axis(benchmark: &Benchmark, point: &[u32]) -> bool {
        benchmark.components.iter().zip(point).filter(|(c, value)| c.high != **value).count() <= 1
    }

    pub fn get_name(&self) -> &'a str {
        &self.benchmark.components[self.index].name
    }

    pub fn get_width(&self) -> u32 {
        self.high - self.low
    }

    /// The value at `step / step_count` of the range, rounded down.
    pub fn interpolate_value(&self, step: u32, step_count: u32) -> u32 {
        self.low + (u64::from(self.get_width()) * u64::from(step) / u64::from(step_count)) as u32
    }

    /// Maps `value` from `low..=high` to `0.0..=1.0`.
    pub fn normalize_value(&self, value: u32) -> f64 {
        (f64::from(value) - f64::from(self.low)) / f64::from(self.get_width())
    }

    pub fn get_point(&self, value: u32) -> Point {
        let mut point = self.benchmark.get_max_point();
        point[self.index] = value;
        point
    }

    /// The `points` on this axis, in ascending order of its component's value.
    pub fn select_points<'p, T>(
        &self,
        points: impl IntoIterator<Item = (&'p Point, T)>,
    ) -> Vec<(u32, T)> {
        self.select_points_at(&self.benchmark.get_max_point(), points)
    }

    /// As [`Axis::select_points`], with the other components fixed at `others`.
    pub fn select_points_at<'p, T>(
        &self,
        others: &[u32],
        points: impl IntoIterator<Item = (&'p Point, T)>,
    ) -> Vec<(u32, T)> {
        let is_on_line =
            |p: &Point| (0..others.len()).all(|i| i == self.index || p[i] == others[i]);
        let mut selected: Vec<_> = points
            .into_iter()
            .filter(|(point, _)| is_on_line(point))
            .map(|(point, item)| (point[self.index], item))
            .collect();
        selected.sort_by_key(|(value, _)| *value);
        selected
    }
}
