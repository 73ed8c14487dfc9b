//! Laws that hold for any CSG trees, with parts up to a hundred times smaller than the whole.
//!
//! `PROPTEST_CASES=100000 cargo test --release -p physics4 --lib laws` is the long run.

use super::oracle::gap_along;
use super::*;
use crate::{BodyBuilder, Placed, QueryFilter, World, contact, distance, manifold, touching_pairs};
use sdf4::strategies::{points, polytopes};

/// A bounded leaf with its place in a tree, and a point well inside it.
fn leaves() -> impl Strategy<Value = (Shape, Vec4)> {
    let bounded = primitives()
        .prop_filter("4D and bounded", |shape| matches!(shape.extent(), Extent::Bounded(_)));
    let small = polytopes().prop_filter("few cells", |polytope| polytope.cells().len() <= 24);
    let shapes = prop_oneof![8 => bounded.prop_map_into::<Shape>(), 1 => small.prop_map_into()];
    let scales = prop::sample::select(&[1.0, 1.0, 0.3, 0.1, 0.03, 0.01_f32][..]);
    (shapes, scales, rotors(), points()).prop_map(|(shape, scale, turn, position)| {
        let mut inner = sdf4::moments(&shape).unwrap().centroid;
        Piece::whole(&shape, Frame::IDENTITY).unwrap().for_each_ring_point(|point| inner = point);
        let pose = Pose::new(position * 0.4, turn);
        (
            shape.scaled(scale).unwrap().posed(pose).unwrap().build().unwrap(),
            pose.transform_point(inner * scale),
        )
    })
}

/// A tree, and some points that are more than a thousandth of its size inside it.
fn trees() -> impl Strategy<Value = (Shape, Vec<Vec4>)> {
    let operations = prop::sample::select(
        &[Operation::Union, Operation::Union, Operation::Subtract, Operation::Intersect][..],
    );
    let links = (operations, prop::sample::select(&[0.0, 0.0, 0.0, 0.02, 0.2_f32][..]), leaves());
    (leaves(), prop::collection::vec(links, 0..4), 0..12, directions()).prop_filter_map(
        "no solid",
        |((mut shape, point), links, modifier, way)| {
            let mut inner = std::vec![point];
            for (operation, blend, (part, point)) in links {
                shape = Shape::combine(operation, blend, [shape, part]).ok()?;
                inner.push(point);
            }
            let shape = match modifier {
                0 => shape.mirrored(way).ok()?.build().ok()?,
                1 => shape.rounded(0.05).ok()?.build().ok()?,
                _ => shape,
            };
            inner.retain(|&point| shape.distance(point) < -1e-3 * size(&shape));
            (!inner.is_empty()).then_some((shape, inner))
        },
    )
}

/// Two trees with a surface point of each, and a pose for the second that puts those a little or a lot apart.
fn neighbors() -> impl Strategy<Value = (Shape, Shape, Pose, [Vec4; 2])> {
    let gaps = prop::sample::select(&[0.0, 0.002, -0.002, 0.05, -0.05, 1.0_f32][..]);
    (trees(), trees(), rotors(), directions(), gaps).prop_filter_map(
        "no surface",
        |((a, in_a), (b, in_b), turn, way, gap)| {
            let surface = |shape: &Shape, inner: Vec4, way: Vec4| {
                let march = March::default().scaled(0.01 * size(shape));
                let from_afar = Ray::new(inner + way * (3.0 * size(shape)), -way).ok()?;
                shape
                    .cast(from_afar, March { range: 4.0 * size(shape), ..march })
                    .hit()
                    .map(|hit| hit.point)
            };
            let (on_a, on_b) =
                (surface(&a, in_a[0], way)?, surface(&b, in_b[0], turn.inverse() * -way)?);
            let pose = Pose::new(on_a - turn * on_b + way * (gap * size(&a).min(size(&b))), turn);
            Some((a, b, pose, [on_a, pose.transform_point(on_b)]))
        },
    )
}

/// The search's resolution, and the rounding of coordinates of a few units.
fn tolerance(a: &Shape, b: &Shape) -> f32 {
    1e-3 * size(a).min(size(b)) + 1e-5
}

