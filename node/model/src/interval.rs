//! Bounds on the cost between two measured points of an axis.

use crate::Counts;

/// Deviation in bytes that still counts as linear: the length prefixes of values grow in steps.
const BYTES_ABSOLUTE_TOLERANCE: f64 = 16.0;

/// Further deviation that counts as linear, as a fraction of the total value length.
const BYTES_RELATIVE_TOLERANCE: f64 = 0.02;

/// Maximum relative decrease in slope between adjacent intervals that counts as smooth curvature.
const MAX_SMOOTH_SLOPE_CHANGE: f64 = 0.25;

/// A vertex of a piecewise linear cost: a component value and the cost at that value.
pub(crate) type Breakpoint = (u32, f64);

/// The unmeasured range between two adjacent breakpoints.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Interval {
    pub left: Breakpoint,
    pub right: Breakpoint,
    slope_before: Option<f64>,
    slope_after: Option<f64>,
}

fn compute_slope(left: Breakpoint, right: Breakpoint) -> f64 {
    (right.1 - left.1) / f64::from(right.0 - left.0)
}

impl Interval {
    /// The intervals of the ascending `series` that contain at least one unmeasured value.
    pub fn from_series<T>(series: &[(u32, T)], cost: impl Fn(&T) -> f64) -> Vec<Self> {
        let breakpoints: Vec<Breakpoint> =
            series.iter().map(|(value, item)| (*value, cost(item))).collect();
        let interval = |(i, pair): (usize, &[Breakpoint])| Self {
            left: pair[0],
            right: pair[1],
            slope_before: i
                .checked_sub(1)
                .map(|before| compute_slope(breakpoints[before], pair[0])),
            slope_after: breakpoints.get(i + 2).map(|after| compute_slope(pair[1], *after)),
        };
        breakpoints
            .windows(2)
            .enumerate()
            .map(interval)
            .filter(|interval| interval.get_width() > 1)
            .collect()
    }

    /// For each interval of `series`, whether its reads, writes or value bytes are non-linear.
    pub fn flag_nonlinear(series: &[(u32, &Counts)]) -> Vec<bool> {
        // Linear integer counts have an integer slope; a fractional slope implies a step function.
        let is_integer_linear =
            |interval: &Self| interval.get_slope().fract() == 0.0 && interval.is_linear(0.0);
        let reads = Self::from_series(series, |counts| counts.reads.into());
        let writes = Self::from_series(series, |counts| counts.writes.into());
        let bytes = Self::from_series(series, |counts| {
            counts.keys.iter().filter_map(|key| key.value_len).map(f64::from).sum()
        });
        let intervals = reads.iter().zip(&writes).zip(&bytes);
        intervals
            .map(|((reads, writes), bytes)| {
                let tolerance =
                    BYTES_ABSOLUTE_TOLERANCE + BYTES_RELATIVE_TOLERANCE * bytes.get_max_cost();
                !(is_integer_linear(reads)
                    && is_integer_linear(writes)
                    && bytes.is_linear(tolerance))
            })
            .collect()
    }

    pub fn get_width(&self) -> u32 {
        self.right.0 - self.left.0
    }

    pub fn get_midpoint(&self) -> u32 {
        self.left.0 + self.get_width() / 2
    }

    /// The higher of the costs at its two ends.
    pub fn get_max_cost(&self) -> f64 {
        self.left.1.max(self.right.1)
    }

    fn get_slope(&self) -> f64 {
        compute_slope(self.left, self.right)
    }

    /// Whether the line of either adjacent interval, extrapolated, is within `tolerance` at the far
    /// end.
    pub fn is_linear(&self, tolerance: f64) -> bool {
        let compute_residual =
            |other: f64| (other - self.get_slope()).abs() * f64::from(self.get_width());
        self.slope_before
            .into_iter()
            .chain(self.slope_after)
            .any(|other| compute_residual(other) <= tolerance)
    }

    /// An upper bound on a concave cost: the intersection of the adjacent intervals' lines.
    pub fn list_concave_bounds(&self) -> Vec<Breakpoint> {
        let (before, after) = match self.get_concave_slopes() {
            (Some(before), Some(after)) => (before, after),
            // Rounding can hide the curvature of a narrow interval, so assume constant curvature.
            (Some(before), None) if before < self.get_slope() * (1.0 + MAX_SMOOTH_SLOPE_CHANGE) => {
                (before, 2.0 * self.get_slope() - before)
            }
            _ => return Vec::new(),
        };
        let width = f64::from(self.get_width());
        let intersection = (self.get_slope() - after) / (before - after) * width;
        let create_breakpoint = |offset: f64| {
            let offset = offset.clamp(1.0, width - 1.0);
            let cost = (self.left.1 + before * offset).min(self.right.1 - after * (width - offset));
            (self.left.0 + offset as u32, cost)
        };
        vec![create_breakpoint(intersection.floor()), create_breakpoint(intersection.ceil())]
    }

    /// The maximum cost given one slope change or one step in the interval, at the values that
    /// constrain a covering line most.
    pub fn list_worst_cases(&self) -> Vec<Breakpoint> {
        let (first, last) = (self.left.0 + 1, self.right.0 - 1);
        let span = f64::from(self.get_width() - 1);
        let mut breakpoints = match self.get_concave_slopes() {
            (Some(before), None) => vec![(last, self.left.1 + before * span)],
            (None, Some(after)) => vec![(first, self.right.1 - after * span)],
            _ => self.list_concave_bounds(),
        };
        breakpoints.push((first, self.right.1));
        breakpoints
    }

    /// The slopes of the adjacent intervals, each only if the cost is concave at the shared end.
    fn get_concave_slopes(&self) -> (Option<f64>, Option<f64>) {
        (
            self.slope_before.filter(|before| *before > self.get_slope()),
            self.slope_after.filter(|after| *after < self.get_slope()),
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn create_intervals(breakpoints: &[Breakpoint]) -> Vec<Interval> {
        Interval::from_series(breakpoints, |cost| *cost)
    }

    #[test]
    fn concave_bound_is_at_the_intersection_of_adjacent_lines() {
        let intervals = create_intervals(&[(0, 0.0), (1, 1.0), (500, 100.0), (1000, 100.0)]);
        assert!(!intervals[0].is_linear(0.0));
        assert!(intervals[0].list_concave_bounds().contains(&(100, 100.0)));
    }

    #[test]
    fn worst_case_extrapolates_to_the_last_value_before_a_drop() {
        let intervals = create_intervals(&[(1, 3.0), (2, 5.0), (50, 101.0), (99, 0.0), (100, 0.0)]);
        assert!(intervals[0].is_linear(0.0));
        assert!(intervals[1].list_worst_cases().contains(&(98, 197.0)));
    }
}
