//! Scene files and their simulation, through the library.

mod built_in;
mod joints;
mod reading;
mod refusing;
mod saving;
mod voxels;
mod voxels4;
mod walking;

use std::io;
use std::path::Path;

use demo::{ReadError, Scene};
use physics4::Body;

/// Opens the first of `files`, each a path and its contents.
fn open(files: &[(&str, &[u8])]) -> Result<Scene, ReadError> {
    Scene::open_with(files[0].0.as_ref(), |path| {
        let file = files.iter().find(|(name, _)| Path::new(name) == path);
        file.map(|(_, contents)| contents.to_vec()).ok_or(io::ErrorKind::NotFound.into())
    })
}

fn read(text: &str) -> Result<Scene, ReadError> {
    open(&[("scene.toml", text.as_bytes())])
}

fn body<'a>(scene: &'a Scene, name: &str) -> &'a Body {
    scene.body(scene.objects().iter().find(|object| object.name == name).expect(name))
}

/// A 5-cell with a right-angled corner at the origin, and a hypervolume of 1/24.
const SIMPLEX: &str = include_str!("../support/simplex.off");
