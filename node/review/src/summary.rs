//! The table at the end of a run.

use crate::failure::format_failure;
use weighbridge_model::{Fit, Formula, Linear, Measurement, Outcome, Picos};
use weighbridge_results::Fitted;
use weighbridge_support::{render_text_table, to_single_line};
use weighbridge_weight_files::{PalletId, format_rejected_points, parse::is_max};

/// More benchmarks than this no longer fit on a screen, and get a row for each pallet.
const MAX_ROW_COUNT: usize = 40;

/// A table of the weights at their ranges' maximum, then each failure with its message.
pub fn format_summary(fitted: &[Fitted]) -> String {
    let mut lines = Vec::new();
    let table = if fitted.len() <= MAX_ROW_COUNT {
        lines.extend(fitted.iter().flat_map(format_warnings));
        let header = ["Benchmark", "Time", "±", "Reads", "Writes", "Proof (B)", "Notes"];
        render_text_table(
            &header,
            fitted.iter().map(|benchmark| format_benchmark_row(benchmark, fitted)),
            1..6,
        )
    } else {
        lines.extend(fitted.iter().flat_map(format_rejections));
        let header = ["Pallet", "Benchmarks", "Max time", "Max ±", "Max proof (B)", "Notes"];
        let pallets = PalletId::collect_distinct(fitted.iter().map(|fitted| fitted.entry.get_id()));
        render_text_table(
            &header,
            pallets.iter().map(|pallet| format_pallet_row(pallet, fitted)),
            1..5,
        )
    };
    lines.extend(format_failures(fitted.iter().map(|fitted| &fitted.entry.measurement)));
    let lines: String = lines.iter().map(|line| format!("{line}\n")).collect();
    format!("{table}\n{}{lines}", if lines.is_empty() { "" } else { "\n" })
}

/// A line for each of the measurements that failed.
pub fn format_failures<'a>(measurements: impl IntoIterator<Item = &'a Measurement>) -> Vec<String> {
    let line = |it: &Measurement| Some(format_failure(&it.benchmark, &it.find_failure()?));
    measurements.into_iter().filter_map(line).collect()
}

/// One benchmark's warnings and rejected points, each on a line that names it.
pub fn format_warnings(fitted: &Fitted) -> Vec<String> {
    let id = fitted.entry.get_id();
    let fit_warnings = fitted.fit.iter().flat_map(|fit| &fit.warnings);
    let warnings = fit_warnings.map(|warning| to_single_line(&format!("{id}: {warning}")));
    warnings.chain(format_rejections(fitted)).collect()
}

fn format_rejections(Fitted { entry, .. }: &Fitted) -> Vec<String> {
    let lines = format_rejected_points(&entry.measurement);
    lines.iter().map(|line| to_single_line(&format!("{}: {line}", entry.get_id()))).collect()
}

fn format_benchmark_row(fitted: &Fitted, all: &[Fitted]) -> Vec<String> {
    let id = fitted.entry.get_id();
    let is_ambiguous = all
        .iter()
        .map(|other| other.entry.get_id())
        .any(|other| other.pallet == id.pallet && other.instance != id.instance);
    let name = if is_ambiguous { id.to_string() } else { format!("{}::{}", id.pallet, id.name) };
    let values = match &fitted.fit {
        Some(fit) => {
            let Formula { time, reads, writes, proof } = &fit.formula;
            let count = |line| evaluate_at_maximum(fitted, line).to_string();
            [
                format_duration(evaluate_at_maximum(fitted, time)),
                format_percent(fit.get_relative_error()),
                count(reads),
                count(writes),
                count(proof),
            ]
        }
        None => Default::default(),
    };
    [name].into_iter().chain(values).chain([list_labels(fitted).join(", ")]).collect()
}

