//! The three modes of `weights regenerate`. Each validates every runtime before it measures one.

use super::{
    measure::Measurer,
    publish::PublishOptions,
    review::RuntimeReview,
    shard::{MANIFEST_FILE, Shard},
    target::Target,
};
use crate::{
    context::Context,
    error::{RegenerateError, Result},
    lock::DirectoryLock,
    project::ProjectOptions,
    provenance::{announce_runtime, get_runtime_identity, reject_debug_build},
    workers::WorkerOptions,
};
use std::path::PathBuf;
use weighbridge_machine::Host;
use weighbridge_model::{Sampling, Settings};
use weighbridge_results::HardwareCheck;
use weighbridge_review::format_failures;
use weighbridge_support::check_creatable;

/// What to measure, and on which host.
#[derive(Clone, Debug)]
pub struct RegenerateOptions {
    /// The config, and the runtimes to use.
    pub project: ProjectOptions,
    /// Pallet or instance names. Empty selects every configured pallet, and the constants.
    pub pallets: Vec<String>,
    /// Measure benchmarks whose stored results are still valid too.
    pub force: bool,
    /// Measure even if this host does not match the hardware profile.
    pub allow_other_host: bool,
    /// The settings of the worker processes.
    pub workers: WorkerOptions,
}

/// One runtime's result of [`measure_shard`].
#[derive(Clone, Debug)]
pub struct ShardOutcome {
    /// The directory that the shard was written to.
    pub directory: PathBuf,
    /// The number of benchmarks in the shard.
    pub benchmark_count: usize,
    /// One line for each failed benchmark.
    pub failures: Vec<String>,
}

/// One runtime's result of [`run_smoke_test`].
#[derive(Clone, Debug)]
pub struct SmokeTestOutcome {
    /// The runtime's name in the config.
    pub runtime_name: String,
    /// Includes the failed benchmarks.
    pub benchmark_count: usize,
    /// One line for each failed benchmark.
    pub failures: Vec<String>,
}

/// Measures what changed, writes the files, and returns a review of each runtime.
pub fn regenerate_weights(
    options: &RegenerateOptions,
    publish: &PublishOptions,
    context: &Context,
) -> Result<Vec<RuntimeReview>> {
    let (mut targets, hardware) = options.load_targets(context)?;
    let _lock = publish.prepare_outputs(&mut targets, context)?;
    let mut reviews = Vec::new();
    for target in &targets {
        let mut measurer = options.create_measurer(target, &hardware, context)?;
        measurer.saves_checkpoints = !publish.dry_run;
        let collected = measurer.collect_results(&target.selected_benchmarks)?;
        reviews.push(publish.publish_results(target, collected)?);
        if !publish.dry_run {
            measurer.create_checkpoint_store()?.remove_checkpoints(&target.selected_benchmarks);
        }
    }
    publish.write_markdown(&reviews)?;
    Ok(reviews)
}

/// Measures one shard of each runtime, and writes it for `merge`.
pub fn measure_shard(
    options: &RegenerateOptions,
    shard: Shard,
    context: &Context,
) -> Result<Vec<ShardOutcome>> {
    let (targets, hardware) = options.load_targets(context)?;
    let directories = targets.iter().map(|target| target.get_project().get_results_directory());
    let _lock = DirectoryLock::acquire(directories)?;
    for target in &targets {
        check_creatable(&shard.get_directory(target).join(MANIFEST_FILE))?;
    }
    let measure_target = |target| {
        let mut measurer = options.create_measurer(target, &hardware, context)?;
        measurer.measures_constants = shard.index == 1;
        let benchmarks = shard.select_benchmarks(target);
        let collected = measurer.collect_results(&benchmarks)?;
        shard.write_results(target, &collected)?;
        measurer.create_checkpoint_store()?.remove_checkpoints(&benchmarks);
        Ok(ShardOutcome {
            directory: shard.get_directory(target),
            benchmark_count: benchmarks.len(),
            failures: format_failures(collected.entries.iter().map(|entry| &entry.measurement)),
        })
    };
    targets.iter().map(measure_target).collect()
}

/// Runs and verifies each benchmark with minimal sampling, on any host. Writes no files.
pub fn run_smoke_test(
    options: &RegenerateOptions,
    context: &Context,
) -> Result<Vec<SmokeTestOutcome>> {
    let projects = options.project.read_projects()?;
    projects[0].load_profile()?;
    let targets = Target::load_all(projects, &options.pallets, &options.workers, context)?;
    let settings = create_settings(Some(2), Some(1));
    let test_target = |target: &Target| {
        let session = &target.loaded.session;
        announce_runtime(&get_runtime_identity(&session.runtime), context);
        let (measurements, _) =
            session.measure_benchmarks(&target.selected_benchmarks, Vec::new(), &settings, None)?;
        Ok(SmokeTestOutcome {
            runtime_name: target.get_name().into(),
            benchmark_count: measurements.len(),
            failures: format_failures(&measurements),
        })
    };
    targets.iter().map(test_target).collect()
}

impl RegenerateOptions {
    /// Checks the host first, because building the runtimes can take longer than measuring them.
    fn load_targets(&self, context: &Context) -> Result<(Vec<Target>, HardwareCheck)> {
        let projects = self.project.read_projects()?;
        let profile = projects[0].load_profile()?;
        let comparison = profile.match_this_host(&Host::detect());
        if !comparison.matches && !self.allow_other_host {
            return Err(RegenerateError::HostMismatch { mismatch: comparison.to_string() }.into());
        }
        let hardware =
            HardwareCheck { profile: profile.name.clone(), mismatches: comparison.differences };
        Ok((Target::load_all(projects, &self.pallets, &self.workers, context)?, hardware))
    }

    fn create_measurer<'a>(
        &self,
        target: &'a Target,
        hardware: &HardwareCheck,
        context: &'a Context,
    ) -> Result<Measurer<'a>> {
        let config = &target.get_project().config;
        let settings = create_settings(config.steps, config.repeat);
        let mut run = target.loaded.session.create_provenance(&settings, None);
        run.hardware = Some(hardware.clone());
        reject_debug_build(&run)?;
        Ok(Measurer {
            target,
            settings,
            run,
            force: self.force,
            saves_checkpoints: true,
            measures_constants: true,
            context,
        })
    }
}

fn create_settings(steps: Option<u32>, repeat: Option<u32>) -> Settings {
    Settings { sampling: Sampling::from_options(steps, repeat, None), ..Default::default() }
}
