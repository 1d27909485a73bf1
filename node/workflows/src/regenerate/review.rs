//! The diff and the check at the end of a regeneration.

use std::path::PathBuf;
use weighbridge_review::{check::Check, diff::Diff};
use weighbridge_support::{Verdict, to_printable};

/// One runtime's result of `regenerate` or `merge`.
pub struct RuntimeReview {
    /// The runtime's name in the config.
    pub runtime_name: String,
    /// The files that were written, or that a dry run would write.
    pub changed_paths: Vec<PathBuf>,
    /// From the previous weight files to the new ones.
    pub diff: Diff,
    /// Of the new weight files.
    pub check: Check,
    /// One line for each failure, warning, skipped output and required manual edit.
    pub notes: Vec<String>,
    /// Whether a benchmark failed or lost its weight.
    pub has_failures: bool,
}

impl RuntimeReview {
    /// Ignores the diff's verdict, because a regeneration is expected to change weights.
    pub fn compute_verdict(&self) -> Verdict {
        if self.has_failures { Verdict::Fail } else { self.check.verdict }
    }

    pub(super) fn to_markdown(&self) -> String {
        let (diff, check) =
            (self.diff.to_document_without_verdict(), self.check.to_document(false));
        let name = &self.runtime_name;
        let mut text =
            format!("# Weights of `{name}`\n\n{}\n{}", diff.to_markdown(), check.to_markdown());
        if !self.notes.is_empty() {
            let notes = format_code_block(&to_printable(&self.notes.join("\n")));
            text += &format!("\n## Needs attention\n\n{notes}");
        }
        text
    }
}

/// An indented Markdown code block, which no printable `text` can terminate.
pub fn format_code_block(text: &str) -> String {
    text.lines().map(|line| format!("    {line}\n")).collect()
}
