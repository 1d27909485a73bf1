//! Finds, locks and reads a node's own database.

mod chain;
mod mirror;

pub(crate) use mirror::MirrorMode;

use crate::{
    DatabaseKind, Plan,
    database::OpenMode,
    error::{Error, Result},
    store::{NodeStore, Trie},
};

use sp_core::{H256, storage::well_known_keys::CODE};
use sp_state_machine::{Backend, TrieBackendBuilder};
use std::{
    fmt,
    fs::{self, File},
    io::ErrorKind,
    path::{Path, PathBuf},
};
use weighbridge_machine::ScratchDirectory;
use weighbridge_support::platform::{LockKind, try_lock_shared};

/// The possible paths of a database, relative to a base path or a chain's directory.
const RELATIVE_PATHS: [&str; 6] = ["", "full", "paritydb", "paritydb/full", "db", "db/full"];

/// The directory of a node's database.
#[derive(Clone, Debug)]
pub struct NodeDatabase {
    /// The type of the database.
    pub kind: DatabaseKind,
    directory: PathBuf,
}

/// A node's newest state, open for reading.
pub(crate) struct ReadOnlyState {
    store: NodeStore,
    pub block_number: u64,
    pub root: H256,
}

impl ReadOnlyState {
    pub fn create_trie(&self) -> Trie<'_> {
        TrieBackendBuilder::new(&self.store, self.root).build()
    }
}

impl NodeDatabase {
    /// Finds the one database under `base_path` that matches `chain` and `kind`.
    pub fn find_in_base_path(
        base_path: &Path,
        chain: Option<&str>,
        kind: Option<DatabaseKind>,
    ) -> Result<Self> {
        let base = base_path
            .canonicalize()
            .map_err(|cause| Error::UnreadablePath { path: base_path.into(), cause })?;
        let chains = fs::read_dir(base.join("chains")).into_iter().flatten().flatten();
        let mut databases: Vec<Self> = (chains.map(|entry| entry.path()).chain([base.clone()]))
            .flat_map(|parent| RELATIVE_PATHS.map(|path| parent.join(path).components().collect()))
            .filter_map(Self::detect_database)
            .collect();
        databases.sort_by(|a, b| a.directory.cmp(&b.directory));
        let base_path = base_path.into();
        if databases.is_empty() {
            return Err(Error::NoDatabase { base_path });
        }
        let matches_filters = |database: &&Self| {
            let belongs_to_chain = |chain| {
                let suffix = Path::new("chains").join(chain);
                database.directory.ancestors().any(|ancestor| ancestor.ends_with(&suffix))
            };
            kind.is_none_or(|kind| kind == database.kind) && chain.is_none_or(belongs_to_chain)
        };
        let names = databases.iter().map(Self::to_string).collect();
        match databases.iter().filter(matches_filters).collect::<Vec<_>>()[..] {
            [database] => Ok(database.clone()),
            [] => Err(Error::NoMatchingDatabase { base_path, databases: names }),
            _ => Err(Error::AmbiguousDatabase { base_path, databases: names }),
        }
    }

    /// Reads `:code` from the state that would be measured.
    pub fn read_runtime_code(&self, plan: &Plan) -> Result<Option<Vec<u8>>> {
        let scratch = plan.create_scratch()?;
        let read_code = || {
            let _lock = self.acquire_lock()?;
            self.open_newest_state(&scratch)?
                .create_trie()
                .storage(CODE)
                .map_err(Error::from_trie_error)
        };
        read_code().map_err(|cause| self.wrap_error(cause))
    }

    /// Names this database in `cause`.
    pub(crate) fn wrap_error(&self, cause: Error) -> Error {
        Error::MeasureNode { database: self.to_string(), cause: cause.into() }
    }

    /// The caller holds [`Self::acquire_lock`].
    pub(crate) fn open_newest_state(&self, scratch: &ScratchDirectory) -> Result<ReadOnlyState> {
        let directory = scratch.get_path().join("original");
        self.create_mirror(&directory, MirrorMode::ReadOnly, scratch)?;
        let database = self.kind.open_database(&directory, OpenMode::ReadOnly)?;
        let (block_number, root) = chain::find_newest_state(&*database)?;
        Ok(ReadOnlyState { store: NodeStore { kind: self.kind, database }, block_number, root })
    }

    fn detect_database(directory: PathBuf) -> Option<Self> {
        let marker_files =
            [("metadata", DatabaseKind::ParityDb), ("CURRENT", DatabaseKind::RocksDb)];
        let (_, kind) =
            marker_files.into_iter().find(|(name, _)| directory.join(name).is_file())?;
        Some(Self { kind, directory })
    }

    /// Fails if a node has the database open. No node can open it until the file is dropped.
    pub(crate) fn acquire_lock(&self) -> Result<Option<File>> {
        let (name, lock_kind) = match self.kind {
            DatabaseKind::ParityDb => ("lock", LockKind::Flock),
            DatabaseKind::RocksDb => ("LOCK", LockKind::Fcntl),
        };
        let convert_error = |cause| Error::LockFile { name, cause };
        let file = match File::open(self.directory.join(name)) {
            // A snapshot may lack the lock file, but a running node's database has one.
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
            file => file.map_err(convert_error)?,
        };
        let is_acquired = try_lock_shared(&file, lock_kind).map_err(convert_error)?;
        if is_acquired { Ok(Some(file)) } else { Err(Error::DatabaseInUse) }
    }
}

impl fmt::Display for NodeDatabase {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the {} database in {}", self.kind.get_name(), self.directory.display())
    }
}
