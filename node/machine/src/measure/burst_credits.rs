//! Recognises an AWS gp2 volume whose burst credits are exhausted.
//!
//! The constants are from the Amazon EC2 User Guide, "General Purpose SSD volumes".

use super::measurements::Measurements;
use crate::{Metric, host::BlockDevice, units::format_value};

const EBS_MODEL: &str = "Amazon Elastic Block Store";
const BASELINE_IOPS_PER_GIB: f64 = 3.0;
const MIN_BASELINE_IOPS: f64 = 100.0;
const BURST_IOPS: f64 = 3000.0;
const MAX_CREDITS: f64 = 5.4e6;

/// The maximum relative distance from the baseline at which a volume counts as throttled to it.
const BASELINE_TOLERANCE: f64 = 0.15;

/// Invalidates the disk scores if `devices` is one EBS volume that runs at its gp2 baseline.
///
/// A guest cannot read the volume's type or credit balance, so the rate is the only evidence.
pub(super) fn check_burst_credits(devices: &[BlockDevice], measured: &mut Measurements) {
    let [BlockDevice { model: Some(model), size: Some(size), .. }] = devices else { return };
    let scores = [Metric::DiskReadIops, Metric::DiskWriteIops].map(|m| measured.get_valid_score(m));
    let [Some(reads), Some(writes)] = scores else { return };
    let gibibytes = (*size >> 30) as f64;
    let baseline = MIN_BASELINE_IOPS.max(BASELINE_IOPS_PER_GIB * gibibytes);
    let can_burst = baseline * (1.0 + BASELINE_TOLERANCE) < BURST_IOPS;
    // The lower quartile covers credits that run out during the disk job.
    let throttled_iops = [reads.median + writes.median, reads.low + writes.low]
        .into_iter()
        .find(|iops| (iops / baseline - 1.0).abs() <= BASELINE_TOLERANCE);
    let Some(iops) = throttled_iops.filter(|_| can_burst && model == EBS_MODEL) else { return };
    let reason = format!(
        "this {gibibytes} GiB EBS volume ran at {} IOPS, the baseline of a gp2 volume whose burst \
         credits are spent; check `BurstBalance` in CloudWatch, then leave it idle (a full refill \
         takes {} h) or change it to gp3",
        format_value(iops),
        format_value(MAX_CREDITS / baseline / 3600.0),
    );
    let is_measured = |metric: &Metric| metric.is_disk() && measured.scores.contains_key(metric);
    let disk_metrics: Vec<Metric> = Metric::ALL.iter().copied().filter(is_measured).collect();
    measured.invalidate_scores(disk_metrics, &reason);
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Report, Verdict, fixtures};

    fn evaluate_volume(model: &str, gibibytes: u64, iops: f64) -> Report {
        let (model, size) = (Some(model.into()), Some(gibibytes << 30));
        fixtures::evaluate_c5a("c5a.2xlarge", |record| {
            record.measured.scores.extend([
                (Metric::DiskReadIops, fixtures::create_constant_score(iops * 0.75)),
                (Metric::DiskWriteIops, fixtures::create_constant_score(iops * 0.25)),
            ]);
            let device = BlockDevice { name: "nvme0n1".into(), model, size };
            check_burst_credits(&[device], &mut record.measured);
        })
    }

    #[test]
    fn spent_credits_are_named_instead_of_advising_a_faster_disk() {
        let report = evaluate_volume(EBS_MODEL, 100, 304.0);
        let text = report.to_string();
        assert_eq!(report.verdict, Verdict::Inconclusive);
        assert!(text.contains("ran at 304 IOPS") && text.contains("refill takes 5 h"), "{text}");
        assert!(text.contains("burst credits are spent") && !text.contains("faster disk"));
    }

    #[test]
    fn other_rates_and_devices_are_evaluated_as_measured() {
        assert_eq!(evaluate_volume(EBS_MODEL, 100, 2571.0).verdict, Verdict::Pass);
        assert_eq!(evaluate_volume(EBS_MODEL, 1000, 3000.0).verdict, Verdict::Pass);
        assert_eq!(evaluate_volume(EBS_MODEL, 100, 900.0).verdict, Verdict::Fail);
        assert_eq!(evaluate_volume("Example SSD", 100, 304.0).verdict, Verdict::Fail);
    }
}
