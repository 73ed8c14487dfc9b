//! Turning and mirroring a chunk, a plane at a time.

use alloc::vec;
use alloc::vec::Vec;

use super::{Cells, Changes, Layer, Layers, SOLID, Values, offset};
use crate::bits::{Page, mask, ones, transpose};
use crate::fold::{local, local_range};
use crate::{BoundsN, Orientation, Voxel};

impl<T: Voxel, const N: usize> Cells<T, N> {
    /// The cells of a 3D chunk, turned about its middle. There must be some.
    pub(crate) fn turned(&self, orientation: Orientation) -> Self {
        if self.uniform().is_some() {
            return self.clone();
        }
        let used =
            || local_range(self.bounds, 1).map(|y| self.layer(y)).filter(|layer| !layer.is_empty());
        let base = used().next().map_or(0, |layer| layer.codes().1);
        let mixed = used()
            .map(Layer::codes)
            .fold(SOLID, |all, (mixed, other)| all | mixed | (other ^ base));
        let target = orientation.turn_bounds(self.bounds);
        let mut planes = vec![Vec::new(); mixed.ilog2() as usize + 1];
        ones(mixed.into())
            .for_each(|bit| planes[bit] = self.turned_plane(bit, orientation, target));

        let mut values = self.values.clone();
        if let Values::Plain { values, .. } = &mut values {
            for cell in self.bounds.cells() {
                values[offset(local(orientation.turn(cell)))] = self.value(local(cell));
            }
        }
        let heights = local_range(target, 1);
        let layers =
            (0..heights.len()).map(|n| Layer::from_planes(base, mixed, |bit| &planes[bit][n]));
        let mut new = Self {
            layers: Layers::new(heights.start, layers.collect()),
            values,
            len: self.len,
            ..Self::new()
        };
        new.settle(Changes([0, 1, 2].map(|axis| mask(&local_range(target, axis)))));
        new
    }

    /// One bit of each layer of `target`.
    fn turned_plane(&self, bit: usize, orientation: Orientation, target: BoundsN<N>) -> Vec<Page> {
        let [along_x, along_y, _] = orientation.sources.map(|face| face.axis());
        let [flip_x, flip_y, flip_z] = orientation.sources.map(|face| !face.is_positive());
        // Pages lie across y, unless y is to run along the words: a transpose can only swap a page's own two axes.
        let across = if along_x == 1 { 2 } else { 1 };
        let depths = local_range(self.bounds, across);
        let mut pages = vec![[0; 64]; depths.len()];
        for y in local_range(self.bounds, 1) {
            for run in self.layer(y).runs(&local_range(self.bounds, 2)) {
                for (z, &word) in run.clone().zip(self.layer(y).plane(bit, &run)) {
                    let (page, row) = if across == 1 { (y, z) } else { (z, y) };
                    pages[page - depths.start][row] = word;
                }
            }
        }
        if along_x != 0 {
            pages.iter_mut().for_each(transpose);
        }
        let layer = |y: usize| {
            let mut layer = [0; 64];
            for z in local_range(target, 2) {
                let [y_from, z_from] =
                    [(y, flip_y), (z, flip_z)].map(|(c, flip)| if flip { 63 - c } else { c });
                let (page, row) =
                    if along_y == across { (y_from, z_from) } else { (z_from, y_from) };
                let word = pages[page - depths.start][row];
                layer[z] = if flip_x { word.reverse_bits() } else { word };
            }
            layer
        };
        local_range(target, 1).map(layer).collect()
    }
}
