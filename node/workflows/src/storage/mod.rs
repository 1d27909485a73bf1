//! Measures the cost of a read and a write on each database.

mod benchmark;
mod output_paths;
mod sizes;
mod source;

pub use benchmark::{DatabaseSummary, OperationSummary};
pub use output_paths::{TimingPaths, list_weight_file_names};
pub use sizes::{SizeOptions, measure_sizes};
pub use source::StateOptions;
pub use weighbridge_storage::DEFAULT_KEY_COUNT;

use crate::{
    constants::ConstantOptions, context::Context, error::Result, provenance::announce_run,
};
use benchmark::{Benchmark, Measurement, TEMPLATE};
use output_paths::{OutputPaths, get_weight_file_name};
use serde_json::json;
use std::path::PathBuf;
use weighbridge_results::Provenance;
use weighbridge_storage::{DatabaseKind, Plan, Source, Timing};
use weighbridge_support::write_all_atomically;

/// The parameters of [`measure_storage`].
pub struct StorageOptions {
    /// The state and the databases.
    pub state: StateOptions,
    /// The sampling and caching. `state` overrides its state version.
    pub plan: Plan,
    /// Measure only writes, and write no weight file.
    pub skip_read: bool,
    /// Measure only reads, and write no weight file.
    pub skip_write: bool,
    /// The destinations of the raw timings.
    pub timing_paths: TimingPaths,
    /// How timings become weights, and the destination of the weight files.
    pub constants: ConstantOptions,
}

/// The result for one database.
pub struct DatabaseResult {
    /// The statistics, which are available even if the files could not be written.
    pub summary: DatabaseSummary,
    /// The files that were written.
    pub written_paths: Result<Vec<PathBuf>>,
}

/// Checks the options. Each step of the returned iterator then measures one database and writes
/// its files.
pub fn measure_storage(
    options: &StorageOptions,
    context: &Context,
) -> Result<impl Iterator<Item = Result<DatabaseResult>>> {
    let StorageOptions { state, skip_read, skip_write, timing_paths, constants, .. } = options;
    let (mut run, mut plan) = (constants.create_provenance(context)?, options.plan.clone());
    let (source, kinds) = state.load_source(&mut run, &mut plan, context)?;
    let weight_options = (!skip_read && !skip_write).then_some(constants);
    let resolve_paths =
        |&kind| OutputPaths::new(kind, kinds.len() == 1, weight_options, timing_paths);
    let outputs = kinds.iter().map(resolve_paths).collect::<Result<Vec<_>>>()?;
    outputs.iter().try_for_each(|paths| check_overwrite(options, paths))?;
    announce_run(&run, context);
    let benchmark = Benchmark {
        source,
        plan,
        skip_read: *skip_read,
        skip_write: *skip_write,
        options: constants,
        template: constants.load_template(TEMPLATE)?,
        run,
    };
    benchmark.check_preconditions(&kinds)?;
    Ok(kinds.into_iter().zip(outputs).map(move |(kind, paths)| {
        let measurement = benchmark.measure_database(kind, context)?;
        // The weight file may have been edited during the measurement.
        let written_paths = check_overwrite(options, &paths)
            .and_then(|()| write_files(&benchmark, &measurement, paths, context));
        Ok(DatabaseResult { summary: benchmark.summarize_measurement(&measurement), written_paths })
    }))
}

/// Returns the name and text of each of [`list_weight_file_names`], measured on a generated state.
pub fn measure_weight_files(
    key_count: Option<u64>,
    state_version: u8,
    options: &ConstantOptions,
    run: &Provenance,
    context: &Context,
) -> Result<Vec<(&'static str, String)>> {
    let benchmark = Benchmark {
        source: Source::Generated(key_count.unwrap_or(DEFAULT_KEY_COUNT)),
        plan: Plan { state_version, ..Plan::default() },
        skip_read: false,
        skip_write: false,
        options,
        template: options.load_template(TEMPLATE)?,
        run: run.clone(),
    };
    benchmark.check_preconditions(DatabaseKind::SUPPORTED)?;
    let measure_file = |&kind| {
        let measurement = benchmark.measure_database(kind, context)?;
        Ok((get_weight_file_name(kind), benchmark.render_file(&measurement)?))
    };
    DatabaseKind::SUPPORTED.iter().map(measure_file).collect()
}

fn check_overwrite(options: &StorageOptions, paths: &OutputPaths) -> Result<()> {
    options
        .constants
        .check_overwrite(paths.weights.as_slice(), options.state.uses_embedded_runtime())
}

fn write_files(
    benchmark: &Benchmark,
    measurement: &Measurement,
    paths: OutputPaths,
    context: &Context,
) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    files.extend(paths.reads.map(|path| (path, format_timings_json(&measurement.reads))));
    files.extend(paths.writes.map(|path| (path, format_timings_json(&measurement.writes))));
    match paths.weights {
        Some(path) => files.push((path, benchmark.render_file(measurement)?)),
        None => context.report_status("No weight file is written: it needs both reads and writes."),
    }
    write_all_atomically(files.iter().map(|(path, text)| (path.as_path(), text.as_bytes())))?;
    Ok(files.into_iter().map(|(path, _)| path).collect())
}

/// Uses the SDK's format.
fn format_timings_json(timings: &[Timing]) -> String {
    let pairs: Vec<_> = timings.iter().map(|timing| (timing.value_len, timing.time)).collect();
    json!({ "ns_per_size": pairs }).to_string()
}
