//! Properties of the running kernel.

use std::{io, ptr};

/// Returns the host name.
pub fn get_host_name() -> String {
    rustix::system::uname().nodename().to_string_lossy().into_owned()
}

/// Whether the system clock is synchronised, as by NTP. `None` if the system call fails.
pub fn is_clock_synchronised() -> Option<bool> {
    // SAFETY: `timex` is plain integers, and with `modes` at zero the call only fills it in.
    let state = unsafe { libc::adjtimex(&mut std::mem::zeroed()) };
    (state >= 0).then_some(state != libc::TIME_ERROR)
}

/// Whether this process can use Landlock. `None` if the system call fails for another reason.
pub fn is_landlock_available() -> Option<bool> {
    const CREATE_RULESET_VERSION: libc::c_ulong = 1;
    // SAFETY: with this flag the call takes no rule set, and only returns a number.
    let version = unsafe {
        libc::syscall(
            libc::SYS_landlock_create_ruleset,
            ptr::null::<u8>(),
            0usize,
            CREATE_RULESET_VERSION,
        )
    };
    if version > 0 {
        return Some(true);
    }
    let unsupported_codes = [Some(libc::ENOSYS), Some(libc::EOPNOTSUPP)];
    unsupported_codes.contains(&io::Error::last_os_error().raw_os_error()).then_some(false)
}
