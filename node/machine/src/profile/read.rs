//! Reads profiles and records, and refuses those that would give a wrong verdict.

use super::{CpuRequirements, OsRequirements, PROFILE_VERSION, Profile, sdk};
use crate::{
    Cpu, DiskKind, DocumentError, Error, Metric, Plan, Record, host::parse_kernel_version,
    record::RECORD_VERSION, units::MIB,
};
use std::path::Path;

/// A record with every listing of a large server is under a tenth of this.
const MAX_FILE_SIZE: u64 = MIB;

const BUILT_IN: [(&str, &str); 2] = [
    ("c5a.2xlarge", include_str!("../../../../hardware-reference/c5a.2xlarge.toml")),
    ("polkadot-validator", include_str!("../../../../hardware-reference/polkadot-validator.toml")),
];

/// The parsed content of a built-in name or a file.
#[derive(Debug)]
pub(crate) enum Document {
    Profile(Box<Profile>),
    Record(Box<Record>),
}

pub(super) fn load_built_in(name: &str) -> Option<Profile> {
    let (_, text) = BUILT_IN.iter().find(|(declared, _)| declared.eq_ignore_ascii_case(name))?;
    Some(toml::from_str(text).expect("tests read every built-in profile"))
}

impl Record {
    /// Reads a file that holds [`Self::to_toml`].
    pub fn load(path: &Path) -> Result<Self, Error> {
        match Document::read(path)? {
            Document::Record(record) => Ok(*record),
            Document::Profile(_) => {
                Err(Error::InvalidDocument { path: path.into(), cause: DocumentError::NotARecord })
            }
        }
    }
}

impl Document {
    pub fn load(name_or_path: &str) -> Result<Self, Error> {
        if let Some(profile) = load_built_in(name_or_path) {
            return Ok(Self::Profile(profile.into()));
        }
        if matches!(Path::new(name_or_path).try_exists(), Ok(false)) {
            let built_in_names = BUILT_IN.map(|(name, _)| name).join(", ");
            return Err(Error::UnknownProfile { name: name_or_path.into(), built_in_names });
        }
        Self::read(Path::new(name_or_path))
    }

    fn read(path: &Path) -> Result<Self, Error> {
        let text = weighbridge_support::read_text(path, MAX_FILE_SIZE)?;
        let name = path.file_stem().unwrap_or_default().to_string_lossy();
        Self::parse(&text, &name)
            .map_err(|cause| Error::InvalidDocument { path: path.into(), cause })
    }

    pub(super) fn parse(text: &str, file_name: &str) -> Result<Self, DocumentError> {
        let mut profile = if sdk::is_json(text) {
            sdk::parse_requirements(text)?
        } else if is_record(text)? {
            let record: Record = parse_toml(text)?;
            record.validate()?;
            validate_profile(&Profile::from(&record))?;
            return Ok(Self::Record(record.into()));
        } else {
            parse_toml(text)?
        };
        if profile.name.trim().is_empty() {
            profile.name = file_name.into();
        }
        validate_profile(&profile)?;
        Ok(Self::Profile(profile.into()))
    }
}

fn parse_toml<T: serde::de::DeserializeOwned>(text: &str) -> Result<T, DocumentError> {
    toml::from_str(text).map_err(|error| DocumentError::Toml(error.into()))
}

/// Checks the version first, so that a later format is not reported as a mistyped key.
fn is_record(text: &str) -> Result<bool, DocumentError> {
    let table: toml::Table = parse_toml(text)?;
    let is_record = table.contains_key("host");
    let max_version = if is_record { RECORD_VERSION } else { PROFILE_VERSION };
    match table.get("version") {
        Some(toml::Value::Integer(version)) if (1..=max_version.into()).contains(version) => {
            Ok(is_record)
        }
        Some(other) => {
            Err(DocumentError::UnsupportedVersion { version: other.to_string(), max_version })
        }
        None => Err(DocumentError::MissingVersion { max_version }),
    }
}

fn validate_profile(profile: &Profile) -> Result<(), DocumentError> {
    use DocumentError::*;
    let Profile { cpu, os, .. } = profile;
    let require = |condition: bool, error| if condition { Ok(()) } else { Err(error) };
    require(!profile.name.contains(char::is_control), InvalidName)?;
    require(cpu.cores != Some(0) && cpu.threads != Some(0), ZeroCpuCount)?;
    require(cpu.threads.is_none() || cpu.cores <= cpu.threads, FewerThreadsThanCores)?;
    require(cpu.ghz.is_none_or(Cpu::is_ghz), InvalidClock)?;
    require(profile.disk.kind.is_none_or(|kind| kind >= DiskKind::Ssd), InvalidDiskKind)?;
    let is_version = |kernel| parse_kernel_version(kernel).is_some();
    require(os.kernel.as_deref().is_none_or(is_version), InvalidKernelVersion)?;
    for (metric, score) in &profile.scores {
        let key = metric.get_key();
        require(score.value > 0.0 && score.value.is_finite(), InvalidThreshold { key })?;
        if *metric == Metric::Blake2Parallel {
            let max_thread_count = Plan::MAX_HASH_THREADS;
            let is_in_range = score.threads.is_some_and(|n| (1..=max_thread_count).contains(&n));
            require(is_in_range, InvalidThreadCount { key, max_thread_count })?;
        } else {
            require(score.threads.is_none(), UnexpectedThreadCount { key })?;
        }
    }
    let has_requirement = CpuRequirements { source: None, signature: None, ..cpu.clone() }
        != CpuRequirements::default()
        || OsRequirements { source: None, name: None, ..os.clone() } != OsRequirements::default()
        || profile.memory.size.is_some()
        || profile.requires_disk()
        || !profile.scores.is_empty();
    require(has_requirement, NoRequirement)
}
