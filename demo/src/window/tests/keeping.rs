//! Nothing that the user makes is lost.

use std::fs;
use std::time::Duration;

use sdf4::Vec4;
use voxel::{Bounds, Face, Grid, vox};

use super::rig::{DIE, Home, ROW, cells, names, notice, settle};
use crate::window::play::Play;
use crate::window::source::Source;
use crate::window::toys::TOYS;

const UNEDITED: [[i32; 3]; 3] = [[0, 0, 0], [1, 0, 0], [2, 0, 0]];
const EDITED: [[i32; 3]; 3] = [[0, 0, 0], [0, 1, 0], [2, 0, 0]];

/// Digs out the middle of the row, places a voxel on its first, removes the ball and adds a hypercube.
fn edit(play: &mut Play) {
    play.dig([1, 0, 0], Face::Top);
    play.place([0, 1, 0], play.scene.terrain().unwrap().grid.get([0; 3]).unwrap());
    play.selected = Some(play.scene.objects()[0].handle);
    play.delete_selected();
    play.add(TOYS[0]);
    settle(play);
}

#[track_caller]
fn assert_edited(play: &Play, is_edited: bool) {
    let expected = if is_edited { (EDITED, "hypercube") } else { (UNEDITED, "ball") };
    assert_eq!((cells(play), names(play)), (expected.0.to_vec(), vec![expected.1]));
    assert_eq!(play.messages.error, None);
}

fn save(play: &mut Play, text: &str) {
    fs::write(&play.source.name, text).unwrap();
    assert!(play.reload_if_saved() || play.reload_if_saved());
    assert_eq!(play.messages.error, None);
}

#[test]
fn changes_outlast_the_window_and_another_scene_and_can_still_be_undone() {
    let home = Home::new();
    let row = home.file("row.toml", ROW);
    edit(&mut home.open(&row));
    let mut play = home.open(&row);
    assert_edited(&play, true);
    assert!(play.messages.notice.as_ref().unwrap().offers_restart);
    play.open(Source::new("tesseract"));
    assert!(play.history.log.done.is_empty() && play.messages.notice.is_none());
    play.open(play.file.clone().unwrap());
    assert_edited(&play, true);
    (0..4).for_each(|_| play.undo());
    settle(&mut play);
    let mut play = home.open(&row);
    assert_edited(&play, false);
    (0..4).for_each(|_| play.redo());
    assert_edited(&play, true);
    assert_eq!(fs::read_dir(home.path("state")).unwrap().count(), 1);
}

#[test]
fn a_restart_can_be_undone_after_further_changes_and_in_a_later_window() {
    let home = Home::new();
    let row = home.file("row.toml", ROW);
    let mut play = home.open(&row);
    edit(&mut play);
    play.restart();
    assert_edited(&play, false);
    play.dig([0, 0, 0], Face::Top);
    settle(&mut play);
    for mut play in [play, home.open(&row)] {
        (0..2).for_each(|_| play.undo());
        assert_edited(&play, true);
        (0..4).for_each(|_| play.undo());
        assert_edited(&play, false);
    }
}

#[test]
fn bodies_and_the_view_box_come_back_where_they_had_got_to() {
    let home = Home::new();
    let mut play = home.open(&Source::new("big-maze"));
    play.add(TOYS[1]);
    play.move_view_box([8, -4]);
    play.scene.run_until(0.5);
    play.keep();
    let state = |play: &Play| {
        (
            play.scene.body(&play.scene.objects()[0]).position(),
            play.view_box_offset(),
            play.rig.view(),
        )
    };
    assert_eq!(state(&home.open(&Source::new("big-maze"))), state(&play));
}

#[test]
fn two_open_copies_keep_each_others_work_but_not_what_was_undone() {
    let home = Home::new();
    let row = home.file("row.toml", ROW);
    let mut first = home.open(&row);
    first.dig([0, 0, 0], Face::Top);
    settle(&mut first);
    let mut second = home.open(&row);
    second.undo();
    second.add(TOYS[1]);
    second.restart();
    second.add(TOYS[2]);
    first.dig([1, 0, 0], Face::Top);
    first.add(TOYS[0]);
    [&mut second, &mut first].into_iter().for_each(settle);
    let both = home.open(&row);
    let mut names = names(&both);
    names.sort_unstable();
    assert_eq!(
        (cells(&both), names),
        (vec![[0, 0, 0], [2, 0, 0]], vec!["ball", "capsule", "hypercube"])
    );
}

