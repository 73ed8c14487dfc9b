//! The shapes that a grid is edited in.

use crate::Bounds;

/// The cells whose centers are at most a radius from the center of one cell.
///
/// ```
/// let ball = voxel::Ball::new([0, 0, 0], 1.5);
/// assert_eq!(ball.bounds().cells().filter(|&cell| ball.contains(cell)).count(), 19);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Ball {
    center: [i32; 3],
    /// The square of the radius, rounded down. It is negative for a ball with no cell.
    reach: i64,
}

impl Ball {
    /// A radius that is negative or NaN gives a ball with no cell, and one past 2³⁰ counts as that.
    pub fn new(center: impl Into<[i32; 3]>, radius: f32) -> Self {
        let limited = f64::from(radius).min(f64::from(1 << 30));
        let reach = if radius >= 0.0 { (limited * limited) as i64 } else { -1 };
        Self { center: center.into(), reach }
    }

    /// The tight box around its cells.
    pub fn bounds(self) -> Bounds {
        let radius = self.reach.checked_isqrt();
        radius.map_or(Bounds::EMPTY, |radius| {
            Bounds::new(self.center, self.center).grow(radius as i32)
        })
    }

    /// Whether `cell` is one of its cells.
    pub fn contains(self, cell: impl Into<[i32; 3]>) -> bool {
        let cell = cell.into();
        let square = |i: usize| u128::from(cell[i].abs_diff(self.center[i])).pow(2);
        u128::try_from(self.reach).is_ok_and(|reach| (0..3).map(square).sum::<u128>() <= reach)
    }
}

/// A box or a ball. Pass either where a method asks for `impl Into<Region>`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Region {
    /// A box.
    Box(Bounds),
    /// A ball.
    Ball(Ball),
}

impl Region {
    /// The tight box around its cells.
    pub fn bounds(self) -> Bounds {
        match self {
            Self::Box(bounds) => bounds,
            Self::Ball(ball) => ball.bounds(),
        }
    }

    /// Whether `cell` is one of its cells.
    pub fn contains(self, cell: impl Into<[i32; 3]>) -> bool {
        match self {
            Self::Box(bounds) => bounds.contains(cell),
            Self::Ball(ball) => ball.contains(cell),
        }
    }

    /// Whether it holds all of `bounds`. It is convex, so the corners decide.
    #[cfg(feature = "alloc")]
    pub(crate) fn encloses(self, bounds: Bounds) -> bool {
        let corner = |n: usize| [0, 1, 2].map(|i| [bounds.min, bounds.max][n >> i & 1][i]);
        self.bounds().union(bounds) == self.bounds() && (0..8).all(|n| self.contains(corner(n)))
    }

    /// Whether it has a cell of `bounds`, which is not empty.
    #[cfg(feature = "alloc")]
    pub(crate) fn meets(self, bounds: Bounds) -> bool {
        match self {
            Self::Box(own) => own.intersection(bounds).is_some(),
            Self::Ball(ball) => {
                ball.contains([0, 1, 2].map(|i| ball.center[i].clamp(bounds.min[i], bounds.max[i])))
            }
        }
    }

    /// Its cells in one row of `part`, which lies within its bounds and within one chunk, as the bits of a chunk's row.
    #[cfg(feature = "alloc")]
    #[inline(always)]
    pub(crate) fn row(self, part: Bounds, y: i32, z: i32) -> u64 {
        let (mut first, mut last) = (part.min[0], part.max[0]);
        if let Self::Ball(Ball { center, reach }) = self {
            let square = |c: i32, center: i32| (i64::from(c) - i64::from(center)).pow(2);
            let half = match reach - square(y, center[1]) - square(z, center[2]) {
                ..0 => return 0,
                // A byte's root is looked up.
                rest @ ..256 => (rest as u8).isqrt().into(),
                rest => rest.isqrt() as i32,
            };
            first = first.max(center[0].saturating_sub(half));
            last = last.min(center[0].saturating_add(half));
        }
        if first <= last { crate::bits::span(first as usize % 64, last as usize % 64) } else { 0 }
    }
}

impl From<Bounds> for Region {
    fn from(bounds: Bounds) -> Self {
        Self::Box(bounds)
    }
}

impl From<Ball> for Region {
    fn from(ball: Ball) -> Self {
        Self::Ball(ball)
    }
}
