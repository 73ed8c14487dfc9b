//! Grids and loose voxels, as a frame's camera sees them.

use std::array::from_fn;

use bytemuck::{Pod, Zeroable};
use glam::{DAffine3, DMat4, DVec3, DVec4, IVec3, Mat4, Vec3};
use sdf4::Camera;
use voxel::{Facing, Tint};

use super::pages::Page;
use crate::view::{Hull, View, world_to_eye};
use crate::{RenderError, Voxels, Voxels4};

/// Below this volume of a unit cube of the slice in x, y and z, a voxel is drawn as endless along w. That is off by this
/// angle at most, where stretching it any further would take the digits of its corners.
const LEAST_VOLUME: f32 = 1e-3;
/// The share of a voxel by which such a slice counts as higher, so that on a wall rounding does not choose the side.
const HAIR: f64 = 1e-3;

/// `Grid` in `voxel_face.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(super) struct GridUniform {
    axes: [[f32; 4]; 4],
    highlight: [i32; 4],
    tint_levels: [i32; 2],
    tint: [f32; 2],
    outline: f32,
    highlight_face: i32,
    is_selected: u32,
    padding: u32,
}

impl GridUniform {
    pub(super) fn new(
        axes: [[f32; 4]; 4],
        tint: Option<Tint>,
        highlight: Option<([i32; 4], usize)>,
        outline: f32,
    ) -> Self {
        let tint = tint.unwrap_or(Tint { lowest: 0, highest: 0 });
        Self {
            axes,
            highlight: highlight.map_or([0; 4], |(cell, _)| cell),
            tint_levels: [tint.lowest, tint.highest.saturating_sub(tint.lowest).max(1)],
            tint: [tint.at(tint.lowest), tint.at(tint.highest)],
            outline: if outline > 0.0 { outline.min(1.0) } else { 0.0 },
            highlight_face: highlight.map_or(-1, |(_, face)| face as i32),
            is_selected: 0,
            padding: 0,
        }
    }
}

/// How the slice meets 3D objects.
pub(super) struct Prisms {
    /// From the world's x, y, z and 1 to eye space, and to how far off the slice that is.
    to_eye: DMat4,
    /// If the slice holds the w axis, that axis in eye space, as far as the eye sees. Otherwise zero.
    pub along: Vec3,
}

/// A 3D grid's own coordinates, likewise.
pub(super) struct Model {
    pub to_eye: DMat4,
    along: Vec3,
}

impl Prisms {
    pub(super) fn new(camera: &Camera, range: f32) -> Self {
        let (rotation, hidden) = (camera.pose.rotation.to_matrix(), camera.off_slice());
        if let Some(to_eye) = world_to_eye(camera).filter(|_| hidden.w.abs() > LEAST_VOLUME) {
            let mut to_eye = DMat4::from(to_eye);
            to_eye.w_axis.w = 0.0;
            return Self { to_eye, along: Vec3::ZERO };
        }
        let higher = hidden * hidden[hidden.abs().max_position()].signum();
        let rows = [rotation.col(0), rotation.col(1), rotation.col(2), higher];
        let [x, y, z, w] = rows.map(|row| {
            let [row, eye] =
                [row, camera.pose.position].map(|v| Vec3::from(v.truncate()).as_dvec3());
            row.extend(-row.dot(eye))
        });
        Self {
            to_eye: DMat4::from_cols(x, y, z, w).transpose(),
            along: Vec3::from_array(from_fn(|i| rows[i].w)) * range,
        }
    }

    /// `None` for what has shrunk to nothing, and so has no normals.
    pub(super) fn place(&self, model: &[[f32; 4]; 4]) -> Option<Model> {
        let model = DAffine3::from_mat4(Mat4::from_cols_array_2d(model).as_dmat4());
        let mut to_eye = self.to_eye * DMat4::from(model);
        to_eye.w_axis.w -= HAIR * to_eye.row(3).truncate().length();
        (model.matrix3.determinant() != 0.0).then_some(Model { to_eye, along: self.along })
    }
}

impl Model {
    fn affine(&self) -> DAffine3 {
        let [x, y, z, w] = from_fn(|axis| self.to_eye.col(axis).truncate());
        DAffine3::from_cols(x, y, z, w)
    }

    /// That of a box, unless the slice misses it.
    pub(super) fn hull(&self, [min, max]: [DVec3; 2]) -> Option<Hull> {
        let mut hull = Hull::of_box(min, max, self.affine());
        if self.along == Vec3::ZERO {
            return Some(hull);
        }
        let heights = self.to_eye.row(3);
        hull.points = hull
            .points
            .iter()
            .flat_map(|&point| [point - self.along, point + self.along])
            .collect();
        let reach = heights.truncate().abs().dot(max - min) / 2.0;
        (heights.dot(min.midpoint(max).extend(1.0)).abs() <= reach).then_some(hull)
    }
}

/// `Page` in `voxel_face.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(super) struct PageInstance {
    position: [f32; 4],
    origin: [i32; 4],
    start: u32,
}

