//! Finding the visible faces of a chunk, slice by slice.

use core::array::from_fn;
use core::fmt;

use super::Mesh;
use super::merge::{Faces, Looks};
use super::occlusion::shade;
use super::packer::Packer;
use super::volume::{Frame, Loaded, Stacks, Volume, beyond, border};
use crate::bits::{Page, ones};
use crate::grid::Cells;
use crate::{Face, Grid, Padded, Voxel, chunk_bounds, chunk_key};

/// Makes the [`Mesh`] of a chunk. It keeps its working memory, so have one for each thread and use it again.
///
/// ```
/// use voxel::{Bounds, ChangeTracker, Grid, Mesh, Mesher};
///
/// let grid = Grid::from_fn(Bounds::new([0, 0, 0], [9, 9, 9]), |_| Some(1_u8))?;
/// let (mut tracker, mut mesh) = (ChangeTracker::new(), Mesh::new());
/// let mut mesher = Mesher::greedy().with_occlusion();
/// for key in tracker.changes(&grid) {
///     mesher.mesh_chunk(&grid, key, &mut mesh);
/// }
/// assert_eq!((mesh.quads().len(), mesh.positions().count(), mesh.indices().count()), (6, 24, 36));
/// # Ok::<(), voxel::GridError>(())
/// ```
#[derive(Clone)]
pub struct Mesher {
    slicer: Slicer,
    packer: Packer,
}

impl Mesher {
    /// Merges faces that look alike into rectangles.
    ///
    /// Where a corner of one lies on the edge of another, a rasterizer can leave a pixel between them.
    /// [`Mesh::sealed_positions`] closes those joints, and [`per_face`](Self::per_face) has none.
    pub fn greedy() -> Self {
        Self::new(true)
    }

    /// Makes a quad of each visible face.
    pub fn per_face() -> Self {
        Self::new(false)
    }

    fn new(greedy: bool) -> Self {
        Self {
            slicer: Slicer { greedy, occlusion: false, stacks: Stacks::default() },
            packer: Packer::new(),
        }
    }

    /// Also works out the [occlusion](crate::Quad::occlusion) at each corner. Faces then merge only where
    /// that leaves their shading exactly as it was.
    #[must_use]
    pub fn with_occlusion(mut self) -> Self {
        self.slicer.occlusion = true;
        self
    }

    /// Replaces `mesh` with the [visible faces](Grid::faces) of one chunk. It has none if the chunk is empty or out of view.
    pub fn mesh_chunk<T: Voxel>(
        &mut self,
        grid: &Grid<T>,
        key: impl Into<[i32; 3]>,
        mesh: &mut Mesh<T>,
    ) {
        let key = key.into();
        let origin = chunk_bounds(key).min;
        mesh.reset(origin);
        let Some(chunk) = grid.chunk(key) else { return };
        let Some(part) = grid.clip(chunk.bounds()) else { return };
        let borders = Face::ALL.map(|face| {
            let layer = grid.clip(beyond(part, face));
            let neighbor = layer.and_then(|layer| {
                let chunk = grid.chunk(chunk_key(layer.min))?;
                Some(border(&chunk.cells, chunk.bounds().intersection(layer)?, face.axis()))
            });
            neighbor.unwrap_or([0; 64])
        });
        let around =
            &|[x, y, z]: [i32; 3]| grid.shown([origin[0] + x, origin[1] + y, origin[2] + z]);
        let Cells { solid, glass, planes, palette, .. } = &chunk.cells;
        self.slicer.mesh(&Volume { solid, glass, planes, palette, part, borders, around }, mesh);
    }

    /// Replaces `mesh` with the visible faces of the inner cells of a caller's own array.
    ///
    /// ```
    /// use voxel::{Face, Mesh, Mesher, Padded};
    ///
    /// // 16³ cells of ground and their border, with air only in the top layer of the border.
    /// let blocks: Vec<u8> = (0..18 * 18 * 18).map(|n| u8::from(n / 18 % 18 < 17)).collect();
    /// let chunk = Padded::new([18; 3], &blocks, |block| (block != 0).then_some(block))?;
    /// let mut mesh = Mesh::new();
    /// Mesher::greedy().mesh_padded(&chunk, &mut mesh);
    /// let [surface] = mesh.quads() else { panic!("the other faces are buried") };
    /// assert_eq!((surface.face(), surface.size()), (Face::Top, [16, 1, 16]));
    /// # Ok::<(), voxel::GridError>(())
    /// ```
    pub fn mesh_padded<C: Copy, T: Voxel>(
        &mut self,
        padded: &Padded<C, impl Fn(C) -> Option<T>>,
        mesh: &mut Mesh<T>,
    ) {
        mesh.reset([0; 3]);
        let mut palette = core::mem::take(&mut mesh.palette);
        self.slicer.mesh(&self.packer.pack(padded, &mut palette, &|cell| padded.get(cell)), mesh);
        palette.clear();
        mesh.palette = palette;
    }
}

