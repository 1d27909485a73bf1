//! Names from a runtime, a host or the command line stay names, in every file that we write.

use crate::{
    pallet::{QUICK, run_pallet},
    support::{Run, Scratch, create_node_command, patch_runtime},
};
use weighbridge_weight_files::parse::Weights;

const HOSTILE: &str = "../x\n</script>*/\u{1b}[2J";

/// The reference runtime with each of `names` replaced by a prefix of [`HOSTILE`] of equal length.
fn create_hostile_runtime(scratch: &Scratch, names: &[&str]) -> String {
    let edit = |name: &&str| (name.as_bytes().to_vec(), &HOSTILE.as_bytes()[..name.len()]);
    let edits: Vec<_> = names.iter().map(edit).collect();
    let edits: Vec<_> = edits.iter().map(|(from, to)| (&from[..], *to)).collect();
    scratch.write_file("hostile.wasm", patch_runtime(&edits))
}

#[track_caller]
fn run_in(scratch: &Scratch, args: &[&str]) -> Run {
    let run = Run::from_command(create_node_command().current_dir(scratch.get_path("")).args(args));
    assert!(!run.contains("\u{1b}") && !run.contains("\n</script>"), "{run}");
    run
}

#[track_caller]
fn check_rust(scratch: &Scratch, directory: &str) {
    let weights = Weights::read(scratch.get_path(directory).as_ref()).unwrap();
    assert!(weights.files.iter().all(|file| file.error.is_none()), "{weights:?}");
    let text: String = scratch
        .list_files(directory)
        .iter()
        .map(|name| scratch.read_file(&format!("{directory}/{name}")))
        .collect();
    let lines: Vec<&str> = text.lines().filter(|line| line.contains("</script>")).collect();
    assert!(!lines.is_empty() && lines.iter().all(|line| line.trim().starts_with("//")), "{text}");
}

/// In Markdown, an indented block is text.
#[track_caller]
fn check_markdown(text: &str) {
    assert!(text.contains("/script"), "{text}");
    assert!(
        text.lines().all(|line| line.starts_with("    ") || !line.contains("</script")),
        "{text}"
    );
}

#[test]
fn an_instance_a_storage_item_and_a_host_name_stay_text() {
    let scratch = Scratch::new();
    let runtime = create_hostile_runtime(&scratch, &["GovernanceChannel", "AuthorizedUpgrade"]);
    let selection = ["benchmark", "pallet", "--pallet", "pallet_outbound_channel,frame_system"];
    let hostile = ["--runtime", &runtime, "--hostname-override", HOSTILE, "--explain"];
    let files = ["--output", "a/out", "--json-file", "a/results.json"];
    scratch.create_directory("a");
    run_in(&scratch, &[&selection, &hostile[..], &files, QUICK].concat()).assert_exit_code(0);
    assert_eq!(scratch.list_files(""), ["a", "hostile.wasm"]);
    assert_eq!(scratch.list_files("a"), ["out", "results.json"]);
    assert_eq!(scratch.list_files("a/out").len(), 3);
    check_rust(&scratch, "a/out");
    assert!(scratch.read_file("a/out/frame_system.rs").contains("`System::../x </script>"));

    for source in ["a/out", "a/results.json"] {
        run_in(&scratch, &["weights", "report", source, "--output", "page.html"])
            .assert_exit_code(0);
        let page = scratch.read_file("page.html");
        assert!(page.contains("u003c/script>"));
        assert_eq!(page.matches("</script").count(), 2);
    }
}

#[test]
fn a_regeneration_keeps_them_in_its_directories_and_out_of_its_markdown() {
    let scratch = Scratch::new();
    create_hostile_runtime(&scratch, &["GovernanceChannel"]);
    scratch.write_file("profile.toml", format!("version = 1\ncpu.model = {:?}", "../x\n</script>"));
    scratch.write_file(
        "weighbridge.toml",
        "version = 1\nhardware = 'profile.toml'\n[[runtime]]\nname = 'a'\nwasm = 'hostile.wasm'\n\
         weights = 'weights'\nsteps = 2\nrepeat = 1",
    );
    let regenerate = ["weights", "regenerate", "--pallet", "pallet_outbound_channel"];
    run_in(&scratch, &[&regenerate[..], &["--allow-other-host"]].concat()).assert_exit_code(0);
    let inputs = ["hostile.wasm", "profile.toml", "results", "weighbridge.toml", "weights"];
    assert_eq!(scratch.list_files(""), inputs);
    assert_eq!(scratch.list_files("results/a"), ["hardware.md", "hardware.toml", "results.json"]);
    check_rust(&scratch, "weights");
    check_markdown(&scratch.read_file("results/a/hardware.md"));
    check_markdown(
        &run_in(&scratch, &["hardware", "page", "profile.toml"]).assert_exit_code(0).stdout,
    );
}

#[test]
fn a_files_name_stays_text_in_a_review() {
    let scratch = Scratch::new();
    scratch.write_file("old/a.rs", "fn a() -> Weight { 1 }");
    scratch.write_file("new/a.rs", "fn a() -> Weight { 1 }");
    // The slash makes a directory, and the two make the module's name.
    scratch.write_file("new/\n</script>.rs", "fn b() -> Weight { 1 }");
    let diff = run_in(&scratch, &["weights", "diff", "old", "new", "--format", "markdown"]);
    check_markdown(&diff.assert_exit_code(0).stdout);
    run_in(&scratch, &["weights", "report", "new/\n</script>.rs", "--output", "page.html"])
        .assert_exit_code(0);
    assert_eq!(scratch.read_file("page.html").matches("</script").count(), 2);
}

#[test]
fn a_pallet_that_is_no_rust_name_gets_no_file() {
    let scratch = Scratch::new();
    let runtime = ["--runtime", &create_hostile_runtime(&scratch, &["pallet_timestamp"])];
    let run = run_pallet(&[&runtime, &["--all", "--output", &scratch.create_directory("a/out")]]);
    run.assert_exit_code(2).assert_contains(r#"the pallet name "../x\n</script>"#);
    assert_eq!(scratch.list_files("a"), ["out"]);
    assert!(scratch.list_files("a/out").is_empty());
    run_in(&scratch, &[&["benchmark", "pallet", "--list"], &runtime[..]].concat())
        .assert_exit_code(0);
}

/// From stored results: a runtime has its benchmarks' names compiled into its code.
#[test]
fn a_benchmark_that_is_no_rust_name_gets_no_file() {
    let scratch = Scratch::new();
    let name = serde_json::to_string(HOSTILE).unwrap();
    let results = include_str!("stored/shard/results.json").replace(r#""on_finalize""#, &name);
    scratch.write_file("results.json", results);
    let stored = ["benchmark", "pallet", "--json-input", "results.json"];
    run_in(&scratch, &[&stored[..], &["--output", "out"]].concat())
        .assert_exit_code(2)
        .assert_contains("benchmark name");
    assert_eq!(scratch.list_files(""), ["results.json"]);
    run_in(&scratch, &stored).assert_exit_code(0).assert_contains("../x </script>");
    let diff = ["weights", "diff", "results.json", "old.rs", "--format", "markdown"];
    scratch.write_file("old.rs", "fn a() -> Weight { 1 }");
    check_markdown(&run_in(&scratch, &diff).assert_exit_code(0).stdout);
}
