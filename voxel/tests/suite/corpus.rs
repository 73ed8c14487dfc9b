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
        let bytes = std::fs::read(folder.join(name)).unwrap();
        let result = vox::read(&bytes);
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

        let mut document = vox::Document::from_bytes(&bytes).unwrap();
        assert!(document.to_bytes().unwrap() == bytes, "{name} comes back byte for byte");
        let frame = document.frame_count() - 1;
        let mut shown = document.flatten(frame).unwrap();
        let (cells, red) = (
            shown.iter().step_by(97).collect::<Vec<_>>(),
            document.paint_for([250, 1, 2]).unwrap(),
        );
        for ([x, y, z], _) in cells {
            shown.remove([x, y, z]);
            shown.insert([x, y + 1 + x % 2, z], red).unwrap();
        }
        document.update(frame, &shown).unwrap();
        let saved = document.to_bytes().unwrap();
        let opened = vox::Document::from_bytes(&saved).unwrap();
        assert_eq!(opened.flatten(frame), Ok(shown), "{name}");
        assert!(opened.kept_chunks().eq(vox::Document::from_bytes(&bytes).unwrap().kept_chunks()));
        assert_eq!(dot_vox::load_bytes(&saved).unwrap().models.len(), opened.models().len());
    }
}
