//! Ambient occlusion at the corners of faces, 64 faces at a time.

use super::merge::Faces;
use super::volume::{Frame, Slice};
use crate::bits::{Page, ones};

/// The bits of each face's occlusion byte, one to a slice.
pub(super) type Occlusion = [Slice; 8];

/// Works out the occlusion of `faces` from the opaque cells of the slice in front of them:
/// `front` within the frame, and `is_opaque(u, v)` around it.
pub(super) fn shade(
    faces: &Faces,
    frame: Frame,
    front: &Page,
    is_opaque: impl Fn(i32, i32) -> bool,
    occlusion: &mut Occlusion,
) {
    let row_mask = frame.row_mask();
    for v in ones(faces.used) {
        let row = faces.rows[v];
        // Each of three rows in front, as seen from u − 1, u and u + 1.
        let [below, level, above] = [-1, 0, 1].map(|step| {
            let v = v as i32 + step;
            let bit = |u: usize, step: i32| u64::from(is_opaque(u as i32 + step, v)) << u;
            let middle = if (frame.v[0] as i32..=frame.v[1] as i32).contains(&v) {
                front[v as usize] & row_mask
            } else {
                ones((row | row << 1 | row >> 1) & row_mask).fold(0, |bits, u| bits | bit(u, 0))
            };
            let end = |u: usize, step| if row >> u & 1 == 1 { bit(u, step) } else { 0 };
            [middle << 1 | end(frame.u[0], -1), middle, middle >> 1 | end(frame.u[1], 1)]
        });
        for (corner, (beside, u)) in
            [(below, 0), (below, 2), (above, 0), (above, 2)].into_iter().enumerate()
        {
            // The number of opaque cells at the corner, or 3 if both sides are: they hide the diagonal.
            let (both, one, diagonal) = (level[u] & beside[1], level[u] ^ beside[1], beside[u]);
            occlusion[2 * corner][v] = both | (one ^ diagonal);
            occlusion[2 * corner + 1][v] = both | (one & diagonal);
        }
    }
}
