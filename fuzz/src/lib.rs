//! Each target reads a file as a command would, and uses whatever it accepts. None may panic.

// Included by path, because the node's crate would bring the whole SDK into the fuzzer's build.
#[allow(dead_code, unused_imports, reason = "the commands use the rest")]
#[path = "../../node/workflows/src/config/mod.rs"]
mod config;
mod machine;
mod weights;

use std::{fs, path::Path};

/// Takes the path of the input.
pub type Target = fn(&Path);

/// Each name is also a directory in `cases/`.
pub const TARGETS: [(&str, Target); 6] = [
    ("config", fuzz_config),
    ("profile", machine::fuzz_profile),
    ("results", weights::fuzz_results),
    ("template", weights::fuzz_template),
    ("tool-output", machine::fuzz_tool_output),
    ("weight-file", weights::fuzz_weight_file),
];

/// Writes `input` to a file in a new temporary directory, and runs `target` on it.
pub fn run(target: Target, input: &[u8]) {
    let directory = tempfile::tempdir().expect("a temporary directory");
    let path = directory.path().join("input");
    fs::write(&path, input).expect("a new file");
    target(&path);
}

/// `weights pack` writes a config again, and another machine must read it.
fn fuzz_config(path: &Path) {
    let Ok(read) = config::Config::read(path) else { return };
    fs::write(path, toml::to_string(&read).expect("TOML can hold it")).expect("a new file");
    config::Config::read(path).expect("it reads what it wrote");
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_kept_case_breaks_its_parser() {
        for (name, target) in TARGETS {
            let directory = Path::new(env!("CARGO_MANIFEST_DIR")).join("cases").join(name);
            for case in fs::read_dir(directory).unwrap() {
                let case = case.unwrap().path();
                println!("{}", case.display());
                run(target, &fs::read(case).unwrap());
            }
        }
    }
}
