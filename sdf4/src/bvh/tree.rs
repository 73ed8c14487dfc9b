//! A tree of boxes, four to a node, that is ready for queries after every edit.
//!
//! Edits are made in place and wear the nodes above them. A node that has worn in proportion to its size is built
//! anew, which keeps the depth logarithmic and costs O(log² n) an edit on average.

use crate::{Aabb, Ray, Vec4};
use alloc::vec::Vec;

/// Wear from an insertion or a removal. That from a short move is 1.
const EDIT_WEAR: u32 = 8;

/// Large items get a branch of their own if at most one in this many is large.
const LARGE_RARITY: usize = 16;

/// Covers the rounding in a slab test.
const SLACK: f32 = 1.0 + 8.0 * f32::EPSILON;

const NOTHING: Aabb = Aabb { min: Vec4::splat(f32::INFINITY), max: Vec4::splat(f32::NEG_INFINITY) };

#[derive(Clone, Copy, Debug, PartialEq)]
enum Child {
    None,
    Item(u32),
    Node(u32),
}

/// A node, and one of its four lanes.
type Place = (u32, usize);

#[derive(Clone, Debug)]
#[repr(C, align(16))]
struct Node {
    /// The low and the high sides of the children's boxes on each axis, with a child in each lane.
    sides: [[Vec4; 2]; 4],
    children: [Child; 4],
    parent: Option<Place>,
    /// The wear that it can still take.
    life: u32,
}

impl Node {
    fn get(&self, lane: usize) -> Aabb {
        let [min, max] = [0, 1].map(|side| Vec4::from(self.sides.map(|axis| axis[side][lane])));
        Aabb { min, max }
    }

    fn set(&mut self, lane: usize, aabb: Aabb) {
        for (axis, [low, high]) in self.sides.iter_mut().enumerate() {
            (low[lane], high[lane]) = (aabb.min[axis], aabb.max[axis]);
        }
    }

    /// Where the ray enters each child's box, and a bit for each that it meets within `range`.
    #[inline(always)]
    fn meet(&self, probe: &[Slab; 4], range: f32) -> ([f32; 4], u32) {
        let (mut enter, mut exit) = (Vec4::ZERO, Vec4::splat(range * SLACK));
        for (sides, slab) in self.sides.iter().zip(probe) {
            // A ray along a side gives NaN, which in this order of operands is ignored.
            enter = ((sides[usize::from(slab.backward)] - slab.front) * slab.inverse).max(enter);
            exit =
                ((sides[usize::from(!slab.backward)] - slab.back) * slab.slack_inverse).min(exit);
        }
        (enter.to_array(), lanes_at_most(enter, exit))
    }

    /// The widest gap on any axis between `aabb` and each child's box: not positive if they meet.
    #[inline(always)]
    fn gaps(&self, aabb: Aabb) -> Vec4 {
        let mut gaps = -Vec4::INFINITY;
        for (axis, &[low, high]) in self.sides.iter().enumerate() {
            gaps = (low - Vec4::splat(aabb.max[axis]))
                .max((Vec4::splat(aabb.min[axis]) - high).max(gaps));
        }
        gaps
    }

    fn aabb(&self) -> Aabb {
        let min = self.sides.map(|[low, _]| low.min_element()).into();
        Aabb { min, max: self.sides.map(|[_, high]| high.max_element()).into() }
    }
}

/// A bit for each lane in which `a` is at most `b`.
#[inline(always)]
fn lanes_at_most(a: Vec4, b: Vec4) -> u32 {
    let (a, b) = (a.to_array(), b.to_array());
    (0..4).fold(0, |lanes, lane| lanes | u32::from(a[lane] <= b[lane]) << lane)
}

/// Items are small numbers, such as indices. The root is node 0.
#[derive(Clone, Debug, Default)]
pub(super) struct Tree {
    nodes: Vec<Node>,
    free: Vec<u32>,
    places: Vec<Option<Place>>,
    /// Working memory for rebuilding, kept so that a move need not allocate.
    loose: Vec<(u32, Aabb)>,
    /// The root's box, with room to spare so that no ray that meets an item runs along its sides.
    aabb: Aabb,
}

impl Tree {
    /// A tree of `items`, which are in rising order.
    pub(super) fn new(mut items: Vec<(u32, Aabb)>) -> Self {
        let mut tree = Self::default();
        if let Some(&(last, _)) = items.last() {
            tree.places.resize(last as usize + 1, None);
            tree.build(None, &mut items);
            tree.mend(0, 0);
        }
        tree
    }

    pub(super) fn contains(&self, item: u32) -> bool {
        self.places.get(item as usize).is_some_and(Option::is_some)
    }

