//! Matches the names in a config or an option against pallets and benchmarks.

use crate::error::{Result, SelectionError};
use weighbridge_model::{Benchmark, BenchmarkId};

/// Compares names, ignoring spaces and treating hyphens as underscores, as in crate names.
pub fn is_same_name(left: &str, right: &str) -> bool {
    let normalize = |name: &str| name.trim().replace(' ', "").replace('-', "_");
    normalize(left) == normalize(right)
}

/// Returns a message suffix that suggests the candidate closest to `name`; empty without candidates.
pub fn format_suggestion<'a>(name: &str, candidates: impl Iterator<Item = &'a str>) -> String {
    let name = name.to_lowercase();
    let compute_distance = |candidate: &&str| {
        (!candidate.ends_with(&name), strsim::damerau_levenshtein(candidate, &name))
    };
    let closest = candidates.min_by_key(compute_distance);
    closest.map(|candidate| format!("; did you mean `{candidate}`?")).unwrap_or_default()
}

/// Returns the path and the instance name of a benchmark's pallet.
pub fn list_pallet_names(id: &BenchmarkId) -> [String; 2] {
    [id.pallet.clone(), id.instance.clone()]
}

fn list_benchmark_names(id: &BenchmarkId) -> impl Iterator<Item = String> {
    list_pallet_names(id).into_iter().flat_map(|pallet| [format!("{pallet}::{}", id.name), pallet])
}

/// Whether one of `names` is the benchmark's pallet, its instance, or either with `::name`.
pub fn matches_any_name(names: &[String], id: &BenchmarkId) -> bool {
    names.iter().any(|name| list_benchmark_names(id).any(|known| is_same_name(name, &known)))
}

/// Fails if one of `names` matches none of `benchmarks`.
pub fn check_all_known(names: &[String], benchmarks: &[Benchmark]) -> Result<()> {
    let known_names: Vec<String> =
        benchmarks.iter().flat_map(|benchmark| list_benchmark_names(&benchmark.id)).collect();
    names.iter().try_for_each(|name| check_known("pallet or benchmark", name, &known_names))
}

/// Fails if `name` is not among `known_names`. `kind` is the noun for the error message.
pub fn check_known(kind: &'static str, name: &str, known_names: &[String]) -> Result<()> {
    if known_names.iter().any(|known| is_same_name(name, known)) {
        return Ok(());
    }
    let suggestion = format_suggestion(name, known_names.iter().map(String::as_str));
    Err(SelectionError::UnknownName { kind, name: name.into(), suggestion }.into())
}
