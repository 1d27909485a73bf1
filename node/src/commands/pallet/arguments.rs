//! The argument groups that only `benchmark pallet` has.

use crate::arguments::{OverwriteArgs, SharedSdkFlags, WeightlessArgs, numbers::parse_duration};
use clap::ValueEnum;
use std::{path::PathBuf, time::Duration};
use weighbridge_engine::Estimator;
use weighbridge_machine::DEFAULT_PROFILE;
use weighbridge_model::{PovMode, Sampling, Settings, limits::MAX_STEPS, proof::ProofOverrides};
use weighbridge_workflows::pallet::OutputOptions;

const MAX_COUNT: i64 = MAX_STEPS as i64;
const MAX_DURATION: Duration = Duration::from_secs(24 * 60 * 60);

#[derive(Clone, Copy, ValueEnum)]
pub enum ListMode {
    /// Each pallet's benchmarks
    All,
    /// Only the pallets
    Pallets,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Sampling (adaptive, unless one of the first three is given)")]
pub struct SamplingArgs {
    /// Time exactly this many values of each component [then: 50]
    #[arg(short, long, value_parser = clap::value_parser!(u32).range(2..=MAX_COUNT))]
    steps: Option<u32>,

    /// Time each point exactly this many times [then: 20]
    #[arg(short, long, value_parser = clap::value_parser!(u32).range(0..=MAX_COUNT))]
    repeat: Option<u32>,

    /// Repeat a benchmark's points until it has run this long [then: 0]
    #[arg(long, value_name = "DURATION")]
    #[arg(value_parser = |text: &str| parse_duration(text, Duration::ZERO..=MAX_DURATION))]
    min_duration: Option<Duration>,

    /// Do not run the benchmarks' verification
    #[arg(long)]
    no_verify: bool,

    /// The seed of the order in which points are measured
    #[arg(long, default_value_t = Settings::default().seed)]
    seed: u64,
}

impl SamplingArgs {
    pub fn to_settings(&self) -> Settings {
        let sampling =
            Sampling::from_options(self.steps, self.repeat, self.min_duration.map(Into::into));
        Settings { sampling, verify: !self.no_verify, seed: self.seed, ..Settings::default() }
    }
}

#[derive(Clone, Copy, ValueEnum)]
enum PovModeArg {
    /// At its maximum encoded length
    MaxEncodedLen,
    /// At the length that the benchmark read
    Measured,
    /// Not at all
    Ignored,
}

#[derive(Clone, Copy, ValueEnum)]
enum EstimatorArg {
    /// Least squares over each point's interquartile range.
    #[value(alias = "min_squares")]
    MinSquares,
    /// The median of the slopes between pairs of samples.
    #[value(alias = "median_slopes")]
    MedianSlopes,
    /// The maximum of the two, term by term.
    Max,
}

/// No field has a default value, so that stored results keep their own settings.
#[derive(clap::Args)]
#[command(next_help_heading = "Formulas")]
pub struct FitArgs {
    /// The entries of a full map that declares no maximum [default: 1000000]
    #[arg(long, value_name = "ENTRIES")]
    map_size: Option<u32>,

    /// The entries of a full child trie [default: --map-size]
    #[arg(long, value_name = "ENTRIES")]
    child_trie_size: Option<u32>,

    /// Layers of the trie above the storage items [default: 2]
    #[arg(long, value_name = "LAYERS")]
    additional_trie_layers: Option<u8>,

    /// How a value counts in the proof if no `pov_mode` applies [default: max-encoded-len]
    #[arg(long, value_enum, value_name = "MODE")]
    default_pov_mode: Option<PovModeArg>,

    /// Fit time by one of the SDK's estimators, which may charge less than was measured
    #[arg(long, value_enum, value_name = "ESTIMATOR")]
    output_analysis: Option<EstimatorArg>,
}

impl FitArgs {
    pub fn to_proof_overrides(&self) -> ProofOverrides {
        ProofOverrides {
            map_size: self.map_size,
            additional_layers: self.additional_trie_layers,
            child_trie_size: self.child_trie_size,
            default_pov_mode: self.default_pov_mode.map(|mode| match mode {
                PovModeArg::MaxEncodedLen => PovMode::MaxEncodedLen,
                PovModeArg::Measured => PovMode::Measured,
                PovModeArg::Ignored => PovMode::Ignored,
            }),
        }
    }

    pub fn to_estimator(&self) -> Option<Estimator> {
        self.output_analysis.map(|estimator| match estimator {
            EstimatorArg::MinSquares => Estimator::MinSquares,
            EstimatorArg::MedianSlopes => Estimator::MedianSlopes,
            EstimatorArg::Max => Estimator::Max,
        })
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Output")]
pub struct OutputArgs {
    /// A directory for the weight files, or the file of one pallet
    #[arg(long, value_name = "PATH")]
    pub output: Option<PathBuf>,

    /// `runtime`, `pallet`, `xcm` or a Handlebars file [default: runtime; xcm for XCM benchmarks]
    #[arg(long)]
    pub template: Option<PathBuf>,

    /// Text to put at the top of each weight file
    #[arg(long, value_name = "FILE")]
    pub header: Option<PathBuf>,

    /// If several results map to one file, write the last instead of failing
    #[arg(long)]
    pub unsafe_overwrite_results: bool,

    #[command(flatten)]
    pub overwrite: OverwriteArgs,

    #[command(flatten)]
    pub weightless: WeightlessArgs,

    /// Print the raw results as JSON instead of the summary
    #[arg(long, conflicts_with = "explain")]
    pub json: bool,

    /// Write the raw results as JSON
    #[arg(long, value_name = "FILE", conflicts_with = "json")]
    pub json_file: Option<PathBuf>,

    /// Show where each benchmark's time goes: wasm, and each host function
    #[arg(long)]
    pub explain: bool,

    /// The hardware that the weights are for: a built-in profile or a file
    #[arg(long, default_value = DEFAULT_PROFILE)]
    pub profile: String,

    /// Write a Markdown page about the machine that measured
    #[arg(long, value_name = "FILE")]
    pub hardware_page: Option<PathBuf>,

    /// The host name to put in the files, which otherwise have none
    #[arg(long, value_name = "NAME")]
    pub hostname_override: Option<String>,

    /// Print no summary
    #[arg(long)]
    pub quiet: bool,
}

impl OutputArgs {
    pub fn to_options(&self) -> OutputOptions {
        OutputOptions {
            weight_path: self.output.clone(),
            template: self.template.clone(),
            header: self.header.clone(),
            unsafe_overwrite_results: self.unsafe_overwrite_results,
            overwrite_edited: self.overwrite.overwrite_edited,
            allow_weightless: self.weightless.allow_weightless.clone(),
            json_file: self.json_file.clone(),
            hardware_page: self.hardware_page.clone(),
            hostname_override: self.hostname_override.clone(),
        }
    }
}

/// Flags of frame-omni-bencher that have no effect, accepted so that existing scripts run unchanged.
#[derive(clap::Args)]
pub struct IgnoredArgs {
    #[arg(long, hide = true)]
    external_repeat: Option<u32>,
    #[arg(long, hide = true)]
    no_median_slopes: bool,
    #[arg(long, hide = true)]
    no_min_squares: bool,
    #[arg(long, hide = true)]
    no_storage_info: bool,
    #[arg(long, hide = true)]
    output_pov_analysis: Option<String>,
    #[arg(long, hide = true)]
    execution: Option<String>,
    #[arg(short = 'd', long, hide = true)]
    base_path: Option<PathBuf>,
    #[command(flatten)]
    shared: SharedSdkFlags,
}
