//! Runs jobs one at a time in a worker that is started on demand and then reused.

use crate::{
    Error, JobOptions, Result,
    job::{Environment, Job, Message, Outcome, TIMING_SLICE},
    options::DEFAULT_TIMEOUT,
    process::{Event, Process},
};
use std::{
    sync::mpsc::{self, Receiver},
    time::Duration,
};

#[derive(Default)]
pub struct Client {
    worker: Option<Worker>,
    /// The number of the cache's memory files that `worker` has inherited.
    inherited_file_count: usize,
}

struct Worker {
    process: Process,
    events: Receiver<Event>,
    environment: Option<Environment>,
}

impl Client {
    /// Returns the encoded output of `job`. After a timeout or a crash, the next job starts a new
    /// worker.
    pub fn run_job(
        &mut self,
        options: &JobOptions,
        environment: &Environment,
        job: Job,
        timeout: Duration,
    ) -> Result<Vec<u8>> {
        let method = job.get_method().to_owned();
        let mut worker = self.worker.take().map_or_else(|| Worker::start(options), Ok)?;
        if worker.environment.as_ref() != Some(environment) {
            // Starting a process and reading files is not the runtime's time.
            let (message, timeout) =
                (Message::Load(environment.clone()), timeout.max(DEFAULT_TIMEOUT));
            let outcome;
            (worker, outcome) = worker.exchange(&message, &method, timeout)?;
            if let Outcome::LoadFailed(cause) = outcome {
                return Err(Error::Load(cause));
            }
            worker.environment = Some(environment.clone());
        }
        let (worker, outcome) = worker.exchange(&Message::Run(job), &method, timeout)?;
        self.worker = Some(worker);
        match outcome {
            Outcome::Finished(output) => Ok(output),
            Outcome::Failed(cause) => Err(Error::Job(cause)),
            Outcome::Loaded | Outcome::LoadFailed(_) => unreachable!("the message was a job"),
        }
    }

    /// Stops a worker that was started before one of `file_count` memory files was created.
    pub fn require_inherited_files(&mut self, file_count: usize) {
        if self.inherited_file_count != file_count {
            *self = Self { worker: None, inherited_file_count: file_count };
        }
    }

    pub fn stop_worker(&mut self) {
        self.worker = None;
    }
}

impl Worker {
    fn start(options: &JobOptions) -> Result<Self> {
        let (sender, events) = mpsc::channel();
        Ok(Self { process: Process::start(options, "calls", sender)?, events, environment: None })
    }

    /// Sends `message` and waits for its outcome. On an error the worker is dropped, which kills it.
    fn exchange(
        mut self,
        message: &Message,
        method: &str,
        timeout: Duration,
    ) -> Result<(Self, Outcome)> {
        self.process.send_message(message);
        // The last execution of a timed block may start at the end of the slice.
        let is_sliced = matches!(message, Message::Run(Job::TimeBlock { .. }));
        let max_wait = if is_sliced { timeout + TIMING_SLICE } else { timeout };
        let Ok((_, outcome)) = self.events.recv_timeout(max_wait) else {
            return Err(Error::Timeout { method: method.into(), timeout });
        };
        let Some(outcome) = outcome? else {
            let status = self.process.wait_for_crash()?;
            return Err(Error::WorkerCrashed { method: method.into(), status });
        };
        Ok((self, outcome))
    }
}
