//! The six convex regular polytopes, each from its vertices and those of its dual.

use alloc::vec::Vec;
use core::array::from_fn;

use super::{Polytope, PolytopeError};
use crate::precise::{DVec, DVec4};

/// The convex regular 4D polytopes, by their number of cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "lowercase")
)]
pub enum Regular {
    /// The simplex: 5 tetrahedra.
    Cell5,
    /// The tesseract: 8 cubes.
    Cell8,
    /// The cross-polytope: 16 tetrahedra.
    Cell16,
    /// 24 octahedra.
    Cell24,
    /// 120 dodecahedra.
    Cell120,
    /// 600 tetrahedra.
    Cell600,
}

impl Regular {
    /// All six, by rising number of cells.
    pub const ALL: [Self; 6] =
        [Self::Cell5, Self::Cell8, Self::Cell16, Self::Cell24, Self::Cell120, Self::Cell600];

    /// The number in its name.
    pub const fn cell_count(self) -> usize {
        match self {
            Self::Cell5 => 5,
            Self::Cell8 => 8,
            Self::Cell16 => 16,
            Self::Cell24 => 24,
            Self::Cell120 => 120,
            Self::Cell600 => 600,
        }
    }

    /// The one with this many cells, if any.
    pub fn from_cell_count(count: usize) -> Option<Self> {
        Self::ALL.into_iter().find(|regular| regular.cell_count() == count)
    }

    /// The vertices, and the directions of the cells, at any scale.
    fn vertices_and_dual(self) -> (Vec<DVec4>, Vec<DVec4>) {
        let axes = || orbit([1.0, 0.0, 0.0, 0.0]);
        let corners = || orbit([0.5; 4]);
        let phi = (1.0 + libm::sqrt(5.0)) / 2.0;
        let icosians = || [axes(), corners(), orbit([phi / 2.0, 0.5, 0.5 / phi, 0.0])].concat();
        match self {
            Self::Cell5 => {
                let w = 1.0 / libm::sqrt(5.0);
                let base =
                    [[1.0, 1.0, 1.0], [1.0, -1.0, -1.0], [-1.0, 1.0, -1.0], [-1.0, -1.0, 1.0]];
                let mut vertices = base.map(|[x, y, z]| DVec([x, y, z, -w])).to_vec();
                vertices.push(DVec([0.0, 0.0, 0.0, 4.0 * w]));
                let dual = vertices.iter().map(|&v| v * -1.0).collect();
                (vertices, dual)
            }
            Self::Cell8 => (corners(), axes()),
            Self::Cell16 => (axes(), corners()),
            Self::Cell24 => (orbit([1.0, 1.0, 0.0, 0.0]), [axes(), corners()].concat()),
            Self::Cell120 => (tetrahedron_centers(&icosians()), icosians()),
            Self::Cell600 => (icosians(), tetrahedron_centers(&icosians())),
        }
    }
}

impl Polytope {
    /// A regular polytope with edges of length `edge`, centered on the origin.
    ///
    /// ```
    /// use sdf4::{Polytope, Regular};
    ///
    /// let polytope = Polytope::regular(Regular::Cell24, 1.0)?;
    /// assert_eq!((polytope.vertices().len(), polytope.edges().len()), (24, 96));
    /// assert!((polytope.moments().volume - 2.0).abs() < 1e-5);
    /// # Ok::<(), sdf4::PolytopeError>(())
    /// ```
    pub fn regular(kind: Regular, edge: f32) -> Result<Self, PolytopeError> {
        if !(edge > 0.0 && edge <= Self::MAX_COORDINATE) {
            return Err(PolytopeError::Edge(edge));
        }
        let (vertices, dual) = kind.vertices_and_dual();
        let cell_toward = |direction: &DVec4| -> Vec<u32> {
            let heights = || vertices.iter().map(|v| v.dot(*direction));
            let top = heights().fold(0.0, f64::max);
            (0..)
                .zip(heights())
                .filter(|&(_, height)| height > top - ROUNDING)
                .map(|(v, _)| v)
                .collect()
        };
        let scale = f64::from(edge) / edge_length(&vertices);
        Self::new(vertices.iter().map(|&v| (v * scale).round()), dual.iter().map(cell_toward))
    }
}

/// Far above `f64` rounding, and far below any true difference between these unit-sized coordinates.
const ROUNDING: f64 = 1e-9;

/// Every distinct even permutation of `point`, with every choice of signs.
fn orbit(point: [f64; 4]) -> Vec<DVec4> {
    let mut points: Vec<DVec4> = Vec::new();
    // The even permutations of four are the three turns of the last three, after each double swap.
    for turn in [[0, 1, 2, 3], [0, 2, 3, 1], [0, 3, 1, 2]] {
        for (swap, signs) in (0..4).flat_map(|swap| (0..16).map(move |signs| (swap, signs))) {
            let sign = |i: usize| if signs >> i & 1 == 1 { -1.0 } else { 1.0 };
            let image = from_fn(|i| sign(i) * point[turn[i ^ swap]]);
            if points.iter().all(|known| known.0 != image) {
                points.push(DVec(image));
            }
        }
    }
    points
}

/// All vertices of a regular polytope are alike, so the first one's nearest neighbor will do.
fn edge_length(vertices: &[DVec4]) -> f64 {
    vertices[1..].iter().map(|&v| (v - vertices[0]).length()).fold(f64::INFINITY, f64::min)
}

/// The center of each four vertices that are all joined by edges.
fn tetrahedron_centers(vertices: &[DVec4]) -> Vec<DVec4> {
    let reach = edge_length(vertices) + ROUNDING;
    let joined = |a: usize, b: usize| (vertices[a] - vertices[b]).length() < reach;
    let mut cliques: Vec<Vec<usize>> = (0..vertices.len()).map(|v| Vec::from([v])).collect();
    for size in 1..4 {
        let mut larger = Vec::new();
        for clique in &cliques {
            let later = clique[size - 1] + 1..vertices.len();
            let fitting = later.filter(|&v| clique.iter().all(|&member| joined(member, v)));
            larger.extend(fitting.map(|v| [clique, &[v][..]].concat()));
        }
        cliques = larger;
    }
    cliques.iter().map(|clique| DVec4::mean(clique.iter().map(|&v| vertices[v]))).collect()
}
