//! Checks the outputs of a run before it measures, and writes them afterwards.

use super::options::OutputOptions;
use crate::{
    context::Context,
    error::{Error, Result, SelectionError},
    fitting::fit_entries,
    names::check_all_known,
    overwrite::{create_file_guard, find_unaccepted_weights},
    provenance::reject_debug_build,
};
use weighbridge_model::{Benchmark, Fit};
use weighbridge_results::{CompatibilityRows, Entry, Fitted, Provenance, Results, to_json};
use weighbridge_support::{check_writable, write_atomically};
use weighbridge_weight_files::{FileGuard, LostWeight, Plan, RunScope, Template, read_header};

/// The results of the selected benchmarks, after an attempt to write every output.
#[derive(Debug)]
#[must_use = "`write_errors` must be checked"]
pub struct PalletReport {
    entries: Vec<Entry>,
    /// The fit of each of `entries`.
    fits: Vec<Option<Fit>>,
    /// The weights whose loss the options do not accept. Their files were not replaced.
    pub lost_weights: Vec<LostWeight>,
    /// One error for each output that could not be written.
    pub write_errors: Vec<Error>,
}

impl PalletReport {
    /// Returns each benchmark's measurement with its fit.
    pub fn list_fitted(&self) -> Vec<Fitted<'_>> {
        let pairs = self.entries.iter().zip(&self.fits);
        pairs.map(|(entry, fit)| Fitted { entry, fit: fit.clone() }).collect()
    }
}

/// The outputs, checked before a runtime is loaded.
pub struct CheckedOutputs<'a> {
    options: &'a OutputOptions,
    /// `None` selects each pallet's default.
    template: Option<Template>,
    header: String,
}

/// The outputs, checked against the selected benchmarks and the existing files.
pub struct PlannedOutputs<'a> {
    options: &'a OutputOptions,
    plan: Option<Plan>,
    guard: FileGuard,
    benchmarks: &'a [Benchmark],
}

impl<'a> CheckedOutputs<'a> {
    pub fn new(options: &'a OutputOptions) -> Result<Self> {
        for path in options.json_file.iter().chain(&options.hardware_page) {
            check_writable(path)?;
        }
        let header = options.header.as_deref().map(read_header).transpose()?.unwrap_or_default();
        let template = options.template.as_ref().map(Template::load).transpose()?;
        Ok(Self { options, template, header })
    }

    pub fn uses_host_name(&self) -> bool {
        self.template.as_ref().is_some_and(Template::uses_host_name)
    }

    pub fn plan_files<'p>(
        &self,
        scope: &RunScope<'a>,
        provenances: impl IntoIterator<Item = &'p Provenance>,
        is_embedded_runtime: bool,
    ) -> Result<PlannedOutputs<'a>> {
        let (options, benchmarks) = (self.options, scope.selected);
        check_all_known(&options.allow_weightless, scope.listed)
            .map_err(|cause| SelectionError::InvalidWeightlessName { cause: cause.into() })?;
        let guard = create_file_guard(options.overwrite_edited, is_embedded_runtime);
        if let Some(path) =
            options.json_file.as_ref().filter(|it| is_embedded_runtime && it.is_file())
            && let Ok(results) = Results::read(path)
        {
            guard.check_results(path, &results)?;
        }
        let mut planned = PlannedOutputs { options, plan: None, guard, benchmarks };
        if let Some(path) = &options.weight_path {
            provenances.into_iter().try_for_each(reject_debug_build)?;
            let (template, overwrite) = (self.template.as_ref(), options.unsafe_overwrite_results);
            let mut plan = Plan::for_output(path, template, &self.header, benchmarks, overwrite)?;
            guard.check_outputs(plan.get_outputs(), benchmarks)?;
            plan.retain_unselected(scope, template.is_none())?;
            planned.plan = Some(plan);
        }
        Ok(planned)
    }
}

impl PlannedOutputs<'_> {
    /// Fits `entries`, and attempts every output even if one fails.
    pub fn write_results(&self, entries: Vec<Entry>, context: &Context) -> PalletReport {
        let fitted = fit_entries(&entries, context);
        let mut write_errors: Vec<Error> = Vec::new();
        // Written first, because the weight files can be rendered again from it.
        if let Some(path) = &self.options.json_file {
            let result = write_atomically(path, to_json(&fitted, CompatibilityRows::EverySample));
            write_errors.extend(result.err().map(Into::into));
        }
        let outputs = self.plan.as_ref().map(Plan::get_outputs).unwrap_or_default();
        let accepted_names = &self.options.allow_weightless;
        let lost_weights =
            find_unaccepted_weights(accepted_names, &entries, outputs, &Results::default());
        if let Some(plan) = &self.plan {
            // Checked again: a file may have been edited during the measurement.
            let checked = self.guard.check_outputs(outputs, self.benchmarks);
            match checked.and_then(|()| plan.write(&fitted, &lost_weights)) {
                Ok(lines) => lines.iter().for_each(|line| context.report_status(line)),
                Err(error) => write_errors.push(error.into()),
            }
        }
        let fits = fitted.into_iter().map(|fitted| fitted.fit).collect();
        PalletReport { entries, fits, lost_weights, write_errors }
    }
}
