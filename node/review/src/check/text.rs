//! Formats a check as a document.

use super::{Check, MaxFittingValue, NEAR_LIMIT_PERCENT, Row, Share, Shortfall};
use crate::terms::{Metric, Unevaluated, format_point};
use weighbridge_support::{Document, pluralize_count};

/// The number of heaviest passing functions that are listed without `--all`.
const MAX_LISTED_COUNT: usize = 10;

impl Check {
    /// The verdict, in one line.
    pub(crate) fn format_headline(&self) -> String {
        let count =
            |which: fn(&Row) -> bool| self.functions.iter().filter(|row| which(row)).count();
        let heavy =
            self.limits.map(|_| format!("{} too heavy for a block, ", count(Row::is_too_heavy)));
        let format_count = |count: usize, label: &str| match count {
            0 => String::new(),
            _ => format!(", {count} {label}"),
        };
        format!(
            "{}: {} checked, {}{} charging less than measured{}{}",
            self.verdict,
            pluralize_count(count(|row| !row.disabled), "function"),
            heavy.unwrap_or_default(),
            count(|row| !row.shortfalls.is_empty()),
            format_count(self.failed.len(), "failed"),
            format_count(self.unchecked_count, "not checked"),
        )
    }

    /// The limits that applied.
    pub(crate) fn format_limits(&self) -> String {
        let Some(limits) = self.limits else {
            return "Block limits were not checked: give --runtime.".into();
        };
        let [time, read, write] =
            [limits.time, limits.db.read, limits.db.write].map(|t| Metric::Time.format_value(t));
        let proof = Metric::Proof.format_value(limits.proof);
        let extension = match limits.extension {
            Some(weight) => format!(
                "Each value includes {} and {} for transaction extensions.",
                Metric::Time.format_value(weight.time),
                Metric::Proof.format_value(weight.proof)
            ),
            None => format!(
                "The weight of transaction extensions is unknown, so a call above {NEAR_LIMIT_PERCENT}% of a limit is inconclusive."
            ),
        };
        format!(
            "One call may take {time} and {proof} of proof. A read costs {read}, a write {write}. {extension}"
        )
    }

    /// `is_verbose` lists every function's share instead of only the largest.
    pub fn to_document(&self, is_verbose: bool) -> Document {
        let mut document = Document::new(self.format_headline());
        document.add_text(self.format_limits());
        document.add_list("Failed benchmarks", Unevaluated::format_lines(&self.failed));
        let shares = || self.functions.iter().filter_map(|row| Some((row, row.share.as_ref()?)));
        let cells = |(row, share): (&Row, &Share)| {
            let time =
                format!("{:.1}% ({})", share.time_percent, Metric::Time.format_value(share.time));
            let proof = format!(
                "{:.1}% ({})",
                share.proof_percent,
                Metric::Proof.format_value(share.proof)
            );
            vec![row.get_name(), time, proof, share.format_length_room(), share.format_max_values()]
        };
        let columns = ["Function", "Time", "Proof", "Room for length", "Largest that fits"];
        let heavy = shares().filter(|(_, share)| !share.fits);
        document.add_table("Too heavy for a block", &columns, heavy.map(cells).collect());

        let shortfalls = self.functions.iter().flat_map(|row| {
            row.shortfalls.iter().map(|Shortfall { metric, at, charged, measured }| {
                vec![
                    row.get_name(),
                    metric.to_string(),
                    metric.format_value(*charged),
                    metric.format_value(*measured),
                    format_point(at),
                ]
            })
        });
        let short_columns = ["Function", "In", "Charged", "Measured", "At"];
        document.add_table("Charging less than measured", &short_columns, shortfalls.collect());

        let fitting = || shares().filter(|(_, share)| share.fits);
        let unbounded = fitting().filter(|(_, share)| !share.largest.is_empty());
        document.add_table(
            "No stated range, so taken at zero",
            &columns,
            unbounded.map(cells).collect(),
        );
        let bounded = fitting().filter(|(_, share)| share.largest.is_empty());
        let mut rows: Vec<_> = bounded.map(|row| cells(row)[..4].to_vec()).collect();
        let mut heading = "Share of the limit at the maximum".to_string();
        if !is_verbose && rows.len() > MAX_LISTED_COUNT {
            heading +=
                &format!(": the {MAX_LISTED_COUNT} heaviest of {} (--all lists each)", rows.len());
            rows.truncate(MAX_LISTED_COUNT);
        }
        document.add_table(&heading, &columns[..4], rows);

        let disabled = self.functions.iter().filter(|row| row.disabled);
        document.add_list("Weight::MAX on purpose", disabled.map(Row::get_name).collect());
        document.add_list("Not evaluated", Unevaluated::format_lines(&self.unevaluated));
        document
    }
}

impl Row {
    fn get_name(&self) -> String {
        format!("{}::{}", self.module, self.function)
    }

    /// One sentence for each reason why it fails.
    pub(crate) fn format_findings(&self) -> Vec<String> {
        let heavy = self.share.iter().filter(|share| !share.fits);
        let heavy = heavy.map(|s| {
            format!("Too heavy for a block. Largest that fits: {}.", s.format_max_values())
        });
        let short = self.shortfalls.iter().map(|Shortfall { metric, at, charged, measured }| {
            let at =
                if at.is_empty() { String::new() } else { format!(" at {}", format_point(at)) };
            let (charged, measured) =
                (metric.format_value(*charged), metric.format_value(*measured));
            format!("Charges less than measured in {metric}: {charged} against {measured}{at}.")
        });
        heavy.chain(short).collect()
    }
}

impl Share {
    /// At each of `largest`, or at the maximum if that is empty.
    fn format_length_room(&self) -> String {
        let at_largest = self.largest.iter().map(|largest| largest.length_room);
        let at_maximum = self.length_room.filter(|_| self.largest.is_empty());
        let rooms = at_largest.chain(at_maximum).map(|bytes| Metric::Proof.format_value(bytes));
        rooms.collect::<Vec<_>>().join("; or ")
    }

    fn format_max_values(&self) -> String {
        let format_value =
            |MaxFittingValue { component, value, others, .. }: &MaxFittingValue| match others
                .is_empty()
            {
                true => format!("{component} = {value}"),
                false => format!("{component} = {value} with {}", format_point(others)),
            };
        match &self.largest[..] {
            [] => "nothing".into(),
            largest => largest.iter().map(format_value).collect::<Vec<_>>().join("; or "),
        }
    }
}
