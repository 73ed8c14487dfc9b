//! Divides a part with many cutters, such as a floor full of holes, into boxes that each have a few.

use sdf4::{Aabb, Cube, Extent, Hypercube, Operation, Shape, Vec4};

use super::part::{Part, Term, extent, translation};

/// A cell with no more leaves than this is not divided.
const CELL_LEAVES: usize = 4;

/// Halves that have more than this many times the leaves of their whole are not worth drawing apart.
const MAX_GROWTH: f32 = 1.5;

/// The most halvings that lead to one cell, and the count of cells at which halving ends.
const MAX_HALVINGS: u32 = 48;
const MAX_CELLS: usize = 200_000;

/// A cell has the cutters of a box this many times its size, since `trace_field.wgsl` looks a little past its bound.
const MARGIN: f32 = 1.02;

/// Adds parts to `cells` whose union is `part`, if each is drawn only within its bounds.
pub(super) fn divide(part: Part, cells: &mut Vec<Part>) {
    if part.leaves > CELL_LEAVES
        && part.extent() == Extent::Endless
        && let Some((surroundings, middle)) = cut_out(&part)
    {
        cells.push(surroundings);
        return halve(Part { bounds: middle, ..part }, 0, cells);
    }
    halve(part, 0, cells);
}

fn halve(part: Part, depth: u32, cells: &mut Vec<Part>) {
    if part.leaves <= CELL_LEAVES
        || depth >= MAX_HALVINGS
        || cells.len() >= MAX_CELLS
        || part.extent() == Extent::Endless
    {
        return cells.push(part);
    }
    let size = part.bounds.size();
    let halves = |axis: usize| {
        let (mut low, mut high) = (part.bounds, part.bounds);
        low.max[axis] = low.min[axis].midpoint(low.max[axis]);
        high.min[axis] = low.max[axis];
        [low, high].map(|bounds| Some(Part { bounds, ..part.pruned(widened(bounds))? }))
    };
    let leaves = |half: &Option<Part>| half.as_ref().map_or(0.0, |half| half.leaves as f32);
    let spread = |[a, b]: &[Option<Part>; 2]| leaves(a).hypot(leaves(b));
    let best = (0..4)
        .filter(|&axis| size[axis].is_finite())
        .map(|axis| (halves(axis), size[axis]))
        .filter(|([a, b], _)| leaves(a) + leaves(b) <= MAX_GROWTH * part.leaves as f32)
        .min_by(|a, b| spread(&a.0).total_cmp(&spread(&b.0)).then(b.1.total_cmp(&a.1)));
    match best {
        Some((halves, _)) => {
            halves.into_iter().flatten().for_each(|half| halve(half, depth + 1, cells));
        }
        None => cells.push(part),
    }
}

fn widened(bounds: Aabb) -> Aabb {
    let margin = bounds.half_size() * (MARGIN - 1.0);
    Aabb { min: bounds.min - margin, max: bounds.max + margin }
}

/// An endless part with one box cut out in place of all its bounded cutters, and a box that more than fills that hole.
fn cut_out(part: &Part) -> Option<(Part, Aabb)> {
    let mut hole = None;
    let rest = without_bounded_cutters(part, &mut hole);
    let hole = widened(hole?);
    let (cutter, center): (Shape, Vec4) = match extent(hole) {
        Extent::Bounded(aabb) => {
            (Hypercube::new(aabb.size().to_array()).ok()?.into(), aabb.center())
        }
        Extent::Prism(aabb) => (Cube::new(aabb.size().truncate()).ok()?.into(), aabb.center()),
        Extent::Endless => return None,
    };
    let cutter = Part::leaf(&cutter, 0.0).placed(translation(center)).scaled(part.scale);
    let surroundings = rest.trimmed(Operation::Subtract, [cutter.placed(part.frame)].iter())?;
    Some((surroundings, widened(hole)))
}

/// Grows `hole` to hold the cutters that it leaves out.
fn without_bounded_cutters(part: &Part, hole: &mut Option<Aabb>) -> Part {
    let Term::Trimmed(base, operation, others) = &*part.term else { return part.clone() };
    let (bounded, kept): (Vec<_>, Vec<_>) = others.iter().cloned().partition(|other| {
        *operation == Operation::Subtract && extent(other.outer_bounds()) != Extent::Endless
    });
    *hole = bounded.iter().map(Part::outer_bounds).chain(*hole).reduce(Aabb::union);
    let term = Term::Trimmed(without_bounded_cutters(base, hole), *operation, kept);
    part.with_term(term, part.bounds).grown(part.offset)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use sdf4::{Csg, IntoShape, Modifier, Sdf, strategies};

    use super::super::split::split;
    use super::*;

    fn field(part: &Part, point: Vec4) -> f32 {
        let p = part.frame.to_local(point) / part.scale;
        let term = match &*part.term {
            Term::Leaf(shape) => shape.distance(p),
            Term::Modified(inner, Modifier::Mirror(normal)) => {
                field(inner, if p.dot(*normal) < 0.0 { p.reflect(*normal) } else { p })
            }
            Term::Modified(inner, Modifier::Extrude(thickness)) => {
                let (a, b) = (field(inner, p.with_w(0.0)), p.w.abs() - 0.5 * thickness);
                a.max(0.0).hypot(b.max(0.0)) + a.max(b).min(0.0)
            }
            Term::Modified(..) => unreachable!("no other modifier wraps a part"),
            Term::Trimmed(base, operation, others) => {
                let others = others.iter().map(|other| field(other, p)).fold(f32::MAX, f32::min);
                field(base, p).max(if *operation == Operation::Subtract { -others } else { others })
            }
        };
        part.scale * term - part.offset
    }

    proptest! {
        #[test]
        fn the_cells_of_a_shape_hold_its_solid_and_no_more(
            trees in prop::collection::vec(strategies::csg_trees(), 2..8),
            points in prop::collection::vec(strategies::points(), 100),
            radius in prop_oneof![Just(0.0_f32), 0.0_f32..0.5],
        ) {
            let (solids, cutters) = trees.split_at(trees.len().div_ceil(2));
            let [solid, cutter] = [solids, cutters].map(|parts| Shape::combine(Operation::Union, 0.0, parts.to_vec()));
            let cut = solid?.subtract(cutter?).build()?;
            for shape in [cut.clone().rounded(radius)?.build()?, cut.shell(0.3)?.rounded(radius)?.build()?] {
                let mut cells = Vec::new();
                split(&shape).unwrap().into_iter().for_each(|part| divide(part, &mut cells));
                for point in points.iter().flat_map(|&point| [point, point * 0.3]) {
                    let holds = |cell: &Part| cell.extent().contains(cell.frame.to_local(point)) && field(cell, point) < 0.0;
                    let distance = shape.distance(point);
                    // Nearer than this, rounding decides.
                    if distance.abs() > 1e-3 {
                        prop_assert_eq!(cells.iter().any(holds), distance < 0.0, "at {:?}", point);
                    }
                }
            }
        }
    }
}
