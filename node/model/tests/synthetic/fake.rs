//! A deterministic fake of the engine, with a simulated clock.

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use weighbridge_model::*;

const PROBE_NS: f64 = 5_000.0;
const PREFIX: [u8; 32] = [7; 32];

/// The cost of a synthetic benchmark at a point.
#[derive(Clone, Copy)]
pub struct Cost {
    pub nanos: f64,
    pub reads: u32,
    pub writes: u32,
}

impl Cost {
    pub fn from_time(nanos: f64) -> Self {
        Self { nanos, reads: 0, writes: 0 }
    }

    pub fn from_storage(reads: u32, writes: u32) -> Self {
        Self { nanos: 20_000.0, reads, writes }
    }
}

/// The timing noise of the simulated machine.
#[derive(Clone, Copy, Default)]
pub struct Noise {
    /// Maximum relative deviation of each sample.
    pub jitter: f64,
    /// Fraction of samples that take three times as long, undetected by the contention probe.
    pub outliers: f64,
    /// Fraction of the time under contention, which slows everything by 50%.
    pub contended: f64,
    /// Relative amplitude of a slow oscillation in the machine's speed.
    pub drift: f64,
}

pub const CLOUD_NOISE: Noise = Noise { jitter: 0.02, outliers: 0.03, contended: 0.4, drift: 0.02 };

type Behaviour<'a> = Box<dyn Fn(&Request) -> Result<Cost, Reply> + 'a>;

pub struct FakeEngine<'a> {
    behaviour: Behaviour<'a>,
    pub noise: Noise,
    /// The set-up time before each sample.
    pub set_up_ns: f64,
    /// The number of requests after which it fails, simulating a killed process.
    pub max_requests: usize,
    pub requests: Vec<Request>,
    rng: ChaCha8Rng,
    clock: f64,
    /// The end time of the current period, and whether that period is contended.
    contention: (f64, bool),
}

impl<'a> FakeEngine<'a> {
    pub fn new(seed: u64, cost: impl Fn(&[u32]) -> Cost + 'a) -> Self {
        Self::from_behaviour(seed, move |request| Ok(cost(&request.point)))
    }

    pub fn from_behaviour(
        seed: u64,
        behaviour: impl Fn(&Request) -> Result<Cost, Reply> + 'a,
    ) -> Self {
        Self {
            behaviour: Box::new(behaviour),
            noise: CLOUD_NOISE,
            set_up_ns: 200_000.0,
            max_requests: usize::MAX,
            requests: Vec::new(),
            rng: ChaCha8Rng::seed_from_u64(seed),
            clock: 0.0,
            contention: (0.0, false),
        }
    }

    pub fn run_benchmark(&mut self, benchmark: &Benchmark, settings: &Settings) -> Measurement {
        let benchmarks = std::slice::from_ref(benchmark);
        run_benchmarks(benchmarks, &create_storage(), settings, self, &mut ()).unwrap().remove(0)
    }

    pub fn fit_benchmark(&mut self, benchmark: &Benchmark) -> Fit {
        fit_with_defaults(&self.run_benchmark(benchmark, &Settings::default()))
    }

    fn create_sample(&mut self, nanos: f64, first: bool) -> Sample {
        if self.clock >= self.contention.0 {
            let until = self.clock + self.rng.random_range(2e6..8e6);
            self.contention = (until, self.rng.random_bool(self.noise.contended));
        }
        let drift = 1.0 + self.noise.drift * (self.clock / 5e7).sin();
        let speed = drift * if self.contention.1 { 1.5 } else { 1.0 };
        let outlier = if self.rng.random_bool(self.noise.outliers) { 3.0 } else { 1.0 };
        let mut jitter = || 1.0 + self.noise.jitter * self.rng.random_range(-1.0..1.0);
        let page_faults = if first { 30_000.0 } else { 0.0 };
        let time = (nanos * outlier + page_faults) * speed * jitter();
        let probe = Nanos((PROBE_NS * speed * jitter()) as u64);
        self.clock += self.set_up_ns + time;
        Sample { time: Nanos(time as u64), probe, first }
    }

    fn run_request(&mut self, request: &Request) -> Reply {
        match (self.behaviour)(request) {
            Ok(cost) => Reply::Measured {
                samples: (0..request.repeats)
                    .map(|i| self.create_sample(cost.nanos, i == 0))
                    .collect(),
                // A verification reads more, as real ones do.
                counts: request.count.then(|| {
                    create_counts(Cost { reads: cost.reads + u32::from(request.verify), ..cost })
                }),
            },
            Err(reply) => reply,
        }
    }
}

