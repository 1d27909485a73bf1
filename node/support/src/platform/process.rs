//! The current process and its threads.

use procfs::{
    FromRead,
    process::{Io, Process},
};
use rustix::{
    process::{Signal, geteuid, set_parent_process_death_signal},
    thread::{
        CapabilitySet, CpuSet, capabilities, sched_getcpu, sched_setaffinity, set_capabilities,
    },
    time::{ClockId, clock_gettime},
};
use std::{io, time::Duration};

/// Makes the kernel send `SIGKILL` to this process when the thread that spawned it exits.
pub fn kill_on_parent_exit() -> io::Result<()> {
    Ok(set_parent_process_death_signal(Some(Signal::KILL))?)
}

/// Returns the effective user ID of this process.
pub fn get_effective_user_id() -> u32 {
    geteuid().as_raw()
}

/// Restricts the calling thread, and the threads and processes that it then spawns, to `cpu`.
pub fn pin_thread_to_cpu(cpu: usize) -> io::Result<()> {
    if cpu >= CpuSet::MAX_CPU {
        return Err(io::ErrorKind::InvalidInput.into());
    }
    let mut cpus = CpuSet::new();
    cpus.set(cpu);
    Ok(sched_setaffinity(None, &cpus)?)
}

/// Returns the index of the CPU that runs the calling thread.
pub fn get_current_cpu() -> usize {
    sched_getcpu()
}

/// Returns the CPU time that the calling thread has used.
#[inline]
pub fn get_thread_cpu_time() -> Duration {
    clock_gettime(ClockId::ThreadCPUTime).try_into().expect("CPU time is not negative")
}

/// Returns the number of bytes that the calling thread has read from block devices.
pub fn get_thread_read_bytes() -> io::Result<u64> {
    Ok(Io::from_file("/proc/thread-self/io").map_err(io::Error::other)?.read_bytes)
}

/// Returns the names of this process's threads that are runnable or waiting for IO.
pub fn list_active_thread_names() -> io::Result<Vec<String>> {
    let tasks = Process::myself().and_then(|process| process.tasks()).map_err(io::Error::other)?;
    // A thread that exits during the scan has no `stat`.
    let stats = tasks.filter_map(|task| task.ok()?.stat().ok());
    Ok(stats.filter(|stat| matches!(stat.state, 'R' | 'D')).map(|stat| stat.comm).collect())
}

/// Clears the calling thread's effective capabilities, so that file permissions apply to root.
pub fn drop_thread_capabilities() -> io::Result<()> {
    let mut sets = capabilities(None)?;
    sets.effective = CapabilitySet::empty();
    Ok(set_capabilities(None, sets)?)
}
