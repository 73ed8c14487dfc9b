//! What the mesher reads: some cells, and what lies around them.

use alloc::vec::Vec;

use super::quad::TANGENTS;
use crate::bits::{Page, Pages, span, transpose};
use crate::grid::{Cells, local};
use crate::{Bounds, Face, Voxel};

/// The cells to mesh, in coordinates from 0 to 63.
pub(super) struct Volume<'a, T> {
    /// These four are as in [`Cells`].
    pub(super) solid: &'a Pages,
    pub(super) glass: &'a Pages,
    pub(super) planes: &'a [Pages],
    pub(super) palette: &'a [(T, u32)],
    /// The cells that count. Only the low six bits of its coordinates are read.
    pub(super) part: Bounds,
    /// For each face of `part`, the opaque cells just beyond it, laid out like a [`Slice`].
    pub(super) borders: [Page; 6],
    /// Reads a cell that is in `part` or touches it. It is slower, and serves for glass and occlusion.
    pub(super) around: &'a dyn Fn([i32; 3]) -> Option<T>,
}

/// The cells across one axis at one depth: word v, bit u, along the axis's [`TANGENTS`].
/// The two spare words keep a stack's columns from falling in the same cache sets.
pub(super) type Slice = [u64; 66];

/// A slice for each depth. Only what lies in the volume's part is meaningful, so nothing is ever cleared.
pub(super) type Stack = [Slice; 64];

/// A volume's part as one axis sees it. The ranges include their ends.
#[derive(Clone, Copy)]
pub(super) struct Frame {
    pub(super) axis: usize,
    pub(super) depth: [usize; 2],
    pub(super) u: [usize; 2],
    pub(super) v: [usize; 2],
}

impl Frame {
    pub(super) fn new(part: Bounds, axis: usize) -> Self {
        let range = |axis: usize| [local(part.min)[axis], local(part.max)[axis]];
        Self { axis, depth: range(axis), u: range(TANGENTS[axis][0]), v: range(TANGENTS[axis][1]) }
    }

    /// The bits of a row that are in the part.
    pub(super) fn row_mask(&self) -> u64 {
        span(self.u[0], self.u[1])
    }

    pub(super) fn cell(&self, u: i32, v: i32, depth: i32) -> [i32; 3] {
        let mut cell = [depth; 3];
        (cell[TANGENTS[self.axis][0]], cell[TANGENTS[self.axis][1]]) = (u, v);
        cell
    }
}

/// A volume's bits, turned to face one axis.
#[derive(Clone, Default)]
pub(super) struct Stacks(Vec<Slice>);

/// The stacks that [`Stacks::load`] filled.
pub(super) struct Loaded<'a> {
    pub(super) solid: &'a Stack,
    pub(super) glass: Option<&'a Stack>,
    pub(super) planes: &'a [Stack],
}

impl Stacks {
    pub(super) fn load<T: Voxel>(&mut self, volume: &Volume<T>, axis: usize) -> Loaded<'_> {
        let glass = (!volume.glass.is_empty()).then_some(volume.glass);
        let count = 1 + volume.planes.len() + usize::from(glass.is_some());
        self.0.resize(self.0.len().max(64 * count), [0; 66]);
        let stacks = &mut self.0.as_chunks_mut().0[..count];
        for (stack, pages) in
            stacks.iter_mut().zip([volume.solid].into_iter().chain(volume.planes).chain(glass))
        {
            turn(pages, volume.part, axis, stack);
        }
        let (planes, glass) = stacks[1..].split_at(volume.planes.len());
        Loaded { solid: &stacks[0], glass: glass.first(), planes }
    }
}

fn turn(pages: &Pages, part: Bounds, axis: usize, stack: &mut Stack) {
    for y in local(part.min)[1]..local(part.max)[1] + 1 {
        let mut scatter =
            |page: &Page| stack.iter_mut().zip(page).for_each(|(slice, &row)| slice[y] = row);
        match (axis, pages.mixed(y)) {
            (1, _) => stack[y][..64].copy_from_slice(pages.page(y)),
            (0, Some(&(mut page))) => {
                transpose(&mut page);
                scatter(&page);
            }
            _ => scatter(pages.page(y)),
        }
    }
}

/// The layer of cells just beyond one face of `part`.
pub(super) fn beyond(mut part: Bounds, face: Face) -> Bounds {
    let axis = face.axis();
    let depth = if face.is_positive() { part.max[axis] + 1 } else { part.min[axis] - 1 };
    (part.min[axis], part.max[axis]) = (depth, depth);
    part
}

/// The opaque cells of `layer`, which is one cell thick along `axis`.
pub(super) fn border<T>(cells: &Cells<T>, layer: Bounds, axis: usize) -> Page {
    let (min, max) = (local(layer.min), local(layer.max));
    let mut border = [0; 64];
    for y in min[1]..max[1] + 1 {
        let (solid, glass) = (cells.solid.page(y), cells.glass.page(y));
        let opaque = |z: usize| solid[z] & !glass[z];
        match axis {
            0 => border[y] = (0..64).rev().fold(0, |row, z| row << 1 | opaque(z) >> min[0] & 1),
            1 => border = core::array::from_fn(opaque),
            _ => border[y] = opaque(min[2]),
        }
    }
    border
}
