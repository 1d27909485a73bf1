//! The runtime's log messages: all are counted, and those that pass a filter are printed.

use crate::{JobError, sync::lock};
use env_filter::Filter;
use std::{
    io::{self, Write},
    mem::take,
    sync::Mutex,
};

#[derive(Default)]
pub struct RuntimeLog {
    filter: Option<Filter>,
    records: Mutex<Records>,
}

#[derive(Default)]
struct Records {
    message_count: u64,
    last_error: Option<String>,
}

/// Parses a filter such as `warn,runtime::xcm=trace`.
pub fn parse_log_filter(filter: &str) -> Result<Filter, JobError> {
    let parsed = env_filter::Builder::new().try_parse(filter).map(|builder| builder.build());
    parsed.map_err(|cause| JobError::InvalidLogFilter { cause: cause.to_string() })
}

impl RuntimeLog {
    pub fn new(filter: Option<Filter>) -> Self {
        Self { filter, records: Mutex::default() }
    }

    pub fn get_max_level(&self) -> Option<log::LevelFilter> {
        self.filter.as_ref().map(Filter::filter)
    }

    pub fn record_message(&self, level: log::Level, target: &str, message: &str) {
        let metadata = log::Metadata::builder().level(level).target(target).build();
        if self.filter.as_ref().is_some_and(|filter| filter.enabled(&metadata)) {
            let line = weighbridge_support::to_printable(&format!("{level} {target}: {message}"));
            // Standard error may be closed.
            writeln!(io::stderr(), "{line}").ok();
        }
        let mut records = lock(&self.records);
        records.message_count += 1;
        if level == log::Level::Error {
            records.last_error = Some(message.into());
        }
    }

    /// A runtime logs its panic message as an error, and then traps without a message.
    pub fn take_panic_message(&self) -> Option<String> {
        lock(&self.records).last_error.take().filter(|message| message.contains("panic"))
    }

    /// Returns the number of messages since the last reset, and resets the log.
    pub fn take_message_count(&self) -> u64 {
        take(&mut *lock(&self.records)).message_count
    }
}
