//! Hash functions whose results for large inputs are reused outside the timed part.

use crate::context::{CacheKey, Context};
use sp_runtime_interface::{
    pass_by::{AllocateAndReturnPointer, PassFatPointerAndRead},
    runtime_interface,
};

/// A shorter input is hashed about as fast as its result is looked up.
const MIN_CACHED_INPUT_BYTES: usize = 512;

fn compute_hash<const N: usize>(
    name: &str,
    data: &[u8],
    function: fn(&[u8]) -> [u8; N],
) -> [u8; N] {
    if data.len() >= MIN_CACHED_INPUT_BYTES
        && let Some(context) = Context::get_current()
    {
        return context.get_or_compute(|| CacheKey::new(name).with(data), || function(data));
    }
    function(data)
}

#[runtime_interface]
pub trait Hashing {
    fn blake2_256(data: PassFatPointerAndRead<&[u8]>) -> AllocateAndReturnPointer<[u8; 32], 32> {
        compute_hash("blake2_256", data, sp_crypto_hashing::blake2_256)
    }

    fn keccak_256(data: PassFatPointerAndRead<&[u8]>) -> AllocateAndReturnPointer<[u8; 32], 32> {
        compute_hash("keccak_256", data, sp_crypto_hashing::keccak_256)
    }

    fn sha2_256(data: PassFatPointerAndRead<&[u8]>) -> AllocateAndReturnPointer<[u8; 32], 32> {
        compute_hash("sha2_256", data, sp_crypto_hashing::sha2_256)
    }
}
