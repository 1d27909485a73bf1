//! The process-level inputs of a workflow.

use crate::events::{Event, Listener};
use std::{
    ffi::OsString,
    fmt::Display,
    sync::{
        Arc,
        mpsc::{self, RecvTimeoutError},
    },
    thread,
    time::Duration,
};
use weighbridge_engine::JobOptions;

pub use weighbridge_engine::WORKER_VARIABLE;

/// Operations that complete within this time report no status and no progress.
pub(crate) const REPORT_DELAY: Duration = Duration::from_secs(1);

/// The command line that started a workflow, and the receiver of its events.
#[derive(Clone, Default)]
pub struct Context {
    /// The command line that the provenance records, starting with the program name.
    pub arguments: Vec<String>,
    /// The arguments with which the current executable is started as a worker.
    pub worker_arguments: Vec<OsString>,
    /// `None` discards all events.
    pub listener: Option<Arc<dyn Listener>>,
}

impl Context {
    /// Sends `event` to the listener.
    pub fn notify(&self, event: Event) {
        if let Some(listener) = &self.listener {
            listener.notify(event);
        }
    }

    /// Emits [`Event::Status`].
    pub fn report_status(&self, message: impl Display) {
        self.notify(Event::Status(message.to_string()));
    }

    /// Emits [`Event::Warning`].
    pub fn warn(&self, message: impl Display) {
        self.notify(Event::Warning(message.to_string()));
    }

    /// Runs `operation`, and reports `status` if it exceeds [`REPORT_DELAY`].
    pub(crate) fn run_with_status<T>(&self, status: &str, operation: impl FnOnce() -> T) -> T {
        thread::scope(|scope| {
            // Dropping the sender, also by a panic in `operation`, ends the timer thread.
            let (_sender, receiver) = mpsc::channel::<()>();
            scope.spawn(move || {
                if receiver.recv_timeout(REPORT_DELAY) == Err(RecvTimeoutError::Timeout) {
                    self.report_status(status);
                }
            });
            operation()
        })
    }

    /// The options of a runtime's workers. A `timeout` of `None` selects the default timeouts.
    pub(crate) fn create_job_options(&self, timeout: Option<Duration>) -> JobOptions {
        JobOptions { worker_arguments: self.worker_arguments.clone(), time_limit: timeout }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    struct ChannelListener(mpsc::Sender<Event>);

    impl Listener for ChannelListener {
        fn notify(&self, event: Event) {
            self.0.send(event).unwrap();
        }
    }

    #[test]
    fn a_slow_operation_reports_its_status_while_it_runs() {
        let (sender, receiver) = mpsc::channel();
        let listener = Arc::new(ChannelListener(sender));
        let context = Context { listener: Some(listener), ..Context::default() };
        let event =
            context.run_with_status("Compiling", || receiver.recv_timeout(REPORT_DELAY * 60));
        assert_eq!(event, Ok(Event::Status("Compiling".into())));
    }
}
