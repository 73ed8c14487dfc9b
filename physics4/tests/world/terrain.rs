//! Heightfields, and polytopes that are not convex.

use crate::*;
use sdf4::{Heightfield, Polychoron, Pose, Sdf};

/// How far a resting body may sink.
const SLOP: f32 = 5e-3;

fn slotted() -> Polychoron {
    let u = [
        [-1.5, 0.0],
        [1.5, 0.0],
        [1.5, 2.0],
        [0.6, 2.0],
        [0.6, 0.5],
        [-0.6, 0.5],
        [-0.6, 2.0],
        [-1.5, 2.0],
    ];
    Polychoron::product(&u, &[[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]]).unwrap()
}

fn hills() -> Heightfield {
    let height = |[x, z, w]: [f32; 3]| 0.25 * ((0.5 * x).sin() * (0.4 * z).cos() + (0.3 * w).sin());
    Heightfield::from_fn([40; 3], 0.7, height).unwrap()
}

#[test]
fn a_ball_rests_in_the_slot_of_a_fixed_or_a_moving_u() {
    for holder in
        [BodyBuilder::fixed(slotted()), BodyBuilder::dynamic(slotted()).position(Vec4::Y * 0.2)]
    {
        let mut world = floored();
        let (holder, ball) =
            (add(&mut world, holder), add(&mut world, ball().position(Vec4::Y * 3.0)));
        run(&mut world, 3.0);
        assert!(world[holder].position().length() < SLOP, "{}", world[holder].position());
        assert!(
            world[ball].position().distance(Vec4::Y) < 2.0 * SLOP,
            "{}",
            world[ball].position()
        );
    }
}

#[test]
fn a_star_comes_to_rest_on_its_tips() {
    let pentagram: Vec<_> = (0..5)
        .map(|corner| (0.8 * std::f32::consts::PI * corner as f32).sin_cos().into())
        .collect();
    let (star, mut world) =
        (Shape::from(Polychoron::product(&pentagram, &pentagram).unwrap()), floored());
    let body = add(
        &mut world,
        BodyBuilder::dynamic(star.clone()).position(Vec4::Y * 2.0).rotation(Noise(1).rotor()),
    );
    run(&mut world, 6.0);
    let lowest = star.posed_extent(world[body].pose()).bounds().min.y;
    assert!(
        lowest.abs() < SLOP && world[body].velocity().length() < 0.01,
        "{lowest}, {}",
        world[body].velocity()
    );
}

#[test]
fn a_ball_rolls_over_level_or_sloping_terrain_as_over_a_plane() {
    for (slope, radius, speed) in
        [(0.0, 0.5, 2.0), (0.0, 0.1, 8.0), (0.2, 0.3, 3.0), (0.2, 1.0, 0.3)]
    {
        let normal = Vec4::new(-slope, 1.0, 0.5 * slope, -0.3 * slope).normalize();
        let ground =
            Heightfield::from_fn([60; 3], 0.5, |[x, z, w]| slope * (x - 0.5 * z + 0.3 * w))
                .unwrap();
        let velocity = Vec4::new(1.0, 0.0, 0.4, 0.3).reject_from_normalized(normal) * speed;
        let ball = BodyBuilder::dynamic(hypersphere(radius))
            .position(normal * radius)
            .velocity(velocity)
            .restitution(0.5);
        let [mut rough, mut plane] = [wakeful(), wakeful()];
        add(&mut rough, BodyBuilder::fixed(ground));
        add(&mut plane, BodyBuilder::fixed(HalfSpace::new(normal).unwrap()));
        let (got, wanted) = (add(&mut rough, ball.clone()), add(&mut plane, ball));
        watch(&mut rough, 1.5, |rough| {
            plane.step(STEP).unwrap();
            let (got, wanted) = (&rough[got], &plane[wanted]);
            assert!(
                normal.dot(got.position() - wanted.position()).abs() < 1e-3,
                "at {}",
                got.position()
            );
            assert!(
                got.velocity().distance(wanted.velocity()) < 0.01,
                "{} at {}",
                got.velocity(),
                got.position()
            );
        });
    }
}

#[test]
fn a_ball_keeps_to_a_gentle_bowl() {
    // Each crease turns the ball by 0.01 and so takes 1e-4 of its energy. It lifts off none, since they are all hollow.
    let bowl = Shape::from(
        Heightfield::from_fn([60; 3], 0.5, |[x, z, w]| 0.01 * (x * x + z * z + w * w)).unwrap(),
    );
    let (mut world, start) = (wakeful(), Vec4::new(-6.0, 0.0, 1.0, 2.0));
    add(&mut world, BodyBuilder::fixed(bowl.clone()));
    let foot = bowl.closest_point(start);
    let ball = add(
        &mut world,
        ball().position(foot + bowl.normal(foot) * 0.5).velocity(Vec4::X * 4.0).friction(0.0),
    );
    run(&mut world, 0.3);
    let energy = |world: &World| {
        G * world[ball].position().y + 0.5 * world[ball].velocity().length_squared()
    };
    let first = energy(&world);
    watch(&mut world, 2.5, |world| {
        let center = world[ball].position();
        let gap = bowl.closest_point(center).distance(center) - 0.5;
        assert!(gap.abs() < 1e-3, "{gap} at {center}");
    });
    assert_within(energy(&world), first, 0.01);
}

#[test]
fn dice_come_to_rest_on_hills() {
    let (mut world, mut noise, ground) = (World::new(), Noise(3), Shape::from(hills()));
    add(&mut world, BodyBuilder::fixed(ground.clone()));
    let throw = |index: i32| {
        let place = (noise.vector() * 5.0).with_x(3.0 * index as f32 - 6.0).with_y(2.0);
        add(&mut world, block().position(place).rotation(noise.rotor()).velocity(noise.vector()))
    };
    let dice: Vec<_> = (0..5).map(throw).collect();
    run(&mut world, 8.0);
    for die in dice {
        let gap =
            physics4::distance(&ground, Pose::IDENTITY, &hypercube([1.0; 4]), world[die].pose());
        assert!(world[die].is_asleep() && gap.unwrap().abs() < SLOP, "{gap:?}");
    }
}

#[test]
fn a_ball_that_starts_under_the_ground_comes_straight_up() {
    let mut world = wakeful();
    add(
        &mut world,
        BodyBuilder::fixed(
            Heightfield::from_fn([9; 3], 0.5, |_| 0.0).unwrap().with_bottom(-9.0).unwrap(),
        ),
    );
    let ball = add(&mut world, ball().position([0.1, -1.0, 0.2, 0.05]));
    run(&mut world, 3.0);
    assert!(
        world[ball].position().distance(Vec4::new(0.1, 0.5, 0.2, 0.05)) < 0.05,
        "{}",
        world[ball].position()
    );
}
