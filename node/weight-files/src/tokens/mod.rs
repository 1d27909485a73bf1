//! Tokenizes Rust source within size and nesting limits.

mod nesting;
mod size;

use proc_macro2::TokenStream;
use weighbridge_support::run_with_large_stack;

/// The densest syntax takes 1.7 KiB per token. Generated files have about 6 bytes per token.
const MAX_TOKEN_COUNT: usize = 400_000;
/// The maximum depth of nested brackets. Generated files reach 6.
const MAX_BRACKET_DEPTH: usize = 64;
/// Operators nest without brackets, so a statement's tokens count as depth too. A term of a weight
/// takes 3.
const MAX_STATEMENT_TOKEN_COUNT: usize = 2_048;
/// In bytes. Each function and each intermediate formula holds a copy of the names that it uses.
pub(crate) const MAX_NAME_LENGTH: usize = 256;

/// The reason why a text is not accepted as Rust source. `line` is 1-based.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "the messages describe the variants and fields")]
pub enum SourceError {
    #[error("line {line}: not Rust: an unpaired bracket or a stray character")]
    InvalidToken { line: usize },
    #[error("line {line}: beyond the limit of {} tokens in a file", MAX_TOKEN_COUNT)]
    TooManyTokens { line: usize },
    #[error(
        "line {line}: beyond the limit of {} nested brackets or {} tokens in a statement",
        MAX_BRACKET_DEPTH,
        MAX_STATEMENT_TOKEN_COUNT
    )]
    TooDeep { line: usize },
    #[error("line {line}: a name is beyond the limit of {} bytes", MAX_NAME_LENGTH)]
    NameTooLong { line: usize },
}

/// The current thread retains a copy of `text` for the spans, so call it in [`run_with_large_stack`].
pub(crate) fn tokenize_text(text: &str) -> Result<TokenStream, SourceError> {
    let text = text.trim_start_matches('\u{feff}');
    size::check_token_count(text)?;
    let tokens = text.parse::<TokenStream>();
    let tokens = tokens.map_err(|it| SourceError::InvalidToken { line: it.span().start().line })?;
    nesting::check_nesting(tokens.clone())?;
    Ok(tokens)
}

/// Fails if `text` exceeds a limit. It need not be Rust, since a user's template writes any text.
pub(crate) fn check_limits(text: &str) -> Result<(), SourceError> {
    match run_with_large_stack(|| tokenize_text(text).map(drop)) {
        Err(SourceError::InvalidToken { .. }) => Ok(()),
        result => result,
    }
}
