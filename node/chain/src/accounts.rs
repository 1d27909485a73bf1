//! The storage entries that give an account funds for transaction fees.

use crate::{
    MetadataError, ValueError,
    metadata::{Metadata, compute_storage_key},
    metadata_error::Result,
    values::decode_unsigned,
};
use scale_info::TypeDef;
use scale_value::Value;
use sp_crypto_hashing::blake2_128;

/// The flag by which `pallet_balances` marks an account that needs no migration.
const NEW_LOGIC_FLAG: u128 = 1 << 127;

/// The key of `account` in `System::Account`.
pub fn compute_account_key(account: &[u8]) -> Vec<u8> {
    [&compute_storage_key("System", "Account")[..], &blake2_128(account), account].concat()
}

/// The key of `Balances::TotalIssuance`.
pub fn get_total_issuance_key() -> Vec<u8> {
    compute_storage_key("Balances", "TotalIssuance")
}

/// The keys and values that create `account` with funds. `total_issuance` is the stored value of
/// `Balances::TotalIssuance`, which is increased because a fee cannot exceed it.
pub fn create_endowment(
    metadata: &Metadata,
    account: &[u8],
    total_issuance: Option<&[u8]>,
) -> Result<Vec<(Vec<u8>, Vec<u8>)>> {
    let account_info = encode_account_info(metadata, get_account_types(metadata)?.1)
        .map_err(|cause| MetadataError::Value { type_name: "AccountInfo", cause })?;
    let mut entries = vec![(compute_account_key(account), account_info)];
    let storage = metadata.find_storage("Balances", "TotalIssuance");
    if let Some(storage) = storage.filter(|storage| storage.keys.is_empty()) {
        let issued = total_issuance.and_then(decode_unsigned).unwrap_or(0);
        let total = compute_endowment(metadata, storage.value_id)
            .map(|endowment| Value::u128(issued.saturating_add(endowment)))
            .and_then(|total| metadata.encode_value(storage.value_id, Some(&total)))
            .map_err(|cause| MetadataError::Value { type_name: "Balance", cause })?;
        entries.push((get_total_issuance_key(), total));
    }
    Ok(entries)
}

/// The encoded length of the runtime's `AccountId`.
pub(crate) fn get_account_length(metadata: &Metadata) -> Result<usize> {
    let encoded = metadata.encode_value(get_account_types(metadata)?.0, None);
    Ok(encoded.map_err(|cause| MetadataError::Value { type_name: "AccountId", cause })?.len())
}

/// The key type and the value type of `System::Account`.
fn get_account_types(metadata: &Metadata) -> Result<(u32, u32)> {
    let storage = metadata.find_storage("System", "Account");
    let types = storage.and_then(|storage| Some((storage.keys.first()?.key_id, storage.value_id)));
    types.ok_or(MetadataError::MissingAccountMap)
}

fn encode_account_info(
    metadata: &Metadata,
    type_id: u32,
) -> std::result::Result<Vec<u8>, ValueError> {
    let find_field_type = |type_id, name: &str| {
        let TypeDef::Composite(composite) = &metadata.get_types().resolve(type_id)?.type_def else {
            return None;
        };
        Some(composite.fields.iter().find(|field| field.name.as_deref() == Some(name))?.ty.id)
    };
    let mut data = vec![("flags", Value::u128(NEW_LOGIC_FLAG))];
    let data_type = find_field_type(type_id, "data");
    if let Some(balance_type) = data_type.and_then(|type_id| find_field_type(type_id, "free")) {
        data.push(("free", Value::u128(compute_endowment(metadata, balance_type)?)));
    }
    let fields = [("providers", Value::u128(1)), ("data", Value::named_composite(data))];
    metadata.encode_value(type_id, Some(&Value::named_composite(fields)))
}

/// An amount that uses seven eighths of the bits of `balance_type`, so that sums do not overflow.
fn compute_endowment(
    metadata: &Metadata,
    balance_type: u32,
) -> std::result::Result<u128, ValueError> {
    let byte_count = metadata.encode_value(balance_type, None)?.len().min(size_of::<u128>());
    Ok(1 << (byte_count * 7))
}
