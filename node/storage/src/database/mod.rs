//! The two databases, with the layout and options of `sc-client-db`.

mod parity;
#[cfg(feature = "rocksdb")]
mod rocks;
mod threads;

pub(crate) use parity::{
    check_files as check_parity_files, compute_index_position as compute_parity_index_position,
};
pub(crate) use threads::BackgroundThreads;

use crate::error::{Error, Result};
use hash_db::Prefix;
use sp_core::H256;
use std::path::Path;
use weighbridge_state::StateHasher;

/// The columns of a node's database that are used here.
#[derive(Clone, Copy)]
pub(crate) enum Column {
    Meta = 0,
    State = 1,
    KeyLookup = 3,
    Header = 4,
}

const COLUMN_COUNT: u8 = 13;
/// A node's default `--db-cache`.
pub(crate) const DEFAULT_CACHE_MIB: usize = 1024;

/// A key of the state column, with the node to insert or `None` to remove it.
pub(crate) type Change = (Vec<u8>, Option<Vec<u8>>);

/// Dropping a database completes its pending writes.
pub(crate) trait Database: Send + Sync {
    fn get_value(&self, column: Column, key: &[u8]) -> Result<Option<Vec<u8>>>;

    /// Returns when the database has accepted `changes`, possibly only into a queue.
    fn commit_batch(&self, changes: Vec<Change>) -> Result<()>;

    /// Returns when `changes` are in the write-ahead log, which may not be synced yet.
    fn commit_to_log(&self, changes: Vec<Change>) -> Result<()>;

    /// Compacts the state column, as a node does after importing a whole state.
    fn compact_state(&self) -> Result<()> {
        Ok(())
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum OpenMode {
    /// Writes are durable only once the database is closed.
    BulkLoad { node_count: u64 },
    /// With a node's options. Only RocksDB has a cache.
    ReadWrite { cache_mib: usize },
    /// For files that belong to a node.
    ReadOnly,
}

/// One of the databases that a node can use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DatabaseKind {
    /// ParityDB.
    ParityDb,
    /// RocksDB, in a build with the `rocksdb` feature.
    RocksDb,
}

impl DatabaseKind {
    /// The databases that this build supports.
    pub const SUPPORTED: &[Self] = &[
        Self::ParityDb,
        #[cfg(feature = "rocksdb")]
        Self::RocksDb,
    ];

    /// The SDK's name for this database.
    pub fn get_name(self) -> &'static str {
        match self {
            Self::ParityDb => "ParityDb",
            Self::RocksDb => "RocksDb",
        }
    }

    pub(crate) fn check_supported(self) -> Result<()> {
        if !Self::SUPPORTED.contains(&self) {
            return Err(Error::UnsupportedDatabase { database: self.get_name() });
        }
        Ok(())
    }

    pub(crate) fn open_database(
        self,
        directory: &Path,
        mode: OpenMode,
    ) -> Result<Box<dyn Database>> {
        self.check_supported()?;
        let database = match self {
            #[cfg(feature = "rocksdb")]
            Self::RocksDb => rocks::open_database(directory, mode),
            _ => parity::open_database(directory, mode),
        };
        database
            .map_err(|cause| Error::OpenDatabase { database: self.get_name(), cause: cause.into() })
    }

    /// ParityDB counts references to equal nodes. RocksDB distinguishes them by their trie prefix.
    pub(crate) fn get_node_key(self, hash: &H256, prefix: Prefix) -> Vec<u8> {
        match self {
            Self::ParityDb => hash.as_bytes().into(),
            Self::RocksDb => sp_trie::prefixed_key::<StateHasher>(hash, prefix),
        }
    }

    /// As [`Self::get_node_key`], from the concatenation of prefix and hash.
    pub(crate) fn convert_prefixed_key(self, mut key: Vec<u8>) -> Vec<u8> {
        if self == Self::ParityDb {
            key.drain(..key.len() - H256::len_bytes());
        }
        key
    }
}
