//! The baseline's fio job: direct 4 KiB requests at random offsets, three reads per write.
//!
//! One request is in flight. The job says `--iodepth=64`, but its `posixaio` engine serves a file's
//! requests one after another, and a true depth of 64 would pass disks that are far too slow.

use super::{
    measurements::{Latency, Measurements},
    rounds::measure_rounds,
    scratch::ScratchDirectory,
};
use crate::{Metric, units::MIB};

use rand::{Rng, RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use std::{
    io::{self, ErrorKind, Write},
    os::unix::fs::FileExt,
    time::{Duration, Instant},
};
use weighbridge_support::platform::get_thread_read_bytes;

const BLOCK_SIZE: usize = 4096;
const READS_PER_WRITE: usize = 3;
const METRICS: [Metric; 2] = [Metric::DiskReadIops, Metric::DiskWriteIops];

/// Returns whether its reads reached a device, according to the kernel's IO accounting.
pub(super) fn measure_scores(
    scratch: &ScratchDirectory,
    file_size: u64,
    duration: Duration,
    measured: &mut Measurements,
) -> io::Result<bool> {
    let mut file = match scratch.create_direct_io_file() {
        Err(error) if error.kind() == ErrorKind::InvalidInput => {
            measured.invalidate_scores(
                METRICS,
                "this file system has no direct IO; test a directory on ext4 or XFS",
            );
            return Ok(false);
        }
        file => file?,
    };
    let mut rng = ChaCha8Rng::seed_from_u64(0);
    // Direct IO needs a block-aligned buffer.
    let mut allocation = vec![0u8; MIB as usize + BLOCK_SIZE];
    let offset = allocation.as_ptr().align_offset(BLOCK_SIZE);
    let buffer = &mut allocation[offset..][..MIB as usize];

    // Every block is really written: a read of a hole never reaches the disk.
    let mebibytes = file_size.div_ceil(MIB).max(1);
    for _ in 0..mebibytes {
        scratch.check_signals()?;
        rng.fill_bytes(buffer);
        file.write_all(buffer)?;
    }
    let file = file.as_file();
    file.sync_all()?;

    let block_count = mebibytes * (MIB / BLOCK_SIZE as u64);
    let block = &mut buffer[..BLOCK_SIZE];
    let (mut reads, mut writes) = (Vec::new(), Vec::new());
    let initial_read_bytes = get_thread_read_bytes().ok();
    // A step is exactly three reads and a write, so that the mix adds no variance.
    let steps = measure_rounds(duration, 1.0, || {
        let write_index = rng.random_range(0..=READS_PER_WRITE);
        for request in 0..=READS_PER_WRITE {
            let position = rng.random_range(0..block_count) * BLOCK_SIZE as u64;
            let start = Instant::now();
            let times = if request == write_index {
                file.write_all_at(block, position).map(|()| &mut writes)?
            } else {
                file.read_exact_at(block, position).map(|()| &mut reads)?
            };
            times.push(start.elapsed().as_secs_f64() * 1e6);
        }
        scratch.check_signals()
    })?;
    let read_bytes =
        get_thread_read_bytes().ok().zip(initial_read_bytes).map(|(after, before)| after - before);

    let read_rates: Vec<f64> = steps.iter().map(|steps| steps * READS_PER_WRITE as f64).collect();
    measured.add_score(Metric::DiskReadIops, &read_rates);
    measured.add_score(Metric::DiskWriteIops, &steps);
    measured.job_file_size = Some(mebibytes * MIB);

    // Either all reads reach a device or almost none do, so half separates the cases.
    let reached_a_device =
        read_bytes.is_none_or(|bytes| bytes >= (reads.len() * BLOCK_SIZE / 2) as u64);
    if reached_a_device {
        (measured.read_latency, measured.write_latency) =
            (Latency::from_samples(&reads), Latency::from_samples(&writes));
    } else {
        measured.invalidate_scores(
            METRICS,
            "its reads were served from memory; test a directory on ext4 or XFS",
        );
    }
    Ok(reached_a_device)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_served_from_memory_invalidate_the_scores() {
        let scratch = ScratchDirectory::create("/dev/shm".as_ref()).unwrap();
        let mut measured = Measurements::default();
        assert!(!measure_scores(&scratch, MIB, Duration::from_millis(10), &mut measured).unwrap());
        assert_eq!(METRICS.map(|metric| measured.get_valid_score(metric)), [None, None]);
    }
}
