//! A weight file of any content is reviewed within 1 GiB, or refused.

use crate::support::{Run, Scratch, create_program_command};
use weighbridge_weight_files::parse::FILE_LIMIT;

/// Runs `weights check` on `text` with its data segment limited to `max_mebibytes`.
fn check_with_memory_limit(text: &str, max_mebibytes: u32) -> Run {
    let scratch = Scratch::new();
    let script = format!(r#"ulimit -d {}; exec "$0" weights check "$1""#, max_mebibytes << 10);
    let file = scratch.write_file("weights.rs", text);
    Run::from_command(create_program_command("sh").args([
        "-c",
        &script,
        env!("CARGO_BIN_EXE_weighbridge-node"),
        &file,
    ]))
}

#[test]
fn a_file_with_too_many_tokens_is_refused_before_it_is_parsed() {
    // The last two put code on a line that starts as a comment does.
    for (prefix, unit) in
        [("", "a;"), ("", "\n"), ("", "///\n"), ("/*\n// */", "a;"), ("\"\n//\";", "a;")]
    {
        let body = unit.repeat((FILE_LIMIT as usize - 100) / unit.len());
        let text = format!("fn f() -> Weight {{ {prefix}{body} }}");
        check_with_memory_limit(&text, 256).assert_exit_code(2).assert_contains("tokens in a file");
    }
}

#[test]
fn the_densest_syntax_within_the_token_limit_takes_under_one_gibibyte() {
    let nested_blocks = format!("{}a{};", "{".repeat(49), "}".repeat(49));
    for unit in ["a;", &nested_blocks] {
        let text = format!("const A: Weight = {{ {} }};", unit.repeat(399_900 / unit.len()));
        check_with_memory_limit(&text, 1_024).assert_exit_code(3).assert_contains("Not evaluated");
    }
}

#[test]
fn names_that_would_be_copied_many_times_are_refused() {
    let name = "a".repeat(4 << 20);
    let (bindings, functions) = ("let b = a;".repeat(1_500), "fn f() {}".repeat(1_500));
    for text in [
        format!("fn f({name}: u32) -> Weight {{ let a = {name}; {bindings} a }}"),
        format!("impl A<\"{name}\"> {{ {functions} }}"),
    ] {
        check_with_memory_limit(&text, 256)
            .assert_exit_code(2)
            .assert_contains("limit of 256 bytes");
    }
}

#[test]
fn a_generated_file_of_two_mebibytes_opens() {
    let text = include_str!("../../../../weights/pallet_balances.rs");
    let (header, suffix) = text.split_once("impl<").unwrap();
    let blocks = format!("impl<{suffix}").repeat((2 << 20) / suffix.len());
    check_with_memory_limit(&format!("{header}{blocks}"), 512).assert_exit_code(0);
}
