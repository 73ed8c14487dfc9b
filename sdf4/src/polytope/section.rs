//! The polyhedron that a slice cuts from a polytope.

use alloc::vec::Vec;

use super::Polytope;
use crate::Vec4;

/// A vertex within this share of the polytope's thickness from the slice lies in it.
/// Otherwise rounding would cut a cell that lies in the slice in two.
const IN_SLICE: f32 = 1e-6;

/// An edge of a [section](Polytope::section): where the slice cuts a face of the polytope.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SectionEdge {
    /// Its two ends, in the polytope's frame. Edges that meet have the same bits there.
    pub ends: [Vec4; 2],
    /// Indices into [`Polytope::cells`] of the two cells whose polygons it joins.
    pub cells: [u32; 2],
}

impl Polytope {
    /// The edges of the polyhedron where `normal.dot(point)` is `offset`, in no order. There are none on a miss.
    ///
    /// Each cell that is cut gives one convex polygon, whose sides are the edges that name it.
    /// A cell that lies in the slice is the whole section, with the polygons of its neighbors.
    ///
    /// ```
    /// use sdf4::{Polytope, Regular, Vec4};
    ///
    /// // Corner first, a tesseract passes through a tetrahedron, and is an octahedron halfway.
    /// let tesseract = Polytope::regular(Regular::Cell8, 1.0)?;
    /// assert_eq!(tesseract.section(Vec4::splat(0.5), 0.75).len(), 6);
    /// assert_eq!(tesseract.section(Vec4::splat(0.5), 0.0).len(), 12);
    /// # Ok::<(), sdf4::PolytopeError>(())
    /// ```
    pub fn section(&self, normal: impl Into<[f32; 4]>, offset: f32) -> Vec<SectionEdge> {
        let normal = Vec4::from(normal.into());
        let mut heights: Vec<f32> = self.vertices.iter().map(|v| v.dot(normal) - offset).collect();
        let (low, high) =
            heights.iter().fold((0_f32, 0_f32), |(low, high), &h| (low.min(h), high.max(h)));
        // Vertices in the slice count as below it, so a cell that lies in it is found only if the rest is above.
        let up = if high > -low { 1.0 } else { -1.0 };
        for height in &mut heights {
            *height = if height.abs() > IN_SLICE * (high - low) { up * *height } else { 0.0 };
        }
        let crossing = |side: [u32; 2]| {
            let [a, b] = side.map(|v| (self.vertices[v as usize], heights[v as usize]));
            let ((below, from), (above, to)) = if a.1 > 0.0 { (b, a) } else { (a, b) };
            (from <= 0.0 && to > 0.0).then(|| below + (above - below) * (from / (from - to)))
        };

        let mut edges = Vec::new();
        for face in &self.faces {
            let mut ends = face.sides().filter_map(crossing);
            while let (Some(a), Some(b)) = (ends.next(), ends.next()) {
                if a != b {
                    edges.push(SectionEdge { ends: [a, b], cells: face.cells });
                }
            }
        }
        edges
    }
}
