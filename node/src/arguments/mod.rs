//! The arguments that several commands share.

mod blocks;
mod constants;
mod hardware;
pub mod numbers;
mod overwrite;
mod runtime;
mod sdk_flags;
mod selection;
mod workers;

pub use blocks::BlockArgs;
pub use constants::{ConstantArgs, RoundsArgs};
pub use hardware::{EvaluationArgs, MeasurementArgs};
pub use overwrite::{OverwriteArgs, WeightlessArgs};
pub use runtime::RuntimeArgs;
pub use sdk_flags::SharedSdkFlags;
pub use selection::SelectionArgs;
pub use workers::WorkerArgs;
