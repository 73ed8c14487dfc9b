//! From the visible faces of one slice to quads.

use alloc::vec::Vec;

use super::Quad;
use super::volume::{Slice, Stack};
use crate::Face;
use crate::bits::ones;

/// The visible faces of one slice in one direction.
pub(super) struct Faces {
    /// Zero outside the frame.
    pub(super) rows: Slice,
    /// The rows that are not zero.
    pub(super) used: u64,
    /// The faces that look like the one before them in the row.
    like_left: Slice,
    /// The faces that look like the one in the row before.
    like_below: Slice,
}

/// What the faces of a slice look like. Faces merge only if all their bits here agree.
///
/// That never smears occlusion: two faces side by side share two corners, so if all four of their corners agree, it is
/// constant in that direction.
pub(super) struct Looks<'a, T> {
    pub(super) face: Face,
    pub(super) depth: usize,
    pub(super) palette: &'a [(T, u32)],
    pub(super) planes: &'a [Stack],
    /// Eight slices, or none.
    pub(super) occlusion: &'a [Slice],
}

impl<T: Copy> Looks<'_, T> {
    #[inline(always)]
    fn quad(&self, u: usize, v: usize, extra_width: usize, extra_height: usize) -> Quad<T> {
        let append = |bits: usize, slice: &Slice| bits << 1 | (slice[v % 64] >> u & 1) as usize;
        let index = self.planes.iter().rev().map(|plane| &plane[self.depth % 64]).fold(0, append);
        Quad {
            place: (u | v << 6 | self.depth << 12 | extra_width << 18 | extra_height << 24) as u32,
            face: self.face,
            occlusion: self.occlusion.iter().rev().fold(0, append) as u8,
            value: self.palette[index].0,
        }
    }

    #[inline(always)]
    fn each_face(&self, v: usize, row: u64, quads: &mut Vec<Quad<T>>) {
        for u in ones(row) {
            quads.push(self.quad(u, v, 0, 0));
        }
    }
}

impl Faces {
    pub(super) fn new() -> Self {
        Self { rows: [0; 66], used: 0, like_left: [0; 66], like_below: [0; 66] }
    }

    pub(super) fn per_face<T: Copy>(&self, looks: &Looks<T>, quads: &mut Vec<Quad<T>>) {
        ones(self.used).for_each(|v| looks.each_face(v, self.rows[v], quads));
    }

    pub(super) fn greedy<T: Copy>(&mut self, looks: &Looks<T>, quads: &mut Vec<Quad<T>>) {
        // The common cases get copies in which the loops over planes are unrolled.
        match (looks.planes.len(), looks.occlusion.len()) {
            (0, 0) => self.merge(&Looks { planes: &[], occlusion: &[], ..*looks }, quads),
            (1, 0) => {
                self.merge(&Looks { planes: &looks.planes[..1], occlusion: &[], ..*looks }, quads)
            }
            (2, 0) => {
                self.merge(&Looks { planes: &looks.planes[..2], occlusion: &[], ..*looks }, quads)
            }
            _ => self.merge(looks, quads),
        }
    }

    /// Takes each run of a row whole, and grows it over the following rows as far as they hold all of it.
    #[inline(always)]
    fn merge<T: Copy>(&mut self, looks: &Looks<T>, quads: &mut Vec<Quad<T>>) {
        for v in ones(self.used) {
            let (mut left, mut below) = (u64::MAX, u64::MAX);
            let mut compare = |slice: &Slice| {
                left &= !(slice[v] ^ slice[v] << 1);
                below &= !(slice[v] ^ slice[v.wrapping_sub(1) % 64]);
            };
            looks.planes.iter().for_each(|plane| compare(&plane[looks.depth % 64]));
            looks.occlusion.iter().for_each(compare);
            (self.like_left[v], self.like_below[v]) = (left, below);
        }
        for v in ones(self.used) {
            let row = self.rows[v];
            let joined = row & row << 1 & self.like_left[v];
            if joined | (row & self.rows[v + 1] & self.like_below[v + 1]) == 0 {
                looks.each_face(v, row, quads);
                continue;
            }
            let (mut firsts, mut lasts) = (row & !joined, row & !(joined >> 1));
            while firsts != 0 {
                let run = (lasts ^ lasts.wrapping_sub(1)) & (firsts | firsts.wrapping_neg());
                let (first, last) =
                    (firsts.trailing_zeros() as usize, lasts.trailing_zeros() as usize);
                (firsts, lasts) = (firsts & !run, lasts & !run);
                let mut next = v + 1;
                while self.rows[next] & self.like_below[next] & run == run {
                    self.rows[next] &= !run;
                    next += 1;
                }
                quads.push(looks.quad(first, v, last - first, next - v - 1));
            }
        }
    }
}
