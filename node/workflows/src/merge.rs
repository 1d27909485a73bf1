//! Combines the shards of a run, and publishes them as `regenerate` does.

use crate::{
    context::Context,
    error::{MergeError, Result},
    pack::use_packed_runtime,
    project::{Project, ProjectOptions},
    provenance::get_runtime_identity,
    regenerate::{
        CollectedResults, PublishOptions, RuntimeReview,
        serialization::list_conditions,
        shard::{MANIFEST_FILE, Manifest, get_shards_directory},
        target::Target,
    },
};
use std::{
    fs,
    path::{Path, PathBuf},
};
use walkdir::WalkDir;

/// Sufficient for shards inside downloaded CI artifacts.
const MAX_SEARCH_DEPTH: usize = 6;

/// The inputs of [`merge_shards`].
#[derive(Clone, Debug)]
pub struct MergeOptions {
    /// The config, and the runtimes to use.
    pub project: ProjectOptions,
    /// Searched recursively. If empty, each runtime's own shards are merged and then deleted.
    pub search_directories: Vec<PathBuf>,
    /// A pack whose blobs are used instead of building packages.
    pub pack_directory: Option<PathBuf>,
    /// Which files may be written.
    pub publish: PublishOptions,
}

/// A shard's directory and its manifest.
type StoredShard = (PathBuf, Manifest);

/// Validates every runtime's shards, then writes the files and returns a review of each runtime.
pub fn merge_shards(options: &MergeOptions, context: &Context) -> Result<Vec<RuntimeReview>> {
    let MergeOptions { search_directories, publish, .. } = options;
    let projects = options.project.read_projects()?;
    let shards_by_project: Vec<Vec<StoredShard>> = (projects.iter())
        .map(|project| find_shards(project, search_directories))
        .collect::<Result<_>>()?;
    let (_, first) = shards_by_project.iter().flatten().next().ok_or(MergeError::NoShards)?;
    let (mut targets, mut results) = (Vec::new(), Vec::new());
    for (mut project, shards) in projects.into_iter().zip(&shards_by_project) {
        let name = project.config.name.clone();
        let Some((_, manifest)) = shards.first() else {
            // A run with `--pallet` skips the runtimes that have none of those pallets.
            if first.pallets.is_empty() {
                return Err(MergeError::NoShardsOfRuntime { name }.into());
            }
            continue;
        };
        if let Some(directory) = &options.pack_directory {
            use_packed_runtime(directory, &mut project)?;
        }
        let add_name = |cause| MergeError::InRuntime { name: name.clone(), cause: Box::new(cause) };
        check_consistency(shards).map_err(add_name)?;
        let workers = Default::default();
        for target in Target::load_all(vec![project], &manifest.pallets, &workers, context)? {
            results.push(combine_results(&target, shards).map_err(add_name)?);
            targets.push(target);
        }
    }

    let _lock = publish.prepare_outputs(&mut targets, context)?;
    let mut reviews = Vec::new();
    for (target, collected) in targets.iter().zip(results) {
        reviews.push(publish.publish_results(target, collected)?);
        if !publish.dry_run && search_directories.is_empty() {
            // They are in the stored results now, and would conflict with the next run's shards.
            let _ = fs::remove_dir_all(get_shards_directory(target.get_project()));
        }
    }
    publish.write_markdown(&reviews)?;
    Ok(reviews)
}

/// The shards of `project`, by index.
fn find_shards(project: &Project, directories: &[PathBuf]) -> Result<Vec<StoredShard>> {
    let mut shards = Vec::new();
    if directories.is_empty() {
        shards = search_directory(&get_shards_directory(project), 1)?;
    }
    for directory in directories {
        if !directory.is_dir() {
            return Err(MergeError::MissingDirectory { path: directory.clone() }.into());
        }
        shards.extend(search_directory(directory, MAX_SEARCH_DEPTH)?);
    }
    shards.retain(|(_, manifest)| manifest.runtime == project.config.name);
    shards.sort_by_key(|(_, manifest)| manifest.shard.index);
    Ok(shards)
}

/// Skips unreadable entries: a shard in one is then reported as missing.
fn search_directory(root: &Path, max_depth: usize) -> Result<Vec<StoredShard>> {
    let mut shards = Vec::new();
    let mut entries = WalkDir::new(root).follow_links(true).max_depth(max_depth).into_iter();
    while let Some(entry) = entries.next() {
        if let Ok(entry) = entry
            && entry.path().join(MANIFEST_FILE).is_file()
        {
            shards.push((entry.path().into(), Manifest::read(entry.path())?));
            entries.skip_current_dir();
        }
    }
    Ok(shards)
}

/// Checks that the manifests describe one run, and that each index occurs once.
fn check_consistency(shards: &[StoredShard]) -> Result<()> {
    let list_properties = |Manifest { shard, pallets, run, genesis, .. }: &Manifest| {
        let properties = [
            ("runtime", run.runtime.hash.clone()),
            ("genesis", genesis.clone()),
            ("number of shards", shard.count.to_string()),
            ("choice of pallets", pallets.join(",")),
        ];
        properties.into_iter().chain(list_conditions(run))
    };
    let (first_directory, first) = &shards[0];
    for (directory, manifest) in shards {
        let mut pairs = list_properties(first).zip(list_properties(manifest));
        if let Some(((property, expected), (_, actual))) = pairs.find(|(a, b)| a != b) {
            let values = [expected, actual];
            let directories = [first_directory.clone(), directory.clone()];
            return Err(MergeError::PropertyMismatch { property, values, directories }.into());
        }
    }
    let count = first.shard.count;
    for index in 1..=count {
        match shards.iter().filter(|(_, manifest)| manifest.shard.index == index).count() {
            0 => return Err(MergeError::MissingShard { index, count }.into()),
            1 => {}
            _ => return Err(MergeError::DuplicateShard { index, count }.into()),
        }
    }
    Ok(())
}

fn combine_results(target: &Target, shards: &[StoredShard]) -> Result<CollectedResults> {
    let (directory, first) = &shards[0];
    let measured = first.run.runtime.hash.clone();
    let configured = get_runtime_identity(&target.loaded.session.runtime).hash;
    if measured != configured {
        return Err(MergeError::RuntimeMismatch { measured, configured }.into());
    }
    if first.genesis != target.get_project().compute_genesis_digest()? {
        return Err(MergeError::GenesisMismatch.into());
    }
    let mut combined = first.read_results(directory)?;
    for (directory, manifest) in &shards[1..] {
        let part = manifest.read_results(directory)?;
        let comparison = part.record.host.match_host(&combined.record.host);
        if !comparison.matches {
            let (shard, mismatch) = (manifest.shard.to_string(), comparison.to_string());
            return Err(MergeError::HostMismatch { shard, mismatch }.into());
        }
        combined.entries.extend(part.entries);
    }
    for benchmark in &target.selected_benchmarks {
        let entries = combined.entries.iter();
        let shard_count = entries.filter(|entry| entry.measurement.benchmark == *benchmark).count();
        if shard_count != 1 {
            let benchmark = benchmark.id.to_string();
            return Err(MergeError::BenchmarkCount { benchmark, shard_count }.into());
        }
    }
    if combined.entries.len() != target.selected_benchmarks.len() {
        return Err(MergeError::ExcludedBenchmarks.into());
    }
    Ok(combined)
}
