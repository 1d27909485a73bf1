//! Checks the command tree explicitly, because clap's own checks are debug assertions and the tests
//! run in release mode.

use super::Cli;
use clap::{Arg, Command, CommandFactory};
use std::collections::BTreeSet;

/// Returns each flag, argument ID and subcommand name that a command in the tree declares twice.
/// `command` is not built, because building runs the debug assertions.
fn find_clashes(command: &Command) -> Vec<String> {
    let mut names = Vec::new();
    if !command.is_disable_help_flag_set() {
        names.extend(["-h", "--help"].map(String::from));
    }
    if command.get_version().is_some() {
        names.extend(["-V", "--version"].map(String::from));
    }
    for argument in command.get_arguments() {
        let longs =
            argument.get_long().into_iter().chain(argument.get_all_aliases().into_iter().flatten());
        let short_aliases = argument.get_all_short_aliases().into_iter().flatten();
        names.push(format!("ID {}", argument.get_id()));
        names.extend(longs.map(|long| format!("--{long}")));
        names.extend(
            argument.get_short().into_iter().chain(short_aliases).map(|it| format!("-{it}")),
        );
    }
    for subcommand in command.get_subcommands() {
        names.push(subcommand.get_name().into());
        names.extend(subcommand.get_all_aliases().map(String::from));
    }
    let mut seen_names = BTreeSet::new();
    names.retain(|name| !seen_names.insert(name.clone()));
    names.extend(command.get_subcommands().flat_map(find_clashes));
    names.iter().map(|name| format!("{} {name}", command.get_name())).collect()
}

#[test]
fn no_two_arguments_clash() {
    assert_eq!(find_clashes(&Cli::command()), Vec::<String>::new());
}

#[test]
fn every_kind_of_clash_is_found_in_a_nested_command() {
    let nested = Command::new("nested")
        .arg(Arg::new("steps").long("steps").short('s'))
        .arg(Arg::new("seed").long("seed").short('s'))
        .arg(Arg::new("points").long("points").alias("steps"))
        .arg(Arg::new("seed").long("random-seed"))
        .arg(Arg::new("header").short('h'));
    let root =
        Command::new("root").subcommand(nested).subcommand(Command::new("a").alias("nested"));
    let expected = [
        "root nested",
        "root nested -s",
        "root nested --steps",
        "root nested ID seed",
        "root nested -h",
    ];
    assert_eq!(find_clashes(&root), expected);
}
