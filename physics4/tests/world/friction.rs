use crate::*;
use sdf4::{Bivector, Plane, Sphere};

const DIAGONAL: Vec4 = Vec4::new(1.0, 0.0, 1.0, 1.0);

#[test]
fn a_sliding_ball_ends_up_rolling() {
    let sphere = BodyBuilder::dynamic(Sphere::new(0.5).unwrap());
    for (body, direction, share) in [
        (ball(), Vec4::X, 0.75),
        (ball(), Vec4::W, 0.75),
        (ball(), DIAGONAL, 0.75),
        (sphere, Vec4::Z, 5.0 / 7.0),
    ] {
        let (mut world, velocity) = (floored(), direction.normalize() * 4.0);
        let body = add(&mut world, body.position(Vec4::Y * 0.5).velocity(velocity));
        run(&mut world, 5.0);
        let body = &world[body];
        assert!(
            body.velocity().distance(velocity * share) < 0.01 * 4.0 * share,
            "{}",
            body.velocity()
        );
        assert!(body.velocity_at_point(body.position() - Vec4::Y * 0.5).length() < 0.01);
    }
}

#[test]
fn a_sliding_hypercube_stops_as_soon_in_every_direction() {
    for direction in [Vec4::X, Vec4::W, Vec4::X + Vec4::W, DIAGONAL].map(Vec4::normalize) {
        for speed in [2.0, 5.0] {
            let mut world = floored();
            let body = add(&mut world, block().position(Vec4::Y * 0.5).velocity(direction * speed));
            run(&mut world, 2.0);
            let (slid, expected) =
                (world[body].position() - Vec4::Y * 0.5, speed * speed / (2.0 * 0.5 * G));
            assert!(
                slid.distance(direction * expected) < 0.03 * expected,
                "slid {slid}, not {expected} along {direction}"
            );
        }
    }
}

/// How far a body goes in two seconds when gravity leans by `gradient` toward w.
fn slope_run(body: BodyBuilder, gradient: f32) -> f32 {
    let mut world = floored();
    world.set_gravity(Vec4::new(0.0, -G, 0.0, G * gradient)).unwrap();
    let body = add(&mut world, body.position(Vec4::Y * 0.5));
    run(&mut world, 2.0);
    world[body].position().w
}

#[test]
fn a_box_holds_on_a_slope_up_to_the_geometric_mean_of_the_frictions() {
    assert!(slope_run(block().friction(0.18), 0.28).abs() < 0.002);
    assert_within(slope_run(block().friction(0.18), 0.4), 0.5 * (0.4 - 0.3) * G * 4.0, 0.02);
}

#[test]
fn rolling_resistance_holds_a_ball_up_to_its_gradient() {
    assert!(slope_run(ball().rolling_resistance(0.1), 0.09).abs() < 0.002);
    assert_within(
        slope_run(ball().rolling_resistance(0.1), 0.2),
        0.5 * 0.75 * (0.2 - 0.1) * G * 4.0,
        0.02,
    );
    assert_within(slope_run(ball(), 0.09), 0.5 * 0.75 * 0.09 * G * 4.0, 0.02);
}

#[test]
fn friction_stops_a_box_that_twists_within_the_floor() {
    for plane in [Plane::XZ, Plane::XW, Plane::ZW] {
        let mut world = floored();
        let body =
            add(&mut world, block().position(Vec4::Y * 0.5).spin(Bivector::from(plane) * 4.0));
        run(&mut world, 0.1);
        // Each corner is 1/√2 from the axis, and the moment of inertia is 1/6.
        assert_within(world[body].spin().length(), 4.0 - 0.1 * 0.5 * G * 0.5f32.sqrt() * 6.0, 0.05);
        run(&mut world, 0.5);
        assert!(world[body].spin().length() < 1e-3);
    }
}

#[test]
fn a_kinematic_platform_carries_a_box() {
    let mut world = World::new();
    add(
        &mut world,
        BodyBuilder::kinematic(hypercube([9.0, 1.0, 9.0, 9.0])).velocity(Vec4::W * 0.01),
    );
    let rider = add(&mut world, block().position(Vec4::Y));
    run(&mut world, 10.0);
    assert_within(world[rider].position().w, 0.1, 0.02);
}
