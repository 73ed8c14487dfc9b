//! Input past a limit is refused by name, with no more than 1 GB of memory.
#![cfg(target_os = "linux")]

use std::fs::File;
use std::process::Command;

use crate::refusal;
use crate::support::Folder;

#[track_caller]
fn assert_refused(folder: &Folder, arguments: &str, limit: &str) {
    let mut shell = Command::new("sh");
    shell.args([
        "-c",
        &format!("ulimit -v 1000000 && exec \"$0\" {arguments}"),
        env!("CARGO_BIN_EXE_demo"),
    ]);
    let message = refusal(shell.current_dir(folder.path("")).output().unwrap());
    assert!(message.contains(limit), "{message}");
}

#[test]
fn a_file_past_256_mib() {
    let folder = Folder::new();
    for name in ["a.toml", "a.vox", "a.off"] {
        File::create(folder.path(name)).unwrap().set_len((256 << 20) + 1).unwrap();
        assert_refused(&folder, &format!("pick {name}"), "256 MiB");
    }
}

#[test]
fn more_than_100_000_objects_however_they_are_written() {
    let ball = "shape = { type = 'sphere', radius = 1 }";
    for text in [
        format!("[[object]]\n{ball}\n").repeat(100_001),
        format!("[[ \"object\" ]]\n{ball}\n").repeat(100_001),
        format!("object = [{}]", format!("{{ {ball} }},\n").repeat(100_001)),
    ] {
        assert_refused(&Folder::new().with("a.toml", text), "pick a.toml", "100,000 objects");
    }
}

#[test]
fn a_polytope_past_20_000_vertices() {
    let vertices: String = (0..20_001).map(|x| format!("{x} 0 0 1\n")).collect();
    assert_refused(
        &Folder::new().with("a.off", format!("4OFF\n20001 4 0 5\n{vertices}")),
        "info a.off",
        "20",
    );
}

#[test]
fn a_picture_larger_than_any_adapter_draws() {
    assert_refused(
        &Folder::new(),
        "render gallery -o a.png --size 100000x100000 --time 9999",
        "limit",
    );
}
