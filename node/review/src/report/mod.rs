//! One HTML page about a set of weights.

#[cfg(test)]
mod tests;

use crate::{
    check::{self, Check, Limits},
    diff::{self, Diff, Pair, Status},
    terms::Unevaluated,
};
use handlebars::html_escape;
use serde_json::{Value, json};
use weighbridge_results::growth::{Growth, Table};
use weighbridge_support::{Renderer, Verdict};
use weighbridge_weight_files::parse::{Cost, Function, Weights};

const TEMPLATE: &str = include_str!("../../../../templates/report.hbs");
const STYLE: &str = include_str!("page.css");
const CHARTS: &str = include_str!("charts.js");
const FUNCTIONS: &str = concat!(include_str!("details.js"), include_str!("table.js"));
const GROWTH: &str = include_str!("growth.js");

/// The inputs of a report.
pub struct Report<'a> {
    /// The page's title, which names the weight sources.
    pub title: &'a str,
    /// The weights to show. Only raw results have samples to draw.
    pub new: &'a Weights,
    /// The weights to compare them with.
    pub old: Option<&'a Weights>,
    /// The limits to check them against.
    pub limits: Option<&'a Limits>,
    /// The cost of storage by size of state, to plot. With it, there need be no weights.
    pub growth: Option<&'a Growth>,
    /// The parameters of the comparison.
    pub options: diff::Options,
}

impl Report<'_> {
    /// Renders a self-contained page, and returns it with the overall verdict.
    pub fn render_html(&self) -> (String, Verdict) {
        let check = Check::new(self.new, self.limits);
        let mut verdicts =
            vec![(check.verdict, check.format_headline(), vec![check.format_limits()])];
        let mut unread: Vec<_> = Unevaluated::list_files(self.new).collect();
        if let Some(old) = self.old {
            let diff = Diff::new(old, self.new, &self.options);
            verdicts.push((diff.verdict, diff.format_headline(), diff.format_remarks()));
            unread = diff.unevaluated.into_iter().filter(|u| u.function.is_none()).collect();
        }
        verdicts.sort_by_key(|(verdict, ..)| std::cmp::Reverse(*verdict));
        let escaped =
            |lines: &[String]| lines.iter().map(|line| html_escape(line)).collect::<Vec<_>>();
        let banner = |(verdict, headline, remarks): &(Verdict, String, Vec<String>)| json!({ "kind": verdict, "headline": html_escape(headline), "remarks": escaped(remarks) });
        let empty_weights = Weights::default();
        let pairs = diff::pair_functions(self.old.unwrap_or(&empty_weights), self.new);
        let data = json!({
            "compared": self.old.is_some(),
            "limited": self.limits.is_some(),
            "db": self.options.db,
            "rows": pairs.iter().map(|pair| self.create_row_data(pair)).collect::<Vec<_>>(),
            "growth": self.growth.map(create_growth_data),
        });
        let parts =
            [(CHARTS, true), (FUNCTIONS, !pairs.is_empty()), (GROWTH, self.growth.is_some())];
        let page = json!({
            "functions": !pairs.is_empty(),
            "title": html_escape(self.title),
            "verdicts": verdicts.iter().map(banner).collect::<Vec<_>>(),
            "unread": escaped(&Unevaluated::format_lines(&unread)),
            "style": STYLE,
            "script": parts.iter().filter(|(_, used)| *used).map(|(script, _)| *script).collect::<String>(),
            // `<` occurs only inside strings, where it could end the script element.
            "data": data.to_string().replace('<', "\\u003c"),
        });
        let html = Renderer::parse("of the report", TEMPLATE).and_then(|it| it.render(&page));
        (html.expect("the built-in template renders"), verdicts[0].0)
    }

    fn create_row_data(&self, pair: &Pair) -> Value {
        let (file, function) = pair.get_latest();
        let check = pair.new.and_then(|(file, new)| check::Row::new(file, new, self.limits));
        let diff = self.old.map(|_| diff::Row::new(pair, &self.options));
        let change = |change: &diff::Change| {
            let (percent, noise) = (change.percent, change.is_noise);
            json!({ "metric": change.metric, "percent": percent, "noise": noise, "text": change.format_values() })
        };
        let measured = &function.measured;
        let share = check.as_ref().and_then(|row| row.share.as_ref());
        json!({
            "module": file.module,
            "name": function.name,
            "cpu": file.cpu,
            "labels": list_labels(function, check.as_ref(), diff.as_ref()),
            "reason": match &function.cost {
                Cost::Unknown { reason, .. } | Cost::Failed { reason } => Some(reason),
                _ => None,
            },
            "new": pair.new.and_then(|(_, new)| create_version_data(new)),
            "old": pair.old.and_then(|(_, old)| create_version_data(old)),
            "findings": check.as_ref().map(check::Row::format_findings).unwrap_or_default(),
            "share": share.map(|share| [share.time_percent, share.proof_percent]),
            "length_room": share.and_then(|share| share.length_room),
            "changes": diff.iter().flat_map(|row| &row.changes).map(change).collect::<Vec<_>>(),
            "cause": diff.map(|row| row.format_explanation()),
            "uncertainty": measured.uncertainty,
            "warnings": measured.warnings,
            "storage": measured.storage,
        })
    }
}

fn create_growth_data(growth: &Growth) -> Value {
    let table = |(heading, columns, rows): Table| json!({ "heading": heading, "columns": columns, "rows": rows });
    json!({ "headline": growth.format_headline(), "sizes": growth.sizes, "tables": growth.format_tables().map(table) })
}

fn create_version_data(function: &Function) -> Option<Value> {
    let (formula, points) = (function.get_formula()?, &function.measured.points);
    Some(json!({ "formula": formula, "parameters": function.parameters, "points": points }))
}

/// A function's labels, in descending order of severity.
fn list_labels(
    function: &Function,
    check: Option<&check::Row>,
    diff: Option<&diff::Row>,
) -> Vec<&'static str> {
    let is = |status| diff.is_some_and(|row| row.status == status);
    let all = [
        ("failed", matches!(function.cost, Cost::Failed { .. })),
        ("too heavy", check.is_some_and(check::Row::is_too_heavy)),
        ("under-charges", check.is_some_and(|row| !row.shortfalls.is_empty())),
        ("changed", is(Status::Changed) || is(Status::Unknown)),
        ("inconclusive", is(Status::Inconclusive)),
        ("added", is(Status::Added)),
        ("removed", is(Status::Removed)),
        ("minor change", is(Status::Minor)),
        ("warning", !function.measured.warnings.is_empty()),
        ("not evaluated", matches!(function.cost, Cost::Unknown { .. })),
        ("Weight::MAX", function.cost == Cost::Max),
    ];
    all.into_iter().filter_map(|(label, applies)| applies.then_some(label)).collect()
}
