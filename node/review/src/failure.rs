//! The message for a failed benchmark.

use weighbridge_model::{Benchmark, Failure, FailureKind};
use weighbridge_support::to_single_line;

/// Names a failed benchmark, its component values and its own message.
pub fn format_failure(benchmark: &Benchmark, failure: &Failure) -> String {
    let description = match failure.kind {
        _ if failure.in_verification => "failed verification",
        FailureKind::Error => "returned an error",
        FailureKind::Trap => "trapped",
        FailureKind::Timeout => "exceeded its time limit",
        FailureKind::Crash => "crashed its process",
        FailureKind::PovMode => "has an invalid `pov_mode`",
    };
    let location = match failure.point.as_slice() {
        [] => String::new(),
        _ => format!(" at {}", benchmark.format_point(&failure.point)),
    };
    let message: Vec<String> = failure.message.lines().map(to_single_line).collect();
    format!(
        "FAILED {} {description}{location}: {}",
        to_single_line(&benchmark.id.to_string()),
        message.join("\n    ")
    )
}
