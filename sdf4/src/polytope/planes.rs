//! The hyperplane of each cell, and the proof that they bound a convex solid.

use alloc::vec::Vec;
use core::array::from_fn;

use super::cloud::Cloud;
use super::{PolytopeCell, PolytopeError};
use crate::Vec4;
use crate::precise::{DVec, DVec4};

/// How far a vertex may stray from a cell's plane, as a share of the polytope's radius.
/// Files written with three decimals need this much; a shallower dent passes for rounding.
const FLATNESS: f64 = 1.0 / 256.0;

/// A cell thinner than this share of its length has no plane that `f32` vertices could fix.
const THINNEST: f64 = 1e-6;

/// Gives each list of vertices its outward plane. The cells' faces are left empty.
pub(super) fn fit_cells(
    vertices: &[Vec4],
    lists: Vec<Vec<u32>>,
) -> Result<Vec<PolytopeCell>, PolytopeError> {
    let center = DVec4::mean(vertices.iter().map(|&v| v.into()));
    let centered: Vec<DVec4> = vertices.iter().map(|&v| DVec4::from(v) - center).collect();
    let radius = centered.iter().map(|v| v.length()).fold(0.0, f64::max);
    let tolerance = FLATNESS * radius;
    let cloud = Cloud::new(centered.iter().map(|v| v.round()).collect());

    let fit = |(cell, list): (usize, Vec<u32>)| {
        let mut points: Vec<DVec4> = list.iter().map(|&v| centered[v as usize]).collect();
        let middle = DVec4::mean(points.iter().copied());
        points.iter_mut().for_each(|point| *point = *point - middle);
        let normal = fit_normal(&points).ok_or(PolytopeError::DegenerateCell(cell))?;
        if points.iter().any(|point| point.dot(normal).abs() > tolerance) {
            return Err(PolytopeError::CellNotFlat(cell));
        }
        let normal = (normal * normal.dot(middle).signum()).round();
        let height = DVec4::from(normal).dot(middle);
        let limit = (height + tolerance) as f32;
        if cloud.any(normal, |vertex| vertex.dot(normal) > limit) {
            return Err(PolytopeError::NotConvex(cell));
        }
        // Only a polytope that is itself flat has a cell through its center.
        if height <= THINNEST * radius {
            return Err(PolytopeError::NoVolume);
        }
        let offset = DVec4::from(normal).dot(middle + center) as f32;
        Ok(PolytopeCell { normal, offset, vertices: list, faces: Vec::new() })
    };
    lists.into_iter().enumerate().map(fit).collect()
}

/// The least-squares normal of points centered on the origin, unless they span fewer than three dimensions.
///
/// This is Gram–Schmidt on the columns of coordinates, widest first. The combination of axes
/// that is left is the one along which the points vary least.
fn fit_normal(points: &[DVec4]) -> Option<DVec4> {
    let inner = |a: DVec4, b: DVec4| points.iter().map(|p| p.dot(a) * p.dot(b)).sum::<f64>();
    let mut axes: [DVec4; 4] = from_fn(|i| DVec(from_fn(|j| f64::from(i == j))));
    let least_spread = THINNEST * THINNEST * points.iter().map(|p| p.dot(*p)).sum::<f64>();
    for step in 0..3 {
        let spreads = (step..4).map(|i| (inner(axes[i], axes[i]), i));
        let (spread, widest) = spreads.max_by(|a, b| a.0.total_cmp(&b.0))?;
        if spread <= least_spread {
            return None;
        }
        axes.swap(step, widest);
        for i in step + 1..4 {
            axes[i] = axes[i] - axes[step] * (inner(axes[i], axes[step]) / spread);
        }
    }
    Some(axes[3].normalize())
}
