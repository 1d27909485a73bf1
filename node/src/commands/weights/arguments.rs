//! The flags that several `weights` commands share.

use crate::arguments::{OverwriteArgs, WeightlessArgs};
use std::path::PathBuf;
use weighbridge_workflows::{
    config,
    project::ProjectOptions,
    regenerate::PublishOptions,
    review::{DispatchClass, LimitOptions},
};

/// Selects a config file and some of its runtimes.
#[derive(clap::Args)]
pub struct ProjectArgs {
    /// The config file
    #[arg(long, value_name = "FILE", default_value = config::FILE_NAME)]
    config: PathBuf,
    /// Only the runtimes with these names in the config
    #[arg(long, value_name = "RUNTIME", value_delimiter = ',')]
    only: Vec<String>,
}

impl ProjectArgs {
    pub fn to_options(&self) -> ProjectOptions {
        ProjectOptions { config_path: self.config.clone(), runtime_names: self.only.clone() }
    }
}

/// Which files `regenerate` and `merge` may write.
#[derive(clap::Args)]
pub struct PublishArgs {
    /// Print the diff and the check, and write no weights and no results
    #[arg(long)]
    pub dry_run: bool,
    #[command(flatten)]
    overwrite: OverwriteArgs,
    #[command(flatten)]
    weightless: WeightlessArgs,
    /// Also write the diff and the check as Markdown, for a pull request
    #[arg(long, value_name = "FILE")]
    markdown: Option<PathBuf>,
}

impl PublishArgs {
    pub fn to_options(&self) -> PublishOptions {
        PublishOptions {
            dry_run: self.dry_run,
            overwrite_edited: self.overwrite.overwrite_edited,
            allow_weightless: self.weightless.allow_weightless.clone(),
            markdown_path: self.markdown.clone(),
        }
    }
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Class {
    Normal,
    Operational,
    Mandatory,
}

/// The runtime that gives the block limits and database weights.
#[derive(clap::Args)]
pub struct LimitArgs {
    /// Take block limits and database weights from this runtime [default: no limits, RocksDB's weights]
    #[arg(long, value_name = "WASM", conflicts_with = "chain")]
    runtime: Option<PathBuf>,

    /// Take them from a chain specification's runtime, or with `dev` from the embedded one
    #[arg(long, value_name = "SPEC")]
    chain: Option<String>,

    /// The dispatch class whose limit applies; weight files do not record it
    #[arg(long, value_enum, default_value = "normal", ignore_case = true)]
    class: Class,
}

impl LimitArgs {
    pub fn to_options(&self) -> LimitOptions {
        let class = match self.class {
            Class::Normal => DispatchClass::Normal,
            Class::Operational => DispatchClass::Operational,
            Class::Mandatory => DispatchClass::Mandatory,
        };
        LimitOptions { runtime: self.runtime.clone(), chain: self.chain.clone(), class }
    }
}
