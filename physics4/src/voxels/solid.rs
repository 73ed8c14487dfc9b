//! The field and the parts of a grid.

use super::VoxelsN;
use super::cover::{Block, number_bits};
use core::array::from_fn;
use sdf4::{Aabb, Extent, Moments, Part, Parts, Region, Sdf, Structure, Vec4};
use voxel::Voxel;

impl<T: Voxel, const N: usize> VoxelsN<T, N> {
    /// The solid cell that holds a point of the shape's own frame, or else is nearest to it: the one that a ray or a
    /// contact has met. `None` if there are no voxels.
    pub fn nearest_cell(&self, point: impl Into<[f32; 4]>) -> Option<[i32; N]> {
        let point = Vec4::from(point.into());
        let (cells, cell) = (self.nearest(point).1?.cells, self.lattice.cell(point));
        Some(from_fn(|i| cell[i].clamp(cells.min[i], cells.max[i])))
    }

    /// The number of the box that is nearest to `point`.
    pub(crate) fn nearest_part(&self, point: Vec4) -> Option<u32> {
        self.nearest(point).1.map(Block::number)
    }

    /// The least of the boxes' fields, and the box that has it.
    fn nearest(&self, point: Vec4) -> (f32, Option<&Block<N>>) {
        let mut best = (f32::MAX, None);
        self.tree.nearest(point, best.0, |place, range| {
            let cover = self.cover(place);
            cover.tree.nearest(point, range, |index, _| {
                let block = &cover.blocks[index as usize];
                let distance = block.cube.distance(point - block.center);
                if distance < best.0 {
                    best = (distance, Some(block));
                }
                best.0.max(0.0)
            });
            best.0.max(0.0)
        });
        best
    }
}

/// The field is exact outside. Inside it is the depth in one box.
impl<T: Voxel, const N: usize> Sdf for VoxelsN<T, N> {
    fn distance(&self, point: Vec4) -> f32 {
        self.nearest(point).0
    }

    fn normal(&self, point: Vec4) -> Vec4 {
        self.distance_and_gradient(point).1
    }

    fn distance_and_gradient(&self, point: Vec4) -> (f32, Vec4) {
        let (distance, block) = self.nearest(point);
        (distance, block.map_or(Vec4::Y, |block| block.cube.normal(point - block.center)))
    }

    fn part_moments(&self, visit: &mut dyn FnMut(u32, Moments)) {
        let blocks = self.places.values().flat_map(|&place| &self.cover(place).blocks);
        blocks.for_each(|block| visit(block.number(), block.moments()));
    }

    fn extent(&self) -> Extent {
        let nothing = if N == 3 { Extent::Prism } else { Extent::Bounded }(Aabb::default());
        self.grid.bounds().map_or(nothing, |cells| self.lattice.extent(cells))
    }

    fn structure(&self) -> Structure<'_> {
        Structure::Parts(self)
    }
}

impl<T: Voxel, const N: usize> Parts for VoxelsN<T, N> {
    fn count(&self) -> u32 {
        1 << (N as u32 * number_bits::<N>())
    }

    fn visit(&self, region: &Region<'_>, visit: &mut dyn FnMut(Part<'_>)) {
        self.tree.visit(region, |place| {
            let cover = self.cover(place);
            cover.tree.visit(region, |index| visit(cover.blocks[index as usize].part()));
        });
    }
}
