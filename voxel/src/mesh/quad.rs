//! One rectangle of a mesh.

use core::fmt;

use crate::Face;

/// The axes that a quad's width and height run along, for each axis that it may face.
pub(super) const TANGENTS: [[usize; 2]; 3] = [[2, 1], [0, 2], [0, 1]];

/// A rectangle of visible faces that have one direction, one value and one occlusion.
///
/// Its coordinates count from its mesh's [`origin`](crate::Mesh::origin). It takes 8 bytes with a value of up to two.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Quad<T> {
    /// Six bits each, from the lowest: place along the width, along the height and along the normal; width − 1; height − 1.
    pub(super) place: u32,
    pub(super) face: Face,
    /// Two bits for each corner, from the lowest: at the start, one width on, one height on, and both.
    pub(super) occlusion: u8,
    pub(super) value: T,
}

impl<T: Copy> Quad<T> {
    /// The direction that it faces.
    #[inline]
    pub fn face(&self) -> Face {
        self.face
    }

    /// The value of the voxels that it covers.
    #[inline]
    pub fn value(&self) -> T {
        self.value
    }

    /// The lowest of the voxels that it covers, from 0 to 63.
    #[inline]
    pub fn cell(&self) -> [u8; 3] {
        self.to_xyz([self.field(0), self.field(1), self.field(2)])
    }

    /// How many voxels it covers along x, y and z: from 1 to 64, and 1 along its normal.
    #[inline]
    pub fn size(&self) -> [u8; 3] {
        self.to_xyz([self.field(3) + 1, self.field(4) + 1, 1])
    }

    /// Its corners, counter-clockwise as seen from outside in right-handed coordinates. They run from 0 to 64.
    #[inline]
    pub fn corners(&self) -> [[u8; 3]; 4] {
        let depth = self.field(2) + u8::from(self.face.is_positive());
        let (width, height) = (self.field(3) + 1, self.field(4) + 1);
        self.winding().map(|c| {
            self.to_xyz([self.field(0) + c % 2 * width, self.field(1) + c / 2 * height, depth])
        })
    }

    /// How shut in each of its [`corners`](Self::corners) is, from 0 in the open to 3 between two walls.
    /// All are 0 unless the mesher was [`with_occlusion`](crate::Mesher::with_occlusion).
    #[inline]
    pub fn occlusion(&self) -> [u8; 4] {
        self.winding().map(|corner| self.occlusion >> (2 * corner) & 3)
    }

    /// Its two counter-clockwise triangles, as indices into its [`corners`](Self::corners).
    ///
    /// They share the diagonal whose ends are less occluded, so a dark corner looks the same whichever way it points.
    #[inline]
    pub fn triangles(&self) -> [u8; 6] {
        let [a, b, c, d] = self.occlusion();
        if a + c <= b + d { [0, 1, 2, 0, 2, 3] } else { [1, 2, 3, 1, 3, 0] }
    }

    /// The corners counter-clockwise, numbered as in `occlusion`.
    #[inline]
    fn winding(&self) -> [u8; 4] {
        // Width × height is −x, −y and +z.
        if matches!(self.face, Face::Left | Face::Bottom | Face::Front) {
            [0, 1, 3, 2]
        } else {
            [0, 2, 3, 1]
        }
    }

    #[inline]
    fn field(&self, index: u32) -> u8 {
        (self.place >> (6 * index) & 63) as u8
    }

    #[inline]
    fn to_xyz(self, [u, v, depth]: [u8; 3]) -> [u8; 3] {
        let (mut xyz, [along_u, along_v]) = ([depth; 3], TANGENTS[self.face.axis()]);
        (xyz[along_u], xyz[along_v]) = (u, v);
        xyz
    }
}

impl<T: Copy + fmt::Debug> fmt::Debug for Quad<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Quad")
            .field("face", &self.face)
            .field("cell", &self.cell())
            .field("size", &self.size())
            .field("occlusion", &self.occlusion())
            .field("value", &self.value)
            .finish()
    }
}
