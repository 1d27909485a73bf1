//! Benchmarks whose true cost is known. Each states the cost of its timed part, which has no
//! reads, writes or units of work besides those stated.

use super::*;
use alloc::{vec, vec::Vec};
use frame_benchmarking::v2::*;
use frame_support::{
    ensure,
    storage::child::{self, ChildInfo},
    weights::Weight,
};
use frame_system::RawOrigin;
use sp_core::crypto::KeyTypeId;
use sp_io::{crypto, hashing};

const KEY_TYPE: KeyTypeId = KeyTypeId(*b"cali");

fn work(units: u32) {
    churn(units * ROUNDS_PER_UNIT);
}

/// Writes the first `count` entries.
fn write<T: Config>(count: u32) {
    (0..count).for_each(|key| Entries::<T>::insert(key, key));
}

/// A proof holds equal values once, so each needs its own `byte`.
fn full_blob(byte: u8) -> Blob {
    Blob::truncate_from(vec![byte; Blob::bound()])
}

/// One of the host calls that are most frequent in set-ups.
fn host_call(which: u32, value: &[u8]) -> [u8; 32] {
    match which {
        0 => hashing::blake2_256(value),
        1 => hashing::keccak_256(value),
        _ => crypto::sr25519_generate(KEY_TYPE, Some(b"//Calibration".to_vec())).0,
    }
}

/// A key derived from a seed phrase, then two without a seed.
fn three_keys<Key>(generate: fn(KeyTypeId, Option<Vec<u8>>) -> Key) -> [Key; 3] {
    [Some(b"//Stored".to_vec()), None, None].map(|seed| generate(KEY_TYPE, seed))
}

fn check_keys<Key: PartialEq>(
    keys: &[Key; 3],
    stored: Vec<Key>,
    signs: impl Fn(&Key) -> Option<bool>,
) -> Result<(), BenchmarkError> {
    let [a, b, c] = keys;
    ensure!(a != b && b != c && a != c, "two generated keys are the same");
    ensure!(keys.iter().all(|key| stored.contains(key)), "a key is not in the keystore");
    ensure!(keys.iter().all(|key| signs(key) == Some(true)), "a key cannot sign");
    Ok(())
}

#[benchmarks]
mod benchmarks {
    use super::*;

    /// `n` units, 2 reads and 1 write, unless genesis says otherwise.
    #[benchmark]
    fn spin(n: Linear<0, MAX_UNITS>) {
        let caller: T::AccountId = whitelisted_caller();

        #[extrinsic_call]
        _(RawOrigin::Signed(caller), n);

        assert_eq!(Outcome::<T>::get(), Some(churn(n * RoundsPerUnit::<T>::get())));
    }

    /// 100 units, 2 reads and 1 write, whatever `n` is.
    #[benchmark(extra)]
    fn constant(n: Linear<0, 1_000>) {
        write::<T>(2);
        core::hint::black_box(n);
        #[block]
        {
            work(100);
            assert_eq!(Pallet::<T>::read(2), 2);
            write::<T>(1);
        }
    }

    /// `20 n` units, `3 + n` reads and `2 n` writes.
    #[benchmark(extra)]
    fn linear(n: Linear<0, 100>) {
        write::<T>(3 + n);
        #[block]
        {
            work(20 * n);
            assert_eq!(Pallet::<T>::read(3 + n), 3 + n);
            write::<T>(2 * n);
        }
    }

    /// `5 n m` units and `n m` reads.
    #[benchmark(extra)]
    fn product(n: Linear<0, 20>, m: Linear<0, 10>) {
        write::<T>(n * m);
        #[block]
        {
            work(5 * n * m);
            assert_eq!(Pallet::<T>::read(n * m), n * m);
        }
    }

    /// `n` squared units.
    #[benchmark(extra)]
    fn quadratic(n: Linear<0, 40>) {
        #[block]
        {
            work(n * n);
        }
    }

    /// `ceil(n / 4)` reads.
    #[benchmark(extra)]
    fn stepped_reads(n: Linear<0, 50>) {
        write::<T>(n);
        #[block]
        {
            assert_eq!(Pallet::<T>::read(n.div_ceil(4)), n.div_ceil(4));
        }
    }

