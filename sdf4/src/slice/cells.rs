//! The polygons that the slice cuts from the cells of a polytope, a heightfield or a polychoron.

use super::formula::{Kind, Node};
use super::side::Side;
use super::trim::{axes, bound};
use super::work::CellScratch;
use super::{Plane, Point, Slicer, Source, Work, to_point};
use crate::piece::Scope;
use crate::polytope::sides;
use crate::precise::{DVec, DVec4};
use crate::{Aabb, Heightfield, Polychoron, Polytope, Sdf, Structure, Vec4};

/// A triangle is a needle if its height is less than this share of its length.
const NEEDLE: f64 = 0.02;

/// Puts a leaf's vertices in the slice's axes. Those within `slop` of the slice are put in it, and count as under it.
#[derive(Clone, Copy)]
struct Placing {
    columns: [DVec4; 4],
    position: DVec4,
    slop: f64,
}

impl Placing {
    #[inline]
    fn place(&self, vertex: Vec4) -> DVec4 {
        let mut placed =
            (0..4).fold(self.position, |sum, i| sum + self.columns[i] * f64::from(vertex[i]));
        if placed.0[3].abs() <= self.slop {
            placed.0[3] = 0.0;
        }
        placed
    }
}

/// Where an edge passes through the slice, with the same bits either way round.
#[inline]
fn crossing(a: DVec4, b: DVec4) -> Option<Point> {
    let (below, above) = if a.0[3] > 0.0 { (b, a) } else { (a, b) };
    (below.0[3] <= 0.0 && above.0[3] > 0.0).then(|| {
        let DVec([x, y, z, _]) = below + (above - below) * (below.0[3] / (below.0[3] - above.0[3]));
        DVec([x, y, z])
    })
}

/// The edges of a tetrahedron or a triangle.
fn pairs(corners: &[DVec4]) -> impl Iterator<Item = [DVec4; 2]> {
    corners.iter().enumerate().flat_map(|(index, &a)| corners[..index].iter().map(move |&b| [a, b]))
}

/// How the sides of a cell's polygon run around its middle.
#[derive(PartialEq)]
enum Outline {
    Convex,
    /// All one way, as a pentagram's do.
    Fan,
    Any,
}

impl Work {
    /// Adds the polygon of a convex cell with these edges.
    fn add_cell(&mut self, side: Side, edges: impl Iterator<Item = [DVec4; 2]>) {
        self.corners.extend(edges.filter_map(|[a, b]| crossing(a, b)));
        self.add_convex(side);
    }

    /// Adds the convex polygon whose corners are on the stack, in any order and any number of times.
    fn add_convex(&mut self, side: Side) {
        if self.corners.len() > 2 {
            let middle = Point::mean(self.corners.iter().copied());
            let plane = Plane::through(middle, to_point(side.source.normal));
            let [x, y] = axes(plane.normal);
            // It rises with the angle.
            let turn = |&corner: &Point| {
                let (x, y) = (x.dot(corner - middle), y.dot(corner - middle));
                (1.0 - x / (x.abs() + y.abs())).copysign(y)
            };
            self.corners.sort_unstable_by(|a, b| turn(a).total_cmp(&turn(b)));
            let side = self.sides.push(Side { plane, ..side });
            self.surface.add(&self.corners, side, false);
        }
        self.corners.clear();
    }

