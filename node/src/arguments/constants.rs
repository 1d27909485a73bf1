//! The arguments of every command that measures a constant weight.

use super::{numbers::parse_factor, overwrite::OverwriteArgs};
use std::path::PathBuf;
use weighbridge_machine::DEFAULT_PROFILE;
use weighbridge_weight_files::constants::Metric;
use weighbridge_workflows::constants::{ConstantOptions, Rounds};

/// Far more than any precision needs.
const MAX_ROUNDS: i64 = 100_000;

#[derive(Clone, Copy, Debug, Default, clap::Args)]
#[command(next_help_heading = "Sampling")]
pub struct RoundsArgs {
    /// Warm-up rounds, whose samples are discarded
    #[arg(long, alias = "warmups", value_name = "N", value_parser = clap::value_parser!(u32).range(0..=MAX_ROUNDS))]
    pub warmup: Option<u32>,

    /// Rounds to measure
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=MAX_ROUNDS))]
    pub repeat: Option<u32>,
}

impl RoundsArgs {
    pub fn to_options(self) -> Rounds {
        Rounds { warmup: self.warmup, repeat: self.repeat }
    }
}

#[derive(Clone, Debug, clap::Args)]
#[command(next_help_heading = "Weight files")]
pub struct ConstantArgs {
    /// Where to write [default: the current directory]
    #[arg(long, value_name = "PATH")]
    pub weight_path: Option<PathBuf>,

    /// The statistic that becomes the weight: average, median, p75, p95, p99 or max
    #[arg(long, default_value = "average")]
    pub metric: Metric,

    /// Multiply the statistic by this
    #[arg(long, default_value_t = 1.0, value_name = "FACTOR", value_parser = parse_factor)]
    pub mul: f64,

    /// Then add this
    #[arg(long, default_value_t = 0, value_name = "NANOSECONDS")]
    pub add: u64,

    /// Text to put at the top of each file
    #[arg(long, value_name = "FILE")]
    pub header: Option<PathBuf>,

    /// A Handlebars file to use instead of the built-in template
    #[arg(long, value_name = "FILE")]
    pub template_path: Option<PathBuf>,

    /// The hardware that the weights are for: a built-in profile or a file
    #[arg(long, default_value = DEFAULT_PROFILE)]
    pub profile: String,

    /// The host name to put in the files
    #[arg(long, value_name = "NAME")]
    pub hostname_override: Option<String>,

    #[command(flatten)]
    pub overwrite: OverwriteArgs,
}

impl ConstantArgs {
    pub fn to_options(&self) -> ConstantOptions {
        ConstantOptions {
            weight_path: self.weight_path.clone(),
            metric: self.metric,
            mul: self.mul,
            add: self.add,
            header: self.header.clone(),
            template_path: self.template_path.clone(),
            profile: self.profile.clone(),
            hostname_override: self.hostname_override.clone(),
            overwrite_edited: self.overwrite.overwrite_edited,
        }
    }
}
