//! Refused input.

use core::fmt;

/// Why a ray, a layout, a box or a table could not be built. Each variant holds the value at fault.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum InputError {
    /// A component of a ray's origin is not finite.
    Origin(f32),
    /// A component of a ray's direction is not finite.
    Direction(f32),
    /// A ray's direction is zero, or a segment's ends are the same.
    ZeroDirection,
    /// A maximum t is negative or NaN.
    MaxT(f64),
    /// A component of a cursor position is not finite.
    Cursor(f32),
    /// An entry of a matrix is not finite.
    Matrix(f32),
    /// A matrix takes the cursor's line of sight to a single point, or its near end to infinity.
    SingularMatrix,
    /// The size of a cell or a box is not finite and positive.
    Size(f32),
    /// A component of a layout's offset is not finite.
    Offset(f32),
    /// A tolerance is not strictly between 0 and 0.5.
    Tolerance(f32),
    /// A component of a box's position is not finite.
    Position(f32),
    /// A component of a box's motion is not finite.
    Motion(f32),
    /// A face was asked for on an axis that the grid does not have.
    Axis(usize),
    /// A pick table was asked to cover a box with these sides, which is past its limits.
    TableSize([u64; 3]),
}

impl fmt::Display for InputError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Origin(x) => {
                write!(f, "a ray's origin must be finite, but has the component {x}")
            }
            Self::Direction(x) => {
                write!(f, "a ray's direction must be finite, but has the component {x}")
            }
            Self::ZeroDirection => write!(f, "a ray's direction must not be zero"),
            Self::MaxT(t) => write!(f, "a ray's maximum t must be zero or more, not {t}"),
            Self::Cursor(x) => {
                write!(f, "a cursor position must be finite, but has the component {x}")
            }
            Self::Matrix(x) => write!(f, "a matrix must be finite, but has the entry {x}"),
            Self::SingularMatrix => {
                write!(f, "the matrix gives no ray: it is singular, or has another depth range")
            }
            Self::Size(x) => write!(f, "a size must be finite and positive, not {x}"),
            Self::Offset(x) => {
                write!(f, "a grid's offset must be finite, but has the component {x}")
            }
            Self::Tolerance(x) => {
                write!(f, "a tolerance must be above 0 and below 0.5 cells, not {x}")
            }
            Self::Position(x) => {
                write!(f, "a box's position must be finite, but has the component {x}")
            }
            Self::Motion(x) => {
                write!(f, "a box's motion must be finite, but has the component {x}")
            }
            Self::Axis(axis) => write!(f, "the grid has no axis {axis}"),
            Self::TableSize([x, y, z]) => {
                write!(
                    f,
                    "a pick table over {x}×{y}×{z} cells is past the limit of 16,000 a side or 2²⁷ tiles"
                )
            }
        }
    }
}

impl core::error::Error for InputError {}

/// `values`, unless one is not finite.
#[inline]
pub(crate) fn finite<const N: usize>(
    values: [f32; N],
    error: fn(f32) -> InputError,
) -> Result<[f32; N], InputError> {
    values.into_iter().find(|x| !x.is_finite()).map_or(Ok(values), |x| Err(error(x)))
}

/// `size`, if it is finite and positive.
#[inline]
pub(crate) fn positive(size: f32) -> Result<f32, InputError> {
    if size.is_finite() && size > 0.0 { Ok(size) } else { Err(InputError::Size(size)) }
}
