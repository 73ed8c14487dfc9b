//! However bodies bounce, they make no energy.

use crate::*;
use sdf4::{Csg, IntoShape};

/// The least and the greatest energy over `seconds`, as shares of the first.
fn energy_range(mut world: World, seconds: f32) -> [f32; 2] {
    let (first, mut range) = (energy(&world), [1f32; 2]);
    watch(&mut world, seconds, |world| {
        let share = energy(world) / first;
        range = [range[0].min(share), range[1].max(share)];
    });

    range
}

#[test]
fn a_tumbling_box_of_restitution_1_never_bounces_higher() {
    let (mut noise, mut most) = (Noise(19), 0f32);
    for size in [[1.0; 4], [0.3, 0.6, 1.0, 1.5]] {
        for friction in [0.0, 0.0, 0.5, 0.5] {
            let mut world = floored();
            let body = BodyBuilder::dynamic(hypercube(size))
                .position(Vec4::Y * 3.0)
                .rotation(noise.rotor());
            add(&mut world, body.restitution(1.0).friction(friction));
            most = most.max(energy_range(world, 30.0)[1]);
        }
    }
    assert!(most < 1.02, "{most}");
}

#[test]
fn a_pen_of_bouncing_balls_does_not_heat_up() {
    let (mut noise, mut most) = (Noise(20), 0f32);
    for (friction, count) in [(0.0, 8), (0.0, 40), (0.5, 40)] {
        let mut world = floored();
        pen(&mut world, 1.2, friction);
        for index in 0..count {
            let cell =
                Vec4::from([index % 2, 0, index / 2 % 2, index / 4 % 2].map(|at| at as f32 - 0.5))
                    * 1.2;
            let ball = ball().position(Vec4 { y: 1.0 + 1.2 * (index / 8) as f32, ..cell });
            add(
                &mut world,
                ball.velocity(noise.vector() * 3.0).restitution(1.0).friction(friction),
            );
        }
        most = most.max(energy_range(world, 30.0)[1]);
    }
    assert!(most < 1.02, "{most}");
}

#[test]
fn a_ball_swings_in_a_smooth_bowl_for_a_long_time() {
    let bowl =
        Hypercube::new([5.0; 4]).unwrap().subtract(Hypersphere::new(2.0).unwrap()).build().unwrap();
    let mut world = wakeful();
    add(&mut world, BodyBuilder::fixed(bowl).position(Vec4::Y * 1.5));
    add(&mut world, ball().position([0.9, 0.3, 0.0, 0.0]).velocity(Vec4::W).friction(0.0));
    let [least, most] = energy_range(world, 5.0);
    assert!(least > 0.7 && most < 1.01, "{least} to {most}");
}

#[test]
fn a_ball_bounces_off_a_resting_box_as_off_the_floor() {
    let mut world = floored();
    add(&mut world, block().position(Vec4::Y * 0.5));
    let ball = add(&mut world, ball().position(Vec4::Y * 5.5).mass(0.5).restitution(0.5));
    run(&mut world, 1.0);
    let mut apex = 0f32;
    watch(&mut world, 1.0, |world| apex = apex.max(world[ball].position().y - 1.5));
    assert_within(apex, 1.0, 0.1);
}

#[test]
fn a_ball_rolling_in_a_small_bowl_and_a_rocking_toy_do_not_wind_up() {
    let bowl =
        Hypercube::new([2.0; 4]).unwrap().subtract(Hypersphere::new(0.8).unwrap()).build().unwrap();
    for offset in [0.002f32, 0.02, 0.2] {
        let mut world = wakeful();
        add(&mut world, BodyBuilder::fixed(bowl.clone()));
        let ball =
            add(&mut world, ball().position([0.0, -(0.09 - offset * offset).sqrt(), 0.0, offset]));
        watch(&mut world, 20.0, |world| {
            assert!(world[ball].position().w.abs() < offset + 0.003, "from {offset}")
        });
    }
    let loaded =
        sdf4::Moments { centroid: Vec4::Y * -0.3, ..physics4::moments(&hypersphere(0.5)).unwrap() };
    let (mut world, tilt) = (floored(), sdf4::Rotor::from_plane_angle(sdf4::Plane::YW, 0.5));
    add(&mut world, ball().position(Vec4::Y * 0.5).rotation(tilt).moments(loaded));
    assert!(energy_range(world, 20.0)[1] < 1.01);
}
