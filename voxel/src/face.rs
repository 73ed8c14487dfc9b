//! The six or eight directions that a voxel faces, and sets of them.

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
    /// `None` if either of the two high bits is set.
    #[inline]
    pub const fn from_bits(bits: u8) -> Option<Self> {
        if bits <= Self::ALL.0 { Some(Self(bits)) } else { None }
    }

    /// The faces whose front an orthographic camera sees when it looks along `direction`.
    /// Those seen edge-on are left out.
    pub fn seen_along(direction: impl Into<[f32; 3]>) -> Self {
        let direction = direction.into();
        Self::from_fn(|face| direction[face.axis()] * (face.normal()[face.axis()] as f32) < 0.0)
    }
}

/// One side of a 4D voxel, which is a cube. The first six are those of [`Face`], with the same indices.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "lowercase")
)]
pub enum Face4 {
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
    /// Toward −w.
    Kata,
    /// Toward +w.
    Ana,
}

impl Face4 {
    /// Every face, in the order of [`index`](Self::index).
    pub const ALL: [Self; 8] = [
        Self::Left,
        Self::Right,
        Self::Bottom,
        Self::Top,
        Self::Back,
        Self::Front,
        Self::Kata,
        Self::Ana,
    ];

    /// The 3D face that looks the same way, unless that is along w.
    #[inline]
    pub fn to_3d(self) -> Option<Face> {
        Face::ALL.get(self.index()).copied()
    }
}

impl From<Face> for Face4 {
    #[inline]
    fn from(face: Face) -> Self {
        Self::ALL[face.index()]
    }
}

/// A set of a 4D voxel's faces, in eight bits.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct FaceMask4(u8);

impl FaceMask4 {
    /// Every byte is a mask.
    #[inline]
    pub const fn from_bits(bits: u8) -> Self {
        Self(bits)
    }
}

/// What faces and their masks have in common in three dimensions and in four.
macro_rules! faces {
    ($face:ident, $mask:ident, $n:literal) => {
        impl $face {
            /// Its place in [`ALL`](Self::ALL), and its bit in a mask.
            #[inline]
            pub const fn index(self) -> usize {
                self as usize
            }

            /// 0 for x, 1 for y, 2 for z, 3 for w.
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
            pub const fn normal(self) -> [i32; $n] {
                self.neighbor([0; $n])
            }

            /// The cell across this face of `cell`. It wraps at the ends of `i32`.
            #[inline]
            pub const fn neighbor(self, mut cell: [i32; $n]) -> [i32; $n] {
                cell[self.axis()] =
                    cell[self.axis()].wrapping_add(if self.is_positive() { 1 } else { -1 });
                cell
            }
        }

        impl $mask {
            /// No face.
            pub const NONE: Self = Self(0);
            /// All of them.
            pub const ALL: Self = Self(u8::MAX >> (8 - 2 * $n));

            /// The faces for which `keep` is true.
            #[inline]
            pub fn from_fn(mut keep: impl FnMut($face) -> bool) -> Self {
                $face::ALL.into_iter().filter(|&face| keep(face)).collect()
            }

            /// Bit `index` is set for each member.
            #[inline]
            pub const fn bits(self) -> u8 {
                self.0
            }

            /// Whether `face` is a member.
            #[inline]
            pub const fn contains(self, face: $face) -> bool {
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

            /// The members, in the order of their indices.
            #[inline]
            pub fn iter(self) -> impl Iterator<Item = $face> + Clone {
                $face::ALL.into_iter().filter(move |&face| self.contains(face))
            }
        }

        impl From<$face> for $mask {
            #[inline]
            fn from(face: $face) -> Self {
                Self(1 << face.index())
            }
        }

        impl FromIterator<$face> for $mask {
            #[inline]
            fn from_iter<I: IntoIterator<Item = $face>>(faces: I) -> Self {
                faces.into_iter().fold(Self::NONE, |mask, face| mask | face.into())
            }
        }

        impl BitOr for $mask {
            type Output = Self;
            #[inline]
            fn bitor(self, other: Self) -> Self {
                Self(self.0 | other.0)
            }
        }

        impl BitAnd for $mask {
            type Output = Self;
            #[inline]
            fn bitand(self, other: Self) -> Self {
                Self(self.0 & other.0)
            }
        }

        impl Not for $mask {
            type Output = Self;
            #[inline]
            fn not(self) -> Self {
                Self(self.0 ^ Self::ALL.0)
            }
        }

        impl fmt::Debug for $mask {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.debug_set().entries(self.iter()).finish()
            }
        }
    };
}

faces!(Face, FaceMask, 3);
faces!(Face4, FaceMask4, 4);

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
