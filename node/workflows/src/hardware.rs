//! Measures this machine, and evaluates, describes and compares hardware records.

use crate::{
    context::Context,
    error::{HardwareError, Result},
};
use std::{
    collections::BTreeSet,
    path::{Path, PathBuf},
    time::Duration,
};
use weighbridge_machine::{Comparison, Host, Page, Plan, Profile, Record, Report, Rules, Sysbench};
use weighbridge_support::{check_writable, write_atomically};

/// The profile and the rules of an evaluation.
#[derive(Clone, Debug)]
pub struct EvaluationOptions {
    /// The name of a built-in profile, or the path of a file.
    pub profile: String,
    /// The rules that decide the verdict.
    pub rules: Rules,
}

/// The workloads and their durations.
#[derive(Clone, Debug)]
pub struct MeasurementOptions {
    /// The directory whose disk is tested.
    pub base_path: PathBuf,
    /// The duration of each of the two hash scores.
    pub hash_duration: Duration,
    /// The duration of the signature score.
    pub verify_duration: Duration,
    /// The duration of the memory score.
    pub memory_duration: Duration,
    /// The duration of each of the three disk tests.
    pub disk_duration: Duration,
    /// The thread count of the parallel hash score; by default the profile's.
    pub hash_thread_count: Option<usize>,
    /// The size of the disk job's file.
    pub disk_file_bytes: u64,
    /// The duration of the sustained test, if requested.
    pub sustain_duration: Option<Duration>,
    /// The sysbench suite, if requested.
    pub sysbench: Option<Sysbench>,
}

/// The parameters of [`record_machine`].
#[derive(Clone, Debug)]
pub struct RecordOptions {
    /// The machine's name; by default its instance type or its CPU model.
    pub name: Option<String>,
    /// Whether to produce a record even if the host is under load.
    pub ignore_load: bool,
    /// The file to write. Without one, the text is returned.
    pub output_path: Option<PathBuf>,
    /// The workloads.
    pub measurement: MeasurementOptions,
}

/// The parameters of [`render_page`].
#[derive(Clone, Debug)]
pub struct PageOptions {
    /// The name of a built-in profile, or the path of a profile or a record.
    pub profile: String,
    /// A Handlebars file that replaces the built-in template.
    pub template_path: Option<PathBuf>,
    /// The file to write. Without one, the text is returned.
    pub output_path: Option<PathBuf>,
}

/// The parameters of [`compare_records`].
#[derive(Clone, Debug)]
pub struct CompareOptions {
    /// The files that [`record_machine`] wrote.
    pub record_paths: Vec<PathBuf>,
    /// Empty, or one price for each of `record_paths`.
    pub prices_per_hour: Vec<f64>,
    /// The profile and the rules.
    pub evaluation: EvaluationOptions,
}

/// A record or a page.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Output {
    /// It was written to this file.
    File(PathBuf),
    /// Its text, because there is no `output_path`.
    Text(String),
}

/// The result of [`record_machine`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum RecordOutcome {
    /// The record.
    Recorded(Output),
    /// There is no record, because load on the host lowers the scores.
    UnderLoad,
}

/// Measures this machine and evaluates it against a profile.
pub fn evaluate_machine(
    evaluation: &EvaluationOptions,
    measurement: &MeasurementOptions,
    context: &Context,
) -> Result<Report> {
    let profile = Profile::load(&evaluation.profile)?;
    let record = measure_record(Record::new, &measurement.to_plan(&profile), context)?;
    Ok(Report::new(&profile, &record, evaluation.rules))
}

/// Measures this machine and serialises its facts and scores.
pub fn record_machine(options: &RecordOptions, context: &Context) -> Result<RecordOutcome> {
    let output_path = options.output_path.as_deref();
    check_output_path(output_path, &[])?;
    let plan = options.measurement.to_plan(&Profile::default());
    let plan = Plan { stop_on_load: !options.ignore_load, ..plan };
    let mut record = measure_record(Record::with_listings, &plan, context)?;
    for cause in &record.measured.load {
        context.warn(format_args!("the host is under load: {cause}"));
    }
    if !record.measured.load.is_empty() && !options.ignore_load {
        return Ok(RecordOutcome::UnderLoad);
    }
    if let Some(name) = &options.name {
        record.name.clone_from(name);
    }
    for reason in BTreeSet::from_iter(record.measured.warnings.values()) {
        context.warn(format_args!("a score is invalid: {reason}"));
    }
    write_output(output_path, record.to_toml()).map(RecordOutcome::Recorded)
}

/// Renders a profile or a record as Markdown.
pub fn render_page(options: &PageOptions) -> Result<Output> {
    let (template_path, output_path) =
        (options.template_path.as_deref(), options.output_path.as_deref());
    let input_paths: Vec<&Path> =
        template_path.into_iter().chain([options.profile.as_ref()]).collect();
    check_output_path(output_path, &input_paths)?;
    write_output(output_path, Page::load(&options.profile)?.render(template_path)?)
}

/// Evaluates several records against one profile and against each other.
pub fn compare_records(options: &CompareOptions) -> Result<Comparison> {
    let records = options.record_paths.iter().map(|path| Ok(Record::load(path)?));
    let records = records.collect::<Result<Vec<_>>>()?;
    let profile = Profile::load(&options.evaluation.profile)?;
    Ok(Comparison::new(&profile, &records, &options.prices_per_hour, options.evaluation.rules)?)
}

impl MeasurementOptions {
    fn to_plan(&self, profile: &Profile) -> Plan {
        Plan {
            directory: self.base_path.clone(),
            hash_duration: self.hash_duration,
            verify_duration: self.verify_duration,
            memory_duration: self.memory_duration,
            disk_duration: self.disk_duration,
            hash_threads: self.hash_thread_count.unwrap_or(profile.get_hash_thread_count()),
            job_file_size: self.disk_file_bytes,
            sysbench: self.sysbench.clone(),
            sustain_duration: self.sustain_duration,
            stop_on_load: false,
        }
    }
}

/// Adds the measurements of `plan` to the result of `create_record`.
fn measure_record(
    create_record: fn(Host, &Path) -> Record,
    plan: &Plan,
    context: &Context,
) -> Result<Record> {
    if matches!(plan.directory.try_exists(), Ok(false)) {
        let directory = plan.directory.display();
        context
            .warn(format_args!("{directory} does not exist; testing the disk that would store it"));
    }
    let record = create_record(Host::detect(), &plan.directory);
    let measured = plan
        .measure_machine(&record.host, &record.disk, &mut |phase| context.report_status(phase))?;
    Ok(Record { measured, ..record })
}

/// Fails if `output_path` cannot be written, or is the same file as one of `input_paths`.
fn check_output_path(output_path: Option<&Path>, input_paths: &[&Path]) -> Result<()> {
    let Some(path) = output_path else { return Ok(()) };
    if let Ok(target) = path.canonicalize()
        && input_paths.iter().any(|input| input.canonicalize().is_ok_and(|input| input == target))
    {
        return Err(HardwareError::OutputIsInput { path: path.into() }.into());
    }
    Ok(check_writable(path)?)
}

fn write_output(output_path: Option<&Path>, text: String) -> Result<Output> {
    let Some(path) = output_path else { return Ok(Output::Text(text)) };
    write_atomically(path, text)?;
    Ok(Output::File(path.into()))
}
