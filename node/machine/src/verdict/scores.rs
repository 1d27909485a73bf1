//! The rows that were timed. Their whole spread must be on one side of the threshold.

use super::{Evaluator, Row, Verdict};
use crate::{Metric, Score, Sustained, units::format_value};
use std::time::Duration;

pub(super) fn compare_with_threshold(score: &Score, threshold: f64) -> Verdict {
    match (score.low >= threshold, score.high >= threshold) {
        (true, _) => Verdict::Pass,
        (false, true) => Verdict::Inconclusive,
        (false, false) => Verdict::Fail,
    }
}

fn get_advice(metric: Metric) -> &'static str {
    match metric {
        Metric::Blake2Parallel | Metric::SysbenchCpu8 => {
            "give the node more physical cores of its own, with no CPU quota"
        }
        Metric::MemoryCopy | Metric::SysbenchMemory1 | Metric::SysbenchMemory8 => {
            "use faster memory, with every channel filled"
        }
        _ if metric.is_disk() => {
            "use a faster disk: local NVMe, or a volume with more IOPS and throughput"
        }
        _ => "use a processor with faster cores, and the `performance` governor",
    }
}

impl Evaluator<'_> {
    /// A row for each score that was measured or is required.
    pub(super) fn evaluate_scores(&self) -> Vec<(Metric, Row)> {
        let fallback_scores = self.profile.get_fallback_scores();
        let row = |metric: Metric| {
            let row = match (self.profile.scores.get(&metric), fallback_scores.get(&metric)) {
                (Some(threshold), _) if threshold.validator_only && !self.rules.is_validator => {
                    self.evaluate_score(metric, None).with_requirement("validators only")
                }
                (Some(threshold), _) => self.evaluate_score(metric, Some(threshold.value)),
                (None, Some(_)) if self.is_evaluated_by_clock() => {
                    self.evaluate_score(metric, None).with_requirement("not recorded")
                }
                (None, Some(&value)) => self.evaluate_fallback_score(metric, value),
                (None, None) => self.evaluate_score(metric, None),
            };
            (row.score.is_some() || row.required.is_some()).then_some((metric, row))
        };
        Metric::ALL.iter().copied().filter_map(row).collect()
    }

    fn evaluate_score(&self, metric: Metric, required: Option<f64>) -> Row {
        let measured = &self.record.measured;
        let threads = if required.is_some() {
            self.profile.get_hash_thread_count()
        } else {
            measured.hash_threads
        };
        let score = measured.get_comparable_score(metric, threads).copied();
        let (label, median) = (metric.format_label(threads), score.map(|score| score.median));
        let mut row = Row {
            score,
            ..Row::from_number(metric.get_key(), &label, median, required, |v| {
                metric.format_value(v)
            })
        };
        if score.is_none() {
            let is_invalid =
                measured.scores.contains_key(&metric) && measured.warnings.contains_key(&metric);
            row.measured = if is_invalid { "invalid" } else { "not measured" }.into();
        }
        let Some(required) = required else { return row };
        match (
            score.map(|s| compare_with_threshold(&s, self.rules.compute_threshold(required))),
            measured.warnings.get(&metric),
        ) {
            (Some(verdict), _) => self.apply_verdict(row, verdict, get_advice(metric)),
            (None, Some(invalid_reason)) => row.with_verdict(Verdict::Inconclusive, invalid_reason),
            (None, None) => {
                let advice = match metric {
                    Metric::Blake2Parallel => format!("measure with --hash-threads {threads}"),
                    _ if metric.is_sysbench() => "measure with --sysbench".into(),
                    _ => "measure it with `hardware record`".into(),
                };
                row.with_verdict(Verdict::Inconclusive, &advice)
            }
        }
    }

    /// The SDK's value is probably above the baseline's, so a lower score is inconclusive.
    fn evaluate_fallback_score(&self, metric: Metric, value: f64) -> Row {
        let row = self
            .evaluate_score(metric, Some(value))
            .with_requirement(format!("{} (SDK)", metric.format_value(value)));
        if row.verdict != Some(Verdict::Fail) {
            return row;
        }
        let advice = "below the SDK's score; pass a `hardware record` of the baseline as --profile \
                      for a conclusive result";
        row.with_verdict(Verdict::Inconclusive, advice)
    }

    pub(super) fn evaluate_sustained(&self) -> Option<Row> {
        let Sustained { seconds, initial_throughput, slowest_from_second, slowest } =
            self.record.measured.sustained.as_ref()?;
        let time =
            |seconds: f64| humantime::format_duration(Duration::from_secs(seconds.round() as u64));
        let to_percent = |throughput: f64| throughput / initial_throughput * 100.0;
        let score = Score {
            median: to_percent(slowest.median),
            low: to_percent(slowest.low),
            high: to_percent(slowest.high),
            ..*slowest
        };
        let required = Sustained::MIN_THROUGHPUT_RATIO * 100.0;
        let label = format!("Throughput sustained over {}", time(*seconds));
        let row = Row::from_number("sustained", &label, Some(score.median), Some(required), |v| {
            format!("{}%", format_value(v))
        });
        let advice = format!(
            "it was slowest from {}; replace a burstable instance, and check cooling and \
             other guests",
            time(*slowest_from_second)
        );
        let verdict = compare_with_threshold(&score, required);
        Some(self.apply_verdict(Row { score: Some(score), ..row }, verdict, &advice))
    }
}
