use crate::algebra::along;
use crate::{Frame, Pose, Vec4};

/// A box along the axes, its boundary included.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(deny_unknown_fields)
)]
pub struct Aabb {
    /// The least corner.
    pub min: Vec4,
    /// The greatest corner.
    pub max: Vec4,
}

impl Aabb {
    /// All of space.
    pub const ALL: Self = Self { min: Vec4::splat(f32::NEG_INFINITY), max: Vec4::INFINITY };

    /// The box that reaches `half_size` each way from `center`.
    #[inline]
    pub fn from_center(center: Vec4, half_size: Vec4) -> Self {
        Self { min: center - half_size, max: center + half_size }
    }

    /// The least box around `points`, or `None` if there are none.
    pub fn from_points(points: impl IntoIterator<Item = Vec4>) -> Option<Self> {
        points.into_iter().map(|point| Self { min: point, max: point }).reduce(Self::union)
    }

    /// The middle.
    #[inline]
    pub fn center(self) -> Vec4 {
        self.min.midpoint(self.max)
    }

    /// The whole edge lengths.
    #[inline]
    pub fn size(self) -> Vec4 {
        self.max - self.min
    }

    /// Half the edge lengths.
    #[inline]
    pub fn half_size(self) -> Vec4 {
        self.size() * 0.5
    }

    /// The greatest absolute coordinate in it, which sets the size of rounding errors.
    #[inline]
    pub(crate) fn magnitude(self) -> f32 {
        self.min.abs().max(self.max.abs()).max_element()
    }

    /// Likewise, of its finite sides alone.
    #[inline]
    pub(crate) fn finite_magnitude(self) -> f32 {
        let finite = |corner: Vec4| corner.map(|side| if side.is_finite() { side } else { 0.0 });
        Self { min: finite(self.min), max: finite(self.max) }.magnitude()
    }

    /// Whether `point` is in it or on it.
    #[inline]
    pub fn contains(self, point: Vec4) -> bool {
        point.clamp(self.min, self.max) == point
    }

    /// Whether the two overlap or touch.
    #[inline]
    pub fn intersects(self, other: Self) -> bool {
        (self.min.max(other.min) - self.max.min(other.max)).max_element() <= 0.0
    }

    /// What lies in both, if they overlap or touch.
    #[inline]
    pub fn intersection(self, other: Self) -> Option<Self> {
        let shared = Self { min: self.min.max(other.min), max: self.max.min(other.max) };
        (shared.size().min_element() >= 0.0).then_some(shared)
    }

    /// The least box around its points with `normal.dot(point) <= offset`, if there are any. Sides may be infinite.
    pub fn behind(self, normal: Vec4, offset: f32) -> Option<Self> {
        let lowest = normal.zip(self.support(-normal), along);
        let mut clipped = self;
        for axis in (0..4).filter(|&axis| normal[axis].abs() > Frame::PARALLEL) {
            let mut others = lowest;
            others[axis] = 0.0;
            let end = (offset - others.element_sum()) / normal[axis];
            if normal[axis] > 0.0 {
                clipped.max[axis] = clipped.max[axis].min(end);
            } else {
                clipped.min[axis] = clipped.min[axis].max(end);
            }
        }
        (clipped.size().min_element() >= 0.0).then_some(clipped)
    }

    /// The outward normal and the offset of the low or the high side on each axis in turn, unless it is infinite.
    #[inline]
    pub(crate) fn side(self, index: usize) -> Option<(Vec4, f32)> {
        let (axis, high) = (index / 2, index % 2 == 1);
        let side = if high {
            (Vec4::AXES[axis], self.max[axis])
        } else {
            (Vec4::ZERO - Vec4::AXES[axis], -self.min[axis])
        };
        side.1.is_finite().then_some(side)
    }

    /// The greatest `direction.dot(point)` of its points. Sides may be infinite.
    #[inline]
    pub(crate) fn reach(self, direction: Vec4) -> f32 {
        direction.zip(self.support(direction), along).element_sum()
    }

    #[inline]
    pub(crate) fn scaled(self, factor: f32) -> Self {
        Self { min: self.min * factor, max: self.max * factor }
    }

    /// The box with w = 0.
    #[inline]
    pub(crate) fn flattened(self) -> Self {
        Self { min: self.min.with_w(0.0), max: self.max.with_w(0.0) }
    }

    /// The least box around both.
    #[inline]
    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// The box with every side moved out by `margin`.
    #[inline]
    pub fn grow(self, margin: f32) -> Self {
        Self { min: self.min - Vec4::splat(margin), max: self.max + Vec4::splat(margin) }
    }

    /// The least box around this one when it is put at `pose`.
    #[inline]
    pub fn transform(self, pose: Pose) -> Self {
        Frame::from(pose).bound(self)
    }

