//! Files and file systems.

use rustix::{
    fs::{Advice, FlockOperation, MemfdFlags, fadvise, fcntl_lock, flock, memfd_create, statvfs},
    io::Errno,
};
use std::{
    fs::{File, OpenOptions},
    io,
    os::{fd::AsRawFd, unix::fs::OpenOptionsExt},
    path::{Path, PathBuf},
};

/// The capacity of a file system.
#[derive(Clone, Copy, Debug)]
pub struct DiskSpace {
    /// The size of the file system.
    pub total_bytes: u64,
    /// The free space that an unprivileged user can allocate.
    pub available_bytes: u64,
}

/// The system call that takes an advisory lock. Locks of different kinds do not conflict.
#[derive(Clone, Copy, Debug)]
pub enum LockKind {
    /// `flock(2)`.
    Flock,
    /// A record lock of `fcntl(2)` on the whole file.
    Fcntl,
}

/// Returns the capacity of the file system that contains `path`.
pub fn get_disk_space(path: &Path) -> io::Result<DiskSpace> {
    let stats = statvfs(path)?;
    Ok(DiskSpace {
        total_bytes: stats.f_blocks.saturating_mul(stats.f_frsize),
        available_bytes: stats.f_bavail.saturating_mul(stats.f_frsize),
    })
}

/// Creates an anonymous file in memory. Child processes inherit it under the same descriptor.
pub fn create_memory_file(name: &str) -> io::Result<File> {
    Ok(memfd_create(name, MemfdFlags::empty())?.into())
}

/// Returns a path that opens `file`, in this process and in children that inherit its descriptor.
pub fn get_descriptor_path(file: &File) -> PathBuf {
    format!("/proc/self/fd/{}", file.as_raw_fd()).into()
}

/// Makes `options` bypass the page cache. Opening fails with [`io::ErrorKind::InvalidInput`] on a
/// file system without direct IO.
pub fn enable_direct_io(options: &mut OpenOptions) {
    options.custom_flags(libc::O_DIRECT);
}

/// Evicts `file` from the page cache, except for its memory-mapped pages. Needs no privileges.
pub fn evict_from_page_cache(file: &File) -> io::Result<()> {
    // The kernel does not evict dirty pages.
    file.sync_data()?;
    Ok(fadvise(file, 0, None, Advice::DontNeed)?)
}

/// Takes a shared lock until `file` is closed. Returns `false` if it is locked exclusively.
pub fn try_lock_shared(file: &File, kind: LockKind) -> io::Result<bool> {
    let result = match kind {
        LockKind::Flock => flock(file, FlockOperation::NonBlockingLockShared),
        LockKind::Fcntl => fcntl_lock(file, FlockOperation::NonBlockingLockShared),
    };
    match result {
        Ok(()) => Ok(true),
        Err(Errno::WOULDBLOCK | Errno::ACCESS) => Ok(false),
        Err(errno) => Err(errno.into()),
    }
}
