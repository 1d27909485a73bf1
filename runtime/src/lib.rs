//! The reference runtime: a small Ethereum bridge, the usual SDK pallets and a calibration pallet.
//!
//! It exists to be benchmarked, so it has no consensus. Every weight comes from `weights/`.

#![cfg_attr(not(feature = "std"), no_std)]
#![recursion_limit = "256"]
#![allow(missing_docs, reason = "the SDK's runtime macros generate undocumented public items")]

extern crate alloc;

mod apis;
#[cfg(feature = "runtime-benchmarks")]
mod benchmarks;
mod config;
mod genesis;
#[cfg(test)]
mod tests;
#[rustfmt::skip]
#[path = "../../weights/mod.rs"]
pub mod weights;

use alloc::vec::Vec;
use sp_runtime::{generic, traits::BlakeTwo256, AccountId32, MultiAddress, MultiSignature};
use sp_version::RuntimeVersion;

/// The runtime's identity.
#[sp_version::runtime_version]
pub const VERSION: RuntimeVersion = RuntimeVersion {
    spec_name: alloc::borrow::Cow::Borrowed("weighbridge"),
    impl_name: alloc::borrow::Cow::Borrowed("weighbridge"),
    authoring_version: 1,
    spec_version: 1,
    impl_version: 1,
    apis: apis::RUNTIME_API_VERSIONS,
    transaction_version: 1,
    system_version: 1,
};

/// An account's public key.
pub type AccountId = AccountId32;
/// An amount of the native token.
pub type Balance = u128;
/// One native token.
pub const UNIT: Balance = 1_000_000_000_000;

/// The transaction extensions.
pub type TxExtension = (
    frame_system::AuthorizeCall<Runtime>,
    frame_system::CheckNonZeroSender<Runtime>,
    frame_system::CheckSpecVersion<Runtime>,
    frame_system::CheckTxVersion<Runtime>,
    frame_system::CheckGenesis<Runtime>,
    frame_system::CheckMortality<Runtime>,
    frame_system::CheckNonce<Runtime>,
    frame_system::CheckWeight<Runtime>,
    pallet_transaction_payment::ChargeTransactionPayment<Runtime>,
    frame_system::WeightReclaim<Runtime>,
);

/// A transaction or an inherent.
pub type UncheckedExtrinsic = generic::UncheckedExtrinsic<
    MultiAddress<AccountId, ()>,
    RuntimeCall,
    MultiSignature,
    TxExtension,
>;
/// A block's header.
pub type Header = generic::Header<u32, BlakeTwo256>;
/// A block.
pub type Block = generic::Block<Header, UncheckedExtrinsic>;

type Executive = frame_executive::Executive<
    Runtime,
    Block,
    frame_system::ChainContext<Runtime>,
    Runtime,
    AllPalletsWithSystem,
>;

frame_support::construct_runtime!(
    pub enum Runtime {
        System: frame_system = 0,
        Timestamp: pallet_timestamp = 1,
        Balances: pallet_balances = 2,
        TransactionPayment: pallet_transaction_payment = 3,
        Utility: pallet_utility = 4,
        Sudo: pallet_sudo = 5,

        AssetChannel: pallet_outbound_channel::<Instance1> = 10,
        GovernanceChannel: pallet_outbound_channel::<Instance2> = 11,
        InboundChannel: pallet_inbound_channel = 12,
        BridgedAssets: pallet_bridged_assets = 13,

        Calibration: pallet_calibration = 20,
    }
);
