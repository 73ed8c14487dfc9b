//! Cuts a convex cell by planes, to find the corners of a facet or of a patch of contact.

/// A convex polyhedron that can be cut by planes, with room for `N` ≤ 64 corners, old and new, during a cut.
///
/// This is the double description method, which stands in for Sutherland–Hodgman clipping one dimension up. Only
/// corners are stored, each with a bit for every plane that it lies on. Two corners are joined by an edge exactly if
/// they share two planes, and a corner's bits name it for as long as the same features touch. A polygon or a segment
/// is a cell whose corners all have one or two more bits in common.
#[derive(Clone, Debug)]
pub struct Cell<const N: usize> {
    points: [[f32; 4]; N],
    planes: [u64; N],
    len: usize,
}

impl<const N: usize> Cell<N> {
    /// A cell with no corners.
    #[inline]
    pub fn new() -> Self {
        Self { points: [[0.0; 4]; N], planes: [0; N], len: 0 }
    }

    /// Adds a corner that lies on `planes`, if there is room.
    #[inline]
    pub fn push(&mut self, point: [f32; 4], planes: u64) {
        if self.len < N {
            self.points[self.len] = point;
            self.planes[self.len] = planes;
            self.len += 1;
        }
    }

    /// Each corner, with the bits of its planes.
    #[inline]
    pub fn corners(&self) -> impl Iterator<Item = ([f32; 4], u64)> + Clone {
        self.points.iter().copied().zip(self.planes.iter().copied()).take(self.len)
    }

    /// Moves each corner by an affine map.
    #[inline]
    pub fn map(&mut self, change: impl Fn([f32; 4]) -> [f32; 4]) {
        self.points[..self.len].iter_mut().for_each(|point| *point = change(*point));
    }

    /// Cuts off what is above zero in the linear function `height`, and gives the new corners the bit `plane`.
    ///
    /// Corners up to `slop` above it stay, so that rounding does not split those of flush cells.
    #[inline]
    pub fn cut(&mut self, plane: u64, slop: f32, height: impl Fn(&[f32; 4]) -> f32) {
        const { assert!(N <= 64) };
        let (mut inside, mut outside) = (0_u64, 0_u64);
        for (index, point) in self.points[..self.len].iter().enumerate() {
            let kept = height(point) <= slop;
            inside |= u64::from(kept) << index;
            outside |= u64::from(!kept) << index;
        }
        if outside == 0 {
            return;
        }
        for lost in bits(outside) {
            let (to, planes) = (self.points[lost], self.planes[lost]);
            for kept in bits(inside) {
                let shared = self.planes[kept] & planes;
                if shared & shared.wrapping_sub(1) != 0 {
                    let from = self.points[kept];
                    let below = height(&from).min(0.0);
                    let t = below / (below - height(&to));
                    self.push(
                        core::array::from_fn(|i| from[i] + (to[i] - from[i]) * t),
                        shared | plane,
                    );
                }
            }
        }
        // The highest gap is filled first, so the last corner is never one that is lost.
        while outside != 0 {
            let lost = outside.ilog2() as usize;
            outside ^= 1 << lost;
            self.len -= 1;
            self.points[lost] = self.points[self.len];
            self.planes[lost] = self.planes[self.len];
        }
    }
}

impl<const N: usize> Default for Cell<N> {
    fn default() -> Self {
        Self::new()
    }
}

#[inline]
pub(super) fn bits(mut set: u64) -> impl Iterator<Item = usize> {
    core::iter::from_fn(move || {
        let index = (set != 0).then(|| set.trailing_zeros() as usize);
        set &= set.wrapping_sub(1);
        index
    })
}
