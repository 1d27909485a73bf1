//! Measures the effective clock: the CPU cycles that a thread receives per second of wall time.
//!
//! The clock that the kernel reports omits boost, thermal throttling and hypervisor caps.

use super::rounds::measure_parallel_rate;
use std::{arch::asm, time::Duration};

const ADDITIONS_PER_ITERATION: u64 = 128;
const ITERATION_COUNT: u64 = 1024;

/// Returns the mean clock of `thread_count` busy threads in GHz, on x86-64 and AArch64.
pub(super) fn measure_clock(thread_count: usize, window: Duration) -> Option<f64> {
    let cycles_per_call = (ADDITIONS_PER_ITERATION * ITERATION_COUNT) as f64;
    cfg!(any(target_arch = "x86_64", target_arch = "aarch64"))
        .then(|| measure_parallel_rate(thread_count, window, run_additions) * cycles_per_call / 1e9)
}

/// Each addition depends on the previous one, so it takes one cycle. The loop counter runs in
/// parallel. The operands are registers because some CPUs fold additions of constants.
fn run_additions() {
    // SAFETY: the loop ends after `ITERATION_COUNT` iterations and modifies only its operands.
    #[cfg(target_arch = "x86_64")]
    unsafe {
        asm!(
            "2:", ".rept {additions}", "add {value}, {value}", ".endr", "dec {remaining}", "jnz 2b",
            additions = const ADDITIONS_PER_ITERATION,
            value = inout(reg) 1u64 => _,
            remaining = inout(reg) ITERATION_COUNT => _,
            options(nomem, nostack),
        );
    }
    // SAFETY: the loop ends after `ITERATION_COUNT` iterations and modifies only its operands.
    #[cfg(target_arch = "aarch64")]
    unsafe {
        asm!(
            "2:", ".rept {additions}", "add {value}, {value}, {value}", ".endr",
            "subs {remaining}, {remaining}, 1", "b.ne 2b",
            additions = const ADDITIONS_PER_ITERATION,
            value = inout(reg) 1u64 => _,
            remaining = inout(reg) ITERATION_COUNT => _,
            options(nomem, nostack),
        );
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Load only lowers the result, so the upper bound holds on a busy host.
    #[test]
    fn the_additions_run_serially() {
        let ghz = measure_clock(1, Duration::from_millis(2)).unwrap();
        assert!(ghz > 0.0 && ghz < 7.0, "{ghz}");
    }
}
