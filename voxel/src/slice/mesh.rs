//! What a slice shows of one chunk.

use alloc::vec::Vec;
use core::array::from_fn;
use core::ops::Range;

use super::Slice;
use crate::{Face4, Voxel};

/// The polygons in which a slice cuts the visible faces of one chunk of a [`Grid4`](crate::Grid4).
///
/// The cut through a solid is its inside, and gets no polygon. Corners that polygons share have the same bits, also from
/// chunk to chunk. As with any merged mesh, a corner may also lie in the middle of a neighbor's side.
#[derive(Clone, Debug, PartialEq)]
pub struct SliceMesh<T> {
    pub(super) origin: [i32; 4],
    pub(super) polygons: Vec<Polygon<T>>,
    pub(super) points: Vec<[f32; 4]>,
    pub(super) non_cubes: Vec<([i32; 4], T)>,
}

/// The cut through a box of equal faces. It is convex, and has three to six corners.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Polygon<T> {
    pub(super) value: T,
    pub(super) face: Face4,
    pub(super) corners: u8,
    pub(super) first: u32,
    pub(super) occluders: u32,
}

impl<T: Voxel> Polygon<T> {
    /// The value of its voxels.
    pub fn value(&self) -> T {
        self.value
    }

    /// The way that it faces in 4D. [`Slice::face_normal`] gives that within the slice.
    pub fn face(&self) -> Face4 {
        self.face
    }

    /// Where its corners are among its mesh's [`points`](SliceMesh::points). They run counter-clockwise, seen from
    /// outside with the slice's axes as a right-handed x, y and z.
    pub fn corners(&self) -> Range<usize> {
        self.first as usize..self.first as usize + usize::from(self.corners)
    }

    /// The [occluders](crate::Grid4::occluders) of each of its voxels' faces, if the slicer was asked
    /// [for them](super::Slicer::with_occlusion).
    pub fn occluders(&self) -> u32 {
        self.occluders
    }
}

/// The axes along which a face reaches.
#[inline]
pub(super) fn tangents(face: Face4) -> [usize; 3] {
    from_fn(|i| i + usize::from(i >= face.axis()))
}

impl<T: Voxel> SliceMesh<T> {
    pub(super) const fn new() -> Self {
        Self { origin: [0; 4], polygons: Vec::new(), points: Vec::new(), non_cubes: Vec::new() }
    }

    /// The lowest cell of its chunk.
    pub fn origin(&self) -> [i32; 4] {
        self.origin
    }

    /// The opaque ones first, and then the translucent ones.
    pub fn polygons(&self) -> &[Polygon<T>] {
        &self.polygons
    }

    /// The corners of each polygon in turn, in cells from the [`origin`](Self::origin).
    pub fn points(&self) -> &[[f32; 4]] {
        &self.points
    }

    /// The same corners along the axes of `slice`: the one that was cut, or one that has moved within that.
    #[inline]
    pub fn positions(&self, slice: Slice) -> impl ExactSizeIterator<Item = [f32; 3]> + Clone {
        let origin = self.origin.map(f64::from);
        self.points
            .iter()
            .map(move |point| slice.to_slice(from_fn(|i| origin[i] + f64::from(point[i]))))
    }

    /// For each corner, its place in a solid texture that repeats once a voxel: its coordinates along the three axes
    /// other than its face's, in the order x, y, z, w. A point keeps them however the slice turns.
    pub fn uvws(&self) -> impl Iterator<Item = [f32; 3]> + Clone {
        self.polygons.iter().flat_map(|polygon| {
            let axes = tangents(polygon.face);
            self.points[polygon.corners()].iter().map(move |point| axes.map(|axis| point[axis]))
        })
    }

    /// Three corners for each triangle, counter-clockwise.
    pub fn indices(&self) -> impl Iterator<Item = u32> + Clone {
        self.polygons.iter().flat_map(|&Polygon { first, corners, .. }| {
            (first + 2..first + u32::from(corners)).flat_map(move |last| [first, last - 1, last])
        })
    }

    /// The voxels in the slice that are [no cubes](Voxel::is_cube), with their cells in the grid, for you to draw.
    pub fn non_cubes(&self) -> &[([i32; 4], T)] {
        &self.non_cubes
    }
}
