//! The columns under a heightfield's tetrahedra, which are its convex parts, and the tree that finds them.
//!
//! The tree is implicit: node i halves its cubes into nodes 2i + 1 and 2i + 2. Only the upper ones store anything.

use core::array::from_fn;
use core::cell::Cell;
use core::ops::Range;

use super::{AXES, Heightfield, ORDERS};
use crate::block::{Block, nearest_behind};
use crate::precise::DVec4;
use crate::{Aabb, Part, Parts, Region, Sdf, Tangent, Vec4};

/// A node of up to this many cubes shares its range of heights with those under it.
const LEAF: u32 = 128;

/// A box of cubes.
type Cubes = [Range<u32>; 3];

/// The solid under one tetrahedron.
#[derive(Clone, Copy)]
pub(crate) struct Column {
    cube: [u32; 3],
    order: [usize; 3],
    number: u32,
    /// The corners of the tetrahedron.
    pub(crate) top: [Vec4; 4],
    bottom: f32,
}

impl Column {
    /// The outward normal of its top.
    fn normal(&self) -> Vec4 {
        let mut normal = DVec4::from(Vec4::Y);
        for (step, axis) in self.order.map(|axis| AXES[axis]).into_iter().enumerate() {
            let edge = DVec4::from(self.top[step + 1]) - self.top[step].into();
            normal.0[axis] = (0.0 - edge.0[1]) / edge.0[axis];
        }
        normal.normalize().round()
    }

    /// Its top, the wall opposite each corner of that, and its bottom.
    pub(crate) fn planes(&self) -> [(Vec4, f32); 6] {
        let [first, second, third] = self.order.map(|axis| Vec4::AXES[AXES[axis]]);
        let (low, high) = (self.top[0], self.top[3]);
        let diagonal = |normal: Vec4| (normal * core::f32::consts::FRAC_1_SQRT_2, low);
        let planes = [
            (self.normal(), low),
            (first, high),
            diagonal(second - first),
            diagonal(third - second),
            (Vec4::ZERO - third, low),
            (Vec4::ZERO - Vec4::Y, low.with_y(self.bottom)),
        ];
        planes.map(|(normal, point)| (normal, normal.dot(point)))
    }

    fn as_block(&self, visit: impl FnOnce(&Block<'_>)) {
        let vertices: [Vec4; 8] =
            from_fn(|i| if i < 4 { self.top[i] } else { self.top[i - 4].with_y(self.bottom) });
        visit(&Block { planes: &self.planes(), vertices: &vertices, aabb: self.aabb() });
    }

    pub(crate) fn aabb(&self) -> Aabb {
        let highest = self.top.into_iter().fold(self.top[3], Vec4::max);
        Aabb { min: self.top[0].with_y(self.bottom), max: highest }
    }

    /// For each of its planes, the number of the cell of `field` that lies in it, unless it is a seam.
    pub(crate) fn cells(&self, field: &Heightfield) -> [Option<u32>; 6] {
        let [first, _, third] = self.order;
        let high =
            (self.cube[first] + 2 == field.counts[first]).then_some(2 * AXES[first] as u32 + 1);
        let low = (self.cube[third] == 0).then_some(2 * AXES[third] as u32);
        [Some(8 + self.number), high, None, None, low, Some(2)]
    }
}

fn halves(cubes: &Cubes) -> [Cubes; 2] {
    let axis = (0..3).max_by_key(|&axis| cubes[axis].len()).unwrap_or(0);
    let middle = cubes[axis].start.midpoint(cubes[axis].end);
    let mut halves = [cubes.clone(), cubes.clone()];
    (halves[0][axis].end, halves[1][axis].start) = (middle, middle);
    halves
}

fn count(cubes: &Cubes) -> u32 {
    cubes.iter().map(|range| range.end - range.start).product()
}

impl Heightfield {
    fn cubes(&self) -> Cubes {
        self.counts.map(|count| 0..count - 1)
    }

    /// The heights at a cube's corners, with a bit of the index for each axis.
    #[inline]
    fn corners(&self, cube: [u32; 3]) -> [f32; 8] {
        from_fn(|bits| self.sample(from_fn(|axis| cube[axis] + (bits as u32 >> axis & 1))))
    }

    /// Works out the tree and the steepest slope. Returns the lowest and the highest height.
    pub(super) fn survey(&mut self) -> [f32; 2] {
        let mut steepest = 0.0;
        let range = self.survey_node(0, self.cubes(), &mut steepest);
        self.steepest = ((libm::sqrt(steepest) / f64::from(self.spacing)) as f32).next_up();
        range
    }

