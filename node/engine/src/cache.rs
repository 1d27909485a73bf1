//! A content-addressed cache of compiled runtimes and genesis states, private to the user.

use crate::{Error, Result, sync::lock};
use std::{
    cmp::Reverse,
    collections::HashMap,
    fs::{self, DirBuilder, File, Permissions},
    io::{self, Write},
    os::unix::fs::{DirBuilderExt, MetadataExt, PermissionsExt},
    path::{Path, PathBuf},
    sync::Mutex,
    time::SystemTime,
};
use tempfile::NamedTempFile;
use twox_hash::XxHash3_128;
use weighbridge_support::platform::{
    create_memory_file, get_descriptor_path, get_effective_user_id,
};

/// About twenty large runtimes with their genesis states.
const CAPACITY_BYTES: u64 = 2 << 30;
const PRIVATE_MODE: u32 = 0o700;

/// The cache directory, with memory as the fallback for each entry that cannot be written to it.
pub struct Cache {
    directory: Option<Directory>,
    /// Entries in anonymous files, by key.
    memory_files: Mutex<HashMap<String, File>>,
    /// The first failure to use `directory` that was not reported yet.
    error: Mutex<Option<Error>>,
}

/// Each entry is one file, named `KEY.CHECKSUM`.
struct Directory {
    directory: PathBuf,
    capacity: u64,
}

impl Cache {
    pub fn open_for_user() -> Self {
        Self::new(open_user_directory())
    }

    fn new(directory: Result<Directory>) -> Self {
        let (directory, error) = match directory {
            Ok(directory) => (Some(directory), None),
            Err(error) => (None, Some(error)),
        };
        Self { directory, memory_files: Mutex::default(), error: Mutex::new(error) }
    }

    /// The path of the entry for `inputs`, which `build` creates if it is missing or corrupt. This
    /// process and the children that it starts later can open it for as long as `self` exists.
    pub fn get_or_build<E: From<Error>>(
        &self,
        inputs: &impl codec::Encode,
        build: impl FnOnce() -> Result<Vec<u8>, E>,
    ) -> Result<PathBuf, E> {
        let versioned = codec::Encode::encode(&(env!("CARGO_PKG_VERSION"), inputs));
        let key = hex::encode(sp_crypto_hashing::blake2_256(&versioned));
        let in_memory = lock(&self.memory_files).get(&key).map(get_descriptor_path);
        if let Some(path) = in_memory.or_else(|| self.directory.as_ref()?.find_entry(&key)) {
            return Ok(path);
        }
        let contents = build()?;
        if let Some(directory) = &self.directory {
            match directory.store_entry(&key, &contents) {
                Ok(path) => return Ok(path),
                Err(cause) => {
                    let path = directory.directory.clone();
                    lock(&self.error).get_or_insert(Error::WriteCache { path, cause });
                }
            }
        }
        Ok(self.store_in_memory(key, &contents).map_err(Error::CreateMemoryFile)?)
    }

    /// Why entries are kept in memory, if that was not returned before.
    pub fn take_error(&self) -> Option<Error> {
        lock(&self.error).take()
    }

    /// A child process inherits only the memory files that exist when it starts.
    pub fn count_memory_files(&self) -> usize {
        lock(&self.memory_files).len()
    }

    fn store_in_memory(&self, key: String, contents: &[u8]) -> io::Result<PathBuf> {
        let mut file = create_memory_file("weighbridge")?;
        file.write_all(contents)?;
        Ok(get_descriptor_path(lock(&self.memory_files).entry(key).or_insert(file)))
    }
}

/// The user's private cache directory; `None` if it is unusable. Eviction skips its subdirectories.
pub fn get_cache_directory() -> Option<PathBuf> {
    open_user_directory().ok().map(|directory| directory.directory)
}

fn open_user_directory() -> Result<Directory> {
    let path = dirs::cache_dir().ok_or(Error::NoCacheDirectory)?.join("weighbridge");
    Directory::open(path.clone(), CAPACITY_BYTES).map_err(|cause| Error::OpenCache { path, cause })
}

impl Directory {
    fn open(directory: PathBuf, capacity: u64) -> io::Result<Self> {
        DirBuilder::new().recursive(true).mode(PRIVATE_MODE).create(&directory)?;
        // The entries are machine code that this process will run.
        let metadata = fs::metadata(&directory)?;
        if metadata.uid() != get_effective_user_id() {
            return Err(io::Error::other("it belongs to another user"));
        }
        // A read-only directory that is private already stays usable for lookups.
        if metadata.mode() & 0o777 & !PRIVATE_MODE != 0 {
            fs::set_permissions(&directory, Permissions::from_mode(PRIVATE_MODE))?;
        }
        Ok(Self { directory, capacity })
    }

