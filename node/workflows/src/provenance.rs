//! Records and reports the conditions of a measurement.

use crate::{
    context::Context,
    error::{MeasurementError, Result},
};
use std::time::SystemTime;
use weighbridge_engine::Runtime;
use weighbridge_machine::{Host, Profile};
use weighbridge_results::{HardwareCheck, Provenance, RuntimeIdentity};
use weighbridge_support::{platform::get_host_name, to_single_line};
use weighbridge_weight_files::REFERENCE_RUNTIME;

/// Records the current time, the command line, this build and `host`, but no runtime.
pub fn create_provenance(host: &Host, profile: Option<&Profile>, context: &Context) -> Provenance {
    let mut provenance = Provenance {
        date: Provenance::format_timestamp(SystemTime::now()),
        args: context.arguments.clone(),
        tool_version: env!("CARGO_PKG_VERSION").into(),
        build_profile: if cfg!(debug_assertions) { "debug" } else { "release" }.into(),
        cpu: host.cpu.model.clone(),
        machine: host.to_string(),
        host_name: get_host_name(),
        hardware: profile.map(|profile| HardwareCheck {
            profile: profile.name.clone(),
            mismatches: profile.match_this_host(host).differences,
        }),
        ..Provenance::default()
    };
    provenance.remove_absolute_paths(std::env::current_dir().ok().as_deref());
    provenance
}

/// Adds the identity and the executor of `runtime` to `provenance`.
pub fn attach_runtime(
    provenance: Provenance,
    runtime: &Runtime,
    records_proof: bool,
) -> Provenance {
    let executor = format_executor(runtime, records_proof);
    Provenance { runtime: get_runtime_identity(runtime), executor, ..provenance }
}

pub(crate) fn format_executor(runtime: &Runtime, records_proof: bool) -> String {
    let recording = if records_proof { "on" } else { "off" };
    format!("{}, proof recording {recording}", runtime.describe_executor())
}

/// Returns the code hash, the spec name and the spec version of `runtime`.
pub fn get_runtime_identity(runtime: &Runtime) -> RuntimeIdentity {
    RuntimeIdentity {
        hash: format!("0x{}", hex::encode(runtime.get_code_hash())),
        name: runtime.get_version().spec_name.to_string(),
        version: runtime.get_version().spec_version,
    }
}

/// Call it before measuring for weights, and before writing weights from stored results.
pub fn reject_debug_build(provenance: &Provenance) -> Result<()> {
    if provenance.build_profile == "debug" {
        return Err(MeasurementError::DebugBuild.into());
    }
    Ok(())
}

/// Reports the runtime, and warns if the host does not match the profile. Call it before measuring.
pub fn announce_run(provenance: &Provenance, context: &Context) {
    announce_runtime(&provenance.runtime, context);
    if let Some(hardware) = provenance.hardware.as_ref().filter(|it| !it.mismatches.is_empty()) {
        context.warn(format_args!("the measuring host {hardware}"));
    }
}

/// Reports nothing for the default `identity`, which a run without a runtime has.
pub fn announce_runtime(identity: &RuntimeIdentity, context: &Context) {
    let RuntimeIdentity { hash, name, version } = identity;
    if !hash.is_empty() {
        let suffix = if name == REFERENCE_RUNTIME { " (the reference runtime)" } else { "" };
        let message = format!("Runtime: `{name}`{suffix}, version {version}, hash {hash}");
        context.report_status(to_single_line(&message));
    }
}
