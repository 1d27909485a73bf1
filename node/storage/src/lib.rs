//! Read and write cost through the SDK's trie, on a node's databases.
//!
//! A [`Source`] becomes a [`State`] in a database of some [`DatabaseKind`]. A [`Sample`] of its keys is read
//! and written for the weights. A [`SizeSeries`] measures single-key operations at several sizes.

mod allocations;
mod cost;
mod database;
#[cfg(test)]
mod database_tests;
mod error;
mod fill;
mod generated;
mod node;
mod page_cache;
mod plan;
mod resources;
mod sample;
mod size_series;
mod source;
mod state;
mod store;

// A dependency only for its features: see Cargo.toml.
use sp_inherents as _;

pub use cost::Timing;
pub use database::DatabaseKind;
pub use error::Error;
pub use node::NodeDatabase;
pub use plan::{DEFAULT_KEY_COUNT, MAX_SAMPLE_SIZE, Plan};
pub use sample::Sample;
pub use size_series::SizeSeries;
pub use source::Source;
pub use state::State;
