//! Prints the results that several `weights` commands share.

use crate::{error::Result, exit::Exit, terminal::Terminal};
use weighbridge_support::{Document, Verdict, to_printable, to_single_line};
use weighbridge_workflows::regenerate::RuntimeReview;

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Terminal,
    Markdown,
    Json,
}

/// How to print a diff or a check.
#[derive(clap::Args)]
pub struct PrintArgs {
    /// Markdown is for a pull request; JSON lists every function
    #[arg(long, value_enum, default_value = "terminal", ignore_case = true)]
    format: Format,

    /// List the functions that need no attention too
    #[arg(long)]
    all: bool,
}

impl PrintArgs {
    /// Prints a diff or a check. The argument of `create_document` is `--all`.
    pub fn print_review(
        &self,
        create_document: impl FnOnce(bool) -> Document,
        create_json: impl FnOnce() -> String,
        terminal: &Terminal,
    ) -> Result<()> {
        Ok(terminal.print_text(match self.format {
            Format::Terminal => create_document(self.all).to_terminal_text(),
            Format::Markdown => create_document(self.all).to_markdown(),
            Format::Json => create_json(),
        })?)
    }
}

/// Prints the result of `regenerate` or `merge`, and returns the exit code of the worst verdict.
pub fn print_reviews(
    reviews: &[RuntimeReview],
    dry_run: bool,
    terminal: &Terminal,
) -> Result<Exit> {
    let verb = if dry_run { "Would write" } else { "Wrote" };
    for RuntimeReview { changed_paths, diff, check, notes, .. } in reviews {
        for path in changed_paths {
            terminal.print_line(format_args!("{verb} {}", path.display()))?;
        }
        if changed_paths.is_empty() {
            terminal.print_line("Every file is up to date.")?;
        }
        for document in [diff.to_document_without_verdict(), check.to_document(false)] {
            terminal.print_text(format_args!("\n{}", document.to_terminal_text()))?;
        }
        if !notes.is_empty() {
            terminal.print_line(format_args!("\n{}", to_printable(&notes.join("\n"))))?;
        }
    }
    Ok(reviews.iter().map(RuntimeReview::compute_verdict).max().unwrap_or(Verdict::Pass).into())
}

pub fn print_indented(lines: &[String], terminal: &Terminal) -> Result<()> {
    Ok(lines
        .iter()
        .try_for_each(|line| terminal.print_line(format_args!("  {}", to_single_line(line))))?)
}
