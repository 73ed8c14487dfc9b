//! Boxes against every separating axis, tried on all their vertices.

use super::oracle::{Hull, gap_along};
use super::*;
use crate::{contact, manifold};

fn sizes() -> impl Strategy<Value = [f32; 4]> {
    prop::array::uniform4(prop_oneof![Just(1.0), 0.1_f32..3.0])
}

/// Moves `b` along `way` until the boxes' separation is `gap`, by bisection.
fn pose_at(gap: f32, a: &Hull, half: Vec4, rotation: Rotor, way: Vec4) -> Pose {
    let pose = |along: f32| Pose::new(way * along, rotation);
    let (mut near, mut far) = (0.0, 12.0);
    for _ in 0..16 {
        let middle = f32::midpoint(near, far);
        let beyond = a.separation(&Hull::of_box(half, pose(middle))) > gap;
        *(if beyond { &mut far } else { &mut near }) = middle;
    }
    pose(near)
}

proptest! {
    #![proptest_config(config(300))]

    #[test]
    fn boxes_agree_with_brute_force(
        size_a in sizes(), size_b in sizes(), turn_a in rotors(), turn_b in rotors(), way in directions(),
        gap in prop_oneof![Just(0.0), -0.02_f32..0.02, -1.0_f32..1.0], flat in any::<[bool; 2]>(),
    ) {
        let build = |size: [f32; 4], turn: Rotor, flat: bool| -> (Primitive, Vec4, Rotor) {
            let half = Vec4::from(size) * 0.5;
            if flat {
                (Cube::new([size[0], size[1], size[2]]).unwrap().into(), half.with_w(20.0), flattened(turn))
            } else {
                (block(size).into(), half, turn)
            }
        };
        let (a, half_a, turn_a) = build(size_a, turn_a, flat[0]);
        let (b, half_b, turn_b) = build(size_b, turn_b, flat[1]);
        let pose_a = Pose::from_rotation(turn_a);
        let hull = Hull::of_box(half_a, pose_a);
        let pose_b = pose_at(gap, &hull, half_b, turn_b, way);
        let separation = hull.separation(&Hull::of_box(half_b, pose_b));

        let found = contact(&a, pose_a, &b, pose_b).unwrap();
        let tolerance = 5e-4 + 1e-3 * separation.abs();
        // A normal along which they are as far apart as two of their points are proves the distance.
        assert_near(gap_along((&a, pose_a), (&b, pose_b), found.normal), found.distance, tolerance);
        assert_sound(found, (&a, pose_a), (&b, pose_b), 5e-4);
        if separation < 0.0 {
            assert_near(found.distance, separation, tolerance);
        }

        let patch = contacts(&manifold(&a, pose_a, &b, pose_b, 0.02));
        let most = if flat == [true; 2] { 5 } else { 9 };
        prop_assert!(patch.len() <= most);
        prop_assert!(!patch.is_empty() || found.distance > 0.02 - tolerance);
        for contact in patch {
            prop_assert!(contact.distance <= 0.02 && contact.distance >= found.distance - tolerance);
            assert_sound(contact, (&a, pose_a), (&b, pose_b), 5e-4);
        }
    }
}

#[test]
fn a_box_over_a_half_space_is_as_deep_as_its_lowest_vertex() {
    let shape = block([1.0, 2.0, 3.0, 0.5]);
    for normal in oracle::scatter(100) {
        let plane = HalfSpace::new(normal).unwrap();
        let found = contact(&shape, Pose::IDENTITY, &plane, Pose::IDENTITY).unwrap();
        assert_near(found.distance, -normal.normalize().abs().dot(shape.half_size()), 1e-5);
        assert_sound(found, (&shape, Pose::IDENTITY), (&plane, Pose::IDENTITY), 1e-5);
    }
}

#[test]
fn boxes_side_by_side_at_a_corner_are_as_far_apart_as_the_corners() {
    let die = block([1.0; 4]);
    let pose = Pose::from_position(Vec4::splat(1.01));
    let found = contacts(&manifold(&die, Pose::IDENTITY, &die, pose, 0.03));
    assert_eq!(found.len(), 1);
    assert_near(found[0].distance, 0.02, 1e-6);
    assert!(manifold(&die, Pose::IDENTITY, &die, pose, 0.015).is_empty());
}
