//! Key generation, signing and verification, whose results are reused outside the timed part.
//! Generated keys are always inserted into the keystore.

use crate::context::{CacheKey, Context, Phase};
use sp_core::{
    crypto::{ByteArray, DEV_PHRASE, KeyTypeId, Pair},
    ecdsa, ed25519, sr25519,
};
use sp_externalities::ExternalitiesExt;
use sp_keystore::{KeystoreExt, KeystorePtr};
use sp_runtime_interface::{
    pass_by::{
        AllocateAndReturnByCodec, AllocateAndReturnPointer, PassFatPointerAndDecode,
        PassFatPointerAndRead, PassPointerAndRead, PassPointerAndReadCopy,
    },
    runtime_interface,
};
use std::{
    any::type_name,
    sync::{LazyLock, atomic::Ordering::Relaxed},
};

/// The seed of the development phrase. Computing it (PBKDF2) is nearly all the cost of a derivation.
static DEV_SEED: LazyLock<String> = LazyLock::new(|| {
    let (_, seed) = sr25519::Pair::from_phrase(DEV_PHRASE, None).expect("the phrase is valid");
    format!("0x{}", hex::encode(seed))
});

fn generate_seed(context: &Context) -> String {
    let index = context.unseeded_key_count.fetch_add(1, Relaxed);
    format!("0x{}", hex::encode(sp_crypto_hashing::blake2_256(&index.to_le_bytes())))
}

/// The key of a secret URI. If reuse is allowed, it starts from [`DEV_SEED`].
fn derive_pair<P: Pair>(context: &Context, uri: &str) -> P {
    let uses_dev_phrase = uri.starts_with('/') && !uri.contains("///");
    let root = if uses_dev_phrase && context.is_reuse_allowed() { DEV_SEED.as_str() } else { "" };
    P::from_string(&format!("{root}{uri}"), None).expect("a key's seed is a secret URI")
}

fn get_keystore() -> KeystorePtr {
    sp_externalities::with_externalities(|mut externalities| {
        externalities.extension::<KeystoreExt>().map(|keystore| keystore.0.clone())
    })
    .flatten()
    .expect("there is no keystore outside a benchmark")
}

fn generate_key<P: Pair<Public: Send> + 'static>(
    id: KeyTypeId,
    seed: Option<Vec<u8>>,
    generate: fn(KeyTypeId, Option<Vec<u8>>) -> P::Public,
) -> P::Public {
    let context = Context::get_current().filter(|it| it.phase.get_phase() != Phase::Timed);
    let Some(context) = context else { return generate(id, seed) };
    let uri = match seed {
        Some(seed) => String::from_utf8(seed).expect("a seed is UTF-8"),
        None => generate_seed(&context),
    };
    let create_key = || CacheKey::new(type_name::<P>()).with(uri.as_bytes());
    let public = context.get_or_compute(create_key, || derive_pair::<P>(&context, &uri).public());
    get_keystore().insert(id, &uri, public.as_slice()).expect("a memory keystore accepts any key");
    public
}

fn sign_message<S: Clone + Send + 'static>(
    scheme: &str,
    id: KeyTypeId,
    public: &[u8],
    message: &[u8],
    sign: impl FnOnce() -> Option<S>,
) -> Option<S> {
    if let Some(context) = Context::get_current()
        && context.is_reuse_allowed()
        && get_keystore().has_keys(&[(public.to_vec(), id)])
    {
        return context.get_or_compute(|| CacheKey::new(scheme).with(public).with(message), sign);
    }
    sign()
}

fn verify_signature(scheme: &str, inputs: [&[u8]; 3], verify: impl FnOnce() -> bool) -> bool {
    let Some(context) = Context::get_current() else { return verify() };
    let create_key = || inputs.into_iter().fold(CacheKey::new(scheme), CacheKey::with);
    context.get_or_compute(create_key, verify)
}

#[runtime_interface]
pub trait Crypto {
    /// A later version can only be declared with the first.
    fn sr25519_verify(
        signature: PassPointerAndRead<&sr25519::Signature, 64>,
        message: PassFatPointerAndRead<&[u8]>,
        key: PassPointerAndRead<&sr25519::Public, 32>,
    ) -> bool {
        sr25519::Pair::verify_deprecated(signature, message, key)
    }