    /// Its 16 corners.
    pub fn corners(self) -> impl Iterator<Item = Vec4> {
        (0..16).map(move |bits| self.corner(bits))
    }

    /// The corner that is on the high side along the axes whose bits are set.
    fn corner(self, bits: usize) -> Vec4 {
        self.support(core::array::from_fn(|axis| (bits >> axis & 1) as f32 - 0.5).into())
    }

    /// The ends of its 32 edges.
    pub fn edges(self) -> impl Iterator<Item = [Vec4; 2]> {
        let starts = |axis: usize| (0..16).filter(move |bits| bits >> axis & 1 == 0);
        (0..4).flat_map(move |axis| {
            starts(axis).map(move |bits| [self.corner(bits), self.corner(bits | 1 << axis)])
        })
    }

    /// The corner farthest along `direction`.
    #[inline]
    pub fn support(self, direction: Vec4) -> Vec4 {
        Vec4::from(core::array::from_fn(
            |i| if direction[i] < 0.0 { self.min[i] } else { self.max[i] },
        ))
    }
}

/// How far a shape goes. No box in it is ever infinite.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "lowercase")
)]
pub enum Extent {
    /// It lies within the box.
    Bounded(Aabb),
    /// It lies within the box in x, y and z, and is endless along w, like every 3D object. The box's w is zero.
    Prism(Aabb),
    /// It has no bound, like a half-space.
    Endless,
}

impl Extent {
    /// The box, unless it is endless. A prism's has w = 0.
    #[inline]
    pub fn aabb(self) -> Option<Aabb> {
        match self {
            Self::Bounded(aabb) | Self::Prism(aabb) => Some(aabb),
            Self::Endless => None,
        }
    }

    /// The same as a box, whose sides are infinite where it is endless.
    #[inline]
    pub fn bounds(self) -> Aabb {
        match self {
            Self::Bounded(aabb) => aabb,
            Self::Prism(Aabb { min, max }) => {
                Aabb { min: min.with_w(f32::NEG_INFINITY), max: max.with_w(f32::INFINITY) }
            }
            Self::Endless => Aabb::ALL,
        }
    }

    /// Whether `point` is within it.
    #[inline]
    pub fn contains(self, point: Vec4) -> bool {
        self.intersects(Self::Bounded(Aabb { min: point, max: point }))
    }

    /// Whether the two overlap or touch. Against a prism only x, y and z count.
    #[inline]
    pub fn intersects(self, other: Self) -> bool {
        match (self, other) {
            (Self::Endless, _) | (_, Self::Endless) => true,
            (Self::Bounded(a), Self::Bounded(b)) => a.intersects(b),
            (Self::Prism(a), Self::Prism(b) | Self::Bounded(b))
            | (Self::Bounded(a), Self::Prism(b)) => a.flattened().intersects(b.flattened()),
        }
    }

    /// The least extent around both. That of a bounded shape and a 3D object is endless.
    #[inline]
    #[must_use]
    pub fn union(self, other: Self) -> Self {
        match (self, other) {
            (Self::Bounded(a), Self::Bounded(b)) => Self::Bounded(a.union(b)),
            (Self::Prism(a), Self::Prism(b)) => Self::Prism(a.union(b)),
            _ => Self::Endless,
        }
    }

    /// The extent with every side moved out by `margin`.
    #[inline]
    pub fn grow(self, margin: f32) -> Self {
        self.with_aabb(|aabb| aabb.grow(margin))
    }

    /// The greatest `direction.dot(point)` of its points, which may be infinite.
    #[inline]
    pub fn reach(self, direction: Vec4) -> f32 {
        match self {
            Self::Prism(_) if direction.w != 0.0 => f32::INFINITY,
            Self::Bounded(aabb) | Self::Prism(aabb) => aabb.support(direction).dot(direction),
            Self::Endless => f32::INFINITY,
        }
    }

    /// An extent of the same kind with another box.
    #[inline]
    pub(crate) fn with_aabb(self, change: impl FnOnce(Aabb) -> Aabb) -> Self {
        match self {
            Self::Bounded(aabb) => Self::Bounded(change(aabb)),
            Self::Prism(aabb) => Self::Prism(change(aabb).flattened()),
            Self::Endless => Self::Endless,
        }
    }

    /// An extent of the same kind, measured anew by how far `reach` goes along each axis.
    #[inline]
    pub(crate) fn measure(self, reach: impl Fn(Vec4) -> f32) -> Self {
        self.with_aabb(|_| {
            let axes = if matches!(self, Self::Prism(_)) { 3 } else { 4 };
            let side = |sign: f32| {
                Vec4::from(core::array::from_fn(|i| {
                    if i < axes { sign * reach(Vec4::AXES[i] * sign) } else { 0.0 }
                }))
            };
            // The sides of an empty intersection pass each other.
            let min = side(-1.0);
            Aabb { min, max: side(1.0).max(min) }
        })
    }
}
