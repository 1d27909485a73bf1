//! Distributes benchmark requests over workers, and retries those whose worker dies or times out.

use crate::{
    Error, Genesis, JobOptions, Result, RunOptions, Runtime, Trace,
    context::parse_log_filter,
    job::{BenchmarkOutput, Environment, Job, Json, Message, Outcome},
    process::{Event, Process, decode_message},
};
use std::{
    collections::{HashMap, VecDeque},
    sync::mpsc::{self, Receiver, Sender},
    time::{Duration, Instant},
};
use weighbridge_model::{
    Benchmark, BenchmarkId, FailureKind, Measure, Nanos, Reply, Request, Response,
};

/// Attempts at a request whose worker dies, as the kernel may kill one for another's memory use.
const MAX_CRASH_ATTEMPTS: u32 = 3;

/// Attempts at a request that times out. Fewer, because each takes the whole time limit.
const MAX_TIMEOUT_ATTEMPTS: u32 = 2;

/// How to run workers.
pub struct PoolOptions {
    /// For each worker, the logical CPU that it is pinned to, if any.
    pub cpus: Vec<Option<usize>>,
    /// How they run benchmarks.
    pub run: RunOptions,
}

/// Sums over all requests that a pool has run.
#[derive(Clone, Copy, Debug, Default)]
pub struct Totals {
    /// Messages that the runtime logged.
    pub log_message_count: u64,
    /// The workers' time in timed parts.
    pub measured_time: Nanos,
    /// The workers' time on requests.
    pub request_time: Nanos,
}

struct Task {
    index: usize,
    start_time: Instant,
    deadline: Instant,
}

struct Worker {
    cpu: Option<usize>,
    process: Option<Process>,
    task: Option<Task>,
}

/// Worker processes, start_time on demand.
pub struct Pool {
    job_options: JobOptions,
    environment: Environment,
    api_version: u32,
    components: HashMap<BenchmarkId, Vec<String>>,
    workers: Vec<Worker>,
    events: (Sender<Event>, Receiver<Event>),
    totals: Totals,
}

impl Pool {
    /// A pool for timing `benchmarks`.
    pub fn new(
        runtime: &Runtime,
        genesis: &Genesis,
        benchmarks: &[Benchmark],
        options: PoolOptions,
    ) -> Result<Self> {
        if options.cpus.is_empty() {
            return Err(Error::NoWorkers);
        }
        if let Some(filter) = &options.run.runtime_log {
            parse_log_filter(filter).map_err(Error::Load)?;
        }
        // Each worker holds the state, and the number of workers is chosen to fit the memory.
        runtime.stop_worker();
        let environment = genesis.get_state().create_environment(runtime);
        let list_names = |it: &Benchmark| it.components.iter().map(|it| it.name.clone()).collect();
        let idle = |cpu: Option<usize>| Worker { cpu, process: None, task: None };
        Ok(Self {
            job_options: runtime.job_options.clone(),
            environment: Environment { run: options.run, ..environment },
            api_version: runtime.get_benchmark_api_version()?,
            components: benchmarks.iter().map(|it| (it.id.clone(), list_names(it))).collect(),
            workers: options.cpus.into_iter().map(idle).collect(),
            events: mpsc::channel(),
            totals: Totals::default(),
        })
    }

    /// Runs `requests` on an instrumented copy of `runtime`, and traces the last repeat of each.
    pub fn trace_requests(
        mut self,
        runtime: &Runtime,
        requests: &[Request],
    ) -> Result<Vec<(Reply, Trace)>> {
        runtime.instrument_module(&mut self.environment.module)?;
        // With a proof recorded, counting and tracing take one run rather than two.
        self.environment.run.record_proof = true;
        self.workers.iter_mut().for_each(|worker| worker.process = None);
        let mut traces = vec![None; requests.len()];
        self.run_requests(requests, &mut |index, output| {
            traces[index] = Some((output.response.reply, output.trace.unwrap_or_default()));
        })?;
        Ok(traces.into_iter().flatten().collect())
    }

    /// Sums over all requests so far.
    pub fn get_totals(&self) -> Totals {
        self.totals
    }

    fn run_requests(
        &mut self,
        requests: &[Request],
        receive: &mut dyn FnMut(usize, BenchmarkOutput),
    ) -> Result<()> {
        let mut queue: VecDeque<usize> = (0..requests.len()).collect();
        let mut failure_counts = HashMap::<usize, u32>::new();
        let mut timed_out = HashMap::<&BenchmarkId, Reply>::new();
        loop {
            while let Some(idle) = self.workers.iter().position(|worker| worker.task.is_none())
                && let Some(index) = queue.pop_front()
            {
                let request = &requests[index];
                match timed_out.get(&request.benchmark) {
                    Some(failure) => {
                        receive(index, create_failure_output(failure.clone(), Duration::ZERO))
                    }
                    None => self.assign_request(idle, index, request)?,
                }
            }
            let Some((index, mut output)) = self.wait_for_output()? else { return Ok(()) };
            self.totals.add_output(&output);
            if let Reply::Failed { kind, message } = &mut output.response.reply
                && let Some(max_attempts) = get_max_attempts(*kind)
            {
                let failure_count = failure_counts.entry(index).or_default();
                *failure_count += 1;
                if *failure_count < max_attempts {
                    queue.push_front(index);
                    continue;
                }
                *message += &format!(", in the last of {failure_count} attempts");
            }
            if let Reply::Failed { kind: FailureKind::Timeout, .. } = output.response.reply {
                timed_out.insert(&requests[index].benchmark, output.response.reply.clone());
            }
            receive(index, output);
        }
    }

