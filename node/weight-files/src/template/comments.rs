//! The comments of a generated weight file.

use std::collections::BTreeMap;
use weighbridge_model::{
    Counts, Fit, Linear, Measurement, Outcome, Picos, PointOverride, PovMode, RejectionReason,
    StateVersion,
    proof::{StorageUse, Target, summarize_storage, summarize_whitelist},
};
use weighbridge_results::{Entry, Fitted, Provenance};
use weighbridge_support::to_single_line;

/// The prefix by which the parser recognizes this comment, as any release writes it.
pub(crate) const MINIMUM_NOT_TIMED: &str = "Not timed with every component at its";

/// The storage accesses in frame-omni-bencher's format, then the uncertainty and each warning.
pub(super) fn format_function_comments(entry: &Entry, fit: &Fit) -> Vec<String> {
    let measurement = &entry.measurement;
    let settings = &entry.provenance.fit.proof.with_state_version(measurement.state_version);
    let uses = summarize_storage(
        measurement.iter_counts(),
        &measurement.benchmark,
        &measurement.storage,
        settings,
    );
    let mut lines: Vec<String> = uses.iter().flat_map(format_storage_lines).collect();
    let whitelist = summarize_whitelist(measurement, settings);
    lines.extend(format_whitelisted_keys("counted", &whitelist.counted));
    lines.extend(format_whitelisted_keys("exempt", &whitelist.exempt));

    // Items can reach their maxima at different points, so their sum may exceed every measurement.
    let find_max =
        |count: fn(&Counts) -> u32| measurement.iter_counts().map(count).max().unwrap_or(0);
    let (reads, writes) = (find_max(|counts| counts.reads), find_max(|counts| counts.writes));
    let sum = |count: fn(&StorageUse) -> u32| uses.iter().map(count).map(u64::from).sum::<u64>();
    if sum(|item| item.reads) > reads.into() || sum(|item| item.writes) > writes.into() {
        lines.push(format!("Maximum at one point: (r:{reads} w:{writes})"));
    }

    // Likewise, the line fitted to the measured proofs can exceed all of them.
    let highest = measurement.benchmark.get_max_point();
    let at_maximum =
        |line: &Linear| line.evaluate(measurement.benchmark.create_value_lookup(&highest));
    if at_maximum(&fit.measured_proof) > at_maximum(&fit.formula.proof) {
        lines.push(format!("Largest proof measured: {}", find_max(|counts| counts.proof_size)));
    }

    lines.extend(measurement.overrides.iter().map(|it| format_override(measurement, it)));
    lines.extend(format_rejected_points(measurement));

    // If the lowest point was not timed, the minimum sample is not a lower bound of the formula.
    let lowest = measurement.benchmark.get_min_point();
    if !fit.times.is_empty() && fit.times.iter().all(|time| time.point != lowest) {
        lines.push(format!("{MINIMUM_NOT_TIMED} minimum."));
    }

    lines.push(match measurement.outcome {
        Outcome::Override { .. } => "Not measured: the benchmark states this weight itself.".into(),
        Outcome::Weightless => "Not measured: the benchmark declares itself weightless.".into(),
        _ => format!("Time uncertainty: ±{:.1}%", fit.get_relative_error() * 100.0),
    });
    lines.extend(fit.warnings.iter().map(|warning| format!("Warning: {warning}")));
    lines.iter().map(|line| to_single_line(line)).collect()
}

/// A line for each distinct reason and message with which the benchmark rejected points.
pub fn format_rejected_points(measurement: &Measurement) -> Vec<String> {
    let mut points_by_cause = BTreeMap::<_, Vec<String>>::new();
    for rejected in &measurement.rejected_points {
        let point = format!("[{}]", measurement.benchmark.format_point(&rejected.point));
        points_by_cause.entry((rejected.reason, &rejected.message)).or_default().push(point);
    }
    let format_line = |((reason, message), points): ((_, &String), Vec<String>)| {
        let cause = match reason {
            RejectionReason::Skip => "returned `Skip`".into(),
            RejectionReason::Weightless => "returned `Weightless`".into(),
            RejectionReason::Error => format!("returned an error: {message}"),
            RejectionReason::Trap => format!("trapped: {message}"),
            RejectionReason::Verification => format!("failed verification: {message}"),
        };
        // A trap's message continues with a backtrace, which the results keep.
        let cause = cause.lines().next().unwrap_or_default();
        format!("Rejected {}: the benchmark {cause}", points.join(", "))
    };
    points_by_cause.into_iter().map(format_line).collect()
}

