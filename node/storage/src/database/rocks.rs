//! RocksDB.

use super::{COLUMN_COUNT, Change, Column, DEFAULT_CACHE_MIB, Database, OpenMode};
use crate::error::Result;
use kvdb::{DBOp, DBTransaction};
use kvdb_rocksdb::DatabaseConfig;
use std::path::Path;

const STATE_COLUMN: u32 = Column::State as u32;

pub(super) fn open_database(directory: &Path, mode: OpenMode) -> Result<Box<dyn Database>> {
    let cache_mib = match mode {
        OpenMode::ReadWrite { cache_mib } => cache_mib,
        OpenMode::BulkLoad { .. } | OpenMode::ReadOnly => DEFAULT_CACHE_MIB,
    };
    // As in a node, the state column gets 90% of the cache.
    let state_mib = cache_mib * 9 / 10;
    let other_mib = (cache_mib - state_mib) / usize::from(COLUMN_COUNT - 1);
    let get_budget = |column| (column, if column == STATE_COLUMN { state_mib } else { other_mib });
    let mut config = DatabaseConfig::with_columns(COLUMN_COUNT.into());
    config.memory_budget = (0..COLUMN_COUNT.into()).map(get_budget).collect();
    config.create_if_missing = matches!(mode, OpenMode::BulkLoad { .. });
    Ok(Box::new(kvdb_rocksdb::Database::open(&config, directory)?))
}

impl Database for kvdb_rocksdb::Database {
    fn get_value(&self, column: Column, key: &[u8]) -> Result<Option<Vec<u8>>> {
        Ok(kvdb_rocksdb::Database::get(self, column as u32, key)?)
    }

    fn commit_batch(&self, changes: Vec<Change>) -> Result<()> {
        let convert_change = |(key, node): Change| match node {
            Some(value) => DBOp::Insert { col: STATE_COLUMN, key: key.into(), value },
            None => DBOp::Delete { col: STATE_COLUMN, key: key.into() },
        };
        Ok(self.write(DBTransaction { ops: changes.into_iter().map(convert_change).collect() })?)
    }

    /// RocksDB appends to its log in the calling thread.
    fn commit_to_log(&self, changes: Vec<Change>) -> Result<()> {
        self.commit_batch(changes)
    }

    fn compact_state(&self) -> Result<()> {
        Ok(self.force_compact(STATE_COLUMN)?)
    }
}
