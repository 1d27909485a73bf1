//! Decides which existing files a run may replace.

use super::{Output, edits::find_manual_edit};
use crate::{
    Conflict, Error,
    checksum::{Author, detect_author, find_runtime_names},
    functions::defines_weights,
    parse::FILE_LIMIT,
    template::matches_literal_text,
};
use std::path::Path;
use weighbridge_model::Benchmark;
use weighbridge_results::Results;
use weighbridge_support::{Error as FileError, Renderer, read_text, to_single_line};

/// The `spec_name` of the embedded runtime.
pub const REFERENCE_RUNTIME: &str = "weighbridge";

/// The rules for replacing files. The default protects manual work only.
#[derive(Clone, Copy, Debug, Default)]
pub struct FileGuard {
    /// Allows replacing files that were written or edited by hand.
    pub overwrite_edited: bool,
    /// The weights are the embedded runtime's, so they replace only that runtime's files.
    pub is_embedded_runtime: bool,
    /// Stored results show that checksummed files which name no runtime are this runtime's.
    pub owns_unattributed_files: bool,
}

/// What a user's template implies about the files that it generates.
struct UserTemplate<'a> {
    source: &'a str,
    /// Its unedited output passes [`find_manual_edit`].
    has_standard_terms: bool,
}

/// The files that must not be replaced.
#[derive(Default)]
struct Conflicts {
    other_runtime: Vec<Conflict>,
    manual_work: Vec<Conflict>,
}

impl FileGuard {
    /// Fails if one of `paths` must not be replaced by the output of `user_template`, or of a
    /// built-in template if that is `None`.
    pub fn check_paths(
        &self,
        paths: impl IntoIterator<Item = impl AsRef<Path>>,
        user_template: Option<&Path>,
    ) -> Result<(), Error> {
        let renderer = user_template.map(Renderer::read).transpose()?;
        let template = (renderer.as_ref())
            .map(|it| UserTemplate { source: it.get_source(), has_standard_terms: false });
        let mut conflicts = Conflicts::default();
        for path in paths {
            self.find_conflicts(path.as_ref(), template.as_ref(), &mut conflicts)?;
        }
        conflicts.into_result()
    }

    /// Fails if the file of one of `outputs` must not be replaced by weights of `benchmarks`.
    pub fn check_outputs<'a>(
        &self,
        outputs: impl IntoIterator<Item = &'a Output>,
        benchmarks: &[Benchmark],
    ) -> Result<(), Error> {
        let mut conflicts = Conflicts::default();
        for output in outputs.into_iter().filter(|output| output.path.is_file()) {
            let mut template = None;
            if let Some(source) = output.template.get_user_source() {
                let sample = output.render_sample(benchmarks)?;
                let has_standard_terms = find_manual_edit(&sample).is_none();
                template = Some(UserTemplate { source, has_standard_terms });
            }
            self.find_conflicts(&output.path, template.as_ref(), &mut conflicts)?;
        }
        conflicts.into_result()
    }

    /// Fails if the embedded runtime would replace `results` of another runtime, stored at `path`.
    pub fn check_results(&self, path: &Path, results: &Results) -> Result<(), Error> {
        let mut conflicts = Conflicts::default();
        let names = results.entries.iter().map(|entry| entry.provenance.runtime.name.as_str());
        if let Some(reason) = describe_other_runtime(names).filter(|_| self.is_embedded_runtime) {
            conflicts.other_runtime.push(Conflict { path: path.into(), reason });
        }
        conflicts.into_result()
    }

    /// Fails if the embedded runtime would take over `text`, the contents of `path`.
    pub fn check_runtime(&self, path: &Path, text: &str) -> Result<(), Error> {
        let reason = self.find_other_runtime(text);
        let other_runtime =
            Vec::from_iter(reason.map(|reason| Conflict { path: path.into(), reason }));
        Conflicts { other_runtime, ..Conflicts::default() }.into_result()
    }

    fn find_conflicts(
        &self,
        path: &Path,
        template: Option<&UserTemplate>,
        conflicts: &mut Conflicts,
    ) -> Result<(), Error> {
        let manual_work = match read_existing(path) {
            Ok(text) => {
                if let Some(reason) = self.find_other_runtime(&text) {
                    conflicts.other_runtime.push(Conflict { path: path.into(), reason });
                }
                find_manual_work(&text, template)
            }
            Err(FileError::InvalidText { cause, .. }) => {
                Some(format!("was not generated: {cause}"))
            }
            Err(error) => return Err(error.into()),
        };
        if let Some(reason) = manual_work.filter(|_| !self.overwrite_edited) {
            conflicts.manual_work.push(Conflict { path: path.into(), reason });
        }
        Ok(())
    }

    fn find_other_runtime(&self, text: &str) -> Option<String> {
        if !self.is_embedded_runtime {
            return None;
        }
        if find_runtime_names(text).next().is_some() {
            return describe_other_runtime(find_runtime_names(text));
        }
        let is_owned = self.owns_unattributed_files && detect_author(text) == Author::Weighbridge;
        (!is_owned && defines_weights(text)).then(|| "has weights of an unnamed runtime".into())
    }
}

impl Conflicts {
    fn into_result(self) -> Result<(), Error> {
        match self {
            Self { other_runtime: conflicts, .. } if !conflicts.is_empty() => {
                Err(Error::OtherRuntime { conflicts })
            }
            Self { manual_work: conflicts, .. } if !conflicts.is_empty() => {
                Err(Error::ManualWork { conflicts })
            }
            _ => Ok(()),
        }
    }
}

/// Returns an empty string unless `path` is a regular file.
pub(super) fn read_existing(path: &Path) -> Result<String, FileError> {
    if path.is_file() { read_text(path, FILE_LIMIT) } else { Ok(String::new()) }
}

fn describe_other_runtime<'a>(mut names: impl Iterator<Item = &'a str>) -> Option<String> {
    let name = names.find(|name| *name != REFERENCE_RUNTIME)?;
    Some(format!("belongs to the runtime `{}`", to_single_line(name)))
}

fn find_manual_work(text: &str, template: Option<&UserTemplate>) -> Option<String> {
    let template = template.filter(|template| matches_literal_text(template.source, text));
    match (detect_author(text), template) {
        _ if text.trim().is_empty() => None,
        (Author::Weighbridge, _) => None,
        (Author::Edited, _) => Some("was edited after it was generated".into()),
        (Author::Manual, None) => Some("was not generated".into()),
        (_, Some(UserTemplate { has_standard_terms: false, .. })) => None,
        _ => find_manual_edit(text).map(|edit| format!("was edited: {edit}")),
    }
}
