//! Validates names from a runtime before they are used in paths and Rust code.

use crate::Error;
use inflector::cases::snakecase::to_snake_case;
use std::fmt;
use weighbridge_model::{Benchmark, BenchmarkId};
use weighbridge_support::to_single_line;

/// One instance of a pallet, which corresponds to one weight file.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct PalletId {
    /// The pallet's path, such as `pallet_balances`.
    pub pallet: String,
    /// Its name in the runtime, such as `Balances`.
    pub instance: String,
}

impl PalletId {
    /// The pallet instance of the benchmark `id`.
    pub fn from_benchmark_id(id: &BenchmarkId) -> Self {
        Self { pallet: id.pallet.clone(), instance: id.instance.clone() }
    }

    /// The distinct pallet instances of `ids`, in order of first appearance.
    pub fn collect_distinct<'a>(ids: impl IntoIterator<Item = &'a BenchmarkId>) -> Vec<Self> {
        let mut all: Vec<Self> = Vec::new();
        for id in ids {
            if !all.iter().any(|pallet| pallet.contains_benchmark(id)) {
                all.push(Self::from_benchmark_id(id));
            }
        }
        all
    }

    /// Whether the benchmark `id` belongs to this instance.
    pub fn contains_benchmark(&self, id: &BenchmarkId) -> bool {
        self.pallet == id.pallet && self.instance == id.instance
    }

    /// The pallet's path without the spaces that older runtimes put around `::`.
    pub fn get_path(&self) -> String {
        self.pallet.replace(' ', "")
    }

    /// Whether `all` has another instance of its pallet.
    pub fn has_sibling(&self, all: &[Self]) -> bool {
        all.iter().any(|other| other.pallet == self.pallet && other.instance != self.instance)
    }

    /// The file name that frame-omni-bencher uses. It contains no path separator.
    pub fn get_file_name(&self, all: &[Self]) -> String {
        let mut stem = self.get_path().replace("::", "_");
        if self.has_sibling(all) {
            stem = format!("{stem}_{}", to_snake_case(&self.instance));
        }
        format!("{}.rs", stem.replace(|c: char| !c.is_alphanumeric(), "_"))
    }
}

impl fmt::Display for PalletId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} ({})", to_single_line(&self.pallet), to_single_line(&self.instance))
    }
}

/// Fails unless each name that a template writes as code is a Rust identifier or path.
pub(crate) fn check_names(benchmark: &Benchmark) -> Result<(), Error> {
    let reject = |kind, name: &str| Err(Error::Name { kind, name: name.into() });
    let id = &benchmark.id;
    if !is_path(&PalletId::from_benchmark_id(id).get_path()) {
        return reject("pallet", &id.pallet);
    }
    if !is_identifier(&id.name) {
        return reject("benchmark", &id.name);
    }
    match benchmark.components.iter().find(|component| !is_identifier(&component.name)) {
        Some(component) => reject("component", &component.name),
        None => Ok(()),
    }
}

/// Accepts generic arguments, as in `pallet::<Instance1>`.
fn is_path(path: &str) -> bool {
    // The limit of a file name's length, which also bounds the parser's recursion.
    path.len() <= 255
        && path.chars().all(|c| c.is_alphanumeric() || "_#:<>,".contains(c))
        && syn::parse_str::<syn::Path>(&format!("{path}::WeightInfo")).is_ok()
}

/// Whether `name` is exactly one Rust identifier.
pub fn is_identifier(name: &str) -> bool {
    // `syn` alone would accept an adjacent comment, and recurse into brackets.
    name.chars().all(|c| c.is_alphanumeric() || "_#".contains(c))
        && syn::parse_str::<syn::Ident>(name).is_ok()
}
