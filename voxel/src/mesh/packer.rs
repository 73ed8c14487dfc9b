//! From a caller's array to the bit planes that the mesher reads.

use alloc::vec::Vec;
use core::array::from_fn;

use super::quad::TANGENTS;
use super::volume::{Frame, Volume, beyond};
use crate::bits::{Pages, ones};
use crate::{Face, Padded, Voxel};

/// The memory for a padded slice's planes.
#[derive(Clone)]
pub(super) struct Packer {
    solid: Pages,
    glass: Pages,
    planes: Vec<Pages>,
}

impl Packer {
    pub(super) fn new() -> Self {
        Self { solid: Pages::EMPTY, glass: Pages::EMPTY, planes: Vec::new() }
    }

    /// `palette` must be empty, and `around` read `padded`.
    pub(super) fn pack<'a, C: Copy, T: Voxel>(
        &'a mut self,
        padded: &Padded<C, impl Fn(C) -> Option<T>>,
        palette: &'a mut Vec<(T, u32)>,
        around: &'a dyn Fn([i32; 3]) -> Option<T>,
    ) -> Volume<'a, T> {
        let Self { solid, glass, planes } = self;
        planes.iter_mut().chain([&mut *solid, &mut *glass]).for_each(Pages::clear);
        padded.for_runs(|y, z, run, value| {
            solid.page_mut(y)[z] |= run;
            if !value.is_opaque() {
                glass.page_mut(y)[z] |= run;
            }
            // A short look back keeps most repeats out of the sort.
            if !palette.iter().rev().take(8).any(|&(other, _)| other == value) {
                palette.push((value, 0));
            }
        });
        palette.sort_unstable();
        palette.dedup();

        let count = palette.len().next_power_of_two().ilog2() as usize;
        planes.resize(planes.len().max(count), Pages::EMPTY);
        if count > 0 {
            padded.for_runs(|y, z, run, value| {
                let index = palette.partition_point(|&(other, _)| other < value);
                ones(index as u64).for_each(|bit| planes[bit].page_mut(y)[z] |= run);
            });
        }

        let part = padded.bounds();
        let borders = Face::ALL.map(|face| {
            let (frame, depth) =
                (Frame::new(part, face.axis()), beyond(part, face).min[face.axis()]);
            let along = TANGENTS[face.axis()][0];
            let row = |v: usize| padded.opaque_line(frame.cell(0, v as i32, depth), along);
            from_fn(|v| if v <= frame.v[1] { row(v) } else { 0 })
        });
        Volume { solid, glass, planes: &planes[..count], palette, part, borders, around }
    }
}
