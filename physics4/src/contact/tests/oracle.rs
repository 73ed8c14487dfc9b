//! Slow and plain answers to compare with.

use sdf4::{Pose, Sdf, Vec4};
use std::vec::Vec;

/// A convex solid with flat sides, in the world's frame.
pub(super) struct Hull {
    vertices: Vec<Vec4>,
    edges: Vec<Vec4>,
    /// Two directions in each face.
    faces: Vec<[Vec4; 2]>,
}

impl Hull {
    pub(super) fn of_box(half: Vec4, pose: Pose) -> Self {
        let sign = |corner: usize, axis: usize| if corner >> axis & 1 == 0 { -1.0 } else { 1.0 };
        let corner = |index| half * Vec4::from(core::array::from_fn(|axis| sign(index, axis)));
        let axes = pose.rotation.to_matrix().columns;
        Self {
            vertices: (0..16).map(|index| pose.transform_point(corner(index))).collect(),
            edges: axes.to_vec(),
            faces: (0..4).flat_map(|i| (0..i).map(move |j| [axes[i], axes[j]])).collect(),
        }
    }

    #[cfg(feature = "alloc")]
    pub(super) fn of_polytope(polytope: &sdf4::Polytope, pose: Pose) -> Self {
        let vertices: Vec<_> =
            polytope.vertices().iter().map(|&v| pose.transform_point(v)).collect();
        let way =
            |from: u32, to: u32| (vertices[to as usize] - vertices[from as usize]).normalize();
        let edges = polytope.edges().iter().map(|&[from, to]| way(from, to)).collect();
        let faces = polytope.faces().iter().map(|face| &face.vertices);
        let faces = faces.map(|face| [way(face[0], face[1]), way(face[0], face[2])]).collect();
        Self { vertices, edges, faces }
    }

    /// The greatest gap along any direction that is at right angles to a face and an edge, of either solid.
    /// For solids that overlap this is their signed distance, and otherwise a lower bound on it.
    pub(super) fn separation(&self, other: &Self) -> f32 {
        let top = |hull: &Self, axis: Vec4| {
            hull.vertices.iter().map(|v| v.dot(axis)).fold(f32::NEG_INFINITY, f32::max)
        };
        let mut best = f32::NEG_INFINITY;
        for [u, v] in self.faces.iter().chain(&other.faces) {
            for &edge in self.edges.iter().chain(&other.edges) {
                if let Some(axis) = u.cross(*v, edge).try_normalize() {
                    for axis in [axis, -axis] {
                        best = best.max(-top(other, -axis) - top(self, axis));
                    }
                }
            }
        }
        best
    }
}

/// How far apart two shapes are along `normal`, by their bounds. No distance is less.
pub(super) fn gap_along(a: (&dyn Sdf, Pose), b: (&dyn Sdf, Pose), normal: Vec4) -> f32 {
    let reach = |(shape, pose): (&dyn Sdf, Pose), way: Vec4| {
        let mut local = pose.inverse_transform_vector(way);
        if shape.ignores_w() && local.w.abs() < 1e-5 {
            local.w = 0.0;
        }
        shape.reach(local, 0.0) + way.dot(pose.position)
    };
    -reach(b, -normal) - reach(a, normal)
}

/// Points spread evenly over the box from −1 to 1, by an additive recurrence.
pub(super) fn scatter(count: usize) -> impl Iterator<Item = Vec4> {
    const STEPS: [f64; 4] = [0.856_674_883_9, 0.733_891_856_6, 0.628_706_721_0, 0.538_597_257_2];
    (1..=count)
        .map(|n| Vec4::from(STEPS.map(|step| ((step * n as f64).fract() * 2.0 - 1.0) as f32)))
}
