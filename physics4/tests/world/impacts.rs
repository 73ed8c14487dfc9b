//! Impacts of several bodies at once keep the laws.

use crate::*;

fn elastic(radius: f32) -> BodyBuilder {
    BodyBuilder::dynamic(hypersphere(radius)).restitution(1.0).friction(0.0).mass(1.0)
}

/// A row of `count` balls along `direction`, of which the first `thrown` come at the rest. Gives their last speeds.
fn cradle(noise: &mut Noise, count: usize, thrown: usize, gap: f32) -> Vec<f32> {
    let (radius, speed) = (noise.between(0.05, 0.6), noise.between(0.6, 6.0));
    let (origin, direction, mut world) = (noise.vector() * 3.0, noise.direction(), space());
    let run_up = noise.between(0.1, 0.3) * speed;
    let balls: Vec<_> = (0..count)
        .map(|index| {
            let (back, speed) = if index < thrown { (run_up, speed) } else { (0.0, 0.0) };
            let place = origin + direction * (index as f32 * (2.0 * radius + gap) - back);
            add(&mut world, elastic(radius).position(place).velocity(direction * speed))
        })
        .collect();
    run(&mut world, 1.5);
    balls.iter().map(|&ball| world[ball].velocity().dot(direction) / speed).collect()
}

#[test]
fn newtons_cradle_sends_out_as_many_as_came_in() {
    let mut noise = Noise(30);
    for trial in 0..240 {
        let gap = if trial % 4 == 0 { 0.0 } else { noise.between(1e-4, 0.05) };
        let (count, thrown) = (3 + trial % 5, 1 + trial / 4 % 2);
        let speeds = cradle(&mut noise, count, thrown, gap);
        let is_right = |(index, speed): (usize, &f32)| {
            (speed - f32::from(index + thrown >= count)).abs() < 0.01
        };
        assert!(speeds.iter().enumerate().all(is_right), "trial {trial}, gap {gap}: {speeds:?}");
    }
}

#[test]
fn two_balls_over_a_floor_swap_their_speeds_and_come_back() {
    let mut world = space();
    add(&mut world, floor());
    let balls = [(0.51, -4.0), (1.52, -2.0)].map(|(y, speed)| {
        add(&mut world, elastic(0.5).position(Vec4::Y * y).velocity(Vec4::Y * speed))
    });
    run(&mut world, 0.2);
    assert_within(world[balls[0]].velocity().y, 2.0, 0.01);
    assert_within(world[balls[1]].velocity().y, 4.0, 0.01);
}

/// The height of `body` at the top of its first rebound.
fn rebound(world: &mut World, body: BodyHandle) -> f32 {
    for rising in [false, true] {
        let mut steps =
            (0..600).map(|_| (world.step(STEP).unwrap(), world[body].velocity().y > 0.1).1);
        assert!(steps.any(|rises| rises != rising), "it never turned");
    }
    world[body].position().y
}

#[test]
fn a_heavy_ball_bounces_off_a_light_resting_box_as_off_the_floor() {
    let mut noise = Noise(31);
    for trial in 0..40 {
        let (size, drop, restitution) =
            (noise.between(0.1, 2.0), noise.between(0.5, 4.0), noise.between(0.4, 1.0));
        let (mass, radius, place) = (noise.between(1.0, 300.0), 0.4 * size, noise.level() * 3.0);
        let mut world = floored();
        add(
            &mut world,
            BodyBuilder::dynamic(hypercube([size; 4]))
                .position(place + Vec4::Y * 0.5 * size)
                .mass(1.0),
        );
        let start = place + noise.level() * 0.2 * size + Vec4::Y * (size + radius + drop);
        let ball =
            add(&mut world, elastic(radius).restitution(restitution).mass(mass).position(start));
        let height = rebound(&mut world, ball) - size - radius;
        assert!(
            (height / (restitution * restitution * drop) - 1.0).abs() < 0.03,
            "trial {trial}: {mass} kg, {height} of {drop} at {restitution}"
        );
    }
}

