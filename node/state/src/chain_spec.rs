//! The code and genesis in a chain specification file.

use crate::{Error, StateSource, changes::collect_writes, check_patch};
use serde::Deserialize;
use serde_json::value::RawValue;
use sp_core::{Bytes, storage::well_known_keys::CODE};
use sp_state_machine::StorageCollection;
use std::collections::BTreeMap;

/// The maximum size of a chain specification file.
pub const MAX_CHAIN_SPEC_BYTES: u64 = 512 << 20;

/// The parts of a chain specification that benchmarks use.
pub struct ChainSpec {
    /// Its runtime.
    pub code: Vec<u8>,
    /// Its state.
    pub genesis: StateSource,
}

#[derive(Deserialize)]
struct File {
    genesis: Section,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase")]
enum Section {
    Raw {
        top: BTreeMap<Bytes, Bytes>,
        #[serde(default)]
        children_default: BTreeMap<Bytes, BTreeMap<Bytes, Bytes>>,
    },
    RuntimeGenesis {
        code: Bytes,
        #[serde(alias = "config")]
        patch: Box<RawValue>,
    },
}

impl ChainSpec {
    /// Parses a raw or a plain specification.
    pub fn parse(json: &str) -> Result<Self, Error> {
        Ok(match serde_json::from_str::<File>(json).map_err(Error::InvalidChainSpec)?.genesis {
            Section::Raw { top, children_default } => {
                let code = top.get(&Bytes(CODE.into())).ok_or(Error::MissingCode)?.to_vec();
                let children = children_default.into_iter();
                let children =
                    children.map(|(name, entries)| (name.0, to_writes(entries))).collect();
                Self { code, genesis: StateSource::Raw { main: to_writes(top), children } }
            }
            Section::RuntimeGenesis { code, patch } => {
                check_patch(patch.get())?;
                let patches = vec![patch.to_string()];
                Self { code: code.0, genesis: StateSource::Built { preset: None, patches } }
            }
        })
    }
}

fn to_writes(entries: BTreeMap<Bytes, Bytes>) -> StorageCollection {
    collect_writes(entries.into_iter().map(|(key, value)| (key.0, value.0)))
}
