//! Host facts, read from synthetic `/proc` and `/sys` trees.

use super::*;
use crate::{Verdict, fixtures};
use std::{fs, os::unix::fs::symlink, path::Path};

struct KernelTree(tempfile::TempDir);

impl KernelTree {
    fn get_files(&self) -> KernelFiles {
        KernelFiles { root: self.0.path().into() }
    }

    fn write_file(&self, path: &str, text: &str) -> &Self {
        let path = self.get_files().resolve_path(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, format!("{text}\n")).unwrap();
        self
    }

    fn create_link(&self, from: &str, to: &str) -> &Self {
        let from = self.get_files().resolve_path(from);
        fs::create_dir_all(from.parent().unwrap()).unwrap();
        symlink(self.get_files().resolve_path(to), from).unwrap();
        self
    }

    fn read_host(&self) -> Host {
        let mut host =
            Host::from_kernel_files(&self.get_files(), &Scrubber::new(["alices-box".into()]));
        host.cpu.architecture = "x86_64".into();
        host
    }
}

/// A `/proc/meminfo` with the fields that every kernel has.
fn format_meminfo(total_kibibytes: u64) -> String {
    let fields = "MemFree Buffers Cached SwapCached Active Inactive SwapTotal SwapFree Dirty \
                  Writeback Mapped Slab Committed_AS VmallocTotal VmallocUsed VmallocChunk";
    format!("MemTotal: {total_kibibytes} kB\n{}: 0 kB", fields.replace(' ', ": 0 kB\n"))
}

/// A `/proc/self/status` with the fields that every kernel has.
fn format_status(allowed_cpus: &str) -> String {
    let fields = "Tgid Pid PPid TracerPid FDSize Groups Threads SigPnd ShdPnd SigBlk SigIgn \
                  SigCgt CapInh CapPrm CapEff";
    format!(
        "Name:\tnode\nState:\tR\nUid:\t0 0 0 0\nGid:\t0 0 0 0\nSigQ:\t0/0\n{}:\t0\n\
         Cpus_allowed_list:\t{allowed_cpus}",
        fields.replace(' ', ":\t0\n")
    )
}

/// The kernel files of a c5a.2xlarge, derived from its published `lscpu` and `lshw`.
fn create_c5a_tree() -> KernelTree {
    let tree = KernelTree(tempfile::tempdir().unwrap());
    let cpuinfo = format!(
        "processor\t: 0\ncpu family\t: 23\nmodel\t\t: 49\nmodel name\t: AMD EPYC 7R32\ncpu MHz\t\t: 2161.934\nflags\t\t: {}",
        fixtures::C5A_FLAGS
    );
    tree.write_file("/proc/cpuinfo", &cpuinfo)
        .write_file("/proc/meminfo", &format_meminfo(15_728_640))
        .write_file("/proc/self/status", &format_status("0-127"))
        .write_file("/sys/devices/system/cpu/online", "0-7")
        .write_file("/sys/devices/system/cpu/smt/active", "1")
        .write_file("/sys/class/dmi/id/product_name", "c5a.2xlarge")
        .write_file("/etc/os-release", "NAME=\"Ubuntu\"\nPRETTY_NAME=\"Ubuntu 20.04.2 LTS\"");
    for cpu in 0..8 {
        let path = format!("/sys/devices/system/cpu/cpu{cpu}/topology/thread_siblings_list");
        tree.write_file(&path, &format!("{},{}", cpu % 4, cpu % 4 + 4));
    }
    tree
}

#[test]
fn the_baselines_kernel_files_give_its_facts() {
    assert_eq!(create_c5a_tree().read_host(), fixtures::create_c5a_record().host);
}

#[test]
fn affinity_excludes_cores_and_threads() {
    let host =
        create_c5a_tree().write_file("/proc/self/status", &format_status("0-1,4")).read_host();
    assert_eq!(host.cpu.cores, [vec![0, 4], vec![1]]);
}

#[test]
fn the_lowest_limit_among_ancestor_cgroups_applies() {
    let host = create_c5a_tree()
        .write_file(
            "/proc/self/mountinfo",
            "30 1 0:26 / /sys/fs/cgroup rw shared:4 - cgroup2 none rw",
        )
        .write_file("/proc/self/cgroup", "0::/pod/node")
        .write_file("/sys/fs/cgroup/pod/cpu.max", "150000 100000")
        .write_file("/sys/fs/cgroup/pod/memory.max", "max")
        .write_file("/sys/fs/cgroup/pod/node/cpu.max", "max 100000")
        .write_file("/sys/fs/cgroup/pod/node/memory.max", "4294967296")
        .read_host();
    assert_eq!((host.cpu.count_usable_cores(), host.memory.get_usable_bytes()), (1.5, 4 << 30));

    let report = fixtures::evaluate_c5a("c5a.2xlarge", |record| record.host = host);
    assert_eq!(fixtures::find_row_keys(&report, Verdict::Fail), ["cores", "threads", "memory"]);
    assert!(report.to_string().contains("raise the cgroup's CPU quota"), "{report}");
    assert!(!report.matching.matches);
}

