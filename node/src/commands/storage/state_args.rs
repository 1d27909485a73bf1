//! The flags that select a state and a database.

use super::sampling_args::parse_key_count;
use std::path::PathBuf;
use weighbridge_storage::{DatabaseKind, Plan};
use weighbridge_workflows::storage::StateOptions;

#[derive(Clone, Copy, clap::ValueEnum)]
#[value(rename_all = "lower")]
enum DatabaseChoice {
    /// ParityDB
    #[value(alias = "paritydb-experimental")]
    ParityDb,
    /// RocksDB, in a build with the `rocksdb` feature
    RocksDb,
    /// The node's database, or else each database in this build
    Auto,
}

#[derive(clap::Args)]
#[command(next_help_heading = "State")]
pub struct StateArgs {
    /// Add generated accounts until the state has this many keys, up to 10m [default: 1m]
    #[arg(long, value_name = "N", value_parser = parse_key_count)]
    keys: Option<u64>,

    /// The genesis of a chain specification, or `dev`; with --base-path, the chain to select
    #[arg(long, value_name = "SPEC")]
    chain: Option<String>,

    /// A stopped node's base path or database directory. It is never modified
    #[arg(long, short = 'd', value_name = "DIRECTORY")]
    base_path: Option<PathBuf>,

    /// The database to measure
    #[arg(long, alias = "db", value_enum, ignore_case = true, default_value = "auto")]
    database: DatabaseChoice,

    /// The trie's layout [default: the runtime's, or 1 for a state without a runtime]
    #[arg(long, value_name = "0|1", value_parser = clap::value_parser!(u8).range(0..=1))]
    state_version: Option<u8>,

    /// A directory for temporary databases, on the disk to measure [default: $TMPDIR]
    #[arg(long, value_name = "DIRECTORY")]
    scratch: Option<PathBuf>,
}

impl StateArgs {
    pub fn apply_to_plan(&self, plan: Plan) -> Plan {
        Plan {
            scratch: self.scratch.clone().unwrap_or(plan.scratch),
            state_version: self.state_version.unwrap_or(plan.state_version),
            min_key_count: self.keys.unwrap_or(plan.min_key_count),
            ..plan
        }
    }

    /// `is_dev` makes `dev` the default of `--chain`.
    pub fn to_options(&self, is_dev: bool) -> StateOptions {
        StateOptions {
            chain: self.chain.clone().or(is_dev.then(|| "dev".into())),
            base_path: self.base_path.clone(),
            database: match self.database {
                DatabaseChoice::ParityDb => Some(DatabaseKind::ParityDb),
                DatabaseChoice::RocksDb => Some(DatabaseKind::RocksDb),
                DatabaseChoice::Auto => None,
            },
            state_version: self.state_version,
        }
    }
}
