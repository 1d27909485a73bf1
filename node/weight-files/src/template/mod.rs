//! Built-in and user templates for weight files. docs/templates.md lists their variables.

pub(crate) mod comments;
mod data;
mod header;
mod literal_text;
#[cfg(test)]
mod tests;

pub use comments::{format_rejected_points, format_storage_name};
pub(crate) use header::check_header;
pub use header::read_header;
pub(crate) use literal_text::matches_literal_text;

use crate::{
    Error, PalletId, checksum,
    functions::{find_functions, split_words},
};
use data::FileData;
use serde::Serialize;
use std::path::Path;
use weighbridge_model::Benchmark;
use weighbridge_results::Fitted;
use weighbridge_support::{Renderer, to_single_line};

const BUILT_IN: [(&str, &str); 3] = [
    ("runtime", include_str!("../../../../templates/runtime.hbs")),
    ("pallet", include_str!("../../../../templates/pallet.hbs")),
    ("xcm", include_str!("../../../../templates/xcm.hbs")),
];

/// A template that is known to parse and render. Cheap to clone.
#[derive(Clone, Debug)]
pub struct Template {
    renderer: Renderer,
    is_built_in: bool,
}

impl Template {
    /// Loads `runtime`, `pallet`, `xcm` or a file.
    pub fn load(name_or_path: impl AsRef<Path>) -> Result<Self, Error> {
        Self::load_in(Path::new(""), name_or_path.as_ref())
    }

    /// Like [`Template::load`], with a file's path taken from `directory`.
    pub fn load_in(directory: &Path, name_or_path: &Path) -> Result<Self, Error> {
        let requested_name = name_or_path.as_os_str();
        let path = directory.join(name_or_path);
        let built_in = BUILT_IN.iter().find(|(name, _)| requested_name.eq_ignore_ascii_case(name));
        let renderer = match built_in {
            Some((name, text)) => Renderer::parse(name, text)?,
            None if path.exists() => Renderer::read(&path)?,
            None => return Err(Error::TemplateNotFound { path }),
        };
        Self { renderer, is_built_in: built_in.is_some() }.validate_with_example()
    }

    /// The template for `pallet` where its output names none. `configured` is the runtime's.
    pub fn get_default_name<'a>(pallet: &PalletId, configured: Option<&'a Path>) -> &'a Path {
        // These have no `WeightInfo` trait to implement.
        if pallet.get_path().starts_with("pallet_xcm_benchmarks::") {
            return Path::new("xcm");
        }
        configured.unwrap_or(Path::new("runtime"))
    }

    /// The name of the built-in template with the layout of `text`, a weight file.
    pub fn infer_built_in(text: &str) -> &'static str {
        let mut functions = find_functions(text);
        functions.retain(|function| !function.is_test);
        if functions.iter().any(|function| function.body_code.is_none()) {
            "pallet"
        } else if functions.iter().any(|function| function.is_public) {
            "xcm"
        } else {
            "runtime"
        }
    }

    /// Whether it is a user's template that refers to the variable `hostname`.
    pub fn uses_host_name(&self) -> bool {
        self.get_user_source().is_some_and(|it| split_words(it).any(|word| word == "hostname"))
    }

    /// The Handlebars source, unless it is built in.
    pub(crate) fn get_user_source(&self) -> Option<&str> {
        (!self.is_built_in).then(|| self.renderer.get_source())
    }

    fn validate_with_example(self) -> Result<Self, Error> {
        let example = data::create_example_benchmark();
        self.validate_template(&PalletId::from_benchmark_id(&example.id), &[&example], "")?;
        Ok(self)
    }

    /// Renders placeholder values, once with every term and once with none, to reach the branches
    /// that real results reach.
    pub(crate) fn validate_template(
        &self,
        pallet: &PalletId,
        benchmarks: &[&Benchmark],
        header: &str,
    ) -> Result<(), Error> {
        if self.is_built_in {
            return check_header(header);
        }
        for coefficient in [0, 1] {
            self.render_sample(pallet, benchmarks, header, coefficient)?;
        }
        Ok(())
    }

    /// Renders `benchmarks` with `coefficient` as every base and slope.
    pub(crate) fn render_sample(
        &self,
        pallet: &PalletId,
        benchmarks: &[&Benchmark],
        header: &str,
        coefficient: u64,
    ) -> Result<String, Error> {
        Ok(self.renderer.render(&FileData::from_placeholders(
            pallet,
            benchmarks,
            header,
            coefficient,
        ))?)
    }

    /// One pallet's file. Benchmarks without a fit get no function.
    pub(crate) fn render(
        &self,
        pallet: &PalletId,
        fitted: &[&Fitted],
        header: &str,
    ) -> Result<String, Error> {
        #[derive(Serialize)]
        struct Variables {
            #[serde(flatten)]
            file: FileData,
            hostname_override: Option<String>,
        }
        let newest = fitted.iter().map(|it| &it.entry.provenance).max_by_key(|run| &run.date);
        let text = self.renderer.render(&Variables {
            file: FileData::new(pallet, fitted, header),
            hostname_override: newest
                .and_then(|run| run.get_host_name_override())
                .map(to_single_line),
        })?;
        Ok(checksum::append_weight_checksum(text, newest.map_or("", |run| &run.runtime.name)))
    }
}
