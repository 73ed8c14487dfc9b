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
        "20000",
    );
}

/// A `.vox` file that shows a solid cube of this `side` so many times.
fn instanced_vox(side: u8, instances: i32) -> Vec<u8> {
    let chunk = |id: &[u8], words: &[i32]| -> Vec<u8> {
        let words = [&[4 * words.len() as i32, 0], words].concat();
        id.iter().copied().chain(words.iter().flat_map(|word| word.to_le_bytes())).collect()
    };
    let side = i32::from(side);
    let voxels = voxel::Bounds::new([0; 3], [side - 1; 3]).cells();
    let voxels = voxels.map(|[x, y, z]| x | y << 8 | z << 16 | 1 << 24);
    let transform = |id, child| chunk(b"nTRN", &[id, 0, child, -1, -1, 1, 0]);
    let mut body = [
        chunk(b"SIZE", &[side; 3]),
        chunk(b"XYZI", &[side.pow(3)].into_iter().chain(voxels).collect::<Vec<_>>()),
        transform(0, 1),
        chunk(b"nGRP", &[1, 0, instances].into_iter().chain(3..3 + instances).collect::<Vec<_>>()),
        chunk(b"nSHP", &[2, 0, 1, 0, 0]),
    ]
    .concat();
    body.extend((3..3 + instances).flat_map(|id| transform(id, 2)));
    [b"VOX \x96\0\0\0MAIN\0\0\0\0".as_slice(), &(body.len() as u32).to_le_bytes(), &body].concat()
}

#[test]
fn a_vox_that_expands_too_far() {
    for (side, instances, limit) in
        [(1, 100_001, "100000 instances"), (32, 32_769, "limit of 1073741824")]
    {
        let folder = Folder::new().with("a.vox", instanced_vox(side, instances));
        assert_refused(&folder, "info a.vox", limit);
    }
}

#[test]
fn a_picture_larger_than_any_adapter_draws() {
    assert_refused(
        &Folder::new(),
        "render gallery -o a.png --size 100000x100000 --time 9999",
        "limit",
    );
}

#[test]
fn the_most_objects_load_in_300_mb() {
    let ball = |index: i32| {
        let position = [index % 50, index / 50 % 50, index / 2500];
        format!(
            "[[object]]\nshape = {{ type = 'hypersphere', radius = 0.2 }}\nposition = {position:?}\nmass = 1\n"
        )
    };
    let folder = Folder::new().with("a.toml", (0..100_000).map(ball).collect::<String>());
    let mut shell = Command::new("sh");
    shell.args(["-c", "ulimit -d 292000 && exec \"$0\" pick a.toml", env!("CARGO_BIN_EXE_demo")]);
    let output = shell.current_dir(folder.path("")).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
}
