use std::fs;

use crate::support::Folder;
use crate::{BALL, refusal};

#[test]
fn an_exported_scene_shows_what_the_first_did_at_that_time_and_w() {
    let folder = Folder::new();
    for scene in ["tesseract", "marbles"] {
        assert_eq!(
            folder.run(&format!("export {scene} --time 1 --w 0.1 -o a.toml"))[0]["file"],
            "a.toml"
        );
        let [first, saved] = [&format!("{scene} --time 1 --w 0.1"), "a.toml"]
            .map(|scene| folder.render(&format!("{scene} --cpu --size 64x36")));
        assert!(first.difference(&saved, 8) < 0.002, "{scene}");
    }
}

#[test]
fn glass_is_seen_through_and_comes_back_with_its_file() {
    let cells = voxel::Bounds::new([-2, -2, 0], [1, 1, 1]).cells();
    let wall =
        cells.map(|cell| (cell, if cell[2] == 0 { [255, 0, 0, 255] } else { [0, 0, 255, 100] }));
    let wall = voxel::Grid::<[u8; 4]>::from_voxels(wall).unwrap();
    let file =
        voxel::vox::Document::from_grid(&wall, [0; 3], |color| color).unwrap().to_bytes().unwrap();
    let scene = "camera = { position = [0, 0, 9], target = [0, 0, 0] }\nvoxels.file = 'a.vox'";
    let folder = Folder::new().with("a.vox", &file).with("a.toml", scene);
    let [cpu, any] = ["--cpu", ""]
        .map(|options| folder.render(&format!("a.toml --size 32x32 {options}")).at([17, 15]));
    assert!(cpu[0] > 100 && cpu[2] > 70, "{cpu:?} should have the wall's red and the pane's blue");
    // A GPU, if there is one, also darkens the wall a little by its surroundings.
    assert!((0..3).all(|i| cpu[i].abs_diff(any[i]) <= 8), "{cpu:?} and {any:?}");
    folder.run("export a.toml -o b.vox");
    assert_eq!(fs::read(folder.path("b.vox")).unwrap(), file);
}

#[test]
fn a_refused_export_leaves_the_folder_as_it_was() {
    let folder = Folder::new()
        .with("a.toml", BALL)
        .with("wide.toml", "voxels.maze.size = [2100, 9]")
        .with("old.vox", "old");
    for (arguments, cause) in [
        ("a.toml -o old.vox", "a.toml: the scene has no voxels"),
        ("wide.toml -o old.vox", "do not fit MagicaVoxel's world"),
        ("a.toml -o a.png", "must end in .toml, .vox, .obj, .stl or .glb"),
        ("a.toml -o nowhere/a.toml", "nowhere/a.toml: cannot be written"),
    ] {
        let message = refusal(folder.command(&format!("export {arguments}")).output().unwrap());
        assert!(message.contains(cause), "{message}");
    }
    assert_eq!(fs::read_dir(folder.path("")).unwrap().count(), 3);
    assert_eq!(fs::read(folder.path("old.vox")).unwrap(), b"old");
}
