//! The limits that flags, the config and stored files share. docs/limits.md lists them all.

/// Maximum number of components of a benchmark: FRAME names each with one letter.
pub const MAX_COMPONENTS: usize = 26;

/// Maximum number of steps, and of repeats. Far above real use, and low enough for the samples to
/// fit in memory.
pub const MAX_STEPS: u32 = 10_000;

/// Maximum number of 64 KiB heap pages: the size of a 32-bit address space.
pub const MAX_HEAP_PAGES: u32 = 1 << 16;

/// Maximum timeout of one repeat, in seconds.
pub const MAX_TIMEOUT_SECONDS: u32 = 86_400;

/// Maximum number of keys in a generated state.
pub const MAX_KEYS: u64 = 10_000_000;
