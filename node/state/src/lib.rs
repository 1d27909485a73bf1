//! The state that a runtime is called on: its sources, its trie and its hash function.

mod chain_spec;
mod changes;
mod error;
mod hasher;
mod layer;
mod snapshot;
mod source;
mod value_index;

pub use chain_spec::{ChainSpec, MAX_CHAIN_SPEC_BYTES};
pub use changes::{Changes, Location};
pub use error::Error;
pub use hasher::{StateHasher, use_hasher};
pub use layer::Layer;
pub use snapshot::{Snapshot, Trie};
pub use source::{MAX_PATCH_BYTES, StateSource, check_patch, merge_json};
pub use value_index::{Cursor, ValueIndex};
