//! Plays with the real window under Xvfb. Every step waits for its effect, so a slow machine only takes longer.

mod desktop;
#[path = "../support/mod.rs"]
mod support;
#[path = "../support/trials.rs"]
mod trials;

use std::fs;
use std::process::Command;

use desktop::Desktop;
use support::{Folder, Image};

fn main() {
    let has_tools = ["Xvfb", "xdotool", "setxkbmap"]
        .iter()
        .all(|tool| Command::new(tool).arg("-help").output().is_ok());
    let packages = "xvfb xdotool x11-xkb-utils libxkbcommon-x11-0 libxcursor1 libxi6 libx11-xcb1";
    let tests = trials::named![
        voxels_are_highlighted_dug_placed_undone_and_exported,
        the_maze_sways_under_a_still_cursor_and_then_draws_no_frames,
        a_body_is_dragged_pulled_along_w_and_deleted,
        keys_and_the_ruler_move_the_slice,
        a_saved_file_reloads_and_a_bad_one_keeps_the_scene,
        a_shape_that_the_gpu_refuses_is_named_and_the_rest_is_drawn,
        a_file_is_opened_changed_kept_over_a_kill_and_saved,
    ];
    trials::run(if has_tools { trials::missing_adapter() } else { Some(packages) }, tests)
}

/// A red ball in the middle of the window, 62 pixels in radius.
const BALL: &str = "
    gravity = [0, 0, 0]
    camera = { position = [0, 0, 5], target = [0, 0, 0] }
    [[object]]
    name = 'ball'
    shape = { type = 'hypersphere', radius = 1 }
    color = '#ff0000'
    mass = 1";
const MIDDLE: [usize; 2] = [320, 180];
const ABOVE_RULER: [usize; 2] = [320, 143];

fn is_red([red, green, blue]: [u8; 3]) -> bool {
    red > 120 && green < 90 && blue < 90
}

fn voxels_are_highlighted_dug_placed_undone_and_exported() {
    let cells: Vec<_> = voxel::Bounds::new([0; 3], [3, 1, 3]).cells().collect();
    let scene = format!("[voxels]\ncolor = '#804020'\ncells = {cells:?}");
    let mut desktop = Desktop::open(
        Folder::new().with("slab.toml", scene).with("slab.vox", "mine"),
        "slab.toml",
        2,
    );
    desktop.send("key h");
    let untouched = desktop.wait_for_picture("slab.toml");
    let is_untouched = |screen: &Image| screen.difference(&untouched, 48) < 0.002;

    let pixel = [290, 150];
    let hit = &desktop.folder.run("pick slab.toml --pixel 290,150 --size 640x360")[0];
    let [cell, normal] = ["voxel", "normal"]
        .map(|key| serde_json::from_value::<[i32; 3]>(hit[key].clone()).unwrap());
    desktop.send("mousemove 290 150");
    desktop
        .wait_for_screen("a highlight", |screen| screen.at(pixel)[2] > untouched.at(pixel)[2] + 60);
    desktop.send("mousemove 5 5");
    desktop.wait_for_screen("no highlight", is_untouched);

    desktop.send("mousemove 290 150 click 1 mousemove 5 5");
    assert_eq!(desktop.wait_for_log("dug "), format!("{cell:?}"));
    desktop.wait_for_screen("a hole", |screen| screen.difference(&untouched, 16) > 0.002);
    desktop.send("key x");
    assert!(desktop.wait_for_log("Saved ").ends_with("slab-2.vox"));
    assert_eq!(fs::read(desktop.folder.path("slab.vox")).unwrap(), b"mine");
    let exported = |desktop: &Desktop, name| {
        voxel::vox::read(&fs::read(desktop.folder.path(name)).unwrap()).unwrap()
    };
    let dug = exported(&desktop, "slab-2.vox");
    assert_eq!((dug.len(), dug.get(cell)), (31, None));
    desktop.send("key ctrl+z");
    desktop.wait_for_screen("the hole filled", is_untouched);

    desktop.send("mousemove 290 150 click 3 mousemove 5 5 key x");
    desktop.wait_for_log("slab-3.vox");
    let built = exported(&desktop, "slab-3.vox");
    assert_eq!(
        (built.len(), built.get([0, 1, 2].map(|i| cell[i] + normal[i]))),
        (33, Some([0x80, 0x40, 0x20]))
    );

    desktop.send("key z key p");
    desktop.wait_for_log("slab.png");
    let screenshot = Image::frames(&fs::read(desktop.folder.path("slab.png")).unwrap()).remove(0);
    assert_eq!(screenshot.difference(&desktop.folder.render("slab.toml --size 640x360"), 1), 0.0);
}

