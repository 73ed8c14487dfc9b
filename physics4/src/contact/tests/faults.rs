//! The faults that contact code is known for, and the pairs with no answer.

use super::*;
use crate::{Placed, contact, distance, manifold, touching_pairs};

#[test]
fn coincident_centers_give_a_finite_contact() {
    let sphere = Sphere::new(0.5).unwrap();
    let cube = Cube::new([1.0; 3]).unwrap();
    let shapes: [&dyn Sdf; 4] = [&ball(0.5), &sphere, &block([1.0; 4]), &cube];
    let pose = at(1.0, 2.0, 3.0, 4.0);
    for a in shapes {
        for b in shapes {
            let found = contact(a, pose, b, pose).unwrap();
            assert_sound(found, (a, pose), (b, pose), 1e-5);
            assert_near(found.distance, -1.0, 1e-5);
        }
    }
}

#[test]
fn a_corner_at_a_balls_center_is_a_contact() {
    let (a, b, pose) = (block([1.0; 4]), ball(0.25), at(0.5, 0.5, 0.5, 0.5));
    let found = contact(&a, Pose::IDENTITY, &b, pose).unwrap();
    assert_sound(found, (&a, Pose::IDENTITY), (&b, pose), 1e-6);
    assert_near(found.distance, -0.25, 1e-6);
    assert!(found.normal.min_element() >= 0.0);
}

#[test]
fn a_ball_inside_a_box_leaves_by_the_nearest_cell() {
    let (solid, pose) = (block([4.0; 4]), at(0.1, 0.2, 0.3, -1.5));
    for a in [&solid as &dyn Sdf, &Opaque(solid)] {
        let found = contact(a, Pose::IDENTITY, &ball(0.25), pose).unwrap();
        assert_near(found.distance, -0.75, 1e-6);
        assert_eq!(found.normal, -Vec4::W);
    }
}

#[test]
fn flush_boxes_have_no_depth_and_one_normal() {
    let die = block([1.0; 4]);
    for noise in [0.0, 1e-7, 1e-6, 1e-5] {
        for plane in [Plane::XY, Plane::XZ, Plane::XW, Plane::YZ, Plane::YW, Plane::ZW] {
            for a in [&die as &dyn Sdf, &Opaque(die)] {
                let pose = turned(at(noise, 1.0, 0.0, -noise), plane, noise);
                let found = contacts(&manifold(a, Pose::IDENTITY, &die, pose, 0.02));
                assert_eq!(found.len(), 8, "{found:?}");
                for contact in found {
                    assert_near(contact.distance, 0.0, 2e-5);
                    assert_near(contact.normal.distance(Vec4::Y), 0.0, 1e-4);
                }
            }
        }
    }
}

#[test]
fn an_overhanging_box_keeps_the_same_corners_as_it_trembles() {
    let (table, die) = (block([2.0; 4]), block([1.0; 4]));
    let ids = |pose| {
        let found = manifold(&table, Pose::IDENTITY, &die, pose, 0.02);
        for contact in contacts(&found) {
            assert!([0.3, 1.0].iter().any(|x| (contact.point_a.x - x).abs() < 1e-3), "{contact:?}");
        }
        let mut ids: Vec<_> = found.points().iter().map(|point| point.id).collect();
        ids.sort_unstable();
        ids.dedup();
        ids
    };
    let rest = at(0.8, 1.499, 0.0, 0.0);
    assert_eq!(ids(rest).len(), 8);
    for plane in [Plane::XY, Plane::XZ, Plane::XW, Plane::YZ, Plane::YW, Plane::ZW] {
        for angle in [-5e-4, -1e-5, 1e-5, 5e-4] {
            assert_eq!(ids(turned(rest, plane, angle)), ids(rest));
        }
    }
}

#[test]
fn a_thin_bowl_is_met_from_inside_even_a_long_step_away() {
    let bowl = ball(1.0).shell(0.01).unwrap().intersect(floor());
    for height in [-0.3, -0.8, -0.895, -0.95] {
        let found = manifold(&bowl, Pose::IDENTITY, &ball(0.1), at(0.0, height, 0.0, 0.0), 1.0);
        let found = found.deepest().unwrap();
        assert_near(found.distance, height + 0.89, 1e-5);
        assert_near(found.normal.y, 1.0, 1e-5);
    }
}

