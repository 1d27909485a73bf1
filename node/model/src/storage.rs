//! Storage items, and a timed part's accesses to them.

use serde::{Deserialize, Serialize};

/// The layout of a runtime's trie. Stored as its number.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "u8", into = "u8")]
pub enum StateVersion {
    /// Every value is inline in its node.
    V0 = 0,
    /// A node holds only the hash of a value longer than 32 bytes.
    #[default]
    V1 = 1,
}

impl StateVersion {
    pub(crate) fn is_default(&self) -> bool {
        *self == Self::default()
    }
}

/// From a runtime's `system_version`: every version above 0 has the layout of version 1.
impl From<u8> for StateVersion {
    fn from(system_version: u8) -> Self {
        if system_version == 0 { Self::V0 } else { Self::V1 }
    }
}

impl From<StateVersion> for u8 {
    fn from(version: StateVersion) -> Self {
        version as Self
    }
}

/// A storage value or map, as the runtime's `StorageInfo` describes it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct StorageItem {
    /// The pallet's name in the runtime.
    pub pallet: String,
    /// The item's name.
    pub name: String,
    /// The common prefix of its keys.
    #[serde(with = "hex")]
    pub prefix: Vec<u8>,
    /// The maximum number of entries, if declared.
    pub max_values: Option<u32>,
    /// The maximum length of an entry, including its key after the prefix, if bounded.
    pub max_size: Option<u32>,
}

/// The final write of a timed part to a key.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Write {
    /// A value of this length.
    Set(u32),
    /// A deletion.
    Delete,
}

/// All accesses of a timed part to one key.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct KeyAccess {
    /// The child trie's storage key, without its prefix; empty for the main trie.
    #[serde(with = "hex", default, skip_serializing_if = "Vec::is_empty")]
    pub child: Vec<u8>,
    /// The whole key.
    #[serde(with = "hex")]
    pub key: Vec<u8>,
    /// The key counts as a database read.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub read: bool,
    /// The key after this one was looked up too, as iteration does.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub stepped: bool,
    /// The length of the value before the timed part; `None` if there was none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub value_len: Option<u32>,
    /// The change to it, which counts as a database write.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub write: Option<Write>,
    /// The key is on the benchmark's whitelist.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub whitelisted: bool,
}

/// The storage work of one timed part, counted as the SDK counts it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Counts {
    /// Distinct keys read.
    pub reads: u32,
    /// Further reads of those keys that reached the database.
    pub repeat_reads: u32,
    /// Distinct keys written or deleted.
    pub writes: u32,
    /// Further writes of those keys that reached the database.
    pub repeat_writes: u32,
    /// What the timed part added to the compact proof, in the benchmark's own small state.
    pub proof_size: u32,
    /// Each counted key, ordered by child trie and key.
    pub keys: Vec<KeyAccess>,
    /// Accesses to whitelisted keys that are not counted, because an empty block or the base
    /// extrinsic pays for them. Ordered as `keys`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub exempt_keys: Vec<KeyAccess>,
}
