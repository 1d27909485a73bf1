//! Locates the functions of a Rust file by byte range, so that their comments can be read and
//! their text replaced. Takes linear time on any input, valid Rust or not.

use std::ops::Range;

/// The source text of one function.
pub(crate) struct FunctionSource<'a> {
    pub name: String,
    /// From the end of the previous item to the closing `}` or `;`.
    pub range: Range<usize>,
    /// The text of `range`, including the leading comments and attributes.
    pub text: &'a str,
    /// The text between the braces, including comments. Empty for a declaration.
    pub body_text: &'a str,
    /// `body_text` without comments; `None` for a declaration in a trait.
    pub body_code: Option<String>,
    /// Without a leading underscore.
    pub parameters: Vec<String>,
    pub is_public: bool,
    pub returns_weight: bool,
    /// Whether it follows the file's first `#[cfg(test)]`.
    pub is_test: bool,
}

impl FunctionSource<'_> {
    /// Whether it declares or defines a weight function outside the tests.
    pub fn is_weight_function(&self) -> bool {
        self.returns_weight && !self.is_test
    }
}

/// Returns the functions of `text` in source order. Nested functions are part of their parent.
pub(crate) fn find_functions(text: &str) -> Vec<FunctionSource<'_>> {
    let code = blank_comments(text);
    let test_offset = code.find("#[cfg(test)]").unwrap_or(code.len());
    let mut functions: Vec<FunctionSource> = Vec::new();
    for (offset, keyword) in code.match_indices("fn ") {
        let previous_end = functions.last().map_or(0, |function| function.range.end);
        if offset < previous_end || code[..offset].ends_with(is_word_character) {
            continue;
        }
        let Some(signature_length) = code[offset..].find(['{', ';']) else { break };
        let signature_end = offset + signature_length;
        let Some(end) = find_item_end(&code, signature_end) else { break };
        let start = code[..offset].rfind(['{', '}', ';']).map_or(0, |index| index + 1);
        let signature = &code[offset + keyword.len()..signature_end];
        let (head, return_type) = signature.split_once("->").unwrap_or((signature, ""));
        let (name, parameters) = head.split_once('(').unwrap_or((head, ""));
        let parameters = parameters.split(',').filter_map(|parameter| parameter.split_once(':'));
        let body = (end > signature_end + 1).then(|| signature_end + 1..end - 1);
        functions.push(FunctionSource {
            name: name.trim().into(),
            range: start..end,
            text: &text[start..end],
            body_text: body.clone().map_or("", |body| &text[body]),
            body_code: body.map(|body| code[body].into()),
            parameters: parameters.map(|it| it.0.trim().trim_start_matches('_').into()).collect(),
            is_public: split_words(&code[start..offset]).any(|word| word == "pub"),
            returns_weight: split_words(return_type).last() == Some("Weight"),
            is_test: offset > test_offset,
        });
    }
    functions
}

/// Whether `text` defines a weight function or a weight constant.
pub(crate) fn defines_weights(text: &str) -> bool {
    let code = blank_comments(text);
    [": Weight =", ": RuntimeDbWeight ="].iter().any(|declaration| code.contains(declaration))
        || find_functions(text).iter().any(|it| it.returns_weight && it.body_code.is_some())
}

/// Splits `text` into identifiers and integer literals.
pub(crate) fn split_words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c| !is_word_character(c)).filter(|word| !word.is_empty())
}

pub(crate) fn is_word_character(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

/// The offset after the `;` at `offset`, or after the brace that closes the `{` at `offset`.
fn find_item_end(code: &str, offset: usize) -> Option<usize> {
    let mut depth = 0_isize;
    let length = code[offset..].bytes().position(|byte| {
        depth += isize::from(byte == b'{') - isize::from(byte == b'}');
        depth == 0
    })?;
    Some(offset + length + 1)
}

/// Replaces each byte of every comment by a space, which preserves all offsets.
fn blank_comments(text: &str) -> String {
    let mut code = String::with_capacity(text.len());
    for (offset, _) in text.match_indices('/') {
        let terminator = match text.as_bytes().get(offset + 1) {
            _ if offset < code.len() => continue,
            Some(b'/') => "\n",
            Some(b'*') => "*/",
            _ => continue,
        };
        let comment = &text[offset + 2..];
        let length = comment.find(terminator).map_or(comment.len(), |it| it + terminator.len());
        code += &text[code.len()..offset];
        code += &" ".repeat(2 + length);
    }
    code += &text[code.len()..];
    code
}
