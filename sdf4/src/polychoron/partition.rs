//! A BSP tree of a polychoron's cells. Its solid leaves are convex, and fill the polychoron without overlap.

use alloc::vec::Vec;
use core::array::from_fn;

use super::blocks::Blocks;
use super::{Polychoron, normal};
use crate::Vec4;
use crate::precise::DVec4;

/// The most tests of a tetrahedron against a room. They take about two seconds.
const BUDGET: usize = 30_000_000;

/// The longest path from the root. It bounds the stack.
const MAX_DEPTH: usize = 256;

/// How many cells are tried as the next to split by.
const TRIALS: usize = 8;

/// A room with more tetrahedra than this is halved along an axis if that parts them, which keeps the tree shallow.
const CROWDED: usize = 48;

type Plane = (DVec4, f64);

/// A convex room in the double description, as in [`Cell`](crate::Cell): each corner, and the four planes that meet there.
type Room = Vec<(DVec4, [u32; 4])>;

struct Tetrahedron {
    corners: [DVec4; 4],
    /// That of its cell.
    plane: Plane,
    /// Through each of its faces, along that normal.
    walls: [Plane; 4],
}

struct Partition<'a> {
    solid: &'a Polychoron,
    /// Those of the box, and then those on the path from the root.
    planes: Vec<Plane>,
    /// What is within this of a plane lies in it.
    slop: f64,
    budget: usize,
    blocks: Blocks,
}

#[derive(Clone, Copy, PartialEq)]
enum Content {
    Solid,
    Empty,
    /// Its solid shares have been made blocks.
    Mixed,
}

/// `None` if it is too much work.
pub(super) fn partition(solid: &Polychoron) -> Option<Blocks> {
    let mut tetrahedra = Vec::new();
    for cell in &solid.cells {
        let plane = (DVec4::from(cell.normal), f64::from(cell.offset));
        solid.for_each_tetrahedron(cell, |corners| {
            let wall = |skipped: usize| {
                let [own, a, b, c] = from_fn(|step| corners[(skipped + step) % 4]);
                let across = normal([a, b, c, a + plane.0]);
                let outward = (across * across.dot(a - own)).normalize();
                (outward, outward.dot(a))
            };
            tetrahedra.push(Tetrahedron { corners, plane, walls: from_fn(wall) });
        });
    }
    tetrahedra.retain(|each| each.walls.iter().all(|wall| wall.1.is_finite()));
    let sides = (0..8).filter_map(|side| solid.aabb.side(side));
    let planes = sides.map(|(normal, offset)| (normal.into(), offset.into())).collect();
    let corner = |(bits, corner): (u32, Vec4)| {
        (corner.into(), from_fn(|axis| 2 * axis as u32 + (bits >> axis & 1)))
    };
    let room: Room = (0..).zip(solid.aabb.corners()).map(corner).collect();
    let slop = 2.0 * f64::from(solid.roughness);
    let mut tree = Partition { solid, planes, slop, budget: BUDGET, blocks: Blocks::default() };
    if tree.fill(&room, &tetrahedra.iter().collect::<Vec<_>>())? == Content::Solid {
        tree.add(&room);
    }
    Some(tree.blocks)
}

/// The least and the greatest height of `points` over a plane.
#[inline]
fn heights(points: impl IntoIterator<Item = DVec4>, (normal, offset): Plane) -> [f64; 2] {
    let heights = points.into_iter().map(|point| point.dot(normal) - offset);
    heights.fold([f64::MAX, f64::MIN], |[low, high], next| {
        [if next < low { next } else { low }, if next > high { next } else { high }]
    })
}

impl Partition<'_> {
    fn fill(&mut self, room: &Room, near: &[&Tetrahedron]) -> Option<Content> {
        self.budget = self.budget.checked_sub(near.len() + room.len())?;
        (self.planes.len() < MAX_DEPTH).then_some(())?;
        let (corners, slop) = (|| room.iter().map(|corner| corner.0), self.slop);
        let cuts = |plane: Plane| matches!(heights(corners(), plane), [low, high] if low < -slop && high > slop);
        let is_within = |each: &&Tetrahedron| {
            cuts(each.plane) && each.walls.iter().all(|&wall| heights(corners(), wall)[0] < -slop)
        };
        let near: Vec<&Tetrahedron> = near.iter().copied().filter(is_within).collect();
        let behind = |plane: Plane| {
            near.iter().copied().filter(move |each| heights(each.corners, plane)[0] < -slop)
        };
        let flipped = |(normal, offset): Plane| (-normal, -offset);
        let counts = |plane: Plane| [plane, flipped(plane)].map(|side| behind(side).count());
        let halving = (0..4).filter(|_| near.len() > CROWDED).map(|axis| {
            let middle = DVec4::mean(near.iter().map(|each| each.corners[0]));
            (DVec4::from(Vec4::AXES[axis]), middle.0[axis])
        });
        let halving = halving.filter(|&plane| {
            cuts(plane) && counts(plane).iter().all(|&count| 4 * count < 3 * near.len())
        });
        let trials = near.iter().step_by(near.len().div_ceil(TRIALS).max(1)).map(|each| each.plane);
        let cost = |&plane: &Plane| counts(plane).iter().map(|count| count * count).sum::<usize>();
        let Some(plane) = trials.chain(halving).min_by_key(cost) else {
            return Some(if self.solid.holds(DVec4::mean(corners())) {
                Content::Solid
            } else {
                Content::Empty
            });
        };

        let mut halves =
            [plane, flipped(plane)].map(|side| (side, self.cut(room, side), Content::Mixed));
        for (side, half, content) in &mut halves {
            self.planes.push(*side);
            *content = self.fill(half, &behind(*side).collect::<Vec<_>>())?;
            self.planes.pop();
        }
        if halves[0].2 == halves[1].2 {
            return Some(halves[0].2);
        }
        for (side, half, _) in halves.iter().filter(|half| half.2 == Content::Solid) {
            self.planes.push(*side);
            self.add(half);
            self.planes.pop();
        }
        Some(Content::Mixed)
    }

    /// What lies behind `plane`, which is to be the next on the path.
    fn cut(&self, room: &Room, (normal, offset): Plane) -> Room {
        let height = |corner: DVec4| corner.dot(normal) - offset;
        let (kept, lost): (Room, Room) =
            room.iter().partition(|corner| height(corner.0) <= self.slop);
        let mut half = kept.clone();
        for ((from, own), (to, others)) in
            kept.iter().flat_map(|kept| lost.iter().map(move |lost| (kept, lost)))
        {
            if own.iter().filter(|plane| others.contains(plane)).count() == 3 {
                let below = height(*from).min(0.0);
                let planes =
                    own.map(
                        |plane| {
                            if others.contains(&plane) { plane } else { self.planes.len() as u32 }
                        },
                    );
                half.push((*from + (*to - *from) * (below / (below - height(*to))), planes));
            }
        }
        half
    }

    fn add(&mut self, room: &Room) {
        let bounds = |index: &u32| room.iter().any(|corner| corner.1.contains(index));
        let planes =
            (0..self.planes.len() as u32).filter(bounds).map(|index| self.planes[index as usize]);
        self.blocks.push(planes, room.iter().map(|corner| corner.0));
    }
}
