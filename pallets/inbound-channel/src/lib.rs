//! Verifies messages from Ethereum and delivers them, each once and in order.
//!
//! A committee signs the Merkle root of a batch of messages. Anyone may then relay a message with
//! a threshold of those signatures and its path to the root.

#![cfg_attr(not(feature = "std"), no_std)]
#![allow(clippy::clone_on_copy, reason = "FRAME macros derive Clone field by field")]

extern crate alloc;

#[cfg(feature = "runtime-benchmarks")]
mod benchmarking;
#[cfg(test)]
mod mock;
#[cfg(any(test, feature = "runtime-benchmarks"))]
mod signing;
#[cfg(test)]
mod tests;
pub mod weights;

pub use pallet::*;
pub use weights::WeightInfo;

use sp_core::H160;
use sp_io::{crypto::secp256k1_ecdsa_recover, hashing::keccak_256};

/// An ECDSA signature as Ethereum lays it out: `r`, `s`, `v`.
pub type Signature = [u8; 65];

/// The Ethereum address that signed `digest`.
fn recover(signature: &Signature, digest: &[u8; 32]) -> Option<H160> {
    let public_key = secp256k1_ecdsa_recover(signature, digest).ok()?;
    Some(H160::from_slice(&keccak_256(&public_key)[12..]))
}

#[frame_support::pallet]
pub mod pallet {
    use crate::{keccak_256, recover, Signature, WeightInfo};
    use bridge_primitives::{leaf, Receiver};
    use frame_support::{pallet_prelude::*, storage::with_storage_layer};
    use frame_system::pallet_prelude::*;
    use sp_core::{H160, H256};
    use sp_runtime::traits::Keccak256;

    /// The committee's addresses, in ascending order.
    pub type SignersOf<T> = BoundedVec<H160, <T as Config>::MaxSigners>;

    /// Where a message lies in its batch.
    #[derive(Clone, Debug, PartialEq, Eq, Encode, Decode, DecodeWithMemTracking, TypeInfo)]
    pub struct Position {
        /// The batch's Merkle root.
        pub root: H256,
        /// The number of messages in the batch.
        pub leaves: u32,
        /// The message's index among them.
        pub index: u32,
    }

    #[pallet::pallet]
    pub struct Pallet<T>(_);

    /// A channel's identity, limits and destination.
    #[pallet::config]
    pub trait Config: frame_system::Config {
        /// Signed along with each root, so that no other channel accepts the signatures.
        #[pallet::constant]
        type ChannelId: Get<H256>;

        /// The largest committee.
        #[pallet::constant]
        type MaxSigners: Get<u32>;

        /// The most hashes in a Merkle path; below 32.
        #[pallet::constant]
        type MaxPathLen: Get<u32>;

        /// The most bytes in one message.
        #[pallet::constant]
        type MaxPayloadLen: Get<u32>;

        /// The handler of verified messages.
        type Receiver: Receiver;

        /// The cost of each operation.
        type WeightInfo: WeightInfo;
    }

    /// The committee, and how many of it must sign. Without one the channel is closed.
    #[pallet::storage]
    pub type Committee<T: Config> = StorageValue<_, (SignersOf<T>, u32)>;

    /// The nonce of the latest message delivered. The first message has nonce 1.
    #[pallet::storage]
    pub type Nonce<T: Config> = StorageValue<_, u64, ValueQuery>;

    /// What happens on the channel.
    #[pallet::event]
    #[pallet::generate_deposit(pub(crate) fn deposit_event)]
    pub enum Event<T: Config> {
        /// A message was verified and handed to the receiver.
        Delivered {
            /// Its nonce.
            nonce: u64,
            /// What the receiver made of it.
            result: DispatchResult,
        },
        /// The committee was replaced.
        CommitteeSet {
            /// How many of it must sign.
            threshold: u32,
        },
    }

    /// Why a call is refused.
    #[pallet::error]
    pub enum Error<T> {
        /// No committee has been set.
        Closed,
        /// The message is not the next one.
        WrongNonce,
        /// The path does not lead from the message to the root.
        WrongPath,
        /// There are fewer signatures than the threshold.
        TooFewSignatures,
        /// A signature is malformed, or not a committee member's over this root.
        WrongSignature,
        /// Signers must be distinct and in ascending order of address.
        SignersOutOfOrder,
        /// The threshold must be between 1 and the size of the committee.
        WrongThreshold,
    }

    #[pallet::call]
    impl<T: Config> Pallet<T> {
        /// Relays the next message. `signatures` are in ascending order of their signers' addresses.
        ///
        /// A message that the receiver refuses still uses its nonce, or it would block the channel.
        #[pallet::call_index(0)]
        #[pallet::weight(
            T::WeightInfo::submit(signatures.len() as u32, path.len() as u32)
                .saturating_add(T::Receiver::weight())
        )]
        pub fn submit(
            origin: OriginFor<T>,
            nonce: u64,
            payload: BoundedVec<u8, T::MaxPayloadLen>,
            position: Position,
            path: BoundedVec<H256, T::MaxPathLen>,
            signatures: BoundedVec<Signature, T::MaxSigners>,
        ) -> DispatchResult {
            ensure_signed(origin)?;
            ensure!(Nonce::<T>::get().checked_add(1) == Some(nonce), Error::<T>::WrongNonce);
            let in_batch = binary_merkle_tree::verify_proof::<Keccak256, _, _>(
                &position.root,
                path,
                position.leaves,
                position.index,
                &leaf(nonce, &payload),
            );
            ensure!(in_batch, Error::<T>::WrongPath);
            Self::check_signatures(position.root, &signatures)?;

            Nonce::<T>::put(nonce);
            let result = with_storage_layer(|| T::Receiver::deliver(&payload));
            Self::deposit_event(Event::Delivered { nonce, result });
            Ok(())
        }

        /// Replaces the committee. Only root may.
        #[pallet::call_index(1)]
        #[pallet::weight(T::WeightInfo::set_committee(signers.len() as u32))]
        pub fn set_committee(
            origin: OriginFor<T>,
            signers: SignersOf<T>,
            threshold: u32,
        ) -> DispatchResult {
            ensure_root(origin)?;
            ensure!((1..=signers.len() as u32).contains(&threshold), Error::<T>::WrongThreshold);
            ensure!(signers.is_sorted_by(|a, b| a < b), Error::<T>::SignersOutOfOrder);
            Committee::<T>::put((signers, threshold));
            Self::deposit_event(Event::CommitteeSet { threshold });
            Ok(())
        }
    }

    impl<T: Config> Pallet<T> {
        /// The digest that the committee signs for `root`.
        pub fn digest(root: H256) -> [u8; 32] {
            (T::ChannelId::get(), root).using_encoded(keccak_256)
        }

        fn check_signatures(root: H256, signatures: &[Signature]) -> DispatchResult {
            let (committee, threshold) = Committee::<T>::get().ok_or(Error::<T>::Closed)?;
            ensure!(signatures.len() >= threshold as usize, Error::<T>::TooFewSignatures);
            let digest = Self::digest(root);
            let mut previous = None;
            for signature in signatures {
                let signer = recover(signature, &digest).ok_or(Error::<T>::WrongSignature)?;
                ensure!(committee.binary_search(&signer).is_ok(), Error::<T>::WrongSignature);
                ensure!(previous < Some(signer), Error::<T>::SignersOutOfOrder);
                previous = Some(signer);
            }
            Ok(())
        }
    }
}
