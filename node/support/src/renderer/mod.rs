//! The Handlebars registry that renders all weight files and pages.

mod bounds;

use crate::{Error, TemplateError, group_digits, read_text, run_with_large_stack};
use handlebars::{Handlebars, JsonRender, JsonValue, handlebars_helper};
use serde::Serialize;
use std::{
    path::Path,
    sync::{Arc, LazyLock},
};

const PARTIALS: [(&str, &str); 3] = [
    ("constants", include_str!("../../../../templates/partials/constants.hbs")),
    ("preamble", include_str!("../../../../templates/partials/preamble.hbs")),
    ("function", include_str!("../../../../templates/partials/function.hbs")),
];
/// The template's name in its registry.
const MAIN_TEMPLATE_NAME: &str = "<main>";

handlebars_helper!(Underscore: |value: Json| group_digits(&value.render()));
handlebars_helper!(Join: |value: Json| match value {
    JsonValue::Array(items) => items.iter().map(JsonRender::render).collect::<Vec<_>>().join(" "),
    other => other.render(),
});

/// The helpers and partials available to every template.
static BASE_REGISTRY: LazyLock<Handlebars> = LazyLock::new(|| {
    let mut registry = bounds::create_registry();
    registry.register_escape_fn(handlebars::no_escape);
    registry.register_helper("underscore", Box::new(Underscore));
    registry.register_helper("join", Box::new(Join));
    for (name, text) in PARTIALS {
        bounds::register_template(&mut registry, name, text).expect("the built-in partials parse");
    }
    registry
});

/// A parsed template. It escapes nothing, and renders unknown variables as empty. Cheap to clone.
#[derive(Clone, Debug)]
pub struct Renderer {
    name: String,
    source: Arc<str>,
    registry: Arc<Handlebars<'static>>,
}

impl Renderer {
    /// The maximum size of a template or header, in bytes. Real ones are under 10 KB.
    pub const SIZE_LIMIT: u64 = 1 << 20;

    /// Reads a user's template.
    pub fn read(path: &Path) -> Result<Self, Error> {
        let (name, text) = (path.display().to_string(), read_text(path, Self::SIZE_LIMIT)?);
        if !text.contains("{{") {
            return Err(Error::Template { name, line: None, cause: TemplateError::NoExpression });
        }
        Self::parse(&name, &text)
    }

    /// Parses `text`. `name` identifies it in errors.
    pub fn parse(name: &str, text: &str) -> Result<Self, Error> {
        let mut registry = BASE_REGISTRY.clone();
        run_with_large_stack(|| bounds::register_template(&mut registry, MAIN_TEMPLATE_NAME, text))
            .map_err(|(line, cause)| Error::Template { name: name.into(), line, cause })?;
        Ok(Self { name: name.into(), source: text.into(), registry: Arc::new(registry) })
    }

    /// The template's source text.
    pub fn get_source(&self) -> &str {
        &self.source
    }

    /// Renders the template with the variables in `data`.
    pub fn render(&self, data: &impl Serialize) -> Result<String, Error> {
        bounds::start_rendering();
        self.registry.render(MAIN_TEMPLATE_NAME, data).map_err(|error| Error::Template {
            name: self.name.clone(),
            line: error.line_no,
            cause: TemplateError::Render(error.into()),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    fn render_text(template: &str) -> Result<String, Error> {
        let data = json!({"text": "1234567", "number": 1000, "list": ["a<", 2]});
        Renderer::parse("own.hbs", template)?.render(&data)
    }

    #[test]
    fn helpers_and_unknown_variables() {
        let template = "{{underscore text}} {{underscore number}} {{join list}} {{join text}} \
                        [{{unknown.field}}{{underscore unknown}}{{join unknown}}]";
        assert_eq!(render_text(template).unwrap(), "1_234_567 1_000 a< 2 1234567 []");
    }

    #[test]
    fn nesting_is_refused_however_it_is_written() {
        let nest_text =
            |open: &str, close: &str, n| format!("{}x{}", open.repeat(n), close.repeat(n));
        assert_eq!(render_text(&nest_text("{{#if text}}", "{{/if}}", 32)).unwrap(), "x");
        for depth in [33, 3_000, 50_000] {
            for template in [
                nest_text("{{#if a}}", "{{/if}}", depth),
                nest_text("{{ ~ #if a}}{{!-- {{/if}} --}}", "{{/if}}", depth),
                format!("{{{{#if a}}}}{}{{{{/if}}}}", "{{^ if a}}".repeat(depth)),
                format!("{{{{not {}}}}}", nest_text("(eq \")\" ", ")", depth)),
            ] {
                let error = render_text(&template).unwrap_err().to_string();
                assert!(error.contains("the limit of"), "{error}");
            }
        }
    }

    #[test]
    fn a_template_that_would_never_finish_is_stopped() {
        let cycle =
            r#"{{#*inline "a"}}{{> b}}{{/inline}}{{#*inline "b"}}{{> a}}{{/inline}}{{> a}}"#;
        assert!(
            render_text(cycle).unwrap_err().to_string().contains("partials include each other")
        );
        let doubling = "{{#each @root.list}}".repeat(30) + &"{{/each}}".repeat(30);
        assert!(render_text(&doubling).unwrap_err().to_string().contains("steps"));
    }
}