fn format_override(measurement: &Measurement, point_override: &PointOverride) -> String {
    let Counts { reads, writes, proof_size, .. } = point_override.counts;
    let (point, time) = (
        measurement.benchmark.format_point(&point_override.point),
        Picos::from(point_override.time),
    );
    format!("Override at [{point}]: {time}, {proof_size} bytes of proof (r:{reads} w:{writes})")
}

fn format_whitelisted_keys(status: &str, uses: &[StorageUse]) -> Option<String> {
    let items: Vec<String> = uses.iter().map(format_storage_use).collect();
    (!items.is_empty()).then(|| format!("Whitelisted, {status}: {}", items.join(", ")))
}

/// The name of an item, key or child trie, as the `Storage:` comments give it.
pub fn format_storage_name(target: &Target) -> String {
    match target {
        Target::Item(item) => format!("`{}::{}`", item.pallet, item.name),
        Target::Unknown(key) => format!("UNKNOWN KEY `0x{}`", hex::encode(key)),
        Target::Child(id) => format!("CHILD TRIE `0x{}`", hex::encode(id)),
    }
}

fn format_storage_use(used: &StorageUse) -> String {
    format!("{} (r:{} w:{})", format_storage_name(&used.target), used.reads, used.writes)
}

fn format_storage_lines(used: &StorageUse) -> [String; 2] {
    let mode = match used.mode {
        PovMode::MaxEncodedLen => "mode: `MaxEncodedLen`",
        PovMode::Measured => "mode: `Measured`",
        PovMode::Ignored => "mode: `Ignored`",
    };
    let name = format_storage_name(&used.target);
    let proof = match &used.target {
        Target::Item(item) => {
            let added = used.added.map(|added| format!("added: {added}, ")).unwrap_or_default();
            let bounds =
                format!("`max_values`: {:?}, `max_size`: {:?}", item.max_values, item.max_size);
            format!("{name} ({bounds}, {added}{mode})")
        }
        Target::Unknown(_) => format_storage_use(used),
        Target::Child(_) => format!("{name} ({mode})"),
    };
    [format!("Storage: {}", format_storage_use(used)), format!("Proof: {proof}")]
}

/// Lines for the file's header: the hardware, warnings, and measurements from before `newest`.
pub(super) fn format_file_notes(fitted: &[&Fitted], newest: &Provenance) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    let mut earlier: Vec<(String, Vec<String>)> = Vec::new();
    for Fitted { entry, .. } in fitted.iter().filter(|fitted| fitted.fit.is_some()) {
        let run = &entry.provenance;
        for line in format_conditions(run) {
            if !lines.contains(&line) {
                lines.push(line);
            }
        }
        if format_origin(run) != format_origin(newest) {
            let name = format!("`{}`", entry.get_id().name);
            match earlier.iter_mut().find(|(known, _)| *known == format_origin(run)) {
                Some((_, names)) => names.push(name),
                None => earlier.push((format_origin(run), vec![name])),
            }
        }
    }
    if fitted.iter().any(|it| it.entry.measurement.state_version == StateVersion::V0) {
        lines.push("STATE VERSION: 0".into());
    }
    let kept = |(origin, names): (String, Vec<String>)| {
        format!("KEPT from {origin}: {}", names.join(", "))
    };
    lines
        .into_iter()
        .chain(earlier.into_iter().map(kept))
        .map(|line| to_single_line(&line))
        .collect()
}

fn format_origin(run: &Provenance) -> String {
    format!("{}, runtime `{}`", run.get_day(), run.runtime.hash)
}

fn format_conditions(run: &Provenance) -> impl Iterator<Item = String> {
    let unverified = (!run.verified).then(|| "WARNING: the benchmarks were not verified".into());
    format_hardware_note(run).into_iter().chain(unverified)
}

pub(crate) fn format_hardware_note(run: &Provenance) -> Option<String> {
    run.hardware.as_ref().map(|check| match check.mismatches.as_slice() {
        [] => format!("HARDWARE: matches `{}`", check.profile),
        mismatches => format!(
            "WARNING: NOT MEASURED ON `{}`, and may under-charge there: {}",
            check.profile,
            mismatches.join("; ")
        ),
    })
}
