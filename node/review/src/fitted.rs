//! Weight functions from the formulas fitted to raw results.

use crate::failure::format_failure;
use weighbridge_model::{
    Counts, Fit, Linear, Outcome, Picos, PointResult, PovMode,
    proof::{StorageUse, summarize_storage},
    stats,
};
use weighbridge_results::{Entry, Fitted};
use weighbridge_support::to_single_line;
use weighbridge_weight_files::{
    PalletId, format_storage_name,
    parse::{Cost, File, Function, Measured, Parameter, SampledPoint, StorageAccess, Weights},
};

/// Enough to show a point's spread in a chart, and few enough for 1,000 benchmarks in one page.
const MAX_SAMPLE_COUNT: usize = 12;

/// One function for each benchmark that was not skipped. One that failed has [`Cost::Failed`].
pub fn collect_weights(fitted: &[Fitted]) -> Weights {
    let pallets = PalletId::collect_distinct(fitted.iter().map(|it| it.entry.get_id()));
    let names: Vec<String> = pallets.iter().map(|pallet| pallet.get_file_name(&pallets)).collect();
    let file = |(pallet, name): (&PalletId, &String)| {
        let entries = || fitted.iter().filter(|it| pallet.contains_benchmark(it.entry.get_id()));
        let newest = entries().map(|it| &it.entry.provenance).max_by_key(|run| &run.date);
        // Modules with equal names would not be paired, so a diff would miss their changes.
        let is_shared = names.iter().filter(|other| *other == name).count() > 1;
        let stem = name.trim_end_matches(".rs");
        File {
            module: if is_shared {
                format!("{:?} {:?}", pallet.pallet, pallet.instance)
            } else {
                stem.into()
            },
            pallet: Some(pallet.get_path()),
            cpu: newest.map(|run| run.cpu.clone()).filter(|cpu| !cpu.is_empty()),
            functions: entries().filter_map(convert_benchmark).collect(),
            ..File::default()
        }
    };
    let mut files: Vec<File> = pallets.iter().zip(&names).map(file).collect();
    files.sort_by(|a, b| a.module.cmp(&b.module));
    Weights { files }
}

fn convert_benchmark(Fitted { entry, fit }: &Fitted) -> Option<Function> {
    let benchmark = &entry.measurement.benchmark;
    let cost = match (fit, entry.measurement.find_failure()) {
        (Some(fit), _) => fit.formula.clone().into(),
        (None, Some(failure)) => Cost::Failed { reason: format_failure(benchmark, &failure) },
        (None, None) if entry.measurement.outcome == Outcome::Skip => return None,
        (None, None) => Cost::Failed {
            reason: "its stored points lack samples, counts or component values".into(),
        },
    };
    let parameters = benchmark.components.iter();
    let parameters =
        parameters.map(|c| Parameter { name: c.name.clone(), range: Some((c.low, c.high)) });
    Some(Function {
        name: benchmark.id.name.clone(),
        parameters: parameters.collect(),
        cost,
        measured: fit.as_ref().map(|fit| summarize_measurement(entry, fit)).unwrap_or_default(),
        is_generated: true,
    })
}

fn summarize_measurement(entry: &Entry, fit: &Fit) -> Measured {
    let measurement = &entry.measurement;
    let storage_uses = summarize_storage(
        measurement.iter_counts(),
        &measurement.benchmark,
        &measurement.storage,
        &entry.provenance.fit.proof,
    );
    let to_storage_access = |storage_use: &StorageUse| StorageAccess {
        name: to_single_line(&format_storage_name(&storage_use.target)).replace('`', ""),
        reads: storage_use.reads.into(),
        writes: storage_use.writes.into(),
    };
    let find_max = |count: fn(&Counts) -> u32| -> u64 {
        measurement.iter_counts().map(count).max().unwrap_or(0).into()
    };
    let is_proof_ignored = storage_uses.iter().any(|it| it.mode == PovMode::Ignored);
    let max_proof = Linear { base: find_max(|counts| counts.proof_size), ..Linear::default() };
    // The fastest sample bounds the time at the all-minimum point only if that point was timed.
    let lowest = measurement.benchmark.get_min_point();
    let is_lowest_timed = fit.times.iter().any(|time| time.point == lowest);
    let points = match &measurement.outcome {
        Outcome::Measured(points) => {
            points.iter().map(|point| summarize_point(point, fit)).collect()
        }
        _ => Vec::new(),
    };
    Measured {
        storage: storage_uses.iter().map(to_storage_access).collect(),
        accesses: (find_max(|counts| counts.reads), find_max(|counts| counts.writes)),
        proof: (!is_proof_ignored).then_some(max_proof),
        minimum_time: is_lowest_timed.then(|| Picos::from(fit.minimum_time).0),
        time_error: fit.time_error.clone(),
        uncertainty: (!fit.times.is_empty()).then(|| fit.get_relative_error()),
        warnings: fit.warnings.iter().map(|warning| to_single_line(&warning.to_string())).collect(),
        points,
    }
}

