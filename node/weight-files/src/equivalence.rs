//! Compares Rust sources as code, ignoring comments and what rustfmt changes: white space, commas,
//! and the order of imports and module declarations.

use crate::tokens::{SourceError, tokenize_text};
use proc_macro2::{Delimiter, TokenTree};
use std::{collections::BTreeMap, fmt};
use weighbridge_support::run_with_large_stack;

/// The first difference between a file and its expected contents.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum CodeDifference {
    /// The file cannot be split into Rust tokens.
    NotRust,
    /// The file exceeds a size or nesting limit, so it was not compared.
    BeyondLimit(SourceError),
    /// The code differs at this line of the file, counted from 1.
    AtLine(usize),
    /// The file lacks some of the expected code.
    MissingCode,
}

impl fmt::Display for CodeDifference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NotRust => write!(f, "it is not valid Rust"),
            Self::BeyondLimit(cause) => write!(f, "it cannot be compared: {cause}"),
            Self::AtLine(line) => write!(f, "its code differs at line {line}"),
            Self::MissingCode => write!(f, "some of its code is missing"),
        }
    }
}

/// `None` if `actual` has the same code as `expected`.
pub fn find_code_difference(actual: &str, expected: &str) -> Option<CodeDifference> {
    if actual == expected {
        return None;
    }
    let (actual, expected) =
        match run_with_large_stack(|| Ok((parse_code(actual)?, parse_code(expected)?))) {
            Ok(pair) => pair,
            Err(SourceError::InvalidToken { .. }) => return Some(CodeDifference::NotRust),
            Err(cause) => return Some(CodeDifference::BeyondLimit(cause)),
        };
    let is_expected = |(index, token): &(usize, &Token)| {
        expected.body.get(*index).is_some_and(|other| other.text == token.text)
    };
    let token_line = actual.body.iter().enumerate().find(|it| !is_expected(it)).map(|it| it.1.line);
    let added = actual.declarations.iter().filter(|it| !expected.declarations.contains_key(it.0));
    let first_line = added.map(|(_, line)| *line).chain(token_line).min();
    let is_incomplete = actual.body.len() < expected.body.len()
        || actual.declarations.len() < expected.declarations.len();
    first_line.map(CodeDifference::AtLine).or(is_incomplete.then_some(CodeDifference::MissingCode))
}

/// Whether `text` has `mod name;` outside its comments and literals.
pub fn declares_module(text: &str, name: &str) -> bool {
    let tokens = run_with_large_stack(|| tokenize_source(text)).unwrap_or_default();
    tokens.array_windows().any(|[a, b, c]| a.text == "mod" && b.text == name && c.text == ";")
}

struct Token {
    text: String,
    line: usize,
}

#[derive(Default)]
struct Code {
    /// The line of each `use` and `mod name;`, by its sorted tokens.
    declarations: BTreeMap<Vec<String>, usize>,
    /// All other tokens, in order.
    body: Vec<Token>,
}

fn parse_code(text: &str) -> Result<Code, SourceError> {
    let mut code = Code::default();
    let mut tokens = tokenize_source(text)?.into_iter();
    while let Some(token) = tokens.next() {
        let is_declaration = match (token.text.as_str(), tokens.as_slice()) {
            ("use", [next, ..]) => next.text != "<",
            ("mod", [_, end, ..]) => end.text == ";",
            _ => false,
        };
        if !is_declaration {
            code.body.push(token);
            continue;
        }
        let line = token.line;
        let visibility = code.body.pop_if(|previous| previous.text == "pub");
        let path = tokens.by_ref().take_while(|token| token.text != ";");
        let mut words: Vec<String> =
            visibility.into_iter().chain([token]).chain(path).map(|token| token.text).collect();
        words.retain(|word| word != "{" && word != "}");
        words.sort_unstable();
        code.declarations.insert(words, line);
    }
    Ok(code)
}

