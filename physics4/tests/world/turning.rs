//! Contacts follow bodies that turn, and nothing fast passes through anything.

use crate::*;
use sdf4::{Bivector, Csg, IntoShape, Plane, Torus};

#[test]
fn a_ball_with_no_friction_keeps_its_energy_in_a_small_bowl() {
    let mut noise = Noise(40);
    for trial in 0..20 {
        let (bowl, place) =
            (if trial == 0 { 0.2 } else { noise.between(0.2, 2.0) }, noise.vector());
        let block = Hypercube::new([2.4, 1.2, 2.4, 2.4].map(|side| side * bowl))
            .unwrap()
            .translated(Vec4::Y * -0.6 * bowl)
            .unwrap();
        let (mut world, radius) = (wakeful(), noise.between(0.05, 0.3) * bowl);
        add(
            &mut world,
            BodyBuilder::fixed(block.subtract(Hypersphere::new(bowl).unwrap()).build().unwrap())
                .position(place)
                .friction(0.0),
        );
        let (sin, cos) = noise.between(0.2, 1.1).sin_cos();
        let (out, path) = (noise.level().normalize(), bowl - radius);
        let around = noise.level().reject_from_normalized(out) * (trial % 2) as f32 * 0.5;
        let ball = BodyBuilder::dynamic(hypersphere(radius))
            .position(place + (out * sin - Vec4::Y * cos) * path);
        add(&mut world, ball.velocity(around).mass(1.0).friction(0.0));
        let bottom = G * (place.y - path);
        let first = energy(&world) - bottom;
        watch(&mut world, 5.0, |world| {
            let kept = (energy(world) - bottom) / first;
            assert!((0.9..1.05).contains(&kept), "trial {trial} has {kept}");
        });
    }
}

#[test]
fn a_box_stays_in_its_place_on_a_turntable() {
    let mut noise = Noise(41);
    for degrees in [2.0_f32, 10.0, 57.0, 150.0, 270.0, 270.0] {
        let (yaw, rate, mut world) = (noise.yaw(), degrees.to_radians(), wakeful());
        let (spin, radius) = (
            yaw * Bivector::from(Plane::XZ) * rate,
            (0.7 * G / (rate * rate)).min(noise.between(0.5, 3.0)),
        );
        let table =
            BodyBuilder::kinematic(hypercube([8.0, 0.4, 8.0, 8.0])).position(Vec4::Y * -0.2);
        let table = add(&mut world, table.spin(spin).friction(1.0));
        let (size, arm) = (radius * noise.between(0.1, 0.5), yaw * Vec4::X * radius);
        let body = BodyBuilder::dynamic(hypercube([size; 4]))
            .position(arm + Vec4::Y * 0.5 * size)
            .rotation(noise.yaw());
        let body = add(&mut world, body.velocity(spin.velocity_at(arm)).spin(spin).friction(1.0));
        let place =
            |world: &World| world[table].pose().inverse_transform_point(world[body].position());
        let start = place(&world);
        run(&mut world, 60.0);
        assert!(
            place(&world).distance(start) < 0.01 * radius,
            "at {degrees}°/s and {radius} m it crept {}",
            place(&world) - start
        );
    }
}

#[test]
fn a_box_slides_over_flush_tiles_that_are_kinematic_or_loose() {
    let mut noise = Noise(42);
    for trial in 0..40 {
        let (mut world, yaw, size, loose) =
            (wakeful(), noise.yaw(), noise.between(0.2, 1.0), trial % 2 == 0);
        let (along, speed) = (yaw * Vec4::X, noise.between(0.5, 8.0));
        let drift = if loose { Vec4::ZERO } else { noise.vector() * 0.5 };
        add(&mut world, floor().position(Vec4::Y * if loose { -0.5 } else { -50.0 }));
        for index in 0..5 {
            let tile = hypercube([2.0, 0.5, 4.0, 4.0]);
            let tile = if loose {
                BodyBuilder::dynamic(tile).mass(100.0)
            } else {
                BodyBuilder::kinematic(tile)
            };
            let tile = tile
                .position(along * 2.0 * index as f32 - Vec4::Y * 0.25)
                .rotation(yaw)
                .velocity(drift);
            add(&mut world, tile.friction(0.1).friction_combine(physics4::CombineRule::Min));
        }
        let body =
            BodyBuilder::dynamic(hypercube([size; 4])).position(Vec4::Y * 0.5 * size).mass(1.0);
        let body = body.rotation(if trial % 4 < 2 { yaw } else { noise.yaw() });
        let body = add(&mut world, body.velocity(drift + along * speed).friction(0.0));
        run(&mut world, 8.0 / speed);
        let error = world[body].velocity().distance(drift + along * speed);
        assert!(error < 0.01 * speed, "trial {trial} is {error} off {speed}");
    }
}

