//! Finds the benchmarks and files that differ from the stored results. Works on any machine.

use crate::{
    context::Context,
    error::{RegenerateError, Result},
    project::ProjectOptions,
    regenerate::{
        constants::list_stale_parts,
        file_comparison::compare_file,
        modules::add_module_files,
        render::{normalize_entries, render_outputs},
        staleness::{Staleness, find_staleness},
        target::Target,
    },
};
use std::collections::BTreeMap;
use weighbridge_results::Results;
use weighbridge_weight_files::Rendered;

/// One runtime's result of [`find_stale_weights`].
#[derive(Clone, Debug)]
pub struct StaleReport {
    /// The runtime's name in the config.
    pub runtime_name: String,
    /// The number of configured benchmarks.
    pub benchmark_count: usize,
    /// One line for each stale benchmark, with the reason.
    pub stale_benchmarks: Vec<String>,
    /// One line for each stale file or constant, with the reason.
    pub stale_files: Vec<String>,
}

impl StaleReport {
    /// Whether no benchmark and no file is stale.
    pub fn is_up_to_date(&self) -> bool {
        self.stale_benchmarks.is_empty() && self.stale_files.is_empty()
    }
}

/// Compares each runtime and its files with its stored results.
pub fn find_stale_weights(options: &ProjectOptions, context: &Context) -> Result<Vec<StaleReport>> {
    let mut reports = Vec::new();
    for project in options.read_projects()? {
        let path = project.get_results_path();
        if !path.exists() {
            return Err(RegenerateError::MissingResults { path }.into());
        }
        for target in Target::load_all(vec![project], &[], &Default::default(), context)? {
            reports.push(StaleReport {
                runtime_name: target.get_name().into(),
                benchmark_count: target.selected_benchmarks.len(),
                stale_benchmarks: list_stale_benchmarks(&target)?,
                stale_files: [list_stale_files(&target)?, list_stale_parts(&target)?].concat(),
            });
        }
    }
    Ok(reports)
}

fn list_stale_benchmarks(target: &Target) -> Result<Vec<String>> {
    let reasons = find_staleness(target, &Vec::from_iter(&target.selected_benchmarks))?;
    let changed = target
        .selected_benchmarks
        .iter()
        .zip(reasons)
        .filter_map(|(it, reason)| Some((&it.id, reason?)));
    let stored_ids = target.stored.entries.iter().map(|entry| entry.get_id());
    let removed = stored_ids.filter(|id| target.selected_benchmarks.iter().all(|it| it.id != **id));
    let findings = changed.chain(removed.map(|id| (id, Staleness::Removed)));
    Ok(findings.map(|(id, reason)| format!("{id}: {reason}")).collect())
}

/// Compares each pallet's files and each `mod.rs` with what the stored results render.
fn list_stale_files(target: &Target) -> Result<Vec<String>> {
    let stored =
        target.selected_benchmarks.iter().filter_map(|benchmark| target.stored.get(&benchmark.id));
    let mut results = Results { entries: stored.cloned().collect() };
    normalize_entries(target, &mut results.entries);
    let mut expected = BTreeMap::new();
    for (output, rendered) in render_outputs(target.list_outputs(), &results.fit_formulas())? {
        if let Rendered::Text(text) = rendered {
            expected.insert(output.path.clone(), text);
        }
    }
    // The constants are modules too, but their texts are compared with constants.json.
    let constant_paths = target.list_constant_paths();
    expected.extend(constant_paths.iter().map(|path| (path.clone(), String::new())));
    let missing_declarations = add_module_files(target, &mut expected);
    expected.retain(|path, _| !constant_paths.contains(path));

    let mut lines = Vec::new();
    for (path, text) in &expected {
        lines.extend(compare_file(path, text)?);
    }
    Ok([lines, missing_declarations].concat())
}
