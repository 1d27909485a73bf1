//! Measures the configured constant weights: overhead and storage.

use super::{
    constant_paths::get_constants_record_path,
    constants_record::{ConstantsRecord, PartRecord},
    serialization::{compute_constants_checksum, serialize_config, serialize_overhead_inputs},
    target::Target,
};
use crate::{
    blocks::BlockOptions,
    config::ConstantsConfig,
    constants::ConstantOptions,
    context::Context,
    error::{RegenerateError, Result},
    overhead::{self, OverheadBenchmark},
    project::Project,
    storage,
};
use serde::{Deserialize, Serialize};
use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};
use weighbridge_chain::Call;
use weighbridge_model::Fingerprint;
use weighbridge_results::Provenance;
use weighbridge_weight_files::{constants::Rule, read_header};

const OVERHEAD: &str = "overhead";
const STORAGE: &str = "storage";

/// The remarks in each traced block. In the last, the work per extrinsic outweighs the hooks.
const TRACED_TRANSACTION_COUNTS: [u32; 3] = [0, 1, 100];

/// The constants that one run measured; empty if all were up to date. Part of shard.json.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct MeasuredConstants {
    /// Each file's text, by its name.
    texts: BTreeMap<String, String>,
    #[serde(rename = "stamps")]
    checksums: BTreeMap<String, String>,
    #[serde(default)]
    parts: BTreeMap<String, PartRecord>,
}

/// `overhead` or `storage`, for the current config and runtime.
struct Part {
    name: &'static str,
    /// The input of its checksum, besides the run's conditions and the header.
    checksum_input: String,
    /// Its files have no text yet.
    record: PartRecord,
}

fn inspect_parts(target: &Target) -> Result<Vec<Part>> {
    let (project, session, mut parts) = (target.get_project(), &target.loaded.session, Vec::new());
    let state_version = get_state_version(target);
    if let Some(config) = &project.config.overhead {
        let chain =
            create_block_options(config).create_chain(&session.runtime, &session.genesis)?;
        let trace_block = |transaction_count| -> Result<_> {
            let block = chain.build_block(&Call::create_empty_remark(), transaction_count)?;
            let proof_size = format!("{} bytes of proof", block.proof_size.0);
            Ok(chain.trace_block(&block)?.to_work(vec![transaction_count], proof_size))
        };
        let work = TRACED_TRANSACTION_COUNTS.into_iter().map(trace_block).collect::<Result<_>>()?;
        let proof_size =
            chain.measure_proof_size(&chain.build_block(&Call::create_empty_remark(), 1)?)?.0;
        let checksum_input =
            serialize_overhead_inputs(config, &chain.list_pallets_and_extensions(), proof_size)?;
        let settings = format!("{}, state version {state_version}", serialize_config(config)?);
        let record = PartRecord::new(settings, Some(Fingerprint(work)), &overhead::FILE_NAMES);
        parts.push(Part { name: OVERHEAD, checksum_input, record });
    }
    if let Some(config) = &project.config.storage {
        let checksum_input = serialize_config(config)?;
        let key_count = config.keys.unwrap_or(storage::DEFAULT_KEY_COUNT);
        let settings = format!("{checksum_input}, state version {state_version}, {key_count} keys");
        let record = PartRecord::new(settings, None, &storage::list_weight_file_names());
        parts.push(Part { name: STORAGE, checksum_input, record });
    }
    Ok(parts)
}

/// One line for each configured part that must be measured again, on any machine.
pub fn list_stale_parts(target: &Target) -> Result<Vec<String>> {
    let (stored, mut lines) = (ConstantsRecord::read(target.get_project())?, Vec::new());
    for Part { name, record, .. } in inspect_parts(target)? {
        let change = stored.find_change(name, &record, target.get_project())?;
        lines.extend(change.map(|change| format!("{name}: {change}")));
    }
    Ok(lines)
}

/// The parts to measure. They are found before any pallet is measured, so that errors come early.
pub struct PendingConstants<'a> {
    target: &'a Target,
    run: &'a Provenance,
    /// Its `texts` are empty.
    constants: MeasuredConstants,
}

