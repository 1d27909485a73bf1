//! Attributes a benchmark's time to wasm and to each host function.

use crate::{benchmarking::Session, error::Result};
use weighbridge_engine::Trace;
use weighbridge_model::{Benchmark, Nanos};
use weighbridge_results::Fitted;

/// The last repeat is traced, when the runtime's memory is mapped as it is for the timed samples.
const REPEAT_COUNT: u32 = 3;
/// The fastest of this many traces is used, because it has the least contention.
const TRACE_COUNT: usize = 5;

/// The time of one benchmark with every component at its maximum.
#[derive(Clone, Debug)]
pub struct TimeBreakdown {
    /// The benchmark that was traced.
    pub benchmark: Benchmark,
    /// The point estimate of the untraced samples.
    pub measured_time: Nanos,
    /// `measured_time` minus the time of all host functions, or zero if that is negative.
    pub wasm_time: Nanos,
    /// The instruction count, and the calls and the time of each host function.
    pub trace: Trace,
}

impl TimeBreakdown {
    /// Returns the sum of `wasm_time` and the time of all host functions.
    pub fn compute_total_time(&self) -> Nanos {
        Nanos(self.wasm_time.0 + sum_host_time_ns(&self.trace))
    }
}

/// Omits the benchmarks that have no time at their maximum point.
pub fn trace_breakdowns(session: &Session, fitted: &[Fitted]) -> Result<Vec<TimeBreakdown>> {
    let timed = fitted.iter().filter_map(|fitted| {
        let benchmark = &fitted.entry.measurement.benchmark;
        let estimate =
            fitted.fit.as_ref()?.times.iter().find(|it| it.point == benchmark.get_max_point())?;
        Some((benchmark.clone(), Nanos(estimate.time.0 / 1_000)))
    });
    let (benchmarks, times): (Vec<Benchmark>, Vec<Nanos>) = timed.unzip();
    let get_points = |benchmark: &Benchmark| vec![benchmark.get_max_point(); TRACE_COUNT];
    let traces = session.trace_benchmarks(&benchmarks, get_points, REPEAT_COUNT)?;
    let fastest_traces = traces.chunks(TRACE_COUNT).filter_map(|chunk| {
        chunk.iter().map(|(_, trace)| trace).min_by_key(|trace| sum_host_time_ns(trace))
    });
    let rows = benchmarks.into_iter().zip(times).zip(fastest_traces);
    let breakdowns = rows.map(|((benchmark, measured_time), trace)| TimeBreakdown {
        benchmark,
        measured_time,
        wasm_time: Nanos(measured_time.0.saturating_sub(sum_host_time_ns(trace))),
        trace: trace.clone(),
    });
    Ok(breakdowns.collect())
}

fn sum_host_time_ns(trace: &Trace) -> u64 {
    trace.host.values().map(|host| host.time.0).sum()
}
