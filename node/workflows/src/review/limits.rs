//! Loads the block limits and database weights of a review from a runtime.

use crate::{
    context::Context,
    error::{Error, Result},
    runtime::RuntimeOptions,
};
use std::path::PathBuf;
use weighbridge_chain::{
    limits::{read_block_limits, read_length_limits},
    load_metadata,
    metadata::Metadata,
    query_extension_weight,
};
use weighbridge_engine::Runtime;
use weighbridge_review::check::{ExtensionWeight, Limits};
use weighbridge_support::{Classify, ErrorKind};
use weighbridge_weight_files::parse::DbWeight;

/// The dispatch class whose limit applies.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum DispatchClass {
    /// Ordinary transactions.
    #[default]
    Normal,
    /// Operational transactions.
    Operational,
    /// Inherents and hooks.
    Mandatory,
}

/// The limits of a signed transaction in the normal class.
pub fn load_normal_limits(runtime: &Runtime, context: &Context) -> Result<Limits> {
    load_class_limits(DispatchClass::Normal, runtime, context)
}

fn load_class_limits(class: DispatchClass, runtime: &Runtime, context: &Context) -> Result<Limits> {
    let metadata = load_metadata(runtime)?;
    let all = read_block_limits(&metadata)?;
    let [normal_length, operational_length, mandatory_length] = read_length_limits(&metadata)?;
    let (limit, length) = match class {
        DispatchClass::Normal => (all.normal, normal_length),
        DispatchClass::Operational => (all.operational, operational_length),
        DispatchClass::Mandatory => (all.mandatory, mandatory_length),
    };
    let extension = match class {
        // Inherents and hooks run no extensions.
        DispatchClass::Mandatory => Some(ExtensionWeight::default()),
        _ => find_extension_weight(runtime, &metadata, context)?,
    };
    Ok(Limits {
        time: limit.time,
        proof: limit.proof,
        db: DbWeight { read: all.read, write: all.write },
        extension,
        length,
    })
}

/// Warns and returns `None` if the runtime does not support the query. A timeout or a crash fails.
fn find_extension_weight(
    runtime: &Runtime,
    metadata: &Metadata,
    context: &Context,
) -> Result<Option<ExtensionWeight>> {
    match query_extension_weight(runtime, metadata).map_err(Error::from) {
        Ok(weight) => Ok(Some(ExtensionWeight { time: weight.time, proof: weight.proof })),
        Err(error) if error.get_kind() == ErrorKind::InvalidInput => {
            context.warn(format_args!("cannot query the extension weight: {error}"));
            Ok(None)
        }
        Err(error) => Err(error),
    }
}

/// The runtime that gives the block limits and database weights.
#[derive(Clone, Debug, Default)]
pub struct LimitOptions {
    /// The path of a wasm blob.
    pub runtime: Option<PathBuf>,
    /// The path of a chain specification, or `dev` for the embedded runtime.
    pub chain: Option<String>,
    /// The dispatch class whose limit applies.
    pub class: DispatchClass,
}

impl LimitOptions {
    /// `None` without a `runtime` or a `chain`.
    pub fn load_limits(&self, context: &Context) -> Result<Option<Limits>> {
        if self.runtime.is_none() && self.chain.is_none() {
            return Ok(None);
        }
        let options = RuntimeOptions {
            runtime: self.runtime.clone(),
            chain: self.chain.clone(),
            // Reading metadata and querying a weight call none of them.
            allow_missing_host_functions: true,
            ..Default::default()
        };
        load_class_limits(self.class, &options.load(context)?.0, context).map(Some)
    }
}
