//! The schema of weighbridge.toml. Its paths are relative to its directory.
//!
//! The fuzzer includes this module by path, so it must import nothing from this crate.

mod error;

pub use error::{ConfigError, ContentError, SettingError};

use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};
use weighbridge_model::{
    limits::{MAX_HEAP_PAGES, MAX_KEYS, MAX_STEPS, MAX_TIMEOUT_SECONDS},
    proof::ProofOverrides,
};
use weighbridge_support::read_text;
use weighbridge_weight_files::constants::Rule;

/// The default path of the config.
pub const FILE_NAME: &str = "weighbridge.toml";
/// The supported format version.
pub const VERSION: u32 = 1;
const SIZE_LIMIT: u64 = 1 << 20;

/// The top-level table.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[allow(missing_docs, reason = "docs/regenerate.md documents each key")]
pub struct Config {
    pub version: u32,
    pub hardware: Option<String>,
    pub header: Option<PathBuf>,
    #[serde(default, rename = "runtime")]
    pub runtimes: Vec<RuntimeConfig>,
}

/// A `[[runtime]]` table.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
#[allow(missing_docs, reason = "docs/regenerate.md documents each key")]
pub struct RuntimeConfig {
    pub name: String,
    pub wasm: Option<PathBuf>,
    pub package: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub features: Vec<String>,
    pub cargo_profile: Option<String>,
    pub preset: Option<String>,
    pub genesis_patch: Option<PathBuf>,
    pub heap_pages: Option<u32>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub allow_missing_host_functions: bool,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub ignore_unknown_pov_mode: bool,
    pub weights: PathBuf,
    pub results: Option<PathBuf>,
    pub header: Option<PathBuf>,
    pub template: Option<PathBuf>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub exclude: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub extra: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub allow_weightless: Vec<String>,
    pub steps: Option<u32>,
    pub repeat: Option<u32>,
    #[serde(rename = "time-limit")]
    pub timeout_seconds: Option<u32>,
    pub trie: Option<ProofOverrides>,
    pub overhead: Option<ConstantsConfig>,
    pub storage: Option<ConstantsConfig>,
    #[serde(default, rename = "pallet", skip_serializing_if = "Vec::is_empty")]
    pub pallets: Vec<PalletConfig>,
}

/// A `[[runtime.pallet]]` table.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[allow(missing_docs, reason = "docs/regenerate.md documents each key")]
pub struct PalletConfig {
    pub name: String,
    pub instance: Option<String>,
    pub outputs: Option<Vec<OutputConfig>>,
    pub trie: Option<ProofOverrides>,
}

/// An element of a pallet's `outputs`.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[allow(missing_docs, reason = "docs/regenerate.md documents each key")]
pub struct OutputConfig {
    pub path: Option<PathBuf>,
    pub template: Option<PathBuf>,
    pub header: Option<PathBuf>,
}

/// `[runtime.overhead]` or `[runtime.storage]`. An empty table enables the files with the defaults.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
#[allow(missing_docs, reason = "docs/regenerate.md documents each key")]
pub struct ConstantsConfig {
    metric: Option<String>,
    mul: Option<f64>,
    add: Option<u64>,
    pub para_id: Option<u32>,
    pub keys: Option<u64>,
}

impl ConstantsConfig {
    /// `table` is the name of this table, for error messages.
    pub fn parse_rule(&self, table: &'static str) -> Result<Rule, SettingError> {
        let metric = self.metric.as_deref().map(str::parse).transpose();
        let metric = metric.map_err(|cause| SettingError::Metric { table, cause })?;
        let mul = self.mul.unwrap_or(1.0);
        if !mul.is_finite() || mul <= 0.0 {
            return Err(SettingError::Multiplier { table, value: mul });
        }
        Ok(Rule { metric: metric.unwrap_or_default(), mul, add: self.add.unwrap_or(0) })
    }
}

impl Config {
    /// Reads and validates the config at `path`.
    pub fn read(path: &Path) -> Result<Self, ConfigError> {
        if !path.exists() {
            return Err(ConfigError::Missing { path: path.into() });
        }
        Self::parse(&read_text(path, SIZE_LIMIT)?)
            .map_err(|cause| ConfigError::Invalid { path: path.into(), cause: Box::new(cause) })
    }

