//! Single calls that read facts about a runtime.

use crate::{
    Result,
    error::ignore_invalid_input,
    limits::Limit,
    metadata::{Metadata, select_metadata_version},
    parachain::{
        Parachain, RELAY_PARENT_OFFSET_METHOD, find_para_id, get_para_id_key,
        has_relay_parent_offset,
    },
    transaction::{ExtensionWeightQuery, QUERY_INFO_METHOD},
};
use sp_crypto_hashing::blake2_64;
use weighbridge_engine::{ChainState, Encoded, Runtime};

/// The runtime's metadata, in the preferred version of those that it offers.
pub fn load_metadata(runtime: &Runtime) -> Result<Metadata> {
    let mut encoded: Option<Vec<u8>> = None;
    if runtime.get_version().api_version(&blake2_64(b"Metadata")) >= Some(2) {
        let offered: Option<Vec<u32>> =
            ignore_invalid_input(runtime.call("Metadata_metadata_versions", ()))?;
        if let Some(version) = offered.as_deref().and_then(select_metadata_version) {
            encoded = runtime.call("Metadata_metadata_at_version", version)?;
        }
    }
    Ok(Metadata::decode(&encoded.map_or_else(|| runtime.read_metadata(), Ok)?)?)
}

/// The weight of the extensions of a signed, mortal transaction that pays in the native token.
pub fn query_extension_weight(runtime: &Runtime, metadata: &Metadata) -> Result<Limit> {
    let query = ExtensionWeightQuery::new(metadata, runtime.get_version())?;
    let bare: Limit = runtime.call(QUERY_INFO_METHOD, Encoded(&query.bare))?;
    let signed: Limit = runtime.call(QUERY_INFO_METHOD, Encoded(&query.signed))?;
    Ok(signed.saturating_sub(bare))
}

/// `None` if the runtime is not a parachain's.
pub(crate) fn query_parachain(
    runtime: &Runtime,
    metadata: &Metadata,
    state: &ChainState,
) -> Result<Option<Parachain>> {
    let stored_id = state.get_value(&get_para_id_key());
    let Some(id) = find_para_id(metadata, stored_id.as_deref())? else { return Ok(None) };
    let mut relay_parent_offset = 0;
    if has_relay_parent_offset(runtime.get_version()) {
        relay_parent_offset = state.call_runtime(runtime, RELAY_PARENT_OFFSET_METHOD, ())?;
    }
    Ok(Some(Parachain::new(id, relay_parent_offset)?))
}
