//! The arguments that permit replacing existing files and weights.

#[derive(Clone, Debug, Default, clap::Args)]
pub struct OverwriteArgs {
    /// Replace weight files that were written or edited by hand
    #[arg(long)]
    pub overwrite_edited: bool,
}

#[derive(Clone, Debug, Default, clap::Args)]
pub struct WeightlessArgs {
    /// Accept that these pallets or benchmarks lose their weight by returning `Weightless` or `Skip`
    #[arg(long, value_name = "PALLET[::NAME]", value_delimiter = ',')]
    pub allow_weightless: Vec<String>,
}
