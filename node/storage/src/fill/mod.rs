//! Loads a whole state into a new database, in bounded memory.

mod sorter;
mod trie;

pub(crate) use trie::{build_generated_state, build_padded_state, read_pairs};

use crate::{
    DatabaseKind,
    database::{Change, Database, OpenMode},
    error::{Error, Result},
};
use sorter::Sorter;
use sp_core::H256;
use std::{mem, path::Path};
use trie::NodeSink;
use weighbridge_machine::ScratchDirectory;

/// Small enough that the database writes one commit while the next is being built.
const COMMIT_BYTES: usize = 2 << 20;
/// Upper bound on the overhead of a node in ParityDB's log.
const LOG_BYTES_PER_NODE: usize = 80;
/// ParityDB is reopened after this many log bytes. That unmaps the written pages, and keeps it well
/// under 16 unsynced logs of 64 MiB, above which closing it deadlocks.
const REOPEN_BYTES: usize = 768 << 20;

/// Creates a database in `directory` from the nodes that `build_state` emits. Returns the root.
pub(crate) fn fill_database(
    kind: DatabaseKind,
    directory: &Path,
    scratch: &ScratchDirectory,
    build_state: impl FnOnce(NodeSink) -> Result<H256>,
) -> Result<H256> {
    let mut writer = BatchWriter {
        kind,
        directory,
        scratch,
        node_count: 0,
        database: None,
        pending_changes: Vec::new(),
        pending_bytes: 0,
        logged_bytes: 0,
    };
    let write_nodes = || -> Result<H256> {
        let mut sorter = (kind == DatabaseKind::ParityDb)
            .then(|| Sorter::new(scratch.get_path()))
            .transpose()?;
        let root = build_state(&mut |hash, prefix, node| {
            scratch.check_signals()?;
            writer.node_count += 1;
            let change = (kind.get_node_key(hash, prefix), Some(node));
            match &mut sorter {
                Some(sorter) => sorter.add_change(change),
                None => writer.add_change(change),
            }
        })?;
        if let Some(sorter) = sorter {
            sorter.drain_sorted(|change| writer.add_change(change))?;
        }
        writer.commit_pending()?.compact_state().map(|()| root)
    };
    write_nodes()
        .map_err(|cause| Error::FillDatabase { directory: directory.into(), cause: cause.into() })
}

struct BatchWriter<'a> {
    kind: DatabaseKind,
    directory: &'a Path,
    scratch: &'a ScratchDirectory,
    /// Final before ParityDB is first opened, because its nodes are sorted first.
    node_count: u64,
    database: Option<Box<dyn Database>>,
    pending_changes: Vec<Change>,
    pending_bytes: usize,
    /// Bytes committed since the database was opened.
    logged_bytes: usize,
}

impl BatchWriter<'_> {
    fn add_change(&mut self, change: Change) -> Result<()> {
        self.pending_bytes += LOG_BYTES_PER_NODE + change.1.as_ref().map_or(0, Vec::len);
        self.pending_changes.push(change);
        if self.pending_bytes >= COMMIT_BYTES {
            self.commit_pending()?;
        }
        Ok(())
    }

    fn commit_pending(&mut self) -> Result<&dyn Database> {
        self.scratch.check_signals()?;
        if self.kind == DatabaseKind::ParityDb && self.logged_bytes >= REOPEN_BYTES {
            (self.database, self.logged_bytes) = (None, 0);
        }
        let mode = OpenMode::BulkLoad { node_count: self.node_count };
        let database = match self.database.take() {
            Some(database) => database,
            None => self.kind.open_database(self.directory, mode)?,
        };
        database.commit_batch(mem::take(&mut self.pending_changes))?;
        self.logged_bytes += mem::take(&mut self.pending_bytes);
        Ok(&**self.database.insert(database))
    }
}
