//! The user's header at the top of every weight file.

use crate::Error;
use std::path::Path;
use weighbridge_support::{Renderer, read_text};

/// Reads a header file. The result is empty or ends with a line feed.
pub fn read_header(path: &Path) -> Result<String, Error> {
    let text = read_text(path, Renderer::SIZE_LIMIT)?;
    let text = text.trim_end().trim_start_matches('\n');
    Ok(if text.is_empty() { String::new() } else { format!("{text}\n") })
}

/// Only comments and inner attributes may come before a file's `//!` lines.
pub(crate) fn check_header(header: &str) -> Result<(), Error> {
    let mut remaining = header.trim_start();
    while !remaining.is_empty() {
        let is_doc_comment = remaining.starts_with("///") && !remaining.starts_with("////");
        let end = [("//", "\n"), ("/*", "*/"), ("#![", "]")]
            .into_iter()
            .find(|(start, _)| remaining.starts_with(start) && !is_doc_comment)
            .and_then(|(_, end)| remaining.split_once(end));
        let line = || header[..header.len() - remaining.len()].matches('\n').count() + 1;
        remaining = end.ok_or_else(|| Error::Header { line: line() })?.1.trim_start();
    }
    Ok(())
}
