//! Number formatting, and escaping of untrusted text for terminals, Rust, Markdown and HTML.

use comfy_table::{CellAlignment, Table, presets::NOTHING};
use std::ops::Range;

/// Groups digits in threes: `1234567` becomes `1_234_567`.
pub fn group_digits(digits: &str) -> String {
    let digits: Vec<char> = digits.chars().collect();
    digits.rchunks(3).rev().map(String::from_iter).collect::<Vec<_>>().join("_")
}

/// Groups digits with commas: `1234567` becomes `1,234,567`.
pub fn format_with_commas(number: u64) -> String {
    group_digits(&number.to_string()).replace('_', ",")
}

/// A count and its noun, such as `1 core` or `2 cores`.
pub fn pluralize_count(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Replaces terminal control characters by spaces. Line feeds are preserved.
pub fn to_printable(text: &str) -> String {
    // Includes the bidirectional overrides, which rustc rejects in a comment.
    let is_unsafe =
        |c: char| c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    text.replace(|c| c != '\n' && is_unsafe(c), " ")
}

/// Returns `text` as one printable line that cannot open or close a Rust block comment.
pub fn to_single_line(text: &str) -> String {
    to_printable(text).replace('\n', " ").trim().replace("*/", "* /").replace("/*", "/ *")
}

/// A numeric character reference, which is literal text in both Markdown and HTML.
fn to_character_reference(c: char) -> String {
    format!("&#{};", u32::from(c))
}

/// Escapes markup, links and mentions for one line of GitHub Flavored Markdown.
pub fn escape_markdown(text: &str) -> String {
    let text = to_single_line(text);
    let escape = |(offset, c): (usize, char)| {
        let (before, after) = (&text[..offset], &text[offset + c.len_utf8()..]);
        let word_follows = after.starts_with(char::is_alphanumeric);
        match c {
            '_' if word_follows && before.ends_with(char::is_alphanumeric) => c.into(),
            // GitHub detects mentions after resolving references, so insert a zero-width space.
            '@' if word_follows => "@&#8203;".into(),
            ':' if after.starts_with("//") => to_character_reference(c),
            '.' if before.ends_with("www") => to_character_reference(c),
            '-' | '+' if offset == 0 && !word_follows => to_character_reference(c),
            _ if r"&<>\`*_[]|{}~#$".contains(c) => to_character_reference(c),
            _ => c.into(),
        }
    };
    text.char_indices().map(escape).collect()
}

/// Escapes `text` for `<pre>`, including the `{{` that static page generators interpret.
pub fn escape_preformatted(text: &str) -> String {
    let kept = text.chars().filter(|c| !c.is_control() || matches!(c, '\n' | '\t'));
    kept.map(|c| if "&<>{".contains(c) { to_character_reference(c) } else { c.into() }).collect()
}

/// Formats a borderless table. The `numeric_columns` are right-aligned.
pub fn render_text_table(
    header: &[impl AsRef<str>],
    rows: impl IntoIterator<Item = Vec<String>>,
    numeric_columns: Range<usize>,
) -> String {
    let mut table = Table::new();
    table.load_style(NOTHING).set_header(header.iter().map(|cell| to_single_line(cell.as_ref())));
    for row in rows {
        table.add_row(row.iter().map(|cell| to_single_line(cell)));
    }
    for (index, column) in table.column_iter_mut().enumerate() {
        column.set_padding((0, 2));
        if numeric_columns.contains(&index) {
            column.set_cell_alignment(CellAlignment::Right);
        }
    }
    table.trim_fmt()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_stays_inside_a_comment() {
        assert_eq!(to_single_line("a\nfn b() {}\r*/\u{202e}/*"), "a fn b() {} * / / *");
    }

    #[test]
    fn text_stays_text_in_markdown() {
        for (text, expected) in [
            ("set_code -5% @ 2 GHz", "set_code -5% @ 2 GHz"),
            ("a|<img>\n[x](y)", "a&#124;&#60;img&#62; &#91;x&#93;(y)"),
            ("- @team _a_", "&#45; @&#8203;team &#95;a&#95;"),
            ("https://a.example www.b.example", "https&#58;//a.example www&#46;b.example"),
        ] {
            assert_eq!(escape_markdown(text), expected);
        }
    }
}