    /// `min(n, 100)` reads.
    #[benchmark(extra)]
    fn capped_reads(n: Linear<0, 400>) {
        write::<T>(100);
        #[block]
        {
            assert_eq!(Pallet::<T>::read(n.min(100)), n.min(100));
        }
    }

    /// `n` units and `n` reads, over a range that starts at 1,000.
    #[benchmark(extra)]
    fn offset_range(n: Linear<1_000, 1_200>) {
        write::<T>(n);
        #[block]
        {
            work(n);
            assert_eq!(Pallet::<T>::read(n), n);
        }
    }

    /// 50 writes at `n` = 99, next to the end of the range, and none elsewhere.
    #[benchmark(extra)]
    fn peak_near_end(n: Linear<0, 100>) {
        #[block]
        {
            write::<T>(if n == 99 { 50 } else { 0 });
        }
    }

    /// 30 reads where both components are 0, which is on neither axis, and 1 elsewhere.
    #[benchmark(extra)]
    fn peak_in_corner(n: Linear<0, 10>, m: Linear<0, 10>) {
        write::<T>(30);
        #[block]
        {
            Pallet::<T>::read(if n + m == 0 { 30 } else { 1 });
        }
    }

    /// `n + m` reads. It stops with an error unless a component is at its maximum.
    #[benchmark(extra)]
    fn axes_only(n: Linear<0, 10>, m: Linear<0, 10>) -> Result<(), BenchmarkError> {
        ensure!(n == 10 || m == 10, "neither component is at its maximum");
        write::<T>(n + m);
        #[block]
        {
            assert_eq!(Pallet::<T>::read(n + m), n + m);
        }
        Ok(())
    }

    /// 1 read, and at `n` = 10 alone a second, of 10,000 bytes.
    #[benchmark(extra)]
    fn rare_key(n: Linear<0, 10>) {
        write::<T>(1);
        FirstBlob::<T>::put(full_blob(1));
        #[block]
        {
            assert_eq!(Pallet::<T>::read(1), 1);
            if n == 10 {
                assert_eq!(FirstBlob::<T>::get().len(), 10_000);
            }
        }
    }

    /// 3 reads, each of 10,000 bytes in an item of its own.
    #[benchmark(extra)]
    fn large_values() {
        FirstBlob::<T>::put(full_blob(1));
        SecondBlob::<T>::put(full_blob(2));
        ThirdBlob::<T>::put(full_blob(3));
        #[block]
        {
            let blobs = [FirstBlob::<T>::get(), SecondBlob::<T>::get(), ThirdBlob::<T>::get()];
            assert!(blobs.iter().all(|blob| blob.len() == 10_000));
        }
    }

    /// `n` reads of values that may be 10,000 bytes long: at the top, too much proof for a block.
    #[benchmark(extra)]
    fn too_heavy(n: Linear<0, 1_000>) {
        (0..n).for_each(|key| Blobs::<T>::insert(key, Blob::truncate_from(vec![7])));
        #[block]
        {
            assert_eq!((0..n).filter_map(Blobs::<T>::get).count(), n as usize);
        }
    }

    /// `n` reads of 100 bytes and 1 write, all in a child trie.
    #[benchmark(extra)]
    fn child_trie(n: Linear<1, 50>) {
        let trie = ChildInfo::new_default(b"calibration");
        (0..n).for_each(|key| child::put_raw(&trie, &key.to_le_bytes(), &[key as u8; 100]));
        #[block]
        {
            assert!((0..n).all(|key| child::get_raw(&trie, &key.to_le_bytes()).is_some()));
            child::put_raw(&trie, b"written", &[1]);
        }
        assert!(child::exists(&trie, b"written"));
    }

    /// 1 read. Its verification reads 19 more keys and writes 5.
    #[benchmark(extra)]
    fn busy_verification() {
        write::<T>(20);
        #[block]
        {
            assert_eq!(Pallet::<T>::read(1), 1);
        }
        assert_eq!(Pallet::<T>::read(20), 20);
        write::<T>(5);
    }

    /// 10 units, after a set-up of 100 times `n` as many.
    #[benchmark(extra)]
    fn heavy_setup(n: Linear<1, 10>) {
        work(1_000 * n);
        #[block]
        {
            work(10);
        }
    }

