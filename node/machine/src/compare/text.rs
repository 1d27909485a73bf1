//! Formats a comparison as text.

use super::{Change, Comparison, Cost, find_same_row};
use crate::{
    Row,
    units::{compute_percent_change, format_value},
};
use std::fmt;
use weighbridge_support::{render_text_table, to_single_line};

impl Comparison {
    fn format_heading(&self, report: usize) -> String {
        format!("{}. {}", report + 1, to_single_line(&self.reports[report].record.name))
    }

    /// Formats the table line for the check of `first`, with one cell per report.
    fn format_line(&self, first: &Row) -> Vec<String> {
        let rows: Vec<Option<&Row>> =
            self.reports.iter().map(|report| find_same_row(report, first)).collect();
        let values = || rows.iter().filter_map(|row| (*row)?.value);
        let best = values().reduce(f64::max).filter(|best| values().any(|value| value < *best));
        let cell = |row: &Option<&Row>| {
            let Some(row) = row else { return String::new() };
            let distance = match row.value.zip(best) {
                Some((value, best)) if value < best => {
                    format!(" ({:.0}%)", compute_percent_change(value, best))
                }
                Some(_) => " (best)".into(),
                None => String::new(),
            };
            let verdict =
                row.verdict.map(|verdict| format!(" {}", verdict.get_label())).unwrap_or_default();
            format!("{}{distance}{verdict}", row.measured)
        };
        // The profile's CPU model has no fallback score, but the other cells are evaluated by it.
        let required = rows.iter().flatten().max_by_key(|row| row.required_value.is_some());
        let required = required.and_then(|row| row.required.clone()).unwrap_or_default();
        [first.label.clone(), required].into_iter().chain(rows.iter().map(cell)).collect()
    }
}

impl fmt::Display for Comparison {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(first) = self.reports.first() else { return Ok(()) };
        let build_line =
            |label: &str, required: &str, cell: &dyn Fn(usize) -> String| -> Vec<String> {
                [label.into(), required.into()]
                    .into_iter()
                    .chain((0..self.reports.len()).map(cell))
                    .collect()
            };
        let header = build_line("Check", &first.profile, &|report| self.format_heading(report));
        let mut lines = vec![build_line("Recorded", "", &|report| {
            self.reports[report].record.get_date().into()
        })];
        for row in self.reports.iter().flat_map(|report| &report.rows) {
            if !lines.iter().any(|line| line[0] == row.label) {
                lines.push(self.format_line(row));
            }
        }
        lines.push(build_line("Verdict", "", &|report| {
            self.reports[report].verdict.get_label().into()
        }));
        writeln!(f, "{}", render_text_table(&header, lines, 0..0))?;

        if !self.costs.is_empty() {
            let header = ["By cost", "Per hour", "Per TiB hashed", "Verdict"];
            let line = |cost: &Cost| {
                let (price, verdict) = (cost.price_per_hour, self.reports[cost.report].verdict);
                vec![
                    self.format_heading(cost.report),
                    price.to_string(),
                    format_value(cost.per_tib_hashed),
                    verdict.get_label().into(),
                ]
            };
            writeln!(f, "\n{}", render_text_table(&header, self.costs.iter().map(line), 0..0))?;
        }
        for Change { earlier, later, degraded } in &self.changes {
            let outcome = if degraded.is_empty() { "nothing has degraded." } else { "degraded:" };
            writeln!(
                f,
                "\n{}, since record {}: {outcome}",
                self.format_heading(*later),
                earlier + 1
            )?;
            degraded.iter().try_for_each(|line| writeln!(f, "  {}", to_single_line(line)))?;
        }
        Ok(())
    }
}
