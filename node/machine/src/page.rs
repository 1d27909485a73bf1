//! The hardware page: a profile or a record, as Markdown.

use crate::{
    Error, Listing, Metric, Os, Profile, Record, Rules, Section,
    profile::{Document, Source},
    units::{format_value, pluralize_count},
    verdict::{Setting, list_os_settings},
};
use serde_json::{Value, json};
use std::{collections::BTreeMap, path::Path, sync::LazyLock};
use weighbridge_support::{Renderer, escape_markdown as inline, escape_preformatted};

static BUILT_IN: LazyLock<Renderer> = LazyLock::new(|| {
    let text = include_str!("../../../templates/hardware.hbs");
    Renderer::parse("of the hardware page", text).expect("the built-in template parses")
});

/// The template's data. All text in it is already escaped.
#[derive(Clone, Debug)]
pub struct Page(Value);

impl Record {
    /// Renders its hardware page with the built-in template.
    pub fn render_page(&self) -> Result<String, Error> {
        Page::from_record(self).render(None)
    }
}

impl Page {
    /// The page of a built-in profile, or of a file that [`Profile::load`] takes.
    pub fn load(name_or_path: &str) -> Result<Self, Error> {
        Ok(match Document::load(name_or_path)? {
            Document::Profile(profile) => Self::new(&profile, None),
            Document::Record(record) => Self::from_record(&record),
        })
    }

    fn from_record(record: &Record) -> Self {
        Self::new(&Profile::from(record), Some(record))
    }

    /// Renders it through a Handlebars file, or the built-in template.
    pub fn render(&self, template: Option<&Path>) -> Result<String, Error> {
        let custom = template.map(Renderer::read).transpose()?;
        Ok(custom.as_ref().unwrap_or(&BUILT_IN).render(&self.0)?)
    }

    fn new(profile: &Profile, record: Option<&Record>) -> Self {
        let mut listings = BTreeMap::<Section, Vec<Value>>::new();
        for listing in &profile.listings {
            listings.entry(listing.section).or_default().push(convert_listing(listing));
        }
        let text = |text: &Option<String>| text.as_deref().map(inline);
        let measured = record.map(|record| &record.measured);
        Self(json!({
            "name": inline(&profile.name),
            "description": text(&profile.description),
            "date": record.map(|record| inline(record.get_date())),
            "summary": build_summary(profile, record),
            "thresholds": build_thresholds(profile, record),
            "tolerance": format_value(Rules::default().tolerance),
            "has_stand_ins": !profile.get_fallback_scores().is_empty(),
            "instruction_sets": inline(&profile.cpu.instruction_sets.join(", ")),
            "memory_description": text(&profile.memory.description),
            "disk_description": text(&profile.disk.description),
            "read_latency": measured.and_then(|m| m.read_latency).map(|l| l.to_string()),
            "write_latency": measured.and_then(|m| m.write_latency).map(|l| l.to_string()),
            "load": measured.map(|m| inline(&m.load.join("; "))),
            "listings": listings,
            "sources": profile.sources.iter().map(convert_source).collect::<Vec<_>>(),
        }))
    }
}

