//! A slice through a 4D grid, and exact answers about the cells that it cuts.

use core::array::from_fn;

use crate::{Bounds4, GridError};

/// The largest component of a [`Plane`]'s normal is at most this, and at least half of it. So heights in a chunk fit an `i32`.
const SCALE: f64 = (1 << 24) as f64;
/// A component below this, out of [`SCALE`], is the rounding of a turn. It would tilt a slice off the wall that it lies on.
const NOISE: f64 = 8.0;
/// The farthest that a slice's origin may be, in cells.
const REACH: f64 = (1_u64 << 32) as f64;

/// A 3D space within a [`Grid4`](crate::Grid4), at any pose: an origin and three axes, all in cells.
///
/// Its normal is rounded to 24 bits, a part under 2⁻²⁰ of the largest counts as none, and from there on all is exact.
/// Where it passes through corners of cells, it counts as lying a hair to the higher side, along the axis that is nearest
/// to its normal. So a slice on a wall between cells shows the higher one, in which `picking` puts the rays along that wall.
///
/// ```
/// // Turned by 90° in xw, with voxels of half a meter: a meter along an axis is two cells.
/// let axes = [[0.0, 0.0, 0.0, 2.0], [0.0, 2.0, 0.0, 0.0], [0.0, 0.0, 2.0, 0.0]];
/// let slice = voxel::Slice::new([3.0, 0.0, 0.0, 0.0], axes)?;
/// assert_eq!(slice.to_grid([1.0, 0.0, 0.0]), [3.0, 0.0, 0.0, 2.0]);
/// assert!(slice.cuts([3, 5, 5, 5]) && !slice.cuts([2, 5, 5, 5]));
/// # Ok::<(), voxel::GridError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Slice {
    origin: [f64; 4],
    axes: [[f64; 4]; 3],
    /// A vector's dot products with these are its coordinates along the axes.
    pub(super) duals: [[f64; 4]; 3],
    pub(super) plane: Plane,
}

/// The points whose dot product with `normal` is a hair above `offset`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Plane {
    /// Its largest component is positive.
    pub(super) normal: [i32; 4],
    offset: i64,
    /// Whether the slice's axes and `normal`, in that order, are left-handed.
    pub(super) is_mirrored: bool,
}

impl Slice {
    /// The slice through `origin` along `axes`, which may have any lengths and angles. Meshes are given along them.
    ///
    /// # Errors
    /// If the origin is past ±2³², or the axes are not finite or do not span three dimensions.
    pub fn new(
        origin: impl Into<[f64; 4]>,
        axes: [impl Into<[f32; 4]>; 3],
    ) -> Result<Self, GridError> {
        let (origin, axes @ [a, b, c]) =
            (origin.into(), axes.map(|axis| axis.into().map(f64::from)));
        let normal = cross(a, b, c);
        let hidden =
            (0..4).rev().max_by(|&i, &j| normal[i].abs().total_cmp(&normal[j].abs())).unwrap_or(3);
        let major = normal[hidden];
        let volume = dot(normal, normal);
        // Below this the normal would be made of the roundings of the axes.
        let least = 1e-12 * dot(a, a) * dot(b, b) * dot(c, c);
        if !(volume > least && volume.is_finite() && origin.iter().all(|c| c.abs() <= REACH)) {
            return Err(GridError::Slice);
        }
        // Scaling by a power of two keeps a normal of small integers exact.
        let power = f64::from_bits(major.to_bits() >> 52 << 52);
        let scaled = normal.map(|c| c / power * (SCALE / 2.0));
        let mut rounded = scaled.map(|c| if c.abs() < NOISE { 0 } else { floor(c + 0.5) as i32 });
        if rounded.iter().filter(|&&c| c != 0).count() == 1 {
            // However its axes turn within it, it is the same plane.
            rounded[hidden] = SCALE as i32;
        }
        let axes = axes.map(|mut axis| {
            axis[hidden] = 0.0;
            axis[hidden] = -dot(axis, rounded.map(f64::from)) / f64::from(rounded[hidden]);
            axis
        });
        let whole: i64 = (0..4).map(|i| i64::from(rounded[i]) * origin[i] as i64).sum();
        let offset =
            whole + floor(dot(rounded.map(f64::from), origin.map(|c| c - c as i64 as f64)));
        let duals = [cross(c, b, normal), cross(a, c, normal), cross(b, a, normal)];
        Ok(Self {
            origin,
            axes,
            duals: duals.map(|dual| dual.map(|c| c / volume)),
            plane: Plane { normal: rounded, offset, is_mirrored: major < 0.0 },
        })
    }

