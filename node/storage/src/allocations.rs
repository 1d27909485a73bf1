//! Counts allocations with a jemalloc thread event that fires on every allocation.
//!
//! The hook slows every thread and cannot be removed, so it is installed after all timing.

use std::{
    cell::Cell,
    hint::black_box,
    ptr::null_mut,
    sync::atomic::{AtomicBool, Ordering},
};
use tikv_jemalloc_sys::mallctl;

/// jemalloc's `TE_MAX_INTERVAL`: a thread notices a new hook after allocating at most this much.
const MAX_EVENT_INTERVAL_BYTES: usize = 4 << 20;

static IS_HOOK_INSTALLED: AtomicBool = AtomicBool::new(false);

/// The allocations of one thread. A reallocation counts as an allocation of the new size.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Allocations {
    pub count: u64,
    /// Rounded up to jemalloc's size classes.
    pub bytes: u64,
}

thread_local! {
    static THREAD_TOTAL: Cell<Allocations> = const { Cell::new(Allocations { count: 0, bytes: 0 }) };
}

/// jemalloc's `user_hook_object_t`.
#[repr(C)]
struct ThreadEventHook {
    callback: extern "C" fn(is_allocation: bool, allocated_bytes: u64, freed_bytes: u64),
    interval_bytes: u64,
    is_allocation_only: bool,
}

extern "C" fn record_allocation(_: bool, allocated_bytes: u64, _: u64) {
    THREAD_TOTAL.set(Allocations { count: THREAD_TOTAL.get().count + 1, bytes: allocated_bytes });
}

/// Proves that the hook is installed.
pub(crate) struct AllocationCounter(());

impl AllocationCounter {
    /// Returns `None` unless jemalloc is the global allocator.
    pub fn install_hook() -> Option<Self> {
        let mut hook = ThreadEventHook {
            callback: record_allocation,
            interval_bytes: 1,
            is_allocation_only: true,
        };
        let (name, input) = (c"experimental.hooks.thread_event", (&raw mut hook).cast());
        // SAFETY: this control copies a `user_hook_object_t` from `input`, after checking its size.
        let status = unsafe {
            mallctl(name.as_ptr(), null_mut(), null_mut(), input, size_of::<ThreadEventHook>())
        };
        black_box(Vec::<u8>::with_capacity(MAX_EVENT_INTERVAL_BYTES));
        let is_counting = status == 0 && THREAD_TOTAL.get().count > 0;
        IS_HOOK_INSTALLED.fetch_or(is_counting, Ordering::Relaxed);
        is_counting.then_some(Self(()))
    }

    pub fn is_hook_installed() -> bool {
        IS_HOOK_INSTALLED.load(Ordering::Relaxed)
    }

    /// Runs `operation`, and adds its allocations on this thread to `total`.
    pub fn add_allocations<T>(&self, total: &mut Allocations, operation: impl FnOnce() -> T) -> T {
        let before = THREAD_TOTAL.get();
        let result = operation();
        let after = THREAD_TOTAL.get();
        total.count += after.count - before.count;
        total.bytes += after.bytes - before.bytes;
        result
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{DatabaseKind, Plan, SizeSeries};

    #[global_allocator]
    static ALLOCATOR: tikv_jemallocator::Jemalloc = tikv_jemallocator::Jemalloc;

    #[test]
    fn counts_are_exact_and_timing_is_refused_afterwards() {
        // jemalloc has four hook slots, so installing again must not use another.
        (1..20).for_each(|_| assert!(AllocationCounter::install_hook().is_some()));
        let counter = AllocationCounter::install_hook().unwrap();
        let mut total = Allocations::default();
        counter.add_allocations(&mut total, || black_box(1));
        assert_eq!(total, Allocations::default());
        for _ in 0..1_000 {
            counter.add_allocations(&mut total, || black_box((Box::new(0u8), vec![0u8; 4096])));
        }
        assert_eq!(total, Allocations { count: 2_000, bytes: 1_000 * (8 + 4096) });

        let error =
            SizeSeries::new(&Plan::default()).time_size(DatabaseKind::ParityDb, 1).unwrap_err();
        assert!(error.to_string().contains("after counting allocations"), "{error}");
    }
}
