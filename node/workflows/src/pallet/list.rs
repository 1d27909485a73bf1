//! Lists benchmarks without measuring them.

use crate::{
    context::Context,
    error::{Error, Result},
    provenance::{announce_runtime, get_runtime_identity},
    runtime::{RuntimeOptions, build_genesis},
    selection::Selection,
};
use weighbridge_engine::{Catalog, Genesis, Runtime, StateSource};
use weighbridge_model::BenchmarkId;
use weighbridge_support::{Classify, ErrorKind};

/// Returns the IDs of the selected benchmarks. Builds genesis only if the runtime requires it.
pub fn list_benchmarks(
    options: &RuntimeOptions,
    selection: &Selection,
    context: &Context,
) -> Result<Vec<BenchmarkId>> {
    let (runtime, source) = options.load(context)?;
    announce_runtime(&get_runtime_identity(&runtime), context);
    let catalogue = match load_stateless_catalogue(&runtime)? {
        Some(catalogue) => catalogue,
        None => Catalog::load(&runtime, &build_genesis(&runtime, &source, context)?)?,
    };
    let benchmarks = selection.filter_benchmarks(&catalogue, context)?;
    Ok(benchmarks.into_iter().map(|benchmark| benchmark.id.clone()).collect())
}

/// Lists the benchmarks on an empty state: the names are correct, but the ranges may not be.
/// Returns `None` if the runtime cannot list them there.
pub(super) fn load_stateless_catalogue(runtime: &Runtime) -> Result<Option<Catalog>> {
    let genesis = Genesis::load_or_build(runtime, &StateSource::EMPTY);
    match genesis.and_then(|genesis| Catalog::load(runtime, &genesis)).map_err(Error::from) {
        Err(error) if error.get_kind() == ErrorKind::InvalidInput => Ok(None),
        result => result.map(Some),
    }
}
