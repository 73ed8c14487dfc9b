//! Queries over the `voxel` crate's grid.

use crate::{Bounds, Face, Sign, Solids};
use core::array::from_fn;
use core::hint::select_unpredictable;
use voxel::{Grid, Voxel, chunk_key};

/// Every voxel is solid, glass included. Empty space is skipped at every scale.
///
/// Rays meet only what is in the view box, unless the grid is wrapped in [`Whole`](crate::Whole). Moving boxes meet all.
///
/// ```
/// use picking::{Layout, Ray};
///
/// let mut grid = voxel::Grid::new();
/// grid.insert([0, 0, 0], 1_u8)?;
/// grid.insert([1_000_000, 0, 0], 2)?;
/// let hit = Layout::UNIT.pick(Ray::new([1.5, 0.5, 0.5], [1.0, 0.0, 0.0])?, &grid).unwrap();
/// assert_eq!((hit.cell, hit.value), ([1_000_000, 0, 0], 2));
/// assert_eq!(hit.face().map(voxel::Face::from), Some(voxel::Face::Left));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
impl<T: Voxel> Solids<3> for Grid<T> {
    type Value = T;

    #[inline]
    fn get(&self, cell: [i32; 3]) -> Option<T> {
        self.shown(cell)
    }

    #[inline]
    fn bounds(&self) -> Option<Bounds<3>> {
        Some(self.shown_bounds().map_or(Bounds::EMPTY, Bounds::from))
    }

    #[inline]
    fn obstacle(&self, cell: [i32; 3]) -> Option<T> {
        Grid::get(self, cell)
    }

    #[inline]
    fn obstacle_bounds(&self) -> Option<Bounds<3>> {
        Some(Grid::bounds(self).map_or(Bounds::EMPTY, Bounds::from))
    }

    #[inline]
    fn empty_region(&self, cell: [i32; 3]) -> Option<Bounds<3>> {
        self.empty_along(cell, &|_| false)
    }

    #[inline(always)]
    fn empty_along(&self, cell: [i32; 3], misses: &dyn Fn(Bounds<3>) -> bool) -> Option<Bounds<3>> {
        let Some(chunk) = self.chunk(chunk_key(cell)) else {
            let [x, y, z] = cell;
            let is_alone = self.region_mask(1, [x >> 8, y >> 8, z >> 8]) == 0;
            return Some(if is_alone { void(self, cell) } else { Bounds::aligned(cell, 6) });
        };
        // Beside the box of a chunk's solids, all of the chunk on that side is empty.
        let (solid, mut slab) = (chunk.bounds(), Bounds::aligned(cell, 6));
        let gaps: [i32; 3] = from_fn(|i| (solid.min[i] - cell[i]).max(cell[i] - solid.max[i]));
        let widest = gaps[0].max(gaps[1]).max(gaps[2]);
        if widest > 0 {
            if misses(solid.into()) {
                return Some(slab);
            }
            for i in 0..3 {
                let (cut, below) = (gaps[i] == widest, cell[i] < solid.min[i]);
                slab.max[i] = select_unpredictable(cut & below, solid.min[i] - 1, slab.max[i]);
                slab.min[i] = select_unpredictable(cut & !below, solid.max[i] + 1, slab.min[i]);
            }
            return Some(slab);
        }
        let [x, y, z] = cell;
        let child = |level: u32| {
            ((x >> level & 3) | (y >> level & 3) << 2 | (z >> level & 3) << 4) as usize
        };
        // If a child is empty, the side of its cube, or of the 2³ children round it if they all are, as a power of two.
        let empty = |mask: u64, level: u32| {
            let octant = mask >> (child(level) & 0b10_10_10) & 0x0033_0033;
            (mask >> child(level) & 1 == 0).then_some(level + u32::from(octant == 0))
        };
        let level = empty(chunk.mask64(), 4)
            .or_else(|| empty(chunk.mask16(child(4)), 2))
            .or_else(|| (!chunk.is_solid(cell)).then_some(0))?;
        Some(Bounds::aligned(cell, level))
    }
}

/// The largest empty region around a cell that is in no chunk.
#[cold]
fn void<T: Voxel>(grid: &Grid<T>, cell: [i32; 3]) -> Bounds<3> {
    Bounds::aligned(cell, grid.empty_shift(chunk_key(cell)))
}

impl From<voxel::Bounds> for Bounds<3> {
    #[inline]
    fn from(voxel::Bounds { min, max }: voxel::Bounds) -> Self {
        Self { min, max }
    }
}

impl From<Bounds<3>> for voxel::Bounds {
    #[inline]
    fn from(Bounds { min, max }: Bounds<3>) -> Self {
        Self { min, max }
    }
}

impl From<voxel::Face> for Face<3> {
    #[inline]
    fn from(face: voxel::Face) -> Self {
        Self::on(face.axis(), if face.is_positive() { Sign::Plus } else { Sign::Minus })
    }
}

impl From<Face<3>> for voxel::Face {
    #[inline]
    fn from(face: Face<3>) -> Self {
        Self::ALL[2 * face.axis() + usize::from(face.sign() == Sign::Plus)]
    }
}