#[test]
fn changes_belong_to_a_files_content_and_not_to_its_name() {
    let home = Home::new();
    let mut play = home.open(&home.file("row.toml", ROW));
    edit(&mut play);
    let export = play.scene.to_toml().unwrap();
    play.undo();
    play.open(home.file("row.toml", export));
    assert_edited(&play, true);
    play.redo();
    play.open(home.file("row.toml", format!("{ROW}# another")));
    assert_edited(&play, false);
    play.open(home.file("elsewhere/copy.toml", ROW));
    assert_eq!(
        (cells(&play), notice(&play)),
        (EDITED.to_vec(), "Your changes to this scene are back.")
    );
}

#[test]
fn a_reload_makes_the_changes_again_on_top_of_the_new_file() {
    let home = Home::new();
    let mut play = home.open(&home.file("row.toml", ROW));
    edit(&mut play);
    play.move_view_box([1, 0]);
    let sight = |play: &Play| (play.scene.terrain().unwrap().grid.view(), play.rig.view());
    let before = sight(&play);
    save(&mut play, &format!("{ROW}sleep = false"));
    assert_edited(&play, true);
    assert_eq!(sight(&play), before);

    save(&mut play, "");
    save(
        &mut play,
        &ROW.replace("[2, 0, 0]", "[5, 0, 0]").replace("[{", "[{ shape.type = 'halfspace' }, {"),
    );
    settle(&mut play);
    for mut play in [home.open(&play.source), play] {
        assert_eq!(
            (cells(&play), names(&play)),
            (vec![[0, 0, 0], [0, 1, 0], [5, 0, 0]], vec!["hypercube", "object 1"])
        );
        (0..4).for_each(|_| play.undo());
        assert_eq!(
            (cells(&play), names(&play)),
            (vec![[0, 0, 0], [1, 0, 0], [5, 0, 0]], vec!["object 1", "ball"])
        );
    }
}

#[test]
fn a_saved_scene_that_takes_the_open_files_place_gets_only_the_later_changes() {
    let home = Home::new();
    let mut play = home.open(&home.file("row.toml", ROW));
    edit(&mut play);
    let text = play.text_to_save().unwrap();
    play.add(TOYS[1]);
    save(&mut play, &text);
    settle(&mut play);
    for play in [home.open(&play.source), play] {
        assert_eq!(
            (cells(&play), names(&play)),
            (EDITED.to_vec(), vec!["hypercube", "hypersphere"])
        );
    }
}

#[test]
fn undoing_a_restart_goes_back_to_where_the_view_box_was() {
    let home = Home::new();
    let mut play = home.open(&home.file("row.toml", ROW));
    play.move_view_box([1, 0]);
    play.dig([2, 0, 0], Face::Top);
    play.restart();
    assert_eq!(play.view_box_offset(), [0, 0]);
    play.undo();
    assert_eq!(play.view_box_offset(), [1, 0]);
}

#[test]
fn a_file_that_is_saved_with_anothers_content_leaves_that_ones_changes() {
    let home = Home::new();
    let row = home.file("row.toml", ROW);
    let mut play = home.open(&row);
    edit(&mut play);
    play.open(home.file("die.toml", DIE));
    play.add(TOYS[1]);
    save(&mut play, ROW);
    settle(&mut play);
    assert_eq!(cells(&home.open(&row)), EDITED);
}

#[test]
fn a_restart_goes_back_to_the_last_good_load_though_the_file_is_gone() {
    let home = Home::new();
    let mut play = home.open(&home.file("row.toml", ROW));
    edit(&mut play);
    fs::remove_file(&play.source.name).unwrap();
    play.restart();
    assert_edited(&play, false);
}

#[test]
fn changes_that_cannot_be_stored_are_reported_once_and_last_as_long_as_the_window() {
    let home = Home::new();
    home.file("state", "in the way");
    let mut play = home.open(&home.file("row.toml", ROW));
    edit(&mut play);
    assert!(play.messages.error.take().unwrap().starts_with("Your changes cannot be kept"));
    play.undo();
    play.redo();
    settle(&mut play);
    assert_eq!(play.messages.error, None);
    play.open(Source::new("tesseract"));
    play.open(play.file.clone().unwrap());
    assert_edited(&play, true);
}

