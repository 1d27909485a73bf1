//! Whether a file on the disk has the contents that Weighbridge would write.

use crate::error::Result;
use std::path::Path;
use weighbridge_results::Results;
use weighbridge_support::read_text;
use weighbridge_weight_files::{
    equivalence::find_code_difference,
    parse::{FILE_LIMIT, is_rust},
};

/// A line that names `path` and how it differs from `expected`. Rust is compared as code.
pub fn compare_file(path: &Path, expected: &str) -> Result<Option<String>> {
    let difference = if !path.is_file() {
        Some("it is missing".into())
    } else if is_rust(path) {
        find_code_difference(&read_text(path, FILE_LIMIT)?, expected).map(|it| it.to_string())
    } else {
        let actual = read_text(path, Results::SIZE_LIMIT)?;
        (actual.trim_end() != expected.trim_end()).then(|| "its text differs".into())
    };
    Ok(difference.map(|difference| format!("{}: {difference}", path.display())))
}
