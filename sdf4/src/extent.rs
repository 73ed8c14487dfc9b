use crate::{Pose, Vec4};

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
        let matrix = pose.rotation.to_matrix();
        Self::from_center(matrix * self.center() + pose.position, matrix.abs() * self.half_size())
    }

    /// The ends of its 32 edges.
    pub fn edges(self) -> impl Iterator<Item = [Vec4; 2]> {
        let corner = move |bits: usize| {
            self.support(core::array::from_fn(|i| (bits >> i & 1) as f32 - 0.5).into())
        };
        let starts = |axis: usize| (0..16).filter(move |bits| bits >> axis & 1 == 0);
        (0..4).flat_map(move |axis| {
            starts(axis).map(move |bits| [corner(bits), corner(bits | 1 << axis)])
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
            | (Self::Bounded(a), Self::Prism(b)) => flatten(a).intersects(flatten(b)),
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
            Self::Prism(aabb) => Self::Prism(flatten(change(aabb))),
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

#[inline]
fn flatten(aabb: Aabb) -> Aabb {
    Aabb { min: aabb.min.with_w(0.0), max: aabb.max.with_w(0.0) }
}
