//! Boxes of cells.

use core::array::from_fn;

/// The cells from `min` to `max`, both included. It is empty if `min` exceeds `max` on any axis.
///
/// Cell `c` fills the space from `c` to `c + 1`, so the box fills that from `min` to `max + 1`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(deny_unknown_fields)
)]
pub struct Bounds {
    /// The lowest cell.
    pub min: [i32; 3],
    /// The highest cell.
    pub max: [i32; 3],
}

impl Bounds {
    /// The cells that a grid can hold: up to 2²⁴ from the origin, as far as `f32` counts exactly.
    pub const LIMIT: Self = Self { min: [-(1 << 24); 3], max: [1 << 24; 3] };

    /// No cells.
    pub const EMPTY: Self = Self { min: [0; 3], max: [-1; 3] };

    /// The cells from `min` to `max`, both included.
    #[inline]
    pub fn new(min: impl Into<[i32; 3]>, max: impl Into<[i32; 3]>) -> Self {
        Self { min: min.into(), max: max.into() }
    }

    /// `size` cells along each axis, starting at `min`. It ends where `i32` does, at the latest.
    pub fn from_min_size(min: impl Into<[i32; 3]>, size: impl Into<[u32; 3]>) -> Self {
        let (min, size) = (min.into(), size.into());
        if size.contains(&0) {
            return Self::EMPTY;
        }
        Self { min, max: from_fn(|i| min[i].saturating_add_unsigned(size[i] - 1)) }
    }

    /// Whether it holds no cell.
    #[inline]
    pub fn is_empty(self) -> bool {
        (0..3).any(|i| self.min[i] > self.max[i])
    }

    /// The number of cells along each axis, up to `u32::MAX`.
    #[inline]
    pub fn size(self) -> [u32; 3] {
        from_fn(|i| {
            if self.min[i] > self.max[i] {
                0
            } else {
                self.max[i].abs_diff(self.min[i]).saturating_add(1)
            }
        })
    }

    /// The number of cells, up to `u64::MAX`.
    pub fn volume(self) -> u64 {
        self.size().into_iter().fold(1, |product, side| product.saturating_mul(side.into()))
    }

    /// The middle of the space that the cells fill.
    pub fn center(self) -> [f32; 3] {
        from_fn(|i| ((f64::from(self.min[i]) + f64::from(self.max[i]) + 1.0) / 2.0) as f32)
    }

    /// Whether `cell` is one of its cells.
    #[inline]
    pub fn contains(self, cell: impl Into<[i32; 3]>) -> bool {
        let cell = cell.into();
        (0..3).all(|i| self.min[i] <= cell[i] && cell[i] <= self.max[i])
    }

    /// The cells that are in both, if there are any.
    #[inline]
    pub fn intersection(self, other: Self) -> Option<Self> {
        let both = Self {
            min: from_fn(|i| self.min[i].max(other.min[i])),
            max: from_fn(|i| self.max[i].min(other.max[i])),
        };
        (!both.is_empty()).then_some(both)
    }

    /// The smallest box that holds the cells of both.
    #[inline]
    #[must_use]
    pub fn union(self, other: Self) -> Self {
        match (self.is_empty(), other.is_empty()) {
            (true, _) => other,
            (_, true) => self,
            _ => Self {
                min: from_fn(|i| self.min[i].min(other.min[i])),
                max: from_fn(|i| self.max[i].max(other.max[i])),
            },
        }
    }

    /// The box with `margin` more cells on every side.
    #[inline]
    #[must_use]
    pub fn grow(self, margin: i32) -> Self {
        Self {
            min: self.min.map(|c| c.saturating_sub(margin)),
            max: self.max.map(|c| c.saturating_add(margin)),
        }
    }

    /// The box moved by `offset`.
    #[inline]
    #[must_use]
    pub fn translate(self, offset: impl Into<[i32; 3]>) -> Self {
        let offset = offset.into();
        let moved = |cell: [i32; 3]| from_fn(|i| cell[i].saturating_add(offset[i]));
        Self { min: moved(self.min), max: moved(self.max) }
    }

    /// Every cell, with x changing fastest and z slowest.
    #[inline]
    pub fn cells(self) -> impl Iterator<Item = [i32; 3]> + Clone {
        let Self { min, max } = self;
        core::iter::successors((!self.is_empty()).then_some(min), move |&[x, y, z]| {
            if x < max[0] {
                Some([x + 1, y, z])
            } else if y < max[1] {
                Some([min[0], y + 1, z])
            } else {
                (z < max[2]).then(|| [min[0], min[1], z + 1])
            }
        })
    }
}
