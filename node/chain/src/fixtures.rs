//! A small runtime description that converts to each supported metadata version.

#![expect(dead_code, non_camel_case_types, reason = "the enums only provide type information")]

use crate::metadata::Metadata;
use codec::{Compact, Encode};
use frame_metadata::{
    RuntimeMetadataPrefixed,
    v14::{self, StorageEntryModifier, StorageEntryType, StorageHasher},
    v15, v16,
};
use scale_info::{MetaType, TypeInfo, meta_type};
use sp_core::H256;
use sp_runtime::{AccountId32, MultiAddress, MultiSignature, generic::Era};
use std::marker::PhantomData;

#[derive(TypeInfo)]
struct Extrinsic<Address, Signature>(PhantomData<(Address, Signature)>);

#[derive(TypeInfo)]
enum SystemCall {
    remark { remark: Vec<u8> },
}

#[derive(TypeInfo)]
enum BalancesCall<Address> {
    #[codec(index = 3)]
    transfer_keep_alive { dest: Address, value: Compact<u64> },
}

#[derive(TypeInfo)]
enum BalancesError {
    #[codec(index = 2)]
    InsufficientBalance,
}

#[derive(TypeInfo)]
struct AccountInfo {
    nonce: u32,
    providers: u32,
    data: AccountData,
}

#[derive(TypeInfo)]
struct AccountData {
    free: u64,
    reserved: u64,
    flags: u128,
}

