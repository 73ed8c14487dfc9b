//! The triangles of a polytope's section.
//!
//! The section is a polyhedron with a polygon for each cell that is cut. Its triangles cost the same to draw for the
//! 600-cell as for the 5-cell, where a ray would have to try every plane.

use bytemuck::{Pod, Zeroable};
use glam::{Vec3, Vec4};
use sdf4::Polytope;
use wgpu::VertexFormat::{Float32x3, Float32x4, Uint32x2};

use super::placement::{Placement, to_glam};
use super::tracers::Look;
use crate::pipelines::Vertex;
use crate::view::{Hull, View};

pub(super) const FACET: Vertex =
    ("facet", &[Float32x3, Float32x3, Float32x3, Float32x3, Float32x4, Uint32x2]);

/// The arguments of `facet` in `section.wgsl`: a triangle from the middle of a polygon to one of its sides.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(super) struct Facet {
    middle: [f32; 3],
    side: [[f32; 3]; 2],
    normal: [f32; 3],
    cell: [f32; 4],
    look: Look,
}

impl Facet {
    pub(super) fn faces(&self, view: &View) -> bool {
        let toward = if view.lens.is_perspective {
            view.position - Vec3::from(self.middle)
        } else {
            view.axes.z_axis
        };
        toward.dot(self.normal.into()) > 0.0
    }
}

/// The triangles of the section of `polytope`, made `scale` times as large, and their bound.
pub(super) fn section(
    polytope: &Polytope,
    scale: f32,
    placement: Placement,
    look: Look,
) -> (Vec<Facet>, Hull) {
    let (to_eye, off_slice) = (placement.to_eye(), placement.axes.w_axis);
    let mut sides = Vec::new();
    let mut sums = vec![Vec4::ZERO; polytope.cells().len()];
    for edge in polytope.section(off_slice, off_slice.dot(placement.origin) / scale) {
        let [a, b] = edge.ends.map(|end| to_eye(to_glam(end) * scale).truncate());
        for cell in edge.cells.map(|cell| cell as usize) {
            sums[cell] += (a + b).extend(2.0);
            sides.push((cell, [a, b]));
        }
    }

    let turn = placement.axes.transpose();
    let facet = |&(cell, side): &(usize, [Vec3; 2])| {
        let normal = to_glam(polytope.cells()[cell].normal);
        Facet {
            middle: (sums[cell].truncate() / sums[cell].w).into(),
            side: side.map(Into::into),
            normal: (turn * normal).truncate().into(),
            cell: normal.into(),
            look,
        }
    };
    let points = sides.iter().step_by(2).flat_map(|(_, side)| *side).collect();
    (sides.iter().map(facet).collect(), Hull { points, radius: 0.0 })
}
