//! Builds the reference runtime for wasm with a second cargo.
//!
//! `substrate-wasm-builder` would do the same, after compiling binaryen for ten minutes.

use std::{
    env, fs,
    path::{Path, PathBuf},
    process::Command,
};

/// The target without the wasm features that the SDK's executor refuses.
const TARGET: &str = "wasm32v1-none";

/// The SDK's executor requires both exports, and the linker adds neither by default.
const RUSTFLAGS: &str =
    "--cfg substrate_runtime -C link-arg=--export-table -C link-arg=--export=__heap_base";

fn main() {
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets it"));
    let blob = out.join("runtime.wasm");
    println!("cargo::rerun-if-env-changed=SKIP_WASM_BUILD");
    if env::var_os("SKIP_WASM_BUILD").is_some() {
        return fs::write(blob, []).expect("cannot write the empty blob");
    }
    let sources =
        ["Cargo.lock", "Cargo.toml", "pallets", "runtime/Cargo.toml", "runtime/src", "weights"];
    for source in sources {
        println!("cargo::rerun-if-changed=../../{source}");
    }

    // OUT_DIR is PROFILE/build/PACKAGE/HASH/out. A directory in PROFILE survives a change of HASH.
    let target_dir = out.ancestors().nth(4).expect("OUT_DIR is that deep").join("wasm");
    let status = create_cargo_command(&target_dir).status().expect("cannot run cargo");
    assert!(status.success(), "cannot build the runtime; run `rustup component add rust-src`");
    let built = target_dir.join(TARGET).join("wasm/weighbridge_runtime.wasm");
    fs::copy(built, blob).expect("cannot copy the runtime");
}

fn create_cargo_command(target_dir: &Path) -> Command {
    let mut cargo = Command::new(env::var_os("CARGO").expect("cargo sets it"));
    cargo
        .args(["rustc", "--locked", "--package=weighbridge-runtime", "--crate-type=cdylib"])
        .args(["--no-default-features", "--features=runtime-benchmarks", "--profile=wasm"])
        .args(["--target", TARGET, "--target-dir"])
        .arg(target_dir)
        .env("RUSTFLAGS", RUSTFLAGS)
        .env_remove("CARGO_ENCODED_RUSTFLAGS")
        .env_remove("RUSTC_WORKSPACE_WRAPPER");
    if !is_target_installed() {
        // The target's libraries are then compiled from rust-src.
        cargo.arg("-Zbuild-std=core,alloc").env("RUSTC_BOOTSTRAP", "1");
    }
    cargo
}

fn is_target_installed() -> bool {
    Command::new(env::var_os("RUSTC").expect("cargo sets it"))
        .args(["--print=target-libdir", "--target", TARGET])
        .output()
        .is_ok_and(|output| Path::new(String::from_utf8_lossy(&output.stdout).trim()).is_dir())
}