#[test]
fn a_light_ball_dropped_on_top_of_a_heavy_one_flies_high() {
    let mut noise = Noise(32);
    for trial in 0..40 {
        let (radius, drop, ratio) =
            (noise.between(0.1, 1.0), noise.between(0.3, 2.0), noise.between(3.0, 50.0));
        let (mut world, place, gap) = (floored(), noise.level(), [0.0, 1e-3][trial % 2]);
        add(&mut world, elastic(radius).mass(ratio).position(place + Vec4::Y * (radius + drop)));
        let light = add(
            &mut world,
            elastic(0.3 * radius).position(place + Vec4::Y * (2.3 * radius + drop + gap)),
        );
        let expected = ((3.0 * ratio - 1.0) / (ratio + 1.0)).powi(2) * drop;
        let height = rebound(&mut world, light) - 2.3 * radius;
        assert!((height / expected - 1.0).abs() < 0.03, "trial {trial}: {height}, not {expected}");
    }
}

#[test]
fn no_step_of_any_impacts_adds_energy() {
    let mut noise = Noise(33);
    for trial in 0..120 {
        let (mut world, size) =
            (if trial % 2 == 0 { wakeful() } else { space() }, noise.between(0.1, 1.5));
        pen(&mut world, 2.2 * size, noise.next().max(0.0));
        add(&mut world, floor());
        for index in 0..12 {
            let shape = match (index + trial) % 4 {
                0 => hypercube([size; 4]),
                1 => hypercube([0.3, 0.6, 0.9, 1.2].map(|side| side * size)),
                2 => sdf4::Capsule::new(0.3 * size, size).unwrap().into(),
                _ => hypersphere(0.6 * size),
            };
            let corner =
                Vec4::from([1, 0, 2, 4].map(|bit| if index & bit == 0 { -1.1 } else { 1.1 }));
            let place = Vec4 { y: 1.1 + 2.2 * (index / 8) as f32, ..corner } * size;
            let body = BodyBuilder::dynamic(shape)
                .position(place)
                .rotation(noise.rotor())
                .mass(noise.between(0.1, 10.0));
            let body = body
                .restitution((1.5 * noise.next()).clamp(0.0, 1.0))
                .friction(noise.next().max(0.0));
            add(
                &mut world,
                body.velocity(noise.vector() * 6.0 * size.sqrt()).spin(noise.bivector() * 3.0),
            );
        }
        let (first, mut before) = (energy(&world), energy(&world));
        watch(&mut world, 2.0, |world| {
            let now = energy(world);
            // Beside what has died down to a thousandth, rounding is no gain.
            assert!(
                now - before <= 0.005 * before.max(1e-3 * first),
                "trial {trial}: {before} became {now}"
            );
            before = now;
        });
    }
}

#[test]
fn forty_elastic_balls_in_a_pen_keep_their_energy() {
    let mut noise = Noise(34);
    for trial in 0..6 {
        let (mut world, size) = (wakeful(), [1.0, 0.4, 2.0][trial % 3]);
        add(&mut world, floor().friction(0.0));
        pen(&mut world, 2.0 * size, 0.0);
        for index in 0..40 {
            let [x, z, w, y] = [1, 3, 9, 27].map(|stride| (index / stride % 3) as f32);
            let place = Vec4::new(x - 1.0, y + 0.8, z - 1.0, w - 1.0) * 1.2 * size;
            add(
                &mut world,
                elastic(0.4 * size).position(place).velocity(noise.vector() * 3.0 * size.sqrt()),
            );
        }
        let first = energy(&world);
        watch(&mut world, 30.0, |world| {
            assert!(
                (energy(world) / first - 1.0).abs() < 0.05,
                "trial {trial}: {first} became {}",
                energy(world)
            )
        });
    }
}

#[test]
fn a_ball_that_falls_a_millimeter_clear_is_not_touched() {
    let mut noise = Noise(35);
    for trial in 0..400 {
        let (radius, size, mut world) =
            (noise.between(0.02, 1.0), noise.between(0.1, 3.0), wakeful());
        let (turn, place) = (noise.yaw(), noise.vector());
        let shape = [
            hypercube([size; 4]),
            hypersphere(0.5 * size),
            sdf4::Capsule::new(0.5 * size, size).unwrap().into(),
        ];
        add(
            &mut world,
            BodyBuilder::fixed(shape[trial % 3].clone()).position(place).rotation(turn),
        );
        let start = place
            + turn * Vec4::X * (0.5 * size + radius + 1e-3)
            + Vec4::Y * (size + radius + noise.between(0.001, 20.0));
        let ball = add(&mut world, BodyBuilder::dynamic(hypersphere(radius)).position(start));
        run(&mut world, 2.5);
        assert_eq!(
            (Vec4 { y: 0.0, ..world[ball].velocity() }, world[ball].spin().length()),
            (Vec4::ZERO, 0.0),
            "trial {trial}"
        );
    }
}
