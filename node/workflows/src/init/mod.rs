//! Writes a config that regenerates the files of a weights directory, and no others.

mod draft;
mod existing_files;

use crate::{
    config::{self, Config, RuntimeConfig, is_name_character},
    context::Context,
    error::{InitError, ProjectError, Result},
    project::{LoadedProject, Project, make_absolute},
    provenance::{announce_runtime, get_runtime_identity},
};
use draft::ConfigDraft;
use existing_files::{find_common_header, read_weight_files};
use std::path::{Path, PathBuf};
use weighbridge_machine::DEFAULT_PROFILE;
use weighbridge_support::{check_writable, write_atomically};
use weighbridge_weight_files::FileGuard;

const HEADER_FILE: &str = "weights-header.txt";

/// The inputs of [`create_config`]. Without `runtime` or `package`, the embedded runtime is used.
#[derive(Clone, Debug, Default)]
pub struct InitOptions {
    /// The path of a wasm blob.
    pub runtime: Option<PathBuf>,
    /// A Cargo package to build.
    pub package: Option<String>,
    /// The directory of the existing weight files; it need not exist.
    pub weights_directory: PathBuf,
    /// The genesis preset.
    pub preset: Option<String>,
    /// Load a runtime that imports unknown host functions.
    pub allow_missing_host_functions: bool,
    /// The config file to write.
    pub config_path: PathBuf,
}

/// The result of [`create_config`].
#[derive(Clone, Debug)]
pub struct InitOutcome {
    /// The header file, if one was written.
    pub header_path: Option<PathBuf>,
    /// One line for each exclusion, and for each file or function without a benchmark.
    pub notes: Vec<String>,
}

/// Never replaces a file.
pub fn create_config(options: &InitOptions, context: &Context) -> Result<InitOutcome> {
    let InitOptions { runtime, package, weights_directory, config_path, .. } = options;
    if config_path.exists() {
        return Err(InitError::ConfigExists { path: config_path.clone() }.into());
    }
    if weights_directory.is_file() {
        return Err(InitError::NotADirectory { path: weights_directory.clone() }.into());
    }
    check_writable(config_path)?;
    let directory = config_path.parent().unwrap_or(Path::new(""));
    let files = read_weight_files(weights_directory)?;
    let is_embedded_runtime = runtime.is_none() && package.is_none();
    let guard =
        FileGuard { is_embedded_runtime, owns_unattributed_files: true, ..Default::default() };
    for file in files.iter().filter(|file| file.is_generated()) {
        guard.check_runtime(&weights_directory.join(&file.path), &file.text)?;
    }
    let config = RuntimeConfig {
        name: package.clone().unwrap_or("runtime".into()),
        wasm: runtime.as_ref().map(|wasm| to_config_path(directory, wasm)).transpose()?,
        package: package.clone(),
        preset: options.preset.clone(),
        allow_missing_host_functions: options.allow_missing_host_functions,
        weights: to_config_path(directory, weights_directory)?,
        ..Default::default()
    };
    let project = Project { directory: directory.into(), config, ..Default::default() };
    let loaded = LoadedProject::load(project, &Default::default(), context)?;
    let identity = get_runtime_identity(&loaded.session.runtime);
    announce_runtime(&identity, context);

    let ConfigDraft { mut config, notes } = ConfigDraft::from_files(&loaded, &files);
    if !identity.name.is_empty() {
        config.name = identity.name.replace(|c| !is_name_character(c), "-");
    }
    let (header, mut header_path) = (find_common_header(&files), None);
    if let Some(text) = header
        && !directory.join(HEADER_FILE).exists()
    {
        write_atomically(header_path.insert(directory.join(HEADER_FILE)), format!("{text}\n"))?;
    }
    let config = Config {
        version: config::VERSION,
        hardware: Some(DEFAULT_PROFILE.into()),
        header: header.map(|_| HEADER_FILE.into()),
        runtimes: vec![config],
    };
    let text = toml::to_string_pretty(&config).map_err(ProjectError::SerializeConfig)?;
    write_atomically(config_path, text)?;
    Ok(InitOutcome { header_path, notes })
}

/// `path` as written in a config in `directory`: relative if it is inside, else absolute.
fn to_config_path(directory: &Path, path: &Path) -> Result<PathBuf> {
    if directory.as_os_str().is_empty() && path.is_relative() {
        return Ok(path.into());
    }
    let (directory, path) = (make_absolute(&Path::new(".").join(directory))?, make_absolute(path)?);
    Ok(path.strip_prefix(directory).unwrap_or(&path).into())
}
