//! Atomic creation of a directory with its contents.

use crate::{
    Error,
    write::{
        TEMPORARY_PREFIX, TEMPORARY_SUFFIX, create_write_error, get_parent_directory, is_temporary,
    },
};
use std::{
    fs, io,
    path::{Path, PathBuf},
};
use tempfile::TempDir;

/// A temporary directory that becomes `target` on [`StagedDirectory::commit`], and is otherwise
/// deleted when dropped.
pub struct StagedDirectory {
    staging: TempDir,
    target: PathBuf,
}

impl StagedDirectory {
    /// Fails unless `target` is missing or empty. The staging directory of a killed run is ignored.
    pub fn create(target: &Path) -> Result<Self, Error> {
        if fs::read_dir(target).into_iter().flatten().flatten().any(|it| !is_temporary(&it)) {
            let cause = io::Error::other("it is not empty");
            return Err(Error::Unwritable { path: target.into(), cause });
        }
        // An existing `target` may be a mount point or a working directory, so it is not replaced.
        let parent = if target.exists() { target } else { get_parent_directory(target) };
        let mut builder = tempfile::Builder::new();
        builder.prefix(TEMPORARY_PREFIX).suffix(TEMPORARY_SUFFIX);
        let staging = fs::create_dir_all(parent).and_then(|()| builder.tempdir_in(parent));
        Ok(Self {
            staging: staging.map_err(|cause| Error::Unwritable { path: target.into(), cause })?,
            target: target.into(),
        })
    }

    /// The directory to write the contents to.
    pub fn get_path(&self) -> &Path {
        self.staging.path()
    }

    /// Renames it to `target`. Into an existing `target` it moves each entry, `last_entry` last.
    pub fn commit(self, last_entry: &str) -> Result<(), Error> {
        self.move_contents(last_entry).map_err(|cause| create_write_error(&self.target, cause))
    }

    fn move_contents(&self, last_entry: &str) -> io::Result<()> {
        let staging = self.get_path();
        if !self.target.exists() {
            return fs::rename(staging, &self.target);
        }
        let names = fs::read_dir(staging)?.map(|entry| Ok(entry?.file_name()));
        let mut names = names.collect::<io::Result<Vec<_>>>()?;
        names.sort_by_key(|name| name == last_entry);
        names.iter().try_for_each(|name| fs::rename(staging.join(name), self.target.join(name)))
    }
}
