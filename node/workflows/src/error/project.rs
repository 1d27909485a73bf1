//! The errors of loading a configured runtime.

use super::Error;
use std::{io, path::PathBuf, process::ExitStatus};
use weighbridge_support::{Classify, ErrorKind};

/// A runtime of the config cannot be selected, built or loaded.
#[derive(Debug, thiserror::Error)]
#[expect(missing_docs, reason = "each message documents its variant and fields")]
pub enum ProjectError {
    #[error("{} has no runtime {name:?}, only {}", config_path.display(), known.join(", "))]
    UnknownRuntime { config_path: PathBuf, name: String, known: Vec<String> },
    #[error("runtime {name:?}: {cause}")]
    InRuntime { name: String, cause: Box<Error> },
    #[error("in {setting}: {cause}")]
    InSetting { setting: &'static str, cause: Box<Error> },
    #[error("there is no {pallet} instance `{instance}`{suggestion}")]
    UnknownInstance { pallet: String, instance: String, suggestion: String },
    #[error("{pallet} has two of them")]
    DuplicateRule { pallet: String },
    #[error(
        "cannot use the stored results (restore them, or delete them to measure everything): {0}"
    )]
    StoredResults(weighbridge_results::Error),
    #[error("cannot build {package}: cannot run cargo: {cause}")]
    CargoSpawn { package: String, cause: io::Error },
    #[error("cannot build {package}: cargo ended with {status}")]
    Build { package: String, status: ExitStatus },
    #[error("cannot find the target directory of {package}: {cause}")]
    CargoMetadata { package: String, cause: cargo_metadata::Error },
    #[error("building {package} left no runtime in {}; name the blob with `wasm`", directory.display())]
    MissingBlob { package: String, directory: PathBuf },
    #[error("cannot make {} absolute: {cause}", path.display())]
    AbsolutePath { path: PathBuf, cause: io::Error },
    #[error("cannot serialize the config: {0}")]
    SerializeConfig(toml::ser::Error),
}

impl ProjectError {
    /// For `map_err`: names the config key or the flag that an error comes from.
    pub(crate) fn in_setting(setting: &'static str) -> impl FnOnce(Error) -> Self {
        move |cause| Self::InSetting { setting, cause: Box::new(cause) }
    }

    /// For `map_err`: names the runtime that an error comes from.
    pub(crate) fn in_runtime(name: &str) -> impl FnOnce(Error) -> Self {
        move |cause| Self::InRuntime { name: name.into(), cause: Box::new(cause) }
    }
}

impl Classify for ProjectError {
    fn get_kind(&self) -> ErrorKind {
        match self {
            Self::InRuntime { cause, .. } | Self::InSetting { cause, .. } => cause.get_kind(),
            Self::CargoSpawn { .. } | Self::CargoMetadata { .. } => ErrorKind::Execution,
            _ => ErrorKind::InvalidInput,
        }
    }
}
