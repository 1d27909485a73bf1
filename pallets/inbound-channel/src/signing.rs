//! A committee for benchmarks and tests, with its keys in the keystore.

use crate::{recover, Signature};
use alloc::{format, vec::Vec};
use sp_core::{crypto::KeyTypeId, H160};
use sp_io::crypto::{ecdsa_generate, ecdsa_sign_prehashed};

const KEY_TYPE: KeyTypeId = KeyTypeId(*b"brdg");

/// The addresses of the first `count` members and their signatures of `digest`, by address.
pub fn sign(count: u32, digest: &[u8; 32]) -> (Vec<H160>, Vec<Signature>) {
    let mut signed: Vec<_> = (0..count)
        .map(|member| {
            let key = ecdsa_generate(KEY_TYPE, Some(format!("//Signer//{member}").into_bytes()));
            let signature =
                ecdsa_sign_prehashed(KEY_TYPE, &key, digest).expect("the key was just stored").0;
            (recover(&signature, digest).expect("the signature was just made"), signature)
        })
        .collect();
    signed.sort_unstable();
    signed.into_iter().unzip()
}
