//! Prints results to standard output, and events to standard error.

use indicatif::{HumanDuration, ProgressBar, ProgressStyle};
use std::{
    collections::BTreeSet,
    fmt::Display,
    io::{self, Write},
    sync::{Mutex, PoisonError},
    time::{Duration, Instant},
};
use weighbridge_support::{Classify, ErrorKind, to_printable, to_single_line};
use weighbridge_workflows::events::{Event, Listener};

/// The interval between progress lines if standard error is not a terminal.
const PROGRESS_LINE_INTERVAL: Duration = Duration::from_secs(5);

#[derive(Debug, thiserror::Error)]
#[error("cannot write to standard output: {cause}")]
pub struct OutputError {
    cause: io::Error,
}

impl Classify for OutputError {
    fn get_kind(&self) -> ErrorKind {
        ErrorKind::Execution
    }
}

#[derive(Default)]
pub struct Terminal {
    state: Mutex<TerminalState>,
}

#[derive(Default)]
struct TerminalState {
    printed_warnings: BTreeSet<String>,
    /// Hidden unless standard error is a terminal.
    progress_bar: Option<ProgressBar>,
    last_progress_line_time: Option<Instant>,
}

impl Terminal {
    /// Writes `text` to standard output. A closed pipe, as after `head`, is not an error, so that
    /// the command still writes its files.
    pub fn print_text(&self, text: impl Display) -> Result<(), OutputError> {
        let mut stdout = io::stdout().lock();
        match write!(stdout, "{text}").and_then(|()| stdout.flush()) {
            Err(cause) if cause.kind() != io::ErrorKind::BrokenPipe => Err(OutputError { cause }),
            _ => Ok(()),
        }
    }

    /// [`Self::print_text`] with a newline.
    pub fn print_line(&self, line: impl Display) -> Result<(), OutputError> {
        self.print_text(format_args!("{line}\n"))
    }

    /// Writes `line` to standard error, without control characters. Ignores write errors.
    pub fn print_status(&self, line: impl Display) {
        writeln!(io::stderr(), "{}", to_printable(&line.to_string())).ok();
    }

    pub fn print_error(&self, error: impl Display) {
        self.print_status(format_args!("error: {error}"));
    }
}

impl Listener for Terminal {
    fn notify(&self, event: Event) {
        let mut state = self.state.lock().unwrap_or_else(PoisonError::into_inner);
        match event {
            Event::Status(message) => self.print_status(message),
            Event::Warning(message) => {
                if state.printed_warnings.insert(message.clone()) {
                    self.print_status(format_args!("warning: {message}"));
                }
            }
            Event::Progress { completed_fraction, remaining_time, benchmark } => {
                let (percent, remaining) =
                    (completed_fraction * 100.0, HumanDuration(remaining_time));
                let benchmark = to_single_line(&benchmark.to_string());
                let line = format!("{percent:3.0}%, about {remaining} left: {benchmark}");
                let bar = state.progress_bar.get_or_insert_with(create_progress_bar);
                if !bar.is_hidden() {
                    bar.set_position(percent as u64);
                    bar.set_message(line);
                } else if (state.last_progress_line_time)
                    .is_none_or(|time| time.elapsed() >= PROGRESS_LINE_INTERVAL)
                {
                    self.print_status(line);
                    state.last_progress_line_time = Some(Instant::now());
                }
            }
            Event::ProgressFinished => {
                state.last_progress_line_time = None;
                if let Some(bar) = state.progress_bar.take() {
                    bar.finish_and_clear();
                }
            }
        }
    }
}

fn create_progress_bar() -> ProgressBar {
    let style = ProgressStyle::with_template("{bar:30} {wide_msg}").expect("the template is valid");
    ProgressBar::new(100).with_style(style)
}