fn format_pallet_row(pallet: &PalletId, all: &[Fitted]) -> Vec<String> {
    let pallet_entries: Vec<&Fitted> =
        all.iter().filter(|fitted| pallet.contains_benchmark(fitted.entry.get_id())).collect();
    let fits = || pallet_entries.iter().filter_map(|&fitted| Some((fitted, fitted.fit.as_ref()?)));
    let find_max = |line: fn(&Fit) -> &Linear| {
        let maxima = fits().map(|(fitted, fit)| evaluate_at_maximum(fitted, line(fit)));
        maxima.filter(|&value| !is_max(value)).max().unwrap_or(0)
    };
    let mut labels: Vec<&str> =
        pallet_entries.iter().flat_map(|fitted| list_labels(fitted)).collect();
    labels.sort_unstable();
    let counted = labels.chunk_by(|a, b| a == b).map(|same| format!("{} {}", same.len(), same[0]));
    vec![
        pallet.to_string(),
        pallet_entries.len().to_string(),
        format_duration(find_max(|fit| &fit.formula.time)),
        format_percent(fits().map(|(_, fit)| fit.get_relative_error()).fold(0.0, f64::max)),
        find_max(|fit| &fit.formula.proof).to_string(),
        counted.collect::<Vec<_>>().join(", "),
    ]
}

fn list_labels(fitted: &Fitted) -> Vec<&'static str> {
    let measurement = &fitted.entry.measurement;
    let mut labels = match measurement.outcome {
        Outcome::Measured(_) if fitted.fit.is_some() => {
            let fit_warnings = fitted.fit.iter().flat_map(|fit| &fit.warnings);
            let mut labels: Vec<_> = fit_warnings.map(|warning| warning.get_label()).collect();
            labels.dedup();
            labels
        }
        Outcome::Skip => vec!["skipped"],
        Outcome::Weightless => vec!["weightless"],
        Outcome::Override { .. } => vec!["overridden"],
        Outcome::Measured(_) | Outcome::Failed(_) => return vec!["FAILED"],
    };
    labels.extend((!measurement.overrides.is_empty()).then_some("partly overridden"));
    labels.extend((!measurement.rejected_points.is_empty()).then_some("rejected points"));
    labels
}

fn evaluate_at_maximum(fitted: &Fitted, line: &Linear) -> u64 {
    let benchmark = &fitted.entry.measurement.benchmark;
    line.evaluate(benchmark.create_value_lookup(&benchmark.get_max_point()))
}

fn format_duration(picos: u64) -> String {
    if is_max(picos) { "Weight::MAX".into() } else { Picos(picos).to_string() }
}

fn format_percent(fraction: f64) -> String {
    format!("{:.1}%", fraction * 100.0)
}

#[cfg(test)]
mod tests {
    use super::*;
    use weighbridge_results::{Results, fixtures};

    #[test]
    fn a_few_benchmarks_get_a_row_each_and_a_failure_its_message() {
        let entries = vec![
            fixtures::create_linear_entry("pallet_a", "A", "send"),
            fixtures::create_failed_entry("pallet_a", "A", "stop"),
        ];
        let text = format_summary(&Results { entries }.fit_formulas());
        let row = text.lines().find(|line| line.contains("pallet_a::send")).unwrap();
        let cells: Vec<&str> = row.split_whitespace().collect();
        assert_eq!([cells[1], cells[2], cells[4], cells[5]], ["15.00", "µs", "10", "1"], "{text}");
        assert!(
            text.contains("FAILED pallet_a::stop (A) trapped at n = 10: out of range"),
            "{text}"
        );
    }

    #[test]
    fn rejected_points_are_listed_for_any_number_of_benchmarks() {
        for benchmark_count in [1, MAX_ROW_COUNT + 1] {
            let mut entries =
                vec![fixtures::create_linear_entry("pallet_a", "A", "send"); benchmark_count];
            entries[0] = fixtures::create_annotated_entry();
            let text = format_summary(&Results { entries }.fit_formulas());
            let expected = "pallet_a::annotated (A): Rejected [n = 4]: the benchmark trapped";
            assert!(text.contains(expected) && text.contains("rejected points"), "{text}");
        }
    }

    #[test]
    fn many_benchmarks_get_a_row_for_each_pallet() {
        let entries = (0..=MAX_ROW_COUNT)
            .map(|index| fixtures::create_linear_entry("pallet_a", "A", &format!("b{index}")));
        let text = format_summary(&Results { entries: entries.collect() }.fit_formulas());
        assert_eq!(text.lines().count(), 2, "{text}");
        assert!(text.contains("pallet_a (A)"), "{text}");
    }
}
