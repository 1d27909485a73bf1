//! Selects a runtime's benchmarks and their component ranges.

use crate::{
    context::Context,
    error::{Result, SelectionError},
    names::{check_known, format_suggestion, is_same_name},
};
use weighbridge_engine::Catalog;
use weighbridge_model::{Benchmark, BenchmarkId, StorageItem};

/// The default is every benchmark that is not `extra`.
#[derive(Clone, Debug, Default)]
pub struct Selection {
    /// Pallet names or a wildcard. Empty selects all.
    pub pallets: Vec<String>,
    /// Benchmark names or a wildcard. Empty selects all.
    pub extrinsic: Vec<String>,
    /// Pallets to exclude.
    pub exclude_pallets: Vec<String>,
    /// Benchmarks to exclude, as `PALLET::NAME`.
    pub exclude_extrinsics: Vec<String>,
    /// Includes the benchmarks that are marked `extra`.
    pub extra: bool,
    /// Overrides the minimum of each component, in declaration order.
    pub low: Vec<u32>,
    /// Overrides the maximum of each component, in declaration order.
    pub high: Vec<u32>,
    /// Accepts a `pov_mode` attribute that names storage which the runtime does not have.
    pub ignore_unknown_pov_mode: bool,
}

impl Selection {
    /// Returns the selected benchmarks, validated and with the ranges of `low` and `high`.
    pub(crate) fn prepare_benchmarks(
        &self,
        catalogue: &Catalog,
        context: &Context,
    ) -> Result<Vec<Benchmark>> {
        let prepare_benchmark = |benchmark: &Benchmark| {
            self.check_pov_rules(benchmark, &catalogue.storage)?;
            self.apply_ranges(benchmark.clone())
        };
        self.filter_benchmarks(catalogue, context)?.into_iter().map(prepare_benchmark).collect()
    }

