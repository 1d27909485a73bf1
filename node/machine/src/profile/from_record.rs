//! Converts a record to a profile that requires at least the recorded hardware.

use super::{
    CpuRequirements, DiskRequirements, MemoryRequirements, OsRequirements, Profile, Source,
    Threshold,
};
use crate::{DiskKind, Metric, Record, Size};

/// The extensions that compiled wasm and the SDK's cryptography can use, on x86-64 and Arm. Most
/// other flags describe the vendor or the hypervisor, and requiring them would fail good machines.
const INSTRUCTION_SETS: &str = "ssse3 sse4_1 sse4_2 popcnt aes pclmulqdq avx avx2 fma bmi1 bmi2 \
                                adx sha_ni asimd pmull sha2 atomics";

const SOURCE: &str = "record";

impl From<&Record> for Profile {
    fn from(record: &Record) -> Self {
        let Record { host, disk, measured, .. } = record;
        let source = Some(SOURCE.to_owned());
        let round_down = |count: f64| Some((count as usize).max(1));
        let instruction_sets = INSTRUCTION_SETS.split(' ').filter(|set| host.cpu.has_flag(set));
        let threshold = |metric: Metric| {
            let value = measured.get_valid_score(metric).filter(|score| score.median > 0.0)?.median;
            let threads = (metric == Metric::Blake2Parallel).then_some(measured.hash_threads);
            Some((
                metric,
                Threshold { value, threads, validator_only: false, source: source.clone() },
            ))
        };
        let title = format!("Taken on the machine itself, on {}", record.get_date());
        Self {
            version: super::PROFILE_VERSION,
            name: record.name.clone(),
            description: None,
            cpu: CpuRequirements {
                model: Some(host.cpu.model.clone()),
                signature: host.cpu.signature.clone(),
                architecture: Some(host.cpu.architecture.clone()),
                cores: round_down(host.cpu.count_usable_cores()),
                threads: round_down(host.cpu.count_usable_threads()),
                ghz: host.cpu.ghz,
                instruction_sets: instruction_sets.map(String::from).collect(),
                source: source.clone(),
            },
            memory: MemoryRequirements {
                size: Some(host.memory.get_usable_bytes()).filter(|size| *size > 0).map(Size::from),
                description: None,
                source: source.clone(),
            },
            disk: DiskRequirements {
                size: disk.size.filter(|size| *size > 0).map(Size::from),
                kind: Some(disk.kind).filter(|kind| *kind >= DiskKind::Ssd),
                description: disk
                    .file_system
                    .as_ref()
                    .map(|name| format!("File system: {name}. Kind of disk: {}.", disk.kind)),
                source: source.clone(),
            },
            // The recorded OS settings are not requirements.
            os: OsRequirements {
                name: host.os.name.clone(),
                source: source.clone(),
                ..OsRequirements::default()
            },
            scores: Metric::ALL.iter().copied().filter_map(threshold).collect(),
            sources: [(SOURCE.into(), Source { title, url: None })].into(),
            listings: record.listings.clone(),
        }
    }
}
