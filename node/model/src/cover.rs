//! Finds the minimal line with non-negative integer coefficients that is at or above every target.

use crate::axis::Axis;
use crate::{Benchmark, Linear, Point};
use microlp::{ComparisonOp, OptimizationDirection, Problem};

/// Offset of the centroid, as a fraction of the range. Of two lines with the same mean, it selects
/// the one that is lower at the maximum.
const TIE_BREAK_OFFSET: f64 = 1e-4;

/// Rounded slopes are one or two steps from the integer optimum. More steps are needed only if the
/// solver failed; the line then covers its targets but may not be minimal.
const MAX_LOCAL_SEARCH_STEPS: usize = 64;

/// A point and the lower bound on a line's value there.
pub(crate) type Target = (Point, u64);

/// The centroid of the points on the axes. A line's value there is its mean over them, so the line
/// that is lowest there has the minimum mean excess.
pub(crate) fn compute_centroid(benchmark: &Benchmark) -> Vec<f64> {
    let mut centroid: Vec<f64> = benchmark.get_max_point().into_iter().map(f64::from).collect();
    let axis_count = Axis::iter_all(benchmark).count() as f64;
    for axis in Axis::iter_all(benchmark) {
        centroid[axis.index] -= f64::from(axis.get_width()) * (0.5 / axis_count - TIE_BREAK_OFFSET);
    }
    centroid
}

/// The covering line with the minimum value at `centroid`.
pub(crate) fn minimize_at(benchmark: &Benchmark, targets: &[Target], centroid: &[f64]) -> Linear {
    let cost = |slopes: &[u64]| {
        let terms = slopes.iter().zip(centroid).map(|(slope, value)| *slope as f64 * value);
        compute_min_base(slopes, targets) as f64 + terms.sum::<f64>()
    };
    let zero_slopes = vec![0; centroid.len()];
    let mut slopes = solve_relaxation(benchmark, targets, centroid).unwrap_or(zero_slopes);
    for _ in 0..MAX_LOCAL_SEARCH_STEPS {
        let candidates =
            list_adjacent_slopes(benchmark, &slopes).into_iter().map(|next| (cost(&next), next));
        match candidates.min_by(|a, b| a.0.total_cmp(&b.0)) {
            Some((next_cost, next)) if next_cost < cost(&slopes) => slopes = next,
            _ => break,
        }
    }
    fit_base(benchmark, &slopes, targets)
}

/// The lowest covering line with these `slopes`. It uses integer arithmetic, so coverage does not
/// depend on the solver's precision.
pub(crate) fn fit_base(benchmark: &Benchmark, slopes: &[u64], targets: &[Target]) -> Linear {
    create_line(benchmark, compute_min_base(slopes, targets), slopes)
}

/// `line`, with its base raised as far as is needed to cover `targets`.
pub(crate) fn raise_base(benchmark: &Benchmark, line: Linear, targets: &[Target]) -> Linear {
    let get_slope = |name| line.slopes.get(name).copied().unwrap_or(0);
    let slopes: Vec<u64> = benchmark.components.iter().map(|c| get_slope(&c.name)).collect();
    Linear { base: line.base.max(compute_min_base(&slopes, targets)), ..line }
}

/// A line from one slope for each component.
pub(crate) fn create_line(benchmark: &Benchmark, base: u64, slopes: &[u64]) -> Linear {
    let named = benchmark.components.iter().map(|c| c.name.clone()).zip(slopes.iter().copied());
    Linear { base, slopes: named.filter(|(_, slope)| *slope > 0).collect() }
}

fn compute_min_base(slopes: &[u64], targets: &[Target]) -> u64 {
    let shortfall = |(point, lower_bound): &Target| {
        let terms = slopes.iter().zip(point).map(|(s, value)| s.saturating_mul((*value).into()));
        terms.fold(*lower_bound, u64::saturating_sub)
    };
    targets.iter().map(shortfall).max().unwrap_or_default()
}

/// The rounded slopes of the linear programming relaxation, solved with variables scaled to about
/// 1.
fn solve_relaxation(
    benchmark: &Benchmark,
    targets: &[Target],
    centroid: &[f64],
) -> Option<Vec<u64>> {
    let max_target = targets.iter().map(|(_, lower_bound)| *lower_bound).max()?;
    if targets.iter().all(|(_, lower_bound)| *lower_bound == max_target) {
        return None;
    }
    let max_target = max_target as f64;
    let mut problem = Problem::new(OptimizationDirection::Minimize);
    let base = problem.add_var(1.0, (0.0, f64::INFINITY));
    let slopes: Vec<_> = Axis::iter_all(benchmark)
        .map(|axis| {
            let high = f64::from(axis.high);
            (axis.index, high, problem.add_var(centroid[axis.index] / high, (0.0, f64::INFINITY)))
        })
        .collect();
    for (point, lower_bound) in targets {
        let terms =
            slopes.iter().map(|(index, high, slope)| (*slope, f64::from(point[*index]) / high));
        let terms: Vec<_> =
            terms.filter(|(_, coefficient)| *coefficient > 0.0).chain([(base, 1.0)]).collect();
        problem.add_constraint(terms, ComparisonOp::Ge, *lower_bound as f64 / max_target);
    }
    let solution = problem.solve().ok()?.into_solution().ok()?;
    let mut rounded = vec![0; centroid.len()];
    for (index, high, slope) in slopes {
        rounded[index] = (solution.var_value(slope) * max_target / high).round() as u64;
    }
    Some(rounded)
}

/// The slopes that differ by 1 in one or two components.
fn list_adjacent_slopes(benchmark: &Benchmark, slopes: &[u64]) -> Vec<Vec<u64>> {
    let step = |from: &[u64]| -> Vec<Vec<u64>> {
        let changes =
            Axis::iter_all(benchmark).flat_map(|axis| [(axis.index, -1), (axis.index, 1)]);
        changes
            .map(|(index, change)| {
                let mut next = from.to_vec();
                next[index] = next[index].saturating_add_signed(change);
                next
            })
            .collect()
    };
    let one_step = step(slopes);
    let two_steps: Vec<_> = one_step.iter().flat_map(|from| step(from)).collect();
    [one_step, two_steps].concat()
}
