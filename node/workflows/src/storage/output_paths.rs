//! Resolves and checks the paths of the output files.

use crate::{
    constants::ConstantOptions,
    error::{Result, StorageError},
};
use std::path::PathBuf;
use weighbridge_storage::DatabaseKind;
use weighbridge_support::check_writable;

/// The destinations of the raw timings. Each is a file or a directory.
#[derive(Clone, Debug, Default)]
pub struct TimingPaths {
    /// For each read's value size and time.
    pub reads: Option<PathBuf>,
    /// For each write batch's mean value size and time per key.
    pub writes: Option<PathBuf>,
}

/// The output files of one database. They are distinct and writable.
pub(super) struct OutputPaths {
    pub weights: Option<PathBuf>,
    pub reads: Option<PathBuf>,
    pub writes: Option<PathBuf>,
}

impl OutputPaths {
    /// There is no weight file if `weight_options` is `None`.
    pub fn new(
        kind: DatabaseKind,
        is_only_database: bool,
        weight_options: Option<&ConstantOptions>,
        timing_paths: &TimingPaths,
    ) -> Result<Self> {
        let resolve_json_path = |argument: &Option<PathBuf>, operation| -> Result<_> {
            let Some(argument) = argument else { return Ok(None) };
            let path = if argument.is_dir() {
                argument.join(format!("{}_{operation}.json", kind.get_name().to_lowercase()))
            } else if is_only_database {
                argument.clone()
            } else {
                return Err(StorageError::JsonPathNotDirectory { operation }.into());
            };
            check_writable(&path)?;
            Ok(Some(path))
        };
        let weights = weight_options
            .map(|options| {
                options.resolve_output_path(get_weight_file_name(kind), is_only_database)
            })
            .transpose()?;
        let reads = resolve_json_path(&timing_paths.reads, "read")?;
        let writes = resolve_json_path(&timing_paths.writes, "write")?;
        let paths: Vec<&PathBuf> = [&weights, &reads, &writes].into_iter().flatten().collect();
        for (index, path) in paths.iter().enumerate() {
            if paths[..index].contains(path) {
                return Err(StorageError::DuplicateOutput { path: path.into() }.into());
            }
        }
        Ok(Self { weights, reads, writes })
    }
}

/// Returns the names of the weight files that this build can measure.
pub fn list_weight_file_names() -> Vec<&'static str> {
    DatabaseKind::SUPPORTED.iter().copied().map(get_weight_file_name).collect()
}

pub(super) fn get_weight_file_name(kind: DatabaseKind) -> &'static str {
    match kind {
        DatabaseKind::ParityDb => "paritydb_weights.rs",
        DatabaseKind::RocksDb => "rocksdb_weights.rs",
    }
}
