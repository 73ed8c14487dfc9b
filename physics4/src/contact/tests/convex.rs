//! Any two shapes at random poses. A convex pair's answer proves itself: no two points are nearer than the gap along
//! any direction, so points that are only as far apart as the gap along their normal are the closest.

use super::oracle::{gap_along, scatter};
use super::*;
use crate::strategies::{Pair, pairs, touching};
use crate::{contact, distance, manifold};

/// Checks a convex pair's contact and patch, to `tolerance` times their size.
fn check_convex(pair: &Pair<impl Sdf, impl Sdf>, tolerance: f32) -> f32 {
    let (a, b) = ((&pair.a as &dyn Sdf, pair.pose_a), (&pair.b as &dyn Sdf, pair.pose_b));
    let scale = size(a.0) + size(b.0);
    let found = contact(a.0, a.1, b.0, b.1).unwrap();
    // Shapes deep in each other have more ways out that are nearly as short than there is room to try.
    let tolerance = tolerance * scale + 0.01 * (-found.distance - 0.02 * scale).max(0.0);
    assert_sound(found, a, b, tolerance);
    assert_near(gap_along(a, b, found.normal), found.distance, tolerance);
    for way in scatter(100) {
        for way in [way, way.with_w(0.0), found.normal + way * 0.1] {
            assert!(
                gap_along(a, b, way.normalize()) <= found.distance + tolerance,
                "{way} {found:?}"
            );
        }
    }
    let margin = 0.02 * scale;
    let patch = manifold(a.0, a.1, b.0, b.1, margin);
    assert!(patch.points().len() <= 9);
    assert_near(
        patch.deepest().map_or(margin, |c| c.distance),
        found.distance.min(margin),
        tolerance,
    );
    contacts(&patch).into_iter().for_each(|contact| assert_sound(contact, a, b, tolerance));
    found.distance
}

proptest! {
    #![proptest_config(config(1000))]

    #[test]
    fn convex_pairs_prove_their_distance(pair in pairs(convex(), convex())) {
        check_convex(&pair, 2e-4);
    }

    #[test]
    fn convex_pairs_that_touch_are_at_zero(pair in touching(primitives(), primitives())) {
        let found = distance(&pair.a, pair.pose_a, &pair.b, pair.pose_b).unwrap();
        let tolerance = 2e-4 * (size(&pair.a) + size(&pair.b));
        assert_near(found, 0.0, tolerance);
    }

    #[test]
    fn contacts_hold_at_any_scale(pair in touching(convex(), convex()), factor in prop_oneof![Just(1e-3_f32), Just(1e3)]) {
        let scaled = |pose: Pose| Pose::new(pose.position * factor, pose.rotation);
        let (a, b) = (pair.a.scaled(factor).unwrap(), pair.b.scaled(factor).unwrap());
        let found = distance(&a, scaled(pair.pose_a), &b, scaled(pair.pose_b)).unwrap();
        assert_near(found, 0.0, 1e-3 * (size(&a) + size(&b)));
    }
}

#[cfg(feature = "alloc")]
mod built {
    use super::super::oracle::Hull;
    use super::*;

    fn regular(kinds: &'static [Regular]) -> impl Strategy<Value = Polytope> + Clone {
        let all: Vec<_> = kinds.iter().map(|&kind| Polytope::regular(kind, 1.0).unwrap()).collect();
        prop::sample::select(all)
    }

    const SMALL: &[Regular] = &[Regular::Cell5, Regular::Cell8, Regular::Cell16];
    const LARGE: &[Regular] =
        &[Regular::Cell5, Regular::Cell24, Regular::Cell120, Regular::Cell600];

    #[test]
    fn the_depth_of_nested_polytopes_does_not_depend_on_their_order() {
        let shape = Polytope::regular(Regular::Cell24, 1.5).unwrap();
        let turn =
            |steps: [f32; 6]| Rotor::exp(Bivector::from(steps) * (core::f32::consts::PI / 128.0));
        let a = Pose::new(Vec4::splat(11.0 / 64.0), turn([11.0; 6]));
        let b =
            Pose::new(a.position.with_w(15.0 / 64.0), turn([11.0, 11.0, 11.0, 89.0, 89.0, 89.0]));
        assert_eq!(
            contact(&shape, a, &shape, b).map(Contact::flipped),
            contact(&shape, b, &shape, a)
        );
    }

    proptest! {
        #![proptest_config(config(100))]

        #[test]
        fn swapping_two_shapes_keeps_their_distance(pair in pairs(strategies::shapes(), strategies::shapes())) {
            let one = distance(&pair.a, pair.pose_a, &pair.b, pair.pose_b);
            let other = distance(&pair.b, pair.pose_b, &pair.a, pair.pose_a);
            assert_near(one.unwrap_or(f32::MAX), other.unwrap_or(f32::MAX), 1e-5);
        }

        #[test]
        fn polytopes_are_as_deep_as_brute_force_says(pair in pairs(regular(SMALL), regular(SMALL))) {
            let found = check_convex(&pair, 1e-4);
            let hull = Hull::of_polytope(&pair.a, pair.pose_a);
            let separation = hull.separation(&Hull::of_polytope(&pair.b, pair.pose_b));
            assert_near(found.min(0.0), separation.min(0.0), 1e-4 + 0.01 * (-found - 0.3).max(0.0));
        }

        #[test]
        fn polytopes_prove_their_distance(
            both in pairs(regular(LARGE), regular(LARGE)), mixed in pairs(regular(LARGE), convex()),
        ) {
            check_convex(&both, 2e-4);
            check_convex(&mixed, 2e-4);
        }
    }
}
