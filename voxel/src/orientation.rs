//! The 48 turns and mirrors of a cube.

use core::array::from_fn;

use crate::{Bounds, BoundsN, Face};

/// A turn or mirror about the origin that takes axes to axes. In a 4D grid it leaves w as it is.
///
/// ```
/// use voxel::{Face, Orientation};
///
/// let turn = Orientation::quarter_turn(Face::Top);
/// assert_eq!(turn.face(Face::Front), Face::Right);
/// // The origin is a corner of cell 0, so a flipped coordinate c becomes −1 − c.
/// assert_eq!(turn.cell([2, 5, 0]), [0, 5, -3]);
/// assert_eq!(turn.then(turn.inverse()), Orientation::IDENTITY);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Orientation {
    /// The directions that become +x, +y and +z.
    pub(crate) sources: [Face; 3],
}

impl Orientation {
    /// Changes nothing.
    pub const IDENTITY: Self = Self { sources: [Face::Right, Face::Top, Face::Front] };

    /// The one that takes +x, +y and +z to these directions. `None` if two of them share an axis.
    pub fn new(images: [Face; 3]) -> Option<Self> {
        let axes = images.iter().fold(0, |axes, face| axes | 1 << face.axis());
        (axes == 0b111).then(|| Self { sources: images }.inverse())
    }

    /// All 48, of which 24 are [mirrors](Self::is_mirror).
    pub fn all() -> impl Iterator<Item = Self> + Clone {
        (0..216).filter_map(|n| Self::new([n % 6, n / 6 % 6, n / 36].map(|i| Face::ALL[i])))
    }

    /// A quarter turn, counter-clockwise for someone who looks at this face from outside.
    pub fn quarter_turn(about: Face) -> Self {
        let [first, second] = [1, 2].map(|step| (about.axis() + step) % 3);
        let mut sources = Self::IDENTITY.sources;
        sources.swap(first, second);
        let flipped = if about.is_positive() { first } else { second };
        sources[flipped] = sources[flipped].opposite();
        Self { sources }
    }

    /// The mirror that swaps this face with its opposite.
    pub fn mirror(face: Face) -> Self {
        let mut sources = Self::IDENTITY.sources;
        sources[face.axis()] = sources[face.axis()].opposite();
        Self { sources }
    }

    /// Whether it makes a right hand a left one.
    pub fn is_mirror(self) -> bool {
        let flips = self.sources.iter().filter(|face| !face.is_positive()).count();
        let swaps = (self.sources[0].axis() + 1) % 3 != self.sources[1].axis();
        (flips % 2 == 1) != swaps
    }

    /// This one, and then `next`.
    #[must_use]
    pub fn then(self, next: Self) -> Self {
        Self { sources: next.sources.map(|face| self.source(face)) }
    }

    /// The one that undoes it.
    #[must_use]
    pub fn inverse(self) -> Self {
        let mut sources = self.sources;
        for (source, image) in self.sources.into_iter().zip(Self::IDENTITY.sources) {
            sources[source.axis()] = if source.is_positive() { image } else { image.opposite() };
        }
        Self { sources }
    }

    /// Where a direction goes.
    pub fn face(self, face: Face) -> Face {
        self.inverse().source(face)
    }

    /// Where a cell goes.
    #[inline]
    pub fn cell(self, cell: impl Into<[i32; 3]>) -> [i32; 3] {
        self.turn(cell.into())
    }

    /// Where a box of cells goes. An empty one stays as it is.
    pub fn bounds(self, bounds: Bounds) -> Bounds {
        self.turn_bounds(bounds)
    }

    #[inline]
    pub(crate) fn turn<const N: usize>(self, cell: [i32; N]) -> [i32; N] {
        let from = |source: &Face| cell[source.axis()] ^ -i32::from(!source.is_positive());
        from_fn(|i| self.sources.get(i).map_or(cell[i], from))
    }

    pub(crate) fn turn_bounds<const N: usize>(self, bounds: BoundsN<N>) -> BoundsN<N> {
        if bounds.is_empty() {
            return bounds;
        }
        let [a, b] = [bounds.min, bounds.max].map(|corner| self.turn(corner));
        BoundsN { min: a, max: a }.union(BoundsN { min: b, max: b })
    }

    /// The direction that goes to `face`.
    fn source(self, face: Face) -> Face {
        let source = self.sources[face.axis()];
        if face.is_positive() { source } else { source.opposite() }
    }
}

impl Default for Orientation {
    fn default() -> Self {
        Self::IDENTITY
    }
}
