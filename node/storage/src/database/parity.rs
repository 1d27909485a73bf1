//! ParityDB.

use super::{COLUMN_COUNT, Change, Column, Database, OpenMode};
use crate::error::{Error, Result};
use parity_db::{ColumnOptions, CompressionType, Db, Operation, Options};
use siphasher::sip128::{Hasher128, SipHasher13};
use std::{fs, hash::Hasher, path::Path, thread, time::Duration};
use weighbridge_support::read_text;

const MIN_INDEX_BITS: u32 = 16;
/// An index doubles once any chunk overflows its 64 entries. At this mean load none does.
const ENTRIES_PER_CHUNK: u64 = 26;
const CHUNK_BYTES: u64 = 512;
const INDEX_HEADER_BYTES: u64 = 16 << 10;
const MAX_METADATA_BYTES: u64 = 1 << 20;
/// A node's salt is random. A fixed salt makes each key's index position computable.
const SALT: [u8; 32] = [1; 32];
/// Has the length of a hash, and is not the hash of any node.
const BARRIER_KEY: [u8; 32] = [0xba; 32];
const BARRIER_POLL_INTERVAL: Duration = Duration::from_micros(50);
const POLLS_PER_ERROR_CHECK: u32 = 1_000;

pub(super) fn open_database(directory: &Path, mode: OpenMode) -> Result<Box<dyn Database>> {
    let mut options = Options::with_columns(directory, COLUMN_COUNT);
    options.columns[Column::State as usize] = ColumnOptions {
        preimage: true,
        uniform: true,
        ref_counted: true,
        compression: CompressionType::Lz4,
        btree_index: false,
    };
    Ok(Box::new(match mode {
        OpenMode::BulkLoad { node_count } => {
            reserve_index(directory, node_count)?;
            let salt = Some(SALT);
            Db::open_or_create(&Options { salt, sync_wal: false, sync_data: false, ..options })?
        }
        OpenMode::ReadWrite { .. } => Db::open(&load_options(directory)?)?,
        // Statistics would be written into the index.
        OpenMode::ReadOnly => {
            Db::open_read_only(&Options { stats: false, ..load_options(directory)? })?
        }
    }))
}

/// Default options, with the columns of the existing database.
fn load_options(directory: &Path) -> Result<Options> {
    let columns = Options::load_metadata(directory)?.ok_or(Error::MissingMetadata)?.columns;
    let has_node_layout =
        columns.len() > Column::Header as usize && columns[Column::State as usize].ref_counted;
    let options = Options { columns, ..Options::with_columns(directory, 0) };
    if !has_node_layout || !options.is_valid() {
        return Err(Error::UnexpectedColumns);
    }
    Ok(options)
}

/// Creates the index at its final size, so that filling needs no reindexing.
fn reserve_index(directory: &Path, node_count: u64) -> Result<()> {
    let bits = (node_count / ENTRIES_PER_CHUNK).next_power_of_two().ilog2().max(MIN_INDEX_BITS);
    fs::create_dir_all(directory)?;
    let name = format!("index_{:02}_{bits}", Column::State as u8);
    fs::File::options().create(true).append(true).open(directory.join(name))?;
    Ok(())
}

/// The position of `key` in an index salted with [`SALT`]. Only the fill time depends on it.
pub(crate) fn compute_index_position(key: &[u8]) -> u64 {
    let mut hasher = SipHasher13::new_with_key(SALT.first_chunk().expect("a salt has 32 bytes"));
    hasher.write(key);
    u64::from_be_bytes(hasher.finish128().h1.to_le_bytes())
}

/// Rejects files that ParityDB would panic on, or would repair in place even in read-only mode.
pub(crate) fn check_files(directory: &Path) -> Result<()> {
    let metadata = read_text(&directory.join("metadata"), MAX_METADATA_BYTES)?;
    let salt = metadata.lines().find_map(|line| line.strip_prefix("salt="));
    if salt.is_none_or(|salt| salt.len() != 64) {
        return Err(Error::MissingSalt);
    }
    for entry in fs::read_dir(directory)? {
        let entry = entry?;
        let name = entry.file_name().to_string_lossy().into_owned();
        let file_bytes = fs::metadata(entry.path())?.len();
        if name.starts_with("log") && file_bytes > 0 {
            return Err(Error::UncleanShutdown);
        }
        let index_bits =
            name.strip_prefix("index_").and_then(|suffix| suffix.split_once('_')?.1.parse().ok());
        if let Some(chunk_bytes) = index_bits.and_then(|bits| CHUNK_BYTES.checked_shl(bits)) {
            let expected_bytes = INDEX_HEADER_BYTES + chunk_bytes;
            if file_bytes != expected_bytes {
                return Err(Error::CorruptIndex { name, file_bytes, expected_bytes });
            }
        }
    }
    Ok(())
}

impl Database for Db {
    fn get_value(&self, column: Column, key: &[u8]) -> Result<Option<Vec<u8>>> {
        Ok(self.get(column as u8, key)?)
    }

    fn commit_batch(&self, changes: Vec<Change>) -> Result<()> {
        let operations = changes.into_iter().map(|change| match change {
            (key, Some(node)) => (Column::State as u8, Operation::Set(key, node)),
            (key, None) => (Column::State as u8, Operation::Dereference(key)),
        });
        Ok(self.commit_changes(operations)?)
    }

    /// The log thread processes commits in order, and the removal of a reference-counted key is
    /// visible only once it is processed. So `changes` are logged when the barrier key disappears.
    fn commit_to_log(&self, mut changes: Vec<Change>) -> Result<()> {
        changes.push((BARRIER_KEY.into(), Some(vec![0])));
        self.commit_batch(changes)?;
        self.commit_batch(vec![(BARRIER_KEY.into(), None)])?;
        loop {
            for _ in 0..POLLS_PER_ERROR_CHECK {
                if self.get_value(Column::State, &BARRIER_KEY)?.is_none() {
                    return Ok(());
                }
                thread::sleep(BARRIER_POLL_INTERVAL);
            }
            // Only a commit reports that the log thread has failed, for example on a full disk.
            self.commit_batch(Vec::new())?;
        }
    }
}
