//! The options of the pallet workflows.

use crate::{runtime::RuntimeOptions, selection::Selection, workers::WorkerOptions};
use std::path::PathBuf;
use weighbridge_engine::Estimator;
use weighbridge_model::{Settings, proof::ProofOverrides};
use weighbridge_results::Provenance;

/// What to measure, how to fit it, and which files to write.
#[derive(Clone, Debug)]
pub struct PalletOptions {
    /// Must be set to measure without naming pallets in `selection`.
    pub all_pallets: bool,
    /// The benchmarks and their ranges.
    pub selection: Selection,
    /// The runtime to measure.
    pub runtime: RuntimeOptions,
    /// The sampling settings.
    pub settings: Settings,
    /// The worker processes.
    pub workers: WorkerOptions,
    /// The name of a built-in hardware profile, or the path of one.
    pub profile: String,
    /// Overrides the default or stored proof settings.
    pub proof_overrides: ProofOverrides,
    /// Overrides the default or stored estimator of time.
    pub estimator: Option<Estimator>,
    /// The files to write.
    pub output: OutputOptions,
}

/// The default writes no file.
#[derive(Clone, Debug, Default)]
pub struct OutputOptions {
    /// A directory for the weight files, or the file of one pallet.
    pub weight_path: Option<PathBuf>,
    /// The name of a built-in template, or a Handlebars file. `None` selects each pallet's default.
    pub template: Option<PathBuf>,
    /// A file whose text starts each weight file.
    pub header: Option<PathBuf>,
    /// If several pallets map to one file, writes the last instead of failing.
    pub unsafe_overwrite_results: bool,
    /// Permits replacing files that were written or edited by hand.
    pub overwrite_edited: bool,
    /// The pallets and benchmarks that may lose their weight.
    pub allow_weightless: Vec<String>,
    /// The path for the raw results.
    pub json_file: Option<PathBuf>,
    /// The path for a Markdown page about the host.
    pub hardware_page: Option<PathBuf>,
    /// The host name to write into the files.
    pub hostname_override: Option<String>,
}

impl PalletOptions {
    /// Records the options that apply to stored results as well as to new ones.
    pub(super) fn update_provenance(&self, provenance: &mut Provenance, keeps_host_name: bool) {
        provenance.fit.proof = self.proof_overrides.apply_to(&provenance.fit.proof);
        if let Some(estimator) = self.estimator {
            provenance.analysis = Some(estimator.get_name().into());
        }
        provenance.is_partial |= self.selection.is_partial();
        if let Some(name) = &self.output.hostname_override {
            provenance.override_host_name(name);
        }
        provenance.anonymize(keeps_host_name);
    }
}
