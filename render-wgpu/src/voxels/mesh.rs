//! A grid's quads on the device.
//!
//! They lie in pages of a table, and a frame draws one instance for each page that it wants. So an edit sends only its
//! own chunk, and any choice of chunks and directions is a single call.

use std::collections::BTreeMap;
use std::fmt;

use glam::IVec3;
use voxel::{ChangeTracker, Face, Facing, Grid, Mesh, Mesher, Quad, Voxel};

use crate::draw_list::MAX_QUADS;
use crate::gpu::Gpu;
use crate::table::{Table, Texel};
use crate::{Color, RenderError, Renderer};

/// The alpha of glass that is given none: 45%.
const GLASS_ALPHA: u8 = 115;

/// Up to [`MAX_QUADS`] quads of one chunk that face one way.
pub(super) struct Page {
    /// Where they are in the table.
    pub start: usize,
    pub quads: usize,
    pub face: Face,
    pub is_opaque: bool,
}

pub(super) struct Chunk {
    pub origin: [i32; 3],
    /// The least and greatest corners of its quads.
    pub bounds: [IVec3; 2],
    pub facing: Facing,
    pub pages: Vec<Page>,
}

/// The visible faces of one [`Grid`], kept on the device from frame to frame.
///
/// ```no_run
/// # use render_wgpu::{Frame, Renderer, VoxelMesh, Voxels};
/// # fn draw(renderer: &mut Renderer, camera: sdf4::Camera) -> Result<(), Box<dyn std::error::Error>> {
/// let mut grid = voxel::Grid::new();
/// let mut mesh = VoxelMesh::new(renderer);
///
/// // Each frame:
/// grid.insert([0, 0, -3], [200_u8, 80, 60])?;
/// mesh.update(&grid, |color, _face| color)?;
/// let frame = Frame { voxels: &[Voxels::new(&mesh)], ..Frame::new(camera) };
/// # Ok(())
/// # }
/// ```
pub struct VoxelMesh {
    gpu: Gpu,
    tracker: ChangeTracker,
    mesher: Mesher,
    pub(super) table: Table,
    pub(super) chunks: BTreeMap<[i32; 3], Chunk>,
    /// The starts of pages that no chunk uses.
    free: Vec<usize>,
    /// Where the last page ends.
    end: usize,
}

impl VoxelMesh {
    /// A mesh of nothing, for `renderer` to draw.
    pub fn new(renderer: &Renderer) -> Self {
        Self::empty(renderer.gpu.clone())
    }

    fn empty(gpu: Gpu) -> Self {
        Self {
            tracker: ChangeTracker::new(),
            mesher: Mesher::greedy().with_occlusion(),
            table: Table::new(&gpu),
            chunks: BTreeMap::new(),
            free: Vec::new(),
            end: 0,
            gpu,
        }
    }

    /// Makes it show `grid`, within the grid's view box, and returns how many chunks that changed.
    ///
    /// Only stale chunks are meshed, so call it every frame. Voxels that are not opaque are drawn as glass,
    /// and those that are no cubes are not drawn.
    /// `color` is asked only about the faces that are meshed: to change its answers, start a new mesh.
    /// If the device cannot hold the quads, the mesh is left empty.
    pub fn update<T: Voxel>(
        &mut self,
        grid: &Grid<T>,
        mut color: impl FnMut(T, Face) -> Color,
    ) -> Result<usize, RenderError> {
        self.update_rgba(grid, |voxel, face| {
            let [r, g, b] = color(voxel, face);
            [r, g, b, GLASS_ALPHA]
        })
    }

    /// [`update`](Self::update), with each glass as opaque as its alpha says. That of an opaque voxel is ignored.
    pub fn update_rgba<T: Voxel>(
        &mut self,
        grid: &Grid<T>,
        mut color: impl FnMut(T, Face) -> [u8; 4],
    ) -> Result<usize, RenderError> {
        let keys = self.tracker.changes(grid);
        for chunk in keys.iter().filter_map(|key| self.chunks.remove(key)) {
            self.free.extend(chunk.pages.iter().rev().map(|page| page.start));
        }
        let mut mesh = Mesh::new();
        for &key in &keys {
            self.mesher.mesh_chunk(grid, key, &mut mesh);
            if !mesh.quads().is_empty() {
                let chunk = self.store(&mesh, &mut color);
                self.chunks.insert(key, chunk);
            }
            Table::check(&self.gpu, "voxel quads", self.end)
                .inspect_err(|_| *self = Self::empty(self.gpu.clone()))?;
        }
        let uploaded = self.gpu.guarded(|| {
            self.table.upload(&self.gpu);
            Ok(())
        });
        uploaded.inspect_err(|_| *self = Self::empty(self.gpu.clone()))?;
        Ok(keys.len())
    }

    fn store<T: Voxel>(
        &mut self,
        mesh: &Mesh<T>,
        color: &mut impl FnMut(T, Face) -> [u8; 4],
    ) -> Chunk {
        let (mut min, mut max) = (IVec3::MAX, IVec3::MIN);
        let (mut pages, mut texels) = (Vec::new(), Vec::new());
        for face in Face::ALL {
            for (is_opaque, range) in
                [(true, mesh.opaque_range(face)), (false, mesh.translucent_range(face))]
            {
                texels.clear();
                for quad in &mesh.quads()[range] {
                    let [cell, size] =
                        [quad.cell(), quad.size()].map(|v| IVec3::from(v.map(i32::from)));
                    (min, max) = (min.min(cell), max.max(cell + size));
                    texels.push(texel(quad, color(quad.value(), face)));
                }
                for quads in texels.chunks(MAX_QUADS) {
                    let start = self.free.pop().unwrap_or(self.end);
                    self.end = self.end.max(start + MAX_QUADS);
                    // The rest of a page is quads of no size.
                    let mut page = [[0; 4]; MAX_QUADS];
                    page[..quads.len()].copy_from_slice(quads);
                    self.table.write(start, &page);
                    pages.push(Page { start, quads: quads.len(), face, is_opaque });
                }
            }
        }
        let origin = mesh.origin();
        Chunk {
            origin,
            bounds: [min, max].map(|corner| corner + IVec3::from(origin)),
            facing: mesh.facing(),
            pages,
        }
    }
}

/// What `quad` in `voxel.wgsl` reads. The width and height run along the two axes after the normal's.
fn texel<T: Voxel>(quad: &Quad<T>, [r, g, b, alpha]: [u8; 4]) -> Texel {
    let (cell, size, face) = (quad.cell(), quad.size(), quad.face());
    let [u, v] = [1, 2].map(|next| (face.axis() + next) % 3);
    let mut occlusion = [0; 4];
    for (corner, level) in quad.corners().into_iter().zip(quad.occlusion()) {
        occlusion[usize::from(corner[u] > cell[u]) + 2 * usize::from(corner[v] > cell[v])] = level;
    }
    [
        u32::from_le_bytes([cell[0], cell[1], cell[2], face as u8]),
        u32::from_le_bytes([size[u], size[v], 0, 0]),
        // The shader tells glass by an alpha below 255.
        u32::from_le_bytes([
            r,
            g,
            b,
            if quad.value().is_opaque() { u8::MAX } else { alpha.min(254) },
        ]),
        u32::from_le_bytes(occlusion),
    ]
}

impl fmt::Debug for VoxelMesh {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("VoxelMesh").field("chunks", &self.chunks.len()).finish_non_exhaustive()
    }
}
