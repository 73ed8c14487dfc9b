//! Cuts a polytope with the slice.
//!
//! The section is a polyhedron with a polygon for each cell that is cut. Its triangles cost the same to draw for the
//! 600-cell as for the 5-cell, where a ray would have to try every plane.

use bytemuck::{Pod, Zeroable};
use glam::{Vec3, Vec4};
use sdf4::Polytope;
use wgpu::VertexFormat::{Float32x3, Float32x4, Uint32x2};

use super::placement::{Placement, ROUNDING, crossing, to_glam};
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
    let to_eye = placement.to_eye();
    let mut vertices: Vec<Vec4> =
        polytope.vertices().iter().map(|&v| to_eye(to_glam(v) * scale)).collect();
    let (low, high) =
        vertices.iter().fold((0_f32, 0_f32), |(low, high), v| (low.min(v.w), high.max(v.w)));
    // Vertices in the slice count as below it, so a cell that lies in it is seen only if the rest is above.
    let up = if high > -low { 1.0 } else { -1.0 };
    for vertex in &mut vertices {
        vertex.w = if vertex.w.abs() > ROUNDING * (high - low) { up * vertex.w } else { 0.0 };
    }

    // A face that is cut gives a side to the polygons of its two cells.
    let mut sides = Vec::new();
    let mut sums = vec![Vec4::ZERO; polytope.cells().len()];
    for face in polytope.faces() {
        let mut ends =
            face.sides().filter_map(|[a, b]| crossing(vertices[a as usize], vertices[b as usize]));
        while let (Some(a), Some(b)) = (ends.next(), ends.next()) {
            for cell in face.cells.map(|cell| cell as usize).into_iter().filter(|_| a != b) {
                sums[cell] += (a + b).extend(2.0);
                sides.push((cell, [a, b]));
            }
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