    /// Finds the sides of the polygon of a polychoron's cell. Returns its middle, if there is one.
    fn outline(
        &mut self,
        solid: &Polychoron,
        cell: usize,
        side: &mut Side,
    ) -> Option<(Point, Outline)> {
        let CellScratch { vertices, segments } = &mut self.cells;
        segments.clear();
        for &(face, sign) in &solid.cells[cell].faces {
            let edges = sides(&solid.faces()[face as usize])
                .map(|edge| edge.map(|vertex| vertices[vertex as usize]));
            let mut crossings = edges.filter_map(|[a, b]| Some((crossing(a, b)?, b.0[3] > 0.0)));
            while let (Some((a, rises)), Some((b, _))) = (crossings.next(), crossings.next()) {
                segments.extend((a != b).then_some(if rises == (sign > 0) {
                    [a, b]
                } else {
                    [b, a]
                }));
            }
        }
        let middle = Point::mean(segments.iter().map(|segment| segment[0]));
        side.plane = Plane::through(middle, to_point(side.source.normal));
        side.plane.offset.is_finite().then_some(())?;
        let corners = segments.as_flattened();
        // A margin of only rounding would be too slim for a slanted wedge to trim off, and stay as a lip.
        let bounds = bound(corners);
        side.bounds = bounds.grow(4.0 * side.slop + 1e-3 * bounds.magnitude()).without_w();
        let across = |&[a, b]: &[Point; 2]| Plane::through(a, (b - a).cross(side.plane.normal));
        let [low, high] = segments
            .iter()
            .map(|segment| across(segment).height(middle))
            .fold([f64::MAX, f64::MIN], |range, height| {
                [range[0].min(height), range[1].max(height)]
            });
        let is_outermost = |segment| {
            let [low, high] = across(segment).heights(corners);
            high.min(-low) <= side.slop.into()
        };
        let outline = match segments.len() {
            ..3 => return None,
            _ if solid.is_odd || low * high <= 0.0 => Outline::Any,
            _ if segments.iter().all(is_outermost) => Outline::Convex,
            _ => Outline::Fan,
        };
        Some((middle, outline))
    }

    /// Adds the cones that make up the one over a cell's polygon, each with its weight. `away` is the direction from
    /// their apex at a point, and `cap` is what closes them.
    fn push_wedges(
        &mut self,
        template: Side,
        cap: Node,
        (middle, outline): (Point, Outline),
        away: impl Fn(Point) -> Point,
    ) {
        let area_of = |segments: &[[Point; 2]]| {
            segments.iter().fold(Point::ZERO, |sum, &[a, b]| sum + (a - middle).cross(b - middle))
        };
        let wall = |[from, to]: [Point; 2], sign: f64| {
            Plane::through(from, (to - from).cross(away(from)) * sign)
        };
        // A side that is hardly longer than rounding points anywhere, and its wall may cut through the others' cone.
        let all = &self.cells.segments;
        let (count, sign) = (all.len(), area_of(all).dot(away(middle)).signum());
        let holds_all = |&segment: &[Point; 2]| {
            wall(segment, sign).heights(all.as_flattened())[1] <= template.slop.into()
        };
        let size = if outline == Outline::Convex && all.iter().all(holds_all) { count } else { 1 };
        for first in (0..count).step_by(size) {
            let segments = &self.cells.segments[first..first + size];
            let area = area_of(segments);
            let [a, b] = segments[0];
            if area.length()
                <= 1e-3 * f64::from(template.slop) * ((a - middle).length() + (b - middle).length())
            {
                continue;
            }
            let (sign, start) = (area.dot(away(middle)).signum(), self.formula.pending.len());
            let spokes = [[middle, a], [b, middle]].into_iter().filter(|_| size == 1);
            let ends = (size == 1).then(|| needle_ends([middle, a, b])).flatten();
            for segment in segments.iter().copied().chain(spokes).chain(ends.into_iter().flatten())
            {
                let plane = wall(segment, sign);
                let side = self.sides.push(Side { plane, is_seam: true, ..template });
                self.formula.pending.push(Node::new(Kind::Side(side)));
            }
            self.formula.pending.push(cap);
            let wedge = self.formula.join(Kind::All, start);
            self.formula.pending.push(Node {
                weight: sign as i8,
                bounds: template.bounds,
                ..wedge
            });
        }
    }
}

