//! Weight files, stored results and templates.

use std::{path::Path, sync::LazyLock};
use weighbridge_model::Outcome;
use weighbridge_results::{CompatibilityRows, Entry, Fitted, Results, growth::Growth, to_json};
use weighbridge_review::{
    check::{Check, ExtensionWeight, Limits},
    collect_weights,
    diff::{Diff, Options, Status},
    format_summary,
    report::Report,
};
use weighbridge_support::read_text;
use weighbridge_weight_files::{
    FileGuard, Output, PalletId, Plan, Rendered, RunScope, Template,
    equivalence::{CodeDifference, declares_module, find_code_difference},
    find_lost_weights,
    parse::{DbWeight, FILE_LIMIT, Weights},
};

const OLD: &str = include_str!("../cases/weight-file/seed.rs.txt");
const RESULTS: &str = include_str!("../cases/results/two-components.json");
const LIMITS: Limits = Limits {
    time: 1 << 30,
    proof: 1 << 20,
    db: DbWeight { read: 1 << 20, write: 1 << 22 },
    extension: Some(ExtensionWeight { time: 1 << 20, proof: 1 << 10 }),
    length: 1 << 19,
};

pub fn fuzz_weight_file(path: &Path) {
    if let Ok(weights) = Weights::read(path) {
        review_weights(&weights, None);
    }
    if let Ok(text) = read_text(path, FILE_LIMIT) {
        // Equal texts are not tokenized, so one gets a trailing line break.
        let difference = find_code_difference(&text, &format!("{text}\n"));
        assert!(matches!(
            difference,
            None | Some(CodeDifference::NotRust | CodeDifference::BeyondLimit(_))
        ));
        find_code_difference(&text, OLD);
        declares_module(&text, "a");
    }
    update_file(path);
}

/// Treats `path` as the existing output of a partial run: detects manual edits, then updates it.
fn update_file(path: &Path) {
    static STORED: LazyLock<Results> =
        LazyLock::new(|| Results::parse(RESULTS).expect("the case is valid"));
    static FITTED: LazyLock<Vec<Fitted>> = LazyLock::new(|| STORED.fit_formulas());
    let mut entry = STORED.entries[0].clone();
    let selected = [entry.measurement.benchmark.clone()];
    let mut plan = Plan::for_output(path, None, "", &selected, false).expect("it is writable");
    FileGuard::default().check_outputs(plan.get_outputs(), &selected).ok();
    entry.measurement.outcome = Outcome::Weightless;
    find_lost_weights(&[entry], plan.get_outputs(), &Results::default());

    let scope = RunScope { selected: &selected, listed: &selected, retains_unlisted: true };
    if plan.retain_unselected(&scope, true).is_ok() {
        plan.write(&FITTED, &[]).expect("an accepted update is written");
    }
}

pub fn fuzz_results(path: &Path) {
    if let Ok(growth) = Growth::read(path) {
        growth.to_document().to_terminal_text();
        review_weights(&Weights::default(), Some(&growth));
    }
    let Ok(results) = Results::read(path) else { return };
    let fitted = results.fit_formulas();
    format_summary(&fitted);
    Results::parse(&to_json(&fitted, CompatibilityRows::Medians)).expect("it reads what it wrote");
    review_weights(&collect_weights(&fitted), None);

    let benchmarks: Vec<_> =
        results.entries.iter().map(|it| it.measurement.benchmark.clone()).collect();
    let template = Template::load("runtime").expect("it is built in");
    for pallet in PalletId::collect_distinct(results.entries.iter().map(Entry::get_id)) {
        let template = template.clone();
        let output = Output { pallet, path: path.into(), template, header: String::new() };
        if Plan::new(vec![output.clone()], &benchmarks, false).is_ok()
            && let Rendered::Text(text) = output.render(&fitted).expect("it was planned")
        {
            let written = Weights::from_texts([("written.rs".into(), text.clone())]);
            let fits = fitted.iter().filter(|it| {
                output.pallet.contains_benchmark(it.entry.get_id()) && it.fit.is_some()
            });
            assert_eq!(written.iter_functions().count(), fits.count(), "{text}");
        }
    }
}

/// Loading renders the template. The guard matches its literal text against its own source.
pub fn fuzz_template(path: &Path) {
    Template::load(path).ok();
    FileGuard::default().check_paths([path], Some(path)).ok();
}

fn review_weights(new: &Weights, growth: Option<&Growth>) {
    let options = Options::default();
    let rows = Diff::new(new, new, &options).functions;
    assert!(rows.iter().all(|row| matches!(row.status, Status::Same | Status::Failed)));
    let old = Weights::from_texts([("old.rs".into(), OLD.into())]);
    let (diff, check) = (Diff::new(&old, new, &options), Check::new(new, Some(&LIMITS)));
    for document in [diff.to_document(true), check.to_document(true)] {
        assert!(
            !document.to_markdown().contains(['<', '['])
                && !document.to_terminal_text().contains('\u{1b}')
        );
    }
    drop((diff.to_json(), check.to_json()));
    let report = Report { title: "", new, old: Some(&old), limits: Some(&LIMITS), growth, options };
    // One for the data, and one for the code.
    assert_eq!(report.render_html().0.matches("</script").count(), 2);
}
