//! Metadata, SCALE values, transactions, inherents, block limits and block building.

pub mod accounts;
mod author;
pub mod calls;
mod chain;
mod coverage;
mod error;
mod exhaustion;
#[cfg(test)]
mod fixtures;
pub mod inherents;
pub mod limits;
pub mod metadata;
mod metadata_error;
pub mod parachain;
mod queries;
pub mod signer;
mod timing;
pub mod transaction;
mod values;

pub use author::{Block, StopReason};
pub use calls::Call;
pub use chain::{Chain, ChainOptions};
pub use coverage::{find_min_covered_keys, load_covered_keys};
pub use error::Error;
pub use exhaustion::Resource;
pub use metadata_error::MetadataError;
pub use queries::{load_metadata, query_extension_weight};
pub use signer::Scheme;
pub use values::ValueError;

type Result<T, E = Error> = std::result::Result<T, E>;
