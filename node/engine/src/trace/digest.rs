//! The storage digest of a fingerprint. Users' results hold these digests, so the hashed bytes are
//! written out here and do not depend on the names or the fields of any type.

use sp_core::storage::well_known_keys::CODE;
use weighbridge_model::{KeyAccess, Reply, StateVersion, Write};

/// `None` if the benchmark failed, or if `reply` has no counts.
pub fn compute_storage_digest(reply: &Reply, state_version: StateVersion) -> Option<String> {
    let text = serialize_reply(reply, state_version)?;
    Some(hex::encode(sp_crypto_hashing::blake2_128(text.as_bytes())))
}

fn serialize_reply(reply: &Reply, state_version: StateVersion) -> Option<String> {
    Some(match reply {
        Reply::Failed { .. } => return None,
        Reply::Measured { counts, .. } => serialize_keys(&counts.as_ref()?.keys, state_version),
        Reply::Skip => r#""Skip""#.into(),
        Reply::Weightless => r#""Weightless""#.into(),
        Reply::Override { time, counts } => format!(
            concat!(
                r#"{{"Override":{{"time":{},"counts":{{"reads":{},"repeat_reads":{},"#,
                r#""writes":{},"repeat_writes":{},"proof_size":{},"keys":{}}}}}}}"#
            ),
            time.0,
            counts.reads,
            counts.repeat_reads,
            counts.writes,
            counts.repeat_writes,
            counts.proof_size,
            serialize_keys(&counts.keys, state_version),
        ),
    })
}

fn serialize_keys(keys: &[KeyAccess], state_version: StateVersion) -> String {
    let keys: Vec<_> = keys.iter().map(|access| serialize_key(access, state_version)).collect();
    format!("[{}]", keys.join(","))
}

fn serialize_key(access: &KeyAccess, state_version: StateVersion) -> String {
    // Every build changes the length of the code that an upgrade overwrites without reading it.
    // That length enters the proof only in state version 0.
    let is_overwritten_code = access.key == CODE && !access.read;
    let value_len =
        access.value_len.filter(|_| !is_overwritten_code || state_version == StateVersion::V0);
    let fields = [
        (!access.child.is_empty()).then(|| format!(r#""child":"{}""#, hex::encode(&access.child))),
        Some(format!(r#""key":"{}""#, hex::encode(&access.key))),
        access.read.then(|| r#""read":true"#.into()),
        access.stepped.then(|| r#""stepped":true"#.into()),
        value_len.map(|length| format!(r#""value_len":{length}"#)),
        access.write.map(|write| match write {
            Write::Set(length) => format!(r#""write":{{"set":{length}}}"#),
            Write::Delete => r#""write":"delete""#.into(),
        }),
        access.whitelisted.then(|| r#""whitelisted":true"#.into()),
    ];
    format!("{{{}}}", fields.into_iter().flatten().collect::<Vec<_>>().join(","))
}

#[cfg(test)]
mod tests {
    use super::*;
    use weighbridge_model::{Counts, Nanos};

    #[test]
    fn the_length_of_overwritten_code_counts_only_in_state_version_0() {
        let access = KeyAccess { key: CODE.into(), value_len: Some(7), ..Default::default() };
        assert!(serialize_key(&access, StateVersion::V0).contains("value_len"));
        assert!(!serialize_key(&access, StateVersion::V1).contains("value_len"));
    }

    #[test]
    fn every_reply_serializes_to_the_bytes_of_format_1() {
        let keys = r#"[{"child":"0a","key":"01","read":true,"stepped":true,"value_len":4,"write":"delete"},{"key":"02","write":{"set":8}}]"#;
        let counts = Counts { keys: serde_json::from_str(keys).unwrap(), ..Default::default() };
        let overridden = Counts { reads: 1, writes: 2, proof_size: 3, ..Default::default() };
        for (reply, expected) in [
            (Reply::Measured { samples: Vec::new(), counts: Some(counts) }, keys),
            (Reply::Skip, r#""Skip""#),
            (Reply::Weightless, r#""Weightless""#),
            (
                Reply::Override { time: Nanos(9), counts: overridden },
                r#"{"Override":{"time":9,"counts":{"reads":1,"repeat_reads":0,"writes":2,"repeat_writes":0,"proof_size":3,"keys":[]}}}"#,
            ),
        ] {
            assert_eq!(serialize_reply(&reply, StateVersion::V1).unwrap(), expected);
        }
    }
}
