//! `--output` with existing files.

use super::*;
use crate::pallet::create_peer_file;

const FILE: &str = "weights.rs";

/// Runs `benchmark pallet` in `scratch` with `arguments`, writing to [`FILE`].
fn run_with_output(scratch: &Scratch, arguments: &str) -> Run {
    scratch.write_file("runtime.wasm", weighbridge_runtime_wasm::CODE);
    let mut node = crate::support::create_node_command();
    node.current_dir(scratch.get_path("")).args(["benchmark", "pallet", "--output", FILE]);
    Run::from_command(node.args(QUICK).args(arguments.split(' ')))
}

#[test]
fn one_selected_function_is_updated_and_the_others_are_kept() {
    for template in ["runtime", "pallet"] {
        let scratch = Scratch::new();
        run_with_output(&scratch, &format!("-p pallet_timestamp --template {template}"))
            .assert_exit_code(0);
        let old = scratch.read_file(FILE);
        run_with_output(&scratch, "-p pallet_timestamp -e on_finalize")
            .assert_exit_code(0)
            .assert_contains("Updated");

        let new = scratch.read_file(FILE);
        assert_eq!(parse_signatures(&new), parse_signatures(&old));
        let unchanged =
            old.split_inclusive("\n\t}").filter(|it| it.contains("fn set() -> Weight {"));
        let definitions: Vec<_> = unchanged.map(|it| it.rsplit("fn set").next().unwrap()).collect();
        assert!(definitions.iter().all(|definition| new.contains(definition)), "{new}");
        assert_eq!(new.matches("// Updated on").count(), definitions.len(), "{new}");
        // The checksum is valid again.
        run_with_output(&scratch, "-p pallet_timestamp").assert_exit_code(0);
        assert!(!scratch.read_file(FILE).contains("// Updated on"));
    }
}

#[test]
fn partial_results_update_a_file_too() {
    let scratch = Scratch::new();
    run_with_output(&scratch, "-p pallet_timestamp -e set --json-file set.json")
        .assert_exit_code(0);
    run_with_output(&scratch, "-p pallet_timestamp -e on_finalize").assert_exit_code(0);
    run_with_output(&scratch, "--json-input set.json").assert_exit_code(0);
    assert_eq!(parse_signatures(&scratch.read_file(FILE)), [("set", 0), ("on_finalize", 0)].into());

    let before = scratch.read_file(FILE);
    run_with_output(&scratch, "--json-input set.json --template pallet")
        .assert_exit_code(2)
        .assert_contains("layout");
    assert_eq!(scratch.read_file(FILE), before);
}

#[test]
fn manual_edits_are_detected_before_measuring() {
    let scratch = Scratch::new();
    let arguments = "-p pallet_timestamp --runtime runtime.wasm";
    let peer_file = create_peer_file("pallet_timestamp", &["set", "on_finalize"]);
    scratch.write_file(FILE, &peer_file);
    run_with_output(&scratch, arguments).assert_exit_code(0);
    for text in [
        scratch.read_file(FILE).replace("from_parts(", "from_parts(1"),
        "fn main() {}\n".into(),
        peer_file.replace(", 0)", ", 0).saturating_add(Weight::from_parts(5_000, 0))"),
    ] {
        scratch.write_file(FILE, &text);
        let run = run_with_output(&scratch, arguments).assert_exit_code(2);
        assert!(!run.assert_contains("--overwrite-edited").contains("Measuring"), "{run}");
        assert_eq!(scratch.read_file(FILE), text);
    }
    run_with_output(&scratch, &format!("{arguments} --overwrite-edited")).assert_exit_code(0);
}

#[test]
fn the_output_of_a_users_template_is_replaceable_until_it_is_edited() {
    for body in ["// {{name}} takes {{base_weight}}", "fn {{name}}() -> Weight { {{base_weight}} }"]
    {
        let scratch = Scratch::new();
        scratch.write_file("own.hbs", format!("{{{{#each benchmarks}}}}\n{body}\n{{{{/each}}}}"));
        let arguments = "-p pallet_timestamp --template own.hbs";
        run_with_output(&scratch, arguments).assert_exit_code(0);
        run_with_output(&scratch, arguments).assert_exit_code(0);
        scratch.write_file(FILE, scratch.read_file(FILE) + "fn main() {}\n");
        run_with_output(&scratch, arguments).assert_exit_code(2).assert_contains("was edited");
    }
}

#[test]
fn the_embedded_runtime_never_replaces_the_files_of_another() {
    let scratch = Scratch::new();
    let json = run_with_output(&scratch, "-p pallet_timestamp --json").assert_exit_code(0).stdout;
    let own_file = scratch.read_file(FILE);
    scratch.write_file("own.json", &json);
    for text in [
        create_peer_file("pallet_timestamp", &["set", "on_finalize"]),
        own_file.replace("RUNTIME: `weighbridge`", "RUNTIME: `other`"),
    ] {
        scratch.write_file(FILE, &text);
        for source in ["--quiet", "--chain dev", "--overwrite-edited", "--json-input own.json"] {
            let run = run_with_output(&scratch, &format!("-p pallet_timestamp {source}"));
            run.assert_exit_code(2).assert_contains("never replaces");
            assert_eq!(scratch.read_file(FILE), text);
        }
    }
    scratch.write_file(FILE, own_file);
    scratch.write_file("other.json", json.replace(r#""name":"weighbridge""#, r#""name":"other""#));
    run_with_output(&scratch, "-p pallet_timestamp --json-file other.json")
        .assert_exit_code(2)
        .assert_contains("`other`");
}

#[test]
fn a_lost_weight_fails_the_run_unless_it_is_accepted() {
    for (name, variant) in [("weightless", "`Weightless`"), ("skipped", "`Skip`")] {
        let scratch = Scratch::new();
        let old = create_peer_file("pallet_calibration", &["linear", name]);
        scratch.write_file(FILE, &old);
        let arguments =
            format!("--runtime runtime.wasm -p pallet_calibration --extra -e linear,{name}");
        run_with_output(&scratch, &arguments)
            .assert_exit_code(1)
            .assert_contains("had a weight")
            .assert_contains(variant);
        assert_eq!(scratch.read_file(FILE), old);

        let accepted = format!("{arguments} --allow-weightless pallet_calibration::{name}");
        run_with_output(&scratch, &accepted).assert_exit_code(0);
        // The file now has no weight to lose.
        run_with_output(&scratch, &arguments).assert_exit_code(0);
    }
}
