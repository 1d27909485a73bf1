//! File access, escaping, units and templates, shared by all other crates.

mod document;
mod error;
mod error_kind;
pub mod platform;
mod read;
mod renderer;
mod stack;
mod staged_directory;
mod text;
mod verdict;
mod write;

pub use document::Document;
pub use error::{Error, TemplateError, TextError};
pub use error_kind::{Classify, ErrorKind};
pub use read::{decode_text, read_text};
pub use renderer::Renderer;
pub use stack::run_with_large_stack;
pub use staged_directory::StagedDirectory;
pub use text::{
    escape_markdown, escape_preformatted, format_with_commas, group_digits, pluralize_count,
    render_text_table, to_printable, to_single_line,
};
pub use verdict::{Verdict, to_versioned_json};
pub use write::{
    check_creatable, check_writable, create_parent_directory, remove_temporary_files, resolve_path,
    write_all_atomically, write_atomically,
};
