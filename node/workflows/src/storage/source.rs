//! Selects the state and the databases to measure.

use crate::{
    context::Context,
    error::{Error, Result, StorageError},
    provenance::get_runtime_identity,
    runtime::{RuntimeOptions, build_genesis},
};
use std::path::{Path, PathBuf};
use weighbridge_engine::{ExecutorOptions, MAX_CHAIN_SPEC_BYTES, Runtime};
use weighbridge_results::Provenance;
use weighbridge_storage::{DatabaseKind, NodeDatabase, Plan, Source};
use weighbridge_support::read_text;

/// The state and the databases to measure. The default is a generated state on each database.
#[derive(Clone, Debug, Default)]
pub struct StateOptions {
    /// The path of a chain specification, or `dev`. With `base_path`, the chain to select.
    pub chain: Option<String>,
    /// A stopped node's base path or database directory.
    pub base_path: Option<PathBuf>,
    /// The database; by default the node's, or else each one in this build.
    pub database: Option<DatabaseKind>,
    /// The trie's layout; by default the runtime's.
    pub state_version: Option<u8>,
}

impl StateOptions {
    pub(super) fn uses_embedded_runtime(&self) -> bool {
        self.base_path.is_none() && self.chain.as_deref() == Some("dev")
    }

    /// Returns the state and the databases to measure. Sets the state version in `plan` and, if the
    /// state has a runtime, its identity in `run`.
    pub(super) fn load_source(
        &self,
        run: &mut Provenance,
        plan: &mut Plan,
        context: &Context,
    ) -> Result<(Source, Vec<DatabaseKind>)> {
        plan.state_version = self.state_version.unwrap_or(plan.state_version);
        let source = match (&self.base_path, self.chain.as_deref()) {
            (Some(base_path), chain) => {
                let chain_id = chain.map(read_chain_id).transpose()?;
                let node =
                    NodeDatabase::find_in_base_path(base_path, chain_id.as_deref(), self.database)?;
                run.runtime.name = chain_id.unwrap_or_default();
                if let Some(runtime) = self.load_node_runtime(&node, plan, context)? {
                    self.apply_runtime(&runtime, run, plan, context);
                }
                let kinds = vec![node.kind];
                return Ok((Source::Node(node), kinds));
            }
            (None, Some(chain)) => {
                let options = RuntimeOptions {
                    chain: Some(chain.into()),
                    allow_missing_host_functions: true,
                    ..Default::default()
                };
                let (runtime, genesis) = options.load_for_state(context)?;
                self.apply_runtime(&runtime, run, plan, context);
                Source::Genesis(build_genesis(&runtime, &genesis, context)?.to_storage()?)
            }
            (None, None) => Source::Generated(plan.min_key_count),
        };
        Ok((source, list_database_kinds(self.database, context)))
    }

    fn load_node_runtime(
        &self,
        node: &NodeDatabase,
        plan: &Plan,
        context: &Context,
    ) -> Result<Option<Runtime>> {
        let Some(code) = node.read_runtime_code(plan)? else { return Ok(None) };
        let options = ExecutorOptions { allow_missing_host_functions: true, ..Default::default() };
        match Runtime::load(code, options, context.create_job_options(None)) {
            Ok(runtime) => Ok(Some(runtime)),
            Err(_) if self.state_version.is_some() => Ok(None),
            Err(cause) => {
                let (database, cause) = (node.to_string(), Error::new_boxed(cause));
                Err(StorageError::UnknownStateVersion { database, cause }.into())
            }
        }
    }

    fn apply_runtime(
        &self,
        runtime: &Runtime,
        run: &mut Provenance,
        plan: &mut Plan,
        context: &Context,
    ) {
        run.runtime = get_runtime_identity(runtime);
        let runtime_version = runtime.get_state_version().into();
        plan.state_version = self.state_version.unwrap_or(runtime_version);
        if plan.state_version != runtime_version {
            context.warn(format_args!(
                "--state-version is {}, but the runtime's is {runtime_version}",
                plan.state_version
            ));
        }
    }
}

/// Returns `selected`, or else each database in this build.
pub(super) fn list_database_kinds(
    selected: Option<DatabaseKind>,
    context: &Context,
) -> Vec<DatabaseKind> {
    if selected.is_none() && !DatabaseKind::SUPPORTED.contains(&DatabaseKind::RocksDb) {
        context.report_status(
            "Measuring ParityDb only: RocksDb needs a build with `--features rocksdb`.",
        );
    }
    selected.map_or(DatabaseKind::SUPPORTED.into(), |kind| vec![kind])
}

/// A node names a chain's directory after the `id` in its specification.
fn read_chain_id(chain: &str) -> Result<String> {
    #[derive(serde::Deserialize)]
    struct Specification {
        id: String,
    }
    if !Path::new(chain).is_file() {
        return Ok(chain.into());
    }
    let text = read_text(chain.as_ref(), MAX_CHAIN_SPEC_BYTES)?;
    let specification: Specification = serde_json::from_str(&text)
        .map_err(|cause| StorageError::InvalidChainSpecification { path: chain.into(), cause })?;
    Ok(specification.id)
}
