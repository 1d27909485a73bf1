//! Loads a project's runtime and lists its benchmarks.

use super::{package::build_package, settings::Project};
use crate::{
    benchmarking::Session,
    context::Context,
    error::{ProjectError, Result},
    names::{check_all_known, matches_any_name},
    runtime::RuntimeOptions,
    selection::Selection,
    workers::WorkerOptions,
};
use std::{path::PathBuf, time::Duration};
use weighbridge_model::Benchmark;

/// A project with its runtime loaded.
pub struct LoadedProject {
    /// The config that it was loaded from.
    pub project: Project,
    /// The runtime and its genesis.
    pub session: Session,
    /// `None` for the embedded runtime.
    pub blob_path: Option<PathBuf>,
    /// Every benchmark of the runtime, including the `extra` ones.
    pub declared_benchmarks: Vec<Benchmark>,
    /// The benchmarks that remain after the config's `extra` and `exclude`.
    pub configured_benchmarks: Vec<Benchmark>,
}

impl LoadedProject {
    /// Builds the runtime if it is a package, loads it, and checks the config's names against it.
    pub fn load(project: Project, workers: &WorkerOptions, context: &Context) -> Result<Self> {
        let name = project.config.name.clone();
        Ok(load_project(project, workers, context).map_err(ProjectError::in_runtime(&name))?)
    }
}

fn load_project(
    project: Project,
    workers: &WorkerOptions,
    context: &Context,
) -> Result<LoadedProject> {
    let config = &project.config;
    let blob_path = match &config.package {
        Some(package) => Some(build_package(&project.directory, package, config, context)?),
        None => config.wasm.as_ref().map(|wasm| project.directory.join(wasm)),
    };
    let timeout_seconds = workers.timeout_seconds.or(config.timeout_seconds);
    let options = RuntimeOptions {
        runtime: blob_path.clone(),
        genesis_builder_preset: config.preset.clone(),
        genesis_patch: project.get_genesis_patch_path(),
        heap_pages: config.heap_pages,
        allow_missing_host_functions: config.allow_missing_host_functions,
        timeout: timeout_seconds.map(|seconds| Duration::from_secs(seconds.into())),
        ..Default::default()
    };
    let workers = WorkerOptions { timeout_seconds, ..workers.clone() };
    let session = Session::open(&options, &workers, context)?;
    let ignore_unknown_pov_mode = config.ignore_unknown_pov_mode;
    let list_benchmarks = |extra| {
        let selection = Selection { extra, ignore_unknown_pov_mode, ..Default::default() };
        session.select_benchmarks(&selection)
    };
    let (default_benchmarks, declared_benchmarks) =
        (list_benchmarks(false)?, list_benchmarks(true)?);
    for (key, names) in [
        ("`extra`", &config.extra),
        ("`exclude`", &config.exclude),
        ("`allow-weightless`", &config.allow_weightless),
    ] {
        check_all_known(names, &declared_benchmarks).map_err(ProjectError::in_setting(key))?;
    }
    let mut configured_benchmarks = declared_benchmarks.clone();
    configured_benchmarks.retain(|benchmark| {
        (default_benchmarks.contains(benchmark) || matches_any_name(&config.extra, &benchmark.id))
            && !matches_any_name(&config.exclude, &benchmark.id)
    });
    Ok(LoadedProject { project, session, blob_path, declared_benchmarks, configured_benchmarks })
}
