//! The shortest way out of an overlap, by growing a polytope inside the set of differences.

use super::convex::Differences;
use super::nearest::{add_scaled, dot, narrow, widen};
use sdf4::Vec4;

/// Room for the polytope. Round shapes deep in each other fill it, and get the best direction tried by then.
const VERTICES: usize = 64;
const FACETS: usize = 320;
const RIDGES: usize = 128;

/// The search ends when the depth is known to this part of the smaller shape's radius.
const TOLERANCE: f64 = 1e-6;

type Point = [f64; 4];

/// A tetrahedron of the boundary, with `normal`·p ≥ `level` inside.
#[derive(Clone, Copy, Default)]
struct Facet {
    /// In rising order, so that a ridge reads the same from both sides.
    corners: [u8; 4],
    normal: Point,
    level: f64,
}

struct Hull {
    vertices: [Point; VERTICES],
    facets: [Facet; FACETS],
    len: usize,
    inside: Point,
}

/// The unit normal along which the shapes overlap least.
pub(super) fn shallowest(set: &Differences<'_>, guess: Vec4) -> Vec4 {
    let tolerance = TOLERANCE * f64::from(set.size);
    let mut best = (dot(set.lowest(guess), widen(guess)), guess);
    let Some(mut hull) = Hull::simplex(set, guess) else { return guess };
    for index in 5..VERTICES {
        let facets = hull.facets[..hull.len].iter();
        let Some(&facet) = facets.max_by(|a, b| a.level.total_cmp(&b.level)) else { break };
        let normal = narrow(facet.normal);
        let point = set.lowest(normal);
        let separation = dot(point, facet.normal);
        if separation > best.0 {
            best = (separation, normal);
        }
        if facet.level - best.0 <= tolerance || hull.grow(index, point, 1e-3 * tolerance).is_none()
        {
            break;
        }
    }
    best.1
}

impl Hull {
    /// Five points of the set, each as far as may be from the span of those before.
    fn simplex(set: &Differences<'_>, guess: Vec4) -> Option<Self> {
        let mut vertices = [[0.0; 4]; VERTICES];
        let first = set.lowest(guess);
        vertices[0] = first;
        let mut free = Vec4::AXES;
        let mut direction = -guess;
        for vertex in &mut vertices[1..5] {
            let ends = [direction, -direction].map(|way| set.lowest(way));
            let [out, back] = ends.map(|end| narrow(add_scaled(end, first, -1.0)));
            let farther = out.dot(direction).abs() >= back.dot(direction).abs();
            *vertex = ends[usize::from(!farther)];
            // `free` projects onto the directions that no edge has yet.
            let edge = if farther { out } else { back };
            let new = Vec4::from(free.map(|row| row.dot(edge))).try_normalize()?;
            free = free.map(|row| row.reject_from_normalized(new));
            direction = free[Vec4::from(free.map(Vec4::length_squared)).max_position()];
        }
        let inside = vertices[..5].iter().fold([0.0; 4], |sum, &point| add_scaled(sum, point, 0.2));
        let mut hull = Self { vertices, facets: [Facet::default(); FACETS], len: 0, inside };
        for left_out in 0..5 {
            hull.push([0, 1, 2, 3].map(|corner| corner + u8::from(corner >= left_out)))?;
        }
        Some(hull)
    }

    /// Replaces the facets that `point` is more than `flat` beyond by a cone from it. `None` if there is no room.
    fn grow(&mut self, index: usize, point: Point, flat: f64) -> Option<()> {
        self.vertices[index] = point;
        // A ridge between two lost facets is met twice and cancels, which leaves the horizon.
        let (mut horizon, mut count) = ([[0; 3]; RIDGES], 0);
        for slot in (0..self.len).rev() {
            let Facet { corners: [a, b, c, d], normal, level } = self.facets[slot];
            if dot(normal, point) < level - flat {
                self.len -= 1;
                self.facets[slot] = self.facets[self.len];
                for ridge in [[a, b, c], [a, b, d], [a, c, d], [b, c, d]] {
                    if let Some(twin) = horizon[..count].iter().position(|&old| old == ridge) {
                        count -= 1;
                        horizon[twin] = horizon[count];
                    } else {
                        *horizon.get_mut(count)? = ridge;
                        count += 1;
                    }
                }
            }
        }
        horizon[..count].iter().try_for_each(|&[a, b, c]| self.push([a, b, c, index as u8]))
    }

    /// `None` if there is no room, or the facet is flat.
    fn push(&mut self, corners: [u8; 4]) -> Option<()> {
        let [origin, rest @ ..] = corners.map(|corner| self.vertices[usize::from(corner)]);
        let [u, v, w] = rest.map(|point| add_scaled(point, origin, -1.0));
        let area = |i: usize, j: usize| u[i] * v[j] - u[j] * v[i];
        let volume = |i, j, k| area(i, j) * w[k] - area(i, k) * w[j] + area(j, k) * w[i];
        let cross = [volume(1, 2, 3), -volume(0, 2, 3), volume(0, 1, 3), -volume(0, 1, 2)];
        let inward = dot(cross, add_scaled(self.inside, origin, -1.0));
        let scale = (1.0 / libm::sqrt(dot(cross, cross))).copysign(inward);
        let normal = scale.is_finite().then(|| cross.map(|part| part * scale))?;
        *self.facets.get_mut(self.len)? = Facet { corners, normal, level: dot(normal, origin) };
        self.len += 1;
        Some(())
    }
}
