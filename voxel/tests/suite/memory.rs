//! Memory, as the allocator sees it.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use voxel::{Bounds, Grid, Mesh, Mesher, Padded, chunk_bounds};

struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

thread_local! {
    /// The bytes that this thread has allocated, and those that it has freed.
    static BYTES: Cell<[usize; 2]> = const { Cell::new([0; 2]) };
}

// SAFETY: every call goes on to `System` unchanged.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        BYTES.with(|bytes| bytes.update(|[taken, freed]| [taken + layout.size(), freed]));
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        BYTES.with(|bytes| bytes.update(|[taken, freed]| [taken, freed + layout.size()]));
        unsafe { System.dealloc(pointer, layout) }
    }
}

/// What `work` returns, the bytes that it allocated, and those of them that it kept.
pub(crate) fn measure<T>(work: impl FnOnce() -> T) -> (T, usize, usize) {
    let [taken, freed] = BYTES.get();
    let result = work();
    let [taken, freed] = [BYTES.get()[0] - taken, BYTES.get()[1] - freed];
    (result, taken, taken.saturating_sub(freed))
}

#[test]
fn terrain_of_256_cubed_takes_under_8_mb() {
    let wave = |c: i32, period: f32| (c as f32 / period).sin();
    let heights: Vec<_> = (0..256 * 256)
        .map(|n| (128.0 + 100.0 * wave(n % 256, 19.0) * wave(n / 256, 27.0)) as i32)
        .collect();
    // Eight slanting strata, so that no layer of a chunk is uniform.
    let terrain = |[x, y, z]: [i32; 3]| {
        (y <= heights[(256 * z + x) as usize]).then_some(((y + x / 9 + z / 5) % 8) as u8)
    };
    let (grid, _, kept) =
        measure(|| Grid::from_fn(Bounds::new([0; 3], [255; 3]), terrain).unwrap());
    assert!(grid.len() > 8_000_000 && kept < 8_000_000, "{kept} bytes");
    assert!(kept.abs_diff(grid.memory()) < kept / 5, "{kept} bytes, said to be {}", grid.memory());
}

#[test]
fn two_distant_voxels_take_two_small_chunks() {
    let (grid, _, kept) =
        measure(|| Grid::from_voxels([([0; 3], 1_u8), ([1_000_000; 3], 2)]).unwrap());
    assert!(grid.chunk_count() == 2 && kept < 10_000, "{kept} bytes");
}

#[test]
fn uniform_chunks_take_almost_nothing_and_empty_ones_nothing() {
    let (mut grid, _, kept) = measure(|| {
        let mut grid = Grid::new();
        grid.fill(Bounds::new([0; 3], [1023; 3]), Some(1_u8)).unwrap();
        grid
    });
    assert!(grid.chunk_count() == 4096 && kept < 4096 * 1600, "{kept} bytes");

    // However it came to be uniform.
    let uniform = grid.memory();
    grid.fill_with(chunk_bounds([1; 3]), |[x, y, z]| (x != y).then_some((x / 20 + z) as u8))
        .unwrap();
    assert!(grid.memory() > uniform + 100_000);
    grid.fill_with(chunk_bounds([1; 3]), |_| Some(7)).unwrap();
    assert_eq!(grid.memory(), uniform);

    grid.fill(Bounds::LIMIT, None).unwrap();
    assert_eq!((grid.memory(), grid.chunk_count()), (0, 0));
    let (_, _, kept) = measure(|| grid.clone());
    assert!(kept < 1000, "{kept} bytes");
}

#[test]
fn meshing_again_allocates_nothing() {
    let elements: Vec<u8> = (0..34 * 34 * 34).map(|n: u32| (n * n / 7 % 5) as u8).collect();
    let color = |element: u8| (element != 0).then_some([element, 0, 0, 251 + element]);
    let grid = Grid::from_dense(Bounds::new([0; 3], [33; 3]), &elements, color).unwrap();
    let padded = Padded::new([34; 3], &elements, color).unwrap();
    let (mut mesher, mut mesh) = (Mesher::greedy().with_occlusion(), Mesh::new());
    let mut both = || {
        mesher.mesh_chunk(&grid, [0; 3], &mut mesh);
        mesher.mesh_padded(&padded, &mut mesh);
    };
    assert!(measure(&mut both).1 > 0);
    assert_eq!(measure(&mut both).1, 0);
}
