//! Prevents two runs from writing to the same directory.

use crate::error::{LockError, Result};
use std::{
    collections::BTreeSet,
    fs::{self, File, TryLockError},
    path::PathBuf,
};

/// Locks the directories themselves, so there is no lock file, and process exit releases the lock.
pub struct DirectoryLock {
    _directories: Vec<File>,
}

impl DirectoryLock {
    /// Creates the `directories` that do not exist yet. Does not block.
    pub fn acquire(directories: impl IntoIterator<Item = PathBuf>) -> Result<Self> {
        let directories: BTreeSet<PathBuf> =
            directories.into_iter().map(create_canonical_directory).collect::<Result<_, _>>()?;
        let handles = directories.into_iter().map(lock_directory).collect::<Result<_, _>>()?;
        Ok(Self { _directories: handles })
    }
}

fn create_canonical_directory(directory: PathBuf) -> Result<PathBuf, LockError> {
    let canonical = fs::create_dir_all(&directory).and_then(|()| fs::canonicalize(&directory));
    canonical.map_err(|cause| LockError::CreateDirectory { directory, cause })
}

fn lock_directory(directory: PathBuf) -> Result<File, LockError> {
    let handle = File::open(&directory).map_err(TryLockError::Error);
    handle.and_then(|handle| handle.try_lock().map(|()| handle)).map_err(|error| match error {
        TryLockError::WouldBlock => LockError::AlreadyLocked { directory },
        TryLockError::Error(cause) => LockError::Acquire { directory, cause },
    })
}