#[test]
fn the_gap_to_a_blend_is_that_of_its_nearest_lobe_and_not_of_its_least_field() {
    // Beyond a vertex a 5-cell's field is a quarter of the distance.
    let cell = Polytope::regular(Regular::Cell5, 1.0).unwrap();
    let (tip, way) = (cell.vertices()[0], cell.vertices()[0].normalize());
    let (center, aside) = (tip + way * 3.0, way.any_orthonormal_triple()[0]);
    let crumb = block([0.02; 4]).posed(Pose::from_position(center + aside * 2.7)).unwrap();
    let blend = cell.union(crumb).blend(0.02).unwrap();
    for other in [&ball(0.5) as &dyn Sdf, &block([0.5; 4])] {
        let pose = Pose::from_position(center);
        let expected = distance(&crumb, Pose::IDENTITY, other, pose).unwrap();
        assert_near(
            distance(&blend, Pose::IDENTITY, other, pose).unwrap(),
            expected,
            1e-3 * size(other),
        );
    }
}

proptest! {
 #![proptest_config(config(400))]

    #[test]
    fn a_union_collides_as_its_parts_do_apart(parts in prop::collection::vec(leaves(), 2..12), (other, _) in leaves()) {
        let apart = parts.iter().filter_map(|(part, _)| distance(part, Pose::IDENTITY, &other, Pose::IDENTITY)).fold(f32::MAX, f32::min);
        let union = Shape::combine(Operation::Union, 0.0, parts.into_iter().map(|(part, _)| part))?;
        let together = distance(&union, Pose::IDENTITY, &other, Pose::IDENTITY).unwrap();
        prop_assert!((together - apart).abs() <= tolerance(&union, &other) + 0.01 * (-apart).max(0.0), "{together} and {apart}");
    }

    #[test]
    fn shapes_that_share_an_inner_point_overlap((a, in_a) in trees(), (b, in_b) in trees(), turn in rotors(), pick: prop::sample::Index) {
        let pose = Pose::new(*pick.get(&in_a) - turn * *pick.get(&in_b), turn);
        prop_assert!(distance(&a, Pose::IDENTITY, &b, pose).is_some_and(|distance| distance < 0.0));
        prop_assert!(!manifold(&a, Pose::IDENTITY, &b, pose, 0.0).is_empty());
    }

    #[test]
    fn a_distance_is_between_what_a_plane_proves_and_what_two_points_do((a, b, pose, [on_a, on_b]) in neighbors()) {
        let (found, tolerance) = (contact(&a, Pose::IDENTITY, &b, pose), tolerance(&a, &b));
        prop_assert!(found.is_some());
        let Contact { point_a, point_b, normal, distance } = found.unwrap();
        prop_assert!(distance <= on_a.distance(on_b) + tolerance, "{found:?}, but {on_a} and {on_b}");
        for way in [normal, (on_b - on_a).normalize_or(Vec4::Y)] {
            let proved = gap_along((&a, Pose::IDENTITY), (&b, pose), way);
            prop_assert!(proved < 0.0 || distance >= proved - tolerance, "{found:?}, but a plane proves {proved}");
        }
        let in_both = |point: Vec4| a.distance(point).max(b.distance(pose.inverse_transform_point(point))) <= tolerance;
        // The shortest way out of a thin shape need not pass through the overlap, but projecting onto each in turn leads there.
        let into = |shape: &Shape, point: Vec4| if shape.distance(point) > 0.0 { shape.closest_point(point) } else { point };
        let onward = |&point: &Vec4| Some(into(&a, pose.transform_point(into(&b, pose.inverse_transform_point(point)))));
        let line = (0..=256).map(|step| point_a.lerp(point_b, step as f32 / 256.0));
        let mut tried = line.chain(core::iter::successors(Some(point_a), onward).take(5000));
        prop_assert!(distance > -tolerance || tried.any(in_both), "{found:?} is invented");
    }

    #[test]
    fn every_way_to_ask_agrees_in_either_order((a, b, pose, _) in neighbors()) {
        let mut sides = [(&a, Pose::IDENTITY), (&b, pose)];
        let expected = distance(&a, Pose::IDENTITY, &b, pose).unwrap_or(f32::MAX).min(0.0);
        for _ in 0..2 {
            sides.reverse();
            let mut world = World::new();
            for (shape, pose) in sides {
                world.insert(BodyBuilder::fixed(shape.clone()).pose(pose))?;
            }
            let answers = [
                contact(sides[0].0, sides[0].1, sides[1].0, sides[1].1),
                touching_pairs(&sides.map(|(shape, pose)| Placed::new(shape, pose))).next().map(|pair| pair.2),
                world.touching_pairs(QueryFilter::default()).first().map(|pair| pair.2),
            ];
            let depths = answers.map(|answer| answer.map_or(0.0, |contact| contact.distance.min(0.0)));
            prop_assert!(depths.iter().all(|depth| (depth - expected).abs() <= tolerance(&a, &b)), "{depths:?}, not {expected}");
        }
    }
}
