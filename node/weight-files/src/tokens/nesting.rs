//! `syn` recurses as deeply as its input nests, so the depth is limited before it runs.

use super::{MAX_BRACKET_DEPTH, MAX_NAME_LENGTH, MAX_STATEMENT_TOKEN_COUNT, SourceError};
use proc_macro2::{Delimiter, Ident, TokenStream, TokenTree};

pub fn check_nesting(tokens: TokenStream) -> Result<(), SourceError> {
    check_group(tokens, 0, 0)
}

fn check_group(
    tokens: TokenStream,
    bracket_depth: usize,
    outer_length: usize,
) -> Result<(), SourceError> {
    let (mut length, mut after_block, mut in_attribute) = (outer_length, false, false);
    for token in tokens {
        let is_punctuation = |c| matches!(&token, TokenTree::Punct(punct) if punct.as_char() == c);
        let continues_expression = |word: &Ident| ["else", "as", "in"].iter().any(|it| word == it);
        let is_word = matches!(&token, TokenTree::Ident(word) if !continues_expression(word));
        if is_punctuation(';') || after_block && (is_word || is_punctuation('#')) {
            length = outer_length;
        }
        // Each line of documentation is an attribute, and they do not nest.
        let is_attribute =
            is_punctuation('#') || in_attribute && matches!(token, TokenTree::Group(_));
        in_attribute = is_punctuation('#');
        length += usize::from(!is_attribute);
        if length > MAX_STATEMENT_TOKEN_COUNT || bracket_depth > MAX_BRACKET_DEPTH {
            return Err(SourceError::TooDeep { line: token.span().start().line });
        }
        if matches!(&token, TokenTree::Ident(name) if name.to_string().len() > MAX_NAME_LENGTH) {
            return Err(SourceError::NameTooLong { line: token.span().start().line });
        }
        after_block = false;
        if let TokenTree::Group(group) = token {
            after_block = group.delimiter() == Delimiter::Brace;
            check_group(group.stream(), bracket_depth + 1, length)?;
        }
    }
    Ok(())
}
