//! Resolves the config's rules to each pallet's output files and trie settings.

use super::{loaded::LoadedProject, settings::Project};
use crate::{
    config::{OutputConfig, PalletConfig},
    error::{ProjectError, Result},
    names::{check_known, format_suggestion, is_same_name},
};
use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};
use weighbridge_model::{FitSettings, proof::ProofSettings};
use weighbridge_weight_files::{Output, PalletId, Plan, Template, read_header};

impl PalletConfig {
    fn applies_to(&self, pallet: &PalletId) -> bool {
        is_same_name(&self.name, &pallet.pallet)
            && self
                .instance
                .as_ref()
                .is_none_or(|instance| is_same_name(instance, &pallet.instance))
    }
}

impl Project {
    /// The pallet's rule, then its instance's, which takes precedence.
    fn list_rules(&self, pallet: &PalletId) -> Vec<&PalletConfig> {
        let mut rules: Vec<_> =
            self.config.pallets.iter().filter(|rule| rule.applies_to(pallet)).collect();
        rules.sort_by_key(|rule| rule.instance.is_some());
        rules
    }

    /// The runtime's trie settings, overridden by the rules for `pallet`.
    pub fn get_fit_settings(&self, pallet: &PalletId) -> FitSettings {
        let rules = self.list_rules(pallet);
        let tries = self.config.trie.iter().chain(rules.iter().flat_map(|rule| &rule.trie));
        FitSettings {
            proof: tries.fold(ProofSettings::default(), |proof, trie| trie.apply_to(&proof)),
        }
    }

    /// The template of an output that names none.
    pub fn get_default_template(&self, pallet: &PalletId) -> &Path {
        Template::get_default_name(pallet, self.config.template.as_deref())
    }

    fn check_rules(&self, pallets: &[PalletId]) -> Result<()> {
        let paths: Vec<String> = pallets.iter().map(PalletId::get_path).collect();
        for rule in &self.config.pallets {
            check_known("pallet", &rule.name, &paths)?;
            if let Some(instance) = &rule.instance {
                let matching =
                    pallets.iter().filter(|pallet| is_same_name(&rule.name, &pallet.pallet));
                let instances: Vec<String> =
                    matching.map(|pallet| pallet.instance.clone()).collect();
                if !instances.iter().any(|known| is_same_name(instance, known)) {
                    let suggestion =
                        format_suggestion(instance, instances.iter().map(String::as_str));
                    let (pallet, instance) = (rule.name.clone(), instance.clone());
                    return Err(
                        ProjectError::UnknownInstance { pallet, instance, suggestion }.into()
                    );
                }
            }
        }
        for pallet in pallets {
            let rules = self.list_rules(pallet);
            let are_distinct =
                rules.is_sorted_by(|a, b| a.instance.is_none() && b.instance.is_some());
            if !are_distinct {
                return Err(ProjectError::DuplicateRule { pallet: pallet.to_string() }.into());
            }
        }
        Ok(())
    }
}

impl LoadedProject {
    /// The output files of the configured benchmarks.
    pub fn create_plan(&self) -> Result<Plan> {
        let (project, benchmarks) = (&self.project, &self.configured_benchmarks);
        // Includes excluded pallets, so that excluding one instance does not rename another's file.
        let all_pallets =
            PalletId::collect_distinct(self.declared_benchmarks.iter().map(|it| &it.id));
        project
            .check_rules(&all_pallets)
            .map_err(ProjectError::in_setting("[[runtime.pallet]]"))?;

        let mut templates: BTreeMap<PathBuf, Template> = BTreeMap::new();
        let mut outputs = Vec::new();
        let default_outputs = vec![OutputConfig::default()];
        for pallet in PalletId::collect_distinct(benchmarks.iter().map(|benchmark| &benchmark.id)) {
            let configured = project
                .list_rules(&pallet)
                .into_iter()
                .rev()
                .find_map(|rule| rule.outputs.as_ref());
            for output in configured.unwrap_or(&default_outputs) {
                let name =
                    output.template.as_deref().unwrap_or(project.get_default_template(&pallet));
                if !templates.contains_key(name) {
                    templates.insert(name.into(), Template::load_in(&project.directory, name)?);
                }
                let header = output.header.as_ref().or(project.config.header.as_ref());
                let header =
                    header.map(|path| read_header(&project.directory.join(path))).transpose()?;
                outputs.push(Output {
                    path: match &output.path {
                        Some(path) => project.directory.join(path),
                        None => {
                            project.get_weights_directory().join(pallet.get_file_name(&all_pallets))
                        }
                    },
                    pallet: pallet.clone(),
                    template: templates[name].clone(),
                    header: header.unwrap_or_default(),
                });
            }
        }
        Ok(Plan::new(outputs, benchmarks, false)?)
    }
}
