//! The variables that a template sees: frame-omni-bencher's, with the same types, and a few more.

use super::comments;
use crate::PalletId;
use serde::Serialize;
use serde_json::{Value, json};
use weighbridge_model::{Benchmark, BenchmarkId, Component, Fit, Formula, Linear};
use weighbridge_results::{Fitted, Provenance, RuntimeIdentity};
use weighbridge_support::to_single_line;

/// One file's variables.
#[derive(Serialize)]
pub(super) struct FileData {
    header: String,
    pallet: String,
    instance: String,
    date: String,
    args: Vec<String>,
    version: String,
    hostname: String,
    cpuname: String,
    cmd: Value,
    benchmarks: Vec<Value>,
    runtime: RuntimeIdentity,
    executor: String,
    build_profile: String,
    notes: Vec<String>,
}

impl FileData {
    /// The newest run among `fitted` provides the file's header; `notes` list the other runs.
    pub(super) fn new(pallet: &PalletId, fitted: &[&Fitted], header: &str) -> Self {
        let unknown = Provenance::default();
        let runs = fitted.iter().map(|fitted| &fitted.entry.provenance);
        let newest = runs.max_by_key(|run| &run.date).unwrap_or(&unknown);
        let to_function_data = |Fitted { entry, fit }: &Fitted| {
            let fit = fit.as_ref()?;
            Some(create_function_data(
                &entry.measurement.benchmark,
                fit,
                comments::format_function_comments(entry, fit),
            ))
        };
        Self {
            benchmarks: fitted.iter().copied().filter_map(to_function_data).collect(),
            notes: comments::format_file_notes(fitted, newest),
            ..Self::from_provenance(pallet, newest, header)
        }
    }

    /// Creates the variables with `coefficient` as every base and slope of `benchmarks`.
    pub(super) fn from_placeholders(
        pallet: &PalletId,
        benchmarks: &[&Benchmark],
        header: &str,
        coefficient: u64,
    ) -> Self {
        let texts = vec!["text".to_string(); coefficient as usize];
        let create_placeholder = |benchmark: &&Benchmark| {
            let slopes =
                benchmark.components.iter().map(|c| (c.name.clone(), coefficient)).collect();
            let line = Linear { base: coefficient, slopes };
            let (time, reads, writes) = (line.clone(), line.clone(), line.clone());
            let formula = Formula { time, reads, writes, proof: line.clone() };
            create_function_data(
                benchmark,
                &Fit { formula, measured_proof: line, ..Fit::default() },
                texts.clone(),
            )
        };
        Self {
            benchmarks: benchmarks.iter().map(create_placeholder).collect(),
            args: texts.clone(),
            notes: texts.clone(),
            ..Self::from_provenance(pallet, &Provenance::default(), header)
        }
    }

    fn from_provenance(pallet: &PalletId, run: &Provenance, header: &str) -> Self {
        let or_adaptive = |count: Option<u32>| count.map_or(json!("adaptive"), Value::from);
        let RuntimeIdentity { hash, name, version } = &run.runtime;
        Self {
            header: header.into(),
            pallet: pallet.get_path(),
            instance: to_single_line(&pallet.instance),
            date: to_single_line(run.get_day()),
            args: run.args.iter().map(|arg| to_single_line(arg)).collect(),
            version: to_single_line(&run.tool_version),
            hostname: to_single_line(&run.host_name),
            cpuname: to_single_line(&run.cpu),
            cmd: json!({
                "steps": or_adaptive(run.steps),
                "repeat": or_adaptive(run.repeat),
                "lowest_range_values": run.low,
                "highest_range_values": run.high,
                "wasm_execution": "Compiled",
                "chain": to_single_line(&format!("{:?}", run.chain)),
                // State is held in memory, with no database to cache.
                "db_cache": 0,
                "analysis_choice": to_single_line(run.analysis.as_deref().unwrap_or("Covering")),
                "worst_case_map_values": run.fit.proof.map_size,
                "additional_trie_layers": run.fit.proof.additional_trie_layers,
            }),
            benchmarks: Vec::new(),
            runtime: RuntimeIdentity {
                hash: to_single_line(hash),
                name: to_single_line(name),
                version: *version,
            },
            executor: to_single_line(&run.executor),
            build_profile: to_single_line(&run.build_profile),
            notes: Vec::new(),
        }
    }
}

/// One function's variables. Numbers are strings, because templates compare them with `"0"`.
fn create_function_data(benchmark: &Benchmark, fit: &Fit, comments: Vec<String>) -> Value {
    let Formula { time, reads, writes, proof } = &fit.formula;
    let slope = |line: &Linear, c: &Component| line.slopes.get(&c.name).copied().unwrap_or(0);
    let components = benchmark.components.iter();
    let terms = |line: &Linear, error: &Linear| -> Vec<Value> {
        let term = |c: &Component| {
            let (slope, error) = (slope(line, c).to_string(), slope(error, c).to_string());
            json!({ "name": c.name, "slope": slope, "error": error })
        };
        components.clone().filter(|c| slope(line, c) != 0).map(term).collect()
    };
    let argument = |c: &Component| {
        let is_used = [time, reads, writes, proof].iter().any(|line| slope(line, c) != 0);
        json!({ "name": c.name, "is_used": is_used })
    };
    let range = |c: &Component| json!({ "name": c.name, "min": c.low, "max": c.high });
    let exact = Linear::default();
    json!({
        "name": benchmark.id.name,
        "components": components.clone().map(argument).collect::<Vec<_>>(),
        "component_ranges": components.clone().map(range).collect::<Vec<_>>(),
        "base_weight": time.base.to_string(),
        "base_reads": reads.base.to_string(),
        "base_writes": writes.base.to_string(),
        "base_calculated_proof_size": proof.base.to_string(),
        "base_recorded_proof_size": fit.measured_proof.base.to_string(),
        "component_weight": terms(time, &fit.time_error),
        "component_reads": terms(reads, &exact),
        "component_writes": terms(writes, &exact),
        "component_calculated_proof_size": terms(proof, &exact),
        "component_recorded_proof_size": terms(&fit.measured_proof, &exact),
        "min_execution_time": fit.minimum_time.0.to_string(),
        "comments": comments,
    })
}

/// A benchmark for validating a template before any runtime is loaded.
pub(super) fn create_example_benchmark() -> Benchmark {
    let (pallet, instance) = ("pallet_example".into(), "Example".into());
    Benchmark {
        id: BenchmarkId { pallet, instance, name: "example".into() },
        components: vec![Component { name: "n".into(), low: 0, high: 1 }],
        pov_rules: Vec::new(),
    }
}
