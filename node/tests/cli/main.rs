//! End-to-end tests of the node: one binary, because linking is slow, and a module for each area.

mod docs;
mod embedding;
mod exit_codes;
mod help;
mod hostile_names;
mod limits;
mod machine;
mod overhead;
mod pallet;
mod pallet_costs;
mod pallet_failures;
mod pallet_files;
mod pallet_input;
mod pallet_sources;
mod pallet_times;
mod regenerate;
mod review;
mod storage;
mod stored;
mod support;
mod timeouts;