impl Slicer<'_> {
    /// Cuts `shape` if it is one leaf with cells, at most posed and scaled, whose polygons are all on its surface.
    pub(super) fn cut_lone(&mut self, shape: &dyn Sdf, scope: &Scope, keeps_buried: bool) -> bool {
        let local = shape.extent().bounds().scaled(scope.scale);
        let template = self.side(scope, scope.frame, local);
        self.work.surface.clear(scope.frame.bound(local).finite_magnitude());
        match shape.structure() {
            Structure::Modified(inner, modifier) if let Some(scope) = scope.enter(modifier) => {
                return scope.level == 0.0 && self.cut_lone(inner, &scope, keeps_buried);
            }
            Structure::Polytope(polytope) => self.cut_polytope(polytope, scope, template),
            Structure::Heightfield(field) => self.cut_heightfield(field, scope, template),
            Structure::Polychoron(solid) if solid.is_simple || keeps_buried => {
                self.cut_polychoron(solid, scope, template)
            }
            _ => return false,
        }
        if !keeps_buried {
            self.work.surface.drop_if_flat(template.slop);
        }
        true
    }

    fn placing(&self, scope: &Scope, slop: f32) -> Placing {
        let columns =
            scope.frame.axes.columns.map(|column| DVec4::from(column) * f64::from(scope.scale));
        Placing { columns, position: scope.frame.position.into(), slop: (slop + self.drift).into() }
    }

    fn place_all(&mut self, vertices: &[Vec4], scope: &Scope, slop: f32) {
        let placing = self.placing(scope, slop);
        self.work.cells.vertices.clear();
        self.work.cells.vertices.extend(vertices.iter().map(|&vertex| placing.place(vertex)));
    }

    fn cut_polytope(&mut self, polytope: &Polytope, scope: &Scope, template: Side) {
        self.place_all(polytope.vertices(), scope, template.slop);
        let vertices = core::mem::take(&mut self.work.cells.vertices);
        for (index, cell) in (0..).zip(polytope.cells()) {
            let above = cell
                .vertices
                .iter()
                .filter(|&&vertex| vertices[vertex as usize].0[3] > 0.0)
                .count();
            if (1..cell.vertices.len()).contains(&above) {
                let edges =
                    cell.faces.iter().flat_map(|&face| polytope.faces()[face as usize].sides());
                let edges = edges.map(|edge| edge.map(|vertex| vertices[vertex as usize]));
                self.work.add_cell(cell_side(template, scope, index, cell.normal), edges);
            }
        }
        self.work.cells.vertices = vertices;
    }

    fn cut_heightfield(&mut self, field: &Heightfield, scope: &Scope, template: Side) {
        let (placing, aabb, work) =
            (self.placing(scope, template.slop), field.extent().bounds(), &mut *self.work);
        let across = scope.frame.axes.row(3);
        let height = |corner: Vec4| placing.place(corner).0[3];
        let is_cut =
            |aabb: Aabb| height(aabb.support(-across)) <= 0.0 && height(aabb.support(across)) > 0.0;
        field.for_each_column(&is_cut, &mut |column| {
            let top = column.top.map(|corner| placing.place(corner));
            let base = || column.top.map(|corner| placing.place(corner.with_y(field.bottom())));
            for (index, (cell, (normal, _))) in
                column.cells(field).into_iter().zip(column.planes()).enumerate()
            {
                let Some(side) = cell.map(|cell| cell_side(template, scope, cell, normal)) else {
                    continue;
                };
                match index {
                    0 => work.add_cell(side, pairs(&top)),
                    // The wall that is opposite the first or the last corner.
                    1 | 4 => {
                        let (base, range) =
                            (base(), usize::from(index == 1)..3 + usize::from(index == 1));
                        let uprights = range.clone().map(|corner| [top[corner], base[corner]]);
                        work.add_cell(
                            side,
                            pairs(&top[range.clone()]).chain(pairs(&base[range])).chain(uprights),
                        );
                    }
                    _ => {}
                }
            }
        });
        let floor = aabb.edges().filter(|edge| edge.iter().all(|end| end.y == field.bottom()));
        work.add_cell(
            cell_side(template, scope, 2, -Vec4::Y),
            floor.map(|edge| edge.map(|end| placing.place(end))),
        );
    }

    fn cut_polychoron(&mut self, solid: &Polychoron, scope: &Scope, template: Side) {
        let template = Side { slop: template.slop.max(solid.roughness * scope.scale), ..template };
        self.place_all(solid.vertices(), scope, template.slop);
        let work = &mut *self.work;
        for (index, cell) in solid.cells.iter().enumerate() {
            let mut side = cell_side(template, scope, index as u32, cell.normal);
            match work.outline(solid, index, &mut side) {
                None => {}
                Some((_, Outline::Convex)) => {
                    work.corners.extend(work.cells.segments.iter().map(|segment| segment[0]));
                    work.add_convex(side);
                }
                Some((middle, Outline::Fan)) if !solid.is_simple => {
                    let own = work.sides.push(side);
                    for &[a, b] in &work.cells.segments {
                        let is_forward =
                            (a - middle).cross(b - middle).dot(side.plane.normal) > 0.0;
                        work.surface.add(
                            &if is_forward { [middle, a, b] } else { [middle, b, a] },
                            own,
                            false,
                        );
                    }
                }
                Some(outline) => {
                    let own = work.sides.push(side);
                    work.push_wedges(side, Node::new(Kind::Side(own)), outline, |_| {
                        side.plane.normal
                    });
                    let prism =
                        work.formula.join(Kind::Winding { base: 0, is_odd: solid.is_odd }, 0);
                    work.trim_plane(prism, own, side.bounds);
                    work.formula.clear();
                }
            }
        }
        if !solid.is_simple {
            work.surface.add_backs();
        }
    }

    /// Adds the cones from one point over all of a polychoron's polygons. Their weights sum to its winding number.
    pub(super) fn push_cones(&mut self, solid: &Polychoron, scope: &Scope) -> Kind {
        let template = self.side(scope, scope.frame, solid.extent().bounds().scaled(scope.scale));
        let template = Side { slop: template.slop.max(solid.roughness * scope.scale), ..template };
        self.place_all(solid.vertices(), scope, template.slop);
        let (first, work) = (self.work.sides.list.len(), &mut *self.work);
        for (index, cell) in solid.cells.iter().enumerate() {
            let mut side = cell_side(template, scope, index as u32, cell.normal);
            if work.outline(solid, index, &mut side).is_some() {
                work.sides.push(side);
            }
        }
        let own = first..work.sides.list.len();
        let apex = apex(&work.sides.list[own.clone()]);
        for index in own {
            let mut side = work.sides.list[index];
            let Some(outline) = work.outline(solid, side.source.cell as usize, &mut side) else {
                continue;
            };
            let cap = Node {
                is_negated: side.plane.height(apex) > 0.0,
                ..Node::new(Kind::Side(index as u32))
            };
            let bounds = side.bounds.union(bound(&[apex]).grow(side.slop).without_w());
            work.push_wedges(Side { bounds, ..side }, cap, outline, |point| point - apex);
        }
        Kind::Winding { base: 0, is_odd: solid.is_odd }
    }
}

