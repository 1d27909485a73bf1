//! Measures a runtime's pallet benchmarks and writes their outputs.

use super::{
    breakdown::{TimeBreakdown, trace_breakdowns},
    list::load_stateless_catalogue,
    options::PalletOptions,
    outputs::{CheckedOutputs, PalletReport},
    resume::ResumableRun,
};
use crate::{
    benchmarking::Session,
    context::Context,
    error::{Result, SelectionError},
    provenance::announce_run,
    selection::Selection,
};
use std::path::Path;
use weighbridge_engine::{Runtime, Totals};
use weighbridge_machine::{Host, Profile, Record};
use weighbridge_results::{Entry, Provenance};
use weighbridge_support::write_atomically;
use weighbridge_weight_files::RunScope;

/// A completed measurement. The caller ends it with [`Self::remove_checkpoints`] once the results
/// are stored or printed, and otherwise with [`Self::save_measurements`].
pub struct PalletRun {
    /// The results, and the errors of writing them.
    pub report: PalletReport,
    /// The conditions of the measurement.
    pub provenance: Provenance,
    /// The workers' total times and log message count.
    pub totals: Totals,
    session: Session,
    resumable: ResumableRun,
}

impl PalletRun {
    /// Removes the checkpoints, so that an identical run measures again.
    pub fn remove_checkpoints(&mut self) {
        self.resumable.remove_checkpoints();
    }

    /// Saves the measurements in the cache, so that an identical run only writes the outputs.
    pub fn save_measurements(&mut self) -> Result<()> {
        let fitted = self.report.list_fitted();
        let measurements: Vec<_> = fitted.iter().map(|it| it.entry.measurement.clone()).collect();
        self.resumable.save_finished(&measurements)
    }

    /// Runs each measured benchmark again with tracing, to attribute its time.
    pub fn trace_breakdowns(&self) -> Result<Vec<TimeBreakdown>> {
        trace_breakdowns(&self.session, &self.report.list_fitted())
    }
}

/// Checks the outputs, measures the selected benchmarks, and writes the outputs. A failure to write
/// is returned in [`PalletReport::write_errors`], so that the measurements are not lost.
pub fn run_pallet_benchmarks(options: &PalletOptions, context: &Context) -> Result<PalletRun> {
    let PalletOptions { selection, settings, runtime, workers, .. } = options;
    let outputs = CheckedOutputs::new(&options.output)?;
    if !options.all_pallets && selection.pallets.is_empty() {
        return Err(SelectionError::NoPalletSelected.into());
    }
    let profile = Profile::load(&options.profile)?;
    let validate_names = |runtime: &Runtime| match load_stateless_catalogue(runtime)? {
        Some(catalogue) => selection.filter_benchmarks(&catalogue, context).map(drop),
        None => Ok(()),
    };
    let session = Session::open_validated(runtime, workers, validate_names, context)?;
    let selected = session.select_benchmarks(selection)?;
    let mut provenance = Provenance {
        low: selection.low.clone(),
        high: selection.high.clone(),
        ..session.create_provenance(settings, Some(&profile))
    };
    options.update_provenance(&mut provenance, outputs.uses_host_name());
    announce_run(&provenance, context);

    let select_all = Selection { extra: true, ignore_unknown_pov_mode: true, ..Default::default() };
    let listed = session.select_benchmarks(&select_all)?;
    let retains_unlisted = selection.has_benchmark_names();
    let scope = RunScope { selected: &selected, listed: &listed, retains_unlisted };
    let planned = outputs.plan_files(&scope, [&provenance], runtime.uses_embedded_runtime())?;

    let mut resumable = ResumableRun::new(&session, &selected, settings, &provenance);
    let (measurements, totals) = resumable.measure_benchmarks(&session, context)?;
    let to_entry =
        |measurement| Entry { measurement, fingerprint: None, provenance: provenance.clone() };
    let mut report =
        planned.write_results(measurements.into_iter().map(to_entry).collect(), context);
    if let Some(path) = &options.output.hardware_page {
        report.write_errors.extend(write_hardware_page(path, &session.host).err());
    }
    Ok(PalletRun { report, provenance, totals, session, resumable })
}

fn write_hardware_page(path: &Path, host: &Host) -> Result<()> {
    Ok(write_atomically(path, Record::with_listings(host.clone(), Path::new(".")).render_page()?)?)
}
