//! Each pallet's configuration.

use crate::*;
use frame_support::{
    derive_impl,
    dispatch::DispatchClass,
    instances::{Instance1, Instance2},
    parameter_types,
    traits::{ConstU128, ConstU32, ConstU64, ConstU8},
    weights::{constants::WEIGHT_REF_TIME_PER_SECOND, IdentityFee, Weight},
};
use frame_system::limits::{BlockLength, BlockWeights};
use pallet_transaction_payment::{ConstFeeMultiplier, FungibleAdapter, Multiplier};
use sp_core::H256;
use sp_runtime::Perbill;

/// The fraction of a block available to normal transactions.
const NORMAL_SHARE: Perbill = Perbill::from_percent(75);
/// The fraction of a block reserved for hooks, which no single call may use.
const HOOKS_SHARE: Perbill = Perbill::from_percent(10);
/// The maximum size of a block and of its proof, in bytes.
const MAX_BYTES: u32 = 5 * 1024 * 1024;
/// The maximum weight of a block.
const MAX_WEIGHT: Weight = Weight::from_parts(2 * WEIGHT_REF_TIME_PER_SECOND, MAX_BYTES as u64);

parameter_types! {
    pub const Version: RuntimeVersion = VERSION;
    pub WeightLimits: BlockWeights = BlockWeights::builder()
        .base_block(weights::block_weights::BlockExecutionWeight::get())
        .for_class(DispatchClass::all(), |class| {
            class.base_extrinsic = weights::extrinsic_weights::ExtrinsicBaseWeight::get();
        })
        .for_class(DispatchClass::Normal, |class| class.max_total = Some(NORMAL_SHARE * MAX_WEIGHT))
        .for_class(DispatchClass::Operational, |class| {
            class.max_total = Some(MAX_WEIGHT);
            class.reserved = Some(MAX_WEIGHT - NORMAL_SHARE * MAX_WEIGHT);
        })
        .avg_block_initialization(HOOKS_SHARE)
        .build_or_panic();
    pub LengthLimits: BlockLength = BlockLength::builder()
        .max_length(MAX_BYTES)
        .modify_max_length_for_class(DispatchClass::Normal, |max| *max = NORMAL_SHARE * *max)
        .build();
    pub const FeeMultiplier: Multiplier = Multiplier::from_u32(1);
    pub const InboundChannelId: H256 = H256(*b"weighbridge/ethereum/inbound/v01");
}

#[derive_impl(frame_system::config_preludes::SolochainDefaultConfig)]
impl frame_system::Config for Runtime {
    type Block = Block;
    type Version = Version;
    type BlockWeights = WeightLimits;
    type BlockLength = LengthLimits;
    type DbWeight = weights::paritydb_weights::constants::ParityDbWeight;
    type AccountData = pallet_balances::AccountData<Balance>;
    type SystemWeightInfo = weights::frame_system::WeightInfo<Runtime>;
    type ExtensionsWeightInfo = weights::frame_system_extensions::WeightInfo<Runtime>;
}

impl pallet_timestamp::Config for Runtime {
    type Moment = u64;
    type OnTimestampSet = ();
    type MinimumPeriod = ConstU64<3_000>;
    type WeightInfo = weights::pallet_timestamp::WeightInfo<Runtime>;
}

impl pallet_balances::Config for Runtime {
    type RuntimeEvent = RuntimeEvent;
    type RuntimeHoldReason = RuntimeHoldReason;
    type RuntimeFreezeReason = RuntimeFreezeReason;
    type Balance = Balance;
    type DustRemoval = ();
    type ExistentialDeposit = ConstU128<{ UNIT / 1_000 }>;
    type AccountStore = System;
    type ReserveIdentifier = [u8; 8];
    type FreezeIdentifier = ();
    type MaxLocks = ConstU32<50>;
    type MaxReserves = ConstU32<50>;
    type MaxFreezes = ConstU32<0>;
    type DoneSlashHandler = ();
    type WeightInfo = weights::pallet_balances::WeightInfo<Runtime>;
}

impl pallet_transaction_payment::Config for Runtime {
    type RuntimeEvent = RuntimeEvent;
    type OnChargeTransaction = FungibleAdapter<Balances, ()>;
    type WeightToFee = IdentityFee<Balance>;
    type LengthToFee = IdentityFee<Balance>;
    type FeeMultiplierUpdate = ConstFeeMultiplier<FeeMultiplier>;
    type OperationalFeeMultiplier = ConstU8<5>;
    type WeightInfo = weights::pallet_transaction_payment::WeightInfo<Runtime>;
}

impl pallet_utility::Config for Runtime {
    type RuntimeEvent = RuntimeEvent;
    type RuntimeCall = RuntimeCall;
    type PalletsOrigin = OriginCaller;
    type WeightInfo = weights::pallet_utility::WeightInfo<Runtime>;
}

impl pallet_sudo::Config for Runtime {
    type RuntimeEvent = RuntimeEvent;
    type RuntimeCall = RuntimeCall;
    type WeightInfo = weights::pallet_sudo::WeightInfo<Runtime>;
}

/// `AssetChannel`: many short messages.
impl pallet_outbound_channel::Config<Instance1> for Runtime {
    type MaxMessages = ConstU32<128>;
    type MaxPayloadLen = ConstU32<256>;
    type WeightInfo = weights::pallet_outbound_channel_asset_channel::WeightInfo<Runtime>;
}

/// `GovernanceChannel`: a few long ones, which users' traffic cannot crowd out.
impl pallet_outbound_channel::Config<Instance2> for Runtime {
    type MaxMessages = ConstU32<8>;
    type MaxPayloadLen = ConstU32<16_384>;
    type WeightInfo = weights::pallet_outbound_channel_governance_channel::WeightInfo<Runtime>;
}

impl pallet_inbound_channel::Config for Runtime {
    type ChannelId = InboundChannelId;
    type MaxSigners = ConstU32<32>;
    type MaxPathLen = ConstU32<20>;
    type MaxPayloadLen = ConstU32<256>;
    type Receiver = BridgedAssets;
    type WeightInfo = weights::pallet_inbound_channel::WeightInfo<Runtime>;
}

impl pallet_bridged_assets::Config for Runtime {
    type Channel = AssetChannel;
    type WeightInfo = weights::pallet_bridged_assets::WeightInfo<Runtime>;
}

impl pallet_calibration::Config for Runtime {
    type WeightInfo = weights::pallet_calibration::WeightInfo<Runtime>;
}
