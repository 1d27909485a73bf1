//! Plans and validates a run's output files before it measures, and writes them afterwards.

mod edits;
mod guard;
#[cfg(test)]
mod guard_tests;
mod lost_weights;
#[cfg(test)]
mod tests;
mod update;

use crate::{Error, PalletId, Template, names::check_names};
use std::{
    collections::{BTreeMap, BTreeSet},
    path::{Path, PathBuf},
};
use weighbridge_model::{Benchmark, Outcome};
use weighbridge_results::Fitted;
use weighbridge_support::{
    check_creatable, check_writable, create_parent_directory, resolve_path, write_all_atomically,
};

pub use guard::{FileGuard, REFERENCE_RUNTIME};
pub use lost_weights::{LostWeight, find_lost_weights};
pub use update::RunScope;

/// One weight file.
#[derive(Clone, Debug)]
pub struct Output {
    /// The pallet instance whose weights it contains.
    pub pallet: PalletId,
    /// The output path.
    pub path: PathBuf,
    /// The template that renders it.
    pub template: Template,
    /// The template's `header`.
    pub header: String,
}

/// The result of rendering one output.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Rendered {
    /// The file's contents.
    Text(String),
    /// These benchmarks failed. The file would not compile without them, so it is not replaced.
    Failed(Vec<String>),
    /// Every benchmark was skipped.
    Empty,
}

/// Outputs that passed every check that needs no measurement.
#[derive(Clone, Debug)]
pub struct Plan {
    outputs: Vec<Output>,
    /// For each file that is updated in place, the functions that stay unchanged.
    retained: BTreeMap<PathBuf, BTreeSet<String>>,
}

impl Plan {
    /// Plans `--output`: a file, or a directory with a file for each pallet. A path that does not exist
    /// yet is a directory unless it has an extension. Without a `template`, each pallet gets its default.
    pub fn for_output(
        output: &Path,
        template: Option<&Template>,
        header: &str,
        benchmarks: &[Benchmark],
        unsafe_overwrite: bool,
    ) -> Result<Self, Error> {
        let is_directory = output.is_dir()
            || output.to_string_lossy().ends_with('/')
            || (!output.exists() && output.extension().is_none());
        if !output.is_dir() {
            // Only the last path component is created: a missing parent is more likely a typo.
            check_writable(output)?;
        }
        let pallets = PalletId::collect_distinct(benchmarks.iter().map(|benchmark| &benchmark.id));
        let mut defaults = BTreeMap::new();
        let mut outputs = Vec::new();
        for pallet in &pallets {
            let name = Template::get_default_name(pallet, None);
            if template.is_none() && !defaults.contains_key(name) {
                defaults.insert(name, Template::load(name)?);
            }
            outputs.push(Output {
                pallet: pallet.clone(),
                path: if is_directory {
                    output.join(pallet.get_file_name(&pallets))
                } else {
                    output.into()
                },
                template: template.unwrap_or_else(|| &defaults[name]).clone(),
                header: header.into(),
            });
        }
        let plan = Self::new(outputs, benchmarks, unsafe_overwrite)?;
        plan.check_writable()?;
        Ok(plan)
    }

    /// Checks names, templates and collisions. With `unsafe_overwrite`, the last of the outputs that
    /// share a file is kept.
    pub fn new(
        outputs: Vec<Output>,
        benchmarks: &[Benchmark],
        unsafe_overwrite: bool,
    ) -> Result<Self, Error> {
        let mut kept: Vec<(PathBuf, Output)> = Vec::new();
        for output in outputs {
            let pallet_items: Vec<&Benchmark> =
                benchmarks.iter().filter(|b| output.pallet.contains_benchmark(&b.id)).collect();
            pallet_items.iter().copied().try_for_each(check_names)?;
            output.template.validate_template(&output.pallet, &pallet_items, &output.header)?;
            let canonical_path = resolve_path(&output.path);
            if let Some(index) = kept.iter().position(|(other, _)| *other == canonical_path) {
                let (_, earlier) = kept.remove(index);
                if !unsafe_overwrite {
                    let (first, second) = (earlier.pallet.to_string(), output.pallet.to_string());
                    return Err(Error::Collision { path: output.path, first, second });
                }
            }
            kept.push((canonical_path, output));
        }
        let outputs = kept.into_iter().map(|(_, output)| output).collect();
        Ok(Self { outputs, retained: BTreeMap::new() })
    }

