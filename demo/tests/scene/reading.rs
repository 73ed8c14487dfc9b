use std::f32::consts::{FRAC_PI_2, PI};

use approx::assert_abs_diff_eq;
use demo::Scene;
use physics4::BodyKind;
use sdf4::{Sdf, Shape, Vec4};

use crate::{SIMPLEX, body, open, read};

const MANUAL: &str = include_str!("../../../docs/demo.md");

fn shape(table: &str) -> Shape {
    read(&format!("[[object]]\nshape = {table}")).unwrap().objects()[0].shape.clone()
}

#[test]
fn an_empty_file_is_an_empty_scene() {
    let scene = read("").unwrap();
    assert!(scene.objects().is_empty() && scene.terrain().is_none());
}

#[test]
fn equal_shape_tables_share_one_shape() {
    let cup = |keys: &str| format!("[[object]]\nshape = {{ {keys} }}\n");
    let text = [
        cup("type = 'hypersphere', radius = 1, shell = 0.1"),
        cup("shell = 1e-1, radius = 1.0, type = \"hypersphere\""),
        cup("type = 'hypersphere', radius = 1, shell = 0.2"),
    ];
    let scene = read(&text.concat()).unwrap();
    let [first, same, other] = [0, 1, 2].map(|index| scene.objects()[index].shape.id());
    assert!(first == same && first != other);
}

#[test]
fn a_union_may_have_ten_thousand_parts() {
    let part = |index: i32| {
        let position = [index % 100, 0, index / 100];
        format!(
            "{{ shape = {{ type = 'hypercube', size = [0.5, 1, 0.5, 1] }}, position = {position:?} }},\n"
        )
    };
    let level = shape(&format!(
        "{{ type = 'union', parts = [{}] }}",
        (0..10_000).map(part).collect::<String>()
    ));
    assert_eq!(level.distance(Vec4::new(99.0, 2.0, 99.0, 0.0)), 1.5);
}

#[test]
fn the_examples_of_the_manual_load() {
    let examples: Vec<_> = MANUAL.split("```toml").skip(1).collect();
    assert!(!examples.is_empty());
    for example in examples {
        let scene = read(example.split("```").next().unwrap()).unwrap();
        assert!(!scene.objects().is_empty() || scene.terrain().is_some());
    }
}

#[test]
fn the_manual_names_every_key_and_type() {
    let unknown = [
        "unknown = 1",
        "camera.unknown = 1",
        "voxels.unknown = 1",
        "object = [{ unknown = 1 }]",
        "object = [{ shape = { type = 'union', unknown = 1 } }]",
        "object = [{ shape.type = 0 }]",
    ];
    for text in unknown {
        let cause = read(text).unwrap_err().cause;
        let (_, known) = cause.split_once("keys are ").or(cause.split_once("one of ")).unwrap();
        for name in known.trim_end_matches(", found 0").split(", ") {
            assert!(MANUAL.contains(&format!("`{name}`")), "{name}");
        }
    }
}

