//! The options of every workflow that measures a constant weight.

use crate::{
    context::Context,
    error::{MeasurementError, Result},
    overwrite::create_file_guard,
    provenance::{create_provenance, reject_debug_build},
};
use serde_json::{Value, json};
use std::path::{Path, PathBuf};
use weighbridge_machine::{DEFAULT_PROFILE, Host, Profile};
use weighbridge_results::Provenance;
use weighbridge_support::check_writable;
use weighbridge_weight_files::{
    constants::{ConstantsTemplate, Metric, Rule},
    read_header,
};

/// Iteration counts. Each workflow has its own defaults.
#[derive(Clone, Copy, Debug, Default)]
pub struct Rounds {
    /// The number of warm-up iterations, whose samples are discarded.
    pub warmup: Option<u32>,
    /// The number of measured iterations.
    pub repeat: Option<u32>,
}

/// How samples become a weight, and where it is written.
#[derive(Clone, Debug)]
pub struct ConstantOptions {
    /// The output directory or file. Defaults to the current directory.
    pub weight_path: Option<PathBuf>,
    /// The statistic that becomes the weight.
    pub metric: Metric,
    /// The factor that is applied to the statistic.
    pub mul: f64,
    /// The nanoseconds that are added after `mul`.
    pub add: u64,
    /// A file whose text starts each weight file.
    pub header: Option<PathBuf>,
    /// A Handlebars file that replaces the built-in template.
    pub template_path: Option<PathBuf>,
    /// The name of a built-in hardware profile, or the path of one.
    pub profile: String,
    /// Replaces the host name in the files.
    pub hostname_override: Option<String>,
    /// Permits replacing files that were written or edited by hand.
    pub overwrite_edited: bool,
}

impl Default for ConstantOptions {
    fn default() -> Self {
        Self {
            weight_path: None,
            metric: Metric::default(),
            mul: 1.0,
            add: 0,
            header: None,
            template_path: None,
            profile: DEFAULT_PROFILE.into(),
            hostname_override: None,
            overwrite_edited: false,
        }
    }
}

impl ConstantOptions {
    /// Returns the rule that converts statistics to a weight.
    pub fn get_rule(&self) -> Rule {
        Rule { metric: self.metric, mul: self.mul, add: self.add }
    }

    /// Returns the SDK templates' `params.weight` or `params.weight_params`.
    pub fn to_template_variables(&self) -> Value {
        let mut variables = json!(self.get_rule());
        variables["weight_path"] = json!(self.weight_path.as_deref().map(Path::to_string_lossy));
        variables
    }

    /// Loads `template_path`, or else parses `built_in`.
    pub fn load_template(&self, built_in: &str) -> Result<ConstantsTemplate> {
        let header = self.header.as_deref().map(read_header).transpose()?.unwrap_or_default();
        Ok(ConstantsTemplate::load(built_in, self.template_path.as_deref(), header)?)
    }

    /// Returns the path for `file_name`, checked to be writable. With `is_only_file`, `weight_path`
    /// may name the file itself.
    pub fn resolve_output_path(&self, file_name: &str, is_only_file: bool) -> Result<PathBuf> {
        let weight_path = self.weight_path.as_deref().unwrap_or(Path::new("."));
        let path = if weight_path.is_dir() {
            weight_path.join(file_name)
        } else if is_only_file && weight_path.extension().is_some() {
            weight_path.into()
        } else {
            return Err(
                MeasurementError::WeightPathNotDirectory { path: weight_path.into() }.into()
            );
        };
        check_writable(&path)?;
        Ok(path)
    }

    /// Fails if one of `paths` was edited by hand, or if the embedded runtime would replace another
    /// runtime's file. Call it before measuring and again before writing.
    pub fn check_overwrite(&self, paths: &[PathBuf], is_embedded_runtime: bool) -> Result<()> {
        let guard = create_file_guard(self.overwrite_edited, is_embedded_runtime);
        Ok(guard.check_paths(paths, self.template_path.as_deref())?)
    }

    /// Returns the provenance of this run, without a runtime. Fails in a debug build.
    pub fn create_provenance(&self, context: &Context) -> Result<Provenance> {
        let profile = Profile::load(&self.profile)?;
        let mut provenance = create_provenance(&Host::detect(), Some(&profile), context);
        provenance.host_name = self.hostname_override.clone().unwrap_or(provenance.host_name);
        reject_debug_build(&provenance)?;
        Ok(provenance)
    }
}