#[derive(Default)]
pub struct PalletFixture {
    pub name: &'static str,
    pub index: u8,
    pub calls: Option<MetaType>,
    pub error: Option<MetaType>,
    pub storage: Vec<(&'static str, StorageEntryType)>,
    pub constants: Vec<(&'static str, Vec<u8>)>,
}

pub struct RuntimeFixture {
    pub pallets: Vec<PalletFixture>,
    /// The name, explicit type and implicit type of each extension.
    pub extensions: Vec<(&'static str, MetaType, MetaType)>,
    extrinsic: MetaType,
    address: MetaType,
    signature: MetaType,
}

impl Default for RuntimeFixture {
    fn default() -> Self {
        Self::new::<AccountId32, MultiAddress<AccountId32, ()>, MultiSignature>()
    }
}

/// Converts the pallets to those of `$module`. Each bracket lists the fields that its version adds.
macro_rules! convert_pallets {
    ($fixture:expr, $module:ident, [$($pallet:tt)*], [$($item:tt)*], [$($enumeration:tt)*]) => {
        $fixture.pallets.iter().map(|pallet| $module::PalletMetadata {
            name: pallet.name,
            index: pallet.index,
            event: None,
            calls: pallet.calls.map(|ty| $module::PalletCallMetadata { ty, $($enumeration)* }),
            error: pallet.error.map(|ty| $module::PalletErrorMetadata { ty, $($enumeration)* }),
            storage: Some($module::PalletStorageMetadata {
                prefix: pallet.name,
                entries: pallet.storage.iter().cloned().map(|(name, ty)| {
                    let (modifier, default) = (StorageEntryModifier::Optional, vec![]);
                    $module::StorageEntryMetadata {
                        name, modifier, ty, default, docs: vec![], $($item)*
                    }
                }).collect(),
            }),
            constants: pallet.constants.iter().cloned().map(|(name, value)| {
                $module::PalletConstantMetadata {
                    name, ty: meta_type::<()>(), value, docs: vec![], $($item)*
                }
            }).collect(),
            $($pallet)*
        }).collect()
    };
}

impl RuntimeFixture {
    /// A runtime with the pallets `System` (index 0) and `Balances` (index 10).
    pub fn new<Account, Address, Signature>() -> Self
    where
        Account: TypeInfo + 'static,
        Address: TypeInfo + 'static,
        Signature: TypeInfo + 'static,
    {
        let accounts = StorageEntryType::Map {
            hashers: vec![StorageHasher::Blake2_128Concat],
            key: meta_type::<Account>(),
            value: meta_type::<AccountInfo>(),
        };
        let system = PalletFixture {
            name: "System",
            calls: Some(meta_type::<SystemCall>()),
            storage: vec![("Account", accounts)],
            ..Default::default()
        };
        let balances = PalletFixture {
            name: "Balances",
            index: 10,
            calls: Some(meta_type::<BalancesCall<Address>>()),
            error: Some(meta_type::<BalancesError>()),
            storage: vec![("TotalIssuance", StorageEntryType::Plain(meta_type::<u64>()))],
            constants: vec![("ExistentialDeposit", 500u64.encode())],
        };
        Self {
            pallets: vec![system, balances],
            extensions: vec![
                ("CheckSpecVersion", meta_type::<()>(), meta_type::<u32>()),
                ("CheckMortality", meta_type::<Era>(), meta_type::<H256>()),
                ("CheckNonce", meta_type::<Compact<u32>>(), meta_type::<()>()),
            ],
            extrinsic: meta_type::<Extrinsic<Address, Signature>>(),
            address: meta_type::<Address>(),
            signature: meta_type::<Signature>(),
        }
    }

    pub fn to_metadata(&self, version: u32) -> Metadata {
        let prefixed: RuntimeMetadataPrefixed = match version {
            14 => self.to_v14().into(),
            15 => self.to_v15().into(),
            16 => self.to_v16().into(),
            _ => panic!("no fixture for metadata version {version}"),
        };
        Metadata::decode(&prefixed.encode()).unwrap()
    }

    fn to_v14(&self) -> v14::RuntimeMetadataV14 {
        let signed_extensions = (self.extensions.iter())
            .map(|&(identifier, ty, additional_signed)| v14::SignedExtensionMetadata {
                identifier,
                ty,
                additional_signed,
            })
            .collect();
        let extrinsic =
            v14::ExtrinsicMetadata { ty: self.extrinsic, version: 4, signed_extensions };
        let pallets = convert_pallets!(self, v14, [], [], []);
        v14::RuntimeMetadataV14::new(pallets, extrinsic, meta_type::<()>())
    }

    fn to_v15(&self) -> v15::RuntimeMetadataV15 {
        let unit = meta_type::<()>();
        let signed_extensions = (self.extensions.iter())
            .map(|&(identifier, ty, additional_signed)| v15::SignedExtensionMetadata {
                identifier,
                ty,
                additional_signed,
            })
            .collect();
        let extrinsic = v15::ExtrinsicMetadata {
            version: 4,
            address_ty: self.address,
            call_ty: unit,
            signature_ty: self.signature,
            extra_ty: unit,
            signed_extensions,
        };
        let pallets = convert_pallets!(self, v15, [docs: vec![]], [], []);
        let enums =
            v15::OuterEnums { call_enum_ty: unit, event_enum_ty: unit, error_enum_ty: unit };
        let custom = v15::CustomMetadata { map: Default::default() };
        v15::RuntimeMetadataV15::new(pallets, extrinsic, unit, vec![], enums, custom)
    }

    /// The first extension is only in extension version 1, which version 4 transactions do not use.
    pub fn to_v16(&self) -> v16::RuntimeMetadataV16 {
        let unit = meta_type::<()>();
        let transaction_extensions = [("OnlyInVersion1", meta_type::<u8>(), unit)]
            .iter()
            .chain(&self.extensions)
            .map(|&(identifier, ty, implicit)| v16::TransactionExtensionMetadata {
                identifier,
                ty,
                implicit,
            })
            .collect();
        let list_indices = |first| (first..=self.extensions.len() as u32).map(Compact).collect();
        let extrinsic = v16::ExtrinsicMetadata {
            versions: vec![4, 5],
            address_ty: self.address,
            call_ty: unit,
            signature_ty: self.signature,
            transaction_extensions_by_version: [(0, list_indices(1)), (1, list_indices(0))].into(),
            transaction_extensions,
        };
        let pallets = convert_pallets!(
            self,
            v16,
            [
                docs: vec![],
                associated_types: vec![],
                view_functions: vec![],
                deprecation_info: v16::ItemDeprecationInfo::NotDeprecated
            ],
            [deprecation_info: v16::ItemDeprecationInfo::NotDeprecated],
            [deprecation_info: v16::EnumDeprecationInfo::nothing_deprecated()]
        );
        let enums =
            v16::OuterEnums { call_enum_ty: unit, event_enum_ty: unit, error_enum_ty: unit };
        let custom = v16::CustomMetadata { map: Default::default() };
        v16::RuntimeMetadataV16::new(pallets, extrinsic, vec![], enums, custom)
    }
}
