//! What shows the parts of objects that the slice misses: ghosts and projected edges.

use sdf4::{Camera, Extent, Pose, Primitive, Sdf, Structure, Vec4};

use super::placement::{Placement, ROUNDING};
use super::{Geometry, Object};
use crate::{Color, Line};

/// The colors of ghosts and edges that lie toward the camera's −w and toward its +w.
pub const GHOST_COLORS: [Color; 2] = [[58, 140, 255], [255, 126, 54]];

/// A ghost fades in while the slice goes through this last share of its object's thickness, so that it does not pop.
const GHOST_FADE: f32 = 0.08;

/// An edge is one pixel wide for every so many of the picture's height.
const HEIGHT_PER_WIDTH: f32 = 520.0;

/// The see-through stand-in for an object that the slice misses.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ghost {
    /// The object's pose, moved along the camera's w until the slice goes through its middle.
    pub pose: Pose,
    /// One of [`GHOST_COLORS`].
    pub color: Color,
    /// From 0 to 1. It falls with the distance from the slice.
    pub opacity: f32,
}

/// How far an object goes to each side of the slice.
#[derive(Clone, Copy)]
pub(super) struct Span([f32; 2]);

impl Span {
    pub(super) fn new(geometry: Geometry, placement: Placement) -> Self {
        match geometry {
            Geometry::Shape(shape) => Self(placement.range(|axis| shape.reach(axis, 0.0))),
            Geometry::Wgsl(shape, _) => Self::of_extent(shape.extent(), placement),
        }
    }

    pub(super) fn of_extent(extent: Extent, placement: Placement) -> Self {
        Self(placement.range(|axis| extent.reach(axis)))
    }

    /// Whether the slice cuts it or touches it.
    pub(super) fn is_cut(self) -> bool {
        self.gap() <= ROUNDING
    }

    /// How far off the slice it is, in its own thicknesses. Negative if it is cut.
    fn gap(self) -> f32 {
        let [low, high] = self.0;
        if (high - low).is_finite() { low.max(-high) / (high - low) } else { -1.0 }
    }

    pub(super) fn ghost(self, pose: Pose, camera: &Camera) -> Option<Ghost> {
        let (gap, middle) = (self.gap(), self.0[0].midpoint(self.0[1]));
        (gap > -GHOST_FADE).then(|| Ghost {
            pose: Pose { position: pose.position - camera.off_slice() * middle, ..pose },
            color: GHOST_COLORS[usize::from(middle > 0.0)],
            opacity: if gap < 0.0 { 1.0 + gap / GHOST_FADE } else { 0.4 + 0.6 / (1.0 + 0.5 * gap) },
        })
    }
}

impl Object<'_> {
    /// The ghost that `camera` sees of it, if the slice misses it or is about to leave it.
    ///
    /// The renderer draws this by itself. It is public so that you can pick ghosts, or draw them your own way.
    pub fn ghost(&self, camera: &Camera) -> Option<Ghost> {
        Span::new(self.geometry, Placement::of_camera(camera.pose).within(self.pose))
            .ghost(self.pose, camera)
    }

    /// The lines that the renderer draws for [`edges`](Self::edges), in a picture `height` pixels high.
    pub fn edge_lines(&self, camera: &Camera, height: u32) -> Vec<Line> {
        let edges = self.world_edges().unwrap_or_default();
        // Hundreds of edges at full strength would hide the solid.
        let strength = || (32.0 / edges.len() as f32).min(1.0).powf(0.15);
        let line = |from, to, side: f32| Line {
            opacity: 0.9 * strength(),
            width: (height as f32 / HEIGHT_PER_WIDTH).max(1.0) * strength(),
            ..Line::new(from, to, GHOST_COLORS[usize::from(side > 0.0)])
        };
        let mut lines = Vec::new();
        for &[from, to] in &edges {
            let [start, end] =
                [from, to].map(|point| camera.off_slice().dot(point - camera.pose.position));
            if start * end < 0.0 {
                let crossing = from.lerp(to, start / (start - end));
                lines.extend([line(from, crossing, start), line(crossing, to, end)]);
            } else {
                lines.push(line(from, to, start + end));
            }
        }
        lines
    }

    fn world_edges(&self) -> Option<Vec<[Vec4; 2]>> {
        let (Geometry::Shape(shape), true) = (self.geometry, self.edges) else { return None };
        let (leaf, scale, inner) = shape.structure().unplaced();
        let pose = self.pose * inner;
        let place = |point: Vec4| pose.transform_point(point * scale);
        let placed = |vertices: &[Vec4], edges: &[[u32; 2]]| {
            let vertices: Vec<_> = vertices.iter().copied().map(place).collect();
            Some(edges.iter().map(|edge| edge.map(|end| vertices[end as usize])).collect())
        };
        match leaf {
            Structure::Primitive(Primitive::Hypercube(cube)) => {
                Some(cube.edges().map(|edge| edge.map(place)).collect())
            }
            Structure::Polytope(polytope) => placed(polytope.vertices(), polytope.edges()),
            Structure::Polychoron(solid) => placed(solid.vertices(), &solid.edges()),
            _ => None,
        }
    }
}
