//! The sources of an initial state, and the JSON patches of a genesis configuration.

use crate::Error;
use codec::Encode;
use serde_json::value::RawValue;
use sp_state_machine::{ChildStorageCollection, StorageCollection};
use std::collections::BTreeMap;

/// The maximum size of a genesis patch, which is that of a runtime call's arguments.
pub const MAX_PATCH_BYTES: u64 = sp_core::MAX_POSSIBLE_ALLOCATION as u64;

/// The source of the state that benchmarks and blocks start from.
#[derive(Clone, Debug, Encode)]
pub enum StateSource {
    /// Raw keys and values, sorted by key.
    Raw {
        /// The main trie.
        main: StorageCollection,
        /// Each child trie, by name.
        children: ChildStorageCollection,
    },
    /// The runtime builds the state from its default configuration, with `preset` and then
    /// `patches` merged into it.
    Built {
        /// The name of one of the runtime's presets.
        preset: Option<String>,
        /// JSON objects.
        patches: Vec<String>,
    },
}

impl StateSource {
    /// A state without keys.
    pub const EMPTY: Self = Self::Raw { main: Vec::new(), children: Vec::new() };
}

/// Fails unless `json` is an object within [`MAX_PATCH_BYTES`] and serde_json's nesting limit.
pub fn check_patch(json: &str) -> Result<(), Error> {
    if json.len() as u64 > MAX_PATCH_BYTES {
        return Err(Error::PatchTooLarge { length: json.len(), limit: MAX_PATCH_BYTES });
    }
    serde_json::from_str::<serde_json::Map<_, _>>(json).map(drop).map_err(Error::InvalidPatch)
}

/// Merges objects key by key; any other value of `patch` replaces that of `base`.
pub fn merge_json(base: &str, patch: &str) -> Result<String, Error> {
    let merged = || merge_values(serde_json::from_str(base)?, serde_json::from_str(patch)?);
    merged().map(|json| json.to_string()).map_err(Error::InvalidConfig)
}

/// Numbers stay text, because balances do not fit in the 64 bits of a `serde_json::Value`.
fn merge_values(base: &RawValue, patch: &RawValue) -> serde_json::Result<Box<RawValue>> {
    let parse_object =
        |json: &RawValue| serde_json::from_str::<BTreeMap<String, Box<RawValue>>>(json.get());
    let (Ok(mut merged), Ok(changes)) = (parse_object(base), parse_object(patch)) else {
        return Ok(patch.to_owned());
    };
    for (key, change) in changes {
        let value = merged.get(&key).map(|old| merge_values(old, &change)).transpose()?;
        merged.insert(key, value.unwrap_or(change));
    }
    serde_json::value::to_raw_value(&merged)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_patch_merges_objects_and_keeps_large_numbers() {
        let base = r#"{"a":{"list":[1,2],"kept":1},"b":1}"#;
        let patch = r#"{"a":{"list":[100000000000000000000001]},"b":null}"#;
        assert_eq!(
            merge_json(base, patch).unwrap(),
            r#"{"a":{"kept":1,"list":[100000000000000000000001]},"b":null}"#
        );
    }
}
