//! Any text is either refused with its line, or gives a scene that can be looked at and stepped.
#![no_main]

use std::io;

use demo::{ReadError, Scene};
use libfuzzer_sys::fuzz_target;

fn open(text: &str) -> Result<Scene, ReadError> {
    Scene::open_with("a.toml".as_ref(), |path| match path.to_str() {
        Some("a.toml") => Ok(text.into()),
        Some("a.off") => Ok(include_bytes!("../seeds/off/simplex.off").into()),
        _ => Err(io::ErrorKind::NotFound.into()),
    })
}

fuzz_target!(|text: &str| {
    let text = text.trim_start_matches('\u{feff}').replace('\r', "");
    let saved_on_windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    match (open(&text), open(&saved_on_windows)) {
        (Ok(scene), Ok(same)) => assert_eq!(run(scene), run(same)),
        (Err(error), Err(_)) => {
            let line = error.line.expect("a scene file's fault has a line");
            assert!((1..=text.split('\n').count()).contains(&line), "{error}");
            assert!(!error.cause.is_empty() && !error.cause.contains('\n'), "{error}");
        }
        (plain, other) => {
            panic!("line endings changed the verdict: {:?}, {:?}", plain.err(), other.err())
        }
    }
});

/// Checks that the camera and the bodies are finite, also after some steps, and describes them.
fn run(mut scene: Scene) -> String {
    let ray = scene.view.camera(0.0).ray([0.0, 1.0], 16.0 / 9.0);
    assert!(ray.origin().is_finite() && (ray.direction().length() - 1.0).abs() < 1e-3, "{ray:?}");
    scene.step();
    scene.step();
    let bodies = scene.objects().iter().map(|object| {
        let body = scene.body(object);
        let spin = body.spin().to_array();
        assert!(body.position().is_finite() && body.velocity().is_finite(), "{body:?}");
        assert!(spin.iter().all(|rate| rate.is_finite()), "{body:?}");
        (&object.name, object.color, body.pose())
    });
    let voxels = scene.terrain().map(|terrain| (terrain.grid.len(), terrain.grid.shown_bounds()));
    format!("{:?}", (bodies.collect::<Vec<_>>(), voxels, scene.view, &scene.description))
}
