//! `[[joint]]` tables: read, refused and saved.

use demo::Scene;
use sdf4::Vec4;

use crate::{body, read};

/// A body at x = 1 with `keys`, and a joint whose table starts on line 10.
fn scene(keys: &str, joint: &str) -> String {
    format!(
        "[[object]]
        name = 'post'
        shape = {{ type = 'hypersphere', radius = 0.1 }}
        [[object]]
        name = 'bob'
        shape = {{ type = 'hypercube', size = [0.4, 0.4, 0.4, 0.4] }}
        position = [1, 0, 0, 0]
        mass = 2
        {keys}
        [[joint]]
        {}",
        joint.replace("; ", "\n")
    )
}

fn bob(scene: &Scene) -> Vec4 {
    body(scene, "bob").position()
}

/// Half a degree at the bob's arm of 1 m.
const NEAR: f32 = 0.009;

const DOOR: &str = "type = 'hinge'; bodies = ['bob', 'post']; anchor = [0, 0, 0]; plane = 'xw'; \
    limits = [-10, 90]; motor = { speed = 30, strength = 50 }";
const LIFT: &str = "type = 'slider'; bodies = ['bob']; axis = [0, 2, 0]; limits = [-1, 1.5]; \
    motor = { speed = 0.5, strength = 50 }";

#[test]
fn each_type_takes_its_body_where_its_keys_say() {
    let sag = 9.81 / std::f32::consts::TAU.powi(2);
    let hung = "type = 'distance'; bodies = ['bob']; anchors = [[1, 0, 0], [1, 1, 0]]";
    for (joint, seconds, end) in [
        (DOOR, 2.0, [0.5, 0.0, 0.0, 0.75_f32.sqrt()]),
        (DOOR, 4.0, [0.0, 0.0, 0.0, 1.0]),
        (&DOOR.replace("'xw'", "[[0, 0, 3], [1, 0, 1]]"), 4.0, [0.0, 0.0, -1.0, 0.0]),
        (LIFT, 2.0, [1.0, 1.0, 0.0, 0.0]),
        (LIFT, 4.0, [1.0, 1.5, 0.0, 0.0]),
        ("type = 'fixed'; bodies = ['post', 'bob']", 1.0, [1.0, 0.0, 0.0, 0.0]),
        ("type = 'fixed'; bodies = [2]; breaks_at = 21", 1.0, [1.0, 0.0, 0.0, 0.0]),
        ("type = 'ball'; bodies = ['bob']", 1.0, [1.0, 0.0, 0.0, 0.0]),
        (
            "type = 'axle'; bodies = ['bob']; anchor = [0, 0, 0]; axis = [0, 1, 0]",
            1.0,
            [1.0, 0.0, 0.0, 0.0],
        ),
        (hung, 1.0, [1.0, 0.0, 0.0, 0.0]),
        (&format!("{hung}; length = 1.5"), 4.0, [1.0, -0.5, 0.0, 0.0]),
        (&format!("{hung}; length = [0, 3]"), 4.0, [1.0, -2.0, 0.0, 0.0]),
        (
            &format!("{hung}; length = 2; spring = {{ frequency = 1, damping = 1 }}"),
            4.0,
            [1.0, -1.0 - sag, 0.0, 0.0],
        ),
    ] {
        let mut scene = read(&scene("", joint)).unwrap();
        scene.run_until(seconds);
        assert!(bob(&scene).distance(end.into()) < NEAR, "{joint}: {}", bob(&scene));
    }
}

