//! Derives a runtime's rules and exclusions from its existing weight files.

use super::existing_files::{WeightFile, find_pallet_file};
use crate::{
    config::{OutputConfig, PalletConfig, RuntimeConfig},
    project::LoadedProject,
};
use std::path::Path;
use weighbridge_weight_files::{PalletId, Template};

pub struct ConfigDraft {
    pub config: RuntimeConfig,
    /// One line for each decision that the user should review.
    pub notes: Vec<String>,
}

impl ConfigDraft {
    pub fn from_files(loaded: &LoadedProject, files: &[WeightFile]) -> Self {
        let mut draft = Self { config: loaded.project.config.clone(), notes: Vec::new() };
        let pallets =
            PalletId::collect_distinct(loaded.declared_benchmarks.iter().map(|it| &it.id));
        let pallet_files: Vec<_> =
            pallets.iter().map(|pallet| find_pallet_file(pallet, &pallets, files)).collect();
        let has_no_files = pallet_files.iter().all(Option::is_none);
        for (pallet, file) in pallets.iter().zip(&pallet_files) {
            let name = if pallet.has_sibling(&pallets) {
                pallet.instance.clone()
            } else {
                pallet.get_path()
            };
            let reason = match file {
                Some(file) if file.is_generated() => {
                    draft.add_output_rule(loaded, pallet, &pallets, file);
                    draft.match_functions(loaded, pallet, &name, file);
                    continue;
                }
                Some(file) => format!("{} was not generated", file.path.display()),
                None if has_no_files => continue,
                None => "it has no weight file".into(),
            };
            draft.notes.push(format!("Excluded {pallet}: {reason}"));
            draft.config.exclude.push(name);
        }
        let is_used =
            |file: &WeightFile| pallet_files.iter().flatten().any(|used| used.path == file.path);
        for file in files.iter().filter(|it| it.parse_pallet_name().is_some() && !is_used(it)) {
            let path = file.path.display();
            draft.notes.push(format!("{path} matches no pallet, and will be left alone"));
        }
        draft
    }

    /// Adds no rule if `file` has the default path and template.
    fn add_output_rule(
        &mut self,
        loaded: &LoadedProject,
        pallet: &PalletId,
        all_pallets: &[PalletId],
        file: &WeightFile,
    ) {
        let template = Template::infer_built_in(&file.text);
        let has_custom_path = file.path != Path::new(&pallet.get_file_name(all_pallets));
        let has_custom_template =
            loaded.project.get_default_template(pallet) != Path::new(template);
        if has_custom_path || has_custom_template {
            let output = OutputConfig {
                path: has_custom_path.then(|| self.config.weights.join(&file.path)),
                template: has_custom_template.then(|| template.into()),
                header: None,
            };
            self.config.pallets.push(PalletConfig {
                name: pallet.get_path(),
                instance: pallet.has_sibling(all_pallets).then(|| pallet.instance.clone()),
                outputs: Some(vec![output]),
                trie: None,
            });
        }
    }

    /// Selects the benchmarks that `file` has functions for: with any other set of functions, it
    /// would no longer implement its trait.
    fn match_functions(
        &mut self,
        loaded: &LoadedProject,
        pallet: &PalletId,
        pallet_name: &str,
        file: &WeightFile,
    ) {
        let (mut functions, path) = (file.list_function_names(), file.path.display());
        for benchmark in
            loaded.declared_benchmarks.iter().filter(|it| pallet.contains_benchmark(&it.id))
        {
            let full_name = format!("{pallet_name}::{}", benchmark.id.name);
            let has_function = functions.remove(benchmark.id.name.as_str());
            match (has_function, loaded.configured_benchmarks.contains(benchmark)) {
                (true, false) => self.config.extra.push(full_name),
                (false, true) => {
                    self.notes.push(format!("Excluded {full_name}: {path} has no such function"));
                    self.config.exclude.push(full_name);
                }
                _ => {}
            }
        }
        for function in functions {
            self.notes
                .push(format!("`{function}` in {path} has no benchmark, and will be dropped"));
        }
    }
}
