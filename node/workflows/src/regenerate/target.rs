//! One runtime's benchmarks and output files in a run, validated before anything is measured.

use super::constant_paths::list_constant_paths;
use crate::{
    context::Context,
    error::{ProjectError, RegenerateError, Result},
    names::{check_known, is_same_name, list_pallet_names},
    project::{LoadedProject, Project, make_absolute},
    review::load_normal_limits,
    workers::WorkerOptions,
};
use std::{collections::BTreeMap, path::PathBuf};
use weighbridge_model::{Benchmark, BenchmarkId};
use weighbridge_results::Results;
use weighbridge_review::check::Limits;
use weighbridge_weight_files::{Output, Plan};

pub struct Target {
    pub loaded: LoadedProject,
    /// The configured benchmarks of `pallets`.
    pub selected_benchmarks: Vec<Benchmark>,
    /// The requested pallet names that match this runtime. Empty selects every pallet.
    pub pallets: Vec<String>,
    /// Every configured output, selected or not.
    pub plan: Plan,
    pub stored: Results,
    pub limits: Limits,
}

impl Target {
    /// One target for each project that has one of `pallets`, or for each project if that is empty.
    pub fn load_all(
        projects: Vec<Project>,
        pallets: &[String],
        workers: &WorkerOptions,
        context: &Context,
    ) -> Result<Vec<Self>> {
        let load_target = |project| Self::load(project, pallets, workers, context);
        let mut targets: Vec<Self> =
            projects.into_iter().map(load_target).collect::<Result<_>>()?;
        let benchmarks = targets.iter().flat_map(|target| &target.loaded.configured_benchmarks);
        let known: Vec<String> = benchmarks.flat_map(|it| list_pallet_names(&it.id)).collect();
        pallets.iter().try_for_each(|name| check_known("configured pallet", name, &known))?;
        check_distinct_outputs(&targets)?;
        targets.retain(|target| !target.selected_benchmarks.is_empty());
        if targets.is_empty() {
            return Err(RegenerateError::NoBenchmarks.into());
        }
        Ok(targets)
    }

    fn load(
        project: Project,
        pallets: &[String],
        workers: &WorkerOptions,
        context: &Context,
    ) -> Result<Self> {
        let stored = project.read_stored_results()?;
        let loaded = LoadedProject::load(project, workers, context)?;
        let plan =
            loaded.create_plan().map_err(ProjectError::in_runtime(&loaded.project.config.name))?;
        let limits = load_normal_limits(&loaded.session.runtime, context)?;
        let is_pallet_of = |name: &str, benchmark: &Benchmark| {
            list_pallet_names(&benchmark.id).iter().any(|actual| is_same_name(name, actual))
        };
        let mut selected_benchmarks = loaded.configured_benchmarks.clone();
        selected_benchmarks
            .retain(|it| pallets.is_empty() || pallets.iter().any(|name| is_pallet_of(name, it)));
        let mut pallets = pallets.to_vec();
        pallets.retain(|name| selected_benchmarks.iter().any(|it| is_pallet_of(name, it)));
        Ok(Self { loaded, selected_benchmarks, pallets, plan, stored, limits })
    }

    pub fn get_project(&self) -> &Project {
        &self.loaded.project
    }

    pub fn get_name(&self) -> &str {
        &self.get_project().config.name
    }

    pub fn is_pallet_selected(&self, id: &BenchmarkId) -> bool {
        let is_same_pallet =
            |it: &Benchmark| it.id.pallet == id.pallet && it.id.instance == id.instance;
        self.pallets.is_empty() || self.selected_benchmarks.iter().any(is_same_pallet)
    }

    /// The outputs of the selected pallets.
    pub fn list_outputs(&self) -> impl Iterator<Item = &Output> {
        let is_selected = |output: &&Output| {
            self.selected_benchmarks.iter().any(|it| output.pallet.contains_benchmark(&it.id))
        };
        self.plan.get_outputs().iter().filter(is_selected)
    }

    /// The overhead and storage files of this run: none unless `pallets` is empty.
    pub fn list_constant_paths(&self) -> Vec<PathBuf> {
        if self.pallets.is_empty() { list_constant_paths(self.get_project()) } else { Vec::new() }
    }

    /// The paths of the selected outputs and of the constants.
    pub fn list_weight_paths(&self) -> impl Iterator<Item = PathBuf> {
        self.list_outputs().map(|output| output.path.clone()).chain(self.list_constant_paths())
    }
}

fn check_distinct_outputs(targets: &[Target]) -> Result<()> {
    let mut owners = BTreeMap::new();
    for target in targets {
        let project = target.get_project();
        let outputs = target.plan.get_outputs().iter().map(|output| output.path.clone());
        for path in outputs.chain(list_constant_paths(project)).chain([project.get_results_path()])
        {
            if let Some(owner) = owners.insert(make_absolute(&path)?, target.get_name()) {
                let (first, second) = (owner.into(), target.get_name().into());
                return Err(RegenerateError::OutputCollision { first, second, path }.into());
            }
        }
    }
    Ok(())
}
