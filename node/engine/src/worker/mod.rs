//! The worker process: the only code that executes wasm.

mod block_state;
mod jobs;

use crate::{
    Error, JobError, Result,
    context::Context,
    executor::Executor,
    job::{Environment, FilePath, Message, Module, Outcome, read_frame, write_frame},
    link::HostFunctionSet,
    process::decode_message,
};
use jobs::JobRunner;
use std::{io, sync::Arc};
use weighbridge_state::Snapshot;
use weighbridge_support::platform::{kill_on_parent_exit, pin_thread_to_cpu};

/// Runs the jobs that the parent process sends, until it closes standard input.
pub fn serve() -> Result<()> {
    // A worker in an endless loop would not notice that its parent was killed.
    kill_on_parent_exit().map_err(Error::StartWorker)?;
    // The executor turns a host function's panic into a failure, which the parent reports.
    std::panic::set_hook(Box::new(|_| {}));

    // A validator has a subscriber. Without one, each host call would pass its span to the logger.
    // It fails only in a node that has set its own.
    tracing::subscriber::set_global_default(tracing::subscriber::NoSubscriber::new()).ok();

    let mut worker = Worker::default();
    while let Some(frame) = read_frame(&mut io::stdin().lock()).map_err(Error::WorkerIo)? {
        let outcome = worker.handle_message(decode_message(&frame)?);
        write_frame(&mut io::stdout().lock(), &outcome).map_err(Error::WorkerIo)?;
    }
    Ok(())
}

#[derive(Default)]
struct Worker {
    /// The last module and the last genesis are kept, since the next environment often has them too.
    executor: Option<(Module, Executor)>,
    genesis: Option<(FilePath, Snapshot)>,
    runner: Option<JobRunner>,
}

impl Worker {
    fn handle_message(&mut self, message: Message) -> Outcome {
        match (message, &self.executor, &mut self.runner) {
            (Message::Load(environment), ..) => self
                .load_environment(environment)
                .map_or_else(Outcome::LoadFailed, |()| Outcome::Loaded),
            (Message::Run(job), Some((_, executor)), Some(runner)) => {
                runner.run_job(executor, job).map_or_else(Outcome::Failed, Outcome::Finished)
            }
            (Message::Run(_), ..) => Outcome::Failed(JobError::OutOfOrder),
        }
    }

    fn load_environment(&mut self, environment: Environment) -> Result<(), JobError> {
        let Environment { module, genesis_file, commits, run, cpu } = environment;
        self.runner = None;
        if let Some(cpu) = cpu {
            pin_thread_to_cpu(cpu as usize)
                .map_err(|cause| JobError::PinCpu { cpu, cause: cause.to_string() })?;
        }
        let record_proof = run.record_proof;
        let context = Arc::new(Context::new(run, module.traced_imports.clone())?);
        self.load_module(module)?;
        let genesis = genesis_file.map(|file| self.load_genesis(file)).transpose()?;
        let snapshot = commits.iter().fold(genesis.unwrap_or_default(), Snapshot::with_changes);
        self.runner = Some(JobRunner::new(context, snapshot, record_proof));
        Ok(())
    }

    fn load_module(&mut self, module: Module) -> Result<(), JobError> {
        self.executor.take_if(|(loaded, _)| *loaded != module);
        if self.executor.is_none() {
            let host_functions = match module.traced_imports {
                Some(_) => HostFunctionSet::Instrumented,
                None => HostFunctionSet::Plain,
            };
            let executor =
                Executor::load(module.artifact.as_path(), host_functions, &module.options)?;
            self.executor = Some((module, executor));
        }
        Ok(())
    }

    fn load_genesis(&mut self, file: FilePath) -> Result<Snapshot, JobError> {
        let snapshot = match self.genesis.take().filter(|(loaded, _)| *loaded == file) {
            Some((_, snapshot)) => snapshot,
            None => Snapshot::read_file(file.as_path())
                .map_err(|cause| JobError::LoadState { cause: cause.to_string() })?,
        };
        Ok(self.genesis.insert((file, snapshot)).1.clone())
    }
}