    /// Fails if any file could not be written.
    pub fn check_writable(&self) -> Result<(), Error> {
        Ok(self.outputs.iter().try_for_each(|output| check_creatable(&output.path))?)
    }

    /// The planned outputs.
    pub fn get_outputs(&self) -> &[Output] {
        &self.outputs
    }

    /// Writes every file that has no failed benchmark and no `lost` weight. Returns a status line
    /// for each output.
    pub fn write(&self, fitted: &[Fitted], lost: &[LostWeight]) -> Result<Vec<String>, Error> {
        let render = |output: &Output| {
            let rendered = match self.retained.get(&output.path) {
                Some(retained) => output.render_update(fitted, retained),
                None => output.render(fitted),
            };
            rendered.map(|rendered| output.reject_lost_weights(rendered, lost))
        };
        let rendered: Vec<Rendered> = self.outputs.iter().map(render).collect::<Result<_, _>>()?;
        let mut files = Vec::new();
        for (output, rendered) in self.outputs.iter().zip(&rendered) {
            if let Rendered::Text(text) = rendered {
                create_parent_directory(&output.path)?;
                files.push((output.path.as_path(), text.as_bytes()));
            }
        }
        write_all_atomically(files)?;
        let format_status = |(output, rendered): (&Output, &Rendered)| {
            let path = output.path.display();
            output.describe_unwritten(rendered).unwrap_or_else(|| {
                match self.retained.get(&output.path) {
                    Some(names) => {
                        format!("Updated {path}; functions kept unchanged: {}", names.len())
                    }
                    None => format!("Wrote {path}"),
                }
            })
        };
        Ok(self.outputs.iter().zip(&rendered).map(format_status).collect())
    }
}

impl Output {
    /// Renders the entries of `fitted` that belong to its pallet.
    pub fn render(&self, fitted: &[Fitted]) -> Result<Rendered, Error> {
        let pallet_items: Vec<&Fitted> =
            fitted.iter().filter(|f| self.pallet.contains_benchmark(f.entry.get_id())).collect();
        let failed: Vec<String> = (pallet_items.iter())
            .filter(|f| f.fit.is_none() && f.entry.measurement.outcome != Outcome::Skip)
            .map(|f| f.entry.get_id().name.clone())
            .collect();
        if !failed.is_empty() {
            return Ok(Rendered::Failed(failed));
        }
        if pallet_items.iter().all(|f| f.fit.is_none()) {
            return Ok(Rendered::Empty);
        }
        self.template.render(&self.pallet, &pallet_items, &self.header).map(Rendered::Text)
    }

    /// Returns [`Rendered::Failed`] instead of `rendered` if its pallet has one of the `lost`
    /// weights.
    pub fn reject_lost_weights(&self, rendered: Rendered, lost: &[LostWeight]) -> Rendered {
        let pallet_items = lost.iter().filter(|weight| self.pallet.contains_benchmark(&weight.id));
        let names: Vec<String> = pallet_items.map(|weight| weight.id.name.clone()).collect();
        if names.is_empty() { rendered } else { Rendered::Failed(names) }
    }

    /// Renders its pallet's `benchmarks` with placeholder values in every term.
    fn render_sample(&self, benchmarks: &[Benchmark]) -> Result<String, Error> {
        let pallet_items: Vec<&Benchmark> =
            benchmarks.iter().filter(|b| self.pallet.contains_benchmark(&b.id)).collect();
        self.template.render_sample(&self.pallet, &pallet_items, &self.header, 1)
    }

    /// A status line with the reason, if `rendered` has no text.
    pub fn describe_unwritten(&self, rendered: &Rendered) -> Option<String> {
        let reason = match rendered {
            Rendered::Text(_) => return None,
            Rendered::Failed(names) => format!("{} failed", names.join(", ")),
            Rendered::Empty => "every benchmark was skipped".into(),
        };
        Some(format!("Did not write {}: {reason}", self.path.display()))
    }
}
