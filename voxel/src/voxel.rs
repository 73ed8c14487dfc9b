//! What a cell holds, and which of its faces show.

use crate::FaceMask;

/// The contents of a solid cell. An empty cell is `None`, so every value is a solid, zero included.
///
/// Equal values merge into one quad. The order only serves to look values up in a chunk's palette: derive it.
///
/// ```
/// #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
/// enum Block {
///     Stone,
///     Glass,
/// }
///
/// impl voxel::Voxel for Block {
///     fn is_opaque(self) -> bool {
///         self != Block::Glass
///     }
/// }
///
/// // Stone shows through glass, while the glass has no face against the stone.
/// let world = |cell: [i32; 3]| match cell {
///     [0, 0, 0] => Some(Block::Stone),
///     [1, 0, 0] => Some(Block::Glass),
///     _ => None,
/// };
/// assert_eq!(voxel::visible_faces([0, 0, 0], world).len(), 6);
/// assert_eq!(voxel::visible_faces([1, 0, 0], world).len(), 5);
/// ```
pub trait Voxel: Copy + Ord {
    /// An opaque voxel hides the faces that touch it, and darkens corners. One that is not, such as
    /// glass, hides only the faces of its equals. Equal values must give equal answers.
    #[inline]
    fn is_opaque(self) -> bool {
        true
    }
}

impl Voxel for () {}
impl Voxel for u8 {}
impl Voxel for u16 {}
impl Voxel for u32 {}
impl Voxel for u64 {}
impl Voxel for usize {}
impl Voxel for i32 {}
impl Voxel for char {}
/// An opaque color.
impl Voxel for [u8; 3] {}

/// A color with alpha, opaque at 255.
impl Voxel for [u8; 4] {
    #[inline]
    fn is_opaque(self) -> bool {
        self[3] == u8::MAX
    }
}

/// The visible faces of `cell` in any storage that `get` reads. An empty cell has none.
pub fn visible_faces<T: Voxel>(
    cell: impl Into<[i32; 3]>,
    mut get: impl FnMut([i32; 3]) -> Option<T>,
) -> FaceMask {
    let cell = cell.into();
    let Some(value) = get(cell) else { return FaceMask::NONE };
    FaceMask::from_fn(|face| {
        get(face.neighbor(cell)).is_none_or(|other| !other.is_opaque() && other != value)
    })
}
