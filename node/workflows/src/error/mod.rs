//! The errors of all workflows. They are defined here, and not in each workflow's module, so that
//! this module imports no workflow.

mod checkpoints;
mod hardware;
mod init;
mod lock;
mod measurement;
mod merge;
mod pack;
mod project;
mod regenerate;
mod review;
mod runtime;
mod selection;
mod storage;

pub use checkpoints::CheckpointError;
pub use hardware::HardwareError;
pub use init::InitError;
pub use lock::LockError;
pub use measurement::MeasurementError;
pub use merge::MergeError;
pub use pack::PackError;
pub use project::ProjectError;
pub use regenerate::RegenerateError;
pub use review::{GitError, ReviewError};
pub use runtime::RuntimeError;
pub use selection::SelectionError;
pub use storage::StorageError;

use weighbridge_support::{Classify, ErrorKind};

/// The result of a workflow.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Defines [`Error`] with one variant for each listed type, which supplies its message and kind.
macro_rules! wrap_errors {
    ($($variant:ident($inner:ty),)*) => {
        /// The error of a workflow, or of a crate that it calls.
        #[derive(Debug, thiserror::Error)]
        pub enum Error {
            $(
                #[doc = concat!("Wraps `", stringify!($inner), "`.")]
                #[error(transparent)]
                $variant(#[from] $inner),
            )*
        }

        impl Classify for Error {
            fn get_kind(&self) -> ErrorKind {
                match self {
                    $(Self::$variant(error) => error.get_kind(),)*
                }
            }
        }
    };
}

wrap_errors! {
    Chain(weighbridge_chain::Error),
    ChainMetadata(weighbridge_chain::MetadataError),
    Checkpoint(CheckpointError),
    Config(crate::config::ConfigError),
    ConfigSetting(crate::config::SettingError),
    Database(weighbridge_storage::Error),
    Engine(weighbridge_engine::Error),
    Hardware(HardwareError),
    Init(InitError),
    Lock(LockError),
    Machine(weighbridge_machine::Error),
    Measurement(MeasurementError),
    Merge(MergeError),
    Pack(PackError),
    Project(ProjectError),
    Regenerate(RegenerateError),
    Results(weighbridge_results::Error),
    Review(ReviewError),
    Runtime(RuntimeError),
    Selection(SelectionError),
    State(weighbridge_state::Error),
    Storage(StorageError),
    Support(weighbridge_support::Error),
    WeightFiles(weighbridge_weight_files::Error),
}

impl Error {
    /// Converts `error` for the `cause` field of another error.
    pub(crate) fn new_boxed(error: impl Into<Self>) -> Box<Self> {
        Box::new(error.into())
    }
}