    /// 1 read and 1 write, after a set-up that deletes 27,000 keys.
    #[benchmark(extra)]
    fn after_deletions() {
        write::<T>(27_001);
        // The state that unit tests run on cannot commit.
        if !cfg!(test) {
            frame_benchmarking::benchmarking::commit_db();
        }
        (1..=27_000u32).for_each(Entries::<T>::remove);
        #[block]
        {
            assert_eq!(Pallet::<T>::read(1), 1);
            Outcome::<T>::put(1);
        }
    }

    /// The same timed part on the same state as `after_deletions`, without the deletions.
    #[benchmark(extra)]
    fn without_deletions() {
        write::<T>(1);
        #[block]
        {
            assert_eq!(Pallet::<T>::read(1), 1);
            Outcome::<T>::put(1);
        }
    }

    /// Repeats its set-up's call. By `k`: BLAKE2 or Keccak over 512 KiB, or a key from a phrase.
    #[benchmark(extra)]
    fn repeated_host_call(k: Linear<0, 2>) {
        let value = vec![7; 512 * 1024];
        let expected = host_call(k, &value);
        #[block]
        {
            assert_eq!(host_call(k, &value), expected);
        }
    }

    /// 1 unit. Its verification fails unless the set-up's keys are distinct, stored and can sign.
    #[benchmark(extra)]
    fn keystore() -> Result<(), BenchmarkError> {
        let sr = three_keys(crypto::sr25519_generate);
        let ed = three_keys(crypto::ed25519_generate);
        let ec = three_keys(crypto::ecdsa_generate);
        #[block]
        {
            work(1);
        }
        check_keys(&sr, crypto::sr25519_public_keys(KEY_TYPE), |key| {
            Some(crypto::sr25519_verify(
                &crypto::sr25519_sign(KEY_TYPE, key, b"text")?,
                b"text",
                key,
            ))
        })?;
        check_keys(&ed, crypto::ed25519_public_keys(KEY_TYPE), |key| {
            Some(crypto::ed25519_verify(
                &crypto::ed25519_sign(KEY_TYPE, key, b"text")?,
                b"text",
                key,
            ))
        })?;
        check_keys(&ec, crypto::ecdsa_public_keys(KEY_TYPE), |key| {
            Some(crypto::ecdsa_verify(&crypto::ecdsa_sign(KEY_TYPE, key, b"text")?, b"text", key))
        })?;
        Ok(())
    }

    /// 1 unit, after a set-up that logs 10 warnings.
    #[benchmark(extra)]
    fn logging() {
        (0..10).for_each(|line| log::warn!(target: "calibration", "calibration log line {line}"));
        #[block]
        {
            work(1);
        }
    }

    /// Returns `Skip`, so it gets no weight function.
    #[benchmark(extra)]
    fn skipped() -> Result<(), BenchmarkError> {
        #[block]
        {}
        Err(BenchmarkError::Skip)
    }

    /// A weight of zero.
    #[benchmark(extra)]
    fn weightless(n: Linear<0, 10>) -> Result<(), BenchmarkError> {
        work(n);
        #[block]
        {}
        Err(BenchmarkError::Weightless)
    }

    /// Returns an override of 123 ms.
    #[benchmark(extra)]
    fn overridden() -> Result<(), BenchmarkError> {
        let weight = Weight::from_parts(123_000_000_000, 0);
        #[block]
        {}
        Err(BenchmarkError::Override(BenchmarkResult::from_weight(weight)))
    }

    /// Panics at `n` = 10.
    #[benchmark(extra)]
    fn trap(n: Linear<0, 10>) {
        #[block]
        {
            assert!(n < 10, "the calibration trap was sprung");
        }
    }

    /// Runs everywhere, but fails its verification at `n` = 10.
    #[benchmark(extra)]
    fn failing_verification(n: Linear<0, 10>) -> Result<(), BenchmarkError> {
        #[block]
        {
            work(n);
        }
        ensure!(n < 10, "the calibration verification failed");
        Ok(())
    }

    /// Loops forever at `n` = 10, without calling a host function.
    #[benchmark(extra)]
    fn endless_loop(n: Linear<0, 10>) {
        #[block]
        {
            while core::hint::black_box(n) == 10 {
                work(1);
            }
        }
    }

    /// Runs a benchmark natively, with verification, along its axes.
    #[cfg(test)]
    impl<T: Config> Pallet<T> {
        pub(crate) fn run_natively(name: &[u8]) -> Result<(), BenchmarkError> {
            Self::test_bench_by_name(name)
        }
    }
}