    fn get_entry_path(&self, key: &str, contents: &[u8]) -> PathBuf {
        self.directory.join(format!("{key}.{:032x}", XxHash3_128::oneshot(contents)))
    }

    fn list_files(&self) -> impl Iterator<Item = PathBuf> {
        fs::read_dir(&self.directory).into_iter().flatten().flatten().map(|entry| entry.path())
    }

    fn find_entry(&self, key: &str) -> Option<PathBuf> {
        let is_intact =
            |path: &Path| fs::read(path).is_ok_and(|it| self.get_entry_path(key, &it) == path);
        let path = self
            .list_files()
            .find(|path| path.file_stem().is_some_and(|stem| stem == key) && is_intact(path))?;
        // It fails on a read-only file system, where nothing is evicted either.
        File::open(&path).and_then(|file| file.set_modified(SystemTime::now())).ok();
        Some(path)
    }

    fn store_entry(&self, key: &str, contents: &[u8]) -> io::Result<PathBuf> {
        self.shrink_to(self.capacity.saturating_sub(contents.len() as u64));
        let mut file = NamedTempFile::new_in(&self.directory)?;
        file.write_all(contents)?;
        let path = self.get_entry_path(key, contents);
        file.persist(&path)?;
        Ok(path)
    }

    /// Removes the least recently used entries until at most `limit` bytes remain.
    fn shrink_to(&self, limit: u64) {
        let mut entries: Vec<(Reverse<SystemTime>, u64, PathBuf)> = self
            .list_files()
            .filter_map(|path| {
                let metadata = fs::metadata(&path).ok().filter(fs::Metadata::is_file)?;
                Some((Reverse(metadata.modified().ok()?), metadata.len(), path))
            })
            .collect();
        entries.sort();
        let mut total = 0;
        for (_, bytes, path) in entries {
            total += bytes;
            if total > limit {
                // Another run may have removed it first.
                fs::remove_file(path).ok();
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read_entry(cache: &Cache, key: &str, built: &str) -> String {
        fs::read_to_string(cache.get_or_build::<Error>(&key, || Ok(built.into())).unwrap()).unwrap()
    }

    #[test]
    fn a_corrupt_entry_is_rebuilt() {
        let home = tempfile::tempdir().unwrap();
        let cache = Cache::new(Ok(Directory::open(home.path().join("cache"), 100).unwrap()));
        let directory = cache.directory.as_ref().unwrap();
        assert_eq!(
            [read_entry(&cache, "a", "first"), read_entry(&cache, "a", "second")],
            ["first"; 2]
        );
        fs::write(directory.list_files().next().unwrap(), "fir5t").unwrap();
        assert_eq!(read_entry(&cache, "a", "third"), "third");
        assert_eq!(fs::metadata(&directory.directory).unwrap().mode() & 0o777, PRIVATE_MODE);
    }

    #[test]
    fn an_entry_that_cannot_be_written_is_kept_in_memory() {
        let home = tempfile::tempdir().unwrap();
        let cache = Cache::new(Ok(Directory::open(home.path().join("cache"), 100).unwrap()));
        fs::remove_dir(home.path().join("cache")).unwrap();
        assert_eq!(
            [read_entry(&cache, "a", "first"), read_entry(&cache, "a", "second")],
            ["first"; 2]
        );
        assert!(cache.take_error().unwrap().to_string().contains("cannot write to the cache"));
        assert!(cache.take_error().is_none());
    }

    #[test]
    fn the_least_recently_used_entry_is_evicted() {
        let home = tempfile::tempdir().unwrap();
        let cache = Cache::new(Ok(Directory::open(home.path().into(), 8).unwrap()));
        let old = cache.get_or_build::<Error>(&"old", || Ok("1111".into())).unwrap();
        File::open(old).unwrap().set_modified(SystemTime::UNIX_EPOCH).unwrap();
        read_entry(&cache, "recent", "2222");
        read_entry(&cache, "new", "3333");
        assert_eq!(
            [read_entry(&cache, "recent", "gone"), read_entry(&cache, "old", "gone")],
            ["2222", "gone"]
        );
    }
}
