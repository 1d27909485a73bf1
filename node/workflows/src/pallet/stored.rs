//! Writes weight files from stored results, without a runtime.

use super::{
    options::PalletOptions,
    outputs::{CheckedOutputs, PalletReport},
};
use crate::{context::Context, error::Result, provenance::announce_run};
use std::path::Path;
use weighbridge_engine::{Catalog, DeclaredBenchmark};
use weighbridge_model::Benchmark;
use weighbridge_results::{Entry, Provenance, Results};
use weighbridge_support::platform::get_host_name;
use weighbridge_weight_files::{REFERENCE_RUNTIME, RunScope};

/// Fits the selected results in the file at `path`, and writes the outputs of `options`.
pub fn render_stored_results(
    path: &Path,
    options: &PalletOptions,
    context: &Context,
) -> Result<PalletReport> {
    let outputs = CheckedOutputs::new(&options.output)?;
    let mut entries = Results::read(path)?.entries;
    let to_declared = |entry: &Entry| DeclaredBenchmark {
        benchmark: entry.measurement.benchmark.clone(),
        extra: false,
    };
    let catalogue =
        Catalog { benchmarks: entries.iter().map(to_declared).collect(), storage: Vec::new() };
    let selected: Vec<Benchmark> =
        options.selection.filter_benchmarks(&catalogue, context)?.into_iter().cloned().collect();
    entries.retain(|entry| selected.contains(&entry.measurement.benchmark));

    // For results without a host name, a template gets this host's, as in frame-omni-bencher.
    let host_name = outputs.uses_host_name().then(get_host_name);
    let mut runs: Vec<&Provenance> = Vec::new();
    for Entry { provenance, .. } in &mut entries {
        if provenance.host_name.is_empty() && provenance.get_host_name_override().is_none() {
            provenance.host_name = host_name.clone().unwrap_or_default();
        }
        options.update_provenance(provenance, outputs.uses_host_name());
        if !runs.contains(&&*provenance) {
            runs.push(provenance);
        }
    }
    runs.dedup_by_key(|run| (&run.runtime, &run.hardware, run.is_partial, &run.build_profile));
    runs.iter().for_each(|run| announce_run(run, context));

    let listed: Vec<Benchmark> = catalogue.benchmarks.into_iter().map(|it| it.benchmark).collect();
    let retains_unlisted = runs.iter().any(|run| run.is_partial);
    let scope = RunScope { selected: &selected, listed: &listed, retains_unlisted };
    let is_embedded_runtime = runs.iter().any(|run| run.runtime.name == REFERENCE_RUNTIME);
    Ok(outputs.plan_files(&scope, runs, is_embedded_runtime)?.write_results(entries, context))
}