fn build_summary(profile: &Profile, record: Option<&Record>) -> Vec<Value> {
    let Profile { cpu, memory, disk, os, .. } = profile;
    let actual = record.map_or(Os::default(), |record| record.host.os.clone());
    let instance_type = record.and_then(|record| record.host.instance_type.clone());
    let kernel =
        actual.kernel.clone().or(os.kernel.as_ref().map(|kernel| format!("{kernel} or later")));
    let topology = [
        cpu.cores.map(|n| pluralize_count(n, "physical core")),
        cpu.threads.map(|n| pluralize_count(n, "thread")),
    ];
    let mut lines = vec![
        ("Instance type", vec![instance_type], &cpu.source),
        ("Processor", vec![cpu.model.clone(), cpu.architecture.clone()], &cpu.source),
        ("Cores", topology.to_vec(), &cpu.source),
        ("Clock", vec![cpu.ghz.map(|ghz| format!("{} GHz", format_value(ghz)))], &cpu.source),
        ("Memory", vec![memory.size.as_ref().map(ToString::to_string)], &memory.source),
        (
            "Disk",
            vec![disk.size.as_ref().map(ToString::to_string), disk.kind.map(|k| k.to_string())],
            &disk.source,
        ),
        ("Operating system", vec![os.name.clone()], &os.source),
        ("Kernel", vec![kernel], &os.source),
    ];
    for setting in list_os_settings(&actual, os) {
        let state =
            setting.actual.or(setting.expected).map(|is_on| Setting::format_state(is_on).into());
        lines.push((setting.label, vec![state], &os.source));
    }
    let line = |(item, parts, source): (&str, Vec<Option<String>>, &Option<String>)| {
        let value = parts.into_iter().flatten().collect::<Vec<_>>().join(", ");
        (!value.is_empty()).then(|| json!({"item": item, "value": inline(&value), "source": source.as_deref().map(inline)}))
    };
    lines.into_iter().filter_map(line).collect()
}

fn build_thresholds(profile: &Profile, record: Option<&Record>) -> Vec<Value> {
    let fallback_scores = profile.get_fallback_scores();
    let line = |metric: Metric| {
        let custom = profile.scores.get(&metric);
        let required =
            custom.map(|threshold| threshold.value).or(fallback_scores.get(&metric).copied())?;
        Some(json!({
            "key": metric.get_key(),
            "label": metric.format_label(profile.get_hash_thread_count()),
            "value": custom.map(|threshold| metric.format_value(threshold.value)),
            "spread": record.and_then(|record| record.measured.get_valid_score(metric)).map(|s| s.format_spread()),
            "passes_from": metric.format_value(Rules::default().compute_threshold(required)),
            "validator_only": custom.is_some_and(|threshold| threshold.validator_only),
            "source": custom.and_then(|threshold| threshold.source.as_deref()).map(inline),
        }))
    };
    Metric::ALL.iter().copied().filter_map(line).collect()
}

fn convert_listing(listing: &Listing) -> Value {
    json!({
        "command": inline(&listing.command),
        "text": listing.text.as_deref().map(escape_preformatted),
        "missing": listing.missing.as_deref().map(inline),
    })
}

fn convert_source((name, source): (&String, &Source)) -> Value {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "/:._-#?=%+~&".contains(c);
    let link =
        source.url.as_ref().filter(|url| url.starts_with("https://") && url.chars().all(is_plain));
    let url = source.url.as_deref().map(inline);
    json!({"name": inline(name), "title": inline(&source.title), "url": url, "link": link})
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fixtures;

    #[test]
    fn the_committed_page_matches_its_profile() {
        let page = Page::load("c5a.2xlarge").unwrap().render(None).unwrap();
        let committed = include_str!("../../../hardware-reference/c5a.2xlarge.md");
        let remedy = "run `scripts/node hardware page --output hardware-reference/c5a.2xlarge.md`";
        assert!(page == committed, "{remedy}:\n{page}");
    }

    #[test]
    fn host_text_is_escaped_and_a_missing_tool_is_named() {
        let listing = |section, text: Option<&str>, missing: Option<&str>| Listing {
            section,
            command: "tool".into(),
            text: text.map(String::from),
            missing: missing.map(String::from),
        };
        let mut record = fixtures::create_c5a_record();
        record.name = "a | <b> [c](d)\n# _e_ x86_64".into();
        record.listings = vec![
            listing(Section::Other, Some("</pre><script>\n\n  {{x}}"), None),
            listing(Section::Drivers, None, Some("lspci is not installed")),
        ];
        let page = record.render_page().unwrap();
        for expected in [
            "a &#124; &#60;b&#62; &#91;c&#93;(d) &#35; &#95;e&#95; x86_64\n",
            "<pre>\n&#60;/pre&#62;&#60;script&#62;\n\n  &#123;&#123;x}}\n</pre>",
            "Not listed: lspci is not installed.",
        ] {
            assert!(page.contains(expected), "{expected}\n{page}");
        }
    }
}
