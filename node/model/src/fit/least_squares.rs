//! Constrained and unconstrained least squares for a few unknowns.

/// Regularisation that keeps the normal equations solvable with collinear columns.
const RIDGE: f64 = 1e-12;

/// The final barrier weight. An active constraint is then met to a few parts in 100,000.
const FINAL_BARRIER_WEIGHT: f64 = 1e10;

/// The factor by which the barrier weight grows in each outer iteration.
const BARRIER_GROWTH_FACTOR: f64 = 10.0;

/// The Newton decrement at which an outer iteration has converged, and its maximum step count.
const CONVERGENCE_THRESHOLD: f64 = 1e-3;
const MAX_NEWTON_STEPS: usize = 200;

/// One equation or inequality: its coefficients and its right-hand side.
#[derive(Clone)]
pub(super) struct Row {
    pub terms: Vec<f64>,
    pub value: f64,
}

impl Row {
    pub fn scale_by(&self, factor: f64) -> Self {
        Self { terms: self.terms.iter().map(|t| t * factor).collect(), value: self.value * factor }
    }

    /// The left-hand side minus `value`.
    pub fn compute_residual(&self, unknowns: &[f64]) -> f64 {
        compute_dot_product(&self.terms, unknowns) - self.value
    }
}

pub(super) fn compute_squared_error(rows: &[Row], unknowns: &[f64]) -> f64 {
    rows.iter().map(|row| row.compute_residual(unknowns) * row.compute_residual(unknowns)).sum()
}

/// Minimises the squared error of `rows`.
pub(super) fn solve_unconstrained(rows: &[Row]) -> Option<Vec<f64>> {
    let mut system = LinearSystem::new(rows.first()?.terms.len());
    rows.iter().for_each(|row| system.add_outer_product(&row.terms, 1.0, row.value));
    system.solve()
}

/// Minimises the squared error of `rows`, subject to a positive residual for each of `constraints`.
/// `start` must be feasible. A logarithmic barrier with damped Newton steps stays feasible, so the
/// result is valid even after early termination.
pub(super) fn solve_constrained(rows: &[Row], constraints: &[Row], start: Vec<f64>) -> Vec<f64> {
    let mut unknowns = start;
    let mut weight = 1.0 / compute_squared_error(rows, &unknowns).max(1.0);
    while weight <= FINAL_BARRIER_WEIGHT {
        for _ in 0..MAX_NEWTON_STEPS {
            let mut system = LinearSystem::new(unknowns.len());
            for row in rows {
                system.add_outer_product(
                    &row.terms,
                    weight,
                    -weight * row.compute_residual(&unknowns),
                );
            }
            for constraint in constraints {
                let barrier_gradient = 1.0 / constraint.compute_residual(&unknowns);
                system.add_outer_product(
                    &constraint.terms,
                    barrier_gradient * barrier_gradient,
                    barrier_gradient,
                );
            }
            let descent = system.rhs.clone();
            let Some(step) = system.solve() else { return unknowns };
            let decrement = compute_dot_product(&descent, &step).abs().sqrt();
            let next: Vec<f64> =
                unknowns.iter().zip(&step).map(|(x, step)| x + step / (1.0 + decrement)).collect();
            if !constraints.iter().all(|constraint| constraint.compute_residual(&next) > 0.0) {
                return unknowns;
            }
            unknowns = next;
            if decrement < CONVERGENCE_THRESHOLD {
                break;
            }
        }
        weight *= BARRIER_GROWTH_FACTOR;
    }
    unknowns
}

fn compute_dot_product(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

/// A symmetric, positive definite system of equations.
struct LinearSystem {
    matrix: Vec<Vec<f64>>,
    rhs: Vec<f64>,
}

impl LinearSystem {
    fn new(size: usize) -> Self {
        Self { matrix: vec![vec![0.0; size]; size], rhs: vec![0.0; size] }
    }

    /// Adds `weight` times the outer product of `terms` to the matrix, and `rhs_weight` times
    /// `terms` to the right-hand side.
    fn add_outer_product(&mut self, terms: &[f64], weight: f64, rhs_weight: f64) {
        for ((row, rhs), term) in self.matrix.iter_mut().zip(&mut self.rhs).zip(terms) {
            row.iter_mut().zip(terms).for_each(|(cell, other)| *cell += weight * term * other);
            *rhs += rhs_weight * term;
        }
    }

    /// By Gauss-Jordan elimination, which such a system allows without pivoting.
    fn solve(mut self) -> Option<Vec<f64>> {
        let size = self.rhs.len();
        (0..size).for_each(|i| self.matrix[i][i] *= 1.0 + RIDGE);
        for column in 0..size {
            let (pivot, pivot_rhs) = (self.matrix[column].clone(), self.rhs[column]);
            for row in (0..size).filter(|row| *row != column) {
                let factor = self.matrix[row][column] / pivot[column];
                self.matrix[row].iter_mut().zip(&pivot).for_each(|(cell, p)| *cell -= factor * p);
                self.rhs[row] -= factor * pivot_rhs;
            }
        }
        let solution: Vec<f64> = (0..size).map(|i| self.rhs[i] / self.matrix[i][i]).collect();
        solution.iter().all(|value| value.is_finite()).then_some(solution)
    }
}
