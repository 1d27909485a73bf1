//! The worst case of each operation.

use super::*;
use alloc::vec;
use bridge_primitives::{leaf, Sender};
use frame_benchmarking::v2::*;
use frame_support::traits::{Get, Hooks};
use frame_system::{Pallet as System, RawOrigin};
use sp_runtime::traits::Keccak256;

#[instance_benchmarks]
mod benchmarks {
    use super::*;

    /// A payload of `s` bytes joins a queue that is in use, so that every value read exists.
    #[benchmark]
    fn submit(s: Linear<0, { T::MaxPayloadLen::get() }>) -> Result<(), BenchmarkError> {
        Pallet::<T, I>::send(&[])?;
        let nonce = Nonce::<T, I>::get() + 1;
        let payload: PayloadOf<T, I> = vec![7; s as usize].try_into().map_err(|_| "too long")?;

        #[extrinsic_call]
        _(RawOrigin::Root, payload.clone());

        assert_eq!(Queue::<T, I>::get(nonce), payload);
        assert_eq!(Queued::<T, I>::get(), QueueSize { messages: 2, longest: s });
        Ok(())
    }

    /// `n` messages, all as long as the longest, `s`. The hashing grows with `n` times `s`.
    #[benchmark]
    fn commit(
        n: Linear<1, { T::MaxMessages::get() }>,
        s: Linear<0, { T::MaxPayloadLen::get() }>,
    ) -> Result<(), BenchmarkError> {
        // Distinct, because a proof holds equal values once.
        let payload = |nonce: u64| vec![nonce as u8; s as usize];
        let first = Nonce::<T, I>::get() + 1;
        let nonces = first..first + u64::from(n);
        for nonce in nonces.clone() {
            Pallet::<T, I>::send(&payload(nonce))?;
        }

        #[block]
        {
            Pallet::<T, I>::on_initialize(1u32.into());
        }

        let leaves = nonces.map(|nonce| leaf(nonce, &payload(nonce)));
        let root = binary_merkle_tree::merkle_root::<Keccak256, _>(leaves);
        assert_eq!(System::<T>::digest().logs.last(), Some(&Pallet::<T, I>::digest_item(root)));
        assert_eq!(Queue::<T, I>::iter_keys().count(), 0);
        Ok(())
    }

    /// The cost of a block without messages.
    #[benchmark]
    fn commit_nothing() {
        let logs = System::<T>::digest().logs.len();

        #[block]
        {
            Pallet::<T, I>::on_initialize(1u32.into());
        }

        assert_eq!(System::<T>::digest().logs.len(), logs);
    }

    impl_benchmark_test_suite!(Pallet, crate::mock::new_test_ext(), crate::mock::Test);
}
