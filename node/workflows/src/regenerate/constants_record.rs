//! constants.json: what the overhead and storage files were measured with, and their texts.

use super::{
    constant_paths::{CONSTANTS_RECORD_FILE, get_constants_record_path},
    file_comparison::compare_file,
};
use crate::{
    error::{RegenerateError, Result},
    project::Project,
};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use weighbridge_model::Fingerprint;
use weighbridge_support::read_text;

const VERSION: u32 = 1;
/// Holds four files, each with a header of the maximum size.
const SIZE_LIMIT: u64 = 16 << 20;

/// Both maps have the keys `overhead` and `storage`.
#[derive(Serialize, Deserialize)]
pub struct ConstantsRecord {
    version: u32,
    /// A checksum of the settings, the header and the machine's conditions.
    #[serde(rename = "stamps")]
    pub checksums: BTreeMap<String, String>,
    #[serde(default)]
    pub parts: BTreeMap<String, PartRecord>,
}

/// The properties of a part that do not depend on the machine.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct PartRecord {
    settings: String,
    /// Of the overhead blocks.
    fingerprint: Option<Fingerprint>,
    /// Each file's text, by its name.
    files: BTreeMap<String, String>,
}

impl PartRecord {
    /// Its files are empty until [`Self::with_texts`].
    pub fn new(settings: String, fingerprint: Option<Fingerprint>, file_names: &[&str]) -> Self {
        let files = file_names.iter().map(|name| (name.to_string(), String::new())).collect();
        Self { settings, fingerprint, files }
    }

    /// Takes each file's text from `texts`, and drops the files that it lacks.
    pub fn with_texts(self, texts: &BTreeMap<String, String>) -> Self {
        let files = texts.iter().filter(|(name, _)| self.files.contains_key(*name));
        Self { files: files.map(|(name, text)| (name.clone(), text.clone())).collect(), ..self }
    }
}

impl ConstantsRecord {
    /// Empty before the first run.
    pub fn read(project: &Project) -> Result<Self> {
        let path = get_constants_record_path(project);
        if !path.exists() {
            return Ok(Self {
                version: VERSION,
                checksums: BTreeMap::new(),
                parts: BTreeMap::new(),
            });
        }
        let record: Self =
            serde_json::from_str(&read_text(&path, SIZE_LIMIT)?).map_err(|cause| {
                RegenerateError::InvalidConstantsRecord { path: path.clone(), cause }
            })?;
        if record.version != VERSION {
            return Err(
                RegenerateError::UnsupportedVersion { path, version: record.version }.into()
            );
        }
        Ok(record)
    }

    /// How the part `name` differs from `current`, or its files on the disk from the recorded ones.
    pub fn find_change(
        &self,
        name: &str,
        current: &PartRecord,
        project: &Project,
    ) -> Result<Option<String>> {
        let Some(stored) = self.parts.get(name) else {
            return Ok(Some(format!(
                "{CONSTANTS_RECORD_FILE} has no record of its work and its files"
            )));
        };
        if stored.settings != current.settings {
            return Ok(Some("its settings or the runtime's state version changed".into()));
        }
        if let Some(fingerprint) = &current.fingerprint
            && let Some(change) =
                fingerprint.find_block_change(&stored.fingerprint.clone().unwrap_or_default())
        {
            return Ok(Some(format!("block execution changed: {change}")));
        }
        let mut differences = Vec::new();
        for file_name in current.files.keys() {
            differences.extend(match stored.files.get(file_name) {
                Some(text) => compare_file(&project.get_weights_directory().join(file_name), text)?,
                None => Some(format!("{CONSTANTS_RECORD_FILE} has no record of {file_name}")),
            });
        }
        Ok((!differences.is_empty()).then(|| differences.join("; ")))
    }
}