fn the_maze_sways_under_a_still_cursor_and_then_draws_no_frames() {
    let mut desktop = Desktop::open(Folder::new(), "maze", 1);
    desktop.send("key h mousemove 200 180");
    let mut faces = std::collections::BTreeSet::new();
    while faces.len() < 4 {
        faces.insert(desktop.wait_for_log("pointing at "));
    }
    desktop.send("mousemove 0 0 key s key shift+s");
    let start = desktop.wait_for_picture("maze");

    desktop.wait("no frames for as long as another process takes to draw one", |desktop| {
        let before = desktop.log();
        desktop.folder.render("maze --size 640x360");
        (before.ends_with("] still\n") && desktop.log() == before).then_some(())
    });

    desktop.send("key Right");
    assert_eq!(desktop.wait_for_log("moved the view box by "), "4, 0");
    desktop
        .wait_for_screen("another part of the maze", |screen| screen.difference(&start, 48) > 0.02);
    desktop.send("key Left");
    desktop.wait_for_picture("maze");
}

fn a_body_is_dragged_pulled_along_w_and_deleted() {
    let mut desktop = Desktop::open(Folder::new().with("ball.toml", BALL), "ball.toml", 1);
    desktop.send("key h");
    desktop.wait_for_picture("ball.toml");
    desktop.send("mousemove 320 180 mousedown 1 mousemove 120 180");
    desktop.wait_for_screen("the ball in the hand", |screen| {
        is_red(screen.at([120, 200])) && !is_red(screen.at(MIDDLE))
    });

    desktop.send("keydown shift mousemove 500 180");
    desktop.wait_for_screen("the ball off the slice", |screen| {
        !screen.pixels.iter().any(|&pixel| is_red(pixel))
    });
    desktop.send("mouseup 1 keyup shift key z key Escape");
    desktop.wait_for_picture("ball.toml");

    desktop.send("mousemove 320 180 click 1");
    desktop.wait_for_log("selected ball");
    desktop.send("key Tab key BackSpace");
    desktop.wait_for_picture("ball.toml --w 9 --no-ghosts");
}

fn keys_and_the_ruler_move_the_slice() {
    let scene = BALL.replace("'hypersphere', radius = 1", "'hypercube', size = [1, 1, 1, 4]");
    let turned = scene.replace("target =", "slice = [['xw', 90]], target =");
    let folder = Folder::new().with("bar.toml", scene).with("turned.toml", turned);
    let mut desktop = Desktop::open(folder, "bar.toml", 1);
    // The ruler lies along the bottom of the window.
    let bar = ABOVE_RULER;
    desktop.wait_for_screen("the bar", |screen| is_red(screen.at(bar)));
    desktop.send("mousemove 320 325 mousedown 1 mousemove 639 325 mouseup 1");
    desktop.wait_for_screen("the slice past the bar", |screen| !is_red(screen.at(bar)));
    desktop.send("key h");
    desktop.wait_for_screen("no ruler", |screen| screen.at([0, 359])[2] > 128);
    desktop.send("mousemove 320 180 click 1");
    desktop.wait_for_screen("the slice back at the ghost", |screen| is_red(screen.at(MIDDLE)));
    desktop.send("key Escape");
    desktop.wait_for_picture("bar.toml");

    // Keys are sent by their codes. On this layout, 10 gives & in place of 1, and 24 gives A in place of Q.
    desktop.run("setxkbmap fr");
    desktop.send("key 10");
    desktop.wait_for_picture("turned.toml");
    desktop.send("keydown 24");
    desktop.wait_for_screen("the slice past the bar", |screen| !is_red(screen.at(MIDDLE)));
    desktop.send("keyup 24 key r");
    desktop.wait_for_picture("bar.toml");
}

