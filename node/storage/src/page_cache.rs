//! Evicts files from the operating system's page cache. This needs no privileges.

use crate::error::{Error, Result};

use std::{
    fs::{self, File},
    path::Path,
};
use weighbridge_machine::ScratchDirectory;
use weighbridge_support::platform::{evict_from_page_cache, get_thread_read_bytes};

const PROBE_BYTES: usize = 64 << 10;

/// Evicts each file in `directory`. The kernel keeps mapped pages, so close the database first.
pub(crate) fn evict_directory(directory: &Path) -> Result<()> {
    for entry in fs::read_dir(directory)? {
        let path = entry?.path();
        let result = File::open(&path).and_then(|file| evict_from_page_cache(&file));
        result.map_err(|cause| Error::EvictFile { path, cause })?;
    }
    Ok(())
}

/// Fails unless an evicted file in `parent` is read from a device again. On tmpfs it is not.
pub(crate) fn check_eviction(parent: &Path) -> Result<()> {
    let scratch = ScratchDirectory::create(parent)?;
    let path = scratch.get_path().join("probe");
    fs::write(&path, [1; PROBE_BYTES])?;
    evict_directory(scratch.get_path())?;
    let bytes_before = get_device_read_bytes()?;
    fs::read(path)?;
    if get_device_read_bytes()? <= bytes_before {
        return Err(Error::EvictionUnsupported { directory: parent.into() });
    }
    Ok(())
}

/// The bytes that the calling thread has read from storage devices.
pub(crate) fn get_device_read_bytes() -> Result<u64> {
    get_thread_read_bytes().map_err(|cause| Error::ReadIoCounters { cause })
}
