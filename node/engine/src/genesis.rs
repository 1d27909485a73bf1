//! The state that every benchmark and block starts from.

use crate::{
    CoveredKeys, Error, Result, Runtime,
    job::{Environment, FilePath, Job},
    process::decode_message,
};
use codec::{Decode, Encode};
use sp_core::{
    H256, Hasher,
    storage::{
        Storage,
        well_known_keys::{CODE, HEAP_PAGES},
    },
};
use std::fs;
use weighbridge_state::{Changes, Snapshot, StateHasher, StateSource, merge_json};

/// A genesis state, in memory and in the file that workers read.
pub struct Genesis(ChainState);

/// Genesis with further commits, which workers repeat. Clones share their trie nodes.
#[derive(Clone)]
pub struct ChainState {
    genesis_file: FilePath,
    commits: Vec<Changes>,
    snapshot: Snapshot,
}

impl Genesis {
    /// Builds it, or finds it in the user's cache.
    pub fn load_or_build(runtime: &Runtime, source: &StateSource) -> Result<Self> {
        let state_version = runtime.get_state_version();
        let key =
            ("genesis", runtime.get_code_hash(), StateHasher::hash(&[]), state_version, source);
        let file = runtime.cache.get_or_build::<Error>(&key, || {
            let contents = match source.clone() {
                StateSource::Raw { main, children } => Changes { main, children },
                StateSource::Built { preset, patches } => build_state(runtime, preset, &patches)?,
            };
            contents.check_depth()?;
            Ok(Snapshot::create_empty(state_version).compute_layer(&contents).encode())
        })?;
        let snapshot = Snapshot::read_file(&file)?;
        Ok(Self(ChainState { genesis_file: file.into(), commits: Vec::new(), snapshot }))
    }

    /// The state root in hexadecimal, which identifies the state.
    pub fn get_id(&self) -> String {
        hex::encode(self.0.get_root())
    }

    /// Every key and value.
    pub fn to_storage(&self) -> Result<Storage> {
        Ok(self.0.snapshot.to_storage())
    }

    /// The state, to call the runtime on or to modify.
    pub fn get_state(&self) -> &ChainState {
        &self.0
    }

    /// The covered keys of `runtime` on this state: from the user's cache, or else from `compute`.
    pub fn get_or_compute_covered_keys<E: From<Error>>(
        &self,
        runtime: &Runtime,
        compute: impl FnOnce() -> Result<CoveredKeys, E>,
    ) -> Result<CoveredKeys, E> {
        let heap_pages = self.0.create_environment(runtime).module.options.heap_pages;
        let key = ("covered-keys-2", runtime.get_code_hash(), self.0.get_root(), heap_pages);
        let path = runtime.cache.get_or_build::<E>(&key, || Ok(compute()?.encode()))?;
        let encoded = fs::read(&path).map_err(|cause| Error::ReadCache { path, cause })?;
        Ok(decode_message(&encoded)?)
    }
}

impl ChainState {
    /// The storage root.
    pub fn get_root(&self) -> H256 {
        self.snapshot.get_root()
    }

    /// The value of `key` in the main trie.
    pub fn get_value(&self, key: &[u8]) -> Option<Vec<u8>> {
        self.snapshot.get_value(key)
    }

    /// The state after setting `key` to `value` in the main trie.
    pub fn with_value(mut self, key: Vec<u8>, value: Vec<u8>) -> Self {
        let changes = Changes { main: vec![(key, Some(value))], children: Vec::new() };
        self.snapshot = self.snapshot.with_changes(&changes);
        self.commits.push(changes);
        self
    }

    /// Calls a runtime API on this state, and discards its writes.
    pub fn call_runtime<R: Decode>(
        &self,
        runtime: &Runtime,
        method: &str,
        arguments: impl Encode,
    ) -> Result<R> {
        // `:heappages` applies only to benchmarks and blocks.
        let module = runtime.environment.module.clone();
        let environment = Environment { module, ..self.create_environment(runtime) };
        runtime.call_in(&environment, method, arguments)
    }

    /// `runtime` on this state, with `:heappages` as the default heap size.
    pub(crate) fn create_environment(&self, runtime: &Runtime) -> Environment {
        let mut environment = Environment {
            genesis_file: Some(self.genesis_file.clone()),
            commits: self.commits.clone(),
            ..runtime.environment.clone()
        };
        let heap_pages = &mut environment.module.options.heap_pages;
        *heap_pages = heap_pages.or_else(|| self.read_heap_pages());
        environment
    }

    fn read_heap_pages(&self) -> Option<u32> {
        let encoded = self.get_value(HEAP_PAGES)?;
        Some(u64::decode(&mut encoded.as_slice()).ok()?.try_into().unwrap_or(u32::MAX))
    }
}

fn build_state(runtime: &Runtime, preset: Option<String>, patches: &[String]) -> Result<Changes> {
    let mut config = read_preset(runtime, None)?;
    if let Some(name) = preset {
        config = merge_json(&config, &read_preset(runtime, Some(&name))?)?;
    }
    for patch in patches {
        config = merge_json(&config, patch)?;
    }
    let job = Job::BuildGenesis { config, state_version: runtime.get_state_version() };
    let mut changes: Changes = runtime
        .run_job(&runtime.environment, job)
        .map_err(|error| error.refine_job_error(Error::BuildGenesis))?;
    changes.main.retain(|(key, _)| key != CODE);
    let index = changes.main.partition_point(|(key, _)| key.as_slice() < CODE);
    changes.main.insert(index, (CODE.into(), Some(runtime.code.clone())));
    Ok(changes)
}

/// The JSON of the preset `name`, or of the default configuration.
fn read_preset(runtime: &Runtime, name: Option<&str>) -> Result<String> {
    let preset: Option<String> = runtime
        .call("GenesisBuilder_get_preset", name)
        .map_err(|error| error.refine_job_error(Error::ReadPreset))?;
    let Some(json) = preset else {
        let available = runtime.call("GenesisBuilder_preset_names", ())?;
        return Err(Error::UnknownPreset { name: name.unwrap_or_default().into(), available });
    };
    Ok(json)
}
