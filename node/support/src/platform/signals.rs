//! Defers termination signals while temporary files need cleanup.
//!
//! Unregistering a `signal-hook` action does not restore the default action. The actions therefore
//! stay registered, and emulate the default action whenever no guard exists.

use procfs::process::Process;
use signal_hook::{
    consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM},
    flag,
    low_level::raise,
};
use std::{
    io,
    sync::{
        Mutex, MutexGuard, PoisonError,
        atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst},
    },
};

/// The number of live guards; `None` until the actions are registered.
static GUARD_COUNT: Mutex<Option<usize>> = Mutex::new(None);
static IS_DEFAULT_ACTION_ENABLED: AtomicBool = AtomicBool::new(true);
/// The number of the last signal received, or 0.
static PENDING_SIGNAL: AtomicUsize = AtomicUsize::new(0);

/// Defers `SIGINT`, `SIGTERM`, `SIGQUIT` and `SIGHUP`. Dropping the process's last guard delivers
/// the pending signal.
pub struct DeferredSignals(());

impl DeferredSignals {
    /// Starts deferring.
    pub fn new() -> io::Result<Self> {
        let mut guard_count = lock_guard_count();
        if guard_count.is_none() {
            register_actions()?;
        }
        let count = guard_count.get_or_insert(0);
        if *count == 0 {
            PENDING_SIGNAL.store(0, SeqCst);
            IS_DEFAULT_ACTION_ENABLED.store(false, SeqCst);
        }
        *count += 1;
        Ok(Self(()))
    }

    /// Whether a signal has been received.
    #[inline]
    pub fn is_pending(&self) -> bool {
        PENDING_SIGNAL.load(SeqCst) != 0
    }
}

impl Drop for DeferredSignals {
    fn drop(&mut self) {
        let mut guard_count = lock_guard_count();
        *guard_count = guard_count.map(|count| count - 1);
        if *guard_count == Some(0) {
            IS_DEFAULT_ACTION_ENABLED.store(true, SeqCst);
            if let signal @ 1.. = PENDING_SIGNAL.swap(0, SeqCst) {
                // It fails only for an invalid signal number.
                raise(signal as i32).ok();
            }
        }
    }
}

fn lock_guard_count() -> MutexGuard<'static, Option<usize>> {
    GUARD_COUNT.lock().unwrap_or_else(PoisonError::into_inner)
}

fn register_actions() -> io::Result<()> {
    let status = Process::myself().and_then(|it| it.status()).map_err(io::Error::other)?;
    for signal in [SIGINT, SIGTERM, SIGQUIT, SIGHUP] {
        let is_in = |mask: u64| mask & (1 << (signal - 1)) != 0;
        // Under `nohup`, `SIGHUP` must stay ignored.
        if signal == SIGHUP && is_in(status.sigign) {
            continue;
        }
        // An ignored signal, or one that an embedding program handles, has no default action.
        if !is_in(status.sigign | status.sigcgt) {
            flag::register_conditional_default(signal, &IS_DEFAULT_ACTION_ENABLED)?;
        }
        flag::register_usize(signal, &PENDING_SIGNAL, signal as usize)?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::{env, os::unix::process::ExitStatusExt, process::Command, thread};

    const CHILD_VARIABLE: &str = "WEIGHBRIDGE_SIGNAL_TEST";
    const MARKER: &str = "the scenario reached its marker";

    /// Reruns the current test in a process that ignores `SIGHUP`, where it runs `scenario`.
    /// Asserts that `scenario` prints [`MARKER`] and is then terminated by `SIGTERM`.
    fn assert_terminated_after_marker(scenario: fn()) {
        if env::var_os(CHILD_VARIABLE).is_some() {
            return scenario();
        }
        let mut command = Command::new("nohup");
        command.arg(env::current_exe().unwrap()).env(CHILD_VARIABLE, "1");
        command.args(["--exact", "--nocapture", thread::current().name().unwrap()]);
        let output = command.output().unwrap();
        assert!(String::from_utf8_lossy(&output.stdout).contains(MARKER), "{output:?}");
        assert_eq!(output.status.signal(), Some(SIGTERM), "{output:?}");
    }

    #[test]
    fn the_last_guard_delivers_a_pending_signal() {
        assert_terminated_after_marker(|| {
            let [first, second] = [(); 2].map(|()| DeferredSignals::new().unwrap());
            raise(SIGTERM).unwrap();
            drop(first);
            assert!(second.is_pending());
            println!("{MARKER}");
        });
    }

    #[test]
    fn an_ignored_hangup_stays_ignored_and_the_default_action_is_restored() {
        assert_terminated_after_marker(|| {
            let guard = DeferredSignals::new().unwrap();
            raise(SIGHUP).unwrap();
            assert!(!guard.is_pending());
            drop(guard);
            raise(SIGHUP).unwrap();
            println!("{MARKER}");
            raise(SIGTERM).unwrap();
        });
    }
}
