//! The parent's handle to one worker process.

use crate::{
    Error, JobOptions, Result,
    job::{Message, Outcome, read_frame, write_frame},
};
use codec::Decode;
use std::{
    io::BufReader,
    process::{Child, ChildStdin, Command, ExitStatus, Stdio},
    sync::mpsc::{self, Sender},
    thread,
};

/// The environment variable that is set in a worker process, which must then call
/// [`serve`](crate::serve). Its value names the worker's role, for process listings.
pub const WORKER_VARIABLE: &str = "WEIGHBRIDGE_WORKER";

/// A worker's process id and its next outcome, which is `None` when its output has ended.
pub type Event = (u32, Result<Option<Outcome>>);

/// Killed when dropped.
pub struct Process {
    child: Child,
    input: ChildStdin,
}

impl Process {
    pub fn start(options: &JobOptions, role: &str, events: Sender<Event>) -> Result<Self> {
        let mut command = Command::new(std::env::current_exe().map_err(Error::StartWorker)?);
        command.args(&options.worker_arguments).env(WORKER_VARIABLE, role);
        command.stdin(Stdio::piped()).stdout(Stdio::piped());
        let (child_sender, child_receiver) = mpsc::channel();
        // The kernel kills a worker when the thread that spawned it exits. The reader thread
        // outlives the worker, which the calling thread may not.
        let spawn_and_read = move || {
            let mut child = match command.spawn() {
                Ok(child) => child,
                Err(error) => return child_sender.send(Err(error)).unwrap_or_default(),
            };
            let mut output = BufReader::new(child.stdout.take().expect("it is piped"));
            let id = child.id();
            child_sender.send(Ok(child)).ok();
            loop {
                let outcome = read_frame(&mut output)
                    .map_err(Error::WorkerIo)
                    .and_then(|frame| frame.as_deref().map(decode_message).transpose());
                let is_last = !matches!(outcome, Ok(Some(_)));
                if events.send((id, outcome)).is_err() || is_last {
                    return;
                }
            }
        };
        thread::Builder::new().spawn(spawn_and_read).map_err(Error::StartWorker)?;
        let child = child_receiver.recv().expect("the thread sends the result of `spawn`");
        let mut child = child.map_err(Error::StartWorker)?;
        Ok(Self { input: child.stdin.take().expect("it is piped"), child })
    }

    pub fn get_id(&self) -> u32 {
        self.child.id()
    }

    /// Ignores a write error: if the worker has died, the end of its output reports that.
    pub fn send_message(&mut self, message: &Message) {
        write_frame(&mut self.input, message).ok();
    }

    /// The status of a worker whose output has ended. Fails unless a signal killed it, since a
    /// worker exits by itself only if it cannot run any job, and has then printed the cause.
    pub fn wait_for_crash(mut self) -> Result<ExitStatus> {
        let status = self.child.wait().map_err(Error::WorkerIo)?;
        if status.code().is_some() { Err(Error::WorkerExited { status }) } else { Ok(status) }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.child.kill().and_then(|()| self.child.wait()).ok();
    }
}

pub fn decode_message<T: Decode>(mut bytes: &[u8]) -> Result<T> {
    T::decode(&mut bytes).map_err(Error::DecodeMessage)
}
