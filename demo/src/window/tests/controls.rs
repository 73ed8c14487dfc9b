//! Fingers, keyboards and trackpads, at the sizes of a phone and of a desktop.

use egui::TouchPhase::{Cancel, End, Move, Start};
use egui::{Event, Key, Modifiers, Pos2, Rect, vec2};
use sdf4::{Rotor, Vec4};

use super::rig::{DIE, Home, PHONE, SIZES, Window, key_event, names};
use crate::window::source::Source;

fn die(home: &Home, size: egui::Vec2) -> Window {
    let mut window = home.window(&home.file("die.toml", DIE), size);
    window.play.clock.paused = true;
    window
}

fn position(window: &Window) -> Vec4 {
    window.play.scene.body(&window.play.scene.objects()[0]).position()
}

fn voxels(window: &Window) -> u64 {
    window.play.scene.terrain().unwrap().grid.len()
}

#[test]
fn on_a_phone_the_scene_fills_the_screen_but_for_the_ruler_and_the_panel_folds() {
    for size in &SIZES[..2] {
        let mut window = die(&Home::new(), *size);
        let whole = window.scene;
        assert!(whole.width() == size.x && whole.height() >= size.y - 80.0, "{whole}");
        window.tap_on("Menu");
        assert!(window.find("Open…").is_some() && window.find("w = 0").is_some());
        assert!(window.scene.area() > 0.4 * whole.area());
        window.tap_on("Fold");
        assert_eq!(window.scene, whole);
    }
}

#[test]
fn a_finger_scrolls_the_panel_to_the_shapes_and_adds_one() {
    for size in &SIZES[..2] {
        let mut window = die(&Home::new(), *size);
        window.tap_on("Menu");
        for label in ["Add a shape", "Tiger"] {
            for _ in 0..20 {
                if window.find(label).is_none() {
                    // It rests before it lifts, so that the panel does not coast.
                    let path = [(Start, 20.0), (Move, 50.0)]
                        .into_iter()
                        .chain([(Move, 100.0); 5])
                        .chain([(End, 100.0)]);
                    path.for_each(|(phase, up)| {
                        window.touch(0, phase, Pos2::new(150.0, size.y - up))
                    });
                }
            }
            window.tap_on(label);
        }
        assert_eq!(names(&window.play), ["die", "tiger"]);
        assert_eq!(window.play.rig.view().orbit.slice, Rotor::IDENTITY);
    }
}

#[test]
fn a_dial_turns_the_slice_by_a_sideways_drag() {
    let mut window = die(&Home::new(), SIZES[2]);
    let dial = window.find("‹  yw").unwrap().center();
    window.mouse(&[dial, dial + vec2(100.0, 5.0)], Modifiers::NONE);
    let angle = window.play.rig.view().orbit.slice.log().yw;
    assert!((angle - 100.0 * crate::window::pointer::TURN_RATE).abs() < 1e-5, "{angle}");
}

#[test]
fn messages_show_over_the_scene_even_with_the_controls_hidden() {
    let home = Home::new();
    for size in SIZES {
        let mut window = die(&home, size);
        window.key(Key::H, Modifiers::NONE);
        window.play.open(Source::new("nothing at all"));
        window.send([]);
        assert!(window.scene.contains_rect(window.find("nothing at all: not a .toml").unwrap()));
        window.tap_on("Dismiss");
        assert!(window.labels.is_empty());
    }
}

#[test]
fn a_finger_digs_places_undoes_and_moves_the_view_box() {
    let mut window = Home::new().window(&Source::new("maze"), PHONE);
    let (count, middle) = (voxels(&window), window.scene.center());
    window.tap(middle);
    assert_eq!(voxels(&window), count - 1);
    window.tap_on("Undo");
    window.tap_on("Place");
    window.tap(middle);
    assert_eq!(voxels(&window), count + 1);
    window.tap_on("Box +z");
    assert_eq!(window.play.view_box_offset(), [0, 8]);
}

#[test]
fn two_fingers_zoom_and_pan_and_never_dig() {
    let mut window = Home::new().window(&Source::new("maze"), PHONE);
    window.play.rig.goal.sway = false;
    let (count, middle, before) = (voxels(&window), window.scene.center(), window.play.rig.view());
    let at = |x: f32, y: f32| middle + vec2(x, y);
    // The first holds still, as in a tap.
    window.touch(0, Start, middle);
    window.touch(1, Start, at(40.0, 0.0));
    window.touch(1, Move, at(80.0, 0.0));
    assert_eq!(window.play.rig.view().orbit.distance, before.orbit.distance / 2.0);
    window.touch(1, End, at(80.0, 0.0));
    window.touch(0, End, middle);

    let target = window.play.rig.view().orbit.target;
    for (phase, y) in [(Start, 0.0), (Move, 50.0), (End, 50.0)] {
        window.touch(0, phase, at(0.0, y));
        window.touch(1, phase, at(300.0 - middle.x, y));
    }
    let seen = window.play.rig.camera().project(target, window.scene.aspect_ratio()).unwrap();
    let moved = window.scene.lerp_inside(egui::Vec2::from(seen.screen)) - middle;
    // The zoom wavers by a tenth while the fingers move in turn.
    assert!((moved - vec2(0.0, 50.0)).length() < 5.0, "{moved}");
    assert_eq!((voxels(&window), window.play.rig.view().orbit.yaw), (count, before.orbit.yaw));
}