    fn parse(text: &str) -> Result<Self, ContentError> {
        // The version is checked first, because a later version may have unknown keys.
        match text.parse::<toml::Table>()?.get("version") {
            None => return Err(ContentError::MissingVersion { expected: VERSION }),
            Some(&toml::Value::Integer(actual)) if actual != i64::from(VERSION) => {
                return Err(ContentError::UnsupportedVersion { actual, expected: VERSION });
            }
            Some(_) => {}
        }
        let config: Self = toml::from_str(text)?;
        if config.runtimes.is_empty() {
            return Err(ContentError::NoRuntime);
        }
        for (index, runtime) in config.runtimes.iter().enumerate() {
            let name = runtime.name.clone();
            if let Err(cause) = runtime.validate_settings() {
                return Err(ContentError::Runtime { name, cause });
            }
            if config.runtimes[..index].iter().any(|other| other.name == name) {
                return Err(ContentError::DuplicateRuntime { name });
            }
        }
        Ok(config)
    }
}

impl RuntimeConfig {
    fn validate_settings(&self) -> Result<(), SettingError> {
        if self.name.is_empty() || !self.name.chars().all(is_name_character) {
            return Err(SettingError::InvalidName);
        }
        if self.wasm.is_some() && self.package.is_some() {
            return Err(SettingError::WasmAndPackage);
        }
        if self.package.is_none() && (!self.features.is_empty() || self.cargo_profile.is_some()) {
            return Err(SettingError::BuildSettingsWithoutPackage);
        }
        check_range("steps", self.steps, 2, MAX_STEPS)?;
        check_range("repeat", self.repeat, 1, MAX_STEPS)?;
        check_range("time-limit", self.timeout_seconds, 1, MAX_TIMEOUT_SECONDS)?;
        check_range("heap-pages", self.heap_pages, 1, MAX_HEAP_PAGES)?;
        if let Some(overhead) = &self.overhead {
            overhead.parse_rule("overhead")?;
            if overhead.keys.is_some() {
                return Err(SettingError::MisplacedKey { key: "keys", table: "storage" });
            }
        }
        if let Some(storage) = &self.storage {
            storage.parse_rule("storage")?;
            if storage.para_id.is_some() {
                return Err(SettingError::MisplacedKey { key: "para-id", table: "overhead" });
            }
            check_range("keys", storage.keys, 1, MAX_KEYS)?;
        }
        let mut tries = self.pallets.iter().flat_map(|pallet| &pallet.trie).chain(&self.trie);
        if tries.any(|trie| trie.map_size == Some(0) || trie.child_trie_size == Some(0)) {
            return Err(SettingError::EmptyTrie);
        }
        Ok(())
    }
}

fn check_range<T: Into<u64>>(
    key: &'static str,
    value: Option<T>,
    min: T,
    max: T,
) -> Result<(), SettingError> {
    let (min, max) = (min.into(), max.into());
    let is_valid = value.is_none_or(|value| (min..=max).contains(&value.into()));
    if is_valid { Ok(()) } else { Err(SettingError::OutOfRange { key, min, max }) }
}

/// Whether `c` is allowed in a name that becomes part of a path.
pub fn is_name_character(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '-' || c == '_'
}

#[cfg(test)]
mod tests {
    use super::*;

    const RUNTIME: &str = "[[runtime]]\nname = 'a'\nweights = 'weights'\n";

    #[test]
    fn this_repositorys_own_config_is_valid() {
        Config::parse(include_str!("../../../../weighbridge.toml")).unwrap();
    }

    #[test]
    fn each_error_names_its_cause() {
        for (text, expected) in [
            (RUNTIME.into(), "must start with `version = 1`"),
            ("version = 2\nfuture = true".into(), "it has version 2"),
            ("version = 1".into(), "no [[runtime]]"),
            (format!("version = 1\n{RUNTIME}exlude = []"), "line 5"),
            (format!("version = 1\n{RUNTIME}{RUNTIME}"), "two runtimes"),
            (format!("version = 1\n{}", RUNTIME.replace("'a'", "'../a'")), "only letters"),
            (format!("version = 1\n{RUNTIME}wasm = 'a'\npackage = 'a'"), "not both"),
            (format!("version = 1\n{RUNTIME}steps = 1"), "`steps` must be from 2 to 10000"),
            (format!("version = 1\n{RUNTIME}repeat = 10001"), "`repeat` must be from 1 to 10000"),
            (format!("version = 1\n{RUNTIME}trie.map-size = 0"), "at least 1"),
            (format!("version = 1\n{RUNTIME}overhead.mul = 0"), "above 0"),
            (format!("version = 1\n{RUNTIME}overhead.metric = 'best'"), "the metrics are"),
            (format!("version = 1\n{RUNTIME}storage.keys = 0"), "must be from 1"),
            (format!("version = {}", "[".repeat(100_000)), "recursion"),
        ] {
            let error = Config::parse(&text).unwrap_err().to_string();
            assert!(error.contains(expected), "{error}");
        }
    }
}
