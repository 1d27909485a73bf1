//! One interface to versions 14, 15 and 16 of a runtime's metadata.

#[cfg(test)]
mod tests;

use crate::{MetadataError, ValueError, metadata_error::Result, values};
use codec::Decode;
use frame_decode::{
    constants::ConstantTypeInfo,
    extrinsics::{
        ExtrinsicCallInfo, ExtrinsicExtensionInfoArg, ExtrinsicSignatureInfo, ExtrinsicTypeInfo,
    },
    storage::{StorageInfo, StorageTypeInfo, encode_storage_key_prefix},
};
use frame_metadata::{RuntimeMetadata, RuntimeMetadataPrefixed, v14, v15, v16};
use scale_info::{PortableRegistry, TypeDef, Variant, form::PortableForm};
use scale_value::Value;
use sp_runtime::DispatchError;
use std::{borrow::Cow, ops::RangeInclusive};

pub(crate) const SUPPORTED_VERSIONS: RangeInclusive<u32> = 14..=16;

/// A runtime's decoded metadata.
pub struct Metadata(Versioned);

enum Versioned {
    V14(v14::RuntimeMetadataV14),
    V15(v15::RuntimeMetadataV15),
    V16(v16::RuntimeMetadataV16),
}

/// Evaluates `$body` for any version: their types share field names and `frame-decode`'s traits.
macro_rules! with_any_version {
    ($metadata:expr, $inner:ident => $body:expr) => {
        match &$metadata.0 {
            Versioned::V14($inner) => $body,
            Versioned::V15($inner) => $body,
            Versioned::V16($inner) => $body,
        }
    };
}

/// The newest supported version in `offered`, the result of `Metadata_metadata_versions`.
pub fn select_metadata_version(offered: &[u32]) -> Option<u32> {
    offered.iter().copied().filter(|version| SUPPORTED_VERSIONS.contains(version)).max()
}

/// The key of a storage value, or the prefix of a storage map.
pub fn compute_storage_key(pallet: &str, item: &str) -> Vec<u8> {
    encode_storage_key_prefix(pallet, item).into()
}

impl Metadata {
    /// Decodes a SCALE-encoded `RuntimeMetadataPrefixed`.
    pub fn decode(mut encoded: &[u8]) -> Result<Self> {
        let RuntimeMetadataPrefixed(_, metadata) =
            Decode::decode(&mut encoded).map_err(MetadataError::Decode)?;
        Ok(Self(match metadata {
            RuntimeMetadata::V14(metadata) => Versioned::V14(metadata),
            RuntimeMetadata::V15(metadata) => Versioned::V15(metadata),
            RuntimeMetadata::V16(metadata) => {
                check_extension_indices(&metadata.extrinsic)?;
                Versioned::V16(metadata)
            }
            other => {
                return Err(MetadataError::UnsupportedVersion {
                    version: other.version(),
                    supported: SUPPORTED_VERSIONS,
                });
            }
        }))
    }

    /// The names of the pallets, in declaration order.
    pub fn list_pallets(&self) -> impl Iterator<Item = &str> {
        let names: Vec<&str> =
            with_any_version!(self, inner => inner.pallets.iter().map(|it| &*it.name).collect());
        names.into_iter()
    }

