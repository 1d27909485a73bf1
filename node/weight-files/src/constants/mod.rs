//! Files of constant weights: a block's, an extrinsic's and a database's.

mod summary;

pub use summary::{Metric, Rule, Stats, UnknownMetric};

use crate::{Error, checksum, template};
use serde_json::{Value, json};
use std::path::Path;
use weighbridge_results::Provenance;
use weighbridge_support::{Renderer, to_single_line};

/// A template for constant weights, with the header that opens its files.
#[derive(Clone, Debug)]
pub struct ConstantsTemplate {
    template: Renderer,
    header: String,
}

impl ConstantsTemplate {
    /// The user's `file` if there is one, or else the `built_in` text.
    pub fn load(built_in: &str, file: Option<&Path>, header: String) -> Result<Self, Error> {
        let template = match file {
            Some(path) => Renderer::read(path)?,
            None => {
                template::check_header(&header)?;
                Renderer::parse("for constant weights", built_in)?
            }
        };
        Ok(Self { template, header })
    }

    /// Renders the object `variables` together with the variables of `run`. Strings are sanitized
    /// for use in comments. Render placeholder values first, to find template errors before
    /// measuring.
    pub fn render(&self, run: &Provenance, variables: Value) -> Result<String, Error> {
        let mut context = json!({
            "version": run.tool_version,
            "date": run.get_day(),
            "hostname": run.host_name,
            "hostname_override": run.get_host_name_override(),
            "cpuname": run.cpu,
            "args": run.args,
            "runtime_name": run.runtime.name,
            "runtime": run.runtime,
            "executor": run.executor,
            "build_profile": run.build_profile,
            "notes": template::comments::format_hardware_note(run).into_iter().collect::<Vec<_>>(),
        });
        for (name, value) in variables.as_object().into_iter().flatten() {
            context[name] = value.clone();
        }
        sanitize_strings(&mut context);
        context["header"] = self.header.as_str().into();
        Ok(checksum::append_weight_checksum(self.template.render(&context)?, &run.runtime.name))
    }
}

fn sanitize_strings(value: &mut Value) {
    match value {
        Value::String(text) => *text = to_single_line(text),
        Value::Array(items) => items.iter_mut().for_each(sanitize_strings),
        Value::Object(fields) => fields.values_mut().for_each(sanitize_strings),
        _ => {}
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_header_may_span_lines() {
        let text = "{{header}}// {{hostname}} {{params.path}}";
        let template = ConstantsTemplate::load(text, None, "// a\n// b\n".into()).unwrap();
        let run = Provenance { host_name: "x\nfn a() {}".into(), ..Provenance::default() };
        let rendered = template.render(&run, json!({"params": {"path": "y\nz"}})).unwrap();
        assert_eq!(rendered, "// a\n// b\n// x fn a() {} y z");
        assert!(ConstantsTemplate::load(text, None, "Copyright\n".into()).is_err());
    }
}
