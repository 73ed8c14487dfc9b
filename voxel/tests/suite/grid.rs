//! Edits, the view box, and what they make stale.

use glam::IVec3;
use voxel::{
    Bounds, ChangeTracker, Chunk, Face, FaceMask, Grid, GridError, Heightmap, Mesh, Mesher,
    chunk_bounds, chunk_key,
};

fn caught_up<T: voxel::Voxel>(grid: &Grid<T>) -> ChangeTracker {
    let mut tracker = ChangeTracker::new();
    assert_eq!(tracker.changes(grid).len(), grid.chunk_count());
    tracker
}

#[test]
fn a_face_comes_back_across_a_chunk_border() {
    for face in Face::ALL {
        let cell = [if face.is_positive() { -1 } else { 0 }; 3];
        let neighbor = face.neighbor(cell);
        let mut grid = Grid::from_voxels([(cell, ()), (neighbor, ())]).unwrap();
        assert_eq!((grid.chunk_count(), grid.faces(cell)), (2, !FaceMask::from(face)));
        let mut tracker = caught_up(&grid);
        grid.remove(neighbor);
        assert_eq!(grid.faces(cell), FaceMask::ALL);
        assert!(tracker.changes(&grid).contains(&chunk_key(cell)));
    }
}

#[test]
fn faces_are_listed_around_every_cave_of_a_beam_through_many_chunks() {
    let beam = Bounds::new([-70, -4, -4], [200, 3, 3]);
    let grid =
        Grid::from_fn(beam, |[x, y, z]| ((x + 7 * y + 17 * z) % 53 != 0).then_some(())).unwrap();
    let each = grid.iter().map(|(cell, ())| (cell, (), grid.faces(cell)));
    assert!(grid.visible_faces().eq(each.filter(|(.., faces)| !faces.is_empty())));
}

#[test]
fn edits_return_what_they_replace() {
    let (mut grid, cell) = (Grid::new(), IVec3::new(-1, -64, -65));
    assert_eq!(
        [grid.insert(cell, 0_u8), grid.insert(cell, 2), grid.set(cell, None)],
        [Ok(None), Ok(Some(0)), Ok(Some(2))]
    );
    assert_eq!((grid.remove(cell), grid.is_empty(), grid.bounds()), (None, true, None));
}

#[test]
fn refused_edits_change_nothing() {
    let Bounds { min, max } = Bounds::LIMIT;
    let mut grid = Grid::from_voxels([(min, 1_u8), (max, 2)]).unwrap();
    let (before, past) = (grid.clone(), Face::Top.neighbor(max));
    assert_eq!(grid.insert(past, 3), Err(GridError::Range(past)));
    assert_eq!(Grid::from_voxels([(max, ()), (past, ())]), Err(GridError::Range(past)));
    assert_eq!(grid.fill(Bounds::new(max, past), Some(3)), Err(GridError::Range(past)));
    assert_eq!(grid.fill_with(Bounds::new(max, past), |_| None), Err(GridError::Range(past)));
    assert_eq!(grid.fill(Bounds::LIMIT, Some(3)), Err(GridError::FillSize(Bounds::LIMIT)));
    assert_eq!(
        (grid.get([i32::MIN; 3]), grid.remove([i32::MAX; 3]), grid.faces([i32::MAX; 3])),
        (None, None, FaceMask::NONE)
    );
    assert_eq!(grid, before);
    assert_eq!(
        GridError::Range(past).to_string(),
        "the voxel at [16777216, 16777217, 16777216] is past the limit of ±16777216 on each axis"
    );
    assert_eq!(
        Grid::from_dense(Bounds::new([0; 3], [1; 3]), &[0_u8; 7], Some),
        Err(GridError::Length { expected: 8, found: 7 })
    );

    grid.fill(Bounds::new([i32::MIN; 3], [i32::MAX; 3]), None).unwrap();
    assert_eq!(grid, Grid::new());
    assert_ne!(grid, before);
}

#[test]
fn an_edit_inside_a_chunk_makes_only_that_chunk_stale() {
    let mut grid = Grid::new();
    grid.fill(Bounds::new([-64; 3], [127; 3]), Some(1_u8)).unwrap();
    let mut tracker = caught_up(&grid);
    grid.fill(chunk_bounds([0; 3]), Some(1)).unwrap();
    assert!(tracker.changes(&grid).is_empty());
    for (cell, stale) in [([1, 62, 30], 1), ([0, 62, 30], 2), ([0, 63, 30], 4), ([63, 63, 0], 8)] {
        grid.remove(cell);
        assert_eq!(tracker.changes(&grid).len(), stale, "{cell:?}");
    }
    grid.fill(chunk_bounds([0; 3]), Some(2)).unwrap();
    assert_eq!((tracker.changes(&grid).len(), grid.len()), (27, 192 * 192 * 192));
}

