//! Reads weights at a git revision.

use crate::error::GitError;
use std::{
    io::{BufRead, BufReader, Read, Write},
    path::Path,
    process::{Command, Stdio},
};
use weighbridge_results::Results;
use weighbridge_support::{TextError, decode_text};
use weighbridge_weight_files::parse::{FILE_LIMIT, Weights, is_results, is_rust, is_skipped};

/// A file's name, and its text or the reason why it is not valid text.
type NamedText = (String, Result<String, TextError>);

/// A file's name, its object id and its size in bytes.
type Blob<'a> = (&'a str, &'a str, u64);

/// Applies `fit_results` if `path` is a results file.
pub fn read_weights(
    revision: &str,
    path: &str,
    fit_results: impl FnOnce(Results) -> Weights,
) -> Result<Weights, GitError> {
    let object = find_object(revision, path)?;
    let object = object.trim();
    if run_git(&["cat-file", "-t", object])?.trim() != "blob" {
        let listing = run_git(&["ls-tree", "-r", "-z", "--long", "--full-tree", object])?;
        let blobs = listing.split('\0').filter_map(parse_rust_file_entry);
        return Ok(Weights::from_files(read_blobs(blobs, FILE_LIMIT)?));
    }
    let name = path.rsplit('/').next().unwrap_or(path);
    let blob = [(name, object, run_git(&["cat-file", "-s", object])?.trim().parse()?)];
    if !is_results(Path::new(name)) {
        return Ok(Weights::from_files(read_blobs(blob, FILE_LIMIT)?));
    }
    let (_, json) = read_blobs(blob, Results::SIZE_LIMIT)?.remove(0);
    Ok(fit_results(Results::parse(&json?)?))
}

/// Resolves `path` from the repository's root, as git does, or else from the working directory.
fn find_object(revision: &str, path: &str) -> Result<String, GitError> {
    let resolve_path = |path: &str| {
        run_git(&["rev-parse", "--verify", "--end-of-options", &format!("{revision}:{path}")])
    };
    match resolve_path(path) {
        Err(cause @ GitError::CommandFailed { .. }) => {
            resolve_path(&format!("./{path}")).map_err(|_| GitError::MissingObject {
                revision: revision.into(),
                path: path.into(),
                cause: Box::new(cause),
            })
        }
        result => result,
    }
}

/// `entry` is `MODE TYPE OBJECT SIZE\tPATH`; the mode of a regular file starts with 100.
fn parse_rust_file_entry(entry: &str) -> Option<Blob<'_>> {
    let (attributes, name) = entry.split_once('\t')?;
    let [mode, _, object, size] = attributes.split_whitespace().collect::<Vec<_>>()[..] else {
        return None;
    };
    let is_included = is_rust(Path::new(name)) && !name.split('/').any(is_skipped);
    (is_included && mode.starts_with("100")).then_some((name, object, size.parse().ok()?))
}

/// Reads all `blobs` through one process. A blob of more than `limit` bytes is not requested.
fn read_blobs<'a>(
    blobs: impl IntoIterator<Item = Blob<'a>>,
    limit: u64,
) -> Result<Vec<NamedText>, GitError> {
    let mut command = Command::new("git");
    command.args(["cat-file", "--batch"]).stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut process = command.spawn()?;
    let mut input = process.stdin.take().expect("stdin is piped");
    let mut output = BufReader::new(process.stdout.take().expect("stdout is piped"));
    let read_blob = move |(name, object, size): Blob| {
        if size > limit {
            return Ok((name.into(), Err(TextError::TooLarge { limit })));
        }
        // The response is a header line, the object's bytes and a line feed.
        let (mut header, mut bytes) = (String::new(), vec![0; size as usize]);
        writeln!(input, "{object}")?;
        output.read_line(&mut header)?;
        if !header.trim_end().ends_with(&format!(" blob {size}")) {
            return Err(GitError::UnexpectedHeader { header, size });
        }
        output.read_exact(&mut bytes)?;
        output.skip_until(b'\n')?;
        Ok((name.into(), decode_text(&bytes)))
    };
    let texts = blobs.into_iter().map(read_blob).collect();
    process.wait()?;
    texts
}

fn run_git(arguments: &[&str]) -> Result<String, GitError> {
    let output = Command::new("git").args(arguments).output()?;
    if !output.status.success() {
        let stderr = String::from_utf8_lossy(&output.stderr).into();
        return Err(GitError::CommandFailed { stderr });
    }
    Ok(String::from_utf8_lossy(&output.stdout).into())
}
