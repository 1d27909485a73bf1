//! The files in `stored/` are frozen: what users have stored must open in every later release.

use crate::support::{Run, Scratch, create_node_command, run_node};
use std::path::Path;
use weighbridge_engine::Trace;
use weighbridge_model::{Outcome, Reply, StateVersion};
use weighbridge_results::Results;

const STORED: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cli/stored");

#[test]
fn a_version_1_profile_opens() {
    let page =
        run_node(&["hardware", "page", &format!("{STORED}/profile.toml")]).assert_exit_code(0);
    page.assert_contains("1,234 MiB/s")
        .assert_contains("32 GB")
        .assert_contains("Model name: Example CPU")
        .assert_contains("Made-up figures");
}

#[test]
fn a_version_1_config_and_its_constants_open() {
    let scratch = Scratch::new();
    // On a loaded machine, the heaviest calls of these two pallets would exceed the block limit.
    let exclusions = "exclude = [\"frame_system\", \"pallet_balances\", ";
    let config = include_str!("stored/weighbridge.toml").replace("exclude = [", exclusions);
    scratch.write_file("weighbridge.toml", config);
    scratch.write_file("profile.toml", include_str!("stored/profile.toml"));
    scratch.write_file("results/constants.json", include_str!("stored/constants.json"));
    scratch.write_file("header.txt", "// The licence.");
    scratch.write_file("patch.json", "{}");
    let args = ["weights", "regenerate", "--only", "stored", "--allow-other-host"];
    Run::from_command(create_node_command().current_dir(scratch.get_path("")).args(args))
        .assert_exit_code(0);
    assert!(
        scratch
            .read_file("pallet/weights.rs")
            .contains("MAP SIZE: `10`, ADDITIONAL TRIE LAYERS: `3`")
    );
    assert!(scratch.read_file("weights/pallet_calibration.rs").contains("fn linear("));
    assert!(scratch.read_file("weights/block_weights.rs").starts_with("// The licence."));
}

#[test]
fn a_version_1_shard_merges() {
    let scratch = Scratch::new();
    let config = "version = 1\n[[runtime]]\nname = 'stored'\nweights = 'weights'";
    scratch.write_file("weighbridge.toml", config);
    scratch.write_file("shard/results.json", include_str!("stored/shard/results.json"));
    scratch.write_file("shard/hardware.toml", include_str!("stored/shard/hardware.toml"));
    // Every build of the runtime has another hash.
    let mut manifest: serde_json::Value =
        serde_json::from_str(include_str!("stored/shard/shard.json")).unwrap();
    let hash = sp_crypto_hashing::blake2_256(weighbridge_runtime_wasm::CODE);
    manifest["run"]["runtime"]["hash"] = format!("0x{}", hex::encode(hash)).into();
    scratch.write_file("shard/shard.json", manifest.to_string());
    Run::from_command(
        create_node_command().current_dir(scratch.get_path("")).args(["weights", "merge", "shard"]),
    )
    .assert_exit_code(0);
    assert!(scratch.read_file("weights/pallet_timestamp.rs").contains("fn on_finalize()"));
}

#[test]
fn stored_storage_digests_are_reproduced_from_the_stored_keys() {
    let own_results = concat!(env!("CARGO_MANIFEST_DIR"), "/../results/weighbridge/results.json");
    for path in [&format!("{STORED}/shard/results.json"), own_results] {
        let mut digest_count = 0;
        for entry in Results::read(Path::new(path)).unwrap().entries {
            let Outcome::Measured(points) = &entry.measurement.outcome else { continue };
            for work in &entry.fingerprint.as_ref().unwrap().0 {
                let result = points.iter().find(|result| result.point == work.point);
                let Some(counts) = result.and_then(|result| result.counts.clone()) else {
                    continue;
                };
                let reply = Reply::Measured { samples: Vec::new(), counts: Some(counts) };
                let actual = Trace::default()
                    .compute_work(work.point.clone(), &reply, StateVersion::V1)
                    .unwrap();
                assert_eq!(actual.storage, work.storage, "{} at {:?}", entry.get_id(), work.point);
                digest_count += 1;
            }
        }
        assert!(digest_count >= 2, "{path} has {digest_count} digests");
    }
}