/// A grid of either kind.
pub(super) struct PlacedGrid<'a> {
    pub uniform: GridUniform,
    pub table: &'a wgpu::BindGroup,
    pub chunks: Vec<PlacedChunk<'a>>,
    /// From eye space, if the faces that look away can be told by it.
    to_grid: Option<DAffine3>,
}

pub(super) struct PlacedChunk<'a> {
    pub hull: Hull,
    position: [f32; 4],
    origin: [i32; 4],
    pages: ChunkPages<'a>,
}

enum ChunkPages<'a> {
    ByFace(Facing, &'a [(voxel::Face, Page)]),
    Mixed(&'a [Page]),
}

impl<'a> PlacedGrid<'a> {
    pub(super) fn new(voxels: &Voxels<'a>, prisms: &Prisms) -> Option<Self> {
        let model = prisms.place(&voxels.model)?;
        let mut axes = model.to_eye.as_mat4().to_cols_array_2d();
        axes[3] = prisms.along.extend(0.0).into();
        let highlight = voxels.highlight.map(|([x, y, z], face)| ([x, y, z, 0], face.index()));
        let uniform = GridUniform::new(axes, voxels.tint, highlight, voxels.outline);
        let chunks = voxels.mesh.chunks.values().filter_map(|chunk| {
            let origin = IVec3::from(chunk.origin);
            Some(PlacedChunk {
                hull: model.hull(chunk.bounds.map(|corner| corner.as_dvec3()))?,
                position: (model.to_eye * origin.as_dvec3().extend(1.0)).as_vec4().into(),
                origin: origin.extend(0).into(),
                pages: ChunkPages::ByFace(chunk.facing, &chunk.pages),
            })
        });
        Some(Self {
            uniform: GridUniform { is_selected: voxels.selected.into(), ..uniform },
            table: &voxels.mesh.pages.table.group,
            chunks: chunks.collect(),
            to_grid: (prisms.along == Vec3::ZERO).then(|| model.affine().inverse()),
        })
    }

    pub(super) fn sliced(voxels: &Voxels4<'a>, camera: &Camera) -> Result<Self, RenderError> {
        let (mesh, slice) = (voxels.mesh, voxels.mesh.slice_of(camera)?);
        if mesh.slice.is_some_and(|cut| !cut.coincides(slice)) {
            return Err(RenderError::StaleSlice);
        }
        // The slice's axes are at right angles, so a step along one of the grid's shows as the normal of that side.
        let steps: [_; 4] = from_fn(|axis| {
            Vec3::from(slice.face_normal(voxel::Face4::ALL[2 * axis + 1])) * mesh.side * mesh.side
        });
        let axes = from_fn(|axis| steps[axis].extend(slice.normal()[axis]).into());
        let highlight = voxels.highlight.map(|(cell, face)| (cell, face.index()));
        let chunks = mesh.chunks.values().map(|chunk| {
            let position = Vec3::from(slice.to_slice(DVec4::from(chunk.origin.map(f64::from))));
            let corner = |n: usize| {
                (0..4).map(|i| steps[i] * chunk.bounds[n >> i & 1][i]).sum::<Vec3>() + position
            };
            let hull = Hull { points: (0..16).map(corner).collect(), radius: 0.0 };
            PlacedChunk {
                hull,
                position: position.extend(0.0).into(),
                origin: chunk.origin,
                pages: ChunkPages::Mixed(&chunk.pages),
            }
        });
        let uniform = GridUniform::new(axes, voxels.tint, highlight, voxels.outline);
        Ok(Self {
            uniform,
            table: &mesh.pages.table.group,
            chunks: chunks.collect(),
            to_grid: None,
        })
    }

    pub(super) fn is_selected(&self) -> bool {
        self.uniform.is_selected != 0
    }

    /// The pages that are in `view` and may face it, and the number of their quads.
    pub(super) fn pages(&self, view: &View, is_opaque: bool) -> (Vec<PageInstance>, usize) {
        let sight = self.to_grid.map(|to_grid| match view.lens.is_perspective {
            true => to_grid.transform_point3(view.position.as_dvec3()).as_vec3(),
            false => to_grid.transform_vector3(-view.axes.z_axis.as_dvec3()).as_vec3(),
        });
        let (mut pages, mut quads) = (Vec::new(), 0);
        for chunk in self.chunks.iter().filter(|chunk| view.rect(&chunk.hull).is_some()) {
            let mut add = |page: &Page| {
                if page.is_opaque == is_opaque {
                    pages.push(PageInstance {
                        position: chunk.position,
                        origin: chunk.origin,
                        start: page.start as u32,
                    });
                    quads += page.quads;
                }
            };
            match chunk.pages {
                ChunkPages::Mixed(all) => all.iter().for_each(add),
                ChunkPages::ByFace(facing, all) => {
                    let faces = match sight {
                        Some(eye) if view.lens.is_perspective => facing.seen_from(eye),
                        Some(forward) => facing.seen_along(forward),
                        None => voxel::FaceMask::ALL,
                    };
                    all.iter()
                        .filter(|(face, _)| faces.contains(*face))
                        .for_each(|(_, page)| add(page));
                }
            }
        }
        (pages, quads)
    }
}
