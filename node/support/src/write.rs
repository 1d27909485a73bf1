//! Atomic file writes.

use crate::Error;
use std::{
    fs::{self, File},
    io::{self, Write},
    path::{Path, PathBuf},
};
use tempfile::{NamedTempFile, TempPath};

pub(crate) const TEMPORARY_PREFIX: &str = ".weighbridge-";
pub(crate) const TEMPORARY_SUFFIX: &str = ".tmp";

/// Replaces a file atomically. Preserves its permissions and follows symbolic links.
pub fn write_atomically(path: &Path, contents: impl AsRef<[u8]>) -> Result<(), Error> {
    write_all_atomically([(path, contents.as_ref())])
}

/// Stages all `files` before it renames any, so that a full disk changes nothing. A file with
/// unchanged contents is not touched, so that Cargo does not rebuild.
pub fn write_all_atomically<'a>(
    files: impl IntoIterator<Item = (&'a Path, &'a [u8])>,
) -> Result<(), Error> {
    let mut staged = Vec::new();
    for (path, contents) in files {
        let target = resolve_path(path);
        let temporary =
            stage_file(&target, contents).map_err(|cause| create_write_error(path, cause))?;
        staged.extend(temporary.map(|temporary| (temporary, target)));
    }
    for (temporary, target) in staged {
        temporary.persist(&target).map_err(|failure| create_write_error(&target, failure.error))?;
    }
    Ok(())
}

/// Fails as [`write_atomically`] would, and changes nothing.
pub fn check_writable(path: &Path) -> Result<(), Error> {
    let target = resolve_path(path);
    let checked = match fs::metadata(&target) {
        Ok(metadata) if metadata.is_dir() => Err(io::Error::other("it is a directory")),
        Ok(metadata) if !metadata.is_file() => Ok(()),
        Ok(metadata) if metadata.permissions().readonly() => {
            Err(io::Error::other("it is read-only"))
        }
        Err(cause) if cause.kind() != io::ErrorKind::NotFound => Err(cause),
        _ => create_temporary_file(&target).map(drop),
    };
    checked.map_err(|cause| Error::Unwritable { path: path.into(), cause })
}

/// Like [`check_writable`], for a file whose directories will be created first.
pub fn check_creatable(path: &Path) -> Result<(), Error> {
    let first_missing = path
        .ancestors()
        .take_while(|directory| !directory.as_os_str().is_empty() && !directory.exists())
        .last();
    check_writable(first_missing.unwrap_or(path))
}

/// Creates the missing parent directories of `path`.
pub fn create_parent_directory(path: &Path) -> Result<(), Error> {
    fs::create_dir_all(get_parent_directory(path)).map_err(|cause| create_write_error(path, cause))
}

/// Deletes the temporary files of killed writers in the directory of `path`. No other writer may be
/// active there.
pub fn remove_temporary_files(path: &Path) {
    for entry in fs::read_dir(get_parent_directory(path)).into_iter().flatten().flatten() {
        if is_temporary(&entry) {
            // A remaining temporary file is harmless.
            let _ = fs::remove_file(entry.path());
        }
    }
}

pub(crate) fn is_temporary(entry: &fs::DirEntry) -> bool {
    let name = entry.file_name();
    let name = name.to_string_lossy();
    name.starts_with(TEMPORARY_PREFIX) && name.ends_with(TEMPORARY_SUFFIX)
}

/// The canonical path of a file, which need not exist yet.
pub fn resolve_path(path: &Path) -> PathBuf {
    fs::canonicalize(path).unwrap_or_else(|_| match path.file_name() {
        Some(name) => resolve_path(get_parent_directory(path)).join(name),
        None => path.into(),
    })
}

pub(crate) fn get_parent_directory(path: &Path) -> &Path {
    path.parent().filter(|directory| !directory.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

pub(crate) fn create_write_error(path: &Path, cause: io::Error) -> Error {
    Error::Write { path: path.into(), cause }
}

/// Returns the temporary file to rename to `target`, or `None` if no rename is needed.
fn stage_file(target: &Path, contents: &[u8]) -> io::Result<Option<TempPath>> {
    let old = fs::metadata(target).ok();
    if let Some(old) = &old {
        if !old.is_file() {
            // A device or a pipe, such as /dev/stdout, is written to and never replaced.
            return fs::write(target, contents).map(|()| None);
        }
        if old.len() == contents.len() as u64 && fs::read(target).is_ok_and(|old| old == contents) {
            return Ok(None);
        }
    }
    let mut temporary = create_temporary_file(target)?;
    temporary.as_file_mut().write_all(contents)?;
    if let Some(old) = old {
        temporary.as_file().set_permissions(old.permissions())?;
    }
    temporary.as_file().sync_all()?;
    Ok(Some(temporary.into_temp_path()))
}

fn create_temporary_file(target: &Path) -> io::Result<NamedTempFile> {
    let directory = get_parent_directory(target);
    if !directory.is_dir() {
        return Err(io::Error::other(format!("there is no directory {}", directory.display())));
    }
    // `File::create_new` gives the default permissions instead of tempfile's 0600.
    tempfile::Builder::new()
        .prefix(TEMPORARY_PREFIX)
        .suffix(TEMPORARY_SUFFIX)
        .make_in(directory, |path| File::create_new(path))
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::os::unix::fs::{PermissionsExt, symlink};

    #[test]
    fn a_replaced_file_keeps_its_links_and_permissions() {
        let directory = tempfile::tempdir().unwrap();
        let (file, link) = (directory.path().join("file"), directory.path().join("link"));
        fs::write(&file, "old").unwrap();
        fs::set_permissions(&file, fs::Permissions::from_mode(0o640)).unwrap();
        symlink(&file, &link).unwrap();
        write_atomically(&link, "new").unwrap();
        assert_eq!(fs::read_to_string(&file).unwrap(), "new");
        assert_eq!(fs::metadata(&file).unwrap().permissions().mode() & 0o777, 0o640);
        assert!(link.is_symlink());
    }

    #[test]
    fn no_file_changes_when_one_cannot_be_written() {
        let directory = tempfile::tempdir().unwrap();
        let (good, bad) = (directory.path().join("good"), directory.path().join("missing/bad"));
        fs::write(&good, "old").unwrap();
        assert!(write_all_atomically([(&*good, &b"new"[..]), (&*bad, &b"new"[..])]).is_err());
        assert_eq!(fs::read_to_string(&good).unwrap(), "old");
        assert_eq!(fs::read_dir(directory.path()).unwrap().count(), 1);
    }

    #[test]
    fn unwritable_paths_are_found_without_writing() {
        let directory = tempfile::tempdir().unwrap();
        let file = directory.path().join("file");
        fs::write(&file, "").unwrap();
        assert!(check_writable(directory.path()).is_err());
        assert!(check_writable(&directory.path().join("a/b")).is_err());
        assert!(check_creatable(&file.join("a/b")).is_err());
        check_creatable(&directory.path().join("a/b")).unwrap();
        check_writable(&file).unwrap();
        assert_eq!(fs::read_dir(directory.path()).unwrap().count(), 1);
    }
}
