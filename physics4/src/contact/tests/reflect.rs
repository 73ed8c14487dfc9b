use super::*;
use crate::{bounce, reflect};

fn velocities() -> impl Strategy<Value = Vec4> {
    prop::array::uniform4(-10.0_f32..10.0).prop_map(Vec4::from)
}

proptest! {
    #![proptest_config(config(256))]

    #[test]
    fn reflection_turns_only_the_normal_part(v in velocities(), normal in directions()) {
        let mirrored = reflect(v, normal);
        assert_near(mirrored.dot(normal), -v.dot(normal), 1e-4);
        assert_near((mirrored - v).reject_from_normalized(normal).length(), 0.0, 1e-4);
    }

    #[test]
    fn a_bounce_keeps_momentum_and_parts_by_the_restitution(
        a in velocities(), b in velocities(), normal in directions(),
        mass_a in 0.01_f32..10.0, mass_b in 0.01_f32..10.0, restitution in 0.0_f32..=1.0,
    ) {
        let (after_a, after_b) = bounce(a, mass_a, b, mass_b, normal, restitution);
        assert_near((after_a * mass_a + after_b * mass_b).distance(a * mass_a + b * mass_b), 0.0, 1e-3);
        assert_near((after_a - a).reject_from_normalized(normal).length(), 0.0, 1e-4);
        let parting = (b - a).dot(normal);
        let expected = if parting < 0.0 { -restitution * parting } else { parting };
        assert_near((after_b - after_a).dot(normal), expected, 1e-4);
    }
}

#[test]
fn an_immovable_body_is_a_mirror() {
    let v = Vec4::new(1.0, -2.0, 3.0, 4.0);
    let after = bounce(Vec4::ZERO, f32::INFINITY, v, 3.0, Vec4::Y, 1.0);
    assert_eq!(after, (Vec4::ZERO, reflect(v, Vec4::Y)));
    let both = bounce(Vec4::ZERO, f32::INFINITY, v, f32::INFINITY, Vec4::Y, 1.0);
    assert_eq!(both, (Vec4::ZERO, v));
}
