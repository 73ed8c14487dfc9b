//! Makes a scene of a model file: framed, and on a floor.

use std::path::Path;

use physics4::BodyBuilder;
use sdf4::{Aabb, Bivector, HalfSpace, Vec4};
use toml_writer::ToTomlValue;

use super::camera;
use super::error::ReadError;
use super::files::{self, Lists};
use crate::{Scene, Terrain, View};

/// Radians a second in each plane. No two are in step, so the slices do not repeat.
const TURN: Bivector = Bivector::from_array([0.0, 0.11, 0.31, 0.0, 0.13, 0.19]);
/// With more edges than this, they would hide the slice.
const MOST_EDGES: usize = 100;

pub(super) fn show_voxels(path: &Path, bytes: Vec<u8>) -> Result<Scene, ReadError> {
    let terrain = Terrain::from_vox(&bytes).map_err(|error| ReadError::new(path, error))?;
    let mut scene = Scene::default();
    scene.description = match terrain.grid.len() {
        0 => "This file has no visible voxels.".to_owned(),
        count => {
            format!("{count} voxels. Click to dig, right-click to build, drag to look around.")
        }
    };
    scene.terrain = Some(terrain);
    scene.voxel_recipe = format!("file = {}\n", hold(&mut scene, path, bytes)).into();
    let contents =
        camera::contents(&scene).unwrap_or(Aabb { min: Vec4::ZERO, max: Vec4::splat(8.0) });
    stage(path, scene, contents)
}

/// The polytope is centered on its centroid and brought to a radius of 1, whatever its size in the file.
pub(super) fn show_polytope(path: &Path, bytes: &[u8]) -> Result<Scene, ReadError> {
    let mut lists = Lists::of_off(path, bytes)?;
    let center = lists.moments.centroid;
    let radius = lists.vertices.iter().map(|vertex| vertex.distance(center)).fold(0.0, f32::max);
    lists.vertices.iter_mut().for_each(|vertex| *vertex = (*vertex - center) / radius);
    let text = lists.to_off();
    let shape = files::off(path, text.as_bytes())?;

    let mut scene = Scene::default();
    scene.description = format!(
        "A 4D polytope of {} cells, turning through the slice. Each face that you see is cut from one cell.",
        lists.cells.len()
    );
    let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
    let file = hold(&mut scene, path, text.into());
    let object = scene
        .insert(name, BodyBuilder::kinematic(shape).position(Vec4::Y).spin(TURN))
        .map_err(|error| ReadError::new(path, error))?;
    object.recipe = Some(format!("shape = {{ type = \"polytope\", file = {file} }}\n").into());
    object.tint_cells = true;
    object.edges = lists.edges <= MOST_EDGES;
    stage(
        path,
        scene,
        Aabb { min: Vec4::new(-0.8, 0.0, -0.8, 0.0), max: Vec4::new(0.8, 2.0, 0.8, 0.0) },
    )
}

/// Keeps a file's contents with the scene, and returns its name as TOML.
fn hold(scene: &mut Scene, path: &Path, contents: Vec<u8>) -> String {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    scene.files.insert(name.to_string(), contents.into());
    name.to_toml_value()
}

fn stage(path: &Path, mut scene: Scene, contents: Aabb) -> Result<Scene, ReadError> {
    let floor = BodyBuilder::fixed(HalfSpace::FLOOR).position(Vec4::Y * contents.min.y);
    let floor =
        scene.insert("floor".to_owned(), floor).map_err(|error| ReadError::new(path, error))?;
    floor.recipe = Some("shape = { type = \"halfspace\" }\n".into());
    let mut view = View { fov: 35f32.to_radians(), ..View::default() };
    (view.orbit.target, view.orbit.yaw, view.orbit.pitch) =
        (contents.center().with_w(0.0), 0.6, 0.42);
    scene.view = view.fit(contents);
    Ok(scene)
}
