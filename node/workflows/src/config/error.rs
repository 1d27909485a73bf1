//! The errors in weighbridge.toml.

use std::path::PathBuf;
use weighbridge_support::{Classify, ErrorKind};
use weighbridge_weight_files::constants::UnknownMetric;

/// The config file cannot be used.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "each message documents its variant and fields")]
pub enum ConfigError {
    #[error("there is no {}; `weights init` writes one", path.display())]
    Missing { path: PathBuf },
    #[error(transparent)]
    Read(#[from] weighbridge_support::Error),
    #[error("{}: {cause}", path.display())]
    Invalid { path: PathBuf, cause: Box<ContentError> },
}

/// The text of a config is invalid.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "each message documents its variant and fields")]
pub enum ContentError {
    #[error(transparent)]
    Syntax(#[from] toml::de::Error),
    #[error("it must start with `version = {expected}`")]
    MissingVersion { expected: u32 },
    #[error("it has version {actual}, and this release reads version {expected}")]
    UnsupportedVersion { actual: i64, expected: u32 },
    #[error("it has no [[runtime]]")]
    NoRuntime,
    #[error("two runtimes are named {name:?}")]
    DuplicateRuntime { name: String },
    #[error("runtime {name:?}: {cause}")]
    Runtime { name: String, cause: SettingError },
}

/// A key of a `[[runtime]]` table is invalid.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "each message documents its variant and fields")]
pub enum SettingError {
    #[error("`name` is used in paths, so use only letters, digits, `-` and `_`")]
    InvalidName,
    #[error("give `wasm` or `package`, not both")]
    WasmAndPackage,
    #[error("`features` and `cargo-profile` need a `package`")]
    BuildSettingsWithoutPackage,
    #[error("`{key}` must be from {min} to {max}")]
    OutOfRange { key: &'static str, min: u64, max: u64 },
    #[error("`{key}` belongs in `{table}`")]
    MisplacedKey { key: &'static str, table: &'static str },
    #[error("`map-size` and `child-trie-size` must be at least 1")]
    EmptyTrie,
    #[error("in `{table}`: {cause}")]
    Metric { table: &'static str, cause: UnknownMetric },
    #[error("in `{table}`: `mul` must be a number above 0, not {value}")]
    Multiplier { table: &'static str, value: f64 },
}

impl Classify for ConfigError {
    fn get_kind(&self) -> ErrorKind {
        ErrorKind::InvalidInput
    }
}

impl Classify for SettingError {
    fn get_kind(&self) -> ErrorKind {
        ErrorKind::InvalidInput
    }
}
