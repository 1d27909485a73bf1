//! The exact bytes of the checksums and keys in users' files. They are written out here so that
//! renaming a type or adding a field cannot invalidate those files. Only strings use `Debug`, as
//! quoted literals.

use crate::{config::ConstantsConfig, error::RegenerateError};
use serde_json::{Value, json};
use std::{collections::BTreeMap, fmt::Display};
use weighbridge_model::{Sampling, Settings};
use weighbridge_results::Provenance;

/// The keys of a `ConstantsConfig` that are serialized even when unset, in this order.
const REQUIRED_CONFIG_KEYS: [&str; 5] = ["metric", "mul", "add", "para-id", "keys"];

/// All that affects a timing besides the runtime. The host name is omitted, because an ephemeral
/// machine has a new one in each run.
pub fn list_conditions(run: &Provenance) -> [(&'static str, String); 6] {
    [
        ("machine", run.machine.clone()),
        ("hardware check", serialize_hardware_check(run)),
        ("executor", run.executor.clone()),
        ("Weighbridge version", run.tool_version.clone()),
        ("build profile", run.build_profile.clone()),
        ("sampling", serialize_sampling(run)),
    ]
}

fn serialize_hardware_check(run: &Provenance) -> String {
    serialize_option(run.hardware.as_ref().map(|check| {
        let mismatches: Vec<String> = check.mismatches.iter().map(|it| format!("{it:?}")).collect();
        let (profile, mismatches) = (&check.profile, mismatches.join(", "));
        format!("HardwareCheck {{ profile: {profile:?}, mismatches: [{mismatches}] }}")
    }))
}

fn serialize_sampling(run: &Provenance) -> String {
    let [steps, repeat] = [run.steps, run.repeat].map(serialize_option);
    format!("({steps}, {repeat}, {}, {})", serialize_option(run.min_duration), run.verified)
}

/// Identifies the runs that may resume each other's progress.
pub fn serialize_progress_key(run: &Provenance, genesis: &str, settings: &Settings) -> String {
    let sampling = match settings.sampling {
        Sampling::Adaptive => r#""adaptive""#.into(),
        Sampling::Exact { steps, repeat, min_duration } => format!(
            r#"{{"exact":{{"steps":{steps},"repeat":{repeat},"min_duration":{}}}}}"#,
            min_duration.0
        ),
    };
    format!(
        r#"[{},{},{},{{"sampling":{sampling},"verify":{},"seed":{},"budget":{}}}]"#,
        json!(run.runtime.hash),
        json!(genesis),
        json!(list_conditions(run)),
        settings.verify,
        settings.seed,
        settings.budget.0,
    )
}

/// The value that constants.json stores under `stamps`.
pub fn compute_constants_checksum(run: &Provenance, header: Option<&str>, inputs: &str) -> String {
    let conditions = list_conditions(run).map(|(name, value)| format!("({name:?}, {value:?})"));
    let header = serialize_option(header.map(|text| format!("{text:?}")));
    let text = format!("[{}] {header} {inputs}", conditions.join(", "));
    format!("{:08x}", crc32fast::hash(text.as_bytes()))
}

pub fn serialize_overhead_inputs(
    config: &ConstantsConfig,
    pallets_and_extensions: &[impl serde::Serialize],
    proof_size: u64,
) -> Result<String, RegenerateError> {
    Ok(format!("[{},{},{proof_size}]", serialize_config(config)?, json!(pallets_and_extensions)))
}

/// By the keys of weighbridge.toml: [`REQUIRED_CONFIG_KEYS`], then any other that is set.
pub fn serialize_config(config: &ConstantsConfig) -> Result<String, RegenerateError> {
    let mut values: BTreeMap<String, Value> = serde_json::to_value(config)
        .and_then(serde_json::from_value)
        .map_err(|cause| RegenerateError::Serialize { object: "the config", cause })?;
    let required =
        REQUIRED_CONFIG_KEYS.map(|key| (key.into(), values.remove(key).unwrap_or_default()));
    values.retain(|_, value| !matches!(value, Value::Null | Value::Bool(false)));
    let fields =
        required.into_iter().chain(values).map(|(key, value)| format!(r#""{key}":{value}"#));
    Ok(format!("{{{}}}", fields.collect::<Vec<_>>().join(",")))
}

fn serialize_option(value: Option<impl Display>) -> String {
    value.map_or("None".into(), |value| format!("Some({value})"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::project::Project;

    fn parse_frozen_manifest() -> Value {
        serde_json::from_str(include_str!("../../../tests/cli/stored/shard/shard.json")).unwrap()
    }

    fn parse_frozen_provenance() -> Provenance {
        serde_json::from_value(parse_frozen_manifest()["run"].take()).unwrap()
    }

    #[test]
    fn the_checksums_of_the_frozen_constants_are_reproduced() {
        let frozen = include_str!("../../../tests/cli/stored/constants.json");
        let expected = &serde_json::from_str::<Value>(frozen).unwrap()["stamps"];
        // They come from the frozen shard's machine, with adaptive sampling and the default config.
        let run = Provenance {
            steps: None,
            repeat: None,
            min_duration: None,
            ..parse_frozen_provenance()
        };
        let config = ConstantsConfig::default();
        let storage = serialize_config(&config).unwrap();
        assert_eq!(compute_constants_checksum(&run, None, &storage), expected["storage"]);

        let names = "System Timestamp Balances TransactionPayment Utility Sudo AssetChannel \
            GovernanceChannel InboundChannel BridgedAssets Calibration AuthorizeCall \
            CheckNonZeroSender CheckSpecVersion CheckTxVersion CheckGenesis \
            CheckMortality CheckNonce CheckWeight ChargeTransactionPayment WeightReclaim";
        let names: Vec<&str> = names.split_whitespace().collect();
        let overhead = serialize_overhead_inputs(&config, &names, 1506).unwrap();
        assert_eq!(compute_constants_checksum(&run, None, &overhead), expected["overhead"]);
    }

    #[test]
    fn a_header_and_config_values_serialize_as_in_version_1() {
        let config = toml::from_str("metric = 'p75'\nmul = 2.0\nadd = 10\npara-id = 7").unwrap();
        let inputs = serialize_config(&config).unwrap();
        assert_eq!(inputs, r#"{"metric":"p75","mul":2.0,"add":10,"para-id":7,"keys":null}"#);
        let expected = concat!(
            r#"[("machine", ""), ("hardware check", "None"), ("executor", ""), "#,
            r#"("Weighbridge version", ""), ("build profile", ""), "#,
            r#"("sampling", "(None, None, None, false)")] Some("// \"A\"\n") {}"#,
        );
        assert_eq!(
            compute_constants_checksum(&Provenance::default(), Some("// \"A\"\n"), "{}"),
            format!("{:08x}", crc32fast::hash(expected.as_bytes()))
        );
    }

    #[test]
    fn the_genesis_digest_and_the_progress_key_of_the_frozen_shard_are_reproduced() {
        let genesis = Project::default().compute_genesis_digest().unwrap();
        assert_eq!(genesis, parse_frozen_manifest()["genesis"]);
        let sampling = Sampling::from_options(Some(2), Some(2), None);
        let settings = Settings { sampling, ..Default::default() };
        let expected = concat!(
            r#"["0x1261d85a3adc413b6f602ba7636aaa00bdccccdee3bb8755eaff89537e9d3afe","+00000000","#,
            r#"[["machine","AMD EPYC, 2 cores, 2 threads"],["hardware check","Some(HardwareCheck "#,
            r#"{ profile: \"c5a.2xlarge\", mismatches: [\"the CPU is AMD EPYC, not AMD EPYC 7R32\", "#,
            r#"\"it has 2 cores, not 4\", \"it has 2 threads, not 8\"] })"],"#,
            r#"["executor","wasmtime ffbee2f2d8dc6328, PoolingCopyOnWrite, proof recording on"],"#,
            r#"["Weighbridge version","0.1.0"],["build profile","release"],"#,
            r#"["sampling","(Some(2), Some(2), Some(0), true)"]],"#,
            r#"{"sampling":{"exact":{"steps":2,"repeat":2,"min_duration":0}},"#,
            r#""verify":true,"seed":0,"budget":200000000}]"#,
        );
        assert_eq!(
            serialize_progress_key(&parse_frozen_provenance(), &genesis, &settings),
            expected
        );
    }
}
