//! The built-in scenes do what their descriptions say.

use demo::{BUILT_IN, Scene};
use physics4::BodyKind;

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
