//! Measures a state and renders a database's weight file.

use crate::{constants::ConstantOptions, context::Context, error::Result};
use serde_json::json;
use weighbridge_results::Provenance;
use weighbridge_storage::{DatabaseKind, Plan, Source, State, Timing};
use weighbridge_support::{format_with_commas, to_single_line};
use weighbridge_weight_files::constants::{ConstantsTemplate, Stats};

pub(super) const TEMPLATE: &str = include_str!("../../../../templates/storage.hbs");

/// The statistics of one database.
pub struct DatabaseSummary {
    /// The SDK's name for the database.
    pub database: &'static str,
    /// The number of the block that produced the state.
    pub block_number: u64,
    /// The number of keys that were read and written.
    pub sampled_key_count: u64,
    /// The number of keys that were sampled from. It is an estimate for a node's large state.
    pub state_key_count: u64,
    /// `warm` or `cold`.
    pub cache_mode: &'static str,
    /// The operations that were not skipped.
    pub operations: Vec<OperationSummary>,
}

/// The statistics of the reads or of the writes.
pub struct OperationSummary {
    /// `read` or `write`.
    pub name: &'static str,
    /// The weight of one operation.
    pub weight_ns: u64,
    /// The time of one operation, in nanoseconds.
    pub time: Stats,
}

/// One state to measure, on any database.
pub(super) struct Benchmark<'a> {
    pub source: Source,
    pub plan: Plan,
    pub skip_read: bool,
    pub skip_write: bool,
    pub options: &'a ConstantOptions,
    pub template: ConstantsTemplate,
    pub run: Provenance,
}

/// The timings on one database.
#[derive(Default)]
pub(super) struct Measurement {
    database: &'static str,
    block_number: u64,
    sampled_key_count: usize,
    state_key_count: u64,
    padding_key_count: u64,
    pub reads: Vec<Timing>,
    pub writes: Vec<Timing>,
}

impl Benchmark<'_> {
    /// Checks the resources and the template, before anything is measured.
    pub fn check_preconditions(&self, kinds: &[DatabaseKind]) -> Result<()> {
        for &kind in kinds {
            self.plan.check_state(kind, &self.source)?;
            self.render_file(&Measurement { database: kind.get_name(), ..Measurement::default() })?;
        }
        Ok(())
    }

    pub fn measure_database(&self, kind: DatabaseKind, context: &Context) -> Result<Measurement> {
        context.report_status(format_args!(
            "Measuring {} on {}",
            kind.get_name(),
            self.describe_state(0)
        ));
        let mut state = State::open(kind, &self.source, &self.plan)?;
        context.report_status(format_args!(
            "Filled a temporary database with {} in {:.2} s",
            self.describe_state(state.padding_key_count),
            state.fill_time.as_secs_f64()
        ));
        let sample = state.sample_keys(&self.plan)?;
        // Reads come first, so that writes cannot affect them.
        let reads = (!self.skip_read).then(|| state.time_reads(&sample, &self.plan)).transpose()?;
        let writes =
            (!self.skip_write).then(|| state.time_writes(&sample, &self.plan)).transpose()?;
        Ok(Measurement {
            database: kind.get_name(),
            block_number: state.block_number,
            sampled_key_count: sample.count_keys(),
            state_key_count: sample.population,
            padding_key_count: state.padding_key_count,
            reads: reads.unwrap_or_default(),
            writes: writes.unwrap_or_default(),
        })
    }

    fn describe_state(&self, padding_key_count: u64) -> String {
        let describe_accounts = |count| format!("{} generated accounts", format_with_commas(count));
        let origin = match self.source {
            Source::Generated(key_count) => describe_accounts(key_count),
            Source::Genesis(_) => {
                format!("the genesis of {}", to_single_line(&self.run.runtime.name))
            }
            Source::Node(_) => "a node's state".into(),
        };
        match padding_key_count {
            0 => origin,
            count => format!("{origin} and {}", describe_accounts(count)),
        }
    }

    fn get_cache_mode(&self) -> &'static str {
        if self.plan.cold_cache { "cold" } else { "warm" }
    }

    pub fn summarize_measurement(&self, measurement: &Measurement) -> DatabaseSummary {
        let summarize_operation = |(name, timings): (_, &Vec<Timing>)| {
            let (time, _) = compute_statistics(timings);
            OperationSummary { name, weight_ns: self.options.get_rule().apply(&time), time }
        };
        let operations = [("read", &measurement.reads), ("write", &measurement.writes)].into_iter();
        DatabaseSummary {
            database: measurement.database,
            block_number: measurement.block_number,
            sampled_key_count: measurement.sampled_key_count as u64,
            state_key_count: measurement.state_key_count,
            cache_mode: self.get_cache_mode(),
            operations: operations
                .filter(|(_, timings)| !timings.is_empty())
                .map(summarize_operation)
                .collect(),
        }
    }

    /// The variables have the SDK's names.
    pub fn render_file(&self, measurement: &Measurement) -> Result<String> {
        let read = compute_statistics(&measurement.reads);
        let write = compute_statistics(&measurement.writes);
        let (plan, rule) = (&self.plan, self.options.get_rule());
        let variables = json!({
            "db_name": measurement.database,
            "block_number": measurement.block_number.to_string(),
            "state": self.describe_state(measurement.padding_key_count),
            "sampled_keys": measurement.sampled_key_count,
            "state_keys": measurement.state_key_count,
            "cache_mode": self.get_cache_mode(),
            "read_weight": rule.apply(&read.0),
            "write_weight": rule.apply(&write.0),
            "read": read,
            "write": write,
            "params": {
                "weight_params": self.options.to_template_variables(),
                "skip_read": self.skip_read,
                "skip_write": self.skip_write,
                "warmups": plan.warmup,
                "repeat": plan.repeat,
                "state_version": plan.state_version,
                "batch_size": plan.batch_size,
                "keys_limit": plan.max_sample_size,
                "child_keys_limit": plan.child_key_limit,
                "random_seed": plan.seed,
                "include_child_trees": plan.include_child_tries,
                "disable_pov_recorder": !plan.record_proof,
                "enable_trie_cache": plan.trie_cache_bytes.is_some(),
                "trie_cache_size": plan.trie_cache_bytes.unwrap_or(0),
                "mode": "ImportBlock",
            },
        });
        Ok(self.template.render(&self.run, variables)?)
    }
}

/// The statistics of the times, and those of the value lengths.
fn compute_statistics(timings: &[Timing]) -> (Stats, Stats) {
    let summarize_field = |get_field: fn(&Timing) -> f64| {
        Stats::from_samples(&timings.iter().map(get_field).collect::<Vec<_>>()).unwrap_or_default()
    };
    (summarize_field(|it| it.time.0 as f64), summarize_field(|it| it.value_len as f64))
}
