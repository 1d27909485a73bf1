//! Reads `/proc` and `/sys` under a root directory that tests can replace.

use procfs::{FromRead, process::MountInfo};
use std::{
    fs,
    path::{Path, PathBuf},
    str::FromStr,
};

pub(super) struct KernelFiles {
    pub root: PathBuf,
}

impl KernelFiles {
    pub fn for_this_host() -> Self {
        Self { root: "/".into() }
    }

    pub fn resolve_path(&self, path: impl AsRef<Path>) -> PathBuf {
        let path = path.as_ref();
        self.root.join(path.strip_prefix("/").unwrap_or(path))
    }

    /// Returns `None` if the kernel does not provide `path`.
    pub fn read_text(&self, path: impl AsRef<Path>) -> Option<String> {
        Some(String::from_utf8_lossy(&fs::read(self.resolve_path(path)).ok()?).trim().into())
    }

    pub fn read_number<T: FromStr>(&self, path: impl AsRef<Path>) -> Option<T> {
        self.read_text(path)?.parse().ok()
    }

    /// Decodes lossily first: `procfs` rejects a whole file for one name that is not UTF-8.
    pub fn parse_file<T: FromRead>(&self, path: &str) -> Option<T> {
        T::from_read(self.read_text(path)?.as_bytes()).ok()
    }

    /// Returns the mount table with its paths unescaped, which `procfs` does not do.
    pub fn read_mounts(&self) -> Vec<MountInfo> {
        let unescape = |text: &str| text.replace(r"\040", " ").replace(r"\134", r"\");
        let parse_line = |line| {
            let mut mount = MountInfo::from_line(line).ok()?;
            mount.mount_point = unescape(mount.mount_point.to_str()?).into();
            let options = mount.super_options.values_mut().flatten();
            for text in options.chain([&mut mount.root]).chain(&mut mount.mount_source) {
                *text = unescape(text);
            }
            Some(mount)
        };
        let table = self.read_text("/proc/self/mountinfo").unwrap_or_default();
        table.lines().filter_map(parse_line).collect()
    }
}
