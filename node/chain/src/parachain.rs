//! Detects a parachain, and describes its connection to the relay chain.

use crate::{
    MetadataError,
    metadata::{Metadata, compute_storage_key},
    metadata_error::Result,
};
use codec::Decode;
use sp_crypto_hashing::blake2_64;
use sp_version::RuntimeVersion;

/// Takes no arguments and returns the relay parent offset as a `u32`.
pub const RELAY_PARENT_OFFSET_METHOD: &str = "RelayParentOffsetApi_relay_parent_offset";

/// Real runtimes use 0 to 2.
const MAX_RELAY_PARENT_OFFSET: u32 = 100;
/// The default of `ParachainInfo::ParachainId`.
const DEFAULT_PARA_ID: u32 = 100;

/// The parameters of a parachain's inherent.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Parachain {
    /// The parachain's id on the relay chain.
    pub id: u32,
    /// The required number of relay chain blocks that descend from the relay parent.
    pub relay_parent_offset: u32,
}

impl Parachain {
    /// Fails if `relay_parent_offset` exceeds the limit.
    pub fn new(id: u32, relay_parent_offset: u32) -> Result<Self> {
        if relay_parent_offset > MAX_RELAY_PARENT_OFFSET {
            return Err(MetadataError::RelayParentOffset {
                offset: relay_parent_offset,
                limit: MAX_RELAY_PARENT_OFFSET,
            });
        }
        Ok(Self { id, relay_parent_offset })
    }
}

/// The key of `ParachainInfo::ParachainId`.
pub fn get_para_id_key() -> Vec<u8> {
    compute_storage_key("ParachainInfo", "ParachainId")
}

/// The id of a parachain, or `None` for a relay chain or a solo chain. `stored_id` is the state's
/// value at [`get_para_id_key`].
pub fn find_para_id(metadata: &Metadata, stored_id: Option<&[u8]>) -> Result<Option<u32>> {
    // The parachain system pallet can have any name, so its inherent identifies it.
    let has_inherent = |pallet| metadata.find_call(pallet, "set_validation_data").is_some();
    if !metadata.list_pallets().any(has_inherent) {
        return Ok(None);
    }
    let id = stored_id.and_then(|mut encoded| u32::decode(&mut encoded).ok());
    let default_id = metadata.find_storage("ParachainInfo", "ParachainId").map(|_| DEFAULT_PARA_ID);
    id.or(default_id).map(Some).ok_or(MetadataError::MissingParaId)
}

/// Whether the runtime implements [`RELAY_PARENT_OFFSET_METHOD`]. If not, its offset is 0.
pub fn has_relay_parent_offset(version: &RuntimeVersion) -> bool {
    version.api_version(&blake2_64(b"RelayParentOffsetApi")).is_some()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        fixtures::{PalletFixture, RuntimeFixture},
        metadata::SUPPORTED_VERSIONS,
    };
    use codec::Encode;
    use frame_metadata::v14::StorageEntryType;
    use scale_info::{TypeInfo, meta_type};

    #[derive(TypeInfo)]
    #[expect(dead_code, non_camel_case_types, reason = "only its type information is used")]
    enum ParachainSystemCall {
        set_validation_data,
    }

    fn create_inherent_pallet() -> PalletFixture {
        let calls = Some(meta_type::<ParachainSystemCall>());
        PalletFixture { name: "RenamedParachainSystem", index: 1, calls, ..Default::default() }
    }

    fn create_info_pallet() -> PalletFixture {
        let storage = vec![("ParachainId", StorageEntryType::Plain(meta_type::<u32>()))];
        PalletFixture { name: "ParachainInfo", index: 2, storage, ..Default::default() }
    }

    #[test]
    fn only_a_runtime_with_the_validation_data_inherent_is_a_parachain() {
        for version in SUPPORTED_VERSIONS {
            let find_id = |pallets: Vec<PalletFixture>, stored_id: Option<u32>| {
                let mut fixture = RuntimeFixture::default();
                fixture.pallets.extend(pallets);
                let stored_id = stored_id.map(|id| id.encode());
                find_para_id(&fixture.to_metadata(version), stored_id.as_deref())
            };
            assert_eq!(find_id(vec![], None).unwrap(), None);
            assert_eq!(find_id(vec![create_info_pallet()], Some(1002)).unwrap(), None);
            assert_eq!(find_id(vec![create_inherent_pallet()], Some(1002)).unwrap(), Some(1002));
            let both_pallets = vec![create_inherent_pallet(), create_info_pallet()];
            assert_eq!(find_id(both_pallets, None).unwrap(), Some(100));
            let result = find_id(vec![create_inherent_pallet()], None);
            assert!(matches!(result, Err(MetadataError::MissingParaId)));
        }
    }

    #[test]
    fn the_relay_parent_offset_is_limited() {
        assert!(Parachain::new(1000, 100).is_ok());
        let error = Parachain::new(1000, 101).unwrap_err().to_string();
        assert!(error.contains("offset 101 exceeds the limit of 100"), "{error}");
    }
}