#[test]
fn a_container_sees_its_own_version_1_limits() {
    let mounts = "31 1 0:27 /docker/a /sys/fs/cgroup/cpu ro - cgroup cgroup rw,cpu,cpuacct\n\
                  32 1 0:28 /docker/a /sys/fs/cgroup/memory ro - cgroup cgroup rw,memory";
    let tree = create_c5a_tree();
    tree.write_file("/proc/self/mountinfo", mounts)
        .write_file("/proc/self/cgroup", "4:memory:/docker/a\n2:cpu,cpuacct:/docker/a")
        .write_file("/sys/fs/cgroup/cpu/cpu.cfs_quota_us", "200000")
        .write_file("/sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000")
        .write_file("/sys/fs/cgroup/memory/memory.limit_in_bytes", "9223372036854771712");
    assert_eq!((tree.read_host().cpu.quota, tree.read_host().memory.limit), (Some(2.0), None));
    assert_eq!(
        tree.write_file("/sys/fs/cgroup/cpu/cpu.cfs_quota_us", "-1").read_host().cpu.quota,
        None
    );
}

#[test]
fn the_host_name_is_removed_from_the_kernel_release() {
    let host =
        create_c5a_tree().write_file("/proc/sys/kernel/osrelease", "6.1.0-alices-box").read_host();
    assert_eq!(host.os.kernel.as_deref(), Some("6.1.0-[removed]"));
}

#[test]
fn storage_is_resolved_to_its_block_devices() {
    let mounts = "1 0 259:1 / / rw - ext4 /dev/nvme0n1p1 rw\n\
                  2 1 8:0 / /ram\\040disk rw - ext4 /dev/sda rw\n\
                  3 1 0:30 / /ram\\040disk rw - tmpfs tmpfs rw\n\
                  4 1 7:0 / /image rw - ext4 /dev/loop0 rw\n\
                  5 1 0:31 / /live rw - overlay overlay rw,upperdir=/ram\\040disk/upper\n\
                  6 1 0:32 / /container rw - overlay overlay rw,upperdir=/var/lib/docker/a\n\
                  7 1 253:0 / /volume rw - xfs /dev/dm-0 rw\n\
                  8 1 0:33 / /btrfs rw - btrfs /dev/zram0 rw";
    let tree = create_c5a_tree();
    tree.write_file("/proc/self/mountinfo", mounts)
        .write_file("/ram disk/upper", "")
        .write_file("/dev/zram0", "")
        .write_file("/sys/class/block/zram0/queue/rotational", "0")
        .write_file("/sys/block/nvme0n1/nvme0n1p1/partition", "1")
        .write_file("/sys/block/nvme0n1/size", "209715200")
        .write_file("/sys/block/nvme0n1/device/model", "Amazon Elastic Block Store      ")
        .write_file("/sys/block/sda/queue/rotational", "1")
        .write_file("/sys/block/loop0/loop/backing_file", "/ram disk/upper")
        .create_link("/sys/block/dm-0/slaves/sda", "/sys/block/sda")
        .create_link("/sys/block/dm-0/slaves/nvme0n1", "/sys/block/nvme0n1")
        .create_link("/sys/dev/block/259:1", "/sys/block/nvme0n1/nvme0n1p1")
        .create_link("/sys/dev/block/7:0", "/sys/block/loop0")
        .create_link("/sys/dev/block/253:0", "/sys/block/dm-0");
    let kind = |directory, cpu: &Cpu| {
        Disk::from_kernel_files(&tree.get_files(), Path::new(directory), cpu).kind
    };
    let (bare_metal, guest) = (Cpu::default(), tree.read_host().cpu);

    assert_eq!(kind("/home/chain", &guest), DiskKind::Nvme);
    for directory in ["/ram disk/db", "/image", "/live", "/btrfs"] {
        assert_eq!(kind(directory, &bare_metal), DiskKind::Ram, "{directory}");
    }
    assert_eq!(kind("/container", &bare_metal), DiskKind::Unknown);
    assert_eq!(kind("/volume", &bare_metal), DiskKind::Hdd);
    assert_eq!(kind("/volume", &guest), DiskKind::Unknown);

    let find_devices = |path| BlockDevice::read_devices(&tree.get_files(), Path::new(path), &guest);
    let (model, size) = (Some("Amazon Elastic Block Store".into()), Some(100 << 30));
    assert_eq!(find_devices("/home/chain"), [BlockDevice { name: "nvme0n1".into(), model, size }]);
    assert_eq!([find_devices("/volume").len(), find_devices("/live").len()], [2, 0]);
}

#[test]
fn counters_cover_only_the_allowed_cpus_and_the_tested_disk() {
    let stat = "cpu  0 0 0 0\n\
                cpu0 9000 0 9000 0 0 0 0 9000\n\
                cpu2 100 200 400 7 7 7 7 50\n\
                cpu3 1000 0 100 7 7 7 7 50\n\
                ctxt 0\nbtime 0\nprocesses 0";
    let process = format!("1 (node) R {}100 200 300 400{}", "0 ".repeat(10), " 0".repeat(35));
    let disks = "8 0 sda 0 0 0 0 0 0 0 0 0 9000 0\n8 16 sdb 0 0 0 0 0 0 0 0 0 2500 0";
    let tree = create_c5a_tree();
    tree.write_file("/sys/devices/system/cpu/online", "0,2-3")
        .write_file("/proc/self/status", &format_status("2-3"))
        .write_file("/proc/self/stat", &process)
        .write_file("/proc/diskstats", disks);
    let (cpu, devices) =
        (tree.read_host().cpu, [BlockDevice { name: "sdb".into(), model: None, size: None }]);
    let mut reader = CounterReader::new(&cpu, &devices);
    reader.files = tree.get_files();
    assert_eq!(reader.read_counters(), None);

    tree.write_file("/proc/stat", stat);
    let Counters { user, system, steal, own_user, own_system, disk_busy, .. } =
        reader.read_counters().unwrap();
    assert_eq!(
        [user, system, steal, own_user, own_system, disk_busy],
        [13.0, 5.0, 1.0, 4.0, 6.0, 2.5]
    );
}
