//! The paths of the overhead and storage weight files.

use crate::{overhead, project::Project, storage};
use std::path::PathBuf;

pub const CONSTANTS_RECORD_FILE: &str = "constants.json";

/// Every file of constants that the config enables.
pub fn list_constant_paths(project: &Project) -> Vec<PathBuf> {
    let config = &project.config;
    let overhead = config.overhead.iter().flat_map(|_| overhead::FILE_NAMES);
    let storage = config.storage.iter().flat_map(|_| storage::list_weight_file_names());
    overhead.chain(storage).map(|name| project.get_weights_directory().join(name)).collect()
}

pub fn get_constants_record_path(project: &Project) -> PathBuf {
    project.get_results_directory().join(CONSTANTS_RECORD_FILE)
}
