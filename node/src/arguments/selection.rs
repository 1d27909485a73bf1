//! The arguments that select benchmarks.

use weighbridge_workflows::selection::Selection;

#[derive(Clone, Debug, Default, clap::Args)]
#[command(next_help_heading = "Benchmarks")]
pub struct SelectionArgs {
    /// The pallets to run, or `*`
    #[arg(short, long, alias = "pallet", num_args = 1.., value_delimiter = ',')]
    pub pallets: Vec<String>,

    /// The benchmarks to run in them [default: *]
    #[arg(short, long, value_delimiter = ',', value_name = "NAMES")]
    pub extrinsic: Vec<String>,

    /// Pallets to exclude
    #[arg(long, num_args = 1.., value_delimiter = ',', value_name = "PALLETS")]
    pub exclude_pallets: Vec<String>,

    /// Benchmarks to exclude
    #[arg(long, num_args = 1.., value_delimiter = ',', value_name = "PALLET::NAME")]
    pub exclude_extrinsics: Vec<String>,

    /// Include the benchmarks that are marked `extra`
    #[arg(long)]
    pub extra: bool,

    /// The minimum of each component, in declaration order
    #[arg(long, value_delimiter = ',', value_name = "VALUES")]
    pub low: Vec<u32>,

    /// The maximum of each component, in declaration order
    #[arg(long, value_delimiter = ',', value_name = "VALUES")]
    pub high: Vec<u32>,

    /// Continue when a `pov_mode` attribute names storage that the runtime does not have
    #[arg(long)]
    pub ignore_unknown_pov_mode: bool,
}

impl SelectionArgs {
    pub fn to_options(&self) -> Selection {
        Selection {
            pallets: self.pallets.clone(),
            extrinsic: self.extrinsic.clone(),
            exclude_pallets: self.exclude_pallets.clone(),
            exclude_extrinsics: self.exclude_extrinsics.clone(),
            extra: self.extra,
            low: self.low.clone(),
            high: self.high.clone(),
            ignore_unknown_pov_mode: self.ignore_unknown_pov_mode,
        }
    }
}
