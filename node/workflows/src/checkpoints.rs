//! Saves measurements during a run, one file for each benchmark, so that the run can be resumed.

use crate::{
    config::is_name_character,
    context::Context,
    error::{CheckpointError, Result},
};
use serde::{Deserialize, Serialize};
use std::{
    collections::BTreeMap,
    fs, io,
    path::{Path, PathBuf},
    time::Duration,
};
use weighbridge_model::{Benchmark, BenchmarkId, Checkpoint, Measurement, Nanos};
use weighbridge_results::{Packed, Results};
use weighbridge_support::read_text;

/// Rewritten by every save, so its modification time is the time of the last save.
const IGNORE_FILE: &str = ".gitignore";

#[derive(Serialize, Deserialize)]
struct CheckpointFile {
    key: String,
    finished: bool,
    raw: Packed,
}

/// A directory of checkpoints.
pub struct CheckpointStore {
    directory: PathBuf,
    /// Identifies the runtime, its genesis and the run's conditions. Files with another key are ignored.
    key: String,
    /// Each benchmark's `elapsed` and `finished` when it was last saved.
    saved_states: BTreeMap<BenchmarkId, (Nanos, bool)>,
    has_warned: bool,
}

impl CheckpointStore {
    /// Does not access `directory`.
    pub fn new(directory: PathBuf, key: String) -> Self {
        Self { directory, key, saved_states: BTreeMap::new(), has_warned: false }
    }

    /// Returns `None` for an unreadable file too, so that `benchmark` is measured again.
    pub fn load_checkpoint(&mut self, benchmark: &Benchmark) -> Option<Checkpoint> {
        let json = read_text(&self.get_path(&benchmark.id), Results::SIZE_LIMIT).ok()?;
        let CheckpointFile { key, finished, raw } = serde_json::from_str(&json).ok()?;
        let measurement = raw.unpack().ok()?;
        if key != self.key || measurement.benchmark != *benchmark {
            return None;
        }
        self.saved_states.insert(benchmark.id.clone(), (measurement.elapsed, finished));
        Some(Checkpoint { measurement, finished })
    }

    /// Saves the `checkpoints` of a running measurement, and warns of the first failure.
    pub fn save_or_warn(&mut self, checkpoints: Vec<Checkpoint>, context: &Context) {
        if let Err(error) = self.save_checkpoints(checkpoints)
            && !std::mem::replace(&mut self.has_warned, true)
        {
            context.warn(format_args!("progress is not being saved: {error}"));
        }
    }

    /// Saves complete `measurements`, so that a failure to write the outputs loses none.
    pub fn save_finished(&mut self, measurements: &[Measurement]) -> Result<()> {
        let to_checkpoint = |measurement| Checkpoint { measurement, finished: true };
        self.save_checkpoints(measurements.iter().cloned().map(to_checkpoint).collect())
    }

    /// Call it once the results of `benchmarks` are written elsewhere.
    pub fn remove_checkpoints(&self, benchmarks: &[Benchmark]) {
        for benchmark in benchmarks {
            let _ = fs::remove_file(self.get_path(&benchmark.id));
        }
        if fs::read_dir(&self.directory).is_ok_and(|entries| entries.count() <= 1) {
            let _ = fs::remove_file(self.directory.join(IGNORE_FILE));
            let _ = fs::remove_dir(&self.directory);
        }
    }

    fn save_checkpoints(&mut self, checkpoints: Vec<Checkpoint>) -> Result<()> {
        let result = self.write_changed_files(checkpoints);
        Ok(result
            .map_err(|cause| CheckpointError::Write { directory: self.directory.clone(), cause })?)
    }

    /// Does not call `fsync`, which would perturb the timings: a truncated file does not parse, and
    /// is ignored.
    fn write_changed_files(&mut self, checkpoints: Vec<Checkpoint>) -> io::Result<()> {
        fs::create_dir_all(&self.directory)?;
        fs::write(self.directory.join(IGNORE_FILE), "*\n")?;
        for Checkpoint { measurement, finished } in checkpoints {
            let (id, state) = (measurement.benchmark.id.clone(), (measurement.elapsed, finished));
            if *self.saved_states.get(&id).unwrap_or(&(Nanos(0), false)) != state {
                let raw = Packed::new(measurement);
                let file = CheckpointFile { key: self.key.clone(), finished, raw };
                fs::write(self.get_path(&id), serde_json::to_vec(&file)?)?;
                self.saved_states.insert(id, state);
            }
        }
        Ok(())
    }

    fn get_path(&self, BenchmarkId { pallet, instance, name }: &BenchmarkId) -> PathBuf {
        let stem = format!("{pallet}-{instance}-{name}").replace(|c| !is_name_character(c), "_");
        self.directory.join(format!("{stem}.json"))
    }
}

/// Returns the time since the last save in `directory`, or else since `directory` was modified.
pub(crate) fn get_checkpoint_age(directory: &Path) -> Option<Duration> {
    let metadata = fs::metadata(directory.join(IGNORE_FILE)).or_else(|_| fs::metadata(directory));
    metadata.ok()?.modified().ok()?.elapsed().ok()
}
