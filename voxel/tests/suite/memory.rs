//! Memory, as the allocator sees it.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use voxel::{Bounds, ChangeTracker, Chunk, Grid, Mesh, Mesher, Padded, Voxel, chunk_bounds};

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

/// The bytes that a grid keeps, which `Grid::memory` must come close to.
fn kept<T: Voxel>(build: impl FnOnce() -> Grid<T>) -> usize {
    let (grid, _, kept) = measure(build);
    assert!(
        grid.memory() <= kept && kept < grid.memory() * 5 / 4 + 3000,
        "{kept}, said to be {}",
        grid.memory()
    );
    kept
}

fn scramble([x, y, z]: [i32; 3]) -> u32 {
    let n = ((x + 64 * y + 4096 * z) as u32).wrapping_mul(0x9e37_79b9);
    (n ^ n >> 15).wrapping_mul(0x85eb_ca6b) >> 8
}

/// A chunk's own records: its masks, 64 layers and the grid's tables.
const RECORDS: usize = 8000;
const CELLS: usize = 64 * 64 * 64;

#[test]
fn a_chunk_takes_its_formula_and_its_values_and_never_much_more_than_an_array() {
    for values in [1_u32, 2, 3, 16, 200, 5000, 30_000, 1 << 24] {
        let color = |cell| {
            Some(scramble(cell) % values)
                .filter(|_| cell != [9; 3])
                .map(|n| [n as u8, (n >> 8) as u8, (n >> 16) as u8])
        };
        let bytes = kept(|| Grid::from_fn(chunk_bounds([0; 3]), color).unwrap());
        // A bit for being solid. A value takes its three bytes and six more, and lists grow by an eighth.
        let formula = CELLS * (1 + values.next_power_of_two().ilog2() as usize) / 8
            + values as usize * 9 * 9 / 8;
        assert!(
            bytes <= formula.min(CELLS * 25 / 8) + RECORDS,
            "{bytes} bytes for {values} values"
        );
    }
}

#[test]
fn a_palette_gives_back_the_planes_of_values_that_are_gone() {
    let two = |cell| Some(scramble(cell) % 2 * 255);
    let fresh = kept(|| Grid::from_fn(chunk_bounds([0; 3]), two).unwrap());
    for count in [256, 1 << 24] {
        let many =
            || Grid::from_fn(chunk_bounds([0; 3]), |cell| Some(scramble(cell) % count)).unwrap();
        let at_once = kept(|| {
            let mut grid = many();
            grid.fill_with(chunk_bounds([0; 3]), two).unwrap();
            grid
        });
        let one_by_one = kept(|| {
            let mut grid = many();
            chunk_bounds([0; 3]).cells().for_each(|cell| _ = grid.set(cell, two(cell)));
            grid
        });
        // A layer that was changed cell by cell may keep its plane of solids.
        assert!(
            at_once <= fresh + 200 && one_by_one <= fresh + CELLS / 8,
            "{at_once} and {one_by_one} for {fresh}"
        );
    }
}

#[test]
fn small_pieces_and_scattered_voxels_take_little() {
    let piece = Bounds::new([20; 3], [27; 3]);
    // 64 rows of nine planes, and 255 values.
    assert!(
        kept(|| Grid::from_fn(piece, |cell| Some(scramble(cell) as u8)).unwrap())
            < 64 * 9 * 8 + 255 * 8 + 4000
    );
    let scattered =
        (0..64 * 80).map(|n| ([n / 64 * 64 + n * 7 % 64, n % 64, n * 23 % 64], n as u8));
    assert!(kept(|| Grid::from_voxels(scattered).unwrap()) < 80 * RECORDS);
}

#[test]
fn handing_over_and_sharing_a_chunk_copies_no_cell() {
    let noise = |cell| Some(scramble(cell) as u8);
    let chunks =
        Bounds::new([-1; 3], [1; 3]).cells().map(|key| Chunk::from_fn(key, noise).unwrap());
    let (chunks, mut grid): (Vec<_>, _) = (chunks.collect(), Grid::new());
    let one = chunks[0].memory();
    let (_, allocated, _) = measure(|| {
        chunks.into_iter().for_each(|chunk| _ = grid.insert_chunk(chunk));
        (grid.snapshot([0; 3]), grid.take_chunk([0; 3]))
    });
    assert!(allocated < one / 2, "{allocated} bytes for 27 chunks of {one}");
}

#[test]
fn the_stale_chunks_are_listed_without_visiting_the_rest() {
    let mut grid = Grid::new();
    grid.fill(Bounds::new([0; 3], [2047, 511, 2047]), Some(1_u8)).unwrap();
    let mut tracker = ChangeTracker::new();
    tracker.changes(&grid);
    // Cell by cell, on the corner of eight chunks.
    Bounds::new([57; 3], [70; 3]).cells().for_each(|cell| _ = grid.remove(cell));
    let (stale, allocated, _) = measure(|| tracker.changes(&grid));
    assert!(stale.len() == 8 && allocated < 1000, "{allocated} bytes");

    // The sides that move are as large, around ten times the chunks.
    let [narrow, wide] = [1800, 8].map(|left| {
        let mut grid = grid.clone();
        grid.set_view(Some(Bounds::new([left, 0, 0], [2000, 511, 2047])));
        measure(|| grid.move_view([1, 0, 0])).1
    });
    assert!(wide < 2 * narrow, "{narrow} and {wide} bytes");
}