fn summarize_point(point: &PointResult, fit: &Fit) -> SampledPoint {
    let times: Vec<f64> = point.samples.iter().map(|sample| sample.time.0 as f64).collect();
    let times = stats::sort_values(&times);
    let sample_count = times.len().min(MAX_SAMPLE_COUNT);
    let rank = |index| times[index * (times.len() - 1) / (sample_count - 1).max(1)] as u64;
    let percentiles =
        [50.0, 90.0, 95.0, 99.0].map(|percent| stats::compute_percentile(&times, percent));
    SampledPoint {
        at: point.point.clone(),
        time: fit
            .times
            .iter()
            .find(|time| time.point == point.point)
            .map(|time| time.time.0 / 1_000),
        taken: times.len(),
        samples: (0..sample_count).map(rank).collect(),
        percentiles: percentiles.into_iter().flatten().map(|time| time.round() as u64).collect(),
        counts: point.counts.as_ref().map(|c| [c.reads, c.writes, c.proof_size]),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use weighbridge_results::{Results, fixtures};
    use weighbridge_weight_files::{
        Output, Rendered, Template,
        fixtures::parse_weights,
        parse::{Values, evaluate_linear},
    };

    fn get_only_function(weights: &Weights) -> &Function {
        assert_eq!(weights.iter_functions().count(), 1, "{weights:?}");
        &weights.files[0].functions[0]
    }

    #[test]
    fn results_and_the_file_rendered_from_them_agree() {
        let results =
            Results { entries: vec![fixtures::create_linear_entry("pallet_a", "A", "send")] };
        let (fitted, template) = (results.fit_formulas(), Template::load("runtime").unwrap());
        let pallet = PalletId::from_benchmark_id(results.entries[0].get_id());
        let output = Output { pallet, path: "a.rs".into(), template, header: String::new() };
        let Rendered::Text(text) = output.render(&fitted).unwrap() else { panic!("not rendered") };
        let from_file = parse_weights(&text);
        let from_results = collect_weights(&fitted);
        let [from_file, from_results] = [&from_file, &from_results].map(|weights| {
            let Function { parameters, cost, measured, .. } = get_only_function(weights);
            let at_maximum = Values::from([("n".into(), 10)]);
            let proof = measured.proof.as_ref().map(|proof| evaluate_linear(proof, &at_maximum));
            let counts = (&measured.storage, measured.accesses, proof);
            (parameters, cost, counts, measured.minimum_time, &measured.warnings)
        });
        assert_eq!(from_file, from_results);
    }

    #[test]
    fn a_stored_measurement_without_points_is_a_failure() {
        let entries =
            vec![fixtures::create_entry("pallet_a", "A", "send", Outcome::Measured(Vec::new()))];
        let weights = collect_weights(&Results { entries }.fit_formulas());
        assert!(matches!(get_only_function(&weights).cost, Cost::Failed { .. }));
    }

    #[test]
    fn results_give_their_formulas_and_failures() {
        let entries = vec![
            fixtures::create_linear_entry("pallet_a", "A", "send"),
            fixtures::create_failed_entry("pallet_a", "A", "stop"),
        ];
        let weights = collect_weights(&Results { entries }.fit_formulas());
        let [send, stop] = &weights.files[0].functions[..] else { panic!("{weights:?}") };
        assert_eq!(send.get_formula().unwrap().reads.slopes["n"], 1);
        assert_eq!(send.measured.accesses, (10, 1));
        assert_eq!(send.measured.points[4].percentiles, [15_000; 4]);
        assert!(matches!(&stop.cost, Cost::Failed { reason } if reason.contains("out of range")));
    }
}
