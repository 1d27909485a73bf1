//! The hash function of the state's trie. It is chosen when the process starts rather than by a
//! type parameter, so that the trie's code is compiled once, for any hasher.

use sp_core::{Blake2Hasher, H256, Hasher};
use std::{any::type_name, sync::OnceLock};

struct HashFunction {
    hash: fn(&[u8]) -> H256,
    name: Option<&'static str>,
}

static HASH_FUNCTION: OnceLock<HashFunction> = OnceLock::new();

fn get_hash_function() -> &'static HashFunction {
    HASH_FUNCTION.get_or_init(|| HashFunction { hash: Blake2Hasher::hash, name: None })
}

/// Hashes every state of this process with `H`: the runtime's `frame_system::Config::Hashing`.
///
/// # Panics
/// If it was called before, or a command has run.
pub fn use_hasher<H: Hasher<Out = H256>>() {
    let custom = HashFunction { hash: H::hash, name: type_name::<H>().rsplit("::").next() };
    assert!(
        HASH_FUNCTION.set(custom).is_ok(),
        "the hasher is chosen once, before any command runs"
    );
}

/// BLAKE2-256, or the hasher passed to [`use_hasher`].
#[derive(Debug)]
pub struct StateHasher;

impl StateHasher {
    /// The name of the hasher passed to [`use_hasher`].
    pub fn get_custom_name() -> Option<&'static str> {
        get_hash_function().name
    }
}

impl Hasher for StateHasher {
    type Out = H256;
    type StdHasher = <Blake2Hasher as Hasher>::StdHasher;
    const LENGTH: usize = Blake2Hasher::LENGTH;

    fn hash(data: &[u8]) -> H256 {
        (get_hash_function().hash)(data)
    }
}
