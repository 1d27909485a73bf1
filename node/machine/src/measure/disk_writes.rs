//! The SDK's two disk workloads. The sizes are its own, so that its thresholds apply.

use super::{measurements::Measurements, rounds::measure_rounds, scratch::ScratchDirectory};
use crate::{Metric, units::MIB};
use rand::{Rng, SeedableRng, seq::SliceRandom};
use rand_chacha::ChaCha8Rng;
use std::{
    io::{self, Seek, SeekFrom, Write},
    time::Duration,
};

pub(super) const FILE_SIZE: u64 = 64 * MIB;
const PAGE_SIZE: usize = 4096;

pub(super) fn measure_scores(
    scratch: &ScratchDirectory,
    duration: Duration,
    measured: &mut Measurements,
) -> io::Result<()> {
    let mut rng = ChaCha8Rng::seed_from_u64(0);
    // Random data defeats file system compression.
    let mut data = vec![0; FILE_SIZE as usize];
    rng.fill_bytes(&mut data);
    let mut file = scratch.create_file()?;
    let mut write_and_sync = |offsets: &[usize], length: usize| {
        scratch.check_signals()?;
        for &start in offsets {
            file.seek(SeekFrom::Start(start as u64))?;
            file.write_all(&data[start..start + length])?;
        }
        file.as_file().sync_all()
    };
    let mut run = |metric, offsets: &[usize], length: usize| -> io::Result<()> {
        // The first pass allocates the blocks, and is not timed.
        write_and_sync(offsets, length)?;
        let mebibytes = (offsets.len() * length) as f64 / MIB as f64;
        measured.add_score(
            metric,
            &measure_rounds(duration, mebibytes, || write_and_sync(offsets, length))?,
        );
        Ok(())
    };

    run(Metric::DiskSequentialWrite, &[0], FILE_SIZE as usize)?;
    let mut pages: Vec<usize> = (0..FILE_SIZE as usize).step_by(PAGE_SIZE).collect();
    pages.shuffle(&mut rng);
    run(Metric::DiskRandomWrite, &pages, PAGE_SIZE / 2)
}