    /// Returns the selected benchmarks with their declared ranges.
    pub(crate) fn filter_benchmarks<'a>(
        &self,
        catalogue: &'a Catalog,
        context: &Context,
    ) -> Result<Vec<&'a Benchmark>> {
        let declared = &catalogue.benchmarks;
        self.check_names(&declared.iter().map(|it| &it.benchmark.id).collect::<Vec<_>>(), context)?;
        let (selected, extra): (Vec<_>, Vec<_>) = declared
            .iter()
            .filter(|it| self.includes_benchmark(&it.benchmark.id))
            .partition(|it| self.extra || !it.extra);
        let is_only_extra = |name: &&String| {
            extra.iter().any(|it| it.benchmark.id.name == **name)
                && !selected.iter().any(|it| it.benchmark.id.name == **name)
        };
        if let Some(name) = self.extrinsic.iter().find(is_only_extra) {
            return Err(SelectionError::ExtraBenchmark { name: name.clone() }.into());
        }
        if selected.is_empty() {
            return Err(SelectionError::NoBenchmarkSelected { has_extra: !extra.is_empty() }.into());
        }
        Ok(selected.into_iter().map(|it| &it.benchmark).collect())
    }

    /// Whether `extrinsic` selects benchmarks by name, without a wildcard.
    pub fn has_benchmark_names(&self) -> bool {
        !matches_filter(&self.extrinsic, |_| false)
    }

    /// Whether it may omit some of a pallet's benchmarks that are not `extra`.
    pub fn is_partial(&self) -> bool {
        self.has_benchmark_names() || !self.exclude_extrinsics.is_empty()
    }

    fn includes_benchmark(&self, id: &BenchmarkId) -> bool {
        let is_excluded = |exclusion: &String| {
            let (pallet, name) = exclusion.trim().rsplit_once("::").unwrap_or_default();
            is_same_name(pallet, &id.pallet) && name == id.name
        };
        self.includes_pallet(id)
            && !self.exclude_pallets.iter().any(|pallet| is_same_name(pallet, &id.pallet))
            && matches_filter(&self.extrinsic, |name| name == id.name)
            && !self.exclude_extrinsics.iter().any(is_excluded)
    }

    fn includes_pallet(&self, id: &BenchmarkId) -> bool {
        matches_filter(&self.pallets, |pallet| is_same_name(pallet, &id.pallet))
    }

    fn check_names(&self, ids: &[&BenchmarkId], context: &Context) -> Result<()> {
        let known_pallets: Vec<String> = ids.iter().map(|id| id.pallet.clone()).collect();
        let check_pallet = |pallet| check_known("pallet", pallet, &known_pallets);
        list_explicit_names(&self.pallets).try_for_each(check_pallet)?;

        let known_names: Vec<&str> =
            ids.iter().filter(|id| self.includes_pallet(id)).map(|id| id.name.as_str()).collect();
        if let Some(name) =
            list_explicit_names(&self.extrinsic).find(|it| !known_names.contains(it))
        {
            let suggestion = format_suggestion(name, known_names.into_iter());
            return Err(SelectionError::UnknownBenchmark { name: name.into(), suggestion }.into());
        }

        let mut excluded_pallets: Vec<&str> = list_explicit_names(&self.exclude_pallets).collect();
        for exclusion in list_explicit_names(&self.exclude_extrinsics) {
            let (pallet, _) = exclusion
                .rsplit_once("::")
                .ok_or_else(|| SelectionError::InvalidExclusion { value: exclusion.into() })?;
            excluded_pallets.push(pallet);
        }
        // Only a warning, because scripts share one list of exclusions between runtimes.
        for error in excluded_pallets.into_iter().filter_map(|pallet| check_pallet(pallet).err()) {
            context.warn(error);
        }
        Ok(())
    }

    fn apply_ranges(&self, mut benchmark: Benchmark) -> Result<Benchmark> {
        for (index, component) in benchmark.components.iter_mut().enumerate() {
            component.low = self.low.get(index).copied().unwrap_or(component.low);
            component.high = self.high.get(index).copied().unwrap_or(component.high);
            if component.low > component.high {
                let error = SelectionError::InvalidRange {
                    low: component.low,
                    high: component.high,
                    component: component.name.clone(),
                    benchmark: benchmark.id,
                };
                return Err(error.into());
            }
        }
        Ok(benchmark)
    }

    fn check_pov_rules(&self, benchmark: &Benchmark, storage: &[StorageItem]) -> Result<()> {
        for rule in &benchmark.pov_rules {
            let matches_rule = |item: &StorageItem| {
                rule.pallet.as_ref().is_none_or(|pallet| *pallet == item.pallet)
                    && rule.storage.as_ref().is_none_or(|name| *name == item.name)
            };
            let segments: Vec<&str> =
                rule.pallet.iter().chain(&rule.storage).map(String::as_str).collect();
            let is_known = segments.is_empty() || storage.iter().any(matches_rule);
            if !is_known && !self.ignore_unknown_pov_mode {
                let (benchmark, storage) = (benchmark.id.clone(), segments.join("::"));
                return Err(SelectionError::UnknownPovStorage { benchmark, storage }.into());
            }
        }
        Ok(())
    }
}

fn is_wildcard(name: &str) -> bool {
    matches!(name.trim(), "*" | "all" | "")
}

fn list_explicit_names(filter: &[String]) -> impl Iterator<Item = &str> {
    filter.iter().map(|name| name.trim()).filter(|name| !is_wildcard(name))
}

fn matches_filter(filter: &[String], matches_name: impl Fn(&str) -> bool) -> bool {
    // An empty name is a wildcard only if it is the sole name, and not at the end of `a,b,`.
    let has_wildcard = filter.iter().any(|name| is_wildcard(name) && !name.trim().is_empty());
    has_wildcard
        || list_explicit_names(filter).next().is_none()
        || list_explicit_names(filter).any(matches_name)
}
