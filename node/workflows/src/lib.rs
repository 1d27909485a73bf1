//! The workflows behind the commands. Each takes plain options and a [`context::Context`], and
//! returns its result; none parses arguments or prints.

pub mod benchmarking;
pub mod blocks;
pub mod checkpoints;
pub mod config;
pub mod constants;
pub mod context;
pub mod error;
pub mod events;
pub mod extrinsic;
pub mod fitting;
pub mod hardware;
pub mod init;
pub mod lock;
pub mod merge;
pub mod names;
pub mod overhead;
pub mod overwrite;
pub mod pack;
pub mod pallet;
pub mod project;
pub mod provenance;
pub mod regenerate;
pub mod review;
pub mod runtime;
pub mod selection;
pub mod stale;
pub mod storage;
pub mod workers;
