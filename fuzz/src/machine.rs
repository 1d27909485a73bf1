//! Profiles, records, and what a machine's kernel and tools print.

use std::{fs, path::Path};
use weighbridge_machine::{Comparison, DEFAULT_PROFILE, Page, Profile, Record, Report, Rules};
use weighbridge_support::{create_parent_directory, to_versioned_json};

const RECORD: &str =
    concat!(env!("CARGO_MANIFEST_DIR"), "/../node/machine/src/profile/record-v1.toml");

const KERNEL_FILES: [&str; 10] = [
    "etc/os-release",
    "proc/cpuinfo",
    "proc/self/cgroup",
    "proc/self/mountinfo",
    "proc/sys/kernel/osrelease",
    "sys/class/dmi/id/product_name",
    "sys/devices/system/cpu/cpu0/topology/thread_siblings_list",
    "sys/devices/system/cpu/online",
    "sys/fs/cgroup/cpu.max",
    "sys/fs/cgroup/memory.max",
];

pub fn fuzz_profile(path: &Path) {
    let name = path.to_string_lossy();
    let Ok(profile) = Profile::load(&name) else { return };
    check_page(&Page::load(&name).and_then(|page| page.render(None)).expect("the page renders"));
    let records = [Path::new(RECORD), path].map(Record::load).into_iter().flatten();
    let records: Vec<Record> = records.collect();
    records.iter().for_each(|record| check_report(&profile, record));
    for prices in [vec![], vec![1.0; records.len()]] {
        if let Ok(comparison) = Comparison::new(&profile, &records, &prices, Rules::default()) {
            check_terminal(&comparison.to_string());
            to_versioned_json(&comparison);
        }
    }
}

/// Lines of `%%` split the input into the text of each kernel file, then the output of every tool.
pub fn fuzz_tool_output(path: &Path) {
    let input =
        String::from_utf8_lossy(&fs::read(path).expect("the input file exists")).into_owned();
    let (root, mut parts) = (path.with_file_name("root"), input.split("\n%%\n"));
    for (name, text) in KERNEL_FILES.iter().zip(&mut parts) {
        create_parent_directory(&root.join(name)).expect("the directory is writable");
        fs::write(root.join(name), text).expect("the file is writable");
    }
    let record = Record::from_captured_output(&root, parts.next().unwrap_or_default());
    check_page(&record.render_page().expect("the page renders"));
    check_report(&Profile::load(DEFAULT_PROFILE).expect("it is built in"), &record);
    fs::write(path, record.to_toml()).expect("the file is writable");
    Record::load(path).expect("a serialised record parses");
}

fn check_report(profile: &Profile, record: &Record) {
    let report = Report::new(profile, record, Rules::default());
    check_terminal(&report.to_string());
    to_versioned_json(&report);
}

fn check_page(page: &str) {
    assert!(!page.contains("<script"), "{page}");
    check_terminal(page);
}

fn check_terminal(text: &str) {
    assert!(!text.contains('\u{1b}'), "{text}");
}
