//! Detects runtimes that predate metadata 14 or two-dimensional weights.

use codec::Decode;
use frame_metadata::{META_RESERVED, RuntimeMetadata, RuntimeMetadataPrefixed};
use scale_info::TypeDef;

/// This version of the `Core` API is newer than both, so its runtimes need no inspection.
const RECENT_CORE_VERSION: u32 = 5;
const MIN_METADATA_VERSION: u8 = 14;

/// Why a runtime is too old to benchmark.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Incompatibility {
    /// Its metadata has this version, which is below 14.
    #[error(
        "it is from before metadata {MIN_METADATA_VERSION} (its metadata has version {0}) and \
         before two-dimensional weights"
    )]
    OldMetadata(u8),
    /// Its `Weight` has no proof size.
    #[error("it is from before two-dimensional weights, so it has no proof sizes")]
    OneDimensionalWeights,
}

/// Whether `version` alone shows that the runtime is compatible.
pub fn is_recent(version: &sp_version::RuntimeVersion) -> bool {
    sp_version::core_version_from_apis(&version.apis) >= Some(RECENT_CORE_VERSION)
}

/// `metadata` is a SCALE-encoded `RuntimeMetadataPrefixed`.
pub fn find_incompatibility(metadata: &[u8]) -> Option<Incompatibility> {
    if let Ok((META_RESERVED, version)) = <(u32, u8)>::decode(&mut &*metadata)
        && version < MIN_METADATA_VERSION
    {
        return Some(Incompatibility::OldMetadata(version));
    }
    let RuntimeMetadataPrefixed(_, RuntimeMetadata::V14(metadata)) =
        Decode::decode(&mut &*metadata).ok()?
    else {
        return None;
    };
    let has_proof_size = metadata.types.types.iter().any(|entry| {
        let TypeDef::Composite(composite) = &entry.ty.type_def else { return false };
        entry.ty.path.segments.last().is_some_and(|name| name == "Weight")
            && composite.fields.iter().any(|field| field.name.as_deref() == Some("proof_size"))
    });
    (!has_proof_size).then_some(Incompatibility::OneDimensionalWeights)
}

#[cfg(test)]
mod tests {
    use super::*;
    use codec::Encode;
    use frame_metadata::v14::{ExtrinsicMetadata, RuntimeMetadataV14};
    use scale_info::{TypeInfo, meta_type};

    fn encode_metadata<Weight: TypeInfo + 'static>() -> Vec<u8> {
        let extrinsic =
            ExtrinsicMetadata { ty: meta_type::<()>(), version: 4, signed_extensions: vec![] };
        let metadata = RuntimeMetadataV14::new(vec![], extrinsic, meta_type::<Weight>());
        RuntimeMetadataPrefixed::from(metadata).encode()
    }

    #[test]
    fn old_metadata_and_old_weights_are_distinguished() {
        assert!(find_incompatibility(b"meta\x0d").unwrap().to_string().contains("has version 13"));
        assert!(
            find_incompatibility(&encode_metadata::<u64>())
                .unwrap()
                .to_string()
                .contains("no proof sizes")
        );
        assert_eq!(find_incompatibility(&encode_metadata::<sp_runtime::Weight>()), None);
    }
}
