//! A directory for test files, which is removed even when a signal ends the run.
//!
//! Unnamed files would need no cleanup, but some file systems skip work in their fsync.

use crate::{Error, units::MIB};
use std::{
    fs::{File, OpenOptions},
    io,
    path::Path,
};
use tempfile::{Builder, NamedTempFile, TempDir};
use weighbridge_support::platform::{self, DeferredSignals};

/// Left free, so that a node running on the same disk can still write.
const RESERVED_BYTES: u64 = 256 * MIB;

/// A temporary directory. Termination signals are deferred until it is dropped.
pub struct ScratchDirectory {
    // Fields drop in order: the directory is removed before a deferred signal is delivered.
    directory: TempDir,
    signals: DeferredSignals,
}

impl ScratchDirectory {
    /// Creates a directory in `parent`.
    pub fn create(parent: &Path) -> io::Result<Self> {
        let signals = DeferredSignals::new()?;
        let directory = Builder::new().prefix("weighbridge-disk-test-").tempdir_in(parent)?;
        Ok(Self { directory, signals })
    }

    /// Fails unless `parent` can be written to and has `byte_count` bytes free.
    pub fn check_space(parent: &Path, byte_count: u64) -> Result<(), Error> {
        let convert_error = |cause| Error::UnwritableDirectory { directory: parent.into(), cause };
        Self::create(parent).map_err(convert_error)?;
        let available_bytes =
            platform::get_disk_space(parent).map_err(convert_error)?.available_bytes;
        let required_bytes = byte_count.saturating_add(RESERVED_BYTES);
        if available_bytes < required_bytes {
            let directory = parent.into();
            return Err(Error::InsufficientSpace { directory, required_bytes, available_bytes });
        }
        Ok(())
    }

    /// The directory's path.
    pub fn get_path(&self) -> &Path {
        self.directory.path()
    }

    /// Creates a file that is removed when dropped.
    pub(super) fn create_file(&self) -> io::Result<NamedTempFile> {
        self.create_file_with_options(File::options())
    }

    /// As [`Self::create_file`], for IO that bypasses the page cache.
    pub(super) fn create_direct_io_file(&self) -> io::Result<NamedTempFile> {
        let mut options = File::options();
        platform::enable_direct_io(&mut options);
        self.create_file_with_options(options)
    }

    fn create_file_with_options(&self, mut options: OpenOptions) -> io::Result<NamedTempFile> {
        options.read(true).write(true).create_new(true);
        Builder::new().make_in(self.get_path(), |path| options.open(path))
    }

    /// Fails if a signal is pending. Callers poll it, and drop the directory on failure.
    pub fn check_signals(&self) -> io::Result<()> {
        if self.signals.is_pending() { Err(io::ErrorKind::Interrupted.into()) } else { Ok(()) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    use std::{fs, os::unix::fs::PermissionsExt};

    #[test]
    fn a_read_only_directory_is_refused() {
        let directory = tempfile::tempdir().unwrap();
        fs::set_permissions(&directory, fs::Permissions::from_mode(0o555)).unwrap();
        let check = || {
            platform::drop_thread_capabilities().unwrap();
            ScratchDirectory::check_space(directory.path(), 1).unwrap_err().to_string()
        };
        let error = std::thread::scope(|scope| scope.spawn(check).join().unwrap());
        assert!(error.contains("Permission denied") && error.contains("--base-path"), "{error}");
    }
}
