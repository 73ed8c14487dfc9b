//! The point of a polytope nearest to one outside it.
//!
//! This is the dual active-set method for "least |q − p| with q behind every plane". It starts at
//! q = p and keeps p − q = Σ weightᵢ · normalᵢ, with no weight negative, over the planes that q
//! lies on. Once q is also behind all the others, that proves it the nearest point.

use super::PolytopeCell;
use super::precise::DVec4;
use crate::Vec4;

/// Bound on the planes taken up in turn. Each moves q strictly away from p; a dozen is usual at most.
const MAX_PLANES: usize = 128;

/// Squared sine under which a normal counts as a combination of those that q lies on.
const DEPENDENT: f64 = 1e-16;

/// A plane that q lies on.
#[derive(Clone, Copy, Default)]
struct Active {
    normal: DVec4,
    weight: f64,
}

/// `slack` is how far the answer may stay in front of a plane: rounded planes that should share a
/// vertex miss each other by about that much.
pub(super) fn project(cells: &[PolytopeCell], point: Vec4, slack: f32) -> Vec4 {
    let mut q = DVec4::from(point);
    let slack = f64::from(slack) + 1e-14 * q.length();
    let mut active = [Active::default(); 4];
    let mut count = 0;
    for _ in 0..MAX_PLANES {
        let (mut excess, mut new) = (slack, None);
        for cell in cells {
            let normal = DVec4::from(cell.normal);
            let height = normal.dot(q) - f64::from(cell.offset);
            if height > excess {
                (excess, new) = (height, Some(Active { normal, weight: 0.0 }));
            }
        }
        let Some(mut new) = new else { break };

        // Slide along the active planes toward the new one, letting go of any whose weight runs out.
        loop {
            let (shares, free) = decompose(&active[..count], new.normal);
            let rate = free.dot(free);
            let to_plane = (count < 4 && rate > DEPENDENT).then(|| (excess / rate, None));
            let to_release = (0..count).filter(|&i| shares[i] > 0.0);
            let to_release = to_release.map(|i| (active[i].weight / shares[i], Some(i)));
            let first = to_plane.into_iter().chain(to_release).min_by(|a, b| a.0.total_cmp(&b.0));
            let Some((step, released)) = first else { return q.round() };
            q = q - free * step;
            excess -= rate * step;
            new.weight += step;
            active.iter_mut().zip(shares).for_each(|(plane, share)| plane.weight -= share * step);
            if let Some(index) = released {
                count -= 1;
                active[index] = active[count];
            } else {
                active[count] = new;
                count += 1;
                break;
            }
        }
    }
    q.round()
}

/// Writes `v` as Σ shareᵢ · normalᵢ plus a remainder that is perpendicular to them all.
fn decompose(planes: &[Active], v: DVec4) -> ([f64; 4], DVec4) {
    // Gram–Schmidt, carrying each vector's recipe in terms of the normals.
    let mut basis = [(DVec4::default(), DVec4::default()); 4];
    let reduce = |basis: &[(DVec4, DVec4)], start: (DVec4, DVec4)| {
        basis.iter().fold(start, |(vector, recipe), &(axis, axis_recipe)| {
            let along = vector.dot(axis) / axis.dot(axis);
            (vector - axis * along, recipe - axis_recipe * along)
        })
    };
    for (i, plane) in planes.iter().enumerate() {
        let mut recipe = DVec4::default();
        recipe.0[i] = 1.0;
        basis[i] = reduce(&basis[..i], (plane.normal, recipe));
    }
    let (free, taken) = reduce(&basis[..planes.len()], (v, DVec4::default()));
    (taken.0.map(|share| -share), free)
}
