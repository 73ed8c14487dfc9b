//! The built-in scenes do what their descriptions say.

use demo::{BUILT_IN, Scene};
use physics4::BodyKind;
use sdf4::Vec4;

use crate::body;

fn open(name: &str) -> Scene {
    Scene::open_with(name.as_ref(), |path| panic!("{name} reads {}", path.display())).unwrap()
}

#[test]
fn bodies_stay_in_sight_for_half_a_minute() {
    for (name, _) in BUILT_IN {
        let mut scene = open(name);
        assert!(!scene.description.is_empty());
        scene.run_until(30.0);
        for object in
            scene.objects().iter().filter(|object| scene.body(object).kind() != BodyKind::Fixed)
        {
            let seen =
                scene.view.camera(0.0).project(scene.body(object).position(), 16.0 / 9.0).unwrap();
            let in_sight =
                seen.screen.iter().all(|x| (0.0..1.0).contains(x)) && seen.offset.abs() < 4.0;
            assert!(in_sight, "{} of {name} is at {seen:?}", object.name);
        }
    }
}

#[test]
fn the_sandboxs_stack_stands_while_its_balls_leave_the_slice_and_come_back() {
    let mut scene = open("sandbox");
    let top = body(&scene, "block 10").position();
    let mut in_slice: Vec<bool> = (0..100)
        .map(|tenths| {
            scene.run_until(f64::from(tenths) / 10.0);
            body(&scene, "ball 1").position().w.abs() < 0.45
        })
        .collect();
    in_slice.dedup();
    assert!(in_slice.starts_with(&[true, false, true]), "{in_slice:?}");
    assert!(body(&scene, "block 10").position().distance(top) < 0.03);
}

#[test]
fn the_big_maze_shows_only_its_view_box() {
    let scene = open("big-maze");
    let grid = &scene.terrain().unwrap().grid;
    assert_eq!(grid.bounds().unwrap().size(), [1024, 4, 1024]);
    assert!(grid.shown_bounds().unwrap().volume() < 100_000);
}

/// Walks the player to each of `stops` in turn, for at most five seconds each. Returns the lowest that it was.
fn walk(scene: &mut Scene, stops: &[[f32; 3]], jumps: bool) -> f32 {
    let mut lowest = f32::MAX;
    for &[x, z, w] in stops {
        for _ in 0..300 {
            let place = body(scene, "player").position();
            let way = Vec4::new(x, place.y, z, w) - place;
            lowest = lowest.min(place.y);
            if way.length() < 0.05 {
                break;
            }
            let walker = scene.player_mut().unwrap();
            walker.walk = way.normalize() * 3.0;
            if jumps {
                walker.leap();
            }
            scene.step();
        }
    }
    lowest
}

#[test]
fn the_playgrounds_gold_is_reached_only_through_w() {
    let mut scene = open("playground");
    let gap = |scene: &Scene| {
        (body(scene, "player").position() - body(scene, "gold").position()).with_y(0.0).length()
    };
    walk(&mut scene, &[[5.5, 2.6, 0.0]], true);
    assert!(gap(&scene) > 2.0);
    walk(&mut scene, &[[2.5, 2.6, 1.6], [4.6, 2.6, 1.6], [4.6, 2.6, 0.0]], false);
    assert!(gap(&scene) < 1.0 && scene.view.orbit.target.w.abs() < 0.05);
}

#[test]
fn the_playgrounds_bridge_bears_the_player_while_its_toys_move() {
    let mut scene = open("playground");
    scene.run_until(1.0);
    assert!(body(&scene, "door").position().w > 0.4);
    walk(
        &mut scene,
        &[[0.0, -2.0, 0.0], [-5.5, -2.0, 0.0], [-5.5, -5.0, 0.0], [-3.0, -5.0, 0.0]],
        false,
    );
    // On the floor its middle is 0.8 m up.
    assert!(walk(&mut scene, &[[3.0, -5.0, 0.0]], false) > 1.2);
    assert!((body(&scene, "player").position().x - 3.0).abs() < 0.05);
    assert!(body(&scene, "cart").velocity().length() > 0.5);
}
