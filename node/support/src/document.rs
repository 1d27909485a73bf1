//! A structured document, rendered for a terminal or as Markdown.

use crate::{escape_markdown as escape, render_text_table, to_single_line};

enum Block {
    Heading(String),
    Text(String),
    Table(Vec<&'static str>, Vec<Vec<String>>),
    List(Vec<String>),
}

/// A verdict followed by sections. All strings are plain text, escaped during rendering.
pub struct Document(Vec<Block>);

impl Document {
    /// Creates a document whose first heading is `verdict`.
    pub fn new(verdict: String) -> Self {
        Self(vec![Block::Heading(verdict)])
    }

    /// Appends a paragraph.
    pub fn add_text(&mut self, text: String) {
        self.0.push(Block::Text(text));
    }

    /// Appends a table under `heading`, unless `rows` is empty.
    pub fn add_table(&mut self, heading: &str, columns: &[&'static str], rows: Vec<Vec<String>>) {
        if !rows.is_empty() {
            self.0.extend([Block::Heading(heading.into()), Block::Table(columns.into(), rows)]);
        }
    }

    /// Appends a list under `heading`, unless `items` is empty.
    pub fn add_list(&mut self, heading: &str, items: Vec<String>) {
        if !items.is_empty() {
            self.0.extend([Block::Heading(heading.into()), Block::List(items)]);
        }
    }

    /// Renders aligned plain text.
    pub fn to_terminal_text(&self) -> String {
        let format_block = |block: &Block| match block {
            Block::Heading(text) => format!("\n{}\n", to_single_line(text)),
            Block::Text(text) => format!("{}\n", to_single_line(text)),
            Block::List(items) => {
                items.iter().map(|item| format!("  {}\n", to_single_line(item))).collect()
            }
            Block::Table(columns, rows) => render_text_table(columns, rows.clone(), 0..0)
                .lines()
                .map(|line| format!("  {line}\n"))
                .collect(),
        };
        self.0.iter().map(format_block).collect::<String>().trim_start().into()
    }

    /// Renders GitHub Flavored Markdown.
    pub fn to_markdown(&self) -> String {
        let format_row = |cells: Vec<String>| format!("| {} |\n", cells.join(" | "));
        let format_block = |(index, block): (usize, &Block)| match block {
            Block::Heading(text) => {
                format!("{} {}\n", if index == 0 { "###" } else { "####" }, escape(text))
            }
            Block::Text(text) => format!("{}\n", escape(text)),
            Block::List(items) => {
                items.iter().map(|item| format!("- {}\n", escape(item))).collect()
            }
            Block::Table(columns, rows) => {
                let head = [
                    columns.iter().map(|c| escape(c)).collect(),
                    vec!["---".into(); columns.len()],
                ];
                let body = rows.iter().map(|cells| cells.iter().map(|cell| escape(cell)).collect());
                head.into_iter().chain(body).map(format_row).collect()
            }
        };
        self.0.iter().enumerate().map(format_block).collect::<Vec<_>>().join("\n")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_stays_text() {
        let mut document = Document::new("Fine".into());
        document.add_table(
            "T",
            &["A"],
            vec![vec!["set_code|<img>\n[x](y) @team _a_ \u{1b}[2J".into()]],
        );
        let cell =
            "| set_code&#124;&#60;img&#62; &#91;x&#93;(y) @&#8203;team &#95;a&#95;  &#91;2J |";
        assert_eq!(
            document.to_markdown(),
            format!("### Fine\n\n#### T\n\n| A |\n| --- |\n{cell}\n")
        );
        assert!(!document.to_terminal_text().contains('\u{1b}'));
    }
}
