//! A tree of boxes over points, which tells whether any lies past a plane without trying them all.

use alloc::vec::Vec;

use crate::{Aabb, Vec4};

/// The most points that are tried one by one.
const LEAF: usize = 16;

/// Node `i` has the children `2i + 1` and `2i + 2`, which take the two halves of its points.
pub(super) struct Cloud {
    points: Vec<Vec4>,
    boxes: Vec<Aabb>,
}

impl Cloud {
    pub(super) fn new(mut points: Vec<Vec4>) -> Self {
        let mut boxes = Vec::new();
        split(&mut points, 0, &mut boxes);
        Self { points, boxes }
    }

    /// Whether `is_past` holds for some point. Where it holds, it must also hold farther along `direction`.
    pub(super) fn any(&self, direction: Vec4, is_past: impl Fn(Vec4) -> bool) -> bool {
        !self.points.is_empty() && self.search(&self.points, 0, direction, &is_past)
    }

    fn search(
        &self,
        points: &[Vec4],
        node: usize,
        direction: Vec4,
        is_past: &impl Fn(Vec4) -> bool,
    ) -> bool {
        if !is_past(self.boxes[node].support(direction)) {
            return false;
        }
        if points.len() <= LEAF {
            return points.iter().any(|&point| is_past(point));
        }
        let (low, high) = points.split_at(points.len() / 2);
        self.search(low, 2 * node + 1, direction, is_past)
            || self.search(high, 2 * node + 2, direction, is_past)
    }
}

fn split(points: &mut [Vec4], node: usize, boxes: &mut Vec<Aabb>) {
    let Some(aabb) = Aabb::from_points(points.iter().copied()) else { return };
    boxes.resize(boxes.len().max(node + 1), aabb);
    boxes[node] = aabb;
    if points.len() > LEAF {
        let (size, middle) = (aabb.size().to_array(), points.len() / 2);
        let widest = (1..4).fold(0, |best, axis| if size[axis] > size[best] { axis } else { best });
        let key = |point: &Vec4| point.to_array()[widest];
        points.select_nth_unstable_by(middle, |a, b| key(a).total_cmp(&key(b)));
        let (low, high) = points.split_at_mut(middle);
        split(low, 2 * node + 1, boxes);
        split(high, 2 * node + 2, boxes);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use core::cell::Cell;
    use proptest::prelude::*;

    /// Points spread over the unit hypersphere, where boxes fit worst.
    fn sphere(count: u32) -> Vec<Vec4> {
        let strides = [0x6a09_e667_u32, 0x9e37_79b9, 0xbb67_ae85, 0xa54f_f53a];
        let point = |i| strides.map(|stride| stride.wrapping_mul(i) as i32 as f32);
        (1..=count).map(|i| Vec4::from(point(i)).normalize()).collect()
    }

    #[test]
    fn ten_times_the_points_take_far_less_than_ten_times_the_tries() {
        let [few, many] = [2_000, 20_000].map(|count| {
            let (cloud, tries) = (Cloud::new(sphere(count)), Cell::new(0));
            for normal in sphere(100) {
                assert!(!cloud.any(normal, |point| {
                    tries.set(tries.get() + 1);
                    point.dot(normal) > 1.004
                }));
            }
            tries.get() / 100
        });
        assert!(many < 4 * few && many < 1_000, "{few} and {many} tries a plane");
    }

    proptest! {
        #![proptest_config(crate::tests::seeded(200))]

        #[test]
        fn the_farthest_point_is_found_to_the_bit(count in 1..300_u32, normal in crate::strategies::directions()) {
            let points = sphere(count);
            let top = points.iter().map(|point| point.dot(normal)).fold(f32::MIN, f32::max);
            let cloud = Cloud::new(points);
            prop_assert!(cloud.any(normal, |point| point.dot(normal) >= top));
            prop_assert!(!cloud.any(normal, |point| point.dot(normal) > top));
        }
    }
}
