//! Reuses valid stored results, resumes from checkpoints, and measures the remaining benchmarks.

use super::{
    collected::CollectedResults,
    constants::PendingConstants,
    contention::ContentionPolicy,
    serialization::{list_conditions, serialize_progress_key},
    staleness::find_staleness,
    target::Target,
};
use crate::{
    checkpoints::CheckpointStore, context::Context, error::Result, provenance::announce_run,
};
use weighbridge_machine::Record;
use weighbridge_model::{Benchmark, Checkpoint, Measurement, Outcome, Settings};
use weighbridge_results::{Entry, Provenance};
use weighbridge_support::to_single_line;

/// With more pending benchmarks than this, their reasons are not listed.
const MAX_LISTED_REASONS: usize = 20;

/// Why a benchmark is measured.
enum Reason<'a> {
    /// The new measurement replaces any stored one.
    Changed(String),
    /// This stored entry is still valid, and is replaced only by a better measurement.
    Contended(&'a Entry),
}

pub struct Measurer<'a> {
    pub target: &'a Target,
    pub settings: Settings,
    pub run: Provenance,
    pub force: bool,
    pub saves_checkpoints: bool,
    /// False for every shard but the first.
    pub measures_constants: bool,
    pub context: &'a Context,
}

impl Measurer<'_> {
    pub fn create_checkpoint_store(&self) -> Result<CheckpointStore> {
        let project = self.target.get_project();
        let key =
            serialize_progress_key(&self.run, &project.compute_genesis_digest()?, &self.settings);
        Ok(CheckpointStore::new(project.get_results_directory().join("progress"), key))
    }

    /// An entry for each of `benchmarks`, in no particular order, and a record of this machine.
    pub fn collect_results(&self, benchmarks: &[Benchmark]) -> Result<CollectedResults> {
        announce_run(&self.run, self.context);
        let pending = self
            .measures_constants
            .then(|| PendingConstants::new(self.target, &self.run, self.force));
        let pending = pending.transpose()?;
        let entries = self.collect_entries(benchmarks)?;
        let constants =
            pending.map(|it| it.measure_constants(self.context)).transpose()?.unwrap_or_default();
        let host = self.target.loaded.session.host.clone();
        let record =
            Record::with_listings(host, &self.target.get_project().get_results_directory());
        Ok(CollectedResults { entries, run: self.run.clone(), record, constants })
    }

    fn collect_entries(&self, benchmarks: &[Benchmark]) -> Result<Vec<Entry>> {
        let mut store = self.create_checkpoint_store()?;
        let checkpoints: Vec<Checkpoint> =
            benchmarks.iter().filter_map(|benchmark| store.load_checkpoint(benchmark)).collect();
        let contention = self.create_contention_policy();
        let mut entries = Vec::new();
        let mut pending = Vec::new();
        for (benchmark, change) in benchmarks.iter().zip(self.find_changes(benchmarks)?) {
            let is_resumed = checkpoints.iter().any(|it| it.measurement.benchmark == *benchmark);
            let reason = match (change, self.target.stored.get(&benchmark.id)) {
                (Some(change), _) => Reason::Changed(change),
                (_, Some(stored)) if contention.is_contended(&stored.measurement) => {
                    Reason::Contended(stored)
                }
                _ if is_resumed => Reason::Changed("resumed".into()),
                (_, stored) => {
                    entries.extend(stored.cloned());
                    continue;
                }
            };
            pending.push((benchmark, reason));
        }
        self.announce_pending(entries.len(), checkpoints.len(), &pending);
        if pending.is_empty() {
            return Ok(entries);
        }

        let pending_benchmarks: Vec<Benchmark> =
            pending.iter().map(|(it, _)| (*it).clone()).collect();
        let measurements = self.measure_benchmarks(&pending_benchmarks, checkpoints, &mut store)?;
        let mut accepted = Vec::new();
        for ((_, reason), measurement) in pending.into_iter().zip(measurements) {
            let measurement = contention.apply_baseline(measurement);
            let Reason::Contended(stored) = reason else {
                accepted.push(measurement);
                continue;
            };
            match contention.select_improvement(&stored.measurement, measurement) {
                Some(improvement) => accepted.push(improvement),
                None => entries.push(stored.clone()),
            }
        }
        entries.extend(self.create_entries(accepted)?);
        Ok(entries)
    }

    /// For each of `benchmarks`, why its stored result cannot be kept; `None` if it can.
    fn find_changes(&self, benchmarks: &[Benchmark]) -> Result<Vec<Option<String>>> {
        let find_run_change = |benchmark: &Benchmark| {
            let condition = self.find_changed_condition(self.target.stored.get(&benchmark.id)?);
            let change = condition.map(|name| format!("the {name} differs"));
            change.or_else(|| self.force.then(|| "--force".into()))
        };
        let changes: Vec<_> = benchmarks.iter().map(find_run_change).collect();
        let undecided = benchmarks.iter().zip(&changes).filter(|(_, change)| change.is_none());
        let undecided: Vec<&Benchmark> = undecided.map(|(benchmark, _)| benchmark).collect();
        let mut staleness = find_staleness(self.target, &undecided)?.into_iter();
        let decide = |change: Option<_>| change.or_else(|| Some(staleness.next()??.to_string()));
        Ok(changes.into_iter().map(decide).collect())
    }

    fn find_changed_condition(&self, stored: &Entry) -> Option<&'static str> {
        let mut pairs =
            list_conditions(&stored.provenance).into_iter().zip(list_conditions(&self.run));
        pairs.find(|(old, new)| old != new).map(|((name, _), _)| name)
    }

    /// `--force` discards the stored baseline, which a machine that became slower cannot reach.
    fn create_contention_policy(&self) -> ContentionPolicy {
        let comparable = (self.target.stored.entries.iter())
            .filter(|entry| !self.force && self.find_changed_condition(entry).is_none());
        ContentionPolicy::new(comparable.map(|entry| &entry.measurement), self.settings.sampling)
    }

    fn measure_benchmarks(
        &self,
        benchmarks: &[Benchmark],
        checkpoints: Vec<Checkpoint>,
        store: &mut CheckpointStore,
    ) -> Result<Vec<Measurement>> {
        let mut save = |checkpoints| {
            if self.saves_checkpoints {
                store.save_or_warn(checkpoints, self.context);
            }
        };
        let session = &self.target.loaded.session;
        let (measurements, _) =
            session.measure_benchmarks(benchmarks, checkpoints, &self.settings, Some(&mut save))?;
        // Writing the weights can still fail.
        if self.saves_checkpoints
            && let Err(error) = store.save_finished(&measurements)
        {
            self.context
                .warn(format_args!("the measurements cannot be saved as progress: {error:#}"));
        }
        Ok(measurements)
    }

    /// Fingerprints are taken after measuring, which decides their points.
    fn create_entries(&self, measurements: Vec<Measurement>) -> Result<Vec<Entry>> {
        let (failed, succeeded): (Vec<_>, Vec<_>) =
            measurements.into_iter().partition(|it| matches!(it.outcome, Outcome::Failed(_)));
        let session = &self.target.loaded.session;
        let mut fingerprints =
            session.compute_fingerprints(&Vec::from_iter(&succeeded))?.into_iter();
        let create_entry = |measurement| Entry {
            measurement,
            fingerprint: fingerprints.next().flatten(),
            provenance: self.run.clone(),
        };
        Ok(succeeded.into_iter().chain(failed).map(create_entry).collect())
    }

    fn announce_pending(
        &self,
        reused_count: usize,
        resumed_count: usize,
        pending: &[(&Benchmark, Reason)],
    ) {
        let contended_count =
            pending.iter().filter(|it| matches!(it.1, Reason::Contended(_))).count();
        let mut summary = format!(
            "{}: {} unchanged, {} to measure",
            self.target.get_name(),
            reused_count + contended_count,
            pending.len() - contended_count
        );
        if contended_count > 0 {
            summary += &format!(", {contended_count} unchanged to measure again");
        }
        if resumed_count > 0 {
            summary += &format!(" ({resumed_count} resumed)");
        }
        self.context.report_status(summary);
        if pending.len() <= MAX_LISTED_REASONS {
            for (benchmark, reason) in pending {
                let reason = match reason {
                    Reason::Changed(change) => change,
                    Reason::Contended(_) => "its stored samples are contended or imprecise",
                };
                self.context.report_status(format_args!(
                    "  {}",
                    to_single_line(&format!("{}: {reason}", benchmark.id))
                ));
            }
        }
    }
}
