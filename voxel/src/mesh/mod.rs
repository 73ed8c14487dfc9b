//! Meshes, and the mesher that makes them.

mod merge;
mod mesher;
mod occlusion;
mod packer;
mod quad;
mod volume;

use alloc::vec::Vec;
use core::ops::Range;

pub use mesher::Mesher;
pub use quad::Quad;

use crate::{Face, FaceMask};

/// The visible faces of one chunk, as quads in six ranges, one for each direction.
///
/// Meshing into the same one again reuses its memory.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mesh<T: Copy> {
    origin: [i32; 3],
    /// By direction, and within that by place along the normal.
    quads: Vec<Quad<T>>,
    /// Where each direction's quads begin, and where the last end.
    starts: [usize; 7],
    /// Empty but while a padded slice is meshed. It is kept here because a mesher serves every type of voxel.
    palette: Vec<(T, u32)>,
}

impl<T: Copy> Mesh<T> {
    /// A mesh with no quad.
    pub const fn new() -> Self {
        Self { origin: [0; 3], quads: Vec::new(), starts: [0; 7], palette: Vec::new() }
    }

    /// The cell that its coordinates count from: the lowest of its chunk, or zero for a padded slice.
    pub fn origin(&self) -> [i32; 3] {
        self.origin
    }

    /// All quads, in the order of [`Face::ALL`].
    pub fn quads(&self) -> &[Quad<T>] {
        &self.quads
    }

    /// Whether it has no quad.
    pub fn is_empty(&self) -> bool {
        self.quads.is_empty()
    }

    /// Where the quads of one direction are among [`quads`](Self::quads).
    /// Four times that are their vertices, and six times their indices.
    pub fn range(&self, face: Face) -> Range<usize> {
        self.starts[face.index()]..self.starts[face.index() + 1]
    }

    /// The quads of one direction.
    pub fn quads_facing(&self, face: Face) -> &[Quad<T>] {
        &self.quads[self.range(face)]
    }

    /// What it takes to leave out whole directions when drawing. Keep it when the quads have gone to the GPU.
    pub fn facing(&self) -> Facing {
        let rearmost = |face: Face| {
            let quads = self.quads_facing(face);
            let quad = if face.is_positive() { quads.first() } else { quads.last() }?;
            Some(self.origin[face.axis()] + i32::from(quad.corners()[0][face.axis()]))
        };
        Facing { planes: Face::ALL.map(rearmost) }
    }

    /// Four vertices for each quad, in voxels from [`origin`](Self::origin).
    pub fn positions(&self) -> impl Iterator<Item = [f32; 3]> + Clone {
        self.quads.iter().flat_map(|quad| quad.corners().map(|corner| corner.map(f32::from)))
    }

    /// The [`positions`](Self::positions), with each quad grown in its plane by `overlap` voxels on every side.
    ///
    /// Draw merged quads with these. A rasterizer snaps vertices to a fraction of a pixel, which opens the joints where
    /// one quad's corner lies on another's edge, and the background sparkles through. An overlap of a sixteenth of a
    /// pixel at the mesh's distance closes them.
    pub fn sealed_positions(&self, overlap: f32) -> impl Iterator<Item = [f32; 3]> + Clone {
        self.quads.iter().flat_map(move |quad| {
            let (normal, lowest) = (quad.face().axis(), quad.cell());
            let outward =
                move |axis: usize, c: u8| if c == lowest[axis] { -overlap } else { overlap };
            quad.corners().map(|corner| {
                core::array::from_fn(|i| {
                    f32::from(corner[i]) + if i == normal { 0.0 } else { outward(i, corner[i]) }
                })
            })
        })
    }

    /// The unit normal of each vertex.
    pub fn normals(&self) -> impl Iterator<Item = [f32; 3]> + Clone {
        self.quads.iter().flat_map(|quad| [quad.face().normal().map(|c| c as f32); 4])
    }

    /// The value of each vertex.
    pub fn values(&self) -> impl Iterator<Item = T> + Clone {
        self.quads.iter().flat_map(|quad| [quad.value(); 4])
    }

    /// The [occlusion](Quad::occlusion) of each vertex.
    pub fn occlusions(&self) -> impl Iterator<Item = u8> + Clone {
        self.quads.iter().flat_map(Quad::occlusion)
    }

    /// Six indices for each quad: a list of counter-clockwise triangles.
    pub fn indices(&self) -> impl Iterator<Item = u32> + Clone {
        (0..)
            .zip(&self.quads)
            .flat_map(|(n, quad)| quad.triangles().map(|corner| 4 * n + u32::from(corner)))
    }

    fn reset(&mut self, origin: [i32; 3]) {
        self.quads.clear();
        (self.origin, self.starts) = (origin, [0; 7]);
    }
}

impl<T: Copy> Default for Mesh<T> {
    fn default() -> Self {
        Self::new()
    }
}

/// Says which directions of a [`Mesh`] can be seen. Drawing only those gives the same picture as drawing all six
/// with back faces culled.
///
/// ```
/// use voxel::{Face, Grid, Mesh, Mesher};
///
/// let mut mesh = Mesh::new();
/// Mesher::greedy().mesh_chunk(&Grid::from_voxels([([0, 0, 0], ())])?, [0, 0, 0], &mut mesh);
/// let seen = mesh.facing().seen_from([9.0, 9.0, 0.5]);
/// assert!(seen.iter().eq([Face::Right, Face::Top]));
/// assert!(seen.iter().map(|face| mesh.range(face)).eq([1..2, 3..4]));
/// # Ok::<(), voxel::GridError>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Facing {
    /// For each direction that has quads, the plane of the one furthest back, in the grid's cells.
    planes: [Option<i32>; 6],
}

impl Facing {
    /// The directions in which some quad has `eye` in front of it, for a perspective camera.
    /// `eye` is in the grid's coordinates, where a voxel is one unit.
    pub fn seen_from(&self, eye: impl Into<[f32; 3]>) -> FaceMask {
        let eye = eye.into();
        FaceMask::from_fn(|face| {
            let ahead = |plane| {
                (f64::from(eye[face.axis()]) - f64::from(plane))
                    * f64::from(face.normal()[face.axis()])
            };
            self.planes[face.index()].is_some_and(|plane| ahead(plane) > 0.0)
        })
    }

    /// The directions that have quads and face an orthographic camera that looks along `direction`.
    pub fn seen_along(&self, direction: impl Into<[f32; 3]>) -> FaceMask {
        FaceMask::seen_along(direction)
            & FaceMask::from_fn(|face| self.planes[face.index()].is_some())
    }
}
