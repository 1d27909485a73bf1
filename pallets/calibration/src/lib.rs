//! Benchmarks whose true cost is known, to test a benchmarking tool against.
//!
//! They are all `extra`, and stated in `benchmarking.rs`. The pallet's one call, `spin`, has an
//! ordinary benchmark whose work is set at genesis: a change of code without a second build.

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

/// The rounds of [`churn`] in one unit of work: a microsecond or two.
pub const ROUNDS_PER_UNIT: u32 = 1_000;

/// The maximum `units` of one `spin` call.
pub const MAX_UNITS: u32 = 100;

/// Work in proportion to `rounds`, with no host call and no memory: a xorshift generator's steps.
#[inline(never)]
pub fn churn(rounds: u32) -> u64 {
    let step = |mut state: u64, _| {
        state ^= state << 13;
        state ^= state >> 7;
        state ^ (state << 17)
    };
    core::hint::black_box((0..core::hint::black_box(rounds)).fold(1, step))
}

#[frame_support::pallet]
pub mod pallet {
    use crate::{churn, WeightInfo, MAX_UNITS, ROUNDS_PER_UNIT};
    use frame_support::pallet_prelude::*;
    use frame_system::pallet_prelude::*;

    /// A value of up to 10,000 bytes.
    pub type Blob = BoundedVec<u8, ConstU32<10_000>>;

    #[pallet::pallet]
    pub struct Pallet<T>(_);

    /// The pallet's configuration.
    #[pallet::config]
    pub trait Config: frame_system::Config {
        /// The cost of each call.
        type WeightInfo: WeightInfo;
    }

    /// The rounds in each of `spin`'s units.
    #[pallet::storage]
    pub type RoundsPerUnit<T: Config> = StorageValue<_, u32, ValueQuery, ConstU32<ROUNDS_PER_UNIT>>;

    /// The entries that `spin` reads.
    #[pallet::storage]
    pub type ExtraReads<T: Config> = StorageValue<_, u32, ValueQuery>;

    /// What `spin` last computed.
    #[pallet::storage]
    pub type Outcome<T: Config> = StorageValue<_, u64>;

    /// Small values to read and write.
    #[pallet::storage]
    pub type Entries<T: Config> = StorageMap<_, Twox64Concat, u32, u32>;

    /// Values that may be large.
    #[pallet::storage]
    pub type Blobs<T: Config> = StorageMap<_, Twox64Concat, u32, Blob>;

    /// A large value in an item of its own.
    #[pallet::storage]
    pub type FirstBlob<T: Config> = StorageValue<_, Blob, ValueQuery>;

    /// A second.
    #[pallet::storage]
    pub type SecondBlob<T: Config> = StorageValue<_, Blob, ValueQuery>;

    /// A third.
    #[pallet::storage]
    pub type ThirdBlob<T: Config> = StorageValue<_, Blob, ValueQuery>;

    /// The work that `spin` does.
    #[pallet::genesis_config]
    pub struct GenesisConfig<T: Config> {
        /// The rounds in each unit.
        pub rounds_per_unit: u32,
        /// The entries to read.
        pub extra_reads: u32,
        /// The runtime.
        #[serde(skip)]
        pub runtime: PhantomData<T>,
    }

    impl<T: Config> Default for GenesisConfig<T> {
        fn default() -> Self {
            Self { rounds_per_unit: ROUNDS_PER_UNIT, extra_reads: 0, runtime: PhantomData }
        }
    }

    #[pallet::genesis_build]
    impl<T: Config> BuildGenesisConfig for GenesisConfig<T> {
        fn build(&self) {
            RoundsPerUnit::<T>::put(self.rounds_per_unit);
            ExtraReads::<T>::put(self.extra_reads);
        }
    }

    /// Why a call is refused.
    #[pallet::error]
    pub enum Error<T> {
        /// More units than were benchmarked.
        TooManyUnits,
    }

    #[pallet::call]
    impl<T: Config> Pallet<T> {
        /// Does `units` of work and stores the outcome: a known load to fill a block with.
        #[pallet::call_index(0)]
        #[pallet::weight(T::WeightInfo::spin(*units))]
        pub fn spin(origin: OriginFor<T>, units: u32) -> DispatchResult {
            ensure_signed(origin)?;
            ensure!(units <= MAX_UNITS, Error::<T>::TooManyUnits);
            Self::read(ExtraReads::<T>::get());
            Outcome::<T>::put(churn(units.saturating_mul(RoundsPerUnit::<T>::get())));
            Ok(())
        }
    }

    impl<T: Config> Pallet<T> {
        /// Reads the first `count` entries, and returns the number that exist.
        pub(crate) fn read(count: u32) -> u32 {
            (0..count).filter_map(Entries::<T>::get).count() as u32
        }
    }
}