#[test]
fn each_shape_has_the_size_that_its_keys_give() {
    // Each with a point on its surface, away from the origin along x or y.
    for (table, surface) in [
        ("{ type = 'hypercube', size = [1, 2, 3, 4] }", [0.5, 1.0, 1.5, 2.0]),
        ("{ type = 'Hypersphere', radius = 2 }", [0.0, 0.0, 0.0, 2.0]),
        ("{ type = 'halfspace', normal = [1, 0, 0, 1] }", [3.0, 5.0, 0.0, -3.0]),
        ("{ type = 'cube', size = [1, 2, 3] }", [0.5, 1.0, 1.5, 99.0]),
        ("{ type = 'sphere', radius = 2 }", [2.0, 0.0, 0.0, 99.0]),
        ("{ type = 'cylinder', radius = 1, height = 6 }", [1.0, 3.0, 0.0, 99.0]),
        ("{ type = 'torus', radius = 3, tube_radius = 1 }", [4.0, 0.0, 0.0, 99.0]),
        ("{ type = 'capsule', radius = 1, length = 4 }", [0.0, 3.0, 0.0, 0.0]),
        ("{ type = 'spherinder', radius = 1, length = 4 }", [1.0, 0.0, 0.0, 2.0]),
        ("{ type = 'cubinder', radius = 1, size = [4, 6] }", [1.0, 0.0, 2.0, 3.0]),
        ("{ type = 'duocylinder', radii = [1, 2] }", [1.0, 0.0, 0.0, 2.0]),
        ("{ type = 'tiger', radii = [3, 2], tube_radius = 1 }", [4.0, 0.0, 0.0, 2.0]),
        ("{ type = 'spheritorus', radius = 3, tube_radius = 1 }", [4.0, 0.0, 0.0, 0.0]),
        ("{ type = 'torisphere', radius = 3, tube_radius = 1 }", [3.0, 0.0, 0.0, 1.0]),
        ("{ type = 'ditorus', radii = [6, 2], tube_radius = 1 }", [9.0, 0.0, 0.0, 0.0]),
        ("{ type = 'polytope', cells = 8, edge = 3 }", [1.5; 4]),
        ("{ type = 'sphere', radius = 1, extrude = 4 }", [0.0, 0.0, 0.0, 2.0]),
        ("{ type = 'hypersphere', radius = 1, round = 0.5, scale = 2 }", [3.0, 0.0, 0.0, 0.0]),
        (
            "{ type = 'hypersphere', radius = 1, repeat = { spacing = [4, 0, 0], counts = [3, 1, 1] } }",
            [5.0, 0.0, 0.0, 0.0],
        ),
    ] {
        let distance = shape(table).distance(surface.into());
        assert!(distance.abs() < 1e-5, "{table} is {distance} from {surface:?}");
    }
}

#[test]
fn subtract_is_the_first_part_less_all_the_others() {
    let ball = |x: i32| {
        format!("{{ shape = {{ type = 'hypersphere', radius = 1 }}, position = [{x}, 0, 0] }}")
    };
    let cube = "{ shape = { type = 'hypercube', size = [8, 8, 8, 8] } }";
    let shape =
        shape(&format!("{{ type = 'subtract', parts = [{cube}, {}, {}] }}", ball(-2), ball(2)));
    assert_eq!(
        [-2.0, 0.0, 2.0, 5.0].map(|x| shape.contains(Vec4::X * x)),
        [false, true, false, false]
    );
}

#[test]
fn mass_velocity_and_spin_decide_how_a_body_moves() {
    for (keys, kind) in [
        ("", BodyKind::Fixed),
        ("velocity = [1, 0, 0]", BodyKind::Kinematic),
        ("spin.xw = 1", BodyKind::Kinematic),
        ("mass = 1", BodyKind::Dynamic),
        ("density = 2\nvelocity = [1, 0, 0]", BodyKind::Dynamic),
    ] {
        let scene =
            read(&format!("[[object]]\nshape = {{ type = 'hypersphere', radius = 1 }}\n{keys}"))
                .unwrap();
        let body = body(&scene, "object 1");
        assert_eq!(body.kind(), kind, "{keys}");
        if keys.starts_with("density") {
            assert_abs_diff_eq!(body.mass(), PI * PI, epsilon = 1e-4);
        }
    }
}

#[test]
fn turns_are_in_degrees_about_the_worlds_planes_first_to_last() {
    let scene = read(
        "[[object]]
        shape = { type = 'hypercube', size = [1, 1, 1, 1] }
        rotation = [['xy', 90], ['yw', 90]]
        spin = { zw = 90 }",
    )
    .unwrap();
    let body = body(&scene, "object 1");
    assert!((body.rotation() * Vec4::X).distance(Vec4::W) < 1e-6);
    assert_abs_diff_eq!(body.spin().zw, FRAC_PI_2, epsilon = 1e-6);
}