/// Every token but commas and ignored attributes.
fn tokenize_source(text: &str) -> Result<Vec<Token>, SourceError> {
    let stream = tokenize_text(text)?;
    let (mut tokens, mut open_groups) = (Vec::new(), vec![(stream.into_iter(), None)]);
    while let Some((trees, _)) = open_groups.last_mut() {
        let Some(tree) = trees.next() else {
            tokens.extend(open_groups.pop().and_then(|(_, closing_token)| closing_token));
            continue;
        };
        let line = tree.span().start().line;
        match tree {
            TokenTree::Punct(punct) if punct.as_char() == ',' => {}
            TokenTree::Group(group) => {
                let (opening, closing) = match group.delimiter() {
                    Delimiter::Brace => ("{", "}"),
                    Delimiter::Bracket => ("[", "]"),
                    _ => ("(", ")"),
                };
                tokens.push(Token { text: opening.into(), line });
                let line = group.span_close().start().line;
                let (closing_token, stream) =
                    (Token { text: closing.into(), line }, group.stream());
                open_groups.push((stream.into_iter(), Some(closing_token)));
            }
            other => tokens.push(Token { text: other.to_string(), line }),
        }
    }
    Ok(remove_ignored_attributes(tokens))
}

/// Removes doc comments, which the lexer turns into attributes, and the directive to rustfmt.
fn remove_ignored_attributes(tokens: Vec<Token>) -> Vec<Token> {
    /// An empty string matches any token.
    const PATTERNS: [&[&str]; 3] = [
        &["#", "[", "doc", "=", "", "]"],
        &["#", "!", "[", "doc", "=", "", "]"],
        &["#", "!", "[", "cfg_attr", "(", "rustfmt", "rustfmt_skip", ")", "]"],
    ];
    let mut kept: Vec<Token> = Vec::new();
    for token in tokens {
        kept.push(token);
        let match_start = PATTERNS.iter().find_map(|pattern| {
            let start = kept.len().checked_sub(pattern.len())?;
            let mut pairs = pattern.iter().zip(&kept[start..]);
            pairs.all(|(text, token)| text.is_empty() || *text == token.text).then_some(start)
        });
        kept.truncate(match_start.unwrap_or(kept.len()));
    }
    kept
}

#[cfg(test)]
mod tests {
    use super::{CodeDifference::*, *};

    const SOURCE: &str = "//! Header.\nuse b::{d, c};\nuse a::{e};\npub mod y;\nmod x;\n\
        /// Doc.\nfn f(n: u32, ) -> Weight {\n    // Comment.\n    from_parts(12_000, 0)\n}\n";

    #[test]
    fn only_a_change_of_code_is_a_difference() {
        for (from, to, expected) in [
            ("\n", "\r\n", None),
            ("//! Header.", "\u{feff}/* Other. */ #![cfg_attr(rustfmt, rustfmt_skip)]", None),
            ("/// Doc.", "/// Two\n/// lines.", None),
            ("// Comment.", "", None),
            ("n: u32, ", "\n    n: u32\n", None),
            ("use b::{d, c};\nuse a::{e};", "use a::e;\nuse b::{\n c,\n d,\n};", None),
            ("pub mod y;\nmod x;", "mod x;\npub mod y;", None),
            ("12_000", "11_000", Some(AtLine(9))),
            ("12_000, 0", "0, 12_000", Some(AtLine(9))),
            ("0)", "0) / 2", Some(AtLine(9))),
            ("{d, c}", "{d, z as c}", Some(AtLine(2))),
            ("/// Doc.", "#[cfg(any())]", Some(AtLine(6))),
            ("pub mod y;", "// pub mod y;", Some(MissingCode)),
            (SOURCE, "", Some(MissingCode)),
            ("\n}", "", Some(NotRust)),
        ] {
            assert_eq!(find_code_difference(&SOURCE.replace(from, to), SOURCE), expected, "{to}");
        }
    }

    #[test]
    fn a_module_in_a_comment_is_not_declared() {
        assert!(declares_module("pub(crate) mod  a ;", "a"));
        assert!(!declares_module("// pub mod a;\npub mod ab;", "a"));
    }

    #[test]
    fn a_file_beyond_a_limit_is_a_difference() {
        for (text, expected) in [
            ("(".repeat(100_000) + &")".repeat(100_000), SourceError::TooDeep { line: 1 }),
            ("mod a;".repeat(150_000), SourceError::TooManyTokens { line: 1 }),
        ] {
            assert_eq!(find_code_difference(&text, SOURCE), Some(BeyondLimit(expected)));
            assert!(!declares_module(&text, "a"));
        }
    }
}