    /// The slice at this w, with the grid's own x, y and z.
    ///
    /// # Errors
    /// If `w` is not within ±2³².
    pub fn at_w(w: f64) -> Result<Self, GridError> {
        Self::new([0.0, 0.0, 0.0, w], from_fn(|i| from_fn::<_, 4, _>(|j| f32::from(i == j))))
    }

    /// Its origin, in cells.
    pub fn origin(self) -> [f64; 4] {
        self.origin
    }

    /// The direction that it hides, with its largest component positive and from ½ to 1.
    pub fn normal(self) -> [f32; 4] {
        self.plane.normal.map(|c| (f64::from(c) / SCALE) as f32)
    }

    /// Where a point of the slice is in the grid.
    pub fn to_grid(self, point: impl Into<[f32; 3]>) -> [f64; 4] {
        let point = point.into();
        from_fn(|i| {
            (0..3).fold(self.origin[i], |sum, n| sum + f64::from(point[n]) * self.axes[n][i])
        })
    }

    /// The point of the slice that is nearest to a point of the grid.
    #[inline]
    pub fn to_slice(self, point: impl Into<[f64; 4]>) -> [f32; 3] {
        let point = point.into();
        self.duals.map(|dual| dot(dual, from_fn(|i| point[i] - self.origin[i])) as f32)
    }

    /// The outward direction, within the slice, of the polygons that face one way. It is not of unit length.
    pub fn face_normal(self, face: crate::Face4) -> [f32; 3] {
        self.axes.map(|axis| axis[face.axis()] as f32 * face.normal()[face.axis()] as f32)
    }

    /// Whether the two are one plane once rounded, and so have the same mesh.
    ///
    /// A slice that is not along the grid's axes may round otherwise when its own axes turn within it. So to look about
    /// with no new cut, keep the slice and turn the camera in its coordinates.
    pub fn coincides(self, other: Self) -> bool {
        self.plane == other.plane
    }

    /// Whether it passes through a cell.
    pub fn cuts(self, cell: impl Into<[i32; 4]>) -> bool {
        let cell = cell.into();
        self.plane.cuts(Bounds4 { min: cell, max: cell })
    }
}

impl Plane {
    /// Positive for a corner of cells that is above it. No corner is on it.
    #[inline]
    pub(super) fn height(self, corner: [i32; 4]) -> i64 {
        (0..4).map(|i| i64::from(self.normal[i]) * i64::from(corner[i])).sum::<i64>() - self.offset
    }

    #[inline]
    pub(super) fn cuts(self, cells: Bounds4) -> bool {
        let rises = self.normal.map(i64::from);
        let rises =
            (0..4).map(|i| rises[i] * (i64::from(cells.max[i]) + 1 - i64::from(cells.min[i])));
        let start = self.height(cells.min);
        let [low, high] =
            rises.fold([start; 2], |[low, high], rise| [low + rise.min(0), high + rise.max(0)]);
        low <= 0 && high > 0
    }
}

#[inline]
fn dot(a: [f64; 4], b: [f64; 4]) -> f64 {
    (0..4).map(|i| a[i] * b[i]).sum()
}

/// The vector whose dot product with any d is the determinant of a, b, c and d. That of x, y and z is w.
fn cross(a: [f64; 4], b: [f64; 4], c: [f64; 4]) -> [f64; 4] {
    let minor = |i: usize, j: usize, k: usize| {
        let area = |i: usize, j: usize| b[i] * c[j] - b[j] * c[i];
        a[i] * area(j, k) - a[j] * area(i, k) + a[k] * area(i, j)
    };
    [-minor(1, 2, 3), minor(0, 2, 3), -minor(0, 1, 3), minor(0, 1, 2)]
}

fn floor(x: f64) -> i64 {
    x as i64 - i64::from((x as i64 as f64) > x)
}
