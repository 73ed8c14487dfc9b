//! Makes a scene of a model file: framed, and on a floor.

use std::path::Path;

use physics4::BodyBuilder;
use sdf4::{Aabb, Bivector, HalfSpace, Polytope, Vec4};
use voxel::Grid;

use super::{ReadError, camera};
use crate::{Color, Scene, Terrain, View};

/// Radians a second in each plane. No two are in step, so the slices do not repeat.
const TURN: Bivector = Bivector::from_array([0.0, 0.11, 0.31, 0.0, 0.13, 0.19]);
/// With more edges than this, they would hide the slice.
const MOST_EDGES: usize = 100;

pub(super) fn show_voxels(path: &Path, grid: Grid<Color>) -> Result<Scene, ReadError> {
    let mut scene = Scene::default();
    scene.description = match grid.len() {
        0 => "This file has no visible voxels.".to_owned(),
        count => {
            format!("{count} voxels. Click to dig, right-click to build, drag to look around.")
        }
    };
    scene.terrain = Some(Terrain { grid, ..Terrain::default() });
    let contents =
        camera::contents(&scene).unwrap_or(Aabb { min: Vec4::ZERO, max: Vec4::splat(8.0) });
    stage(path, scene, contents)
}

/// The polytope is centered on its centroid and brought to a radius of 1, whatever its size in the file.
pub(super) fn show_polytope(path: &Path, polytope: &Polytope) -> Result<Scene, ReadError> {
    let center = polytope.moments().centroid;
    let radius =
        polytope.vertices().iter().map(|vertex| vertex.distance(center)).fold(0.0, f32::max);
    let vertices = polytope.vertices().iter().map(|&vertex| (vertex - center) / radius);
    let cells = polytope.cells().iter().map(|cell| cell.vertices.clone());
    let shape = Polytope::new(vertices, cells).map_err(|error| ReadError::new(path, error))?;

    let mut scene = Scene::default();
    scene.description = format!(
        "A 4D polytope of {} cells, turning through the slice. Each face that you see is cut from one cell.",
        polytope.cells().len()
    );
    let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
    let object = scene
        .insert(name, BodyBuilder::kinematic(shape).position(Vec4::Y).spin(TURN))
        .map_err(|error| ReadError::new(path, error))?;
    object.tint_cells = true;
    object.edges = polytope.edges().len() <= MOST_EDGES;
    stage(
        path,
        scene,
        Aabb { min: Vec4::new(-0.8, 0.0, -0.8, 0.0), max: Vec4::new(0.8, 2.0, 0.8, 0.0) },
    )
}

fn stage(path: &Path, mut scene: Scene, contents: Aabb) -> Result<Scene, ReadError> {
    let floor = BodyBuilder::fixed(HalfSpace::FLOOR).position(Vec4::Y * contents.min.y);
    scene.insert("floor".to_owned(), floor).map_err(|error| ReadError::new(path, error))?;
    let mut view = View { fov: 35f32.to_radians(), ..View::default() };
    (view.orbit.target, view.orbit.yaw, view.orbit.pitch) =
        (contents.center().with_w(0.0), 0.6, 0.42);
    scene.view = view.fit(contents);
    Ok(scene)
}
