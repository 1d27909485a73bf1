//! The runtimes of weighbridge.toml: their paths, their blobs and their benchmarks.

mod layout;
mod loaded;
mod package;
mod settings;

pub use loaded::LoadedProject;
pub(crate) use settings::make_absolute;
pub use settings::{Project, ProjectOptions};
