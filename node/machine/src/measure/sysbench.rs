//! A common acceptance suite, run with the real sysbench so that results are comparable.

use super::{measurements::Measurements, scratch::ScratchDirectory};
use crate::{Error, Metric, SysbenchError};
use std::{
    io,
    path::Path,
    process::{Command, Stdio},
    thread,
    time::Duration,
};

/// Five runs are the minimum whose quartiles exclude the extremes. sysbench counts whole seconds,
/// so a test of fewer seconds has fewer runs.
const MAX_RUNS: u32 = 5;

/// An upper bound on any real rate.
const MAX_VALUE: f64 = 1e15;

/// The label that precedes each metric's value in the output.
type MetricLabels = &'static [(Metric, &'static str)];

const COMPUTE_TESTS: [(&str, MetricLabels); 4] = [
    ("cpu --cpu-max-prime=20000 --threads=1", &[(Metric::SysbenchCpu1, "events per second:")]),
    ("cpu --cpu-max-prime=20000 --threads=8", &[(Metric::SysbenchCpu8, "events per second:")]),
    ("memory --threads=1", &[(Metric::SysbenchMemory1, "MiB transferred (")]),
    ("memory --threads=8", &[(Metric::SysbenchMemory8, "MiB transferred (")]),
];

pub(crate) const FILE_METRICS: MetricLabels = &[
    (Metric::SysbenchFileReads, "reads/s:"),
    (Metric::SysbenchFileWrites, "writes/s:"),
    (Metric::SysbenchFileFsyncs, "fsyncs/s:"),
    (Metric::SysbenchFileReadRate, "read, MiB/s:"),
    (Metric::SysbenchFileWriteRate, "written, MiB/s:"),
];

/// The settings of the sysbench suite.
#[derive(Clone, Debug)]
pub struct Sysbench {
    /// The duration of each of its five tests; at least 1.
    pub seconds: u32,
    /// The total size of its files, in bytes.
    pub file_size: u64,
}

pub(super) fn check_installed() -> Result<(), Error> {
    match Command::new("sysbench").arg("--version").output() {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Err(Error::SysbenchNotFound),
        started => started.map(drop).map_err(|error| create_error("--version", error)),
    }
}

impl Sysbench {
    /// Skips the file test if `directory` is `None`.
    pub(super) fn measure_scores(
        &self,
        directory: Option<&Path>,
        measured: &mut Measurements,
    ) -> Result<(), Error> {
        for (test, labels) in COMPUTE_TESTS {
            self.repeat_test(test, labels, None, measured)?;
        }
        let Some(directory) = directory else { return Ok(()) };
        let scratch = ScratchDirectory::create(directory)
            .map_err(|cause| Error::DiskTest { directory: directory.into(), cause })?;
        let files = format!("fileio --file-total-size={}", self.file_size);
        let prepare = [format!("{files} prepare")];
        collect_scores(
            &prepare,
            &[(Metric::SysbenchFilePrepare, "seconds (")],
            Some(&scratch),
            measured,
        )?;
        measured.sysbench_file_size = Some(self.file_size);
        self.repeat_test(
            &format!("{files} --file-test-mode=rndrw"),
            FILE_METRICS,
            Some(&scratch),
            measured,
        )
    }

    fn repeat_test(
        &self,
        test: &str,
        labels: MetricLabels,
        scratch: Option<&ScratchDirectory>,
        measured: &mut Measurements,
    ) -> Result<(), Error> {
        let runs = self.seconds.clamp(1, MAX_RUNS);
        let arguments = format!("{test} --time={} run", (self.seconds / runs).max(1));
        collect_scores(&vec![arguments; runs as usize], labels, scratch, measured)
    }
}

fn collect_scores(
    runs: &[String],
    labels: MetricLabels,
    scratch: Option<&ScratchDirectory>,
    measured: &mut Measurements,
) -> Result<(), Error> {
    let output = |arguments: &String| {
        run_sysbench(arguments, scratch).map_err(|error| create_error(arguments, error))
    };
    let outputs = runs.iter().map(output).collect::<Result<Vec<_>, _>>()?;
    add_scores(&outputs, labels, measured).map_err(|cause| create_error(&runs[0], cause))
}

/// Parses `outputs`, which has the output of each run of one test.
pub(crate) fn add_scores(
    outputs: &[String],
    labels: MetricLabels,
    measured: &mut Measurements,
) -> Result<(), SysbenchError> {
    for (metric, label) in labels {
        let rounds: Option<Vec<f64>> =
            outputs.iter().map(|text| parse_labelled_value(text, label)).collect();

        measured.add_score(*metric, &rounds.ok_or(SysbenchError::MissingValue { label })?);
    }
    Ok(())
}

/// The output fits into the pipe buffers, so it is read only after sysbench exits.
fn run_sysbench(
    arguments: &str,
    scratch: Option<&ScratchDirectory>,
) -> Result<String, SysbenchError> {
    let mut child = Command::new("sysbench")
        .args(arguments.split(' '))
        .env("LC_ALL", "C")
        // In the working directory, a file called `cpu` would be run as a script instead of the
        // test.
        .current_dir(scratch.map_or(Path::new("/"), ScratchDirectory::get_path))
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()?;
    while child.try_wait()?.is_none() {
        if scratch.is_some_and(|scratch| scratch.check_signals().is_err()) {
            child.kill()?;
        }
        thread::sleep(Duration::from_millis(20));
    }
    let output = child.wait_with_output()?;
    let text = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    if !output.status.success() {
        let fatal_line = text.lines().find(|line| line.starts_with("FATAL")).map(String::from);
        return Err(SysbenchError::Exit { status: output.status, fatal_line });
    }
    Ok(text)
}

fn parse_labelled_value(output: &str, label: &str) -> Option<f64> {
    let value: f64 = output.split_once(label)?.1.split_whitespace().next()?.parse().ok()?;
    (0.0..MAX_VALUE).contains(&value).then_some(value)
}

fn create_error(arguments: &str, cause: impl Into<SysbenchError>) -> Error {
    Error::Sysbench { arguments: arguments.into(), cause: cause.into() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_are_parsed_from_sysbench_output() {
        let output = "File operations:\n    reads/s:      1597.06\n    writes/s:     1064.71\n    \
                      fsyncs/s:     17035.29\n\nThroughput:\n    read, MiB/s:    24.95\n    \
                      written, MiB/s:   16.64\n1.00 MiB transferred (810.59 MiB/sec)";
        let labels: Vec<_> =
            FILE_METRICS.iter().filter_map(|(_, l)| parse_labelled_value(output, l)).collect();
        assert_eq!(labels, [1597.06, 1064.71, 17035.29, 24.95, 16.64]);
        assert_eq!(parse_labelled_value(output, COMPUTE_TESTS[2].1[0].1), Some(810.59));
        assert_eq!(parse_labelled_value(output, COMPUTE_TESTS[0].1[0].1), None);
    }
}
