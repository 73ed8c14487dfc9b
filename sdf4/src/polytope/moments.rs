//! A polytope's volume, centroid and second moments, summed over simplices.

use super::precise::DVec4;
use super::{PolytopeCell, PolytopeFace};
use crate::{Mat4, Moments, Vec4};

/// Each simplex joins a point inside, the middle of a cell and a triangle of one of its faces.
pub(super) fn integrate(
    vertices: &[Vec4],
    faces: &[PolytopeFace],
    cells: &[PolytopeCell],
) -> Moments {
    let apex = DVec4::mean(vertices.iter().map(|&v| v.into()));
    let at = |v: &u32| DVec4::from(vertices[*v as usize]) - apex;
    let (mut volume, mut first, mut second) = (0.0, DVec4::default(), [DVec4::default(); 4]);
    for cell in cells {
        let middle = DVec4::mean(cell.vertices.iter().map(at));
        for ring in cell.faces.iter().map(|&face| &faces[face as usize].vertices) {
            for side in ring[1..].windows(2) {
                let corners = [middle, at(&ring[0]), at(&side[0]), at(&side[1])];
                let sum = corners[0] + corners[1] + corners[2] + corners[3];
                let share = determinant(corners).abs() / 24.0;
                volume += share;
                first = first + sum * (share / 5.0);
                // Over a 4-simplex whose corners v add up to s, the mean of r rᵀ is (Σ v vᵀ + s sᵀ) / 30.
                for v in corners.into_iter().chain([sum]) {
                    for (column, along) in second.iter_mut().zip(v.0) {
                        *column = *column + v * (along * share / 30.0);
                    }
                }
            }
        }
    }
    let centroid = first * volume.recip();
    let [x, y, z, w] =
        [0, 1, 2, 3].map(|i| (second[i] * volume.recip() - centroid * centroid.0[i]).round());
    Moments {
        volume: volume as f32,
        centroid: (centroid + apex).round(),
        covariance: Mat4::from_cols(x, y, z, w),
    }
}

/// Laplace's expansion by the 2×2 minors of the first two rows and of the last two.
fn determinant([a, b, c, d]: [DVec4; 4]) -> f64 {
    let minor = |u: DVec4, v: DVec4, i: usize, j: usize| u.0[i] * v.0[j] - u.0[j] * v.0[i];
    let even = [[0, 1, 2, 3], [0, 2, 3, 1], [0, 3, 1, 2], [1, 2, 0, 3], [1, 3, 2, 0], [2, 3, 0, 1]];
    even.into_iter().map(|[i, j, k, l]| minor(a, b, i, j) * minor(c, d, k, l)).sum()
}
