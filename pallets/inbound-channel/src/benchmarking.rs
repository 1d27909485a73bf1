//! The worst case of each call, in the older `benchmarks!` syntax that many pallets still use.

use super::*;
use alloc::{vec, vec::Vec};
use bridge_primitives::leaf;
use frame_benchmarking::v1::{benchmarks, whitelisted_caller};
use frame_support::{traits::Get, BoundedVec};
use frame_system::RawOrigin;
use sp_core::H256;

/// Distinct addresses in ascending order, without known private keys.
fn addresses(count: u32) -> impl Iterator<Item = H160> {
    (0..count).map(|index| {
        let mut address = H160::zero();
        address.0[..4].copy_from_slice(&index.to_be_bytes());
        address
    })
}

/// The root that `path` leads to from the leftmost leaf.
fn root_of(leaf: &[u8], path: &[H256]) -> H256 {
    H256(path.iter().fold(keccak_256(leaf), |node, right| keccak_256(&[node, right.0].concat())))
}

benchmarks! {
    // `s` signatures from the largest committee, a path of `p` hashes and the longest payload.
    // The receiver's work is charged separately, by `Receiver::weight`.
    submit {
        let s in 1 .. T::MaxSigners::get();
        let p in 0 .. T::MaxPathLen::get();

        Nonce::<T>::put(1);
        let payload = vec![7; T::MaxPayloadLen::get() as usize];
        let path = vec![H256::repeat_byte(9); p as usize];
        let root = root_of(&leaf(2, &payload), &path);
        let (mut signers, signatures) = signing::sign(s, &Pallet::<T>::digest(root));
        signers.extend(addresses(T::MaxSigners::get() - s));
        signers.sort_unstable();
        Pallet::<T>::set_committee(RawOrigin::Root.into(), BoundedVec::truncate_from(signers), s)?;
        let relayer: T::AccountId = whitelisted_caller();
    }: _(
        RawOrigin::Signed(relayer),
        2,
        BoundedVec::truncate_from(payload),
        Position { root, leaves: 1 << p, index: 0 },
        BoundedVec::truncate_from(path),
        BoundedVec::truncate_from(signatures)
    )
    verify {
        assert_eq!(Nonce::<T>::get(), 2);
    }

    set_committee {
        let s in 1 .. T::MaxSigners::get();

        let signers = SignersOf::<T>::truncate_from(addresses(s).collect::<Vec<_>>());
    }: _(RawOrigin::Root, signers.clone(), s)
    verify {
        assert_eq!(Committee::<T>::get(), Some((signers, s)));
    }

    impl_benchmark_test_suite!(Pallet, crate::mock::new_test_ext(), crate::mock::Test);
}