impl<'a> PendingConstants<'a> {
    pub fn new(target: &'a Target, run: &'a Provenance, force: bool) -> Result<Self> {
        let (project, mut constants) = (target.get_project(), MeasuredConstants::default());
        if target.list_constant_paths().is_empty() {
            return Ok(Self { target, run, constants });
        }
        let stored = ConstantsRecord::read(project)?;
        let header = project.get_header_path().as_deref().map(read_header).transpose()?;
        for Part { name, checksum_input, record } in inspect_parts(target)? {
            let checksum = compute_constants_checksum(run, header.as_deref(), &checksum_input);
            if force
                || stored.checksums.get(name) != Some(&checksum)
                || stored.find_change(name, &record, project)?.is_some()
            {
                constants.checksums.insert(name.into(), checksum);
                constants.parts.insert(name.into(), record);
            }
        }
        Ok(Self { target, run, constants })
    }

    pub fn measure_constants(self, context: &Context) -> Result<MeasuredConstants> {
        let Self { target, run, constants } = self;
        let (project, session) = (target.get_project(), &target.loaded.session);
        let is_pending = |part: &str| constants.checksums.contains_key(part);
        let mut texts = BTreeMap::new();
        if let Some(config) = project.config.overhead.as_ref().filter(|_| is_pending(OVERHEAD)) {
            context.report_status(format_args!("{}: measuring overhead", target.get_name()));
            let blocks = create_block_options(config);
            let options = create_constant_options(project, config, OVERHEAD)?;
            let benchmark = OverheadBenchmark::new(&blocks, &options)?;
            let chain = blocks.create_chain(&session.runtime, &session.genesis)?;
            let measured = benchmark.measure_constants(&chain, context)?;
            let names = overhead::FILE_NAMES.map(String::from);
            texts.extend(names.into_iter().zip(benchmark.render_files(&measured, run)?));
        }
        if let Some(config) = project.config.storage.as_ref().filter(|_| is_pending(STORAGE)) {
            context.report_status(format_args!("{}: measuring storage", target.get_name()));
            let options = create_constant_options(project, config, STORAGE)?;
            let state_version = get_state_version(target);
            let files =
                storage::measure_weight_files(config.keys, state_version, &options, run, context)?;
            texts.extend(files.into_iter().map(|(name, text)| (name.to_string(), text)));
        }
        Ok(MeasuredConstants { texts, ..constants })
    }
}

impl MeasuredConstants {
    pub fn is_empty(&self) -> bool {
        self.texts.is_empty()
    }

    /// The new text of the file at `path`, if it was measured.
    pub fn get_text(&self, path: &Path) -> Option<&String> {
        self.texts.get(path.file_name()?.to_str()?)
    }

    /// The path and the updated text of constants.json.
    pub fn render_record(&self, project: &Project) -> Result<(PathBuf, String)> {
        let mut record = ConstantsRecord::read(project)?;
        for (name, checksum) in &self.checksums {
            record.checksums.insert(name.clone(), checksum.clone());
            // A shard without `parts` must not inherit the record of the files that it replaces.
            record.parts.remove(name);
        }
        for (name, part) in &self.parts {
            record.parts.insert(name.clone(), part.clone().with_texts(&self.texts));
        }
        let json = serde_json::to_string_pretty(&record)
            .map_err(|cause| RegenerateError::Serialize { object: "the constants", cause })?;
        Ok((get_constants_record_path(project), json + "\n"))
    }
}

/// System versions above 1 use state version 1.
fn get_state_version(target: &Target) -> u8 {
    target.loaded.session.runtime.get_version().system_version.min(1)
}

fn create_block_options(config: &ConstantsConfig) -> BlockOptions {
    BlockOptions { para_id: config.para_id, ..Default::default() }
}

fn create_constant_options(
    project: &Project,
    config: &ConstantsConfig,
    table: &'static str,
) -> Result<ConstantOptions> {
    let Rule { metric, mul, add } = config.parse_rule(table)?;
    Ok(ConstantOptions {
        metric,
        mul,
        add,
        header: project.get_header_path(),
        ..Default::default()
    })
}
