//! The `character` key.

use sdf4::Vec4;

use crate::{body, read};

fn scene(keys: &str) -> String {
    format!(
        "camera = {{ position = [0, 3, 8, 0], target = [0, 1, 0] }}
        [[object]]
        shape = {{ type = 'halfspace' }}
        [[object]]
        shape = {{ type = 'hypercube', size = [9, 0.6, 9, 9] }}
        position = [0, 0, 0, 5.5]
        [[object]]
        name = 'player'
        shape = {{ type = 'capsule', radius = 0.3, length = 1 }}
        position = [0, 0.81, 0, 0]
        {keys}"
    )
}

#[test]
fn a_character_walks_up_what_its_step_allows_and_the_camera_follows() {
    for (keys, end) in [("", [0.0, 1.11, 0.0, 4.0]), (", step = 0.2", [0.0, 0.81, 0.0, 0.69])] {
        let mut scene =
            read(&scene(&format!("character = {{ walk = [0, 0, 0, 2]{keys} }}"))).unwrap();
        assert!(!scene.is_still());
        scene.run_until(2.0);
        assert!(body(&scene, "player").position().distance(end.into()) < 1e-3);
        assert!(scene.view.orbit.target.distance(Vec4::from(end) + Vec4::Y * 0.19) < 1e-3);
    }
}

#[test]
fn one_that_is_saved_in_the_air_goes_on_as_it_would_have() {
    let keys = "velocity = [1, 6, 0, 0]\ncharacter = { walk = [0, 0, 1, 0], max_slope = 30, slice = [0, 0, 0, 1], jump = 2 }";
    let mut scene = read(&scene(keys)).unwrap();
    scene.run_until(0.5);
    let mut copy = read(&scene.to_toml().unwrap()).unwrap();
    scene.run_until(2.5);
    copy.run_until(2.0);
    assert_eq!(body(&copy, "player").position(), body(&scene, "player").position());
    let walker = copy.player_mut().unwrap();
    assert!(
        (walker.character.settings().max_slope.to_degrees() - 30.0).abs() < 1e-4
            && walker.jump == 2.0
    );
    assert_eq!(walker.character.settings().slice, Some(Vec4::W));
}

#[test]
fn one_that_stands_lets_the_scene_be_still_and_starts_in_the_slice() {
    let text = scene("character = {}")
        .replace("position = [0, 3, 8, 0], ", "")
        .replace("0.81, 0, 0", "2, 0, -3");
    let mut scene = read(&text).unwrap();
    assert!(!scene.is_still() && scene.view.orbit.target.w == -3.0);
    scene.run_until(1.0);
    assert!(scene.is_still());
}

#[test]
fn what_a_character_cannot_be_is_refused_by_name() {
    for (keys, word) in [
        ("character = { max_slope = 100 }", "0 to 90"),
        ("character = { slope = 10 }", "max_slope"),
        ("character = { slice = [0, 1, 0, 0] }", "slice"),
        ("character = true", "table"),
        ("character = {}\nspin = { xz = 9 }", "spin"),
        ("[[object]]\nshape = { type = 'halfspace' }\ncharacter = {}", "endless"),
    ] {
        let message = read(&scene(keys)).unwrap_err().to_string();
        assert!(message.contains(word), "{message}");
    }
}
