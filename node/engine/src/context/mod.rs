//! The data that the host functions and the state backend of a worker share.
//!
//! Host functions get the [`Context`] from an externalities extension. Extensions must be `Send`,
//! hence the atomics and mutexes; only one thread uses them.

mod logs;
mod phase;
mod reuse;

pub use logs::{RuntimeLog, parse_log_filter};
pub use phase::{Phase, PhaseTracker};
pub use reuse::CacheKey;

use crate::{CoveredKeys, JobError, RunOptions, sync::lock, trace::TraceRecorder};
use reuse::ResultCache;
use sp_externalities::{Externalities, ExternalitiesExt};
use std::sync::{
    Arc, Mutex,
    atomic::{AtomicBool, AtomicU64},
};

sp_externalities::decl_extension! {
    /// Passes the context to host functions.
    pub struct ContextExt(Arc<Context>);
}

/// The default reuses nothing, prints nothing and exempts no key.
#[derive(Default)]
pub struct Context {
    pub phase: PhaseTracker,
    pub log: RuntimeLog,
    /// Present if the runtime is instrumented.
    pub trace: Option<Mutex<TraceRecorder>>,
    pub covered_keys: CoveredKeys,
    /// The number of keys generated without a seed in the current repeat.
    pub unseeded_key_count: AtomicU64,
    /// The runtime encodes whitelist entries without a child trie.
    pub has_main_trie_whitelist: AtomicBool,
    /// Present if set-ups may reuse results.
    results: Option<Mutex<ResultCache>>,
}

impl Context {
    /// `traced_imports` are the import names of an instrumented runtime.
    pub fn new(options: RunOptions, traced_imports: Option<Vec<String>>) -> Result<Self, JobError> {
        Ok(Self {
            log: RuntimeLog::new(options.runtime_log.as_deref().map(parse_log_filter).transpose()?),
            trace: traced_imports.map(|imports| TraceRecorder::new(imports).into()),
            covered_keys: options.covered_keys,
            results: options.reuse.then(Mutex::default),
            ..Self::default()
        })
    }

    /// The context of the running call, for a host function that does not borrow the externalities.
    /// `None` in the nested call that reads the version of the code passed to `set_code`.
    pub fn get_current() -> Option<Arc<Self>> {
        sp_externalities::with_externalities(Self::from_externalities)?
    }

    pub fn from_externalities(mut externalities: &mut dyn Externalities) -> Option<Arc<Self>> {
        externalities.extension::<ContextExt>().map(|extension| extension.0.clone())
    }

    /// Whether results may be reused now. They never are in a timed part.
    pub fn is_reuse_allowed(&self) -> bool {
        self.results.is_some() && self.phase.get_phase() != Phase::Timed
    }

    /// The result of `compute`, from an earlier call with the same key if reuse is allowed.
    pub fn get_or_compute<T: Clone + Send + 'static>(
        &self,
        create_key: impl FnOnce() -> CacheKey,
        compute: impl FnOnce() -> T,
    ) -> T {
        self.get_or_compute_sized(create_key, compute, size_of_val)
    }

    /// [`Self::get_or_compute`] for a result that owns `get_size` bytes.
    pub fn get_or_compute_sized<T: Clone + Send + 'static>(
        &self,
        create_key: impl FnOnce() -> CacheKey,
        compute: impl FnOnce() -> T,
        get_size: impl FnOnce(&T) -> usize,
    ) -> T {
        let Some(results) = self.results.as_ref().filter(|_| self.is_reuse_allowed()) else {
            return compute();
        };
        let key = create_key();
        let cached = lock(results).get(key);
        cached.unwrap_or_else(|| {
            let result = compute();
            lock(results).insert(key, result.clone(), get_size(&result));
            result
        })
    }
}

#[cfg(test)]
impl Context {
    pub fn with_reuse() -> Self {
        Self { results: Some(Mutex::default()), ..Self::default() }
    }
}

#[cfg(test)]
mod tests {
    use super::{reuse::CAPACITY_BYTES, *};

    fn get_result(context: &Context, input: &[u8], computed: u32, size: usize) -> u32 {
        context.get_or_compute_sized(|| CacheKey::new("test").with(input), || computed, |_| size)
    }

    #[test]
    fn a_timed_part_never_reuses() {
        let context = Context::with_reuse();
        let results = [(b"a", 1), (b"a", 2), (b"b", 3)]
            .map(|(input, computed)| get_result(&context, input, computed, 0));
        assert_eq!(results, [1, 1, 3]);
        context.phase.set_phase(Phase::Timed);
        assert_eq!(get_result(&context, b"a", 4, 0), 4);
    }

    #[test]
    fn the_least_recently_used_result_is_evicted() {
        let context = Context::with_reuse();
        get_result(&context, b"old", 1, CAPACITY_BYTES / 2);
        get_result(&context, b"new", 2, CAPACITY_BYTES / 2);
        assert_eq!(get_result(&context, b"new", 3, 0), 2);
        assert_eq!(get_result(&context, b"old", 4, 0), 4);
    }
}
