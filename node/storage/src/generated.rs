//! Generates accounts in key order, so that their trie is built in one pass.

use rand::{Rng, RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use sp_crypto_hashing::twox_128;

/// A `System::Account` entry. The key is the map's prefix, the account's hash and the account ID.
/// The value is an `AccountInfo`.
pub(crate) type Account = ([u8; 80], [u8; 80]);

/// Hashes and balances are random bytes, so that no database can compress them.
pub(crate) fn generate_accounts(key_count: u64, seed: u64) -> impl Iterator<Item = Account> {
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    let mut hashes: Vec<u128> = (0..key_count).map(|_| rng.random()).collect();
    hashes.sort_unstable();
    let map_prefix = [twox_128(b"System"), twox_128(b"Account")].concat();
    hashes.into_iter().map(move |hash| {
        let (mut key, mut value) = ([0; 80], [0; 80]);
        key[..32].copy_from_slice(&map_prefix);
        key[32..48].copy_from_slice(&hash.to_be_bytes());
        rng.fill_bytes(&mut key[48..]);
        rng.fill_bytes(&mut value);
        (key, value)
    })
}