#[test]
fn a_scene_that_is_saved_in_motion_goes_on_as_it_would_have() {
    let thrown = "velocity = [0, 0, 1, 2]";
    let tied = "type = 'distance'; bodies = ['bob', 'post']";
    for (keys, joint) in [
        ("", DOOR),
        ("", &DOOR.replace("'bob', 'post'", "'post', 'bob'")),
        ("", &DOOR.replace("90]", "500]").replace("30", "300")),
        ("", LIFT),
        (thrown, "type = 'fixed'; bodies = ['bob']"),
        (thrown, "type = 'ball'; bodies = ['bob']; anchor = [1, 1, 0]"),
        (thrown, "type = 'axle'; bodies = ['bob']; anchor = [0, 0, 0]; axis = [1, 3, 0, 1]"),
        (thrown, tied),
        (thrown, &format!("{tied}; length = [0, 30]")),
        (thrown, &format!("{tied}; spring = {{ frequency = 1, damping = 0.2 }}")),
        (thrown, &format!("{tied}; length = [0.5, 9]; spring = {{ frequency = 1 }}")),
    ] {
        let mut scene = read(&scene(keys, joint)).unwrap();
        scene.run_until(1.0);
        let mut saved = read(&scene.to_toml().unwrap()).unwrap();
        scene.run_until(4.0);
        saved.run_until(3.0);
        assert!(bob(&scene).distance(bob(&saved)) < NEAR, "{joint}: {}", bob(&saved));
    }
}

#[test]
fn a_joint_goes_when_it_breaks_or_its_object_is_removed() {
    let has_joint = |scene: &Scene| scene.to_toml().unwrap().contains("[[joint]]");
    let mut weak = read(&scene("", "type = 'ball'; bodies = ['bob']; breaks_at = 18")).unwrap();
    weak = read(&weak.to_toml().unwrap()).unwrap();
    assert!(has_joint(&weak));
    let mut door = read(&scene("", DOOR)).unwrap();
    door.remove(door.objects()[0].handle);
    for mut scene in [weak, door] {
        scene.run_until(1.0);
        assert!(bob(&scene).y < -4.0 && !has_joint(&scene));
    }
}

#[test]
fn a_name_that_two_objects_have_is_refused_and_never_saved() {
    let twins = |joint| scene("", joint).replace("'post'", "'bob'");
    let error = read(&twins("type = 'ball'; bodies = ['bob']")).unwrap_err();
    assert!(error.line == Some(12) && error.cause.contains("2 objects are named \"bob\""));
    let saved = read(&twins("type = 'ball'; bodies = [2, 1]")).unwrap().to_toml().unwrap();
    assert!(saved.contains("bodies = [2, 1]"), "{saved}");
}

#[test]
fn what_makes_no_sense_is_refused_at_its_line() {
    for (joint, line, words) in [
        ("type = 'weld'; bodies = ['bob']", 11, "one of ball, axle"),
        ("type = 'ball'", 10, "`bodies` is missing"),
        ("type = 'ball'; bodies = ['bab']", 12, "no object is named \"bab\""),
        ("type = 'ball'; bodies = [0]", 12, "no object number 0"),
        ("type = 'ball'; bodies = []", 12, "one or two"),
        ("type = 'ball'; bodies = ['post']", 12, "`mass`"),
        ("type = 'ball'; bodies = ['bob', 'bob']", 12, "itself"),
        ("type = 'ball'; bodies = ['bob']; limits = [0, 1]", 13, "unknown key \"limits\""),
        ("type = 'hinge'; bodies = ['bob']", 10, "`plane` is missing"),
        ("type = 'hinge'; bodies = ['bob']; plane = [[1, 0, 0], [2, 0, 0]]", 13, "parallel"),
        ("type = 'hinge'; bodies = ['bob']; plane = 'xy'; limits = [9, 0]", 14, "least"),
        ("type = 'slider'; bodies = ['bob']; axis = [0, 0, 0]", 13, "zero"),
        (
            "type = 'slider'; bodies = ['bob']; axis = [1, 0, 0]; motor = { speed = 1 }",
            14,
            "strength",
        ),
        ("type = 'distance'; bodies = ['bob']", 10, "`anchors` is missing"),
        ("type = 'distance'; bodies = ['bob', 'post']; length = -1", 13, "0 or more"),
    ] {
        let error = read(&scene("", joint)).unwrap_err();
        assert!(error.line == Some(line) && error.cause.contains(words), "{joint}: {error}");
    }
}
