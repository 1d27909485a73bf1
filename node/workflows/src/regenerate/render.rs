//! Renders results as the texts of a target's files, and writes nothing.

use super::{constants::MeasuredConstants, target::Target};
use crate::error::Result;
use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};
use weighbridge_results::{Entry, Fitted, Results};
use weighbridge_support::read_text;
use weighbridge_weight_files::{
    LostWeight, Output, PalletId, Plan, Rendered,
    checksum::{Author, append_checksum, detect_author},
    parse::{FILE_LIMIT, is_rust},
};

/// A target's weight files.
#[derive(Default)]
pub struct RenderedFiles {
    pub texts: BTreeMap<PathBuf, String>,
    /// One line for each output that is skipped.
    pub notes: Vec<String>,
    /// The old files of the diff: each file's path relative to the weights directory, and its text.
    pub old_files: Vec<(String, String)>,
    /// The same for the new files.
    pub new_files: Vec<(String, String)>,
}

impl RenderedFiles {
    pub fn new(
        target: &Target,
        fitted: &[Fitted],
        lost_weights: &[LostWeight],
        constants: &MeasuredConstants,
    ) -> Result<Self> {
        let (mut files, mut reviewed_pallets) = (Self::default(), Vec::new());
        for (output, rendered) in render_outputs(target.list_outputs(), fitted)? {
            let rendered = output.reject_lost_weights(rendered, lost_weights);
            files.notes.extend(output.describe_unwritten(&rendered));
            let Rendered::Text(text) = rendered else { continue };
            // All outputs of a pallet contain the same formulas, so only the first is reviewed.
            if is_rust(&output.path) && !reviewed_pallets.contains(&&output.pallet) {
                reviewed_pallets.push(&output.pallet);
                files.add_to_review(target, &output.path, &text)?;
            }
            files.texts.insert(output.path.clone(), text);
        }
        for path in target.list_constant_paths() {
            if let Some(text) = constants.get_text(&path).cloned().or(read_existing_text(&path)?) {
                files.add_to_review(target, &path, &text)?;
                files.texts.insert(path, text);
            }
        }
        Ok(files)
    }

    fn add_to_review(&mut self, target: &Target, path: &Path, text: &str) -> Result<()> {
        let relative_path = path.strip_prefix(target.get_project().get_weights_directory());
        let name = relative_path.unwrap_or(path).display().to_string();
        self.old_files.extend(read_existing_text(path)?.map(|old_text| (name.clone(), old_text)));
        self.new_files.push((name, text.into()));
        Ok(())
    }
}

/// Renders each of `outputs` exactly as it is written to disk.
pub fn render_outputs<'a>(
    outputs: impl IntoIterator<Item = &'a Output>,
    fitted: &[Fitted],
) -> Result<Vec<(&'a Output, Rendered)>> {
    let render_output = |output: &'a Output| {
        let mut rendered = output.render(fitted)?;
        if let Rendered::Text(text) = &mut rendered
            && is_rust(&output.path)
            && detect_author(text) != Author::Weighbridge
        {
            *text = append_checksum(text);
        }
        Ok((output, rendered))
    };
    outputs.into_iter().map(render_output).collect()
}

/// Applies the configured trie settings, and removes absolute paths and, unless a template uses
/// it, the host name.
pub fn normalize_entries(target: &Target, entries: &mut [Entry]) {
    for entry in entries.iter_mut() {
        entry.provenance.fit =
            target.get_project().get_fit_settings(&PalletId::from_benchmark_id(entry.get_id()));
    }
    anonymize_entries(&target.plan, entries);
}

fn anonymize_entries(plan: &Plan, entries: &mut [Entry]) {
    let keeps_host_name = plan.get_outputs().iter().any(|output| output.template.uses_host_name());
    entries.iter_mut().for_each(|entry| entry.provenance.anonymize(keeps_host_name));
}

/// The normalized `entries`, and the stored entries of the pallets that are not selected.
pub fn merge_with_stored(
    target: &Target,
    mut entries: Vec<Entry>,
    lost_weights: &[LostWeight],
) -> Results {
    // Until the loss of a weight is accepted, its last measurement stays stored.
    for entry in &mut entries {
        if lost_weights.iter().any(|weight| weight.id == *entry.get_id())
            && let Some(stored) = target.stored.get(entry.get_id())
        {
            entry.clone_from(stored);
        }
    }
    normalize_entries(target, &mut entries);
    let stored_entries = target.stored.entries.iter();
    entries
        .extend(stored_entries.filter(|entry| !target.is_pallet_selected(entry.get_id())).cloned());
    anonymize_entries(&target.plan, &mut entries);
    let declared = &target.loaded.declared_benchmarks;
    entries.sort_by_cached_key(|entry| declared.iter().position(|it| it.id == *entry.get_id()));
    Results { entries }
}

/// `None` if `path` is not a file.
pub fn read_existing_text(path: &Path) -> Result<Option<String>> {
    let limit = if is_rust(path) { FILE_LIMIT } else { Results::SIZE_LIMIT };
    Ok(path.is_file().then(|| read_text(path, limit)).transpose()?)
}
