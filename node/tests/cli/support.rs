//! Runs the built binary as a user would.

use std::{fmt, fs, path::Path, process::Command};

/// The node, with a cache directory that all tests share and that is not the user's.
pub fn create_node_command() -> Command {
    create_program_command(env!("CARGO_BIN_EXE_weighbridge-node"))
}

/// Another node, with the same cache.
pub fn create_program_command(path: impl AsRef<Path>) -> Command {
    let mut command = Command::new(path.as_ref());
    command.env("XDG_CACHE_HOME", Path::new(env!("CARGO_TARGET_TMPDIR")).join("cache"));
    command.env_remove("RUST_LOG").env_remove("RUNTIME_LOG");
    command
}

/// Runs the node until it exits.
pub fn run_node(args: &[&str]) -> Run {
    Run::from_command(create_node_command().args(args))
}

/// The reference runtime, with each `from` in its bytes replaced by `to`, which has the same length.
pub fn patch_runtime(edits: &[(&[u8], &[u8])]) -> Vec<u8> {
    let mut code = weighbridge_runtime_wasm::CODE.to_vec();
    for (from, to) in edits {
        let offsets: Vec<usize> =
            (0..code.len()).filter(|&offset| code[offset..].starts_with(from)).collect();
        assert!(!offsets.is_empty(), "the runtime has no {from:?}");
        offsets.iter().for_each(|&offset| code[offset..][..from.len()].copy_from_slice(to));
    }
    code
}

/// Opens a file on which every write fails, as on a full disk.
pub fn open_full_device() -> fs::File {
    fs::File::options().write(true).open("/dev/full").expect("/dev/full is writable")
}

/// A finished run.
#[derive(Debug)]
pub struct Run {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Run {
    /// Runs `command` until it exits. Fails if it panics or is terminated by a signal.
    #[track_caller]
    pub fn from_command(command: &mut Command) -> Self {
        let output = command.output().expect("the node starts");
        let run = Self {
            code: output.status.code().unwrap_or(-1),
            stdout: String::from_utf8_lossy(&output.stdout).into(),
            stderr: String::from_utf8_lossy(&output.stderr).into(),
        };
        assert!(![-1, 101].contains(&run.code), "{command:?} crashed: {run}");
        run
    }

    /// Asserts the exit code.
    #[track_caller]
    pub fn assert_exit_code(self, code: i32) -> Self {
        assert!(self.code == code, "expected exit code {code}, but got {self}");
        self
    }

    /// Asserts that `text` is in the output, on either stream.
    #[track_caller]
    pub fn assert_contains(&self, text: &str) -> &Self {
        assert!(self.contains(text), "expected `{text}`, but got {self}");
        self
    }

    /// Whether `text` is in the output, on either stream.
    pub fn contains(&self, text: &str) -> bool {
        self.stdout.contains(text) || self.stderr.contains(text)
    }
}

impl fmt::Display for Run {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "exit code {}\n-- stdout\n{}-- stderr\n{}", self.code, self.stdout, self.stderr)
    }
}

/// A directory that is removed when the test ends.
pub struct Scratch(tempfile::TempDir);

impl Scratch {
    pub fn new() -> Self {
        Self(tempfile::tempdir().expect("a temporary directory"))
    }

    /// The path of `name` in it, as an argument.
    pub fn get_path(&self, name: &str) -> String {
        self.0.path().join(name).to_str().expect("a UTF-8 path").into()
    }

    /// Creates a directory and returns its path.
    pub fn create_directory(&self, name: &str) -> String {
        fs::create_dir_all(self.get_path(name)).expect("a new directory");
        self.get_path(name)
    }

    /// Writes a file, and any directory above it, and returns its path.
    pub fn write_file(&self, name: &str, contents: impl AsRef<[u8]>) -> String {
        let path = self.get_path(name);
        fs::create_dir_all(Path::new(&path).parent().expect("a directory"))
            .expect("a new directory");
        fs::write(&path, contents).expect("a new file");
        path
    }

    /// Creates a git repository and commits all files to `main`, ignoring the user's git config.
    #[track_caller]
    pub fn commit_files(&self) {
        for args in [&["init", "-b", "main"][..], &["add", "."], &["commit", "-m", "Start"]] {
            let mut git = Command::new("git");
            git.current_dir(self.0.path()).env("GIT_CONFIG_GLOBAL", "/dev/null");
            git.args(["-c", "user.name=test", "-c", "user.email=test@example.com"]);
            Run::from_command(git.args(args)).assert_exit_code(0);
        }
    }

    #[track_caller]
    pub fn read_file(&self, name: &str) -> String {
        fs::read_to_string(self.get_path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    /// The names in a directory, sorted; none if it does not exist.
    pub fn list_files(&self, directory: &str) -> Vec<String> {
        let entries = fs::read_dir(self.get_path(directory)).into_iter().flatten().flatten();
        let mut names: Vec<_> =
            entries.map(|entry| entry.file_name().to_string_lossy().into_owned()).collect();
        names.sort();
        names
    }
}