    /// The names of the extensions of a version 4 transaction, in encoding order.
    pub fn list_extension_names(&self) -> impl Iterator<Item = Cow<'_, str>> {
        self.list_extensions().unwrap_or_default().into_iter().map(|extension| extension.name)
    }

    /// The pallet name and call name of an encoded call, escaped for display.
    pub fn find_call_name(&self, call: &[u8]) -> Option<(String, String)> {
        let [pallet_index, call_index, ..] = *call else { return None };
        let info = with_any_version!(self, inner => {
            inner.extrinsic_call_info_by_index(pallet_index, call_index).ok()?
        });
        let escape = |name: &str| name.escape_debug().to_string();
        Some((escape(&info.pallet_name), escape(&info.call_name)))
    }

    /// Formats a pallet's error as `Pallet::Variant`, and any other as its `Debug` output.
    pub fn format_dispatch_error(&self, error: DispatchError) -> String {
        let format_module_error = || {
            let DispatchError::Module(error) = error else { return None };
            let (pallet, type_id) = with_any_version!(self, inner => {
                let pallet = inner.pallets.iter().find(|pallet| pallet.index == error.index)?;
                (&pallet.name, pallet.error.as_ref()?.ty.id)
            });
            let variant =
                self.get_variants(type_id).iter().find(|it| it.index == error.error[0])?;
            Some(format!("{pallet}::{}", variant.name).escape_debug().to_string())
        };
        format_module_error().unwrap_or_else(|| format!("{error:?}"))
    }

    pub(crate) fn list_extensions(&self) -> Result<Vec<ExtrinsicExtensionInfoArg<'_, u32>>> {
        Ok(with_any_version!(self, inner => inner.extrinsic_extension_info(None))?.extension_ids)
    }

    /// The types of a transaction's address and signature.
    pub(crate) fn get_signature_types(&self) -> Result<ExtrinsicSignatureInfo<u32>> {
        Ok(with_any_version!(self, inner => inner.extrinsic_signature_info())?)
    }

    pub(crate) fn find_storage(&self, pallet: &str, item: &str) -> Option<StorageInfo<'_, u32>> {
        with_any_version!(self, inner => inner.storage_info(pallet, item).ok())
    }

    pub(crate) fn find_constant(&self, pallet: &str, name: &str) -> Option<&[u8]> {
        Some(with_any_version!(self, inner => inner.constant_info(pallet, name).ok())?.bytes)
    }

    pub(crate) fn find_call(&self, pallet: &str, name: &str) -> Option<ExtrinsicCallInfo<'_, u32>> {
        with_any_version!(self, inner => inner.extrinsic_call_info_by_name(pallet, name).ok())
    }

    /// Empty unless `type_id` is an enum.
    pub(crate) fn get_variants(&self, type_id: u32) -> &[Variant<PortableForm>] {
        match self.get_types().resolve(type_id).map(|ty| &ty.type_def) {
            Some(TypeDef::Variant(definition)) => &definition.variants,
            _ => &[],
        }
    }

    pub(crate) fn get_types(&self) -> &PortableRegistry {
        with_any_version!(self, inner => &inner.types)
    }

    /// Encodes `partial` as `type_id`, or the type's default if `partial` is `None`.
    pub(crate) fn encode_value(
        &self,
        type_id: u32,
        partial: Option<&Value>,
    ) -> std::result::Result<Vec<u8>, ValueError> {
        values::encode_value(self.get_types(), type_id, partial)
    }

    /// An argument that is not in `arguments` has the default of its type.
    pub(crate) fn encode_call(
        &self,
        pallet: &str,
        name: &str,
        arguments: &[(&str, Value)],
    ) -> Result<Vec<u8>> {
        let info = self.find_call(pallet, name).ok_or_else(|| MetadataError::MissingCall {
            pallet: pallet.into(),
            name: name.into(),
        })?;
        let mut call = vec![info.pallet_index, info.call_index];
        for argument in info.args {
            let value = arguments.iter().find(|(key, _)| *key == argument.name).map(|it| &it.1);
            call.extend(self.encode_value(argument.id, value).map_err(|cause| {
                let (pallet, name, argument) = (pallet.into(), name.into(), argument.name.into());
                MetadataError::CallArgument { pallet, name, argument, cause }
            })?);
        }
        Ok(call)
    }
}

/// `frame-decode` panics on an index that is out of bounds.
fn check_extension_indices(extrinsic: &v16::ExtrinsicMetadata<PortableForm>) -> Result<()> {
    let count = extrinsic.transaction_extensions.len();
    let mut indices = extrinsic.transaction_extensions_by_version.values().flatten();
    match indices.find(|index| index.0 as usize >= count) {
        Some(index) => Err(MetadataError::ExtensionIndex { index: index.0, count }),
        None => Ok(()),
    }
}
