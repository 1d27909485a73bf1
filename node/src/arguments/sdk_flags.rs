//! Flags that the SDK's benchmark commands share, so that its users' scripts run unchanged.

/// The SDK's logging, tracing, host name, pruning and database cache flags, and `--dev`.
///
/// A command declares `--chain`, `--base-path` and `--database` itself: their meaning differs.
#[derive(Clone, Debug, Default, clap::Args)]
pub struct SharedSdkFlags {
    /// Equivalent to `--chain dev`, unless --chain is given.
    #[arg(long, hide = true)]
    pub dev: bool,
    /// The size of the database's cache, in MiB.
    #[arg(long, hide = true)]
    pub db_cache: Option<u32>,
    #[arg(long, hide = true)]
    wasm_execution: Option<String>,
    #[arg(long, alias = "pruning", hide = true)]
    state_pruning: Option<String>,
    #[arg(long, alias = "keep-blocks", hide = true)]
    blocks_pruning: Option<String>,
    #[arg(long, hide = true)]
    hostname_fallback: Option<String>,
    #[arg(long, hide = true)]
    cpuname_fallback: Option<String>,
    #[arg(short, long, hide = true, num_args = 1..)]
    log: Vec<String>,
    #[arg(long, hide = true)]
    detailed_log_output: bool,
    #[arg(long, hide = true)]
    disable_log_color: bool,
    #[arg(long, hide = true)]
    enable_log_reloading: bool,
    #[arg(long, hide = true)]
    tracing_targets: Option<String>,
    #[arg(long, hide = true)]
    tracing_receiver: Option<String>,
}