#[test]
fn overlap_without_limit_is_no_contact() {
    let origin = Pose::IDENTITY;
    let wall = HalfSpace::new(Vec4::X).unwrap();
    assert_eq!(contact(&floor(), origin, &wall, origin), None);
    assert_eq!(contact(&floor(), origin, &floor(), at(0.0, 5.0, 0.0, 0.0)), None);
    assert_eq!(contact(&Opaque(floor()), origin, &wall, origin), None);
    assert_eq!(contact(&Opaque(floor()), origin, &Opaque(wall), origin), None);
    // A 3D object is there at every w, so it runs into a plane that leans along w.
    let leaning = HalfSpace::new([0.0, 1.0, 0.0, 0.1]).unwrap();
    let (sphere, cube) = (Sphere::new(1.0).unwrap(), Cube::new([1.0; 3]).unwrap());
    for prism in [&sphere as &dyn Sdf, &cube, &Torus::new(1.0, 0.2).unwrap(), &Opaque(cube)] {
        assert_eq!(contact(&leaning, origin, prism, at(0.0, 9.0, 0.0, 0.0)), None);
    }
}

#[test]
fn a_floor_and_a_ceiling_have_a_distance() {
    let ceiling = HalfSpace::new(-Vec4::Y).unwrap();
    assert_eq!(distance(&floor(), Pose::IDENTITY, &ceiling, at(7.0, 3.0, 0.0, 0.0)), Some(3.0));
}

#[test]
fn no_4d_body_slips_past_a_3d_one() {
    let (sphere, cube) = (Sphere::new(0.5).unwrap(), Cube::new([1.0; 3]).unwrap());
    let cylinder = Cylinder::new(0.5, 1.0).unwrap();
    let die = block([1.0; 4]);
    for a in [&sphere as &dyn Sdf, &cube, &cylinder, &Opaque(cube)] {
        for b in [&ball(0.5) as &dyn Sdf, &die, &Opaque(die), &sphere, &cube] {
            let pose = at(0.9, 0.0, 0.0, 300.0);
            let found = contact(a, at(0.0, 0.0, 0.0, -20.0), b, pose).unwrap();
            assert_sound(found, (a, Pose::IDENTITY), (b, pose), 1e-4);
            assert_near(found.distance, -0.1, 1e-4);
            assert_near(found.normal.x, 1.0, 1e-4);
        }
    }
}

#[test]
fn bad_poses_and_fields_give_no_contact() {
    let cone = Hypercone::new(1.0, 1.0).unwrap();
    let die = block([1.0; 4]);
    let shapes: [&dyn Sdf; 5] = [&ball(1.0), &floor(), &die, &cone, &Opaque(die)];
    for a in shapes {
        for b in shapes {
            for bad in [f32::NAN, f32::INFINITY, f32::NEG_INFINITY] {
                assert_eq!(contact(a, Pose::IDENTITY, b, at(0.0, bad, 0.0, 0.0)), None);
            }
        }
        for value in [f32::NAN, f32::INFINITY, 1.0] {
            assert_eq!(contact(a, Pose::IDENTITY, &|_| value, Pose::IDENTITY), None);
        }
    }
}

#[test]
fn a_set_yields_the_pairs_at_zero_or_less() {
    let (floor, die, ball) = (floor(), block([1.0; 4]), ball(0.5));
    let objects = [
        Placed::new(&die, at(0.0, 0.5, 0.0, 0.0)),
        Placed::new(&ball, at(0.0, 1.25, 0.0, 0.0)),
        Placed::new(&floor, Pose::IDENTITY),
        Placed::new(&ball, at(0.0, 0.501, 0.0, 1.001)),
    ];
    let pairs: Vec<_> = touching_pairs(&objects).map(|(a, b, c)| (a, b, c.distance)).collect();
    assert_eq!(pairs, [(0, 1, -0.25), (0, 2, 0.0)]);
}

proptest! {
    #![proptest_config(config(300))]

    /// A capsule is the union of the balls along it, whose contacts come from another search.
    #[test]
    fn the_middle_of_a_capsule_meets_the_rim_of_a_hole(
        turns in [rotors(), rotors()],
        offsets in [directions(), directions()],
        width in 0.4_f32..3.0,
        bore in 0.3_f32..0.6,
    ) {
        let drill = Capsule::new(bore, 1.5)?.posed(Pose::new(offsets[0] * 0.2, turns[0]))?;
        let plate = block([3.0, 0.02, width, 3.0]).subtract(drill);
        let (capsule, pose) = (Capsule::new(0.2, 1.0)?, Pose::new(offsets[1] * 0.3, turns[1]));
        let centers = (-32..=32).map(|step| pose.transform_point(Vec4::Y * (step as f32 / 64.0)));
        let gaps = centers.map(|center| distance(&plate, Pose::IDENTITY, &ball(0.2), Pose::from_position(center)));
        let least = gaps.flatten().fold(f32::MAX, f32::min);
        let found = manifold(&plate, Pose::IDENTITY, &capsule, pose, 0.05).deepest();
        // A core that passes through the plate has a longer way out than any one ball.
        prop_assert!(least > 0.04 || found.is_some_and(|found| found.distance <= least.max(-0.1) + 1e-3), "{found:?}, not {least}");
    }
}
