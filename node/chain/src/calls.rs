//! The calls that a block can be filled with.

use crate::{
    MetadataError, metadata::Metadata, metadata_error::Result, signer::ETHEREUM_ADDRESS_BYTES,
    values::decode_unsigned,
};
use scale_value::Value;
use sp_crypto_hashing::blake2_256;
use std::fmt;

/// The token that the reference runtime's `development` preset endows accounts with.
const BRIDGED_TOKEN: [u8; 20] = [1; 20];

const REMARK: (&str, &str, Kind) = ("System", "remark", Kind::Remark);
const KNOWN_CALLS: [(&str, &str, Kind); 3] = [
    REMARK,
    ("Balances", "transfer_keep_alive", Kind::Transfer),
    ("BridgedAssets", "send", Kind::BridgeTransfer),
];

#[derive(Clone, Debug)]
enum Kind {
    Remark,
    Transfer,
    BridgeTransfer,
    Encoded(Vec<u8>),
}

/// A call to fill a block with.
#[derive(Clone, Debug)]
pub struct Call {
    /// The name of the pallet in the runtime.
    pub pallet: String,
    /// The name of the call.
    pub name: String,
    kind: Kind,
}

impl fmt::Display for Call {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}::{}", self.pallet, self.name)
    }
}

impl Call {
    /// An empty `System::remark`, which is a no-op.
    pub fn create_empty_remark() -> Self {
        Self::from_known(REMARK)
    }

    /// A `System::remark` of `length` bytes.
    pub fn create_remark(metadata: &Metadata, length: usize) -> Result<Self> {
        let mut bytes = Self::create_empty_remark().encode(metadata, 0, 0)?;
        // The last byte is the length prefix of the empty remark.
        bytes.pop();
        codec::Encode::encode_to(&vec![0u8; length], &mut bytes);
        Self::from_encoded(metadata, &bytes)
    }

    /// The calls of the runtime for which arguments can be generated.
    pub fn list_known(metadata: &Metadata) -> Vec<Self> {
        let calls = KNOWN_CALLS.into_iter().map(Self::from_known);
        calls.filter(|call| metadata.find_call(&call.pallet, &call.name).is_some()).collect()
    }

    /// Any SCALE-encoded call. Only its pallet index and call index are validated.
    pub fn from_encoded(metadata: &Metadata, bytes: &[u8]) -> Result<Self> {
        let (pallet, name) = metadata.find_call_name(bytes).ok_or_else(|| {
            MetadataError::UnknownCallIndices { indices: bytes.iter().copied().take(2).collect() }
        })?;
        Ok(Self { pallet, name, kind: Kind::Encoded(bytes.into()) })
    }

    fn from_known((pallet, name, kind): (&str, &str, Kind)) -> Self {
        Self { pallet: pallet.into(), name: name.into(), kind }
    }

    /// Encodes the call of the transaction at `index`. Each transfer has a new recipient, which is
    /// its worst case.
    pub fn encode(
        &self,
        metadata: &Metadata,
        account_length: usize,
        index: u32,
    ) -> Result<Vec<u8>> {
        let create_recipient = |length| {
            let hash = blake2_256(&index.to_le_bytes());
            Value::from_bytes(hash.into_iter().cycle().take(length).collect::<Vec<_>>())
        };
        let arguments = match &self.kind {
            Kind::Encoded(bytes) => return Ok(bytes.clone()),
            Kind::Remark => Vec::new(),
            Kind::Transfer => {
                let deposit = metadata.find_constant(&self.pallet, "ExistentialDeposit");
                let min_amount = deposit.and_then(decode_unsigned).unwrap_or(0).max(1);
                vec![("dest", create_recipient(account_length)), ("value", Value::u128(min_amount))]
            }
            Kind::BridgeTransfer => vec![
                ("token", Value::from_bytes(BRIDGED_TOKEN)),
                ("to", create_recipient(ETHEREUM_ADDRESS_BYTES)),
                ("amount", Value::u128(1)),
            ],
        };
        metadata.encode_call(&self.pallet, &self.name, &arguments)
    }
}
