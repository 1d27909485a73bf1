//! Copies all that another machine needs to measure shards into one directory.

use crate::{
    config::{self, Config, RuntimeConfig},
    context::Context,
    error::{PackError, ProjectError, Result},
    project::{Project, ProjectOptions, make_absolute},
    regenerate::{
        constant_paths::{get_constants_record_path, list_constant_paths},
        target::Target,
    },
};
use std::{
    fs,
    path::{Path, PathBuf},
};
use weighbridge_support::{StagedDirectory, create_parent_directory, write_atomically};

/// The inputs of [`create_pack`].
#[derive(Clone, Debug)]
pub struct PackOptions {
    /// The config, and the runtimes to use.
    pub project: ProjectOptions,
    /// Must be new or empty.
    pub output_directory: PathBuf,
    /// The node binary to copy.
    pub executable_path: PathBuf,
}

/// Validates the whole config first, so that its errors appear here and not after a remote run.
pub fn create_pack(options: &PackOptions, context: &Context) -> Result<()> {
    let staging = StagedDirectory::create(&options.output_directory)?;
    let projects = options.project.read_projects()?;
    let targets = Target::load_all(projects, &[], &Default::default(), context)?;
    PackWriter { directory: staging.get_path() }.write_pack(&targets, &options.executable_path)?;
    Ok(staging.commit(config::FILE_NAME)?)
}

/// Adds files to the staging `directory` of a pack.
struct PackWriter<'a> {
    directory: &'a Path,
}

impl PackWriter<'_> {
    fn write_pack(&self, targets: &[Target], executable_path: &Path) -> Result<()> {
        let project = targets[0].get_project();
        project.load_profile()?;

        let hardware = match project.find_profile_path() {
            // The file name is kept, because it is the default of a profile's `name`.
            Some(path) => {
                let file_name = path.file_name().unwrap_or_default();
                self.copy_file(&path, Path::new("profile").join(file_name))?
            }
            None => project.hardware.clone().into(),
        };
        let config = Config {
            version: config::VERSION,
            hardware: Some(hardware.to_string_lossy().into()),
            header: None,
            runtimes: targets.iter().map(|it| self.add_target(it)).collect::<Result<_>>()?,
        };
        self.copy_file(executable_path, "weighbridge-node".into())?;
        let text = toml::to_string(&config).map_err(ProjectError::SerializeConfig)?;
        Ok(write_atomically(&self.directory.join(config::FILE_NAME), text)?)
    }

    /// Returns the packed config. It omits the pallets' outputs, which `merge` renders.
    fn add_target(&self, target: &Target) -> Result<RuntimeConfig> {
        let (project, name) = (target.get_project(), target.get_name());
        let copy_optional = |source: Option<PathBuf>, file_name: String| {
            source.map(|source| self.copy_file(&source, file_name.into())).transpose()
        };
        let config = RuntimeConfig {
            wasm: copy_optional(target.loaded.blob_path.clone(), format_blob_name(name))?,
            genesis_patch: copy_optional(
                project.get_genesis_patch_path(),
                format!("{name}-patch.json"),
            )?,
            weights: Path::new("weights").join(name),
            results: None,
            // The constants are rendered on the machine that measures them.
            header: copy_optional(project.get_header_path(), format!("{name}-header.txt"))?,
            template: None,
            pallets: Vec::new(),
            ..remove_build_settings(&project.config)
        };
        let packed = Project { config: config.clone(), ..Project::default() };
        for (source, relative_path) in list_stored_paths(project).zip(list_stored_paths(&packed)) {
            if source.exists() {
                self.copy_file(&source, relative_path)?;
            }
        }
        Ok(config)
    }

    /// Returns `relative_path`.
    fn copy_file(&self, source: &Path, relative_path: PathBuf) -> Result<PathBuf> {
        let destination = self.directory.join(&relative_path);
        create_parent_directory(&destination)?;
        fs::copy(source, &destination)
            .and_then(|_| fs::File::open(&destination)?.sync_all())
            .map_err(|cause| PackError::Copy { path: source.into(), cause })?;
        Ok(relative_path)
    }
}

/// If the runtime of `project` is a package, replaces it with its blob in `pack_directory`.
pub(crate) fn use_packed_runtime(pack_directory: &Path, project: &mut Project) -> Result<()> {
    if project.config.package.is_some() {
        let blob_path = pack_directory.join(format_blob_name(&project.config.name));
        let wasm = Some(make_absolute(&blob_path)?);
        project.config = RuntimeConfig { wasm, ..remove_build_settings(&project.config) };
    }
    Ok(())
}

/// The files from which a run determines what is up to date.
fn list_stored_paths(project: &Project) -> impl Iterator<Item = PathBuf> {
    let records = [get_constants_record_path(project), project.get_results_path()];
    list_constant_paths(project).into_iter().chain(records)
}

fn remove_build_settings(config: &RuntimeConfig) -> RuntimeConfig {
    RuntimeConfig { package: None, features: Vec::new(), cargo_profile: None, ..config.clone() }
}

fn format_blob_name(runtime_name: &str) -> String {
    format!("{runtime_name}.wasm")
}
