//! Deduplicates and prefix-compresses the storage keys of a benchmark's points.

use crate::MeasurementError;
use serde::{Deserialize, Serialize};
use std::collections::HashMap;
use weighbridge_model::KeyAccess;

/// The maximum unpacked size of one file's keys, in bytes. 27,000 keys at 50 points take 200 MB.
pub(super) const UNPACKED_LIMIT: usize = 2 << 30;

/// The length of the prefix shared with the previous row, the key's suffix, and an index into
/// `kinds`.
#[derive(Serialize, Deserialize)]
struct Row(usize, #[serde(with = "hex")] Vec<u8>, usize);

/// The start index and length of a range of rows.
type RowRange = (usize, usize);

/// Each distinct access of one benchmark, and which of them each point made.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct KeyTable {
    /// The distinct accesses with their keys removed.
    kinds: Vec<KeyAccess>,
    rows: Vec<Row>,
    points: Vec<Vec<RowRange>>,
}

impl KeyTable {
    /// Rows are in order of first use, so a point that extends the previous point's keys is one
    /// range.
    pub(super) fn pack(points: Vec<Vec<KeyAccess>>) -> Self {
        let mut table = Self::default();
        let mut kind_indices: HashMap<KeyAccess, usize> = HashMap::new();
        let mut row_indices: HashMap<(Vec<u8>, usize), usize> = HashMap::new();
        let mut previous: Vec<u8> = Vec::new();
        for accesses in points {
            let mut used = Vec::with_capacity(accesses.len());
            for mut kind in accesses {
                let key = std::mem::take(&mut kind.key);
                let kind = *kind_indices.entry(kind).or_insert_with_key(|kind| {
                    table.kinds.push(kind.clone());
                    table.kinds.len() - 1
                });
                used.push(*row_indices.entry((key, kind)).or_insert_with_key(|(key, _)| {
                    let shared = key.iter().zip(&previous).take_while(|(a, b)| a == b).count();
                    table.rows.push(Row(shared, key[shared..].to_vec(), kind));
                    previous.clone_from(key);
                    table.rows.len() - 1
                }));
            }
            used.sort_unstable();
            let runs = used.chunk_by(|a, b| a + 1 == *b).map(|run| (run[0], run.len()));
            table.points.push(runs.collect());
        }
        table
    }

    /// Each point's accesses, ordered by child trie and key. Subtracts their size from `budget`.
    pub(super) fn unpack(
        self,
        budget: &mut usize,
    ) -> Result<Vec<Vec<KeyAccess>>, MeasurementError> {
        self.deduct_size(budget)?;
        let mut accesses: Vec<KeyAccess> = Vec::with_capacity(self.rows.len());
        for Row(shared, suffix, kind) in &self.rows {
            let previous = accesses.last().map_or(&[][..], |access| &access.key);
            let key = [&previous[..*shared], suffix].concat();
            accesses.push(KeyAccess { key, ..self.kinds[*kind].clone() });
        }
        let collect_point_keys = |runs: &Vec<RowRange>| {
            let mut keys: Vec<KeyAccess> = runs
                .iter()
                .flat_map(|&(first, count)| &accesses[first..][..count])
                .cloned()
                .collect();
            keys.sort_by(|a, b| (&a.child, &a.key).cmp(&(&b.child, &b.key)));
            keys
        };
        Ok(self.points.iter().map(collect_point_keys).collect())
    }

    /// Checks every index, and the unpacked size, before anything is allocated.
    fn deduct_size(&self, budget: &mut usize) -> Result<(), MeasurementError> {
        let mut size_before = vec![0usize];
        let (mut key_len, mut total) = (0, 0usize);
        for Row(shared, suffix, kind) in &self.rows {
            let kind = self
                .kinds
                .get(*kind)
                .filter(|_| *shared <= key_len)
                .ok_or(MeasurementError::CorruptKeyTable)?;
            key_len = shared + suffix.len();
            total = total.saturating_add(size_of::<KeyAccess>() + kind.child.len() + key_len);
            size_before.push(total);
        }
        for &(first, count) in self.points.iter().flatten() {
            let end = size_before
                .get(first.saturating_add(count))
                .ok_or(MeasurementError::CorruptKeyTable)?;
            total = total.saturating_add(end - size_before[first]);
        }
        *budget = budget
            .checked_sub(total)
            .ok_or(MeasurementError::KeysTooLarge { limit: UNPACKED_LIMIT })?;
        Ok(())
    }
}
