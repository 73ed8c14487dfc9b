//! Chooses the pages and loose voxels that a frame draws.

use bytemuck::{Pod, Zeroable};
use glam::{DAffine3, DVec3, IVec3, Mat4};
use wgpu::RenderPipeline;
use wgpu::VertexFormat::{Float32x3, Sint32x4, Uint32x3};

use super::mesh::Chunk;
use crate::draw_list::{Draw, DrawList, Layer, MAX_QUADS};
use crate::frame::pack_color;
use crate::gpu::Gpu;
use crate::pipelines::{Output, Shader, Vertex, wgsl};
use crate::table::Table;
use crate::view::{Hull, View, world_to_eye};
use crate::{Frame, RenderError, Voxels};

const PAGE: Vertex = ("quad", &[Float32x3, Sint32x4]);
const LOOSE: Vertex = ("loose", &[Float32x3, Float32x3, Float32x3, Float32x3, Uint32x3, Uint32x3]);

pub(crate) struct VoxelPipelines {
    shadow: RenderPipeline,
    solid: RenderPipeline,
    glass: RenderPipeline,
    loose_shadow: RenderPipeline,
    loose_solid: RenderPipeline,
}

impl VoxelPipelines {
    pub(crate) fn new(gpu: &Gpu) -> Self {
        let shader = Shader::new(
            gpu,
            "voxel",
            wgsl!("common", "table", "voxel"),
            &[&gpu.table_layout, &gpu.grid_layout],
        );
        let pipeline =
            |vertex, fragment, layer| shader.pipeline(vertex, fragment, Output::layer(layer));
        Self {
            shadow: pipeline(PAGE, None, Layer::Shadow),
            solid: pipeline(PAGE, Some("solid"), Layer::Solid),
            glass: pipeline(PAGE, Some("glass"), Layer::Overlay),
            loose_shadow: pipeline(LOOSE, None, Layer::Shadow),
            loose_solid: pipeline(LOOSE, Some("solid"), Layer::Solid),
        }
    }
}

/// The arguments of `quad` in `voxel.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct PageInstance {
    /// The chunk's origin in eye space, and in the grid.
    position: [f32; 3],
    origin: [i32; 3],
    start: u32,
}

/// `Loose` in `voxel.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct LooseInstance {
    to_eye: [f32; 12],
    colors: [u32; 6],
}

/// `Grid` in `voxel.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct GridUniform {
    axes: [[f32; 4]; 3],
    highlight: [i32; 4],
    tint_levels: [i32; 2],
    tint: [f32; 2],
    outline: [f32; 4],
}

impl GridUniform {
    const PLAIN: Self = Self {
        axes: [[0.0; 4]; 3],
        highlight: [-1; 4],
        tint_levels: [0, 1],
        tint: [1.0; 2],
        outline: [0.0; 4],
    };
}

struct PlacedGrid<'a> {
    voxels: &'a Voxels<'a>,
    to_eye: DAffine3,
    chunks: Vec<(&'a Chunk, Hull)>,
}

#[derive(Default)]
pub(crate) struct VoxelBatch<'a> {
    grids: Vec<PlacedGrid<'a>>,
    loose: Vec<(LooseInstance, Hull)>,
    is_lit: bool,
}

impl<'a> VoxelBatch<'a> {
    pub(crate) fn new(frame: &Frame<'a>) -> Result<Self, RenderError> {
        let models = frame
            .voxels
            .iter()
            .map(|voxels| voxels.model)
            .chain(frame.loose_voxels.iter().map(|voxel| voxel.model));
        RenderError::check(
            "a voxel model matrix must be finite",
            models.flatten().flatten(),
            f32::is_finite,
        )?;
        let Some(world_to_eye) = world_to_eye(&frame.camera) else { return Ok(Self::default()) };
        // What has shrunk to nothing has no normals.
        let to_eye = |model| {
            Some(world_to_eye * DAffine3::from_mat4(Mat4::from_cols_array_2d(model).as_dmat4()))
                .filter(|m| m.matrix3.determinant() != 0.0)
        };
        let grids = frame.voxels.iter().filter(|voxels| voxels.visible).filter_map(|voxels| {
            let to_eye = to_eye(&voxels.model)?;
            let hull = |chunk: &Chunk| {
                Hull::of_box(chunk.bounds[0].as_dvec3(), chunk.bounds[1].as_dvec3(), to_eye)
            };
            Some(PlacedGrid {
                voxels,
                to_eye,
                chunks: voxels.mesh.chunks.values().map(|chunk| (chunk, hull(chunk))).collect(),
            })
        });
        let loose = frame.loose_voxels.iter().filter_map(|voxel| {
            let to_eye = to_eye(&voxel.model)?;
            let instance = LooseInstance {
                to_eye: to_eye.to_cols_array().map(|x| x as f32),
                colors: voxel.colors.map(|color| pack_color(color, 1.0)),
            };
            Some((instance, Hull::of_box(DVec3::splat(-0.5), DVec3::splat(0.5), to_eye)))
        });
        Ok(Self { grids: grids.collect(), loose: loose.collect(), is_lit: frame.is_lit() })
    }

