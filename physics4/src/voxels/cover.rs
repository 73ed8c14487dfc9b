//! One chunk's solids as boxes in a tree.

use alloc::vec::Vec;
use core::array::from_fn;
use sdf4::{Aabb, Bvh, Cube, Extent, Hypercube, Mat4, Moments, Part, Pose, Primitive, Vec4};
use voxel::BoundsN;

/// Part numbers repeat after 2 to the power of this many cells along each axis.
pub(super) const fn number_bits<const N: usize>() -> u32 {
    31 / N as u32
}

/// With no w in 3D.
fn vector<const N: usize>(components: [f32; N]) -> Vec4 {
    from_fn(|i| components.get(i).copied().unwrap_or(0.0)).into()
}

/// Where cells are in a shape's frame.
#[derive(Clone, Copy, Debug)]
pub(super) struct Lattice<const N: usize> {
    pub(super) side: f32,
    /// In cells.
    pub(super) origin: [f64; N],
}

impl<const N: usize> Lattice<N> {
    fn point(&self, place: [f64; N]) -> Vec4 {
        vector::<N>(from_fn(|i| ((place[i] - self.origin[i]) * f64::from(self.side)) as f32))
    }

    pub(super) fn extent(&self, cells: BoundsN<N>) -> Extent {
        let (min, max) = (cells.min.map(f64::from), cells.max.map(|last| f64::from(last) + 1.0));
        let aabb = Aabb { min: self.point(min), max: self.point(max) };
        if N == 3 { Extent::Prism(aabb) } else { Extent::Bounded(aabb) }
    }

    pub(super) fn cell(&self, point: Vec4) -> [i32; N] {
        from_fn(|i| libm::floor(f64::from(point[i]) / f64::from(self.side) + self.origin[i]) as i32)
    }
}

/// A box of solid cells.
#[derive(Debug)]
pub(super) struct Block<const N: usize> {
    pub(super) cells: BoundsN<N>,
    pub(super) cube: Primitive,
    size: Vec4,
    pub(super) center: Vec4,
}

impl<const N: usize> Block<N> {
    fn new(cells: BoundsN<N>, lattice: &Lattice<N>) -> Self {
        let size = vector(cells.size().map(|count| count as f32 * lattice.side));
        let cube = if N == 3 {
            Cube::new(size.truncate()).map(Primitive::from)
        } else {
            Hypercube::new(size).map(Primitive::from)
        };
        let cube = cube.expect("the limits on a voxel's side leave room for a chunk");
        let middle = from_fn(|i| 0.5 * (f64::from(cells.min[i]) + f64::from(cells.max[i]) + 1.0));
        Self { cells, cube, size, center: lattice.point(middle) }
    }

    /// It comes from the lowest cell, and so lasts through edits elsewhere with nothing to keep track of.
    pub(super) fn number(&self) -> u32 {
        let low_bits = |c: i32| c.cast_unsigned() % (1 << number_bits::<N>());
        self.cells.min.into_iter().fold(0, |number, c| number << number_bits::<N>() | low_bits(c))
    }

    pub(super) fn part(&self) -> Part<'_> {
        Part::new(&self.cube, Pose::from_position(self.center), self.number())
    }

    pub(super) fn moments(&self) -> Moments {
        let half = self.size * 0.5;
        let covariance = Mat4::from_diagonal(half * half / 3.0);
        Moments {
            volume: (0..N).map(|i| self.size[i]).product(),
            centroid: self.center,
            covariance,
        }
    }
}

#[derive(Debug)]
pub(super) struct Cover<const N: usize> {
    pub(super) blocks: Vec<Block<N>>,
    pub(super) tree: Bvh,
}

impl<const N: usize> Cover<N> {
    pub(super) fn new(boxes: &[BoundsN<N>], lattice: &Lattice<N>) -> Self {
        Self {
            blocks: boxes.iter().map(|&cells| Block::new(cells, lattice)).collect(),
            tree: boxes.iter().map(|&cells| lattice.extent(cells)).collect(),
        }
    }
}
