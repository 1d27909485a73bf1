//! Keeps checkpoints in the user's cache until the outputs of a run are written.

use crate::{
    benchmarking::Session,
    checkpoints::{CheckpointStore, get_checkpoint_age},
    context::Context,
    error::{CheckpointError, Result},
    lock::DirectoryLock,
};
use std::{fs, path::Path, time::Duration};
use weighbridge_engine::{Totals, get_cache_directory};
use weighbridge_model::{Benchmark, Measurement, Settings};
use weighbridge_results::Provenance;

/// Checkpoints that were last saved longer ago than this are deleted instead of resumed.
const MAX_AGE: Duration = Duration::from_secs(24 * 60 * 60);

/// A measurement that an identical later run can resume.
pub struct ResumableRun {
    benchmarks: Vec<Benchmark>,
    settings: Settings,
    /// `None` without a usable cache, or while an identical run holds the lock.
    store: Option<(CheckpointStore, DirectoryLock)>,
}

impl ResumableRun {
    /// The output options are not part of the key, so a run that failed to write can be repeated
    /// with other paths.
    pub fn new(
        session: &Session,
        benchmarks: &[Benchmark],
        settings: &Settings,
        provenance: &Provenance,
    ) -> Self {
        let store = open_store(session, benchmarks, settings, provenance);
        Self { benchmarks: benchmarks.into(), settings: settings.clone(), store }
    }

    pub fn measure_benchmarks(
        &mut self,
        session: &Session,
        context: &Context,
    ) -> Result<(Vec<Measurement>, Totals)> {
        let Self { benchmarks, settings, store } = self;
        let Some((store, _lock)) = store else {
            return session.measure_benchmarks(benchmarks, Vec::new(), settings, None);
        };
        let resumed: Vec<_> =
            benchmarks.iter().filter_map(|it| store.load_checkpoint(it)).collect();
        if !resumed.is_empty() {
            let (resumed_count, total_count) = (resumed.len(), benchmarks.len());
            context.report_status(format_args!(
                "{resumed_count} of {total_count} benchmarks resumed from an interrupted run"
            ));
        }
        let mut save_checkpoints = |checkpoints| store.save_or_warn(checkpoints, context);
        session.measure_benchmarks(benchmarks, resumed, settings, Some(&mut save_checkpoints))
    }

    pub fn save_finished(&mut self, measurements: &[Measurement]) -> Result<()> {
        let (store, _lock) = self.store.as_mut().ok_or(CheckpointError::CacheUnavailable)?;
        store.save_finished(measurements)
    }

    /// Also releases the lock.
    pub fn remove_checkpoints(&mut self) {
        if let Some((store, _lock)) = self.store.take() {
            store.remove_checkpoints(&self.benchmarks);
        }
    }
}

fn open_store(
    session: &Session,
    benchmarks: &[Benchmark],
    settings: &Settings,
    provenance: &Provenance,
) -> Option<(CheckpointStore, DirectoryLock)> {
    let conditions = Provenance { date: String::new(), args: Vec::new(), ..provenance.clone() };
    let key = serde_json::to_string(&(conditions, session.genesis.get_id(), settings)).ok()?;
    let checksum = crc32fast::hash(&serde_json::to_vec(&(&key, benchmarks)).ok()?);
    let parent = get_cache_directory()?.join("progress");
    remove_expired_checkpoints(&parent);
    let directory = parent.join(format!("{checksum:08x}"));
    let lock = DirectoryLock::acquire([directory.clone()]).ok()?;
    Some((CheckpointStore::new(directory, key), lock))
}

fn remove_expired_checkpoints(parent: &Path) {
    for directory in fs::read_dir(parent).into_iter().flatten().flatten().map(|it| it.path()) {
        if get_checkpoint_age(&directory).is_some_and(|age| age > MAX_AGE)
            && let Ok(_lock) = DirectoryLock::acquire([directory.clone()])
        {
            let _ = fs::remove_dir_all(directory);
        }
    }
}
