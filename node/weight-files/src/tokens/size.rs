//! A syntax tree takes hundreds of bytes per token, so tokens are counted before any is allocated.

use super::{MAX_TOKEN_COUNT, SourceError};

/// A doc comment becomes `#[doc = "text"]`.
const DOC_COMMENT_TOKEN_COUNT: usize = 6;

/// Fails if `text` may have more than [`MAX_TOKEN_COUNT`] tokens. A line break counts as one.
pub fn check_token_count(text: &str) -> Result<(), SourceError> {
    let mut token_count = 0;
    for (index, line) in text.lines().enumerate() {
        token_count += 1 + count_tokens(line.trim_start());
        if token_count > MAX_TOKEN_COUNT {
            return Err(SourceError::TooManyTokens { line: index + 1 });
        }
    }
    Ok(())
}

/// An upper bound: each word and each punctuation character is a token.
fn count_tokens(line: &str) -> usize {
    // A string or a block comment from an earlier line may end after the `//`, and code follow it.
    if line.starts_with("//") && !line.contains('"') && !line.contains("*/") {
        let is_doc_comment = line.starts_with("///") || line.starts_with("//!");
        return if is_doc_comment { DOC_COMMENT_TOKEN_COUNT } else { 0 };
    }
    let (mut token_count, mut is_in_word) = (0, false);
    for character in line.chars() {
        let is_word_part = character.is_alphanumeric() || character == '_';
        token_count += usize::from(!(character.is_whitespace() || is_word_part && is_in_word));
        is_in_word = is_word_part;
    }
    token_count
}