#[test]
fn a_finger_carries_a_body_a_second_pulls_it_along_w_and_a_cancel_lets_go() {
    let home = Home::new();
    let mut window = die(&home, PHONE);
    let middle = window.scene.center();
    window.touch(0, Start, middle);
    window.touch(0, Move, middle + vec2(60.0, 0.0));
    window.touch(1, Start, middle + vec2(-100.0, 50.0));
    window.touch(1, Move, middle + vec2(-100.0, -50.0));
    let held = position(&window);
    assert!(held.x > 0.5 && held.w > 0.5, "{held}");
    window.touch(0, Cancel, middle);
    window.touch(1, Cancel, middle);
    assert!(
        !window.play.hand.is_holding() && !window.context.input(|input| input.pointer.any_down())
    );
    window.tap_on("Undo");
    assert_eq!(position(&window), Vec4::ZERO);
    window.tap_on("Redo");
    assert_eq!(position(&window), held);
}

#[test]
fn the_selections_card_keeps_off_the_selection() {
    for size in SIZES {
        for place in [[0.0, 0.0], [1.6, 1.5], [1.6, -1.5], [-1.6, -1.5]] {
            let home = Home::new();
            let scene =
                DIE.replace("mass", &format!("position = [{}, {}, 0], mass", place[0], place[1]));
            let mut window = home.window(&home.file("die.toml", scene), size);
            let object = window.play.on_screen(&window.play.scene.objects()[0], window.scene);
            window.tap(object.center());
            let card: Rect = window
                .context
                .memory(|memory| memory.area_rect(egui::Id::unique("selection")))
                .unwrap();
            assert!(
                window.scene.contains_rect(card) && !card.intersects(object),
                "{card} over {object} at {size}"
            );
        }
    }
}

#[test]
fn both_delete_keys_remove_the_selection_and_tab_changes_nothing() {
    let home = Home::new();
    let mut window = die(&home, SIZES[2]);
    for key in [Key::Backspace, Key::Delete] {
        window.key(Key::Tab, Modifiers::NONE);
        window.key(Key::Tab, Modifiers::NONE);
        window.mouse(&[window.scene.center()], Modifiers::NONE);
        window.key(key, Modifiers::NONE);
        assert!(names(&window.play).is_empty());
        window.key(Key::Z, Modifiers::NONE);
    }
    window.key(Key::Tab, Modifiers::NONE);
    window.key(Key::Space, Modifiers::NONE);
    assert!(
        !window.play.clock.paused && window.play.panel.is_none() && names(&window.play) == ["die"]
    );
}

#[test]
fn a_macs_cmd_and_ctrl_do_what_the_docs_say() {
    let (home, cmd) = (Home::new(), Modifiers::MAC_CMD | Modifiers::COMMAND);
    let mut window = die(&home, SIZES[2]);
    window.send([
        key_event(Key::E, true, Modifiers::NONE),
        Event::ModifiersChanged(cmd),
        key_event(Key::G, true, cmd),
    ]);
    assert!(window.play.keys_down.is_empty() && window.play.look.ghosts);
    let middle = window.scene.center();
    window.mouse(&[middle, middle + vec2(80.0, 0.0)], Modifiers::CTRL);
    assert!(
        window.play.rig.view().orbit.slice != Rotor::IDENTITY && position(&window) == Vec4::ZERO
    );

    let mut window = home.window(&Source::new("maze"), SIZES[2]);
    let count = voxels(&window);
    window.mouse(&[window.scene.center()], Modifiers::CTRL);
    assert_eq!(voxels(&window), count + 1);
}

#[test]
fn a_sideways_scroll_slides_only_under_shift() {
    let mut window = die(&Home::new(), SIZES[2]);
    let mut scroll = |modifiers| {
        let (unit, source) = (egui::MouseWheelUnit::Point, egui::MouseWheelSource::Trackpad);
        let wheel =
            Event::MouseWheel { unit, delta: vec2(5.0, 2.0), phase: Move, source, modifiers };
        window.send([Event::PointerMoved(Pos2::new(400.0, 200.0)), wheel]);
        window.play.rig.slice_position()
    };
    assert_eq!(scroll(Modifiers::NONE), 0.0);
    assert!(scroll(Modifiers::SHIFT) > 0.0);
}

#[test]
fn the_ruler_grows_to_reach_a_body_and_shrinks_when_it_is_back() {
    let mut play = die(&Home::new(), PHONE).play;
    let (before, handle) = (play.ruler_range(), play.scene.objects()[0].handle);
    play.scene.world[handle].set_position(Vec4::W * -40.0).unwrap();
    assert!(play.ruler_range().contains(-40.5) && play.ruler_range().min > -82.0);
    play.restart();
    assert_eq!(play.ruler_range(), before);
}

#[test]
fn any_size_is_laid_out_with_everything_showing() {
    let home = Home::new();
    for [width, height] in [[1.0, 1.0], [2.0, 300.0], [300.0, 2.0], [40.0, 500.0], [290.0, 130.0]] {
        let mut window = home.window(&Source::new("marbles"), vec2(width, height));
        window.play.add(crate::window::toys::TOYS[0]);
        window.play.messages.report(Err(anyhow::anyhow!("an error")));
        for is_unfolded in [false, true] {
            window.play.panel = Some(is_unfolded);
            window.send([]);
            assert!(
                window.play.size[0] as f32 <= width && window.play.rig.camera().pose.is_finite()
            );
        }
    }
}
