//! The search on two fields, against answers that do not use it.

use super::*;
use crate::strategies::{Pair, touching};
use crate::{contact, distance};
#[cfg(feature = "alloc")]
use {
    crate::manifold,
    crate::strategies::{coincident, nested},
    sdf4::strategies::{csg_trees, polytopes, shapes},
};

/// `pairs` with the second moved any way, by up to `most` times the smaller one's radius.
fn nudged<A: Sdf + core::fmt::Debug, B: Sdf + core::fmt::Debug>(
    pairs: impl Strategy<Value = Pair<A, B>>,
    most: f32,
) -> impl Strategy<Value = Pair<A, B>> {
    (pairs, directions(), 0.0..most).prop_map(|(pair, way, by)| {
        let shift = way * (by * size(&pair.a).min(size(&pair.b)));
        Pair { pose_b: Pose::from_position(shift) * pair.pose_b, ..pair }
    })
}

/// Checks the contact of `pair` against the signed distance `exact`.
#[track_caller]
fn assert_agrees(pair: &Pair<impl Sdf, impl Sdf>, exact: f32) {
    let (a, b) = ((&pair.a as &dyn Sdf, pair.pose_a), (&pair.b as &dyn Sdf, pair.pose_b));
    let small = size(a.0).min(size(b.0));
    let found = contact(a.0, a.1, b.0, b.1).unwrap();
    // An overlap can have several ways out, each the shortest of those near it.
    assert_near(found.distance, exact, 1e-3 * small + 0.1 * (-exact).max(0.0));
    assert_sound(found, a, b, 1e-3 * small);
}

proptest! {
    #![proptest_config(config(300))]

    #[test]
    fn bare_fields_agree_with_the_convex_routine(
        Pair { a, pose_a, b, pose_b } in nudged(touching(convex(), convex()), 0.05),
    ) {
        let exact = distance(&a, pose_a, &b, pose_b).unwrap();
        assert_agrees(&Pair { a: Opaque(a), pose_a, b: Opaque(b), pose_b }, exact);
    }

    #[test]
    fn a_union_is_as_near_as_its_nearer_part(
        parts in [convex(), convex()], offset in directions(), b in convex(), turn in rotors(), way in directions(),
    ) {
        let parts = [parts[0].translated(offset).unwrap(), parts[1].translated(-offset).unwrap()];
        let turn = if b.ignores_w() { flattened(turn) } else { turn };
        let nearer = |pose| parts.map(|part| distance(&part, Pose::IDENTITY, &b, pose).unwrap()).into_iter().fold(f32::MAX, f32::min);
        let mut pose_b = Pose::new(way.with_w(0.0).normalize_or(Vec4::X) * 10.0, turn);
        for _ in 0..3 {
            pose_b.position -= pose_b.position.normalize() * (0.9 * nearer(pose_b));
        }
        let union = parts[0].union(parts[1]);
        prop_assume!(union.extent() != Extent::Endless);
        assert_agrees(&Pair { a: union, pose_a: Pose::IDENTITY, b, pose_b }, nearer(pose_b));
    }

    #[test]
    fn a_ring_is_as_near_as_the_nearest_ball_along_it(
        radius in 0.5_f32..1.5, b in primitives(), turn in rotors(), position in sdf4::strategies::points(),
    ) {
        let turn = if b.ignores_w() { flattened(turn) } else { turn };
        let pose_b = Pose::new(position, turn);
        let centers = (0..4000).map(|step| {
            let (sin, cos) = libm::sincosf(step as f32 * core::f32::consts::TAU / 4000.0);
            Vec4::new(cos, sin, 0.0, 0.0) * radius
        });
        let exact = centers.map(|center| b.distance(pose_b.inverse_transform_point(center))).fold(f32::MAX, f32::min) - 0.1;
        prop_assume!(exact > -0.02 && size(&b) > 0.2);
        let a = Spheritorus::new(radius, 0.1).unwrap();
        assert_agrees(&Pair { a, pose_a: Pose::IDENTITY, b, pose_b }, exact);
    }
}

#[cfg(feature = "alloc")]
proptest! {
    #![proptest_config(config(150))]

    #[test]
    fn fields_that_are_only_bounds_agree_with_the_convex_routine(
        Pair { a, pose_a, b, pose_b } in nudged(touching(polytopes(), convex()), 0.05),
    ) {
        let exact = distance(&a, pose_a, &b, pose_b).unwrap();
        assert_agrees(&Pair { a: Opaque(a), pose_a, b, pose_b }, exact);
    }

    #[test]
    fn any_shapes_in_each_other_have_finite_contacts_in_either_order(
        Pair { a, pose_a, b, pose_b } in prop_oneof![coincident(shapes(), shapes()), nested(shapes(), shapes())],
    ) {
        for found in [manifold(&a, pose_a, &b, pose_b, 0.02), manifold(&b, pose_b, &a, pose_a, 0.02)] {
            for Contact { point_a, point_b, normal, distance } in contacts(&found) {
                prop_assert!((point_a + point_b).is_finite() && normal.is_normalized() && distance <= 0.02);
            }
        }
    }

    #[test]
    fn csg_trees_that_touch_have_contacts_on_their_surfaces(
        Pair { a, pose_a, b, pose_b } in touching(bounded_trees(), bounded_trees()),
    ) {
        let scale = size(&a) + size(&b);
        let found = contacts(&manifold(&a, pose_a, &b, pose_b, 0.02 * scale));
        prop_assert!(found.iter().any(|contact| contact.distance < 1e-3 * scale), "{found:?}");
        for contact in found {
            // Parts collide by themselves, so one that is overlapped deeply may have its way out within another.
            let [on_a, on_b] = [(&a, pose_a, contact.point_a), (&b, pose_b, contact.point_b)]
                .map(|(shape, pose, point)| shape.distance(pose.inverse_transform_point(point)));
            let buried = contact.distance < 0.0 && on_a.max(on_b) <= 1e-3 * scale && on_a.min(on_b) < -1e-3 * scale;
            if !buried {
                assert_sound(contact, (&a, pose_a), (&b, pose_b), 1e-3 * scale);
            }
        }
    }
}

/// Those that a moving body can have.
#[cfg(feature = "alloc")]
fn bounded_trees() -> impl Strategy<Value = Shape> {
    csg_trees().prop_filter("bounded or 3D", |shape| match shape.extent() {
        Extent::Bounded(_) => true,
        Extent::Prism(_) => shape.ignores_w(),
        Extent::Endless => false,
    })
}
