//! The weights in this directory.
//!
//! THIS FILE WAS AUTO-GENERATED USING WEIGHBRIDGE, which leaves it alone once it is edited.

#![cfg_attr(rustfmt, rustfmt_skip)]

pub mod block_weights;
pub mod extrinsic_weights;
pub mod frame_system;
pub mod frame_system_extensions;
pub mod pallet_balances;
pub mod pallet_bridged_assets;
pub mod pallet_calibration;
pub mod pallet_inbound_channel;
pub mod pallet_outbound_channel_asset_channel;
pub mod pallet_outbound_channel_governance_channel;
pub mod pallet_sudo;
pub mod pallet_timestamp;
pub mod pallet_transaction_payment;
pub mod pallet_utility;
pub mod paritydb_weights;

// Weighbridge checksum: 95240dfa
