//! Updates some functions of an existing weight file and preserves the rest of its text.

use super::{Output, Plan, Rendered, edits::find_manual_edit, guard::read_existing};
use crate::{
    Error, Template,
    checksum::{Author, append_checksum, detect_author, remove_checksum},
    functions::{FunctionSource, find_functions},
    template::comments::format_hardware_note,
    tokens::check_limits,
};
use std::collections::{BTreeMap, BTreeSet};
use weighbridge_model::Benchmark;
use weighbridge_results::{Fitted, Provenance};
use weighbridge_support::to_single_line;

/// The benchmarks of a run, relative to those of its runtime.
pub struct RunScope<'a> {
    /// The benchmarks that get new functions.
    pub selected: &'a [Benchmark],
    /// Every benchmark that the runtime is known to have.
    pub listed: &'a [Benchmark],
    /// Also retain functions that are not in `listed`.
    pub retains_unlisted: bool,
}

impl Plan {
    /// Makes [`Plan::write`] retain the existing functions that the run does not select. With
    /// `infers_template`, such a file gets the built-in template of its own layout.
    pub fn retain_unselected(
        &mut self,
        scope: &RunScope,
        infers_template: bool,
    ) -> Result<(), Error> {
        for output in &mut self.outputs {
            // A file that is not text defines no function.
            let old_text = read_existing(&output.path).unwrap_or_default();
            let retained = find_retained_names(output, &old_text, scope);
            if retained.is_empty() {
                continue;
            }
            output.check_update_limits(&old_text)?;
            if infers_template {
                output.template = Template::load(Template::infer_built_in(&old_text))?;
            }
            if get_layout(&output.render_sample(scope.selected)?) != get_layout(&old_text) {
                let (path, retained_count) = (output.path.clone(), retained.len());
                return Err(Error::LayoutMismatch { path, retained_count });
            }
            self.retained.insert(output.path.clone(), retained);
        }
        Ok(())
    }
}

impl Output {
    fn check_update_limits(&self, old_text: &str) -> Result<(), Error> {
        check_limits(old_text)
            .map_err(|cause| Error::UpdateBeyondLimit { path: self.path.clone(), cause })
    }

    /// Renders `fitted` into the existing file, whose `retained` functions stay unchanged.
    pub(super) fn render_update(
        &self,
        fitted: &[Fitted],
        retained: &BTreeSet<String>,
    ) -> Result<Rendered, Error> {
        let new_text = match self.render(fitted)? {
            Rendered::Text(text) => text,
            Rendered::Empty => String::new(),
            failed => return Ok(failed),
        };
        let old_text = read_existing(&self.path)?;
        // Checked again, because the file may have changed during the measurement.
        self.check_update_limits(&old_text)?;
        let own = fitted
            .iter()
            .map(|it| it.entry)
            .filter(|entry| self.pallet.contains_benchmark(entry.get_id()));
        let notes =
            own.map(|it| (it.get_id().name.as_str(), format_note(&it.provenance))).collect();
        let text = splice_functions(&old_text, &new_text, retained, &notes);
        // A new checksum would hide manual edits in the retained functions from the next run.
        let is_unedited = match detect_author(&old_text) {
            Author::Weighbridge => true,
            Author::OtherGenerator => find_manual_edit(&old_text).is_none(),
            Author::Edited | Author::Manual => false,
        };
        Ok(Rendered::Text(if is_unedited { append_checksum(remove_checksum(&text)) } else { text }))
    }
}

fn find_retained_names(output: &Output, old_text: &str, scope: &RunScope) -> BTreeSet<String> {
    let has_benchmark = |benchmarks: &[Benchmark], name: &String| {
        benchmarks.iter().any(|it| output.pallet.contains_benchmark(&it.id) && it.id.name == *name)
    };
    let functions = find_functions(old_text).into_iter().filter(|it| it.is_weight_function());
    let mut names: BTreeSet<String> = functions.map(|function| function.name).collect();
    let is_same_pallet = old_text.contains(&format!("weights for `{}`", output.pallet.get_path()))
        || names.iter().any(|name| has_benchmark(scope.listed, name));
    names.retain(|name| {
        is_same_pallet
            && !has_benchmark(scope.selected, name)
            && (scope.retains_unlisted || has_benchmark(scope.listed, name))
    });
    names
}

/// For each occurrence of the first weight function: whether it has a body, and is public.
fn get_layout(text: &str) -> Vec<(bool, bool)> {
    let mut functions = find_functions(text);
    functions.retain(FunctionSource::is_weight_function);
    let occurrences = functions.iter().filter(|function| function.name == functions[0].name);
    occurrences.map(|function| (function.body_code.is_some(), function.is_public)).collect()
}

/// The file's header describes the retained functions, so an updated one names its own run.
fn format_note(run: &Provenance) -> String {
    let (day, runtime, cpu) = (run.get_day(), &run.runtime, &run.cpu);
    let origin = format!(
        "Updated on {day}. RUNTIME: `{}` version {}, HASH: `{}`, CPU: `{cpu}`",
        runtime.name, runtime.version, runtime.hash
    );
    let unverified = (!run.verified).then(|| "WARNING: the benchmark was not verified".into());
    let lines = [origin].into_iter().chain(format_hardware_note(run)).chain(unverified);
    lines.map(|line| format!("\n\t// {}", to_single_line(&line))).collect()
}

/// Keys each function by its name and its occurrence index: a trait and each `impl` repeat a name.
fn index_functions(text: &str) -> Vec<((String, usize), FunctionSource<'_>)> {
    let mut counts = BTreeMap::<String, usize>::new();
    let indexed = find_functions(text).into_iter().map(|function| {
        let count = counts.entry(function.name.clone()).or_default();
        *count += 1;
        ((function.name.clone(), *count - 1), function)
    });
    indexed.collect()
}

/// Replaces the functions of `old_text` by those of `new_text`, appends the new ones to their
/// blocks, and removes the weight functions that are neither new nor `retained`.
fn splice_functions(
    old_text: &str,
    new_text: &str,
    retained: &BTreeSet<String>,
    notes: &BTreeMap<&str, String>,
) -> String {
    let format_function = |function: &FunctionSource| match notes.get(function.name.as_str()) {
        Some(note) if function.body_code.is_some() => {
            format!("{note}\n\t{}", function.text.trim_start())
        }
        _ => function.text.into(),
    };
    let (old, new) = (index_functions(old_text), index_functions(new_text));
    let mut old_weights = old.iter().filter(|(_, function)| function.is_weight_function());
    let last_name = old_weights.next_back().map(|(_, function)| &function.name);
    let is_added = |function: &FunctionSource| {
        function.is_weight_function() && old.iter().all(|(_, it)| it.name != function.name)
    };

    let (mut text, mut offset) = (String::new(), 0);
    for (key, function) in &old {
        text += &old_text[offset..function.range.start];
        offset = function.range.end;
        match new.iter().find(|(new_key, _)| new_key == key) {
            Some((_, replacement)) => text += &format_function(replacement),
            None if function.is_weight_function() && !retained.contains(&function.name) => {}
            None => text += function.text,
        }
        if Some(&function.name) == last_name {
            let added = new.iter().filter(|((_, index), it)| *index == key.1 && is_added(it));
            text.extend(added.map(|(_, function)| format_function(function)));
        }
    }
    text + &old_text[offset..]
}
