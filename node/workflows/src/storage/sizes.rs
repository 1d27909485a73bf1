//! Measures how the cost of each operation grows with the size of the state.

use super::source::list_database_kinds;
use crate::{
    constants::ConstantOptions, context::Context, error::Result, provenance::announce_run,
};
use std::{collections::BTreeSet, path::PathBuf};
use weighbridge_results::growth::Growth;
use weighbridge_storage::{DatabaseKind, Plan, SizeSeries};
use weighbridge_support::{check_writable, write_atomically};

/// The parameters of [`measure_sizes`].
pub struct SizeOptions {
    /// The sizes of the generated states.
    pub key_counts: BTreeSet<u64>,
    /// The database to measure; by default each one in this build.
    pub database: Option<DatabaseKind>,
    /// The sampling and caching.
    pub plan: Plan,
    /// The file for the results.
    pub json_path: Option<PathBuf>,
    /// Only the hardware profile and the host name apply.
    pub constants: ConstantOptions,
}

/// Measures each size on each database. All later allocations of the process are slower.
pub fn measure_sizes(options: &SizeOptions, context: &Context) -> Result<Growth> {
    let (plan, json_path) = (&options.plan, options.json_path.as_deref());
    let mut run = options.constants.create_provenance(context)?;
    let sizes: Vec<_> = (list_database_kinds(options.database, context).into_iter())
        .flat_map(|kind| options.key_counts.iter().map(move |key_count| (kind, *key_count)))
        .collect();
    json_path.map(check_writable).transpose()?;
    plan.check_series(&sizes)?;
    announce_run(&run, context);
    run.anonymize(false);

    let save_results = |growth: &Growth| {
        json_path.map(|path| write_atomically(path, growth.to_json())).transpose()
    };
    let (mut growth, mut series) = (Growth::new(run, plan.state_version), SizeSeries::new(plan));
    for (kind, key_count) in sizes {
        context.report_status(format_args!("Measuring {} with {key_count} keys", kind.get_name()));
        growth.sizes.push(series.time_size(kind, key_count)?);
        // After each size, so that interrupting a large one loses no times of the smaller ones.
        save_results(&growth)?;
    }
    context.report_status("Counting allocations");
    growth.sizes = series.count_allocations()?;
    save_results(&growth)?;
    Ok(growth)
}