    pub(crate) fn casters(&self) -> impl Iterator<Item = &Hull> {
        let chunks = self.grids.iter().flat_map(|grid| &grid.chunks).map(|(_, hull)| hull);
        chunks.chain(self.loose.iter().map(|(_, hull)| hull))
    }

    /// Loose voxels read no table, but their pipelines' layout needs `any_table`.
    pub(crate) fn draw(
        &self,
        pipelines: &VoxelPipelines,
        any_table: &Table,
        eye: &View,
        sun: Option<&View>,
        list: &mut DrawList,
    ) {
        for grid in &self.grids {
            let uniform = list.store(&[grid.uniform()]);
            let glass = if self.is_lit {
                (Layer::Overlay, &pipelines.glass)
            } else {
                (Layer::Solid, &pipelines.solid)
            };
            let calls = [
                (sun, true, (Layer::Shadow, &pipelines.shadow)),
                (Some(eye), true, (Layer::Solid, &pipelines.solid)),
                (Some(eye), false, glass),
            ];
            for (view, is_opaque, (layer, pipeline)) in calls {
                let Some(view) = view else { continue };
                let (pages, quads) = grid.pages(view, is_opaque);
                list.stats.quads += if view.is_sun { 0 } else { quads };
                let draw = Draw::new(pipeline, &grid.voxels.mesh.table.group, list.store(&pages));
                list.add(layer, Draw { grid: Some(uniform.clone()), quads: MAX_QUADS, ..draw });
            }
        }
        let instances: Vec<_> = self.loose.iter().map(|(instance, _)| *instance).collect();
        let (instances, grid) = (list.store(&instances), Some(list.store(&[GridUniform::PLAIN])));
        let draw = |pipeline| Draw {
            grid: grid.clone(),
            quads: 6,
            ..Draw::new(pipeline, &any_table.group, instances.clone())
        };
        list.add(Layer::Solid, draw(&pipelines.loose_solid));
        if sun.is_some() {
            list.add(Layer::Shadow, draw(&pipelines.loose_shadow));
        }
    }
}

impl PlacedGrid<'_> {
    fn uniform(&self) -> GridUniform {
        let Voxels { highlight, tint, outline, .. } = *self.voxels;
        let mut uniform = GridUniform {
            axes: [0, 1, 2]
                .map(|axis| self.to_eye.matrix3.col(axis).as_vec3().extend(0.0).to_array()),
            outline: [if outline > 0.0 { outline.min(1.0) } else { 0.0 }; 4],
            ..GridUniform::PLAIN
        };
        if let Some(([x, y, z], face)) = highlight {
            uniform.highlight = [x, y, z, face as i32];
        }
        if let Some(tint) = tint {
            uniform.tint_levels = [tint.lowest, tint.highest.saturating_sub(tint.lowest).max(1)];
            uniform.tint = [tint.at(tint.lowest), tint.at(tint.highest)];
        }
        uniform
    }

    /// The pages that are in `view` and may face it, and the number of their quads.
    fn pages(&self, view: &View, is_opaque: bool) -> (Vec<PageInstance>, usize) {
        let to_grid = self.to_eye.inverse();
        let eye = to_grid.transform_point3(view.position.as_dvec3()).as_vec3();
        let forward = to_grid.transform_vector3(-view.axes.z_axis.as_dvec3()).as_vec3();
        let (mut pages, mut quads) = (Vec::new(), 0);
        for (chunk, _) in self.chunks.iter().filter(|(_, hull)| view.rect(hull).is_some()) {
            let faces = if view.lens.is_perspective {
                chunk.facing.seen_from(eye)
            } else {
                chunk.facing.seen_along(forward)
            };
            let position = self
                .to_eye
                .transform_point3(IVec3::from(chunk.origin).as_dvec3())
                .as_vec3()
                .to_array();
            for page in chunk
                .pages
                .iter()
                .filter(|page| page.is_opaque == is_opaque && faces.contains(page.face))
            {
                pages.push(PageInstance {
                    position,
                    origin: chunk.origin,
                    start: page.start as u32,
                });
                quads += page.quads;
            }
        }
        (pages, quads)
    }
}
