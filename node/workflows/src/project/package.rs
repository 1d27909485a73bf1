//! Builds a runtime's Cargo package with its benchmarks.

use crate::{config::RuntimeConfig, context::Context, error::ProjectError};
use cargo_metadata::MetadataCommand;
use std::{
    env,
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

/// Returns the path of the blob that `substrate-wasm-builder` wrote.
pub fn build_package(
    directory: &Path,
    package: &str,
    config: &RuntimeConfig,
    context: &Context,
) -> Result<PathBuf, ProjectError> {
    // `directory` is empty for a config in the working directory.
    let directory = Path::new(".").join(directory);
    let profile = config.cargo_profile.as_deref().unwrap_or("release");
    let features = [&["runtime-benchmarks".to_string()], &config.features[..]].concat().join(",");
    context.report_status(format_args!("Building {package} with {features}"));
    let arguments = [("package", package), ("profile", profile), ("features", &features)];
    let status = create_build_command(&directory)
        .args(arguments.map(|(option, value)| format!("--{option}={value}")))
        .status()
        .map_err(|cause| ProjectError::CargoSpawn { package: package.into(), cause })?;
    if !status.success() {
        return Err(ProjectError::Build { package: package.into(), status });
    }

    let metadata = (MetadataCommand::new().current_dir(directory).no_deps().exec())
        .map_err(|cause| ProjectError::CargoMetadata { package: package.into(), cause })?;
    let profile_directory = if profile == "dev" { "debug" } else { profile };
    let target_directory = metadata.target_directory.as_std_path();
    let directory = target_directory.join(profile_directory).join("wbuild").join(package);
    ["compact.compressed.wasm", "compact.wasm", "wasm"]
        .into_iter()
        .map(|extension| directory.join(format!("{}.{extension}", package.replace('-', "_"))))
        .find(|blob_path| blob_path.is_file())
        .ok_or(ProjectError::MissingBlob { package: package.into(), directory })
}

fn create_build_command(directory: &Path) -> Command {
    let mut command = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()));
    command.arg("build").current_dir(directory).stdin(Stdio::null()).stdout(Stdio::null());
    // With `SKIP_*WASM_BUILD` set, the build succeeds without replacing an outdated blob.
    for (name, _) in env::vars_os() {
        if name
            .to_str()
            .is_some_and(|name| name.starts_with("SKIP_") && name.ends_with("WASM_BUILD"))
        {
            command.env_remove(name);
        }
    }
    command
}
