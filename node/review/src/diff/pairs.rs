//! Matches old functions with new ones.

use std::collections::HashMap;
use weighbridge_weight_files::parse::{File, Function, Weights};

/// A function in the old weights, the new weights or both.
pub(crate) struct Pair<'a> {
    pub old: Option<(&'a File, &'a Function)>,
    pub new: Option<(&'a File, &'a Function)>,
}

impl<'a> Pair<'a> {
    pub fn get_latest(&self) -> (&'a File, &'a Function) {
        self.new.or(self.old).expect("a pair has an old or a new function")
    }
}

/// Pairs all functions, except those whose counterpart file is unreadable.
pub(crate) fn pair_functions<'a>(old: &'a Weights, new: &'a Weights) -> Vec<Pair<'a>> {
    let mut pairs = Vec::new();
    for (old, new) in pair_files(old, new) {
        if old.iter().chain(&new).any(|file| file.error.is_some()) {
            continue;
        }
        let mut unpaired: HashMap<&str, _> =
            iter_file_functions(old).map(|f| (f.1.name.as_str(), f)).collect();
        let with_old = |new: (_, &'a Function)| Pair {
            old: unpaired.remove(new.1.name.as_str()),
            new: Some(new),
        };
        pairs.extend(iter_file_functions(new).map(with_old));
        let removed =
            iter_file_functions(old).filter(|(_, f)| unpaired.contains_key(f.name.as_str()));
        pairs.extend(removed.map(|old| Pair { old: Some(old), new: None }));
    }
    pairs
}

fn iter_file_functions(file: Option<&File>) -> impl Iterator<Item = (&File, &Function)> {
    file.into_iter().flat_map(|file| file.functions.iter().map(move |function| (file, function)))
}

/// Pairs files by path, then by file name, then by the pallet in their header, so that results
/// match files in any layout. Two single files are paired regardless of their names.
fn pair_files<'a>(old: &'a Weights, new: &'a Weights) -> Vec<(Option<&'a File>, Option<&'a File>)> {
    if let ([old], [new]) = (&old.files[..], &new.files[..]) {
        return vec![(Some(old), Some(new))];
    }
    let keys: [fn(&File) -> Option<&str>; 3] = [
        |file| Some(&file.module),
        |file| file.module.rsplit('/').next().filter(|name| !["mod", "weights"].contains(name)),
        |file| file.pallet.as_deref(),
    ];
    let mut old: Vec<&File> = old.files.iter().collect();
    let mut paired: Vec<_> = new.files.iter().map(|file| (None, Some(file))).collect();
    for key in keys {
        for index in 0..paired.len() {
            let get_unpaired_key = |(old, new): &(Option<&File>, Option<&'a File>)| {
                new.filter(|_| old.is_none()).and_then(key)
            };
            let Some(expected_key) = get_unpaired_key(&paired[index]) else { continue };
            let mut candidates =
                (0..old.len()).filter(|&old_index| key(old[old_index]) == Some(expected_key));
            let new_match_count =
                paired.iter().filter(|pair| get_unpaired_key(pair) == Some(expected_key)).count();
            if let (Some(only), None, 1) = (candidates.next(), candidates.next(), new_match_count) {
                paired[index].0 = Some(old.remove(only));
            }
        }
    }
    paired.extend(old.into_iter().map(|file| (Some(file), None)));
    paired
}
