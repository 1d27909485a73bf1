//! Descriptive statistics, mostly robust to outliers.
//!
//! Each function accepts `values` in any order, and returns `None` if there are too few.

/// Turns a median absolute deviation into the standard deviation of normal noise: 1 / Φ⁻¹(3/4).
const MAD_TO_STANDARD_DEVIATION: f64 = 1.4826;

/// Ratio of the standard error of the median to that of the mean, for normal noise: √(π/2).
pub(crate) const MEDIAN_INEFFICIENCY: f64 = 1.2533;

/// The values in ascending order.
pub fn sort_values(values: &[f64]) -> Vec<f64> {
    let mut sorted = values.to_vec();
    sorted.sort_by(f64::total_cmp);
    sorted
}

/// The `percent` percentile, linearly interpolated between the two closest ranks.
pub fn compute_percentile(values: &[f64], percent: f64) -> Option<f64> {
    let last = values.len().checked_sub(1)?;
    let sorted = sort_values(values);
    let rank = (percent / 100.0).clamp(0.0, 1.0) * last as f64;
    let (below, above) = (sorted[rank.floor() as usize], sorted[rank.ceil() as usize]);
    Some(below + (above - below) * rank.fract())
}

/// The 50th percentile.
pub fn compute_median(values: &[f64]) -> Option<f64> {
    compute_percentile(values, 50.0)
}

/// The arithmetic mean.
pub fn compute_mean(values: &[f64]) -> Option<f64> {
    (!values.is_empty()).then(|| values.iter().sum::<f64>() / values.len() as f64)
}

/// The sample standard deviation of two or more values. It is sensitive to outliers.
pub fn compute_standard_deviation(values: &[f64]) -> Option<f64> {
    let mean = compute_mean(values)?;
    let squares: f64 = values.iter().map(|value| (value - mean) * (value - mean)).sum();
    (values.len() > 1).then(|| (squares / (values.len() - 1) as f64).sqrt())
}

/// The median absolute deviation, scaled to estimate the standard deviation.
pub fn compute_scaled_mad(values: &[f64]) -> Option<f64> {
    let center = compute_median(values)?;
    let deviations: Vec<f64> = values.iter().map(|value| (value - center).abs()).collect();
    Some(compute_median(&deviations)? * MAD_TO_STANDARD_DEVIATION)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn percentiles_interpolate() {
        let values = [40.0, 10.0, 30.0, 20.0];
        assert_eq!(compute_percentile(&values, 0.0), Some(10.0));
        assert_eq!(compute_median(&values), Some(25.0));
        assert_eq!(compute_percentile(&values, 75.0), Some(32.5));
        assert_eq!(compute_percentile(&values, 100.0), Some(40.0));
    }

    #[test]
    fn an_outlier_changes_the_standard_deviation_but_not_the_mad() {
        let (without_outlier, with_outlier) =
            ([8.0, 9.0, 10.0, 11.0, 12.0], [8.0, 9.0, 10.0, 11.0, 1e6]);
        assert_eq!(compute_scaled_mad(&without_outlier), compute_scaled_mad(&with_outlier));
        assert_eq!(compute_standard_deviation(&without_outlier), Some(2.5f64.sqrt()));
        assert!(compute_standard_deviation(&with_outlier) > Some(1e5));
    }

    #[test]
    fn too_few_values_return_none() {
        assert_eq!(compute_median(&[]), None);
        assert_eq!(compute_mean(&[]), None);
        assert_eq!(compute_standard_deviation(&[1.0]), None);
    }
}
