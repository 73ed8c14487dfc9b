//! Scenes written as scene files.

use demo::{BUILT_IN, Scene};
use sdf4::{Sdf, Vec4};

use crate::{SIMPLEX, body, open, read};

/// A rotation goes through six angles in degrees, each of which rounds to about 2e-7 of a radian.
const TURN_ERROR: f32 = 1e-5;

#[track_caller]
fn assert_saves(scene: &Scene) -> Scene {
    let saved = read(&scene.to_toml().unwrap()).unwrap();
    assert_eq!(
        (&saved.description, saved.objects().len()),
        (&scene.description, scene.objects().len())
    );
    for (a, b) in scene.objects().iter().zip(saved.objects()) {
        let look = |object: &demo::Object| {
            (object.name.clone(), object.color, object.visible, object.tint_cells, object.edges)
        };
        assert_eq!(look(a), look(b));
        let point = Vec4::new(0.3, 0.7, -0.2, 0.1);
        assert!((a.shape.distance(point) - b.shape.distance(point)).abs() < 1e-6, "{}", a.name);
        let (a, b) = (scene.body(a), saved.body(b));
        assert_eq!((a.kind(), a.mass(), a.velocity()), (b.kind(), b.mass(), b.velocity()));
        assert!(a.position().distance(b.position()) < TURN_ERROR);
        assert!(
            Vec4::AXES
                .iter()
                .all(|&axis| (a.rotation() * axis).distance(b.rotation() * axis) < TURN_ERROR)
        );
        assert!((a.spin() - b.spin()).length() <= TURN_ERROR * a.spin().length());
    }
    let (a, b) = (scene.view.camera_at(scene.time()), saved.view.camera_at(0.0));
    for screen in [[0.0, 0.0], [1.0, 1.0]] {
        let [a, b] = [a, b].map(|camera| camera.ray(screen, 1.0).at(scene.view.orbit.distance));
        assert!(
            a.distance(b) < TURN_ERROR * (a.length() + scene.view.orbit.distance),
            "{a} and {b}"
        );
    }
    assert!(
        scene.terrain().map(|terrain| &terrain.grid)
            == saved.terrain().map(|terrain| &terrain.grid)
    );
    saved
}

#[test]
fn every_built_in_scene_is_saved_as_it_stands() {
    for (name, _) in BUILT_IN {
        let mut scene = Scene::open(name.as_ref()).unwrap();
        scene.run_until(1.5);
        if let Some(terrain) = scene.terrain_mut() {
            let red = terrain.paint([255, 0, 0]);
            terrain.grid.remove([0; 3]).unwrap();
            terrain.grid.insert([3, 20, -2], red).unwrap();
            terrain.grid.move_view([8, 0, -4]);
        }
        assert_saves(&assert_saves(&scene));
    }
}

#[test]
fn a_saved_scene_goes_on_as_the_first_does() {
    let mut scene = read(
        "gravity = [0, -1, 0, 2]
        camera = { position = [1, 2, 3, 4], slice = [['xw', 90], ['yw', -30]], orthographic = true }
        [[object]]
        name = 'a'
        shape = { type = 'cube', size = [1, 2, 3] }
        rotation = [['xy', 90], ['yz', 180]]
        density = 3
        spin = { xz = 50 }
        linear_damping = 0.5",
    )
    .unwrap();
    scene.run_until(1.0);
    let mut saved = assert_saves(&scene);
    scene.run_until(2.0);
    saved.run_until(1.0);
    assert!(body(&scene, "a").position().distance(body(&saved, "a").position()) < 1e-5);
}

#[test]
fn a_saved_scene_needs_no_other_file_and_its_names_stay_text() {
    let text = r#"description = "\"\"\" '''\r\n[[object]]\u0000\\"
        [[object]]
        name = "\"\nmass = 1 # à\u007f"
        shape = { type = "polytope", file = "m \"o'dels/a.off" }"#;
    let scene = open(&[("a.toml", text.as_bytes()), ("m \"o'dels/a.off", SIMPLEX.as_bytes())]);
    assert_saves(&scene.unwrap());
    assert_saves(&open(&[("it's \"a\".off", SIMPLEX.as_bytes())]).unwrap());
}

#[test]
fn the_keys_of_a_saved_scene_are_read_for_ever() {
    let scene = read(include_str!("saved-1.toml")).unwrap();
    let terrain = scene.terrain().unwrap();
    let colors = [[0, 0, 0], [1, 0, 0], [1, 1, 0]]
        .map(|cell| terrain.grid.get(cell).map(|paint| paint.color));
    assert_eq!(colors, [None, Some([200, 184, 154, 255]), Some([255, 0, 0, 255])]);
    assert_eq!(terrain.grid.view().unwrap().min[0], 1);
    assert_eq!(scene.objects()[0].shape.structure().polytope().unwrap().cells().len(), 5);
}

#[test]
fn a_scene_that_would_not_open_is_not_saved() {
    let mut scene = Scene::default();
    scene.insert("made".into(), physics4::BodyBuilder::fixed(sdf4::HalfSpace::FLOOR)).unwrap();
    assert!(scene.to_toml().unwrap_err().to_string().contains("\"made\""));
    scene = read("").unwrap();
    scene.view.orbit.target.x = 2e9;
    assert!(scene.to_toml().unwrap_err().to_string().contains("would not open"));
}

#[test]
fn objects_are_read_alike_however_their_tables_are_laid_out() {
    let expected = read(
        "[[object]]\nshape = { type = 'sphere', radius = 1 }\n[[object]]\nshape.type = 'halfspace'\n[camera]\nfov = 9",
    );
    for text in [
        "object = [ # }\n{ shape = { type = 'sphere', radius = 1 } },\n{ shape.type = 'halfspace' }]\ncamera.fov = 9",
        "[[ 'object' ]] # a\n[object.shape]\ntype = 'sphere'\nradius = 1\n[camera]\nfov = 9\n[[object]]\nshape.type = 'halfspace'",
        "[[object]]\n[object.shape]\ntype = 'sphere'\nradius = 1\n[[object]]\n[camera]\nfov = 9\n[object.shape]\ntype = 'halfspace'",
        "\u{feff}[[\"\\u006fbject\"]]\nshape = { type = 'sphere', radius = 1 }\n[[object]]\nshape.type = 'halfspace'\n[camera]\nfov = 9",
        "[[object]]\nshape = { type = 'sphere', radius = 1 }\n[[object]]\n[\"\\u006fbject\".shape]\ntype = 'halfspace'\n[camera]\nfov = 9",
    ] {
        assert_eq!(
            read(text).unwrap().to_toml().unwrap(),
            expected.as_ref().unwrap().to_toml().unwrap(),
            "{text}"
        );
    }
}
