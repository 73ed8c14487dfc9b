//! The sides of a cell.

use crate::InputError;
use crate::track::Track;
use core::fmt;

/// One of the `2 * N` sides of a cell or a box, named by the way it looks: `+x`, `-x`, `+y` and so on.
///
/// ```
/// let top = picking::Face::<3>::new(1, picking::Sign::Plus)?;
/// assert_eq!(top.normal(), [0, 1, 0]);
/// assert_eq!(top.to_string(), "+y");
/// # Ok::<(), picking::InputError>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Face<const N: usize> {
    axis: u8,
    sign: Sign,
}

/// Which way along its axis a [`Face`] looks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "snake_case")
)]
pub enum Sign {
    /// Toward lower coordinates.
    Minus,
    /// Toward higher coordinates.
    Plus,
}

impl<const N: usize> Face<N> {
    /// The face on `axis`, where x is 0. An axis of `N` or more is refused.
    pub fn new(axis: usize, sign: Sign) -> Result<Self, InputError> {
        if axis < N.min(4) { Ok(Self::on(axis, sign)) } else { Err(InputError::Axis(axis)) }
    }

    #[inline]
    pub(crate) fn on(axis: usize, sign: Sign) -> Self {
        Self { axis: axis as u8, sign }
    }

    /// The face that something moving along `track` runs into.
    #[inline]
    pub(crate) fn against(axis: usize, track: &Track) -> Self {
        Self::on(axis, if track.flip == 0 { Sign::Minus } else { Sign::Plus })
    }

    /// The axis that the face looks along, where x is 0.
    #[inline]
    pub fn axis(self) -> usize {
        self.axis.into()
    }

    /// Which way along its axis the face looks.
    #[inline]
    pub fn sign(self) -> Sign {
        self.sign
    }

    /// The face on the other side of the cell.
    #[inline]
    #[must_use]
    pub fn opposite(self) -> Self {
        Self { sign: if self.sign == Sign::Plus { Sign::Minus } else { Sign::Plus }, ..self }
    }

    /// The outward unit normal, which is also the step to the cell across this face.
    #[inline]
    pub fn normal(self) -> [i32; N] {
        let step = if self.sign == Sign::Plus { 1 } else { -1 };
        core::array::from_fn(|axis| if axis == self.axis() { step } else { 0 })
    }
}

impl<const N: usize> fmt::Display for Face<N> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{}{}",
            if self.sign == Sign::Plus { '+' } else { '-' },
            ['x', 'y', 'z', 'w'][self.axis()]
        )
    }
}

impl<const N: usize> fmt::Debug for Face<N> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Face({self})")
    }
}
