//! The storage under a directory.

use super::{Cpu, kernel_files::KernelFiles};
use serde::{Deserialize, Serialize};
use std::{
    fmt, fs,
    path::{Path, PathBuf},
};

/// Bounds the recursion on a cycle. Real stacks of overlays and volumes have fewer layers.
const MAX_LAYERS: u32 = 8;

/// The kind of storage under a directory, from worst to best.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum DiskKind {
    /// Memory: no disk at all.
    Ram,
    /// A spinning disk.
    Hdd,
    /// A virtual, networked or pooled disk, whose hardware is hidden.
    #[default]
    Unknown,
    /// A solid-state disk.
    #[serde(alias = "SSD")]
    Ssd,
    /// A solid-state disk attached by NVMe.
    #[serde(alias = "NVMe", alias = "NVME")]
    Nvme,
}

impl fmt::Display for DiskKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Ram => "RAM",
            Self::Hdd => "spinning disk",
            Self::Unknown => "virtual or pooled",
            Self::Ssd => "SSD",
            Self::Nvme => "NVMe",
        })
    }
}

/// The storage under a directory.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Disk {
    /// The worst of the devices under it.
    pub kind: DiskKind,
    /// Such as `ext4`.
    pub file_system: Option<String>,
    /// The file system's size in bytes; `None` for memory.
    pub size: Option<u64>,
}

/// `path` with its links resolved, or its nearest existing ancestor.
pub fn find_existing_ancestor(path: &Path) -> PathBuf {
    let path = std::path::absolute(path).unwrap_or_else(|_| path.into());
    // An inaccessible ancestor counts as existing, so that its parent is not tested instead.
    let present = path.ancestors().find(|part| part.try_exists().unwrap_or(true)).unwrap_or(&path);
    present.canonicalize().unwrap_or_else(|_| present.into())
}

impl Disk {
    /// Describes the storage of `directory`, or of its nearest existing ancestor.
    pub fn from_directory(directory: &Path, cpu: &Cpu) -> Self {
        let directory = find_existing_ancestor(directory);
        let mut disk = Self::from_kernel_files(&KernelFiles::for_this_host(), &directory, cpu);
        if disk.kind != DiskKind::Ram {
            let size = weighbridge_support::platform::get_disk_space(&directory)
                .map(|space| space.total_bytes);
            // Pooled stores report sizes above the maximum TOML integer.
            disk.size = size.ok().map(|size| size.min(i64::MAX as u64));
        }
        disk
    }

    pub(super) fn from_kernel_files(files: &KernelFiles, directory: &Path, cpu: &Cpu) -> Self {
        let (kind, file_system) =
            StorageResolver::new(files, cpu).resolve_path(directory, MAX_LAYERS).unzip();
        Self { kind: kind.unwrap_or_default(), file_system, size: None }
    }
}

/// A whole disk at the bottom of a storage stack.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct BlockDevice {
    /// The kernel name, such as `nvme0n1`.
    pub name: String,
    pub model: Option<String>,
    /// In bytes.
    pub size: Option<u64>,
}

impl BlockDevice {
    /// Finds the disks that store `directory`. The result is empty if none is visible.
    pub fn find_devices(directory: &Path, cpu: &Cpu) -> Vec<Self> {
        Self::read_devices(&KernelFiles::for_this_host(), directory, cpu)
    }

    pub(super) fn read_devices(files: &KernelFiles, directory: &Path, cpu: &Cpu) -> Vec<Self> {
        let mut resolver = StorageResolver::new(files, cpu);
        resolver.resolve_path(directory, MAX_LAYERS);
        resolver.devices
    }
}

/// Resolves a path through overlays, loop devices and volumes to its block devices.
struct StorageResolver<'a> {
    files: &'a KernelFiles,
    is_guest: bool,
    devices: Vec<BlockDevice>,
}

impl<'a> StorageResolver<'a> {
    fn new(files: &'a KernelFiles, cpu: &Cpu) -> Self {
        Self { files, is_guest: cpu.has_flag("hypervisor"), devices: Vec::new() }
    }

    /// Returns the disk kind and the file system type of `path`.
    fn resolve_path(&mut self, path: &Path, depth: u32) -> Option<(DiskKind, String)> {
        let (files, depth) = (self.files, depth.checked_sub(1)?);
        let mounts = files.read_mounts().into_iter().filter(|m| path.starts_with(&m.mount_point));
        // The last mount on a mount point hides the others, and `max_by_key` returns the last.
        let mount = mounts.max_by_key(|mount| mount.mount_point.components().count())?;
        let kind = match mount.fs_type.as_str() {
            "tmpfs" | "ramfs" | "devtmpfs" | "rootfs" => Some(DiskKind::Ram),
            "overlay" => {
                let upper = mount.super_options.get("upperdir").and_then(Option::as_deref);
                upper.and_then(|upper| self.resolve_backing_file(upper, depth))
            }
            _ => {
                let by_number = files.resolve_path("/sys/dev/block").join(&mount.majmin);
                // btrfs has an anonymous device number, so only its source identifies the disk.
                self.resolve_device(&by_number, depth).or_else(|| {
                    let source = files.resolve_path(mount.mount_source?).canonicalize().ok()?;
                    let link = files.resolve_path("/sys/class/block").join(source.file_name()?);
                    self.resolve_device(&link, depth)
                })
            }
        };
        Some((kind.unwrap_or_default(), mount.fs_type))
    }

    /// Returns `None` if `path` is outside the mount namespace, as it is in a container.
    fn resolve_backing_file(&mut self, path: &str, depth: u32) -> Option<DiskKind> {
        let visible = self.files.resolve_path(path).exists().then_some(Path::new(path))?;
        Some(self.resolve_path(visible, depth)?.0)
    }

    fn resolve_device(&mut self, link: &Path, depth: u32) -> Option<DiskKind> {
        let depth = depth.checked_sub(1)?;
        let mut device = link.canonicalize().ok()?;
        if device.join("partition").exists() {
            device.pop();
        }
        let read_attribute = |name: &str| {
            fs::read_to_string(device.join(name)).ok().map(|text| text.trim_end().to_owned())
        };
        if let Some(file) = read_attribute("loop/backing_file") {
            return self.resolve_backing_file(&file, depth);
        }
        let members = fs::read_dir(device.join("slaves")).into_iter().flatten().flatten();
        let kinds = members.map(|m| self.resolve_device(&m.path(), depth).unwrap_or_default());
        if let Some(kind) = kinds.min() {
            return Some(kind);
        }
        let name = device.file_name()?.to_str()?;
        if self.devices.iter().all(|known| known.name != name) {
            // sysfs counts 512-byte sectors, whatever the device's sector size is.
            let size = read_attribute("size").and_then(|n| n.parse::<u64>().ok()?.checked_mul(512));
            let model = read_attribute("device/model");
            self.devices.push(BlockDevice { name: name.into(), model, size });
        }
        Some(match read_attribute("queue/rotational").as_deref() {
            _ if name.starts_with("zram") || name.starts_with("ram") => DiskKind::Ram,
            _ if name.starts_with("nvme") => DiskKind::Nvme,
            // A virtual disk's `rotational` attribute is unrelated to its backing hardware.
            _ if self.is_guest || !name.starts_with("sd") => DiskKind::Unknown,
            Some("0") => DiskKind::Ssd,
            Some("1") => DiskKind::Hdd,
            _ => DiskKind::Unknown,
        })
    }
}
