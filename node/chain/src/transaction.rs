//! The weight that `CheckWeight` adds to a call when it is sent as a signed transaction.

use crate::{MetadataError, metadata::Metadata, metadata_error::Result, signer::SIGNED_PREFIX};
use codec::Encode;
use scale_value::Value;
use sp_crypto_hashing::blake2_64;
use sp_version::RuntimeVersion;

/// Returns a `RuntimeDispatchInfo`, whose first field decodes as a [`crate::limits::Limit`].
pub const QUERY_INFO_METHOD: &str = "TransactionPaymentApi_query_info";

/// The first byte of an extrinsic of version 4 without a signature.
const BARE_PREFIX: u8 = 0x04;
/// The `Era` variant for a period of 64 blocks. `CheckMortality` charges an immortal era no proof.
const MORTAL_ERA: &str = "Mortal5";

/// The encoded arguments of two calls of [`QUERY_INFO_METHOD`]. The difference of their weights is
/// that of the extensions of a signed, mortal transaction that pays in the native token.
pub struct ExtensionWeightQuery {
    /// For a bare remark.
    pub bare: Vec<u8>,
    /// For a signed remark.
    pub signed: Vec<u8>,
}

impl ExtensionWeightQuery {
    /// Fails unless the runtime reports two-dimensional weights for transactions.
    pub fn new(metadata: &Metadata, version: &RuntimeVersion) -> Result<Self> {
        // Version 1 returns a one-dimensional weight.
        if version.api_version(&blake2_64(b"TransactionPaymentApi")) < Some(2) {
            return Err(MetadataError::MissingPaymentApi);
        }
        let call = metadata.encode_call("System", "remark", &[])?;
        let encode_arguments = |preamble: &[u8]| {
            let extrinsic = [preamble, &call].concat();
            (&extrinsic, extrinsic.encoded_size() as u32).encode()
        };
        let signed = encode_arguments(&encode_signed_preamble(metadata)?);
        Ok(Self { bare: encode_arguments(&[BARE_PREFIX]), signed })
    }
}

/// `query_info` verifies no signature, so the address and the signature are zeros.
fn encode_signed_preamble(metadata: &Metadata) -> Result<Vec<u8>> {
    let mut preamble = vec![SIGNED_PREFIX];
    let types = metadata.get_signature_types()?;
    for (type_name, type_id) in [("Address", types.address_id), ("Signature", types.signature_id)] {
        let first_variant = metadata.get_variants(type_id).first();
        let value = first_variant.map(|variant| Value::unnamed_variant(&variant.name, []));
        let encoded = metadata.encode_value(type_id, value.as_ref());
        preamble.extend(encoded.map_err(|cause| MetadataError::Value { type_name, cause })?);
    }
    for extension in metadata.list_extensions()? {
        let is_era = matches!(&*extension.name, "CheckMortality" | "CheckEra");
        let value = is_era.then(|| Value::unnamed_variant(MORTAL_ERA, []));
        let encoded = metadata.encode_value(extension.id, value.as_ref());
        let name = extension.name.into();
        preamble.extend(encoded.map_err(|cause| MetadataError::Extension { name, cause })?);
    }
    Ok(preamble)
}
