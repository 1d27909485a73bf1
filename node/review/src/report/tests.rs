use super::*;
use std::{fs, process::Command};
use weighbridge_results::{Results, fixtures};
use weighbridge_weight_files::fixtures::parse_function;

const MARKUP: &str = "</script><img src=x onerror=alert(1)>";

fn render_page(new: &Weights, old: Option<&Weights>) -> (String, Verdict) {
    let growth = Some(&weighbridge_results::fixtures::read_growth_sample());
    Report { title: MARKUP, new, old, limits: None, growth, options: Default::default() }
        .render_html()
}

#[test]
fn the_worst_verdict_comes_first_and_text_stays_text() {
    let comments = format!("/// Storage: {MARKUP} (r:0 w:0)\n// CPU: `{MARKUP}`");
    let (html, verdict) = render_page(
        &parse_function(&comments, "200"),
        Some(&parse_function("// CPU: `other`", "100")),
    );
    assert_eq!(verdict, Verdict::Fail);
    assert!(html.find("<h2>FAIL").unwrap() < html.find("<h2>PASS").unwrap());
    assert!(!html.contains("<img") && html.matches("</script>").count() == 2);
}

/// Interacts with the page, and stores its observations in the title.
const BROWSER_SCRIPT: &str = r#"<script>
const seen = [];
const all = (selector) => [...document.querySelectorAll(selector)];
const firstRow = () => all(".row button")[0].textContent;
const type = (text) => { search.value = text; search.dispatchEvent(new Event("input")); };
seen.push(all(".row").length, firstRow());
const byName = all("th button")[0];
byName.click(); seen.push(firstRow());
byName.click(); seen.push(firstRow());
type("B99"); seen.push(all(".row").length);
type("b999"); all(".row")[0].click();
seen.push(all(".details .estimate").length, all(".details .line").length, all(".details th").some((th) => th.textContent === "p99"));
type("call"); all(".row")[0].click();
const choice = all(".details select")[0];
choice.value = "proof"; choice.dispatchEvent(new Event("change"));
seen.push(all(".heat rect").length, all(".details figcaption")[0].textContent, all("img").length, /NaN|undefined/.test(table.innerHTML));
seen.push(all('#growth .estimate').length, /NaN|undefined/.test(all('#growth')[0].innerHTML));
document.title = seen.join("|");
</script>"#;

#[test]
#[ignore = "needs Chromium: on the PATH, or named by $CHROMIUM"]
fn the_page_sorts_searches_and_draws_in_a_browser() {
    let create_weights = |body| {
        let entries =
            (0..1_000).map(|n| fixtures::create_linear_entry("a", "A", &format!("b{n:03}")));
        let mut weights =
            crate::collect_weights(&Results { entries: entries.collect() }.fit_formulas());
        weights
            .files
            .extend(parse_function(&format!("/// Storage: {MARKUP} (r:0 w:0)"), body).files);
        weights
    };
    let (html, _) =
        render_page(&create_weights("Weight::from_parts(9 * n, _m)"), Some(&create_weights("n")));
    let directory = tempfile::tempdir().unwrap();
    let file = directory.path().join("report.html");
    fs::write(&file, html.replace("</body>", &format!("{BROWSER_SCRIPT}</body>"))).unwrap();

    let mut browser = Command::new(std::env::var_os("CHROMIUM").unwrap_or("chromium".into()));
    browser.args([
        "--headless",
        "--disable-gpu",
        "--no-first-run",
        "--disable-background-networking",
    ]);
    browser.args(["--disable-component-update", "--disable-sync", "--disable-quic", "--dump-dom"]);
    // Chromium's sandbox does not start as root.
    if std::os::unix::fs::MetadataExt::uid(&fs::metadata(&file).unwrap()) == 0 {
        browser.arg("--no-sandbox");
    }
    browser.arg(format!("--user-data-dir={}", directory.path().join("profile").display()));
    let output = browser.arg(&file).output().expect("Chromium starts");
    let dom = String::from_utf8_lossy(&output.stdout);
    let title = dom.split("<title>").nth(1).and_then(|rest| rest.split("</title>").next());
    let expected = "1001|pallet::call|a::b000|pallet::call|10|10|2|true|256|proof, with m = 10|0|false|32|false";
    assert_eq!(title, Some(expected), "{}", String::from_utf8_lossy(&output.stderr));
}
