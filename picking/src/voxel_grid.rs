//! Queries over the `voxel` crate's grid.

use crate::{Bounds, Face, Sign, Solids};
use voxel::{Grid, Voxel, chunk_key};

/// Every voxel in the view box is solid, glass included. Empty space is skipped at every scale.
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

    #[inline(always)]
    fn empty_region(&self, cell: [i32; 3]) -> Option<Bounds<3>> {
        let key = chunk_key(cell);
        let Some(chunk) = self.chunk(key) else {
            return Some(Bounds::aligned(cell, self.empty_shift(key)));
        };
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
            .or_else(|| empty(chunk.masks4(child(4))[child(2)], 0))?;
        Some(Bounds::aligned(cell, level))
    }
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
