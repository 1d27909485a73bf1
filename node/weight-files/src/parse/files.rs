//! Finds and parses the weight files at a path.

use super::{File, Weights, items};
use crate::Error;
use std::{convert::Infallible, fmt::Display, path::Path};
use walkdir::{DirEntry, WalkDir};
use weighbridge_support::{Error as FileError, read_text, run_with_large_stack};

/// The maximum file size in bytes: 100 times the largest weight file of a relay chain.
pub const FILE_LIMIT: u64 = 16 << 20;

impl Weights {
    /// Parses Rust files, each given as its relative path and its text.
    pub fn from_texts(texts: impl IntoIterator<Item = (String, String)>) -> Self {
        Self::from_files(
            texts.into_iter().map(|(path, text)| (path, Ok::<_, Infallible>(text))).collect(),
        )
    }

    /// Reads a Rust file or a directory of them.
    pub fn read(path: &Path) -> Result<Self, Error> {
        if path.is_dir() {
            Ok(Self::from_files(read_directory(path)?))
        } else {
            let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
            Ok(Self::from_texts([(name, read_text(path, FILE_LIMIT)?)]))
        }
    }

    /// As [`Self::from_texts`], where a file may have a read error instead of its text.
    pub fn from_files<E: Display + Send>(texts: Vec<(String, Result<String, E>)>) -> Self {
        let parse = |(path, text): (String, Result<String, E>)| {
            let create_unreadable =
                |error: &dyn Display| File { error: Some(error.to_string()), ..File::default() };
            let file = match text {
                Ok(text) => {
                    items::parse_file(&text).unwrap_or_else(|error| create_unreadable(&error))
                }
                Err(error) => create_unreadable(&error),
            };
            // Otherwise the thread keeps a copy of every file that it has parsed.
            proc_macro2::extra::invalidate_current_thread_spans();
            let stem = is_rust(Path::new(&path)).then(|| &path[..path.len() - ".rs".len()]);
            File { module: stem.unwrap_or(&path).into(), ..file }
        };
        let mut files: Vec<File> = run_with_large_stack(|| texts.into_iter().map(parse).collect());
        files.retain(|file| !file.functions.is_empty() || file.error.is_some());
        files.sort_by(|a, b| a.module.cmp(&b.module));
        Self { files }
    }
}

/// Whether a path names raw results.
pub fn is_results(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json"))
}

/// Whether a path names a Rust file.
pub fn is_rust(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("rs"))
}

/// Whether reading a directory skips an entry with this `name`.
pub fn is_skipped(name: &str) -> bool {
    name.starts_with('.') || name == "target"
}

/// A path relative to the directory, and the text of that file.
type DirectoryFile = (String, Result<String, FileError>);

/// Reads the Rust files below `directory`. Symbolic links to directories are not followed.
fn read_directory(directory: &Path) -> Result<Vec<DirectoryFile>, FileError> {
    let is_included =
        |entry: &DirEntry| entry.depth() == 0 || !is_skipped(&entry.file_name().to_string_lossy());
    let mut files = Vec::new();
    for entry in WalkDir::new(directory).min_depth(1).into_iter().filter_entry(is_included) {
        let entry = entry.map_err(|error| FileError::Read {
            path: error.path().unwrap_or(directory).into(),
            cause: error.into_io_error().expect("only following links causes a loop error"),
        })?;
        if !entry.file_type().is_dir() && is_rust(entry.path()) {
            let name = entry.relative_path().to_string_lossy().into_owned();
            files.push((name, read_text(entry.path(), FILE_LIMIT)));
        }
    }
    Ok(files)
}
