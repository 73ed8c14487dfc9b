//! Other people's files, against the results listed beside them.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde_json::{Value, json};
use voxel::vox::{self, VoxError};

#[test]
#[ignore = "set ANAKATA_CORPUS to a folder that holds vox/expected.jsonl"]
fn corpus_files_give_their_expected_lines() {
    let folder = PathBuf::from(std::env::var_os("ANAKATA_CORPUS").expect("ANAKATA_CORPUS is set"))
        .join("vox");
    let lines = std::fs::read_to_string(folder.join("expected.jsonl")).unwrap();
    let files = folder
        .read_dir()
        .unwrap()
        .filter(|entry| entry.as_ref().unwrap().path().extension() == Some("vox".as_ref()));
    assert_eq!(lines.lines().count(), files.count().max(1), "every file has a line");

    for line in lines.lines() {
        let expected: Value = serde_json::from_str(line).unwrap();
        let name = expected["file"].as_str().unwrap();
        let result = vox::read(&std::fs::read(folder.join(name)).unwrap());
        if let Some(reason) = expected["refused"].as_str() {
            let Err(VoxError::UnknownChunk(chunk)) = result else {
                panic!("{name} gave {result:?}")
            };
            assert!(reason.contains(str::from_utf8(&chunk).unwrap()), "{name}");
            continue;
        }
        let grid = result.unwrap_or_else(|error| panic!("{name}: {error}"));
        let bounds = grid.bounds().unwrap();
        let faces: usize = grid.visible_faces().map(|(_, _, faces)| faces.len()).sum();
        let mut found = json!({"file": name, "voxels": grid.len(), "min": bounds.min, "max": bounds.max, "visible_faces": faces});
        if expected.get("colors").is_some() {
            let mut colors = BTreeMap::<_, u64>::new();
            grid.iter().for_each(|(_, [r, g, b])| {
                *colors.entry(format!("#{r:02x}{g:02x}{b:02x}")).or_default() += 1
            });
            found["colors"] = json!(colors);
        }
        assert_eq!(found, expected);
        assert_eq!(vox::read(&vox::write(&grid, |color| color).unwrap()), Ok(grid), "{name}");
    }
}
