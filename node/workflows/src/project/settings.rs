//! One runtime's config, and the paths and stored files that it refers to.

use crate::{
    config::{Config, RuntimeConfig},
    error::{ProjectError, Result},
};
use std::path::{self, Path, PathBuf};
use weighbridge_engine::MAX_PATCH_BYTES;
use weighbridge_machine::{DEFAULT_PROFILE, Profile};
use weighbridge_results::Results;
use weighbridge_support::read_text;

/// Selects a config file and some of its runtimes.
#[derive(Clone, Debug)]
pub struct ProjectOptions {
    /// The path of weighbridge.toml.
    pub config_path: PathBuf,
    /// Empty selects every runtime.
    pub runtime_names: Vec<String>,
}

impl ProjectOptions {
    /// Returns at least one project.
    pub fn read_projects(&self) -> Result<Vec<Project>> {
        let Self { config_path, runtime_names } = self;
        let Config { version: _, hardware, header, runtimes } = Config::read(config_path)?;
        let known: Vec<String> = runtimes.iter().map(|runtime| runtime.name.clone()).collect();
        if let Some(name) = runtime_names.iter().find(|name| !known.contains(name)) {
            let (config_path, name) = (config_path.clone(), name.clone());
            return Err(ProjectError::UnknownRuntime { config_path, name, known }.into());
        }
        let directory = config_path.parent().unwrap_or(Path::new(""));
        let create_project = |mut config: RuntimeConfig| {
            config.header = config.header.or(header.clone());
            let hardware = hardware.clone().unwrap_or(DEFAULT_PROFILE.into());
            Project { directory: directory.into(), hardware, config }
        };
        let is_selected = |runtime: &RuntimeConfig| {
            runtime_names.is_empty() || runtime_names.contains(&runtime.name)
        };
        Ok(runtimes.into_iter().filter(is_selected).map(create_project).collect())
    }
}

/// A runtime's config, and the base directory of its relative paths.
#[derive(Clone, Default)]
pub struct Project {
    /// The directory of the config file.
    pub directory: PathBuf,
    /// The name of a built-in hardware profile, or a path.
    pub hardware: String,
    /// Its `header` defaults to the top-level one.
    pub config: RuntimeConfig,
}

impl Project {
    /// The directory of the weight files.
    pub fn get_weights_directory(&self) -> PathBuf {
        self.directory.join(&self.config.weights)
    }

    /// The directory of the results, the shards and the hardware page.
    pub fn get_results_directory(&self) -> PathBuf {
        let default = || Path::new("results").join(&self.config.name);
        self.directory.join(self.config.results.clone().unwrap_or_else(default))
    }

    /// The path of results.json.
    pub fn get_results_path(&self) -> PathBuf {
        self.get_results_directory().join("results.json")
    }

    /// The path of the configured header.
    pub fn get_header_path(&self) -> Option<PathBuf> {
        self.config.header.as_ref().map(|path| self.directory.join(path))
    }

    /// The path of the configured genesis patch.
    pub fn get_genesis_patch_path(&self) -> Option<PathBuf> {
        self.config.genesis_patch.as_ref().map(|path| self.directory.join(path))
    }

    /// The results that the weight files were last rendered from; empty before the first run.
    pub fn read_stored_results(&self) -> Result<Results> {
        let path = self.get_results_path();
        if !path.exists() {
            return Ok(Results::default());
        }
        Ok(Results::read(&path).map_err(ProjectError::StoredResults)?)
    }

    /// Identifies the preset and the genesis patch. Shards and checkpoints store it.
    pub fn compute_genesis_digest(&self) -> Result<String> {
        let patch = self.get_genesis_patch_path().map(|path| read_text(&path, MAX_PATCH_BYTES));
        let patch = patch.transpose()?.unwrap_or_default();
        let preset = self.config.preset.as_deref().unwrap_or_default();
        Ok(format!("{preset}+{:08x}", crc32fast::hash(patch.as_bytes())))
    }

    /// `None` for a built-in profile.
    pub fn find_profile_path(&self) -> Option<PathBuf> {
        let path = self.directory.join(&self.hardware);
        let is_path = [".toml", ".json"].iter().any(|suffix| self.hardware.ends_with(suffix));
        (is_path || path.is_file()).then_some(path)
    }

    /// Loads the profile that `hardware` names.
    pub fn load_profile(&self) -> Result<Profile> {
        let path = self.find_profile_path().map(|path| path.to_string_lossy().into_owned());
        Ok(Profile::load(path.as_ref().unwrap_or(&self.hardware))?)
    }
}

pub fn make_absolute(path: &Path) -> Result<PathBuf, ProjectError> {
    path::absolute(path).map_err(|cause| ProjectError::AbsolutePath { path: path.into(), cause })
}