impl Measure for FakeEngine<'_> {
    type Error = &'static str;

    fn measure(
        &mut self,
        requests: &[Request],
        receive: &mut dyn FnMut(usize, Response),
    ) -> Result<(), Self::Error> {
        let mut timed_out = None;
        for (index, request) in requests.iter().enumerate() {
            if self.requests.len() >= self.max_requests {
                return Err("killed");
            }
            self.requests.push(request.clone());
            let start = self.clock;
            let reply = timed_out.clone().unwrap_or_else(|| self.run_request(request));
            if matches!(reply, Reply::Failed { kind: FailureKind::Timeout, .. }) {
                timed_out = Some(reply.clone());
            }
            receive(index, Response { reply, elapsed: Nanos((self.clock - start) as u64) });
        }
        Ok(())
    }
}

/// Reads of one map. At most 300 keys are listed, which keeps the tests fast.
pub fn create_counts(cost: Cost) -> Counts {
    let access = |index: u32| KeyAccess {
        key: [&PREFIX[..], &index.to_be_bytes()].concat(),
        read: true,
        value_len: Some(80),
        ..KeyAccess::default()
    };
    let keys: Vec<_> = (0..cost.reads.min(300)).map(access).collect();
    let proof_size = 90 * keys.len() as u32;
    Counts { reads: cost.reads, writes: cost.writes, proof_size, keys, ..Counts::default() }
}

/// The map that every synthetic benchmark reads, and one that none reads.
pub fn create_storage() -> Vec<StorageItem> {
    let item = |name: &str, prefix: [u8; 32]| StorageItem {
        pallet: "Fake".into(),
        name: name.into(),
        prefix: prefix.into(),
        max_values: None,
        max_size: Some(128),
    };
    vec![item("Untouched", [6; 32]), item("Map", PREFIX)]
}

/// A benchmark with one component for each of `ranges`, named `n`, `m` and `k`.
pub fn create_benchmark(ranges: &[(u32, u32)]) -> Benchmark {
    let component = |(name, &(low, high)): (&str, _)| Component { name: name.into(), low, high };
    Benchmark {
        id: BenchmarkId { pallet: "fake".into(), instance: "Fake".into(), name: "call".into() },
        components: ["n", "m", "k"].into_iter().zip(ranges).map(component).collect(),
        pov_rules: Vec::new(),
    }
}

pub fn create_exact_settings(steps: u32, repeat: u32) -> Settings {
    let sampling = Sampling::Exact { steps, repeat, min_duration: Nanos(0) };
    Settings { sampling, ..Settings::default() }
}

pub fn fit_with_defaults(measurement: &Measurement) -> Fit {
    fit_measurement(measurement, &FitSettings::default()).unwrap()
}

pub fn expect_points(measurement: &Measurement) -> &[PointResult] {
    match &measurement.outcome {
        Outcome::Measured(points) => points,
        other => panic!("not measured: {other:?}"),
    }
}

/// Every integer point of a benchmark's ranges.
pub fn list_grid_points(benchmark: &Benchmark) -> Vec<Point> {
    benchmark.components.iter().fold(vec![Vec::new()], |points, component| {
        let extend = |point: Point| {
            (component.low..=component.high).map(move |value| [&point[..], &[value]].concat())
        };
        points.into_iter().flat_map(extend).collect()
    })
}

pub fn create_line(base: u64, slopes: &[(&str, u64)]) -> Linear {
    Linear { base, slopes: slopes.iter().map(|(name, slope)| (name.to_string(), *slope)).collect() }
}

/// The shape in the non-linearity warning of `fit` for `expected_metric`, if any.
pub fn find_shape(fit: &Fit, expected_metric: Metric) -> Option<Shape> {
    fit.warnings.iter().find_map(|warning| match warning {
        Warning::NotLinear { metric, shape, .. } if *metric == expected_metric => {
            Some(shape.clone())
        }
        _ => None,
    })
}

/// Runs `property` with 12 seeds, each with its own random number generator.
pub fn run_with_seeds(property: impl Fn(u64, &mut ChaCha8Rng)) {
    (0..12).for_each(|seed| property(seed, &mut ChaCha8Rng::seed_from_u64(seed)));
}