/// The options, and the memory for going through a volume.
#[derive(Clone)]
struct Slicer {
    greedy: bool,
    occlusion: bool,
    stacks: Stacks,
}

impl Slicer {
    fn mesh<T: Voxel>(&mut self, volume: &Volume<T>, mesh: &mut Mesh<T>) {
        let mut occlusion = [[0; 66]; 8];
        let mut scratch = [0; 64];
        for axis in 0..3 {
            let frame = Frame::new(volume.part, axis);
            let stacks = self.stacks.load(volume, axis);
            let mut faces = Faces::new();
            for &face in &Face::ALL[2 * axis..][..2] {
                for depth in frame.depth[0]..frame.depth[1] + 1 {
                    let pass = Pass { volume, stacks: &stacks, frame, face, depth };
                    let front = pass.front(&mut scratch);
                    pass.find(front, &mut faces);
                    if faces.used == 0 {
                        continue;
                    }
                    if self.occlusion {
                        let is_opaque = |u, v| pass.in_front(u, v).is_some_and(T::is_opaque);
                        shade(&faces, frame, front, is_opaque, &mut occlusion);
                    }
                    let occlusion = if self.occlusion { &occlusion[..] } else { &[] };
                    let looks = Looks {
                        face,
                        depth,
                        palette: volume.palette,
                        planes: stacks.planes,
                        occlusion,
                    };
                    if self.greedy {
                        faces.greedy(&looks, &mut mesh.quads)
                    } else {
                        faces.per_face(&looks, &mut mesh.quads)
                    }
                }
                mesh.starts[face.index() + 1] = mesh.quads.len();
            }
        }
    }
}

/// One direction of one slice.
struct Pass<'a, T> {
    volume: &'a Volume<'a, T>,
    stacks: &'a Loaded<'a>,
    frame: Frame,
    face: Face,
    depth: usize,
}

impl<T: Voxel> Pass<'_, T> {
    /// The depth of the slice in front, unless that lies beyond the part.
    fn front_depth(&self) -> Option<usize> {
        let last = self.frame.depth[usize::from(self.face.is_positive())];
        (self.depth != last)
            .then(|| if self.face.is_positive() { self.depth + 1 } else { self.depth - 1 })
    }

    fn in_front(&self, u: i32, v: i32) -> Option<T> {
        (self.volume.around)(self.face.neighbor(self.frame.cell(u, v, self.depth as i32)))
    }

    /// The opaque cells of the slice in front.
    fn front<'a>(&'a self, scratch: &'a mut Page) -> &'a Page {
        let Some(depth) = self.front_depth() else {
            return &self.volume.borders[self.face.index()];
        };
        let solid = &self.stacks.solid[depth];
        let Some(glass) = self.stacks.glass else { return &solid.as_chunks().0[0] };
        *scratch = from_fn(|v| solid[v] & !glass[depth][v]);
        scratch
    }

    fn find(&self, front: &Page, faces: &mut Faces) {
        let (range, mask) = (self.frame.v[0]..self.frame.v[1] + 1, self.frame.row_mask());
        let pairs = self.stacks.solid[self.depth][range.clone()].iter().zip(&front[range.clone()]);
        let mut any = 0;
        for (row, (solid, opaque)) in faces.rows[range.clone()].iter_mut().zip(pairs) {
            *row = solid & !opaque & mask;
            any |= *row;
        }
        faces.used = 0;
        if any == 0 {
            return;
        }
        if let Some(glass) = self.stacks.glass {
            for v in range.clone() {
                faces.rows[v] &= !self.facing_their_equal(v, faces.rows[v] & glass[self.depth][v]);
            }
        }
        faces.used =
            faces.rows[range].iter().rev().fold(0, |used, &row| used << 1 | u64::from(row != 0))
                << self.frame.v[0];
    }

    /// Those of the cells in row `v` that have an equal voxel in front of them.
    fn facing_their_equal(&self, v: usize, cells: u64) -> u64 {
        if let Some(depth) = self.front_depth() {
            let differ = self
                .stacks
                .planes
                .iter()
                .fold(0, |bits, plane| bits | plane[self.depth][v] ^ plane[depth][v]);
            return cells & self.stacks.solid[depth][v] & !differ;
        }
        let own =
            |u: usize| (self.volume.around)(self.frame.cell(u as i32, v as i32, self.depth as i32));
        let equal = |&u: &usize| self.in_front(u as i32, v as i32) == own(u);
        ones(cells).filter(equal).fold(0, |bits, u| bits | 1 << u)
    }
}

impl fmt::Debug for Mesher {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Mesher")
            .field("greedy", &self.slicer.greedy)
            .field("occlusion", &self.slicer.occlusion)
            .finish_non_exhaustive()
    }
}