    fn assign_request(&mut self, worker: usize, index: usize, request: &Request) -> Result<()> {
        let worker = &mut self.workers[worker];
        let process = match &mut worker.process {
            Some(process) => process,
            none => {
                let events = self.events.0.clone();
                let process = none.insert(Process::start(&self.job_options, "benchmarks", events)?);
                let cpu = worker.cpu.map(|cpu| cpu as u64);
                process
                    .send_message(&Message::Load(Environment { cpu, ..self.environment.clone() }));
                process
            }
        };
        process.send_message(&Message::Run(Job::Benchmark {
            request: Json(request.clone()),
            component_names: self.components.get(&request.benchmark).cloned().unwrap_or_default(),
            api_version: self.api_version,
        }));
        let start_time = Instant::now();
        let deadline =
            start_time + self.job_options.get_timeout().saturating_mul(request.repeats.max(1));
        worker.task = Some(Task { index, start_time, deadline });
        Ok(())
    }

    /// Waits until a task finishes, crashes or times out; `None` if none is running.
    fn wait_for_output(&mut self) -> Result<Option<(usize, BenchmarkOutput)>> {
        loop {
            let tasks = self.workers.iter().enumerate();
            let deadlines =
                tasks.filter_map(|(index, it)| Some((it.task.as_ref()?.deadline, index)));
            let Some((deadline, worker_index)) = deadlines.min() else { return Ok(None) };
            let timeout = deadline.saturating_duration_since(Instant::now());
            let Ok((id, outcome)) = self.events.1.recv_timeout(timeout) else {
                let worker = &mut self.workers[worker_index];
                worker.process = None;
                let limit = self.job_options.get_timeout().as_secs_f64();
                let message = format!("it exceeded its time limit of {limit} s (--time-limit)");
                return Ok(worker.fail_task(FailureKind::Timeout, message));
            };
            // Events of a worker that was killed are ignored.
            let has_id = |it: &&mut Worker| it.process.as_ref().is_some_and(|it| it.get_id() == id);
            if let Some(worker) = self.workers.iter_mut().find(has_id)
                && let Some(ended) = worker.receive_outcome(outcome?)?
            {
                return Ok(Some(ended));
            }
        }
    }
}

impl Worker {
    /// `outcome` is `None` if the worker's output has ended.
    fn receive_outcome(
        &mut self,
        outcome: Option<Outcome>,
    ) -> Result<Option<(usize, BenchmarkOutput)>> {
        match outcome {
            Some(Outcome::Loaded) => Ok(None),
            Some(Outcome::LoadFailed(cause)) => Err(Error::Load(cause)),
            Some(Outcome::Failed(cause)) => Err(Error::Job(cause)),
            Some(Outcome::Finished(encoded)) => {
                let Json(output) = decode_message(&encoded)?;
                Ok(self.task.take().map(|task| (task.index, output)))
            }
            None => {
                let status = self.process.take().expect("it sent the event").wait_for_crash()?;
                Ok(self.fail_task(FailureKind::Crash, format!("its process died with {status}")))
            }
        }
    }

    fn fail_task(
        &mut self,
        kind: FailureKind,
        message: String,
    ) -> Option<(usize, BenchmarkOutput)> {
        let task = self.task.take()?;
        Some((
            task.index,
            create_failure_output(Reply::Failed { kind, message }, task.start_time.elapsed()),
        ))
    }
}

/// `None` for a failure that the benchmark itself reported, which a retry would repeat.
fn get_max_attempts(kind: FailureKind) -> Option<u32> {
    match kind {
        FailureKind::Crash => Some(MAX_CRASH_ATTEMPTS),
        FailureKind::Timeout => Some(MAX_TIMEOUT_ATTEMPTS),
        FailureKind::Error | FailureKind::Trap | FailureKind::PovMode => None,
    }
}

fn create_failure_output(reply: Reply, elapsed: Duration) -> BenchmarkOutput {
    BenchmarkOutput {
        response: Response { reply, elapsed: elapsed.into() },
        log_message_count: 0,
        trace: None,
    }
}

impl Totals {
    fn add_output(&mut self, output: &BenchmarkOutput) {
        self.log_message_count += output.log_message_count;
        self.request_time.0 += output.response.elapsed.0;
        if let Reply::Measured { samples, .. } = &output.response.reply {
            self.measured_time.0 += samples.iter().map(|sample| sample.time.0).sum::<u64>();
        }
    }
}

impl Measure for Pool {
    type Error = Error;

    fn measure(
        &mut self,
        requests: &[Request],
        receive: &mut dyn FnMut(usize, Response),
    ) -> Result<()> {
        self.run_requests(requests, &mut |index, output| receive(index, output.response))
    }
}