    pub(super) fn insert(&mut self, item: u32, aabb: Aabb) {
        if self.places.len() <= item as usize {
            self.places.resize(item as usize + 1, None);
        }
        if self.nodes.is_empty() {
            self.build(None, &mut []);
        }
        let mut index = 0;
        loop {
            let node = &self.nodes[index as usize];
            let girth = |aabb: Aabb| aabb.size().element_sum();
            let cost = |lane| match node.children[lane] {
                Child::None => girth(aabb),
                Child::Item(_) => girth(node.get(lane).union(aabb)) + girth(aabb),
                Child::Node(_) => {
                    girth(node.get(lane).union(aabb)) - girth(node.get(lane)) + girth(aabb)
                }
            };
            let lane = (-Vec4::from([0, 1, 2, 3].map(cost))).max_position();
            match node.children[lane] {
                Child::Node(child) => index = child,
                Child::None => break self.attach((index, lane), Child::Item(item), aabb),
                Child::Item(other) => {
                    break self
                        .build(Some((index, lane)), &mut [(other, node.get(lane)), (item, aabb)]);
                }
            }
        }
        self.mend(index, EDIT_WEAR);
    }

    pub(super) fn remove(&mut self, item: u32) {
        let Some(place) = self.places[item as usize].take() else { return };
        self.attach(place, Child::None, NOTHING);
        self.mend(place.0, EDIT_WEAR);
    }

    pub(super) fn update(&mut self, item: u32, aabb: Aabb) {
        let Some((index, lane)) = self.places[item as usize] else { return };
        let node = &mut self.nodes[index as usize];
        if node.get(lane).intersects(aabb) {
            node.set(lane, aabb);
            self.mend(index, 1);
        } else {
            self.remove(item);
            self.insert(item, aabb);
        }
    }

    pub(super) fn overlapping(&self, aabb: Aabb, visit: &mut impl FnMut(u32)) {
        if let Some(root) = self.nodes.first() {
            self.overlap(root, aabb, visit);
        }
    }

    fn overlap(&self, node: &Node, aabb: Aabb, visit: &mut impl FnMut(u32)) {
        let mut lanes = lanes_at_most(node.gaps(aabb), Vec4::ZERO);
        while lanes != 0 {
            match node.children[lanes.trailing_zeros() as usize & 3] {
                Child::Node(child) => self.overlap(&self.nodes[child as usize], aabb, visit),
                Child::Item(item) => visit(item),
                Child::None => {}
            }
            lanes &= lanes - 1;
        }
    }

    #[inline(always)]
    pub(super) fn nearest(
        &self,
        point: Vec4,
        range: f32,
        visit: &mut impl FnMut(u32, f32) -> f32,
    ) -> f32 {
        let Some(root) = self.nodes.first() else { return range };
        let meet = |node: &Node, range: f32| {
            let gaps = node.gaps(Aabb { min: point, max: point });
            (gaps.to_array(), lanes_at_most(gaps, Vec4::splat(range * SLACK)))
        };
        self.descend(root, &meet, range, visit)
    }

    #[inline(always)]
    pub(super) fn cast(
        &self,
        Ray { origin, direction }: Ray,
        half_size: Vec4,
        range: f32,
        visit: &mut impl FnMut(u32, f32) -> f32,
    ) -> f32 {
        let Some(root) = self.nodes.first() else { return range };
        let inverse = Vec4::ONE / direction;
        // Rays to the sky or the floor miss everything, and one box tells that soonest.
        let low = (self.aabb.min - half_size - origin) * inverse;
        let high = (self.aabb.max + half_size - origin) * inverse;
        let (enter, exit) = (low.min(high).max(Vec4::ZERO), low.max(high).min(Vec4::splat(range)));
        if enter.max_element() > exit.min_element() * SLACK {
            return range;
        }
        let ahead = half_size.copysign(direction);
        let [fronts, backs, inverse] =
            [origin + ahead, origin - ahead, inverse].map(Vec4::to_array);
        let probe = core::array::from_fn(|axis| Slab {
            front: Vec4::splat(fronts[axis]),
            back: Vec4::splat(backs[axis]),
            inverse: Vec4::splat(inverse[axis]),
            slack_inverse: Vec4::splat(inverse[axis] * SLACK),
            backward: inverse[axis] < 0.0,
        });
        self.descend(root, &|node: &Node, range| node.meet(&probe, range), range, visit)
    }

