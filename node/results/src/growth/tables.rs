//! Formats the cost of storage by state size as tables.

use super::{Growth, Operation, OperationCost, ProofSize, SizeMeasurement};
use weighbridge_model::Nanos;
use weighbridge_support::{Document, format_with_commas};

/// A heading, the columns' names and the rows.
pub type Table = (&'static str, &'static [&'static str], Vec<Vec<String>>);

impl Operation {
    fn get_label(self) -> &'static str {
        match self {
            Self::Get => "get",
            Self::Prove => "prove",
            Self::Update => "update",
            Self::Delete => "delete",
            Self::UpdateAndCommit => "update and commit",
            Self::DeleteAndCommit => "delete and commit",
        }
    }
}

impl Growth {
    /// The tables, for a terminal or as Markdown.
    pub fn to_document(&self) -> Document {
        let mut document = Document::new(self.format_headline());
        for (heading, columns, rows) in self.format_tables() {
            document.add_table(heading, columns, rows);
        }
        document
    }

    /// The title, with the state version and the machine.
    pub fn format_headline(&self) -> String {
        format!(
            "Storage by size of state, at state version {}, on {}",
            self.state_version, self.run.machine
        )
    }

    /// The tables of fill time, operation cost and proof size.
    pub fn format_tables(&self) -> [Table; 3] {
        let format_time = |time: Nanos| time.to_string();
        let format_count =
            |count: Option<u64>| count.map_or("not counted".into(), format_with_commas);
        let collect_rows = |format_size: &dyn Fn(&SizeMeasurement) -> Vec<Vec<String>>| {
            let prefix_row = |size: &SizeMeasurement, row| {
                [vec![size.database.clone(), format_with_commas(size.keys)], row].concat()
            };
            let rows = self.sizes.iter().flat_map(|size| {
                format_size(size).into_iter().map(move |row| prefix_row(size, row))
            });
            rows.collect()
        };
        let format_operation = |cost: &OperationCost| {
            let times = [cost.p50, cost.p90, cost.p95, cost.p99].map(format_time);
            [
                &[cost.operation.get_label().into()],
                &times[..],
                &[cost.bytes, cost.allocations].map(format_count),
            ]
            .concat()
        };
        let format_proof = |name: &str, size: ProofSize| {
            [&[name.into()], &[size.min, size.mean, size.max].map(format_with_commas)[..]].concat()
        };
        [
            (
                "Filling",
                &["Database", "Keys", "Without commit", "With commit"],
                collect_rows(&|size| {
                    vec![vec![format_time(size.fill), format_time(size.fill_and_commit)]]
                }),
            ),
            (
                "One operation",
                &[
                    "Database",
                    "Keys",
                    "Operation",
                    "p50",
                    "p90",
                    "p95",
                    "p99",
                    "Bytes",
                    "Allocations",
                ],
                collect_rows(&|size| size.operations.iter().map(format_operation).collect()),
            ),
            (
                "The proof of one key, in bytes",
                &["Database", "Keys", "Proof", "Minimum", "Mean", "Maximum"],
                collect_rows(&|size| {
                    vec![
                        format_proof("plain", size.plain_proof),
                        format_proof("compact", size.compact_proof),
                    ]
                }),
            ),
        ]
    }
}
