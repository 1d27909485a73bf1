//! The benchmarks and storage items that a runtime declares.

use crate::{Error, Genesis, Result, Runtime};
use frame_benchmarking::{BenchmarkList, BenchmarkMetadata};
use frame_support::traits::StorageInfo;
use std::collections::BTreeSet;
use weighbridge_model::{Benchmark, BenchmarkId, Component, PovMode, PovRule, StorageItem};

/// The benchmarks and storage items of a runtime.
#[derive(Clone, Debug)]
pub struct Catalog {
    /// In the runtime's order.
    pub benchmarks: Vec<DeclaredBenchmark>,
    /// Every storage value and map.
    pub storage: Vec<StorageItem>,
}

/// A benchmark with its full ranges.
#[derive(Clone, Debug)]
pub struct DeclaredBenchmark {
    /// The benchmark.
    pub benchmark: Benchmark,
    /// It runs only with `--extra`.
    pub extra: bool,
}

impl Catalog {
    /// Queries the runtime. A component range may depend on the state.
    pub fn load(runtime: &Runtime, genesis: &Genesis) -> Result<Self> {
        runtime.get_benchmark_api_version()?;
        let (all, storage) = list_benchmarks(runtime, genesis, true)?;
        let default_ids: BTreeSet<BenchmarkId> = list_benchmarks(runtime, genesis, false)?
            .0
            .into_iter()
            .map(|benchmark| benchmark.id)
            .collect();
        let declare = |benchmark: Benchmark| DeclaredBenchmark {
            extra: !default_ids.contains(&benchmark.id),
            benchmark,
        };
        Ok(Self { benchmarks: all.into_iter().map(declare).collect(), storage })
    }
}

fn list_benchmarks(
    runtime: &Runtime,
    genesis: &Genesis,
    extra: bool,
) -> Result<(Vec<Benchmark>, Vec<StorageItem>)> {
    let (pallets, storage): (Vec<BenchmarkList>, Vec<StorageInfo>) = genesis
        .get_state()
        .call_runtime(runtime, "Benchmark_benchmark_metadata", extra)
        .map_err(|error| error.refine_job_error(Error::ListBenchmarks))?;
    let benchmarks = pallets
        .iter()
        .flat_map(|pallet| pallet.benchmarks.iter().map(move |it| convert_benchmark(pallet, it)))
        .collect::<Result<_>>()?;
    Ok((benchmarks, storage.into_iter().map(convert_storage_info).collect()))
}

fn convert_benchmark(pallet: &BenchmarkList, declared: &BenchmarkMetadata) -> Result<Benchmark> {
    let id = BenchmarkId {
        pallet: decode_name(&pallet.pallet),
        instance: decode_name(&pallet.instance),
        name: decode_name(&declared.name),
    };
    let components: Vec<Component> = declared
        .components
        .iter()
        .map(|&(name, low, high)| Component { name: name.to_string(), low, high })
        .collect();
    let names: BTreeSet<&String> = components.iter().map(|component| &component.name).collect();
    if names.len() != components.len() {
        return Err(Error::DuplicateComponent { benchmark: id });
    }
    let pov_rules = declared
        .pov_modes
        .iter()
        .map(|(item, mode)| parse_pov_rule(&id, &decode_name(item), &decode_name(mode)))
        .collect::<Result<_>>()?;
    Ok(Benchmark { id, components, pov_rules })
}

/// `item` is `ALL`, `Pallet` or `Pallet::Storage`, with any spaces that `stringify!` left in it.
fn parse_pov_rule(benchmark: &BenchmarkId, item: &str, mode: &str) -> Result<PovRule> {
    let mode = match mode {
        "MaxEncodedLen" => PovMode::MaxEncodedLen,
        "Measured" => PovMode::Measured,
        "Ignored" => PovMode::Ignored,
        _ => return Err(Error::InvalidPovMode { benchmark: benchmark.clone(), mode: mode.into() }),
    };
    let (pallet, storage) = item.split_once("::").unwrap_or((item, "ALL"));
    let parse_name =
        |name: &str| Some(name.trim()).filter(|name| *name != "ALL").map(str::to_owned);
    Ok(PovRule { pallet: parse_name(pallet), storage: parse_name(storage), mode })
}

fn convert_storage_info(info: StorageInfo) -> StorageItem {
    StorageItem {
        pallet: decode_name(&info.pallet_name),
        name: decode_name(&info.storage_name),
        prefix: info.prefix,
        max_values: info.max_values,
        max_size: info.max_size,
    }
}

fn decode_name(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into_owned()
}