fn a_saved_file_reloads_and_a_bad_one_keeps_the_scene() {
    let mut desktop = Desktop::open(Folder::new().with("ball.toml", BALL), "ball.toml", 1);
    let (ball, card) = ([320, 185], [16, 90]);
    desktop.wait_for_screen("the ball", |screen| is_red(screen.at(ball)));
    fs::write(desktop.folder.path("ball.toml"), BALL.replace("radius", "raduis")).unwrap();
    desktop.wait_for_log("ball.toml: line 6: unknown key");
    desktop.wait_for_screen("the mistake over the scene, which stays", |screen| {
        screen.at(card) == [0x6b, 0x24, 0x2b] && is_red(screen.at(ball))
    });
    fs::write(desktop.folder.path("ball.toml"), BALL.replace("#ff0000", "#00ff00")).unwrap();
    desktop.wait_for_log("Reloaded ball.toml");

    let window = desktop.window.clone();
    for size in ["1 1", "300 2", "640 360"] {
        desktop.send(&format!("windowsize --sync {window} {size}"));
        desktop.wait_for_log(&format!("resized to {}", size.replace(' ', "x")));
    }
    desktop.send(&format!(
        "windowunmap --sync {window} windowmap --sync {window} windowfocus --sync {window} key h"
    ));
    desktop.wait_for_picture("ball.toml");
}

fn a_shape_that_the_gpu_refuses_is_named_and_the_rest_is_drawn() {
    let parts = "{ shape = { type = 'hypersphere', radius = 0.1 } },".repeat(1200);
    let scene = format!(
        "{BALL}\n[[object]]\nname = 'beads'\nposition = [0, 2, 0]\nshape = {{ type = 'union', blend = 0.01, parts = [{parts}] }}"
    );
    let mut desktop = Desktop::open(Folder::new().with("a.toml", scene), "a.toml", 1);
    desktop.wait_for_screen("the ball", |screen| is_red(screen.at([320, 185])));
    assert_eq!(desktop.log().matches("\"beads\" is too complex").count(), 1);
}

fn a_file_is_opened_changed_kept_over_a_kill_and_saved() {
    let folder = Folder::new().with("ball.toml", BALL).with("empty.toml", "");
    let mut desktop = Desktop::open(folder, "empty.toml", 1);
    desktop.send("key ctrl+o");
    desktop.wait_for_log("no file dialog opened");
    fs::write(desktop.folder.path("zenity"), "#!/bin/sh\necho ball.toml").unwrap();
    assert!(
        Command::new("chmod")
            .arg("+x")
            .arg(desktop.folder.path("zenity"))
            .status()
            .unwrap()
            .success()
    );
    desktop.send("key ctrl+o");
    desktop.wait_for_log("opened ball.toml");
    desktop.wait_for_screen("the ball", |screen| is_red(screen.at(ABOVE_RULER)));
    desktop.send("key space mousemove 320 143 mousedown 1 mousemove 520 143 mouseup 1");
    desktop.wait_for_log("kept the changes");

    desktop.reopen("ball.toml");
    desktop.wait_for_screen("the ball where it was put", |screen| is_red(screen.at([520, 160])));
    desktop.send("key ctrl+s");
    desktop.wait_for_log("ball-2.toml");
    let x = |file| {
        desktop.folder.run(&format!("simulate {file} --seconds 0"))[0]["bodies"][0]["position"][0]
            .as_f64()
            .unwrap()
    };
    assert!(x("ball-2.toml") > 2.0 && x("ball.toml") == 0.0);
    desktop.send("key shift+r key h");
    desktop.wait_for_picture("ball.toml");
}
