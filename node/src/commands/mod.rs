//! The arguments and the output of each command.

mod chain_info;
pub mod extrinsic;
pub mod hardware;
pub mod machine;
pub mod manual;
pub mod overhead;
pub mod pallet;
pub mod storage;
pub mod weights;