#[test]
fn the_camera_looks_at_its_target_within_its_own_slice() {
    let text = "[camera]\nposition = [3, 2, 8, 0.5]\ntarget = [0, 1, 0]\nfov = 90";
    let camera = read(text).unwrap().view.camera(0.0);
    let ray = camera.ray([0.5, 0.5], 1.0);
    assert!(ray.origin().distance(Vec4::new(3.0, 2.0, 8.0, 0.5)) < 1e-5);
    assert!(ray.at(74f32.sqrt()).distance(Vec4::new(0.0, 1.0, 0.0, 0.5)) < 1e-5);
    assert_abs_diff_eq!(
        ray.direction().dot(camera.ray([0.5, 0.0], 1.0).direction()),
        0.5f32.sqrt(),
        epsilon = 1e-6
    );

    let turned = read(&format!("{text}\nslice = [['xw', 90]]")).unwrap().view.camera(0.0);
    assert!(turned.off_slice().distance(-Vec4::X) < 1e-6);
    assert!(
        turned.ray([0.5, 0.5], 1.0).at(74f32.sqrt()).distance(Vec4::new(0.0, 1.0, 0.0, 0.5)) < 1e-5
    );
}

#[test]
fn with_no_camera_everything_is_in_sight() {
    let text = "[[object]]\nshape = { type = 'hypersphere', radius = 1 }\nposition = [900, 0, 0]
        [voxels]\ncells = [[-900, 40, 7]]";
    let view = read(text).unwrap().view;
    for point in [[901.0, 0.0, 0.0, 0.0], [-900.0, 41.0, 7.0, 0.0]] {
        let seen = view.camera(0.0).project(point, 4.0 / 3.0).unwrap();
        assert!(
            seen.screen.iter().all(|x| (0.0..1.0).contains(x)) && seen.depth < view.march().range
        );
    }
}

#[test]
fn paths_are_relative_to_the_scene_file() {
    let text = "[[object]]\nshape = { type = 'polytope', file = 'modèles/côté.OFF' }";
    let files = [("été/a.toml", text.as_bytes()), ("été/modèles/côté.OFF", SIMPLEX.as_bytes())];
    assert_eq!(
        open(&files).unwrap().objects()[0].shape.structure().polytope().unwrap().cells().len(),
        5
    );
}

#[test]
fn a_file_saved_on_windows_gives_the_same_scene() {
    let after_a_second = |mut scene: Scene| {
        scene.run_until(1.0);
        let objects =
            scene.objects().iter().map(|object| (object.name.clone(), scene.body(object).pose()));
        (objects.collect::<Vec<_>>(), scene.view, scene.description)
    };
    let text = demo::BUILT_IN[0]
        .1
        .replace("floor", "étage")
        .replace("description = \"\"\"", "description = \"\"\"\nÉté\n");
    for (name, text) in [("a.toml", text.as_str()), ("a.off", SIMPLEX)] {
        let untidy = format!("\u{feff}{}", text.replace('\n', "\r\n"));
        let name_in_capitals = name.replace("toml", "TOML").replace("off", "Off");
        assert_eq!(
            after_a_second(open(&[(&name_in_capitals, untidy.as_bytes())]).unwrap()),
            after_a_second(open(&[(name, text.as_bytes())]).unwrap()),
        );
    }
}

#[test]
fn a_polytope_file_opens_turning_above_a_floor() {
    let mut scene = open(&[("simplex.off", SIMPLEX.as_bytes())]).unwrap();
    let start = body(&scene, "simplex").rotation();
    scene.run_until(3.0);
    let pose = body(&scene, "simplex").pose();
    assert!((pose.rotation * Vec4::W).distance(start * Vec4::W) > 0.5);
    for &vertex in scene.objects()[0].shape.structure().polytope().unwrap().vertices() {
        let vertex = pose.transform_point(vertex);
        let seen = scene.view.camera(0.0).project(vertex, 16.0 / 9.0).unwrap();
        assert!(
            vertex.y >= body(&scene, "floor").position().y
                && seen.screen.iter().all(|x| (0.0..1.0).contains(x))
        );
    }
}
