use crate::*;
use physics4::{CombineRule, bounce, reflect};
use sdf4::Bivector;

/// The heights above the floor at which a dropped body of unit height turns back.
fn apexes(body: BodyBuilder, height: f32, seconds: f32) -> Vec<f32> {
    let mut world = floored();
    let body = add(&mut world, body.position(Vec4::Y * (height + 0.5)));
    let mut heights = Vec::new();
    watch(&mut world, seconds, |world| heights.push(world[body].position().y - 0.5));
    heights
        .windows(3)
        .filter(|h| h[0] < h[1] && h[1] >= h[2] && h[1] > 0.01)
        .map(|h| h[1])
        .collect()
}

#[test]
fn restitution_1_neither_gains_nor_loses_height() {
    for height in [1.9, 1.95, 1.987, 2.0, 2.013, 2.05, 2.1] {
        let apexes = apexes(ball().restitution(1.0), height, 60.0);
        assert!(apexes.len() > 40);
        assert!(
            apexes.iter().all(|apex| (0.95 * height..=1.01 * height).contains(apex)),
            "{height}: {apexes:?}"
        );
    }
}

#[test]
fn speculative_contacts_do_not_swallow_the_bounce() {
    for height in (4..=40).map(|quarters| quarters as f32 / 4.0) {
        assert_within(apexes(ball().restitution(0.5), height, 3.0)[0], 0.25 * height, 0.05);
    }
}

#[test]
fn a_box_that_lands_flat_bounces_straight_up() {
    for height in [1.0, 2.0, 3.0] {
        let mut world = floored();
        let body = add(&mut world, block().position(Vec4::Y * (height + 0.5)).restitution(0.5));
        run(&mut world, (2.0 * height / G).sqrt() + 0.1);
        assert!(world[body].spin().length() < 0.05, "{:?}", world[body].spin());
        assert_within(apexes(block().restitution(0.5), height, 2.0)[0], 0.25 * height, 0.05);
    }
}

#[test]
fn a_bouncing_ball_comes_to_rest() {
    let mut world = floored();
    let ball = add(&mut world, ball().position(Vec4::Y * 2.0).restitution(0.8));
    run(&mut world, 8.0);
    watch(&mut world, 1.0, |world| assert!(world[ball].velocity().length() < 1e-3));
}

#[test]
fn a_perfect_bounce_is_the_mirror_reflection_at_any_speed() {
    let mut noise = Noise(1);
    for speed in [0.1, 1.0, 7.0, 50.0, 200.0] {
        let normal = noise.vector().normalize();
        let velocity = (noise.vector() * 0.3 - normal).normalize() * speed;
        let mut world = space();
        add(&mut world, BodyBuilder::fixed(HalfSpace::new(normal).unwrap()));
        let ball = add(
            &mut world,
            ball()
                .position(normal * 0.5 - velocity * 0.31)
                .velocity(velocity)
                .restitution(1.0)
                .friction(0.0),
        );
        run(&mut world, 0.5);
        assert!(
            world[ball].velocity().distance(reflect(velocity, normal)) < 1e-5 * speed,
            "at {speed}"
        );
        assert!(world[ball].spin().length() < 1e-4 * speed);
    }
}

#[test]
fn a_glancing_blow_takes_the_normal_of_the_moment_of_impact() {
    for speed in [2.0, 20.0, 100.0] {
        let mut world = space();
        let (velocity, normal) = (Vec4::W * speed, Vec4::new(0.6, 0.0, 0.0, 0.8));
        let first = add(
            &mut world,
            ball().position([0.0, 0.0, 0.0, -3.0]).velocity(velocity).mass(3.0).friction(0.0),
        );
        let second =
            add(&mut world, ball().position([0.6, 0.0, 0.0, 0.0]).mass(1.0).restitution(0.7));
        run(&mut world, 2.0);
        let (a, b) = bounce(velocity, 3.0, Vec4::ZERO, 1.0, normal, 0.7);
        assert!(
            world[first].velocity().distance(a) < 0.01 * speed,
            "at {speed}: {}",
            world[first].velocity()
        );
        assert!(
            world[second].velocity().distance(b) < 0.01 * speed,
            "at {speed}: {}",
            world[second].velocity()
        );
    }
}