/// If a triangle is a needle, a line across each of its ends, which runs around it as its sides do.
///
/// Its long sides alone are within rounding of each other for a long way past its tip.
fn needle_ends([a, b, c]: [Point; 3]) -> Option<[[Point; 2]; 2]> {
    let length = |[from, to]: &[Point; 2]| (*to - *from).length();
    let longest @ [from, to] =
        [[a, b], [b, c], [c, a]].into_iter().max_by(|p, q| length(p).total_cmp(&length(q)))?;
    let area = (b - a).cross(c - a);
    let inward = area.normalize().cross(to - from);
    (area.length() < NEEDLE * length(&longest) * length(&longest))
        .then_some([[from, from - inward], [to, to + inward]])
}

fn cell_side(template: Side, scope: &Scope, cell: u32, normal: Vec4) -> Side {
    Side {
        source: Source { cell, normal: scope.frame.axes * normal, ..template.source },
        ..template
    }
}

/// A point near the middle of some sides that is far from all their planes, so that no cone over them is flat.
fn apex(sides: &[Side]) -> Point {
    let bounds = sides.iter().map(|side| side.bounds).reduce(Aabb::union).unwrap_or_default();
    let (center, size) = (to_point(bounds.center()), f64::from(bounds.size().max_element()));
    let tries = (1..=12).map(|index| {
        let way = [0.819_172_5, 0.671_043_6, 0.549_700_5]
            .map(|stride| (f64::from(index) * stride) % 1.0 - 0.5);
        center + DVec(way) * (0.02 * size * f64::from(index))
    });
    let room = |point: Point| {
        sides.iter().map(|side| side.plane.height(point).abs()).fold(f64::MAX, f64::min)
    };
    tries
        .map(|point| (room(point), point))
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map_or(center, |best| best.1)
}
