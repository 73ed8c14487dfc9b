//! Bodies among voxels, and voxels saved as `.vox`.

use demo::Scene;
use voxel::Bounds;

use crate::{body, open, read};

/// A ball at x = 0.5 on a floor of voxels, whose top is at y = 0.25. Every third voxel hangs lower, so that the
/// floor takes many boxes, and it runs through several chunks.
fn ball_on_voxels(keys: &str) -> Scene {
    let cells = Bounds::new([0, -1, -2], [199, 0, 1])
        .cells()
        .filter(|[x, y, z]| *y == 0 || (x + z) % 3 == 0);
    let text = format!(
        "[[object]]
        name = 'ball'
        shape = {{ type = 'hypersphere', radius = 0.2 }}
        position = [0.5, 0.45, 0, 7]
        mass = 1
        {keys}
        [voxels]
        size = 0.25
        cells = {:?}",
        cells.collect::<Vec<_>>()
    );
    read(&text).unwrap()
}

#[test]
fn a_ball_rolls_over_the_seams_without_a_bump() {
    let mut scene = ball_on_voxels("velocity = [4, 0, 0]");
    scene.run_until(1.0);
    while scene.time() < 14.0 {
        scene.step();
        let (position, velocity) =
            (body(&scene, "ball").position(), body(&scene, "ball").velocity());
        assert!((position.y - 0.45).abs() < 2e-3 && position.z.abs() < 0.01, "at {position}");
        assert!(
            velocity.y.abs() < 0.02 && (velocity.x - 3.0).abs() < 0.05,
            "{velocity} at {position}"
        );
    }
}

#[test]
fn a_sleeping_ball_falls_through_a_hole_dug_under_it() {
    let mut scene = ball_on_voxels("");
    scene.run_until(2.0);
    assert!(body(&scene, "ball").is_asleep() && scene.is_still());
    scene.terrain_mut().unwrap().grid.fill(Bounds::new([1, -1, -1], [2, 0, 0]), None).unwrap();
    assert!(!scene.is_still());
    scene.run_until(3.0);
    assert!(body(&scene, "ball").position().y < -3.0);
}

#[test]
fn a_fast_ball_stops_at_a_wall_in_a_chunk_that_it_has_never_been_near() {
    let mut scene = read(
        "gravity = [0, 0, 0]
        voxels.cells = [[500, 0, 0]]
        [[object]]
        shape = { type = 'hypersphere', radius = 0.1 }
        position = [0, 0.5, 0.5]
        velocity = [200, 0, 0]
        mass = 1",
    )
    .unwrap();
    scene.run_until(3.0);
    assert!((body(&scene, "object 1").position().x - 499.9).abs() < 0.5);
}

#[test]
fn an_exported_maze_opens_with_every_voxel_in_place() {
    let maze = Scene::open("maze".as_ref()).unwrap();
    let maze = maze.terrain().unwrap();
    let scene = open(&[("maze.VOX", &maze.to_vox().unwrap())]).unwrap();
    let grid = &scene.terrain().unwrap().grid;
    assert_eq!(grid.len(), maze.grid.len());
    assert!(grid.iter().all(|(cell, color)| {
        maze.grid.get(cell).map(|voxel| maze.tinted_color(voxel, voxel::Face::Top, cell[1]))
            == Some(color)
    }));
    assert_eq!(body(&scene, "floor").position().y, 0.0);
}