    #[version(2)]
    fn sr25519_verify(
        signature: PassPointerAndRead<&sr25519::Signature, 64>,
        message: PassFatPointerAndRead<&[u8]>,
        key: PassPointerAndRead<&sr25519::Public, 32>,
    ) -> bool {
        let verify = || sr25519::Pair::verify(signature, message, key);
        verify_signature("sr25519_verify", [&signature.0, message, &key.0], verify)
    }

    fn ed25519_verify(
        signature: PassPointerAndRead<&ed25519::Signature, 64>,
        message: PassFatPointerAndRead<&[u8]>,
        key: PassPointerAndRead<&ed25519::Public, 32>,
    ) -> bool {
        let verify = || sp_io::crypto::ed25519_verify(signature, message, key);
        verify_signature("ed25519_verify", [&signature.0, message, &key.0], verify)
    }

    fn sr25519_generate(
        id: PassPointerAndReadCopy<KeyTypeId, 4>,
        seed: PassFatPointerAndDecode<Option<Vec<u8>>>,
    ) -> AllocateAndReturnPointer<sr25519::Public, 32> {
        generate_key::<sr25519::Pair>(id, seed, sp_io::crypto::sr25519_generate)
    }

    fn ed25519_generate(
        id: PassPointerAndReadCopy<KeyTypeId, 4>,
        seed: PassFatPointerAndDecode<Option<Vec<u8>>>,
    ) -> AllocateAndReturnPointer<ed25519::Public, 32> {
        generate_key::<ed25519::Pair>(id, seed, sp_io::crypto::ed25519_generate)
    }

    fn ecdsa_generate(
        id: PassPointerAndReadCopy<KeyTypeId, 4>,
        seed: PassFatPointerAndDecode<Option<Vec<u8>>>,
    ) -> AllocateAndReturnPointer<ecdsa::Public, 33> {
        generate_key::<ecdsa::Pair>(id, seed, sp_io::crypto::ecdsa_generate)
    }

    fn sr25519_sign(
        id: PassPointerAndReadCopy<KeyTypeId, 4>,
        key: PassPointerAndRead<&sr25519::Public, 32>,
        message: PassFatPointerAndRead<&[u8]>,
    ) -> AllocateAndReturnByCodec<Option<sr25519::Signature>> {
        sign_message("sr25519", id, &key.0, message, || {
            sp_io::crypto::sr25519_sign(id, key, message)
        })
    }

    fn ed25519_sign(
        id: PassPointerAndReadCopy<KeyTypeId, 4>,
        key: PassPointerAndRead<&ed25519::Public, 32>,
        message: PassFatPointerAndRead<&[u8]>,
    ) -> AllocateAndReturnByCodec<Option<ed25519::Signature>> {
        sign_message("ed25519", id, &key.0, message, || {
            sp_io::crypto::ed25519_sign(id, key, message)
        })
    }

    fn ecdsa_sign(
        id: PassPointerAndReadCopy<KeyTypeId, 4>,
        key: PassPointerAndRead<&ecdsa::Public, 33>,
        message: PassFatPointerAndRead<&[u8]>,
    ) -> AllocateAndReturnByCodec<Option<ecdsa::Signature>> {
        sign_message("ecdsa", id, &key.0, message, || sp_io::crypto::ecdsa_sign(id, key, message))
    }

    fn ecdsa_sign_prehashed(
        id: PassPointerAndReadCopy<KeyTypeId, 4>,
        key: PassPointerAndRead<&ecdsa::Public, 33>,
        hash: PassPointerAndRead<&[u8; 32], 32>,
    ) -> AllocateAndReturnByCodec<Option<ecdsa::Signature>> {
        sign_message("prehashed", id, &key.0, hash, || {
            sp_io::crypto::ecdsa_sign_prehashed(id, key, hash)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check_derivation<P: Pair>(uri: &str) {
        let pair = derive_pair::<P>(&Context::with_reuse(), uri);
        assert!(pair.public() == P::from_string(uri, None).unwrap().public(), "{uri}");
    }

    #[test]
    fn the_cached_seed_derives_the_same_keys() {
        for uri in ["//Alice", "//Bob//stash", "//Alice///password", DEV_PHRASE] {
            check_derivation::<sr25519::Pair>(uri);
            check_derivation::<ed25519::Pair>(uri);
            check_derivation::<ecdsa::Pair>(uri);
        }
        check_derivation::<sr25519::Pair>("/soft");
    }
}
