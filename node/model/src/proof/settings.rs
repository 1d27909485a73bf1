//! The parameters of the state that a proof is bounded in.

use crate::{PovMode, StateVersion};
use serde::{Deserialize, Serialize};

/// The state that a proof is bounded in.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct ProofSettings {
    /// The entries of a map that declares no maximum, and the number of child tries.
    pub map_size: u32,
    /// The levels of the trie above a storage item: 2 for up to 64 pallets.
    pub additional_trie_layers: u8,
    /// The mode of an item that no `pov_mode` attribute names.
    pub default_mode: PovMode,
    /// The entries of each child trie; `map_size` if absent.
    pub child_trie_size: Option<u32>,
    /// Not configurable: fitting takes it from the measurement.
    #[serde(skip)]
    pub state_version: StateVersion,
}

impl ProofSettings {
    /// The same settings for a trie of `state_version`.
    #[must_use]
    pub fn with_state_version(&self, state_version: StateVersion) -> Self {
        Self { state_version, ..self.clone() }
    }
}

impl Default for ProofSettings {
    fn default() -> Self {
        Self {
            map_size: 1_000_000,
            additional_trie_layers: 2,
            default_mode: PovMode::MaxEncodedLen,
            child_trie_size: None,
            state_version: StateVersion::default(),
        }
    }
}

/// Settings to replace, as flags or the config give them.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct ProofOverrides {
    /// For [`ProofSettings::map_size`].
    pub map_size: Option<u32>,
    /// For [`ProofSettings::additional_trie_layers`].
    pub additional_layers: Option<u8>,
    /// For [`ProofSettings::child_trie_size`].
    pub child_trie_size: Option<u32>,
    /// For [`ProofSettings::default_mode`].
    pub default_pov_mode: Option<PovMode>,
}

impl ProofOverrides {
    /// Returns `settings` with each field that is set here replaced.
    pub fn apply_to(&self, settings: &ProofSettings) -> ProofSettings {
        ProofSettings {
            map_size: self.map_size.unwrap_or(settings.map_size),
            additional_trie_layers: self
                .additional_layers
                .unwrap_or(settings.additional_trie_layers),
            child_trie_size: self.child_trie_size.or(settings.child_trie_size),
            default_mode: self.default_pov_mode.unwrap_or(settings.default_mode),
            state_version: settings.state_version,
        }
    }
}