#[test]
fn a_reader_far_behind_still_learns_exactly_what_changed() {
    let mut grid = Grid::from_voxels((0..4).map(|n| ([100 * n, 5, 5], 0_u32))).unwrap();
    let mut tracker = caught_up(&grid);
    grid.remove([0, 5, 5]);
    for n in 0..5000 {
        grid.insert([200 + n as i32 % 2 * 100, 5, 5], n).unwrap();
    }
    assert_eq!(tracker.changes(&grid), [[0, 0, 0], [3, 0, 0], [4, 0, 0]]);
}

#[test]
fn a_reader_can_move_between_clones_that_have_diverged() {
    let mut first = Grid::from_voxels([([5, 5, 5], 'a'), ([500, 5, 5], 'a')]).unwrap();
    let mut second = first.clone();
    first.insert([5, 5, 5], 'b').unwrap();
    second.insert([5, 5, 5], 'c').unwrap();
    assert_eq!(caught_up(&first).changes(&second), [[0, 0, 0]]);
}

#[test]
fn moving_the_view_box_makes_stale_only_the_chunks_along_the_edges_that_move() {
    let mut grid = Grid::new();
    grid.fill(Bounds::new([0, 0, 0], [1023, 3, 1023]), Some(())).unwrap();
    grid.set_view(Some(Bounds::new([100, 0, 100], [350, 3, 350])));
    let mut tracker = caught_up(&grid);
    assert_eq!(grid.move_view([4, 0, 0]), [4, 0, 0]);
    let edges: Vec<_> = [1, 5].into_iter().flat_map(|x| (1..=5).map(move |z| [x, 0, z])).collect();
    assert_eq!(tracker.changes(&grid), edges);

    // It takes in only air.
    grid.set_view(Some(Bounds::new([104, -9, 100], [354, 99, 350])));
    assert!(tracker.changes(&grid).is_empty());
}

#[test]
fn a_view_box_crosses_a_large_maze_without_meshing_what_stays_in_it() {
    let mut grid = Heightmap::maze(7, [1024, 1024]).unwrap().to_grid(|_| ());
    assert!(grid.chunk_count() == 256 && grid.memory() < 4_000_000, "{} bytes", grid.memory());
    grid.set_view(Some(Bounds::new([3, 0, 3], [200, 3, 200])));
    let (mut tracker, mut mesher) = (caught_up(&grid), Mesher::greedy().with_occlusion());
    let mut mesh = |grid: &Grid<()>, key| {
        let mut mesh = Mesh::new();
        mesher.mesh_chunk(grid, key, &mut mesh);
        mesh
    };
    for step in [[8, 0, 0], [0, 0, 8], [70, 0, -1], [-8, 0, 500]] {
        let before = grid.clone();
        assert_eq!(grid.move_view(step), step);
        let mut changed: Vec<_> = grid.chunks().map(Chunk::key).collect();
        changed.retain(|&key| mesh(&before, key) != mesh(&grid, key));
        changed.sort_unstable();
        assert_eq!(tracker.changes(&grid), changed, "{step:?}");
    }
}

#[test]
fn the_view_box_stays_within_the_terrain() {
    let mut grid = Grid::from_fn(Bounds::new([-10, 0, -10], [9, 3, 9]), |_| Some(())).unwrap();
    assert_eq!(grid.move_view([1, 0, 0]), [0; 3]);
    grid.set_view(Some(Bounds::new([0, -50, -12], [4, 50, -8])));
    assert_eq!(grid.shown_bounds(), Some(Bounds::new([0, 0, -10], [4, 3, -8])));
    // In y it is larger than the terrain, and in z it juts out already.
    assert_eq!(grid.move_view([i32::MIN, 7, -1]), [-10, 0, 0]);
    assert_eq!(grid.move_view([i32::MAX, -7, 1]), [15, 0, 1]);
    assert_eq!(grid.view(), Some(Bounds::new([5, -50, -11], [9, 50, -7])));
    assert_eq!([grid.shown([4, 0, -9]), grid.get([4, 0, -9])], [None, Some(())]);
}

#[test]
fn plain_shapes_take_the_fewest_boxes() {
    let mut grid = Grid::new();
    let house = Bounds::new([-70, -3, -70], [70, 70, 70]);
    grid.fill(house, Some(())).unwrap();
    assert_eq!(grid.boxes(Bounds::LIMIT), [house]);
    grid.fill(house.grow(-1), None).unwrap();
    assert_eq!(grid.boxes(Bounds::LIMIT).len(), 6);
}