    /// `steepest` is the square of the greatest rise over one spacing.
    fn survey_node(&mut self, node: usize, cubes: Cubes, steepest: &mut f64) -> [f32; 2] {
        let mut range = [f32::INFINITY, f32::NEG_INFINITY];
        let mut include = |[low, high]: [f32; 2]| range = [range[0].min(low), range[1].max(high)];
        if count(&cubes) > LEAF {
            for (child, half) in (1..).zip(halves(&cubes)) {
                include(self.survey_node(2 * node + child, half, steepest));
            }
        } else {
            let [xs, zs, ws] = cubes;
            let rows = ws.flat_map(|w| zs.clone().map(move |z| (z, w)));
            for corners in rows
                .flat_map(|(z, w)| xs.clone().map(move |x| [x, z, w]))
                .map(|cube| self.corners(cube))
            {
                corners.into_iter().for_each(|height| include([height; 2]));
                for [first, second, _] in ORDERS {
                    let path = [0, 1 << first, 1 << first | 1 << second, 7]
                        .map(|bits| f64::from(corners[bits]));
                    let rises = [0, 1, 2].map(|step| path[step + 1] - path[step]);
                    *steepest = steepest.max(rises.into_iter().map(|rise| rise * rise).sum());
                }
            }
        }
        self.ranges.resize(self.ranges.len().max(node + 1), range);
        self.ranges[node] = range;
        range
    }

    /// Visits the columns whose boxes `meets` accepts. It must accept a box if it does one within it.
    pub(crate) fn for_each_column(
        &self,
        meets: &dyn Fn(Aabb) -> bool,
        visit: &mut dyn FnMut(&Column),
    ) {
        self.descend(0, self.cubes(), &|aabb, _| meets(aabb), &mut |cube| {
            self.columns(cube)
                .filter(|column| meets(column.aabb()))
                .for_each(|column| visit(&column));
        });
    }

    /// `meets` is also told the lowest height in the box.
    fn descend(
        &self,
        node: usize,
        cubes: Cubes,
        meets: &dyn Fn(Aabb, f32) -> bool,
        visit: &mut dyn FnMut([u32; 3]),
    ) {
        let (low, high) =
            (cubes.each_ref().map(|range| range.start), cubes.each_ref().map(|range| range.end));
        let [lowest, highest] = self.ranges[node];
        if !meets(
            Aabb { min: self.point(low, self.bottom()), max: self.point(high, highest) },
            lowest,
        ) {
            return;
        }
        let count = count(&cubes);
        if count == 1 {
            return visit(low);
        }
        for (child, half) in (1..).zip(halves(&cubes)) {
            self.descend(if count > LEAF { 2 * node + child } else { node }, half, meets, visit);
        }
    }

    fn columns(&self, cube: [u32; 3]) -> impl Iterator<Item = Column> {
        let first = 6 * (cube[0] + self.counts[0] * (cube[1] + self.counts[1] * cube[2]));
        (first..).zip(ORDERS).map(move |(number, order)| {
            let mut sample = cube;
            let top = from_fn(|step| {
                if step > 0 {
                    sample[order[step - 1]] += 1;
                }
                self.point(sample, self.sample(sample))
            });
            Column { cube, order, number, top, bottom: self.bottom() }
        })
    }

    /// The nearest point of the surface: from outside that of a column, and from inside that of a wall or of the air
    /// over a column.
    pub(super) fn nearest(&self, point: Vec4) -> Vec4 {
        let (is_inside, rounding) =
            (self.distance(point) < 0.0, Tangent::rounding(point, self.spacing));
        let mut start = point.clamp(self.aabb.min, self.aabb.max);
        let surface = self.surface(start.into()).0 as f32;
        start.y = if is_inside { surface } else { start.y.min(surface) };
        let best = Cell::new(start);
        let offer = |foot: Vec4| {
            if foot.distance(point) < best.get().distance(point) {
                best.set(foot);
            }
        };
        for (normal, offset) in
            (0..8).filter(|&side| is_inside && side != 3).filter_map(|side| self.aabb.side(side))
        {
            offer(point + normal * (offset - normal.dot(point)));
        }
        let is_near = |mut aabb: Aabb, lowest: f32| {
            aabb.min.y = if is_inside { lowest } else { aabb.min.y };
            point.clamp(aabb.min, aabb.max).distance(point) < best.get().distance(point)
        };
        self.descend(0, self.cubes(), &is_near, &mut |cube| {
            for column in self.columns(cube).filter(|column| is_near(column.aabb(), self.bottom()))
            {
                let mut planes = column.planes();
                if is_inside {
                    planes[0] = (-planes[0].0, -planes[0].1);
                }
                nearest_behind(&planes, point, 0.25 * rounding).into_iter().for_each(offer);
            }
        });
        best.get()
    }
}

impl Parts for Heightfield {
    fn count(&self) -> u32 {
        6 * self.heights.len() as u32
    }

    fn visit(&self, region: &Region<'_>, visit: &mut dyn FnMut(Part<'_>)) {
        self.for_each_column(&|aabb| region.meets(aabb), &mut |column| {
            column.as_block(|block| visit(block.part(column.number)));
        });
    }
}
