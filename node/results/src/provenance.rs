//! The provenance of a measurement. Files are rendered from it, never from the current host.

use serde::{Deserialize, Serialize};
use std::{fmt, path::Path, time::SystemTime};
use weighbridge_model::FitSettings;
use weighbridge_support::to_single_line;

const HOST_NAME_FLAG: &str = "--hostname-override";

/// The runtime that was measured.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct RuntimeIdentity {
    /// The hash of its code, in hexadecimal with `0x`.
    pub hash: String,
    /// Its `spec_name`.
    pub name: String,
    /// Its `spec_version`.
    pub version: u32,
}

/// How the host compared with a hardware profile.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct HardwareCheck {
    /// The profile's name.
    pub profile: String,
    /// The differences from the profile. Empty if the host matches.
    pub mismatches: Vec<String>,
}

impl fmt::Display for HardwareCheck {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&to_single_line(&match self.mismatches.as_slice() {
            [] => format!("matches {}", self.profile),
            mismatches => format!("does not match {}: {}", self.profile, mismatches.join("; ")),
        }))
    }
}

/// The run that a measurement came from.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Provenance {
    /// The start time in RFC 3339, so that it sorts chronologically.
    pub date: String,
    /// The command line arguments.
    pub args: Vec<String>,
    /// The version of Weighbridge.
    pub tool_version: String,
    /// The Cargo profile that Weighbridge was built with.
    pub build_profile: String,
    /// The measured runtime.
    pub runtime: RuntimeIdentity,
    /// The executor, with every setting of it that changes timings.
    pub executor: String,
    /// The chain specification, if the runtime came from one.
    pub chain: Option<String>,
    /// The processor's model.
    pub cpu: String,
    /// The kind of machine: its processor, cores and threads. Timings compare only if it is equal.
    pub machine: String,
    /// The machine's name. Empty after [`Provenance::anonymize`], unless the user asked for it.
    pub host_name: String,
    /// Absent if no profile was given.
    pub hardware: Option<HardwareCheck>,
    /// `--steps`; absent if points were chosen adaptively.
    pub steps: Option<u32>,
    /// `--repeat`; absent if repeats were chosen adaptively.
    pub repeat: Option<u32>,
    /// `--min-duration`, in seconds.
    pub min_duration: Option<u64>,
    /// `--low`.
    pub low: Vec<u32>,
    /// `--high`.
    pub high: Vec<u32>,
    /// Whether `--extrinsic` or `--exclude-extrinsics` narrowed the run.
    #[serde(rename = "partial", skip_serializing_if = "std::ops::Not::not")]
    pub is_partial: bool,
    /// Whether the benchmarks' verification ran.
    pub verified: bool,
    /// `--output-analysis`; absent for the covering fit.
    pub analysis: Option<String>,
    /// How formulas are fitted to the measurement.
    pub fit: FitSettings,
}

impl Provenance {
    /// A time in UTC as RFC 3339, such as `2027-01-04T11:00:00Z`.
    pub fn format_timestamp(time: SystemTime) -> String {
        humantime::format_rfc3339_seconds(time.max(SystemTime::UNIX_EPOCH)).to_string()
    }

    /// The date without the time of day.
    pub fn get_day(&self) -> &str {
        self.date.split_once('T').map_or(&self.date, |(day, _)| day)
    }

    /// `host_name`, if it is the value of `--hostname-override`.
    pub fn get_host_name_override(&self) -> Option<&str> {
        let has_flag = self.args.iter().any(|argument| argument.starts_with(HOST_NAME_FLAG));
        has_flag.then_some(self.host_name.as_str())
    }

    /// Sets `host_name` as `--hostname-override` does, and records that flag in `args`.
    pub fn override_host_name(&mut self, host_name: &str) {
        if self.get_host_name_override() != Some(host_name) {
            self.args.push(format!("{HOST_NAME_FLAG}={host_name}"));
        }
        self.host_name = host_name.into();
    }

    /// Removes absolute paths, and the host name unless it is overridden or `keeps_host_name`.
    pub fn anonymize(&mut self, keeps_host_name: bool) {
        self.remove_absolute_paths(None);
        if !keeps_host_name && self.get_host_name_override().is_none() {
            self.host_name.clear();
        }
    }

    /// Makes each absolute path relative to `working_directory`, or else `.../FILE_NAME`.
    pub fn remove_absolute_paths(&mut self, working_directory: Option<&Path>) {
        // A path relative to the root reveals as much as the absolute path.
        let base = working_directory.filter(|directory| directory.parent().is_some());
        for argument in self.args.iter_mut().chain(&mut self.chain) {
            let Some((flag, path)) = split_absolute_path(argument) else { continue };
            let shortened = match base.and_then(|base| path.strip_prefix(base).ok()) {
                Some(relative) => Path::new(".").join(relative),
                None => Path::new("...").join(path.file_name().unwrap_or_default()),
            };
            *argument = format!("{flag}{}", shortened.display());
        }
    }
}

/// Splits `/path`, `--flag=/path` or `-f/path` before the path.
fn split_absolute_path(argument: &str) -> Option<(&str, &Path)> {
    let (flag, path) = argument.split_at(argument.find('/')?);
    let is_flag = flag.starts_with('-') && (flag.ends_with('=') || flag.len() == 2);
    (flag.is_empty() || is_flag).then_some((flag, Path::new(path)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn absolute_paths_are_removed_in_every_argument_form() {
        let args = ["/home/a/b/out", "--runtime=/home/a/r.wasm", "-d/var/db", "relative/path"];
        let run = Provenance { args: args.map(String::from).into(), ..Provenance::default() };
        for (working_directory, expected) in [("/home/a/b", "./out"), ("/", ".../out")] {
            let mut run = run.clone();
            run.remove_absolute_paths(Some(Path::new(working_directory)));
            assert_eq!(run.args, [expected, "--runtime=.../r.wasm", "-d.../db", "relative/path"]);
        }
    }
}
