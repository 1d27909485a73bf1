//! The arguments that configure the worker processes.

use super::numbers::parse_timeout;
use weighbridge_workflows::workers::WorkerOptions;

const MAX_JOBS: i64 = 256;

#[derive(Clone, Debug, Default, clap::Args)]
#[command(next_help_heading = "Workers")]
pub struct WorkerArgs {
    /// Worker processes, each on a physical core of its own [default: the cores, up to 4]
    #[arg(short, long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=MAX_JOBS))]
    pub jobs: Option<u16>,

    /// The timeout of one repeat with its setup, and of any other runtime call [default: 120s, and 1h for genesis]
    #[arg(long = "time-limit", value_name = "DURATION", value_parser = parse_timeout)]
    pub timeout_seconds: Option<u32>,

    /// Do not reuse the hashes, keys, signatures or commits of an earlier setup
    #[arg(long)]
    pub no_reuse: bool,

    /// Time without recording a proof, as a relay chain or solo chain runs
    #[arg(long)]
    pub disable_proof_recording: bool,

    /// Print the runtime's log, such as `warn,xcm=trace`; RUNTIME_LOG does the same
    #[arg(long, value_name = "FILTER")]
    pub runtime_log: Option<String>,
}

impl WorkerArgs {
    pub fn to_options(&self) -> WorkerOptions {
        WorkerOptions {
            jobs: self.jobs,
            timeout_seconds: self.timeout_seconds,
            no_reuse: self.no_reuse,
            disable_proof_recording: self.disable_proof_recording,
            runtime_log: self.runtime_log.clone().or_else(|| std::env::var("RUNTIME_LOG").ok()),
        }
    }
}
