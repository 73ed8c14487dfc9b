//! Where a model stands.

use alloc::format;
use alloc::string::String;
use core::array::from_fn;

use super::bytes::Attributes;
use crate::{Face, Orientation};

/// From the file's z-up cells to the grid's y-up ones: (x, y, z) ↦ (x, z, −1 − y).
pub(super) const Y_UP: Orientation =
    Orientation { sources: [Face::Right, Face::Front, Face::Bottom] };

/// A turn or mirror about the origin, and then a shift.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Placement {
    /// The turn or mirror.
    pub orientation: Orientation,
    /// In cells. No sum of [`MAX_NODES`](super::MAX_NODES) of a file's 32-bit shifts overflows it.
    pub shift: [i64; 3],
}

impl Placement {
    /// Where a cell goes.
    #[inline]
    pub fn cell(&self, cell: [i32; 3]) -> [i64; 3] {
        let turned = self.orientation.cell(cell);
        from_fn(|i| i64::from(turned[i]) + self.shift[i])
    }

    /// The cell that goes to `cell`, for a placement that is within the grid's range.
    pub(super) fn source(&self, cell: [i32; 3]) -> [i32; 3] {
        self.orientation.inverse().cell(from_fn::<_, 3, _>(|i| cell[i] - self.shift[i] as i32))
    }

    /// This one, and then `next`.
    pub(super) fn then(self, next: Self) -> Self {
        let shift = from_fn(|i| {
            let source = next.orientation.sources[i];
            next.shift[i] + self.shift[source.axis()] * if source.is_positive() { 1 } else { -1 }
        });
        Self { orientation: self.orientation.then(next.orientation), shift }
    }

    /// Bits 0–1 and 2–3 of `_r` are the columns of the matrix's first two rows, and bits 4–6 are set for negative rows.
    pub(super) fn read(attributes: &Attributes) -> Result<Self, String> {
        let [code] = attributes.integers("_r", "rotation", [4])?;
        let shift = attributes.integers("_t", "translation", [0; 3])?.map(i64::from);
        let (first, second) = (code & 3, code >> 2 & 3);
        if !((0..256).contains(&code) && first != second && first < 3 && second < 3) {
            return Err(format!("{code} is not the code of a rotation"));
        }
        let columns = [first, second, 3 - first - second];
        let sources = from_fn(|i| Face::ALL[(2 * columns[i] + (!code >> (4 + i) & 1)) as usize]);
        Ok(Self { orientation: Orientation { sources }, shift })
    }
}
