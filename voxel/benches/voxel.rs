//! Editing, meshing and building, at small and large sizes.

use std::hint::black_box;

use criterion::Criterion;
use voxel::{Bounds, ChangeTracker, Grid, Heightmap, Mesh, Mesher, Padded, chunk_bounds};

/// Hills in three materials, which repeat with every chunk, so that worlds differ in nothing but size.
fn hills([x, y, z]: [i32; 3]) -> Option<u8> {
    let ridge = |c: i32| (c & 63) * (64 - (c & 63)) / 32;
    match 16 + ridge(x) * ridge(z) / 24 - (y & 63) {
        ..0 => None,
        0 => Some(0),
        1..=3 => Some(1),
        _ => Some(2),
    }
}

fn world(size: [u32; 3]) -> Grid<u8> {
    Grid::from_fn(Bounds::from_min_size([0; 3], size), hills).unwrap()
}

/// The two should take the same time.
fn edit_to_mesh(criterion: &mut Criterion) {
    for (name, size) in [("64x64x64", [64; 3]), ("1024x128x1024", [1024, 128, 1024])] {
        let mut state = None;
        criterion.bench_function(&format!("edit_to_mesh/{name}"), |bencher| {
            let (grid, tracker) = state.get_or_insert_with(|| (world(size), ChangeTracker::new()));
            tracker.changes(grid);
            let (mut mesher, mut mesh, mut held) = (Mesher::greedy(), Mesh::new(), None);
            let cell = [size[0] as i32 / 128 * 64 + 32, 58, size[2] as i32 / 128 * 64 + 32];
            grid.insert(cell, 0).unwrap();
            bencher.iter(|| {
                held = grid.set(cell, held).unwrap();
                let stale = tracker.changes(grid);
                assert_eq!(stale.len(), 1);
                mesher.mesh_chunk(grid, stale[0], &mut mesh);
            });
        });
    }
}

fn meshing(criterion: &mut Criterion) {
    let grid = world([128, 64, 128]);
    let elements: Vec<_> = chunk_bounds([0; 3])
        .grow(1)
        .cells()
        .map(|cell| grid.get(cell).map_or(0, |n| n + 1))
        .collect();
    let padded = Padded::new([66; 3], &elements, |n: u8| n.checked_sub(1)).unwrap();
    let mut mesh = Mesh::new();
    for (name, mut mesher) in [
        ("greedy", Mesher::greedy()),
        ("greedy_occlusion", Mesher::greedy().with_occlusion()),
        ("per_face", Mesher::per_face()),
        ("per_face_occlusion", Mesher::per_face().with_occlusion()),
    ] {
        criterion.bench_function(&format!("mesh/{name}"), |b| {
            b.iter(|| mesher.mesh_chunk(&grid, [0; 3], &mut mesh))
        });
    }
    let mut mesher = Mesher::greedy();
    criterion.bench_function("mesh/padded", |b| b.iter(|| mesher.mesh_padded(&padded, &mut mesh)));
    criterion.bench_function("boxes/chunk", |b| b.iter(|| grid.boxes(chunk_bounds([0; 3]))));
}

fn access(criterion: &mut Criterion) {
    let mut grid = world([128, 64, 128]);
    let mut cells = (0..4096_u32)
        .map(|n| [7, 14, 21].map(|shift| (n.wrapping_mul(0x9e37_79b9) >> shift & 63) as i32))
        .cycle();
    let mut next = || black_box(cells.next().unwrap());
    criterion.bench_function("get", |b| b.iter(|| grid.get(next())));
    let mut held = None;
    criterion.bench_function("set", |b| b.iter(|| held = grid.set(next(), held).unwrap()));
    criterion.bench_function("from_fn/chunk", |b| b.iter(|| world([64; 3])));
}

fn maze(criterion: &mut Criterion) {
    let build = || Heightmap::maze(7, [1024, 1024]).unwrap().to_grid(|_| ());
    criterion.bench_function("maze/build_1024", |b| b.iter(build));
    criterion.bench_function("maze/move_view", |bencher| {
        let (mut grid, mut tracker, mut step) = (build(), ChangeTracker::new(), 1);
        let (mut mesher, mut mesh) = (Mesher::greedy().with_occlusion(), Mesh::new());
        grid.set_view(Some(Bounds::new([100, 0, 100], [227, 3, 227])));
        tracker.changes(&grid);
        bencher.iter(|| {
            step = -grid.move_view([step, 0, 0])[0];
            tracker
                .changes(&grid)
                .into_iter()
                .for_each(|key| mesher.mesh_chunk(&grid, key, &mut mesh));
        });
    });
}

/// Ten times the voxels should take ten times as long.
#[cfg(feature = "vox")]
fn files(criterion: &mut Criterion) {
    for chunks in [1, 10] {
        let grid = world([64 * chunks, 64, 64]);
        let write = || voxel::vox::write(&grid, |material| [material; 3]).unwrap();
        let bytes = write();
        criterion.bench_function(&format!("vox/write_{chunks}_chunks"), |b| b.iter(write));
        criterion.bench_function(&format!("vox/read_{chunks}_chunks"), |b| {
            b.iter(|| voxel::vox::read(&bytes).unwrap())
        });
    }
}

fn main() {
    let mut criterion = Criterion::default().sample_size(20).configure_from_args();
    edit_to_mesh(&mut criterion);
    meshing(&mut criterion);
    access(&mut criterion);
    maze(&mut criterion);
    #[cfg(feature = "vox")]
    files(&mut criterion);
    criterion.final_summary();
}
