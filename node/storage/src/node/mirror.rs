//! Mirrors a node's database into a temporary directory, so that the original is never modified.

use super::NodeDatabase;
use crate::{
    DatabaseKind,
    database::{Column, check_parity_files},
    error::{Error, Result},
};
use std::{
    fs::{self, File},
    io::{self, Read},
    os::unix::fs::symlink,
    path::Path,
};
use weighbridge_machine::ScratchDirectory;

/// Signals are checked between chunks.
const COPY_CHUNK_BYTES: u64 = 64 << 20;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum MirrorMode {
    /// Every column, for reading.
    ReadOnly,
    /// At least the state column, for reading and writing.
    WritableState,
}

struct MirroredFile {
    name: String,
    byte_count: u64,
    /// Otherwise it is a symbolic link.
    is_copied: bool,
}

impl NodeDatabase {
    /// Opening the mirror replays logs, rewrites manifests and deletes files in `directory` only.
    pub(crate) fn create_mirror(
        &self,
        directory: &Path,
        mode: MirrorMode,
        scratch: &ScratchDirectory,
    ) -> Result<()> {
        if self.kind == DatabaseKind::ParityDb {
            check_parity_files(&self.directory)?;
        }
        fs::create_dir(directory)?;
        for MirroredFile { name, is_copied, .. } in self.list_mirrored_files(mode)? {
            let (source, target) = (self.directory.join(&name), directory.join(&name));
            let result = if is_copied {
                copy_file(&source, &target, scratch)
            } else {
                symlink(source, target)
            };
            result.map_err(|cause| Error::MirrorFile { name, cause })?;
        }
        Ok(())
    }

    pub(crate) fn count_bytes_to_copy(&self) -> Result<u64> {
        let files = self.list_mirrored_files(MirrorMode::WritableState)?;
        Ok(files.iter().filter(|file| file.is_copied).map(|file| file.byte_count).sum())
    }

    fn list_mirrored_files(&self, mode: MirrorMode) -> Result<Vec<MirroredFile>> {
        let convert_error = |cause| Error::UnreadablePath { path: self.directory.clone(), cause };
        let state_infix = format!("_{:02}_", Column::State as u8);
        let mut files = Vec::new();
        for entry in fs::read_dir(&self.directory).map_err(convert_error)? {
            let entry = entry.map_err(convert_error)?;
            let name = entry.file_name().to_string_lossy().into_owned();
            let has_prefix = |prefixes: &[&str]| prefixes.iter().any(|it| name.starts_with(it));
            let is_parity_data = has_prefix(&["index_", "table_"]);
            let is_copied = if is_parity_data {
                // ParityDB updates these files in place, so a writable mirror links none of them.
                match mode {
                    MirrorMode::ReadOnly => false,
                    MirrorMode::WritableState
                        if name["index".len()..].starts_with(&state_infix) =>
                    {
                        true
                    }
                    MirrorMode::WritableState => continue,
                }
            } else if name.ends_with(".sst") {
                // RocksDB never modifies a table file, and deleting one removes only the link.
                false
            } else if has_prefix(&["metadata", "CURRENT", "MANIFEST-"]) || name.ends_with(".log") {
                true
            } else {
                continue;
            };
            let byte_count = fs::metadata(entry.path()).map_err(convert_error)?.len();
            // ParityDB would extend an empty table.
            if byte_count > 0 || is_copied {
                files.push(MirroredFile { name, byte_count, is_copied });
            }
        }
        Ok(files)
    }
}

fn copy_file(source: &Path, target: &Path, scratch: &ScratchDirectory) -> io::Result<()> {
    let (source, mut target) = (File::open(source)?, File::create_new(target)?);
    while io::copy(&mut (&source).take(COPY_CHUNK_BYTES), &mut target)? > 0 {
        scratch.check_signals()?;
    }
    Ok(())
}
