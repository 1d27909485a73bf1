//! An external sort of nodes into the order of ParityDB's index, in bounded memory.
//!
//! In any other order each node dirties another page of the index, and the fill time per key grows
//! with the state. This order also scatters adjacent nodes over the tables, as on a long-running node.

use crate::{
    database::{Change, compute_parity_index_position},
    error::{Error, Result},
};
use codec::{Decode, Encode};
use std::{
    fs::{self, File},
    io::{BufWriter, Write},
    path::{Path, PathBuf},
};

/// 64 partition files, of about 50 MB each for the largest generated state.
const PARTITION_BITS: u32 = 6;
const BUFFER_BYTES: usize = 256 << 10;

pub(super) struct Sorter {
    partitions: Vec<(PathBuf, BufWriter<File>)>,
    encode_buffer: Vec<u8>,
}

impl Sorter {
    pub fn new(directory: &Path) -> Result<Self> {
        let create_partition = |index| {
            let path = directory.join(format!("unsorted-{index}"));
            let file = File::create(&path)?;
            Ok((path, BufWriter::with_capacity(BUFFER_BYTES, file)))
        };
        Ok(Self {
            partitions: (0..1 << PARTITION_BITS).map(create_partition).collect::<Result<_>>()?,
            encode_buffer: Vec::new(),
        })
    }

    pub fn add_change(&mut self, change: Change) -> Result<()> {
        let position = compute_parity_index_position(&change.0);
        self.encode_buffer.clear();
        (position, change).encode_to(&mut self.encode_buffer);
        let (_, writer) = &mut self.partitions[(position >> (u64::BITS - PARTITION_BITS)) as usize];
        Ok(writer.write_all(&self.encode_buffer)?)
    }

    /// Passes every change to `sink`, in index order.
    pub fn drain_sorted(self, mut sink: impl FnMut(Change) -> Result<()>) -> Result<()> {
        for (path, mut writer) in self.partitions {
            writer.flush()?;
            let encoded = fs::read(&path)?;
            fs::remove_file(&path)?;
            let (mut input, mut changes) = (encoded.as_slice(), Vec::new());
            while !input.is_empty() {
                let entry = <(u64, Change)>::decode(&mut input);
                changes.push(
                    entry.map_err(|cause| Error::InvalidSortPartition {
                        path: path.clone(),
                        cause,
                    })?,
                );
            }
            changes.sort_unstable_by_key(|(position, _)| *position);
            changes.into_iter().try_for_each(|(_, change)| sink(change))?;
        }
        Ok(())
    }
}
