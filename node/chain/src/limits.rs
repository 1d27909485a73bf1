//! A runtime's block limits and database weights, from the constants in its metadata.

use crate::{MetadataError, metadata::Metadata, metadata_error::Result};
use codec::{Decode, DecodeAll, Encode};

/// A limit in both dimensions of a weight.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Decode, Encode)]
pub struct Limit {
    /// In picoseconds.
    #[codec(compact)]
    pub time: u64,
    /// In bytes.
    #[codec(compact)]
    pub proof: u64,
}

impl Limit {
    /// Subtracts in each dimension, with a minimum of zero.
    pub fn saturating_sub(self, other: Self) -> Self {
        Self {
            time: self.time.saturating_sub(other.time),
            proof: self.proof.saturating_sub(other.proof),
        }
    }
}

/// The maximum weight of one call in each dispatch class, and the database weights.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BlockLimits {
    /// For a normal call.
    pub normal: Limit,
    /// For an operational call.
    pub operational: Limit,
    /// For an inherent or a hook.
    pub mandatory: Limit,
    /// Picoseconds for one database read.
    pub read: u64,
    /// Picoseconds for one database write.
    pub write: u64,
}

/// `frame_system::limits::WeightsPerClass`.
#[derive(Decode)]
struct WeightsPerClass {
    base_extrinsic: Limit,
    max_extrinsic: Option<Limit>,
    max_total: Option<Limit>,
    _reserved: Option<Limit>,
}

impl WeightsPerClass {
    fn compute_call_limit(&self, max_block: Limit) -> Limit {
        let max_total = self.max_total.unwrap_or(max_block);
        self.max_extrinsic.unwrap_or(max_total.saturating_sub(self.base_extrinsic))
    }
}

/// Reads the constants `BlockWeights` and `DbWeight`.
pub fn read_block_limits(metadata: &Metadata) -> Result<BlockLimits> {
    let (_base_block, max_block, classes): (Limit, Limit, [WeightsPerClass; 3]) =
        decode_system_constant(metadata, "BlockWeights", DecodeAll::decode_all)?;
    let (read, write) = decode_system_constant(metadata, "DbWeight", DecodeAll::decode_all)?;
    let [normal, operational, mandatory] = classes.map(|class| class.compute_call_limit(max_block));
    Ok(BlockLimits { normal, operational, mandatory, read, write })
}

/// `BlockLength::max` in bytes, for the normal, operational and mandatory class.
pub fn read_length_limits(metadata: &Metadata) -> Result<[u32; 3]> {
    // Newer releases have more fields after `max`.
    decode_system_constant(metadata, "BlockLength", |input| Decode::decode(input))
}

fn decode_system_constant<T>(
    metadata: &Metadata,
    name: &'static str,
    decode: impl FnOnce(&mut &[u8]) -> std::result::Result<T, codec::Error>,
) -> Result<T> {
    // `frame_system` can have any name in a runtime, so its constant identifies it.
    let mut encoded = (metadata.list_pallets())
        .find(|pallet| metadata.find_constant(pallet, "BlockWeights").is_some())
        .and_then(|system| metadata.find_constant(system, name))
        .ok_or(MetadataError::MissingConstant { name })?;
    decode(&mut encoded).map_err(|cause| MetadataError::InvalidConstant { name, cause })
}
