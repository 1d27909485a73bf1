//! The kind of an error decides the exit code.

use crate::support::{Run, Scratch, create_node_command, open_full_device, run_node};

#[test]
fn help_lists_both_error_codes() {
    run_node(&["--help"])
        .assert_exit_code(0)
        .assert_contains("2 bad input")
        .assert_contains("4 a failure at run time");
}

#[test]
fn an_invalid_output_path_exits_with_2() {
    let scratch = Scratch::new();
    scratch.write_file("file", "kept");
    run_node(&["man", &scratch.get_path("file/man")])
        .assert_exit_code(2)
        .assert_contains("error: cannot write");
}

#[test]
fn a_failed_write_exits_with_4() {
    let run = Run::from_command(
        create_node_command().args(["completions", "bash"]).stdout(open_full_device()),
    );
    run.assert_exit_code(4).assert_contains("error: cannot write to standard output");
}
