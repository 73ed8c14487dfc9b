//! What a ray found.

use crate::Face;

/// The solid cell that a ray found. See [`Layout::cast`](crate::Layout::cast).
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hit<T, const N: usize> {
    /// The solid cell.
    pub cell: [i32; N],
    /// What the grid holds there.
    pub value: T,
    /// How the ray met it.
    pub kind: HitKind<N>,
    /// How far along the ray that was, in units of its direction.
    pub t: f64,
    /// The point at `t`, rounded to lie in or on the empty cell that the ray was in, so never inside a solid.
    /// For [`HitKind::Inside`] it is the origin.
    pub point: [f32; N],
}

/// How a ray met a solid cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "snake_case")
)]
pub enum HitKind<const N: usize> {
    /// It entered the cell by this face.
    Entered(Face<N>),
    /// It came within the tolerance of this face, and entered no solid before it was clear again.
    /// Only [`Layout::pick`](crate::Layout::pick) gives this.
    Grazed(Face<N>),
    /// It started in the cell.
    Inside,
}

impl<T, const N: usize> Hit<T, N> {
    /// The face that was entered or grazed, or `None` if the ray started inside.
    #[inline]
    pub fn face(&self) -> Option<Face<N>> {
        match self.kind {
            HitKind::Entered(face) | HitKind::Grazed(face) => Some(face),
            HitKind::Inside => None,
        }
    }

    /// The cell across the face, where a new voxel goes, or `None` if the ray started inside.
    ///
    /// It is empty, unless it is outside the grid's bounds, where the grid may hold cells that are not shown.
    #[inline]
    pub fn adjacent(&self) -> Option<[i32; N]> {
        let normal = self.face()?.normal();
        Some(core::array::from_fn(|i| self.cell[i].saturating_add(normal[i])))
    }
}
