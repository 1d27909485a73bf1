//! Writes results and weight files, and reviews them: the last step of `regenerate` and `merge`.

use super::{
    collected::CollectedResults,
    modules::{add_module_files, list_orphaned_files},
    render::{RenderedFiles, merge_with_stored, read_existing_text},
    review::{RuntimeReview, format_code_block},
    target::Target,
};
use crate::{
    context::Context,
    error::{ProjectError, Result},
    lock::DirectoryLock,
    names::check_all_known,
    overwrite::{create_file_guard, find_unaccepted_weights},
    project::Project,
};
use std::path::PathBuf;
use weighbridge_machine::Record;
use weighbridge_results::{CompatibilityRows, Provenance, to_json};
use weighbridge_review::{
    check::Check,
    diff::{self, Diff},
    format_failures, format_warnings,
};
use weighbridge_support::{
    check_creatable, check_writable, create_parent_directory, remove_temporary_files,
    write_all_atomically, write_atomically,
};
use weighbridge_weight_files::{LostWeight, parse::Weights};

const HARDWARE_PAGE_FILE: &str = "hardware.md";
const HARDWARE_RECORD_FILE: &str = "hardware.toml";

/// Which files may be written.
#[derive(Clone, Debug, Default)]
pub struct PublishOptions {
    /// Write no weights and no results.
    pub dry_run: bool,
    /// Replace weight files that were written or edited by hand.
    pub overwrite_edited: bool,
    /// The pallets or benchmarks that may lose their weight, in addition to the config's.
    pub allow_weightless: Vec<String>,
    /// Receives the reviews as Markdown.
    pub markdown_path: Option<PathBuf>,
}

impl PublishOptions {
    /// Checks that every file can and may be written, and locks the output directories unless this
    /// is a dry run.
    pub(crate) fn prepare_outputs(
        &self,
        targets: &mut [Target],
        context: &Context,
    ) -> Result<Option<DirectoryLock>> {
        self.markdown_path.as_deref().map(check_writable).transpose()?;
        let declared = targets.iter().flat_map(|target| &target.loaded.declared_benchmarks);
        check_all_known(&self.allow_weightless, &declared.cloned().collect::<Vec<_>>())
            .map_err(ProjectError::in_setting("--allow-weightless"))?;
        if self.dry_run {
            return Ok(None);
        }
        targets.iter().try_for_each(|target| self.check_overwrite(target))?;
        let projects = targets.iter().map(Target::get_project);
        for directory in projects.clone().map(Project::get_weights_directory) {
            if !directory.exists() {
                context.warn(format_args!(
                    "creating {}; check `weights` if yours are elsewhere",
                    directory.display()
                ));
            }
        }
        let lock = DirectoryLock::acquire(
            projects.flat_map(|it| [it.get_weights_directory(), it.get_results_directory()]),
        )?;
        for target in targets {
            // Another run may have replaced them before the lock was acquired.
            target.stored = target.get_project().read_stored_results()?;
            for path in target.list_weight_paths().chain([target.get_project().get_results_path()])
            {
                check_creatable(&path)?;
                remove_temporary_files(&path);
            }
        }
        Ok(Some(lock))
    }

    fn check_overwrite(&self, target: &Target) -> Result<()> {
        let mut guard = create_file_guard(self.overwrite_edited, target.loaded.blob_path.is_none());
        guard.check_results(&target.get_project().get_results_path(), &target.stored)?;
        guard.owns_unattributed_files = !target.stored.entries.is_empty();
        guard.check_outputs(target.list_outputs(), &target.selected_benchmarks)?;
        Ok(guard.check_paths(target.list_constant_paths(), None)?)
    }

    /// Writes the weight files, modules, results and hardware page of `target`: all or none.
    pub(crate) fn publish_results(
        &self,
        target: &Target,
        collected: CollectedResults,
    ) -> Result<RuntimeReview> {
        let CollectedResults { entries, run, record, constants } = collected;
        let (project, stored) = (target.get_project(), &target.stored);
        let has_new_measurements = !constants.is_empty()
            || entries.iter().any(|entry| stored.get(entry.get_id()) != Some(entry));
        let accepted = [&project.config.allow_weightless[..], &self.allow_weightless].concat();
        let lost = find_unaccepted_weights(&accepted, &entries, target.plan.get_outputs(), stored);
        let results = merge_with_stored(target, entries, &lost);
        let fitted = results.fit_formulas();
        let RenderedFiles { mut texts, mut notes, old_files, new_files } =
            RenderedFiles::new(target, &fitted, &lost, &constants)?;

        let selected = fitted.iter().filter(|it| target.is_pallet_selected(it.entry.get_id()));
        let mut failures = format_failures(selected.clone().map(|it| &it.entry.measurement));
        failures.extend(lost.iter().map(LostWeight::to_string));
        notes.extend_from_slice(&failures);
        notes.extend(selected.flat_map(format_warnings).map(|line| format!("warning: {line}")));
        notes.extend(add_module_files(target, &mut texts));
        notes.extend(list_orphaned_files(target, &texts));

        texts.insert(project.get_results_path(), to_json(&fitted, CompatibilityRows::Medians));
        if !constants.is_empty() {
            texts.extend([constants.render_record(project)?]);
        }
        let directory = project.get_results_directory();
        if has_new_measurements || !directory.join(HARDWARE_PAGE_FILE).exists() {
            texts.insert(directory.join(HARDWARE_PAGE_FILE), render_hardware_page(&record, &run)?);
            texts.insert(directory.join(HARDWARE_RECORD_FILE), record.to_toml());
        }
        // Compared as decoded text, so that a checkout with other line endings is not rewritten.
        texts.retain(|path, text| read_existing_text(path).ok().flatten().as_ref() != Some(text));
        if !self.dry_run {
            // A file may have been edited during the measurement.
            self.check_overwrite(target)?;
            texts.keys().try_for_each(|path| create_parent_directory(path))?;
            write_all_atomically(
                texts.iter().map(|(path, text)| (path.as_path(), text.as_bytes())),
            )?;
        }

        let (old, new) = (Weights::from_texts(old_files), Weights::from_texts(new_files));
        let diff_options = diff::Options { db: target.limits.db, ..Default::default() };
        Ok(RuntimeReview {
            runtime_name: target.get_name().into(),
            changed_paths: texts.into_keys().collect(),
            diff: Diff::new(&old, &new, &diff_options),
            check: Check::new(&new, Some(&target.limits)),
            notes,
            has_failures: !failures.is_empty(),
        })
    }

    /// Does nothing without a `markdown_path`.
    pub(crate) fn write_markdown(&self, reviews: &[RuntimeReview]) -> Result<()> {
        if let Some(path) = &self.markdown_path {
            let sections: Vec<String> = reviews.iter().map(RuntimeReview::to_markdown).collect();
            write_atomically(path, sections.join("\n"))?;
        }
        Ok(())
    }
}

fn render_hardware_page(record: &Record, run: &Provenance) -> Result<String> {
    let warning = run.hardware.as_ref().filter(|check| !check.mismatches.is_empty()).map(|check| {
        let details = format_code_block(&format!("This machine {check}."));
        format!("**Weights measured here may under-charge on the baseline.**\n\n{details}\n")
    });
    Ok(warning.unwrap_or_default() + &record.render_page()?)
}