    /// Goes through the children that `meet` finds within range, the nearest first. Returns the new range.
    fn descend<'a>(
        &'a self,
        mut node: &'a Node,
        meet: &impl Fn(&Node, f32) -> ([f32; 4], u32),
        mut range: f32,
        visit: &mut impl FnMut(u32, f32) -> f32,
    ) -> f32 {
        'nodes: loop {
            let (enter, mut lanes) = meet(node, range);
            while lanes != 0 {
                let mut lane = lanes.trailing_zeros() as usize & 3;
                let mut others = lanes & (lanes - 1);
                while others != 0 {
                    let other = others.trailing_zeros() as usize & 3;
                    lane = if enter[other] < enter[lane] { other } else { lane };
                    others &= others - 1;
                }
                lanes &= !(1 << lane);
                match node.children[lane] {
                    // The last child, which is often the only one, needs no call.
                    Child::Node(child) if lanes == 0 => {
                        node = &self.nodes[child as usize];
                        continue 'nodes;
                    }
                    Child::Node(child) => {
                        range = self.descend(&self.nodes[child as usize], meet, range, visit);
                    }
                    Child::Item(item) => range = visit(item, range),
                    Child::None => {}
                }
                lanes &= lanes_at_most(enter.into(), Vec4::splat(range * SLACK));
            }
            return range;
        }
    }

    fn attach(&mut self, place @ (index, lane): Place, child: Child, aabb: Aabb) {
        let node = &mut self.nodes[index as usize];
        node.children[lane] = child;
        node.set(lane, aabb);
        if let Child::Item(item) = child {
            self.places[item as usize] = Some(place);
        }
    }

    /// Refits and wears the nodes from `index` up, and rebuilds the highest that is worn out.
    fn mend(&mut self, mut index: u32, wear: u32) {
        let mut worn = None;
        loop {
            let node = &mut self.nodes[index as usize];
            node.life = node.life.saturating_sub(wear);
            if node.life == 0 {
                worn = Some((index, node.parent));
            }
            let (Some((parent, lane)), aabb) = (node.parent, node.aabb()) else { break };
            self.nodes[parent as usize].set(lane, aabb);
            index = parent;
        }
        if let Some((index, parent)) = worn {
            let mut items = core::mem::take(&mut self.loose);
            self.dissolve(index, &mut items);
            self.build(parent, &mut items);
            items.clear();
            self.loose = items;
        }
        let aabb = self.nodes[0].aabb();
        self.aabb = aabb.grow(4.0 * f32::EPSILON * aabb.magnitude() + f32::MIN_POSITIVE);
    }

    /// Frees a node and all below it, itself last, so that its index is the first to be used again.
    fn dissolve(&mut self, index: u32, items: &mut Vec<(u32, Aabb)>) {
        for (lane, child) in self.nodes[index as usize].children.into_iter().enumerate() {
            match child {
                Child::Node(child) => self.dissolve(child, items),
                Child::Item(item) => items.push((item, self.nodes[index as usize].get(lane))),
                Child::None => {}
            }
        }
        self.free.push(index);
    }

    /// Puts `items` at `place`, or at the root.
    fn build(&mut self, place: Option<Place>, items: &mut [(u32, Aabb)]) {
        match (place, &*items) {
            (Some(place), []) => return self.attach(place, Child::None, NOTHING),
            (Some(place), &[(item, aabb)]) => return self.attach(place, Child::Item(item), aabb),
            _ => {}
        }
        let sides = [[NOTHING.min, NOTHING.max]; 4];
        let life = EDIT_WEAR * (items.len() as u32 / 2 + 3);
        let node = Node { sides, children: [Child::None; 4], parent: place, life };
        let index = self.free.pop().unwrap_or(self.nodes.len() as u32);
        match self.nodes.get_mut(index as usize) {
            Some(free) => *free = node,
            None => self.nodes.push(node),
        }
        // Splitting by fours fills the lowest nodes.
        let unit = if items.len() > 4 { 4 } else { 1 };
        for (lane, quarter) in
            halve(items, unit).into_iter().flat_map(|half| halve(half, unit)).enumerate()
        {
            self.build(Some((index, lane)), quarter);
        }
        if let Some(place) = place {
            self.attach(place, Child::Node(index), self.nodes[index as usize].aabb());
        }
    }
}

/// A moving box on one axis.
#[repr(C, align(16))]
struct Slab {
    /// Where its leading and its trailing side start.
    front: Vec4,
    back: Vec4,
    inverse: Vec4,
    slack_inverse: Vec4,
    backward: bool,
}

/// Splits across the axis on which the centers spread most, at the multiple of `unit` nearest to the middle.
///
/// A few items that are as large as that spread, such as walls, would stretch every box above them, and are split off.
fn halve(items: &mut [(u32, Aabb)], unit: usize) -> [&mut [(u32, Aabb)]; 2] {
    let middle = (items.len().div_ceil(unit).div_ceil(2) * unit).min(items.len());
    if middle < items.len() {
        let centers = Aabb::from_points(items.iter().map(|(_, aabb)| aabb.center()));
        let spread = centers.unwrap_or_default().size();
        let length = |(_, aabb): &(u32, Aabb)| aabb.size().max_element();
        let large = items.iter().filter(|item| length(item) > 0.75 * spread.max_element()).count();
        if (1..=items.len() / LARGE_RARITY).contains(&large) {
            items.select_nth_unstable_by(large, |a, b| length(b).total_cmp(&length(a)));
            return items.split_at_mut(large).into();
        }
        let axis = spread.max_position();
        let key = |aabb: &Aabb| aabb.min[axis] + aabb.max[axis];
        items.select_nth_unstable_by(middle, |(_, a), (_, b)| key(a).total_cmp(&key(b)));
    }
    items.split_at_mut(middle).into()
}