#[test]
fn dice_stay_in_a_closed_drum_at_two_turns_a_second() {
    let mut noise = Noise(43);
    for trial in 0..12 {
        let (mut world, size, turn) = (wakeful(), noise.between(0.5, 3.0), noise.rotor());
        let shell = Hypercube::new([size; 4]).unwrap().shell(0.02 * size).unwrap().build().unwrap();
        let spin = turn * Bivector::from(Plane::XY) * 2.0 * std::f32::consts::TAU;
        let drum = add(
            &mut world,
            BodyBuilder::kinematic(shell)
                .rotation(if trial % 2 == 0 { turn } else { noise.rotor() })
                .spin(spin),
        );
        let dice = [0, 1, 2, 3].map(|axis| {
            let die = BodyBuilder::dynamic(hypercube([noise.between(0.03, 0.1) * size; 4]))
                .rotation(noise.rotor());
            let place = world[drum].pose().transform_point(Vec4::AXES[axis] * 0.3 * size);
            add(&mut world, die.position(place).restitution(0.4 * (trial % 3) as f32))
        });
        watch(&mut world, 4.0, |world| {
            for place in
                dice.map(|die| world[drum].pose().inverse_transform_point(world[die].position()))
            {
                assert!(place.abs().max_element() < 0.5 * size, "trial {trial}: {place} in {size}");
            }
        });
    }
}

#[test]
fn a_fast_ring_passes_neither_a_thin_wall_nor_a_shell() {
    let mut noise = Noise(44);
    let shell = Hypercube::new([6.0, 400.0, 400.0, 400.0])
        .unwrap()
        .shell(0.02)
        .unwrap()
        .translated(Vec4::X * -3.0)
        .unwrap();
    let walls = [hypercube([0.02, 400.0, 400.0, 400.0]), shell.build().unwrap()];
    for trial in 0..60 {
        let (mut world, scale) = (space(), noise.between(0.2, 1.0));
        add(&mut world, BodyBuilder::fixed(walls[trial % 2].clone()));
        let ring = if trial % 4 < 2 {
            let turn = Bivector { xw: 0.0, yw: 0.0, zw: 0.0, ..noise.bivector() * 3.0 };
            BodyBuilder::dynamic(Torus::new(0.4 * scale, 0.12 * scale).unwrap())
                .rotation(sdf4::Rotor::exp(turn))
        } else {
            BodyBuilder::dynamic(sdf4::Spheritorus::new(0.4 * scale, 0.12 * scale).unwrap())
                .rotation(noise.rotor())
        };
        let speed = if trial % 3 == 0 { noise.between(10.0, 300.0) } else { 300.0 };
        let ring = ring.position(Vec4::X * (noise.next() - 2.5)).velocity(Vec4::X * speed);
        let ring = add(&mut world, ring.restitution(noise.next().max(0.0)));
        watch(&mut world, 0.5, |world| assert!(world[ring].position().x < 0.0, "trial {trial}"));
    }
}

#[test]
fn a_bar_at_a_hundred_radians_a_second_strikes_a_ball() {
    let mut noise = Noise(45);
    for trial in 0..120 {
        let (mut world, turn, size) = (space(), noise.rotor(), noise.between(0.3, 2.0));
        let bar = hypercube([2.0, 0.05, 0.2, 0.2].map(|side| side * size));
        let bar = if trial % 2 == 0 {
            BodyBuilder::kinematic(bar)
        } else {
            BodyBuilder::dynamic(bar).mass(100.0)
        };
        add(&mut world, bar.rotation(turn).spin(turn * Bivector::from(Plane::XY) * 100.0));
        let (angle, radius) = (noise.between(0.3, 2.8), noise.between(0.4, 0.9) * size);
        let [outward, onward] = [angle, angle + std::f32::consts::FRAC_PI_2]
            .map(|angle| turn * Vec4::new(angle.cos(), angle.sin(), 0.0, 0.0));
        let ball = add(
            &mut world,
            BodyBuilder::dynamic(hypersphere(0.05 * size)).position(outward * radius).mass(0.01),
        );
        // It is struck on the bar's first pass, and leaves ahead of it.
        run(&mut world, (angle / (100.0 * STEP)).ceil() * STEP);
        let velocity = world[ball].velocity();
        assert!(
            velocity.length() > 90.0 * radius && velocity.dot(onward) > 0.0,
            "trial {trial}: {velocity} at {radius}"
        );
    }
}

#[test]
fn a_ball_leaves_the_end_of_a_bar_no_faster_than_the_bar_can_throw_it() {
    for radius in [0.7, 0.8, 0.9, 0.95] {
        let mut world = space();
        add(
            &mut world,
            BodyBuilder::kinematic(hypercube([2.0, 0.05, 0.2, 0.2]))
                .spin(Bivector::from(Plane::XY) * 100.0),
        );
        let ball = add(
            &mut world,
            BodyBuilder::dynamic(hypersphere(0.05))
                .position(Vec4::new(0.07, 1.0, 0.0, 0.0) * radius),
        );
        run(&mut world, 0.1);
        // It goes round at the speed of the end, and outward at less. The end is 1.06 m out, with the ball's radius.
        assert!(
            world[ball].velocity().length() < 106.0 * 2_f32.sqrt(),
            "{} from {radius}",
            world[ball].velocity()
        );
    }
}
