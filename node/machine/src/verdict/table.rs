//! Formats a report as text.

use super::{Report, Row, Verdict};
use crate::units::format_bytes;
use std::fmt;
use weighbridge_support::{render_text_table, to_single_line};

fn format_cells(row: &Row) -> Vec<String> {
    vec![
        row.label.clone(),
        row.measured.clone(),
        row.score.map(|score| score.format_spread()).unwrap_or_default(),
        row.required.clone().unwrap_or_default(),
        row.margin.map(|margin| format!("{margin:+.0}%")).unwrap_or_default(),
        row.verdict.map(|verdict| verdict.get_label().into()).unwrap_or_default(),
    ]
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let header = ["Check", "Measured", "Spread", "Required", "Margin", "Verdict"];
        writeln!(f, "{}\n", render_text_table(&header, self.rows.iter().map(format_cells), 0..0))?;
        self.write_notes(f)?;

        let advised = self.rows.iter().filter_map(|row| Some((row, row.advice.as_ref()?)));
        for (index, (row, advice)) in advised.enumerate() {
            let heading = if index == 0 { "\nWhat to change:\n" } else { "" };
            writeln!(f, "{heading}  {}: {}", row.label, to_single_line(advice))?;
        }

        let conclusion = match self.verdict {
            Verdict::Pass => "PASS: this machine meets",
            Verdict::Inconclusive => {
                "INCONCLUSIVE: this run cannot determine whether this machine meets"
            }
            Verdict::Fail => "FAIL: this machine does not meet",
        };
        writeln!(f, "\n{conclusion} {} (tolerance {}%).", self.profile, self.rules.tolerance)
    }
}

impl Report {
    fn write_notes(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let measured = &self.record.measured;
        for (kind, latency) in [("read", measured.read_latency), ("write", measured.write_latency)]
        {
            if let Some(latency) = latency {
                writeln!(f, "Disk job, {kind} latency: {latency}.")?;
            }
        }
        if let Some(size) =
            measured.sysbench_file_size.filter(|s| *s < self.record.host.memory.get_usable_bytes())
        {
            let advice = "so its reads may come from the cache; see --sysbench-file-size";
            writeln!(f, "sysbench's {} of files fit in memory, {advice}.", format_bytes(size))?;
        }
        for row in &self.rows {
            if let Some(note) = &row.note {
                writeln!(f, "{}: {}.", row.label, to_single_line(note))?;
            }
        }
        if let Some(rule) = self.processor_rule {
            writeln!(f, "The processor scores of {} are not recorded.\n{rule}", self.profile)?;
        }
        writeln!(f, "For measuring weights, this host {}.", to_single_line(&self.matching.reason))
    }
}
