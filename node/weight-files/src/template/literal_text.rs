//! Recognises the output of a user's template by the text that the template always writes.

use crate::functions::split_words;

/// Whether `text` contains, in order, each word that `source` writes unconditionally.
pub(crate) fn matches_literal_text(source: &str, text: &str) -> bool {
    let mut words = find_unconditional_text(source).into_iter().flat_map(split_words);
    words.try_fold(text, |remaining, word| Some(remaining.split_once(word)?.1)).is_some()
}

/// The literal text outside all blocks but `#each benchmarks`, which always has an iteration.
fn find_unconditional_text(source: &str) -> Vec<&str> {
    let (mut literals, mut remaining) = (Vec::new(), source);
    // For each open block, whether it or an enclosing block is conditional.
    let mut blocks: Vec<bool> = Vec::new();
    loop {
        let (literal, tail) = remaining.split_once("{{").unwrap_or((remaining, ""));
        let is_conditional = blocks.last() == Some(&true);
        if !is_conditional {
            literals.push(literal);
        }
        let tail = tail.trim_start_matches(['~', ' ']);
        let terminator = if tail.starts_with("!--") { "--}}" } else { "}}" };
        let Some((tag, tail)) = tail.split_once(terminator) else { return literals };
        if tag.starts_with('#') {
            let is_benchmark_loop = split_words(tag).take(2).eq(["each", "benchmarks"]);
            blocks.push(is_conditional || !is_benchmark_loop);
        } else if tag.starts_with('/') {
            blocks.pop();
        } else if let Some(block) = blocks.last_mut() {
            *block |= split_words(tag).next() == Some("else");
        }
        remaining = tail;
    }
}
