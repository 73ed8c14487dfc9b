//! One chunk's solids as boxes in a tree.

use alloc::vec::Vec;
use core::array::from_fn;
use sdf4::{Aabb, Bvh, Cube, Extent, Mat4, Moments, Part, Pose, Vec4};
use voxel::Bounds;

/// Part numbers repeat after 2 to the power of this many cells along each axis.
pub(super) const NUMBER_BITS: u32 = 10;

/// Where cells are in a shape's frame.
#[derive(Clone, Copy, Debug)]
pub(super) struct Lattice {
    pub(super) side: f32,
    /// In cells.
    pub(super) origin: [f64; 3],
}

impl Lattice {
    fn point(&self, place: [f64; 3]) -> Vec4 {
        let [x, y, z] = from_fn(|i| ((place[i] - self.origin[i]) * f64::from(self.side)) as f32);
        Vec4::new(x, y, z, 0.0)
    }

    pub(super) fn extent(&self, cells: Bounds) -> Extent {
        let (min, max) = (cells.min.map(f64::from), cells.max.map(|last| f64::from(last) + 1.0));
        Extent::Prism(Aabb { min: self.point(min), max: self.point(max) })
    }

    pub(super) fn cell(&self, point: Vec4) -> [i32; 3] {
        from_fn(|i| libm::floor(f64::from(point[i]) / f64::from(self.side) + self.origin[i]) as i32)
    }
}

/// A box of solid cells.
#[derive(Debug)]
pub(super) struct Block {
    pub(super) cells: Bounds,
    pub(super) cube: Cube,
    pub(super) center: Vec4,
}

impl Block {
    fn new(cells: Bounds, lattice: &Lattice) -> Self {
        let cube = Cube::new(cells.size().map(|count| count as f32 * lattice.side))
            .expect("the limits on a voxel's side leave room for a chunk");
        let middle = from_fn(|i| 0.5 * (f64::from(cells.min[i]) + f64::from(cells.max[i]) + 1.0));
        Self { cells, cube, center: lattice.point(middle) }
    }

    /// It comes from the lowest cell, and so lasts through edits elsewhere with nothing to keep track of.
    pub(super) fn number(&self) -> u32 {
        let low_bits = |c: i32| c.cast_unsigned() % (1 << NUMBER_BITS);
        self.cells.min.into_iter().fold(0, |number, c| number << NUMBER_BITS | low_bits(c))
    }

    pub(super) fn part(&self) -> Part<'_> {
        Part::new(&self.cube, Pose::from_position(self.center), self.number())
    }

    pub(super) fn moments(&self) -> Moments {
        let ([x, y, z], half) = (self.cube.size(), self.cube.half_size());
        let covariance = Mat4::from_diagonal(half * half / 3.0);
        Moments { volume: x * y * z, centroid: self.center, covariance }
    }
}

#[derive(Debug)]
pub(super) struct Cover {
    pub(super) blocks: Vec<Block>,
    pub(super) tree: Bvh,
}

impl Cover {
    pub(super) fn new(boxes: &[Bounds], lattice: &Lattice) -> Self {
        Self {
            blocks: boxes.iter().map(|&cells| Block::new(cells, lattice)).collect(),
            tree: boxes.iter().map(|&cells| lattice.extent(cells)).collect(),
        }
    }
}
