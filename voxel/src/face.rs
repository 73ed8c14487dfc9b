//! The six directions that a voxel faces, and sets of them.

use core::fmt;
use core::ops::{BitAnd, BitOr, Not};

/// One side of a voxel. As an integer it is twice its axis, plus one if it is positive.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "lowercase")
)]
pub enum Face {
    /// Toward −x.
    Left,
    /// Toward +x.
    Right,
    /// Toward −y.
    Bottom,
    /// Toward +y.
    Top,
    /// Toward −z.
    Back,
    /// Toward +z.
    Front,
}

impl Face {
    /// Every face, in the order of [`index`](Self::index).
    pub const ALL: [Self; 6] =
        [Self::Left, Self::Right, Self::Bottom, Self::Top, Self::Back, Self::Front];

    /// Its place in [`ALL`](Self::ALL), and its bit in a [`FaceMask`].
    #[inline]
    pub const fn index(self) -> usize {
        self as usize
    }

    /// 0 for x, 1 for y, 2 for z.
    #[inline]
    pub const fn axis(self) -> usize {
        self.index() / 2
    }

    /// Whether it faces toward greater coordinates.
    #[inline]
    pub const fn is_positive(self) -> bool {
        self.index() % 2 == 1
    }

    /// The face on the other side of the voxel.
    #[inline]
    pub const fn opposite(self) -> Self {
        Self::ALL[self.index() ^ 1]
    }

    /// The outward unit normal.
    #[inline]
    pub const fn normal(self) -> [i32; 3] {
        self.neighbor([0; 3])
    }

    /// The cell across this face of `cell`. It wraps at the ends of `i32`.
    #[inline]
    pub const fn neighbor(self, mut cell: [i32; 3]) -> [i32; 3] {
        cell[self.axis()] = cell[self.axis()].wrapping_add(if self.is_positive() { 1 } else { -1 });
        cell
    }
}

/// A set of faces, in six bits.
///
/// ```
/// use voxel::{Face, FaceMask};
///
/// let isometric = FaceMask::seen_along([-1.0, -1.0, -1.0]);
/// assert!(isometric.iter().eq([Face::Right, Face::Top, Face::Front]));
/// assert_eq!(isometric.bits(), 0b101010);
/// ```
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub struct FaceMask(u8);

impl FaceMask {
    /// No face.
    pub const NONE: Self = Self(0);
    /// All six.
    pub const ALL: Self = Self(0b11_1111);

    /// `None` if either of the two high bits is set.
    #[inline]
    pub const fn from_bits(bits: u8) -> Option<Self> {
        if bits <= Self::ALL.0 { Some(Self(bits)) } else { None }
    }

    /// The faces for which `keep` is true.
    #[inline]
    pub fn from_fn(mut keep: impl FnMut(Face) -> bool) -> Self {
        Face::ALL.into_iter().filter(|&face| keep(face)).collect()
    }

    /// The faces whose front an orthographic camera sees when it looks along `direction`.
    /// Those seen edge-on are left out.
    pub fn seen_along(direction: impl Into<[f32; 3]>) -> Self {
        let direction = direction.into();
        Self::from_fn(|face| direction[face.axis()] * (face.normal()[face.axis()] as f32) < 0.0)
    }

    /// Bit [`Face::index`] is set for each member.
    #[inline]
    pub const fn bits(self) -> u8 {
        self.0
    }

    /// Whether `face` is a member.
    #[inline]
    pub const fn contains(self, face: Face) -> bool {
        self.0 >> face.index() & 1 == 1
    }

    /// The number of members.
    #[inline]
    pub const fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    /// Whether it has no member.
    #[inline]
    pub const fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// The members, in the order of [`Face::ALL`].
    #[inline]
    pub fn iter(self) -> impl Iterator<Item = Face> + Clone {
        Face::ALL.into_iter().filter(move |&face| self.contains(face))
    }
}

impl From<Face> for FaceMask {
    #[inline]
    fn from(face: Face) -> Self {
        Self(1 << face.index())
    }
}

impl FromIterator<Face> for FaceMask {
    #[inline]
    fn from_iter<I: IntoIterator<Item = Face>>(faces: I) -> Self {
        faces.into_iter().fold(Self::NONE, |mask, face| mask | face.into())
    }
}

impl BitOr for FaceMask {
    type Output = Self;
    #[inline]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitAnd for FaceMask {
    type Output = Self;
    #[inline]
    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl Not for FaceMask {
    type Output = Self;
    #[inline]
    fn not(self) -> Self {
        Self(self.0 ^ Self::ALL.0)
    }
}

impl fmt::Debug for FaceMask {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.iter()).finish()
    }
}

#[cfg(feature = "serde")]
impl<'de> serde::Deserialize<'de> for FaceMask {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        use serde::de::{Error, Unexpected};
        #[derive(serde::Deserialize)]
        #[serde(rename = "FaceMask")]
        struct Stored(u8);
        let Stored(bits) = Stored::deserialize(deserializer)?;
        Self::from_bits(bits)
            .ok_or_else(|| D::Error::invalid_value(Unexpected::Unsigned(bits.into()), &"0 to 63"))
    }
}
