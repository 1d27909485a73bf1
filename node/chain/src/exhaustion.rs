//! Finds which limit a full block has reached: `ExhaustsResources` does not say.

use crate::{Error, Result, limits::Limit, metadata::compute_storage_key};
use codec::{Decode, Encode};
use sp_runtime::transaction_validity::{InvalidTransaction, TransactionValidityError};
use std::fmt;
use weighbridge_engine::BlockBuilder;

pub(crate) const EXHAUSTED: TransactionValidityError =
    TransactionValidityError::Invalid(InvalidTransaction::ExhaustsResources);

/// The names of `frame_system`'s counter of encoded length, in later and in earlier releases.
const LENGTH_ITEMS: [&str; 2] = ["BlockSize", "AllExtrinsicsLen"];

/// A limited resource of a block.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Resource {
    /// The time of its weight.
    RefTime,
    /// The proof size of its weight.
    ProofSize,
    /// The encoded length of its extrinsics.
    Length,
}

impl fmt::Display for Resource {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::RefTime => "time",
            Self::ProofSize => "proof size",
            Self::Length => "length",
        })
    }
}

/// The resources whose use alone rejects `extrinsic`, with the counters of the others reset to zero.
pub(crate) fn find_exhausted_resources(
    builder: &mut BlockBuilder,
    extrinsic: &[u8],
) -> Result<Vec<Resource>> {
    let classes = read_block_weight(builder)?;
    let mut is_exhausted = |retained: Option<Resource>| {
        let retain = |resource, used| if retained == Some(resource) { used } else { 0 };
        let weight = classes.map(|class| Limit {
            time: retain(Resource::RefTime, class.time),
            proof: retain(Resource::ProofSize, class.proof),
        });
        let mut changes =
            vec![(compute_storage_key("System", "BlockWeight"), Some(weight.encode()))];
        if retained != Some(Resource::Length) {
            changes.extend(LENGTH_ITEMS.map(|item| (compute_storage_key("System", item), None)));
        }
        builder.dry_run_extrinsic(changes, extrinsic).map(|result| result == Some(Err(EXHAUSTED)))
    };
    if is_exhausted(None)? {
        return Ok(Vec::new());
    }
    let mut exhausted = Vec::new();
    for resource in [Resource::RefTime, Resource::ProofSize, Resource::Length] {
        exhausted.extend(is_exhausted(Some(resource))?.then_some(resource));
    }
    Ok(exhausted)
}

/// The block's current weight, by dispatch class.
pub(crate) fn read_block_weight(builder: &mut BlockBuilder) -> Result<[Limit; 3]> {
    let encoded = builder.read_written_value(compute_storage_key("System", "BlockWeight"))?;
    let classes = encoded.and_then(|encoded| Decode::decode(&mut encoded.as_slice()).ok());
    classes.ok_or(Error::MissingBlockWeight)
}
