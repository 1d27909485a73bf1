//! Finds the wasm file that replaces a runtime's code.

use crate::{
    context::Context,
    error::{Result, RuntimeError},
    runtime::RuntimeOptions,
};
use std::{fs, path::Path};
use weighbridge_engine::Runtime;

/// Returns the runtime in `directory` that has the spec name and version of `runtime`, or else
/// `runtime`.
pub fn apply_override(
    runtime: Runtime,
    directory: &Path,
    options: &RuntimeOptions,
    context: &Context,
) -> Result<Runtime> {
    let wrap_error = |cause| RuntimeError::ReadOverrides { directory: directory.into(), cause };
    let get_spec =
        |it: &Runtime| (it.get_version().spec_name.clone(), it.get_version().spec_version);
    let mut matches = Vec::new();
    for entry in fs::read_dir(directory).map_err(wrap_error)? {
        let path = entry.map_err(wrap_error)?.path();
        if path.extension().is_some_and(|extension| extension == "wasm") {
            let options = RuntimeOptions {
                runtime: Some(path.clone()),
                chain: None,
                genesis_builder: None,
                ..options.clone()
            };
            let (candidate, _) = options.load_for_state(context)?;
            if get_spec(&candidate) == get_spec(&runtime) {
                matches.push((path, candidate));
            }
        }
    }
    let (name, version) = get_spec(&runtime);
    let identity = format!("{} version {version}", name.escape_debug());
    if matches.len() > 1 {
        let (directory, file_count) = (directory.into(), matches.len());
        return Err(RuntimeError::AmbiguousOverride { directory, file_count, identity }.into());
    }
    let Some((path, replacement)) = matches.pop() else {
        let directory = directory.display();
        context
            .warn(format_args!("--wasm-runtime-overrides {directory}: no file holds {identity}"));
        return Ok(runtime);
    };
    context.report_status(format_args!("Executing {} instead of {identity}", path.display()));
    Ok(replacement)
}
