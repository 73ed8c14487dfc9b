//! Shapes known only by their fields: hollows, bounds and users' own.

use super::*;
use crate::{contact, distance, manifold};

#[test]
fn a_ball_over_a_cup_touches_the_rim_and_not_the_floor_that_is_gone() {
    for sunk in [-0.5, 0.0, 0.4] {
        let ground = floor().subtract(ball(1.0).translated([0.0, -sunk, 0.0, 0.0]).unwrap());
        let rim = libm::sqrtf(1.0 - sunk * sunk);
        for way in [Vec4::X, Vec4::new(0.6, 0.0, 0.0, -0.8)] {
            for past in [-0.01, 0.001, 0.01, 0.05] {
                let pose = Pose::from_position(way * (rim - past) + Vec4::Y * 0.2);
                let found = contacts(&manifold(&ground, Pose::IDENTITY, &ball(0.2), pose, 0.02));
                let apart = Vec4::Y * 0.2 - way * past.max(0.0);
                assert_eq!(found.len(), 1, "{found:?}");
                assert_near(found[0].distance, apart.length() - 0.2, 1e-5);
                assert_near(found[0].normal.distance(apart.normalize()), 0.0, 1e-3);
            }
        }
        let over = at(0.0, 0.2, 0.0, 0.0);
        assert!(manifold(&ground, Pose::IDENTITY, &ball(0.2), over, 0.02).is_empty());
        let nearest = libm::hypotf(rim, 0.2).min(if sunk < -0.2 { 1.2 + sunk } else { 9.0 });
        assert_near(
            distance(&ground, Pose::IDENTITY, &ball(0.2), over).unwrap(),
            nearest - 0.2,
            1e-3,
        );
    }
}

#[test]
fn each_wall_of_a_corner_gets_its_own_contacts() {
    let room = block([6.0; 4]).subtract(block([4.0; 4]));
    let pose = Pose::from_position(Vec4::new(-1.501, -1.502, -1.495, 1.5));
    let die = block([1.0; 4]);
    for (shape, least) in [(&ball(0.5) as &dyn Sdf, 1), (&die, 2)] {
        let found = contacts(&manifold(&room, Pose::IDENTITY, shape, pose, 0.02));
        for (normal, depth) in
            [(Vec4::X, -0.001), (Vec4::Y, -0.002), (Vec4::Z, 0.005), (-Vec4::W, 0.0)]
        {
            let wall: Vec<_> = found.iter().filter(|c| c.normal.dot(normal) > 0.9999).collect();
            assert!(wall.len() >= least, "{normal} in {found:#?}");
            wall.iter().for_each(|contact| assert_near(contact.distance, depth, 1e-4));
        }
        assert!(found.iter().all(|contact| contact.distance > -0.0021), "{found:#?}");
    }
}

#[test]
fn a_fast_ball_on_a_floor_sees_the_wall_ahead() {
    let wall = block([0.02, 2.0, 9.0, 9.0]).translated([1.0, 0.0, 0.0, 0.0]).unwrap();
    let found =
        manifold(&floor().union(wall), Pose::IDENTITY, &ball(0.05), at(0.0, 0.05, 0.0, 0.0), 1.0);
    let ahead = contacts(&found).into_iter().find(|contact| contact.normal.x < -0.999).unwrap();
    assert_near(ahead.distance, 0.94, 1e-4);
}

#[test]
fn a_ball_sits_all_round_a_ring() {
    let (ring, pose) = (Torus::new(0.4, 0.1).unwrap(), at(0.0, 0.3, 0.0, 0.0));
    let found = contacts(&manifold(&ring, Pose::IDENTITY, &ball(0.4), pose, 0.01));
    for way in [Vec4::X, -Vec4::X, Vec4::Z, -Vec4::Z] {
        assert!(found.iter().any(|contact| contact.normal.dot(way) > 0.3), "{found:?}");
    }
    found.iter().for_each(|contact| assert_near(contact.distance, 0.0, 1e-5));
}

#[test]
fn a_box_in_a_bowl_rests_on_its_eight_corners() {
    let bowl = ball(1.05).shell(0.05).unwrap().intersect(floor());
    let (die, height) = (block([0.5; 4]), 0.25 - libm::sqrtf(1.0 - 3.0 * 0.0625));
    let pose = at(0.0, height, 0.0, 0.0);
    let found = contacts(&manifold(&bowl, Pose::IDENTITY, &die, pose, 0.01));
    assert_eq!(found.len(), 8, "{found:#?}");
    for contact in found {
        assert_sound(contact, (&bowl, Pose::IDENTITY), (&die, pose), 1e-4);
        assert_near(contact.normal.distance(-contact.point_a), 0.0, 1e-3);
    }
}

