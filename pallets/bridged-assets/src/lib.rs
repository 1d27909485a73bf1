//! Ethereum tokens on this chain: minted when a deposit is delivered, burnt when they are sent back.

#![cfg_attr(not(feature = "std"), no_std)]
#![allow(clippy::clone_on_copy, reason = "FRAME macros derive Clone field by field")]

extern crate alloc;

#[cfg(feature = "runtime-benchmarks")]
mod benchmarking;
mod message;
#[cfg(test)]
mod mock;
#[cfg(test)]
mod tests;
pub mod weights;

pub use message::{word, Message};
pub use pallet::*;
pub use weights::WeightInfo;

#[frame_support::pallet]
pub mod pallet {
    use crate::{word, Message, WeightInfo};
    use alloc::vec::Vec;
    use bridge_primitives::{Receiver, Sender};
    use frame_support::pallet_prelude::*;
    use frame_system::pallet_prelude::*;
    use sp_core::H160;
    use sp_runtime::ArithmeticError;

    #[pallet::pallet]
    pub struct Pallet<T>(_);

    /// The pallet's configuration.
    #[pallet::config]
    pub trait Config: frame_system::Config {
        /// The channel for withdrawals. The benchmark of `send` includes its cost.
        type Channel: Sender;

        /// The cost of each operation.
        type WeightInfo: WeightInfo;
    }

    /// What each account holds of each token. No entry is zero.
    #[pallet::storage]
    pub type Holdings<T: Config> = StorageDoubleMap<
        _,
        Blake2_128Concat,
        H160,
        Blake2_128Concat,
        T::AccountId,
        u128,
        ValueQuery,
    >;

    /// How much of each token is on this chain, and so locked on Ethereum.
    #[pallet::storage]
    pub type Supply<T: Config> = StorageMap<_, Blake2_128Concat, H160, u128, ValueQuery>;

    /// The initial token balances.
    #[pallet::genesis_config]
    #[derive(frame_support::DefaultNoBound)]
    pub struct GenesisConfig<T: Config> {
        /// Token, owner and amount.
        pub holdings: Vec<(H160, T::AccountId, u128)>,
    }

    #[pallet::genesis_build]
    impl<T: Config> BuildGenesisConfig for GenesisConfig<T> {
        fn build(&self) {
            for (token, owner, amount) in &self.holdings {
                Pallet::<T>::mint(*token, owner, *amount)
                    .expect("genesis holdings must be positive, with a supply that fits 128 bits");
            }
        }
    }

    /// How tokens move.
    #[pallet::event]
    #[pallet::generate_deposit(pub(crate) fn deposit_event)]
    pub enum Event<T: Config> {
        /// Tokens arrived from Ethereum.
        Minted {
            /// The token's contract.
            token: H160,
            /// Their owner.
            to: T::AccountId,
            /// How many.
            amount: u128,
        },
        /// Tokens left for Ethereum.
        Sent {
            /// The token's contract.
            token: H160,
            /// Their owner here.
            from: T::AccountId,
            /// Their owner there.
            to: H160,
            /// How many.
            amount: u128,
        },
        /// Tokens changed hands on this chain.
        Transferred {
            /// The token's contract.
            token: H160,
            /// Their last owner.
            from: T::AccountId,
            /// Their new owner.
            to: T::AccountId,
            /// How many.
            amount: u128,
        },
    }

    /// Why tokens do not move.
    #[pallet::error]
    pub enum Error<T> {
        /// The amount is zero.
        ZeroAmount,
        /// The account holds less than the amount.
        InsufficientBalance,
        /// The payload is not a token, an account and an amount.
        MalformedMessage,
    }

    #[pallet::call]
    impl<T: Config> Pallet<T> {
        /// Gives tokens to another account on this chain.
        #[pallet::call_index(0)]
        #[pallet::weight(T::WeightInfo::transfer())]
        pub fn transfer(
            origin: OriginFor<T>,
            token: H160,
            to: T::AccountId,
            amount: u128,
        ) -> DispatchResult {
            let from = ensure_signed(origin)?;
            Self::debit(token, &from, amount)?;
            Self::credit(token, &to, amount);
            Self::deposit_event(Event::Transferred { token, from, to, amount });
            Ok(())
        }

        /// Burns tokens here and asks Ethereum to release them to `to`.
        #[pallet::call_index(1)]
        #[pallet::weight(T::WeightInfo::send())]
        pub fn send(origin: OriginFor<T>, token: H160, to: H160, amount: u128) -> DispatchResult {
            let from = ensure_signed(origin)?;
            Self::debit(token, &from, amount)?;
            Supply::<T>::mutate(token, |supply| *supply = supply.saturating_sub(amount));
            T::Channel::send(&Message { token, recipient: word(to.as_bytes()), amount }.to_abi())?;
            Self::deposit_event(Event::Sent { token, from, to, amount });
            Ok(())
        }
    }

    impl<T: Config> Pallet<T> {
        pub(crate) fn mint(token: H160, to: &T::AccountId, amount: u128) -> DispatchResult {
            ensure!(amount > 0, Error::<T>::ZeroAmount);
            let supply = Supply::<T>::get(token).checked_add(amount);
            Supply::<T>::insert(token, supply.ok_or(ArithmeticError::Overflow)?);
            Self::credit(token, to, amount);
            Ok(())
        }

        /// Never saturates, since no balance exceeds the supply.
        fn credit(token: H160, to: &T::AccountId, amount: u128) {
            Holdings::<T>::mutate(token, to, |held| *held = held.saturating_add(amount));
        }

        fn debit(token: H160, from: &T::AccountId, amount: u128) -> DispatchResult {
            ensure!(amount > 0, Error::<T>::ZeroAmount);
            match Holdings::<T>::get(token, from).checked_sub(amount) {
                None => return Err(Error::<T>::InsufficientBalance.into()),
                Some(0) => Holdings::<T>::remove(token, from),
                Some(left) => Holdings::<T>::insert(token, from, left),
            }
            Ok(())
        }
    }

    impl<T: Config> Receiver for Pallet<T> {
        fn deliver(payload: &[u8]) -> DispatchResult {
            let Message { token, recipient, amount } =
                Message::from_abi(payload).ok_or(Error::<T>::MalformedMessage)?;
            let to = T::AccountId::decode(&mut &recipient[..])
                .map_err(|_| Error::<T>::MalformedMessage)?;
            Self::mint(token, &to, amount)?;
            Self::deposit_event(Event::Minted { token, to, amount });
            Ok(())
        }

        fn weight() -> Weight {
            T::WeightInfo::deliver()
        }
    }
}
