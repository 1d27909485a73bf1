//! Waits for a database's background threads, for which neither database has an API.

use crate::error::{Error, Result};

use std::{
    panic,
    sync::atomic::{AtomicU32, Ordering},
    thread,
    time::Duration,
};
use weighbridge_machine::ScratchDirectory;
use weighbridge_support::platform::list_active_thread_names;

const POLL_INTERVAL: Duration = Duration::from_micros(500);
/// One scan can miss work that passes from a thread not yet scanned to one already scanned.
const MIN_IDLE_SCANS: u32 = 2;
/// RocksDB names the threads of its process-wide pools itself.
const ROCKSDB_NAME_PREFIX: &str = "rocksdb:";

/// Identifies threads by name: on Linux, an unnamed thread inherits the name of its creator.
pub(crate) struct BackgroundThreads {
    name: String,
}

impl BackgroundThreads {
    pub fn new() -> Self {
        static NEXT_ID: AtomicU32 = AtomicU32::new(0);
        // The kernel truncates names to 15 bytes.
        Self { name: format!("db-{}", NEXT_ID.fetch_add(1, Ordering::Relaxed)) }
    }

    /// Runs `open`, and tracks the threads that it starts.
    pub fn track_spawned<T: Send>(&self, open: impl FnOnce() -> Result<T> + Send) -> Result<T> {
        thread::scope(|scope| {
            let opener =
                thread::Builder::new().name(self.name.clone()).spawn_scoped(scope, open)?;
            opener.join().unwrap_or_else(|payload| panic::resume_unwind(payload))
        })
    }

    /// Returns once no tracked thread is runnable or waiting for I/O.
    pub fn wait_until_idle(&self, scratch: &ScratchDirectory) -> Result<()> {
        let mut idle_scan_count = 0;
        while idle_scan_count < MIN_IDLE_SCANS {
            scratch.check_signals()?;
            if self.has_active_thread()? {
                idle_scan_count = 0;
                thread::sleep(POLL_INTERVAL);
            } else {
                idle_scan_count += 1;
            }
        }
        Ok(())
    }

    fn has_active_thread(&self) -> Result<bool> {
        let names = list_active_thread_names().map_err(|cause| Error::ListThreads { cause })?;
        Ok(names.iter().any(|name| *name == self.name || name.starts_with(ROCKSDB_NAME_PREFIX)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::sync::{Arc, atomic::AtomicBool, mpsc};

    #[test]
    fn waits_for_a_runnable_thread_and_not_for_a_blocked_thread() {
        let scratch = ScratchDirectory::create(&std::env::temp_dir()).unwrap();
        let (threads, (sender, receiver)) = (BackgroundThreads::new(), mpsc::channel::<()>());
        let flags = Arc::new([const { AtomicBool::new(false) }; 2]);
        let ([has_started, has_finished], worker_flags) = (&*flags, flags.clone());
        let run_worker = move || {
            let [has_started, has_finished] = &*worker_flags;
            has_started.store(true, Ordering::SeqCst);
            (0..50_000_000).for_each(|index| _ = std::hint::black_box(index));
            has_finished.store(true, Ordering::SeqCst);
            receiver.recv().ok();
        };
        let worker = threads.track_spawned(|| Ok(thread::spawn(run_worker))).unwrap();
        while !has_started.load(Ordering::SeqCst) {
            thread::yield_now();
        }
        threads.wait_until_idle(&scratch).unwrap();
        assert!(has_finished.load(Ordering::SeqCst) && !worker.is_finished());
        drop(sender);
    }
}
