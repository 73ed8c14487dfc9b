//! What each crate does with an allocator but without `std`.

use core::alloc::{GlobalAlloc, Layout};

use voxel::{Bounds, Grid, Mesh, Mesher};

unsafe extern "C" {
    fn aligned_alloc(align: usize, size: usize) -> *mut u8;
    fn free(pointer: *mut u8);
}

struct CAllocator;

// SAFETY: `aligned_alloc` returns null or a block of the size and alignment asked for, and `free` takes it back.
unsafe impl GlobalAlloc for CAllocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        let align = layout.align().max(size_of::<usize>());
        unsafe { aligned_alloc(align, layout.size().next_multiple_of(align)) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, _: Layout) {
        unsafe { free(pointer) }
    }
}

#[global_allocator]
static ALLOCATOR: CAllocator = CAllocator;

pub fn meshes_and_picks_a_grid() -> Option<bool> {
    let mut grid = Grid::new();
    grid.fill(Bounds::new([0; 3], [9; 3]), Some(1_u8)).ok()?;
    let mut mesh = Mesh::default();
    Mesher::greedy().mesh_chunk(&grid, [0; 3], &mut mesh);
    let ray = picking::Ray::new([4.5, 20.0, 4.5], [0.0, -1.0, 0.0]).ok()?;
    Some(mesh.quads().len() == 6 && picking::Layout::UNIT.pick(ray, &grid)?.cell == [4, 9, 4])
}
