//! Queues messages for Ethereum and commits to each block's queue in a Keccak Merkle root.
//!
//! The messages of one block are committed to at the start of the next, when their number and size
//! are known and can be charged for. The root goes into the header's digest; a relayer reads the
//! messages from the parent block's state.

#![cfg_attr(not(feature = "std"), no_std)]
#![allow(clippy::clone_on_copy, reason = "FRAME macros derive Clone field by field")]

extern crate alloc;

#[cfg(feature = "runtime-benchmarks")]
mod benchmarking;
#[cfg(test)]
mod mock;
#[cfg(test)]
mod tests;
pub mod weights;

pub use pallet::*;
pub use weights::WeightInfo;

#[frame_support::pallet]
pub mod pallet {
    use crate::WeightInfo;
    use alloc::vec::Vec;
    use bridge_primitives::{leaf, Sender};
    use frame_support::pallet_prelude::*;
    use frame_system::pallet_prelude::*;
    use sp_core::H256;
    use sp_runtime::{traits::Keccak256, DigestItem};

    /// The bytes of one message.
    pub type PayloadOf<T, I> = BoundedVec<u8, <T as Config<I>>::MaxPayloadLen>;

    /// What the queue holds, which is what the next commitment will cost.
    #[derive(
        Clone, Copy, Debug, Default, PartialEq, Eq, Encode, Decode, MaxEncodedLen, TypeInfo,
    )]
    pub struct QueueSize {
        /// The number of messages.
        pub messages: u32,
        /// The length of the longest payload.
        pub longest: u32,
    }

    #[pallet::pallet]
    pub struct Pallet<T, I = ()>(_);

    /// A channel's limits.
    #[pallet::config]
    pub trait Config<I: 'static = ()>: frame_system::Config {
        /// The most messages in one block.
        #[pallet::constant]
        type MaxMessages: Get<u32>;

        /// The most bytes in one message.
        #[pallet::constant]
        type MaxPayloadLen: Get<u32>;

        /// The cost of each operation.
        type WeightInfo: WeightInfo;
    }

    /// The nonce of the latest message. The first message has nonce 1.
    #[pallet::storage]
    pub type Nonce<T: Config<I>, I: 'static = ()> = StorageValue<_, u64, ValueQuery>;

    /// This block's messages, by nonce.
    #[pallet::storage]
    pub type Queue<T: Config<I>, I: 'static = ()> =
        StorageMap<_, Twox64Concat, u64, PayloadOf<T, I>, ValueQuery>;

    /// The size of the queue.
    #[pallet::storage]
    pub type Queued<T: Config<I>, I: 'static = ()> = StorageValue<_, QueueSize, ValueQuery>;

    /// What happens to messages.
    #[pallet::event]
    #[pallet::generate_deposit(pub(crate) fn deposit_event)]
    pub enum Event<T: Config<I>, I: 'static = ()> {
        /// A message joined the queue.
        Accepted {
            /// Its nonce.
            nonce: u64,
        },
        /// The previous block's messages were committed to.
        Committed {
            /// Their Merkle root.
            root: H256,
            /// How many there were.
            messages: u32,
        },
    }

    /// Why a message is refused.
    #[pallet::error]
    pub enum Error<T, I = ()> {
        /// The payload is longer than `MaxPayloadLen`.
        PayloadTooLong,
        /// This block already has `MaxMessages` messages.
        QueueFull,
    }

    #[pallet::hooks]
    impl<T: Config<I>, I: 'static> Hooks<BlockNumberFor<T>> for Pallet<T, I> {
        fn on_initialize(_: BlockNumberFor<T>) -> Weight {
            let size = Queued::<T, I>::get();
            if size.messages == 0 {
                return T::WeightInfo::commit_nothing();
            }
            Self::commit(size.messages);
            T::WeightInfo::commit(size.messages, size.longest)
        }
    }

    #[pallet::call]
    impl<T: Config<I>, I: 'static> Pallet<T, I> {
        /// Queues any message. Only root may, because Ethereum trusts whatever a channel says.
        #[pallet::call_index(0)]
        #[pallet::weight(T::WeightInfo::submit(payload.len() as u32))]
        pub fn submit(origin: OriginFor<T>, payload: PayloadOf<T, I>) -> DispatchResult {
            ensure_root(origin)?;
            Self::enqueue(payload)
        }
    }

    impl<T: Config<I>, I: 'static> Pallet<T, I> {
        /// The digest item that carries `root`. The pallet's index tells channels apart.
        pub fn digest_item(root: H256) -> DigestItem {
            let channel = <Self as PalletInfoAccess>::index() as u8;
            DigestItem::Other((channel, root).encode())
        }

        fn enqueue(payload: PayloadOf<T, I>) -> DispatchResult {
            let size = Queued::<T, I>::get();
            ensure!(size.messages < T::MaxMessages::get(), Error::<T, I>::QueueFull);
            let nonce = Nonce::<T, I>::get().saturating_add(1);
            Nonce::<T, I>::put(nonce);
            Queued::<T, I>::put(QueueSize {
                messages: size.messages + 1,
                longest: size.longest.max(payload.len() as u32),
            });
            Queue::<T, I>::insert(nonce, payload);
            Self::deposit_event(Event::Accepted { nonce });
            Ok(())
        }

        fn commit(messages: u32) {
            let last = Nonce::<T, I>::get();
            let first = last.saturating_sub(messages.into()) + 1;
            let leaves: Vec<_> =
                (first..=last).map(|nonce| leaf(nonce, &Queue::<T, I>::take(nonce))).collect();
            let root = binary_merkle_tree::merkle_root::<Keccak256, _>(leaves);
            Queued::<T, I>::kill();
            frame_system::Pallet::<T>::deposit_log(Self::digest_item(root));
            Self::deposit_event(Event::Committed { root, messages });
        }
    }

    impl<T: Config<I>, I: 'static> Sender for Pallet<T, I> {
        fn send(payload: &[u8]) -> DispatchResult {
            let payload = payload.to_vec().try_into().map_err(|_| Error::<T, I>::PayloadTooLong)?;
            Self::enqueue(payload)
        }
    }
}
