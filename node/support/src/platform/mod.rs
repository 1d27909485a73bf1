//! All Linux-only calls. A port to another operating system replaces this module.

mod files;
mod process;
mod signals;
mod system;

pub use files::{
    DiskSpace, LockKind, create_memory_file, enable_direct_io, evict_from_page_cache,
    get_descriptor_path, get_disk_space, try_lock_shared,
};
pub use process::{
    drop_thread_capabilities, get_current_cpu, get_effective_user_id, get_thread_cpu_time,
    get_thread_read_bytes, kill_on_parent_exit, list_active_thread_names, pin_thread_to_cpu,
};
pub use signals::DeferredSignals;
pub use system::{get_host_name, is_clock_synchronised, is_landlock_available};
