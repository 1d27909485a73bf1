//! The text output of `benchmark pallet`.

use super::arguments::ListMode;
use std::{cmp::Reverse, collections::BTreeSet, time::Duration};
use weighbridge_model::{BenchmarkId, Nanos};
use weighbridge_support::{render_text_table, to_single_line};
use weighbridge_workflows::pallet::{PalletRun, TimeBreakdown};

/// Returns sorted CSV rows without duplicates.
pub fn format_benchmark_list(ids: &[BenchmarkId], mode: ListMode, has_header: bool) -> String {
    let format_row = |pallet: &str, name: &str| match mode {
        ListMode::All => to_single_line(&format!("{pallet}, {name}")),
        ListMode::Pallets => to_single_line(pallet),
    };
    let header = has_header.then(|| format_row("pallet", "extrinsic"));
    let rows: BTreeSet<String> = ids.iter().map(|id| format_row(&id.pallet, &id.name)).collect();
    header.into_iter().chain(rows).map(|row| row + "\n").collect()
}

pub fn format_breakdown(breakdown: &TimeBreakdown) -> String {
    let TimeBreakdown { benchmark, measured_time, wasm_time, trace } = breakdown;
    let total_ns = breakdown.compute_total_time().0.max(1);
    let format_cells = |name: String, time: Nanos| {
        vec![name, time.to_string(), format!("{:.1}%", 100.0 * time.0 as f64 / total_ns as f64)]
    };
    let mut rows =
        vec![format_cells(format!("wasm, {} instructions", trace.instructions), *wasm_time)];
    let mut functions: Vec<_> = trace.host.iter().collect();
    functions.sort_by_key(|(_, host)| Reverse(host.time));
    for (name, host) in functions {
        let repeated = if host.repeated > 0 { host.repeated.to_string() } else { String::new() };
        let mut cells = format_cells(name.clone(), host.time);
        cells.extend([host.used.calls.to_string(), host.used.bytes.to_string(), repeated]);
        rows.push(cells);
    }
    let title = to_single_line(&format!(
        "{} {}",
        benchmark.id,
        benchmark.format_point(&benchmark.get_max_point())
    ));
    let header = ["Where", "Time", "Share", "Calls", "Bytes", "Repeated input"];
    format!("\n{title}: {measured_time}\n{}", render_text_table(&header, rows, 1..6))
}

pub fn format_run_totals(run: &PalletRun, elapsed: Duration) -> String {
    let PalletRun { totals, provenance, report, .. } = run;
    let timed_percent = 100.0 * totals.measured_time.0 as f64 / totals.request_time.0.max(1) as f64;
    let mut text = format!(
        "\n{} benchmarks in {:.1} s; timed parts were {timed_percent:.0}% of the workers' time.",
        report.list_fitted().len(),
        elapsed.as_secs_f64()
    );
    if let message_count @ 1.. = totals.log_message_count {
        text += &format!(
            "\nThe runtime logged {message_count} messages; --runtime-log info shows them."
        );
    }
    if let Some(hardware) = &provenance.hardware {
        text += &format!("\nThis host {hardware}.");
    }
    text
}
