//! A chain with blends. A smooth minimum is not associative, so its links are taken in order and no tree can hold them.
//!
//! But a blend leaves the field so far exactly as it is where the part is more than its width farther off. So the
//! parts' boxes are tested eight at a time, and only those that may count are asked.

use super::Shape;
use super::chain::{Chain, Link};
use crate::real::Real;
use crate::{Aabb, Combine, Operation, Sdf, Structure, Vec4};
use alloc::{boxed::Box, vec::Vec};
use core::array::from_fn;
use once_cell::race::OnceBox;

const LANES: usize = 8;

/// Room for the rounding of a box, as a share of its coordinates, and of a field, as a factor.
const PADDING: f32 = 16.0 * f32::EPSILON;
const LEEWAY: f32 = 1.001;

/// A chain whose first and last links are blended.
pub(super) struct Blended(pub(super) Chain, pub(super) OnceBox<Vec<Group>>);

/// Where each of eight links in a row can change the field.
pub(super) struct Group {
    min: [[f32; LANES]; 4],
    max: [[f32; LANES]; 4],
    /// 1 for a union, and −1 for a subtraction.
    sign: [f32; LANES],
    blend: [f32; LANES],
    growth: [f32; LANES],
}

impl Group {
    fn new(links: &[Link]) -> Self {
        let links: [_; LANES] = from_fn(|lane| &links[lane.min(links.len() - 1)]);
        let boxes = links.map(|(how, part)| {
            let aabb = part.extent().bounds();
            let counts_everywhere = how.operation == Operation::Intersect;
            if counts_everywhere { Aabb::ALL } else { aabb.grow(PADDING * aabb.finite_magnitude()) }
        });
        Self {
            min: from_fn(|axis| boxes.map(|aabb| aabb.min[axis])),
            max: from_fn(|axis| boxes.map(|aabb| aabb.max[axis])),
            sign: links.map(|(how, _)| if how.operation == Operation::Union { 1.0 } else { -1.0 }),
            blend: links.map(|(how, _)| how.blend),
            growth: links.map(|(_, part)| LEEWAY * part.growth()),
        }
    }

    /// A bit for each link that may change a field from `low` to `high` somewhere in `place`.
    #[inline]
    fn near(&self, place: Aabb, [low, high]: [f32; 2]) -> u32 {
        let (min, max) = (place.min.to_array(), place.max.to_array());
        let is_far: [bool; LANES] = from_fn(|lane| {
            let gap = |axis: usize| {
                (self.min[axis][lane] - max[axis]).greater(min[axis] - self.max[axis][lane])
            };
            let field = (self.sign[lane] * low).greater(self.sign[lane] * high);
            gap(0).greater(gap(1)).greater(gap(2).greater(gap(3)))
                > (field + self.blend[lane]).at_least(0.0) * self.growth[lane]
        });
        (0..LANES).fold(0, |bits, lane| bits | u32::from(!is_far[lane]) << lane)
    }
}

impl Blended {
    /// Joins the `value` of each part that counts in `place`. `range` is the least and the greatest field in a value.
    #[inline]
    fn fold<V>(
        &self,
        place: Aabb,
        value: impl Fn(&Shape) -> V,
        join: impl Fn(Combine, V, V) -> V,
        range: impl Fn(&V) -> [f32; 2],
    ) -> V {
        let Self(Chain { first, links, .. }, groups) = self;
        let link = |sum, (how, part): &Link| join(*how, sum, value(part));
        if links.len() < LANES {
            return links.iter().fold(value(first), link);
        }
        let groups = groups.get_or_init(|| Box::new(links.chunks(LANES).map(Group::new).collect()));
        let mut sum = value(first);
        for (group, links) in groups.iter().zip(links.chunks(LANES)) {
            let mut near = group.near(place, range(&sum));
            while let Some(next) = links.get(near.trailing_zeros() as usize) {
                sum = link(sum, next);
                // The field has changed, and with it which of the later ones count.
                near = group.near(place, range(&sum)) & !1 << near.trailing_zeros();
            }
        }
        sum
    }
}

impl Sdf for Blended {
    fn distance(&self, point: Vec4) -> f32 {
        let place = Aabb { min: point, max: point };
        self.fold(place, |part| part.distance(point), Combine::field, |&field| [field; 2])
    }

    fn normal(&self, point: Vec4) -> Vec4 {
        self.distance_and_gradient(point).1.normalize_or(Vec4::Y)
    }

    fn distance_and_gradient(&self, point: Vec4) -> (f32, Vec4) {
        let (place, value) =
            (Aabb { min: point, max: point }, |part: &Shape| part.distance_and_gradient(point));
        self.fold(place, value, Combine::gradient, |&(field, _)| [field; 2])
    }

    fn distance_bounds(&self, from: Vec4, to: Vec4) -> [f32; 2] {
        let place = Aabb { min: from.min(to), max: from.max(to) };
        self.fold(place, |part| part.distance_bounds(from, to), Combine::bounds, |&bounds| bounds)
    }

    fn reach(&self, direction: Vec4, margin: f32) -> f32 {
        self.0.reach(direction, margin)
    }

    fn structure(&self) -> Structure<'_> {
        Structure::Blend(self.0.sharp())
    }
}
