//! From a caller's array to the bit planes that the mesher reads.

use alloc::vec::Vec;
use core::array::from_fn;

use super::volume::{Frame, Volume, beyond};
use crate::bits::{Pages, for_runs, ones};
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
        for_solid_runs(padded, |y, z, run, value| {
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
            for_solid_runs(padded, |y, z, run, value| {
                let index = palette.partition_point(|&(other, _)| other < value);
                ones(index as u64).for_each(|bit| planes[bit].page_mut(y)[z] |= run);
            });
        }

        let part = padded.bounds();
        let borders = Face::ALL.map(|face| {
            let (frame, depth) =
                (Frame::new(part, face.axis()), beyond(part, face).min[face.axis()]);
            let opaque = |u: usize, v: usize| {
                padded.get(frame.cell(u as i32, v as i32, depth)).is_some_and(T::is_opaque)
            };
            let row =
                |v: usize| (0..frame.u[1] + 1).fold(0, |row, u| row | u64::from(opaque(u, v)) << u);
            from_fn(|v| if v <= frame.v[1] { row(v) } else { 0 })
        });
        Volume { solid, glass, planes: &planes[..count], palette, part, borders, around }
    }
}

/// Calls `each` with the y, z, bits and value of every run of equal inner solids along x.
#[inline]
fn for_solid_runs<C: Copy, T: Voxel>(
    padded: &Padded<C, impl Fn(C) -> Option<T>>,
    mut each: impl FnMut(usize, usize, u64, T),
) {
    let [_, height, depth] = padded.bounds().size();
    for z in 0..depth as usize {
        for y in 0..height as usize {
            for_runs(0, padded.voxels(y as i32, z as i32), |run, value| {
                if let Some(value) = value {
                    each(y, z, run, value);
                }
            });
        }
    }
}
