//! Runs the pallet benchmarks of a loaded runtime.

mod observer;

use crate::{
    context::Context,
    error::Result,
    provenance::{attach_runtime, create_provenance},
    runtime::{RuntimeOptions, build_genesis},
    selection::Selection,
    workers::WorkerOptions,
};
use observer::ProgressObserver;
use std::collections::BTreeMap;
use weighbridge_engine::{Catalog, Genesis, Pool, Runtime, Totals, Trace};
use weighbridge_machine::{Host, Profile};
use weighbridge_model::{
    Benchmark, Checkpoint, FailureKind, Fingerprint, Measurement, Point, Reply, Request, Sampling,
    Settings, StateVersion, StorageItem, Work,
};
use weighbridge_results::Provenance;

/// Stored instead of the storage digest at a point that the benchmark rejects.
const REJECTED_POINT_DIGEST: &str = "rejected";

/// A runtime with its genesis and its benchmarks, on this host.
pub struct Session {
    /// The compiled runtime.
    pub runtime: Runtime,
    /// The host that measures.
    pub host: Host,
    /// The state that every benchmark starts from.
    pub genesis: Genesis,
    catalogue: Catalog,
    workers: WorkerOptions,
    chain: Option<String>,
    context: Context,
}

impl Session {
    /// Loads the runtime, builds its genesis and lists its benchmarks.
    pub fn open(
        options: &RuntimeOptions,
        workers: &WorkerOptions,
        context: &Context,
    ) -> Result<Self> {
        Self::open_validated(options, workers, |_| Ok(()), context)
    }

    /// Calls `validate_runtime` before building genesis, which can take minutes.
    pub(crate) fn open_validated(
        options: &RuntimeOptions,
        workers: &WorkerOptions,
        validate_runtime: impl FnOnce(&Runtime) -> Result<()>,
        context: &Context,
    ) -> Result<Self> {
        let timeout = options.timeout.or(workers.get_timeout());
        let (runtime, source) = RuntimeOptions { timeout, ..options.clone() }.load(context)?;
        validate_runtime(&runtime)?;
        let genesis = build_genesis(&runtime, &source, context)?;
        Ok(Self {
            catalogue: Catalog::load(&runtime, &genesis)?,
            runtime,
            host: Host::detect(),
            genesis,
            workers: workers.clone(),
            chain: options.chain.clone(),
            context: context.clone(),
        })
    }

    /// Returns the benchmarks of `selection`, with its component ranges.
    pub fn select_benchmarks(&self, selection: &Selection) -> Result<Vec<Benchmark>> {
        selection.prepare_benchmarks(&self.catalogue, &self.context)
    }

    /// Returns the storage items that the runtime declares.
    pub fn get_storage_items(&self) -> &[StorageItem] {
        &self.catalogue.storage
    }

    /// Returns the version of the runtime's trie layout.
    pub fn get_state_version(&self) -> StateVersion {
        self.runtime.get_version().system_version.into()
    }

    /// Measures `benchmarks`, resuming from `checkpoints`. Calls `save_checkpoints` at most once
    /// per second.
    pub fn measure_benchmarks(
        &self,
        benchmarks: &[Benchmark],
        checkpoints: Vec<Checkpoint>,
        settings: &Settings,
        save_checkpoints: Option<&mut dyn FnMut(Vec<Checkpoint>)>,
    ) -> Result<(Vec<Measurement>, Totals)> {
        let mut pool = self.create_pool(benchmarks)?;
        self.context.report_status(format_args!("Measuring {} benchmarks", benchmarks.len()));
        let mut observer = ProgressObserver::new(save_checkpoints, &self.context);
        let measurements = weighbridge_model::resume_benchmarks(
            benchmarks,
            checkpoints,
            self.get_storage_items(),
            &Settings { state_version: self.get_state_version(), ..settings.clone() },
            &mut pool,
            &mut observer,
        )?;
        Ok((measurements, pool.get_totals()))
    }

    /// Returns the runtime's current fingerprint at the points of each measurement, or `None` for
    /// a benchmark that fails.
    pub fn compute_fingerprints(
        &self,
        measurements: &[&Measurement],
    ) -> Result<Vec<Option<Fingerprint>>> {
        if measurements.is_empty() {
            return Ok(Vec::new());
        }
        let benchmarks: Vec<_> = measurements.iter().map(|it| it.benchmark.clone()).collect();
        let points: BTreeMap<_, _> = (measurements.iter())
            .map(|it| (&it.benchmark.id, Fingerprint::list_required_points(it)))
            .collect();
        let get_points = |benchmark: &Benchmark| points[&benchmark.id].clone();
        let mut traces = self.trace_benchmarks(&benchmarks, get_points, 1)?.into_iter();
        let compute_fingerprint = |benchmark: &Benchmark| {
            let traced_points = get_points(benchmark).into_iter().zip(&mut traces);
            let work = traced_points.map(|(point, (reply, trace))| match reply {
                Reply::Failed { kind: FailureKind::Error | FailureKind::Trap, .. }
                    if Fingerprint::allows_rejection(benchmark, &point) =>
                {
                    Some(Work {
                        point,
                        storage: REJECTED_POINT_DIGEST.into(),
                        ..Default::default()
                    })
                }
                _ => trace.compute_work(point, &reply, self.get_state_version()),
            });
            // Collected first, so that all traces of a failing benchmark are consumed.
            work.collect::<Vec<_>>().into_iter().collect::<Option<_>>().map(Fingerprint)
        };
        Ok(benchmarks.iter().map(compute_fingerprint).collect())
    }

    /// Runs each benchmark `repeats` times at each of its points, and traces the last repeat.
    pub(crate) fn trace_benchmarks(
        &self,
        benchmarks: &[Benchmark],
        get_points: impl Fn(&Benchmark) -> Vec<Point>,
        repeats: u32,
    ) -> Result<Vec<(Reply, Trace)>> {
        let requests = benchmarks.iter().flat_map(|benchmark| {
            get_points(benchmark).into_iter().map(|point| Request {
                benchmark: benchmark.id.clone(),
                point,
                verify: false,
                count: true,
                repeats,
            })
        });
        let benchmark_count = benchmarks.len();
        self.context
            .report_status(format_args!("Counting the work of {benchmark_count} benchmarks"));
        Ok(self
            .create_pool(benchmarks)?
            .trace_requests(&self.runtime, &requests.collect::<Vec<_>>())?)
    }

    /// Sets every field except `low`, `high`, `analysis` and `fit`, which the workflow sets.
    pub fn create_provenance(&self, settings: &Settings, profile: Option<&Profile>) -> Provenance {
        let exact_sampling = match settings.sampling {
            Sampling::Exact { steps, repeat, min_duration, .. } => {
                Some((steps, repeat, min_duration))
            }
            Sampling::Adaptive => None,
        };
        let provenance = create_provenance(&self.host, profile, &self.context);
        Provenance {
            chain: self.chain.clone(),
            steps: exact_sampling.map(|(steps, ..)| steps),
            repeat: exact_sampling.map(|(_, repeat, _)| repeat),
            min_duration: exact_sampling.map(|(.., duration)| duration.0 / 1_000_000_000),
            verified: settings.verify,
            ..attach_runtime(provenance, &self.runtime, !self.workers.disable_proof_recording)
        }
    }

    fn create_pool(&self, benchmarks: &[Benchmark]) -> Result<Pool> {
        let Self { runtime, host, genesis, context, .. } = self;
        let options = self.workers.build_pool_options(host, runtime, genesis, context)?;
        Ok(Pool::new(runtime, genesis, benchmarks, options)?)
    }
}
