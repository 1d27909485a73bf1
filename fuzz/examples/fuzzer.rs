//! libFuzzer's entry. `scripts/fuzz` builds it and names the target.

#![no_main]

use std::sync::LazyLock;
use weighbridge_fuzz::{TARGETS, Target, run};

static TARGET: LazyLock<Target> = LazyLock::new(|| {
    let target_name = std::env::var("FUZZ_TARGET").unwrap_or_default();
    TARGETS.iter().find(|(name, _)| *name == target_name).expect("FUZZ_TARGET names a target").1
});

libfuzzer_sys::fuzz_target!(|input: &[u8]| run(*TARGET, input));