#[test]
fn linked_rings_touch_through_their_holes() {
    let ring = Torus::new(1.0, 0.2).unwrap();
    let linked = |x| turned(at(x, 0.0, 0.0, 0.0), Plane::YZ, core::f32::consts::FRAC_PI_2);
    assert!(manifold(&ring, Pose::IDENTITY, &ring, linked(1.0), 0.1).is_empty());
    let found = contact(&ring, Pose::IDENTITY, &ring, linked(1.61)).unwrap();
    assert_near(found.distance, -0.01, 1e-4);
    assert_near(found.normal.x, -1.0, 1e-4);
}

#[test]
fn a_ring_on_a_thin_bar_is_not_held_by_its_far_side() {
    let (bar, ring) = (block([0.3, 0.02, 9.0, 9.0]), Spheritorus::new(0.5, 0.05).unwrap());
    let pose = at(0.0, -0.42, 0.0, 0.0);
    let found = contacts(&manifold(&bar, Pose::IDENTITY, &ring, pose, 0.02));
    assert!(found.iter().any(|contact| contact.normal.x > 0.2), "{found:?}");
    assert!(found.iter().any(|contact| contact.normal.x < -0.2), "{found:?}");
    for contact in found {
        assert_near(contact.distance, 0.45 - libm::hypotf(0.15, 0.43), 1e-4);
    }
}

#[test]
fn a_thin_overlap_all_round_a_hollow_is_found() {
    let (cage, shell) = (block([1.0; 4]).subtract(ball(0.62)), Torisphere::new(0.5, 0.15).unwrap());
    let found = manifold(&cage, Pose::IDENTITY, &shell, Pose::IDENTITY, 0.02).deepest().unwrap();
    assert!(found.distance < -0.029, "{found:?}");
    assert_sound(found, (&cage, Pose::IDENTITY), (&shell, Pose::IDENTITY), 1e-3);
}

#[test]
fn a_ring_that_dents_a_thin_tube_is_not_taken_through_it() {
    let (ring, tube) =
        (Spheritorus::new(0.7, 0.1).unwrap(), Ditorus::new([0.5, 0.25], 0.0125).unwrap());
    let pose = turned(at(0.3475, 0.0, 0.0, 0.0), Plane::YW, 0.37);
    assert_near(distance(&ring, Pose::IDENTITY, &tube, pose).unwrap(), -0.01, 1e-4);
}

#[test]
fn a_closure_collides_at_its_real_surface_however_little_it_claims() {
    for (claim, radius) in [(1.0, 0.5), (0.5, 0.5), (1.0, 0.02), (0.7, 20.0)] {
        let round = |point: Vec4| (point.length() - radius) * claim;
        let die = block([2.0 * radius; 4]);
        let ground = |point: Vec4| point.y - radius;
        let others: [(&dyn Sdf, f32); 5] =
            [(&ball(radius), 0.0), (&die, 0.0), (&round, 0.0), (&ground, 0.0), (&floor(), radius)];
        for (other, y) in others {
            for gap in [-0.1 * radius, 0.0, 0.6 * radius] {
                let pose = at(0.0, 2.0 * radius + gap, 0.0, 0.0);
                let found = contact(other, at(0.0, y, 0.0, 0.0), &round, pose).unwrap();
                assert_near(found.distance, gap, 1e-3 * radius);
                assert_near(found.normal.distance(Vec4::Y), 0.0, 1e-2);
            }
        }
    }
}

#[test]
fn a_3d_floor_with_a_4d_cup_is_whole_at_other_w() {
    let ground =
        Cube::new([8.0, 2.0, 8.0]).unwrap().subtract(ball(0.9).translated(Vec4::Y).unwrap());
    for shape in [&ball(0.2) as &dyn Sdf, &block([0.4; 4])] {
        let touches =
            |w| !manifold(&ground, Pose::IDENTITY, shape, at(0.0, 1.2, 0.0, w), 0.01).is_empty();
        assert!(!touches(0.0) && touches(50.0));
    }
}

#[cfg(feature = "alloc")]
#[test]
fn a_polytopes_vertex_is_met_at_its_true_distance() {
    let simplex = Polytope::regular(Regular::Cell5, 1.0).unwrap();
    let tip = simplex.vertices()[0];
    let pose = Pose::from_position(tip + tip.normalize());
    for a in [&simplex as &dyn Sdf, &Opaque(simplex.clone())] {
        for b in [&ball(0.5) as &dyn Sdf, &Opaque(ball(0.5))] {
            assert_near(distance(a, Pose::IDENTITY, b, pose).unwrap(), 0.5, 1e-4);
        }
    }
}