#[test]
fn version_1_is_read_and_what_cannot_be_read_is_reported_and_left() {
    let home = Home::new();
    let row = home.file("row.toml", ROW);
    let digest = home.open(&row).source.digest;
    assert_eq!(digest, "746bce83ae111192b3144497965eb873");
    home.file(&format!("state/{digest}-a.json"), include_str!("kept-1.json"));
    let mut play = home.open(&row);
    assert_edited(&play, true);
    let die = &play.scene.objects()[0];
    assert!(die.edges && play.scene.body(die).position() == Vec4::new(1.0, 2.0, 3.0, 4.0));
    assert_eq!((play.view_box_offset(), play.history.log.undone.len()), ([1, 0], 1));

    let later = home.file(&format!("state/{digest}-b.json"), r#"{"version":2,"record":0}"#);
    play = home.open(&row);
    assert!(play.messages.error.take().unwrap().contains("version 2"));
    play.undo();
    settle(&mut play);
    assert!(later.name.exists());
}

#[test]
fn every_toy_is_added_removed_and_saved() {
    let home = Home::new();
    let mut play = home.open(&home.file("die.toml", DIE));
    for toy in TOYS {
        play.add(toy);
        let object = play.scene.objects().last().unwrap();
        assert_eq!(object.tint_cells, crate::picture::has_cells(object), "{}", toy.0);
        play.delete_selected();
        play.undo();
    }
    let saved = home.open(&home.file("saved.toml", play.scene.to_toml().unwrap()));
    assert_eq!((names(&saved).len(), play.messages.error), (1 + TOYS.len(), None));
}

#[test]
fn a_full_palette_is_told_when_a_voxel_is_placed_and_blocks_no_export() {
    let grid =
        Grid::from_fn(Bounds::new([0; 3], [254, 0, 0]), |[x, _, _]| Some([x as u8, 0, 0])).unwrap();
    let home = Home::new();
    let mut play = home.open(&home.file("full.vox", vox::write(&grid, |color| color).unwrap()));
    play.digging.color = Some([77, 9, 9]);
    play.place([0, 1, 0], play.scene.terrain().unwrap().grid.get([0; 3]).unwrap());
    assert!(notice(&play).contains("palette is full"));
    let exported = vox::read(&play.scene.terrain().unwrap().to_vox().unwrap()).unwrap();
    assert_eq!((exported.len(), exported.get([0, 1, 0])), (256, Some([77, 0, 0])));
}

#[test]
fn placing_outside_the_view_box_says_why_not() {
    let home = Home::new();
    let mut play = home.open(&home.file("row.toml", ROW));
    play.place([0, 0, 1], play.scene.terrain().unwrap().grid.get([0; 3]).unwrap());
    assert_edited(&play, false);
    assert!(notice(&play).contains("outside the view box") && play.history.log.done.is_empty());
}

#[test]
fn files_that_come_together_open_as_their_scene_and_names_are_read_as_typed() {
    let scene = "object = [{ shape = { type = 'polytope', file = 'models/a.off' } }]";
    let files = [("a.off", include_str!("../../../tests/support/simplex.off")), ("b.toml", scene)];
    let load = |files: &[(&str, &str)]| {
        Source::given(files.iter().map(|&(name, text)| (name.into(), text.into())).collect())
            .unwrap()
            .load()
    };
    assert_eq!(load(&files).unwrap().objects()[0].name, "object 1");
    assert!(load(&files[1..]).unwrap_err().to_string().contains("together with the scene"));
    assert_eq!(Source::built_in("Big Maze").unwrap().name.as_os_str(), "big-maze");
    assert!(Source::built_in("a.toml").unwrap_err().to_string().contains("gallery, tesseract"));
}

#[test]
fn a_body_out_of_sight_moves_on_with_no_frames_until_it_comes_back() {
    // It is past the range of 100 from about 2.5 s to 9.5 s.
    let text = "gravity = [0, -10, 0]
        camera = { position = [0, 0, 5], target = [0, 0, 0] }
        object = [{ shape = { type = 'hypersphere', radius = 1 }, mass = 1, velocity = [0, 60, 0, 90] }]";
    let home = Home::new();
    let mut play = home.open(&home.file("a.toml", text));
    play.scene.run_until(2.0);
    assert!(play.is_moving(), "its ghost is in sight");
    play.scene.run_until(3.0);
    assert!(!play.is_moving());
    let mut tick = || play.advance_unseen(play.last_frame + Duration::from_millis(250));
    assert_eq!((1..100).find(|_| tick()), Some(28));
    play.scene.run_until(15.0);
    assert!(!play.is_moving(), "it falls for ever");
}