#[test]
fn a_fast_near_miss_is_a_miss() {
    for obstacle in [hypersphere(0.5), hypercube([1.0; 4])] {
        let mut world = space();
        add(&mut world, BodyBuilder::fixed(obstacle));
        let ball =
            add(&mut world, ball().position([-3.3, 1.01, 0.0, 0.0]).velocity(Vec4::X * 80.0));
        run(&mut world, 0.2);
        assert_eq!(world[ball].velocity(), Vec4::X * 80.0);
    }
}

#[test]
fn a_kinematic_paddle_hits_a_ball_and_keeps_its_course() {
    let mut world = space();
    let paddle = add(
        &mut world,
        BodyBuilder::kinematic(hypercube([3.0, 3.0, 3.0, 0.1])).velocity(Vec4::W * 4.0),
    );
    let ball = add(&mut world, ball().position(Vec4::W * 2.0).restitution(1.0));
    run(&mut world, 1.0);
    assert!(world[ball].velocity().distance(Vec4::W * 8.0) < 1e-4);
    assert!(world[paddle].position().distance(Vec4::W * 4.0) < 1e-4);
}

#[test]
fn collisions_keep_momentum_and_angular_momentum_and_make_no_energy() {
    let mut noise = Noise(5);
    for _ in 0..20 {
        let mut world = space();
        for side in [-1.0, 1.0] {
            let body = BodyBuilder::dynamic(hypercube(noise.array().map(|size| 1.0 + 0.5 * size)));
            let position = Vec4::W * (1.5 * side) + noise.vector() * 0.2;
            add(
                &mut world,
                body.position(position)
                    .rotation(noise.rotor())
                    .velocity(position * -1.5)
                    .restitution(0.3),
            );
        }
        let totals = |world: &World| {
            let bodies = || world.iter().map(|(_, body)| (body, body.velocity() * body.mass()));
            let turning = bodies().map(|(body, momentum)| {
                body.angular_momentum() + body.center_of_mass().wedge(momentum)
            });
            (
                bodies().map(|(_, momentum)| momentum).sum::<Vec4>(),
                turning.sum::<Bivector>(),
                bodies().map(|(body, _)| body.kinetic_energy()).sum::<f32>(),
            )
        };
        let before = totals(&world);
        let momentum = |world: &World| {
            world.iter().map(|(_, body)| body.velocity() * body.mass()).next().unwrap()
        };
        let first = momentum(&world);
        run(&mut world, 1.5);
        let blow = momentum(&world).distance(first);
        let after = totals(&world);
        // Contacts hold still for a step while the bodies move on, which is a few centimeters of lever.
        let error = 0.05 * blow;
        assert!(
            before.0.distance(after.0) < 1e-4 && (before.1 - after.1).length() < error,
            "{before:?} {after:?}"
        );
        assert!(after.2 < 0.95 * before.2);
    }
}

#[test]
fn a_pair_combines_restitution_as_it_is_asked_to() {
    let cases = [
        (None, None, 0.8),
        (Some(CombineRule::Min), None, 0.2),
        (None, Some(CombineRule::Average), 0.5),
        (Some(CombineRule::GeometricMean), None, 0.4),
        (Some(CombineRule::Average), Some(CombineRule::Multiply), 0.16),
    ];
    for (floor_rule, ball_rule, expected) in cases {
        let ruled = |body: BodyBuilder, rule: Option<CombineRule>| {
            rule.into_iter().fold(body, BodyBuilder::restitution_combine)
        };
        let mut world = space();
        add(&mut world, ruled(floor().restitution(0.2), floor_rule));
        let ball = add(
            &mut world,
            ruled(ball().position(Vec4::Y).velocity(-Vec4::Y).restitution(0.8), ball_rule),
        );
        run(&mut world, 1.0);
        assert_within(world[ball].velocity().y, expected, 1e-4);
    }
}
