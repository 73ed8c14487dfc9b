//! Platforms, crates, sensors and other characters.

use crate::*;
use physics4::{ContactEvent, JointBuilder, JointHandle, Layers, Motor};
use sdf4::Bivector;

fn platform(game: &mut Game, velocity: Vec4, spin: Bivector) -> BodyHandle {
    let deck = BodyBuilder::kinematic(block([-3.0, -0.2, -3.0, -3.0], [3.0, 0.0, 3.0, 3.0]));
    let deck = game.world.insert(deck.pose(game.frame)).unwrap();
    game.walk(Vec4::ZERO, STEP);
    game.world[deck].set_velocity(game.frame.rotation * velocity).unwrap();
    game.world[deck].set_spin(spin).unwrap();
    deck
}

fn crate_of(game: &mut Game, side: f32, mass: f32) -> BodyHandle {
    let body = BodyBuilder::dynamic(Hypercube::new([side; 4]).unwrap()).mass(mass);
    game.world.insert(body.position([1.0 + 0.5 * side, 0.5 * side, 0.0, 0.0])).unwrap()
}

#[test]
fn it_rides_a_platform_that_goes_any_way() {
    for velocity in [[3.0, 0.0, 0.0, -2.0], [0.0, 20.0, 0.0, 0.0], [1.0, -20.0, 0.0, 0.0]] {
        for mut game in games() {
            platform(&mut game, velocity.into(), Bivector::ZERO);
            game.walk_grounded(Vec4::Z, 1.0);
            game.assert_at(Vec4::from(velocity) + Vec4::Z, GIVE);
        }
    }
}

#[test]
fn a_crate_and_another_rider_keep_their_places_beside_it_on_a_fast_deck() {
    for velocity in [Vec4::X * -2.0, Vec4::X * -10.0, Vec4::X * 10.0, Vec4::W * 5.0] {
        let mut game = Game::new(capsule());
        let deck = platform(&mut game, velocity, Bivector::ZERO);
        let cargo = crate_of(&mut game, 0.5, 5.0);
        let beside = Vec4::new(0.58, 0.25, 0.0, 0.0);
        game.world[cargo].set_position(beside).unwrap();
        game.world[cargo].set_velocity(velocity).unwrap();
        let start = game.world[game.player.body()].position() - Vec4::X * 0.63;
        let body = game.world.insert(BodyBuilder::kinematic(capsule()).position(start)).unwrap();
        let mut other = Character::new(body);
        for _ in 0..120 {
            game.player.walk(&mut game.world, Vec4::ZERO, STEP).unwrap();
            other.walk(&mut game.world, Vec4::ZERO, STEP).unwrap();
            game.world.step(STEP).unwrap();
        }
        let origin = game.world[deck].position();
        game.assert_at(origin, GIVE);
        for (body, place) in [(cargo, beside), (body, start)] {
            let moved = game.world[body].position() - origin - place;
            assert!(moved.length() < GIVE, "at {velocity}: {moved}");
        }
    }
}

#[test]
fn it_pushes_a_crate_alike_whichever_way_the_deck_goes() {
    let ends = [0.0, 5.0, -5.0].map(|speed| {
        let mut game = Game::new(capsule());
        let deck = platform(&mut game, Vec4::X * speed, Bivector::ZERO);
        let cargo = crate_of(&mut game, 0.8, 10.0);
        game.world[cargo].set_velocity(Vec4::X * speed).unwrap();
        game.walk(Vec4::X * 1.5, 1.0);
        game.world[cargo].position().x - game.world[deck].position().x
    });
    // To within a step of walking.
    assert!(ends[0] > 2.0 && ends.iter().all(|end| (end - ends[0]).abs() < 1.5 * STEP), "{ends:?}");
}

#[test]
fn it_goes_round_with_a_turntable_and_turns_with_it() {
    for shape in figures() {
        let mut game = Game::new(shape);
        game.put(Vec4::X * 2.0);
        let deck = platform(&mut game, Vec4::ZERO, Bivector::from(Plane::XW) * 2.0);
        game.walk_grounded(Vec4::ZERO, 5.0);
        let turn = game.world[deck].rotation();
        game.assert_at(turn * Vec4::X * 2.0, GIVE);
        assert!(
            (game.world[game.player.body()].rotation() * Vec4::X).distance(turn * Vec4::X) < 1e-3
        );
    }
}

#[test]
fn on_a_deck_that_tilts_it_stays_upright() {
    let mut game = Game::new(capsule());
    platform(&mut game, Vec4::ZERO, Bivector::from(Plane::YW) * 0.5);
    game.walk_grounded(Vec4::ZERO, 1.0);
    assert!((game.world[game.player.body()].rotation() * Vec4::Y).distance(Vec4::Y) < 1e-5);
}

#[test]
fn a_jump_from_a_moving_platform_lands_where_it_left() {
    let mut game = Game::new(capsule());
    let deck = platform(&mut game, Vec4::new(4.0, 1.0, 0.0, 2.0), Bivector::ZERO);
    assert_eq!(game.player.jump(4.0), Ok(true));
    game.walk(Vec4::ZERO, 1.5);
    // In the step in which it lands, it goes only part of the way.
    game.assert_at(game.world[deck].position(), 20_f32.sqrt() * STEP);
}

#[test]
fn a_wall_stops_it_while_its_platform_goes_on() {
    let mut game = Game::new(capsule());
    game.fixed(slab([1.0, 2.0], [0.1, 3.0]));
    platform(&mut game, Vec4::X * 2.0, Bivector::ZERO);
    game.walk_grounded(Vec4::ZERO, 1.0);
    game.assert_at(Vec4::X * (0.7 - SKIN), GIVE);
}

#[test]
fn a_moving_wall_shoves_it_even_out_of_its_slice() {
    let mut game = Game::new(capsule());
    game.fixed(floor());
    game.set(|settings| settings.slice = Some(Vec4::W));
    let wall = BodyBuilder::kinematic(block([-2.0, 0.0, -2.0, -2.0], [2.0, 2.0, 2.0, -1.0]));
    game.world.insert(wall.velocity(Vec4::W * 3.0)).unwrap();
    game.walk_grounded(Vec4::ZERO, 1.0);
    game.assert_at(Vec4::W * (2.3 + SKIN), GIVE);
}

#[test]
fn no_wall_is_so_fast_or_so_thin_that_it_passes_through() {
    for (speed, step) in [(12.0, STEP), (25.0, STEP), (200.0, STEP), (25.0, 0.1)] {
        for mut game in games() {
            game.fixed(floor());
            let wall =
                BodyBuilder::kinematic(block([-2.0, 0.1, -2.0, -1.02], [2.0, 2.0, 2.0, -1.0]));
            let wall = wall.pose(game.frame).velocity(game.frame.rotation * Vec4::W * speed);
            let wall = game.world.insert(wall).unwrap();
            for _ in 0..10 {
                game.world.step(step).unwrap();
                game.player.walk(&mut game.world, Vec4::ZERO, step).unwrap();
            }
            let reach = game.world.shape(game.player.body()).unwrap().reach(-Vec4::W, 0.0);
            game.assert_at(Vec4::W * (10.0 * speed * step - 1.0 + reach + SKIN), SKIN);
            assert!(game.player.hits().iter().any(|hit| hit.body == wall));
        }
    }
}

#[test]
fn a_fast_wall_that_goes_by_or_away_leaves_it_alone() {
    for (corner, speed) in [([0.32, -1.0], 50.0), ([-2.0, 0.4], 50.0), ([-2.0, -0.4], -50.0)] {
        let mut game = Game::new(capsule());
        game.fixed(floor());
        let wall = block([corner[0], 0.1, -2.0, corner[1]], [2.0, 2.0, 2.0, corner[1] + 0.02]);
        game.world.insert(BodyBuilder::kinematic(wall).velocity(Vec4::W * speed)).unwrap();
        game.walk_grounded(Vec4::ZERO, 0.2);
        game.assert_at(Vec4::ZERO, GIVE);
    }
}

#[test]
fn a_crate_sleeps_under_it_while_it_stands_and_wakes_when_it_leaves() {
    for (side, mass, aside) in
        [(1.0, 40.0, 0.0), (1.0, 5.0, 0.3), (0.5, 200.0, 0.2), (2.0, 20.0, 0.8)]
    {
        let mut game = Game::new(capsule());
        game.fixed(floor());
        let body = crate_of(&mut game, side, mass);
        let start = game.world[body].position();
        game.put(start + Vec4::new(aside, 0.5 * side, 0.0, aside));
        game.walk(Vec4::ZERO, 2.0);
        game.watch(Vec4::ZERO, 1.0, |game| assert!(game.world[body].is_asleep(), "{mass} kg"));
        assert!(game.world[body].position().distance(start) < GIVE, "{mass} kg");
        assert_eq!(game.player.jump(3.0), Ok(true));
        game.walk(Vec4::ZERO, STEP);
        assert!(!game.world[body].is_asleep());
    }
}

#[test]
fn a_crate_sleeps_under_it_where_it_has_no_room_for_its_skin() {
    for gap in [0.005, 0.01, 0.015] {
        let mut game = Game::new(capsule());
        game.fixed(floor());
        game.fixed(slab([-9.0, 9.0], [2.6 + gap, 3.0]));
        crate_of(&mut game, 1.0, 50.0);
        game.put([1.5, 1.0 + 0.5 * gap - SKIN, 0.0, 0.0]);
        game.walk(Vec4::ZERO, 2.0);
        game.watch(Vec4::ZERO, 1.0, |game| assert!(game.world.is_asleep(), "in a gap of {gap}"));
    }
}

#[test]
fn it_pushes_what_its_strength_can_and_no_more() {
    // Friction holds 500 N from 102 kg up.
    for (side, mass, moves) in
        [(1.0, 1.0, true), (1.0, 40.0, true), (0.3, 2.0, true), (1.0, 150.0, false)]
    {
        let mut game = Game::new(capsule());
        game.fixed(floor());
        let body = crate_of(&mut game, side, mass);
        game.watch(Vec4::X * 1.5, 3.0, |game| {
            assert!(
                game.world[body].velocity().length() < 1.5 * 1.01 && game.feet().y < GIVE,
                "{game:?}"
            );
        });
        let gone = game.world[body].position().x - 1.0 - 0.5 * side;
        assert!(if moves { gone > 3.0 } else { gone < SKIN }, "{mass} kg went {gone}");
    }
}

#[test]
fn its_whole_strength_goes_through_a_light_body_to_what_lies_behind() {
    for (light, heavy, speed) in [
        (2.0, 60.0, 1.0),
        (2.0, 90.0, 0.2),
        (0.2, 60.0, 1.5),
        (0.05, 30.0, 3.0),
        (2.0, 120.0, 1.0),
        (0.2, 150.0, 3.0),
    ] {
        let mut game = Game::new(capsule());
        game.fixed(floor());
        let (first, second) = (crate_of(&mut game, 0.6, light), crate_of(&mut game, 0.6, heavy));
        game.world[second].set_position([1.9, 0.3, 0.0, 0.0]).unwrap();
        game.put(Vec4::X * 0.68);
        game.walk(Vec4::X * speed, 2.0);
        let start = game.feet();
        game.walk(Vec4::X * speed, 2.0);
        // Friction holds 500 N from 102 kg up.
        game.assert_at(start + Vec4::X * if heavy < 100.0 { 2.0 * speed } else { 0.0 }, SKIN);
        let apart = game.world[second].position() - game.world[first].position();
        assert!(apart.distance(Vec4::X * 0.6) < SKIN, "{light} and {heavy} kg: {apart}");
    }
}

#[test]
fn a_light_gate_on_a_spring_gives_as_far_as_its_strength_and_hookes_law_say() {
    for (mass, stiffness, strength) in
        [(1.0, 1000.0, 500.0_f32), (0.2, 1000.0, 300.0), (1.0, 4000.0, 2000.0), (20.0, 200.0, 50.0)]
    {
        let mut game = Game::new(capsule());
        game.set(|settings| settings.strength = strength);
        game.fixed(floor());
        let gate = BodyBuilder::dynamic(block([1.0, 0.05, -0.5, -0.5], [1.06, 2.0, 0.5, 0.5]));
        let gate = game.world.insert(gate.mass(mass)).unwrap();
        let frequency = f32::sqrt(stiffness / mass) / std::f32::consts::TAU;
        let slider = JointBuilder::slider(Vec4::X).spring(frequency, 1.0);
        game.world.join(gate, None, slider).unwrap();
        game.walk(Vec4::X * 0.5, 6.0);
        let gone = game.world[gate].position().x;
        assert!((gone - strength / stiffness).abs() < SKIN, "{mass} kg went {gone}");
    }
}

#[test]
fn two_characters_move_what_one_cannot() {
    let mut game = Game::new(capsule());
    game.fixed(floor());
    let cargo = crate_of(&mut game, 2.0, 150.0);
    game.put(Vec4::W * 0.5);
    let start = game.world[game.player.body()].position() - Vec4::W;
    let body = game.world.insert(BodyBuilder::kinematic(capsule()).position(start)).unwrap();
    let mut other = Character::new(body);
    for _ in 0..240 {
        game.walk(Vec4::X, STEP);
        other.walk(&mut game.world, Vec4::X, STEP).unwrap();
    }
    assert!(game.world[cargo].velocity().distance(Vec4::X) < 0.01, "{game:?}");
}

#[test]
fn a_refused_move_leaves_a_character_that_was_pushing_as_it_was() {
    let mut game = Game::new(capsule());
    game.fixed(floor());
    crate_of(&mut game, 1.0, 40.0);
    game.walk(Vec4::X, 2.0);
    let before = game.player.clone();
    game.world.remove(game.player.body());
    assert!(game.player.move_by(&mut game.world, Vec4::X).is_err());
    assert_eq!(game.player, before);
}

#[test]
fn a_slow_push_keeps_its_speed_against_friction() {
    // Friction takes 8 cm/s from the crate in each step.
    for speed in [0.1, 0.3, 1.5] {
        let mut game = Game::new(capsule());
        game.fixed(floor());
        crate_of(&mut game, 1.0, 40.0);
        game.put(Vec4::X * 0.68);
        game.walk(Vec4::X * speed, 1.0);
        let start = game.feet();
        game.walk(Vec4::X * speed, 3.0);
        game.assert_at(start + Vec4::X * 3.0 * speed, SKIN);
    }
}

#[test]
fn a_ball_that_it_presses_on_a_wall_is_not_shot_away_when_that_goes() {
    for mass in [0.05, 0.5, 5.0] {
        let mut game = Game::new(capsule());
        game.fixed(floor());
        let wall = game.fixed(slab([1.5, 2.0], [0.0, 3.0]));
        let ball = BodyBuilder::dynamic(Hypersphere::new(0.35).unwrap()).mass(mass);
        let ball = game.world.insert(ball.position([1.15, 0.35, 0.0, 0.0])).unwrap();
        game.walk(Vec4::X * 2.0, 0.5);
        game.world.remove(wall);
        game.watch(Vec4::X * 2.0, 1.0, |game| {
            assert!(game.world[ball].velocity().length() <= 2.0 * 1.01, "{mass} kg");
        });
    }
}

#[test]
fn within_a_slice_it_gets_past_a_sprung_door_that_swings_into_w() {
    for (mass, frequency, speed) in [(25.0, 0.4, 1.5), (25.0, 0.2, 0.5), (5.0, 1.0, 3.0)] {
        let mut game = Game::new(capsule());
        game.set(|settings| settings.slice = Some(Vec4::W));
        game.fixed(floor());
        let door = block([0.97, 0.05, -0.5, -0.5], [1.03, 2.0, 0.5, 0.5]);
        let door = game.world.insert(BodyBuilder::dynamic(door).mass(mass)).unwrap();
        let hinge = JointBuilder::hinge([1.0, 1.0, 0.0, -0.5], Plane::XW).spring(frequency, 1.0);
        game.world.join(door, None, hinge).unwrap();
        game.walk(Vec4::X * speed, 6.0 / speed);
        assert!(game.feet().x > 3.0 && game.feet().w.abs() < GIVE, "{game:?} at {speed} m/s");
    }
}

/// A deck of 100 kg under the character's feet, whose motor has thrice the strength that it needs.
fn lift(game: &mut Game, speed: f32) -> JointHandle {
    let deck = BodyBuilder::dynamic(block([-1.0, -0.2, -1.0, -1.0], [1.0, 0.0, 1.0, 1.0]));
    let deck = game.world.insert(deck.pose(game.frame).mass(100.0)).unwrap();
    let motor = Motor::Speed { speed, strength: 3.0 * 170.0 * G };
    let slider = JointBuilder::slider(game.frame.rotation * Vec4::Y).motor(motor);
    game.world.join(deck, None, slider).unwrap()
}

#[test]
fn a_lift_on_a_motor_carries_it_at_full_speed_and_bears_only_its_weight() {
    for speed in [0.3, 1.5, 8.0, -1.5] {
        for mut game in games() {
            let slider = lift(&mut game, speed);
            game.walk(Vec4::ZERO, 1.0);
            let start = game.feet();
            game.walk_grounded(Vec4::ZERO, 1.0);
            game.assert_at(start + Vec4::Y * speed, SKIN);
            let force = game.world[slider].force().length();
            assert!((force / (170.0 * G) - 1.0).abs() < 0.02, "{force} N under {game:?}");
        }
    }
}

#[test]
fn a_lift_starts_and_runs_with_a_rider_at_any_length_of_step() {
    for step in [1.0 / 240.0, STEP, 0.025, 1.0 / 30.0, 0.1] {
        for (speed, strength) in [(1.0, 5e3), (4.0, 2e4)] {
            let mut game = Game::new(capsule());
            let slider = lift(&mut game, 0.0);
            game.walk(Vec4::ZERO, 1.0);
            game.world[slider].set_motor(Some(Motor::Speed { speed, strength })).unwrap();
            let [start, end] = [(); 2].map(|()| {
                for _ in 0..(1.0 / step).round() as u32 {
                    game.world.step(step).unwrap();
                    game.player.walk(&mut game.world, Vec4::ZERO, step).unwrap();
                }
                game.feet().y
            });
            assert!((end - start - speed).abs() < SKIN, "{start} to {end} in steps of {step} s");
        }
    }
}

#[test]
fn no_lift_puts_its_rider_through_a_ceiling_wherever_in_a_step_it_is_met() {
    for (speed, strength) in
        [(1.0, 1.5e4), (3.0, 5e4), (5.0, 2e4), (5.0, 5e4), (1.0, 1e6), (2.0, 1e9)]
    {
        for (place, mut game) in games().enumerate() {
            let slider = lift(&mut game, speed);
            game.world[slider].set_motor(Some(Motor::Speed { speed, strength })).unwrap();
            let top = 1.0 + 0.1 * place as f32 * speed * STEP;
            let ceiling = top + 2.0 * (game.height - SKIN);
            game.fixed(slab([-20.0, 20.0], [ceiling, ceiling + 0.1]));
            game.walk(Vec4::ZERO, 3.0);
            let error = (game.feet().y - top).abs();
            assert!(error < 2.0 * SKIN + GIVE, "{game:?} at {speed} m/s and {strength} N");
        }
    }
}

#[test]
fn a_jump_aboard_disturbs_neither_a_wagon_nor_its_cargo() {
    for speed in [2.0, 6.0, -6.0] {
        for (walk, has_cargo) in [(-1.0, false), (1.0, false), (0.0, true)] {
            let mut game = Game::new(capsule());
            let parts = [
                block([-1.0, -0.2, -1.0, -1.0], [1.0, 0.0, 1.0, 1.0]),
                block([-1.1, -0.2, -1.0, -1.0], [-1.0, 3.0, 1.0, 1.0]),
                block([1.0, -0.2, -1.0, -1.0], [1.1, 3.0, 1.0, 1.0]),
            ];
            let wagon = BodyBuilder::dynamic(join(Operation::Union, parts)).mass(2000.0);
            let wagon = game.world.insert(wagon).unwrap();
            game.world.join(wagon, None, JointBuilder::slider(Vec4::X)).unwrap();
            let cargo = has_cargo.then(|| crate_of(&mut game, 0.5, 20.0));
            let place = Vec4::new(-0.57, 0.25, 0.0, 0.0);
            cargo.inspect(|&cargo| game.world[cargo].set_position(place).unwrap());
            game.walk(Vec4::ZERO, STEP);
            for body in cargo.into_iter().chain([wagon]) {
                game.world[body].set_velocity(Vec4::X * speed).unwrap();
            }
            game.walk(Vec4::X * walk, 1.0);
            assert_eq!(game.player.jump(4.0), Ok(true));
            game.watch(Vec4::X * walk, 1.5, |game| {
                let now = game.world[wagon].velocity().x;
                assert!((now - speed).abs() < 1e-3, "{now} of {speed} m/s, walking at {walk}");
            });
            let origin = game.world[wagon].position();
            game.assert_at(origin + Vec4::X * walk * (0.7 - SKIN), SKIN);
            cargo.inspect(|&cargo| {
                assert!(game.world[cargo].position().distance(origin + place) < GIVE)
            });
        }
    }
}

#[test]
fn neither_a_ride_nor_a_jump_from_a_deck_shoves_a_heavy_crate_ashore() {
    for (speed, jump) in [(1.0, 4.0), (2.0, 4.0), (4.0, 4.0), (1.0, 0.0), (4.0, 0.0)] {
        let mut game = Game::new(capsule());
        let deck = platform(&mut game, Vec4::X * speed, Bivector::ZERO);
        game.fixed(slab([0.3 * speed + 0.3, 9.0], [0.01, 0.02]));
        let cargo = crate_of(&mut game, 2.0, 2000.0);
        let place = Vec4::new(0.3 * speed + 1.3, 1.02, 0.0, 0.0);
        game.world[cargo].set_position(place).unwrap();
        game.world[cargo].set_layers(Layers::new(1, 1));
        game.world[deck].set_layers(Layers::new(2, 2));
        assert_eq!(game.player.jump(jump), Ok(true));
        game.walk(Vec4::ZERO, 1.0);
        assert!(game.world[cargo].position().distance(place) < GIVE, "at {speed} m/s");
        assert!((game.feet().x - 0.3 * speed + SKIN).abs() < SKIN, "{game:?} at {speed} m/s");
    }
}

#[test]
fn a_fixed_ceiling_gives_a_jump_none_of_the_speed_of_a_sinking_deck() {
    let mut game = Game::new(capsule());
    platform(&mut game, Vec4::Y * -1.0, Bivector::ZERO);
    game.fixed(slab([-9.0, 9.0], [2.0, 3.0]));
    assert_eq!(game.player.jump(5.0), Ok(true));
    let mut flights = Vec::new();
    game.watch(Vec4::ZERO, 0.3, |game| {
        flights.extend(game.player.hits().first().map(|_| game.player.flight().y));
    });
    assert!(flights[0].abs() <= G * STEP, "{flights:?}");
}

#[test]
fn a_jump_in_a_cabin_is_the_same_at_any_speed_of_the_lift() {
    for speed in [0.0, 2.0, 6.0, -2.0, -6.0] {
        let mut game = Game::new(capsule());
        let parts = [[-0.2, 0.0], [2.1, 2.2]]
            .map(|[y0, y1]| block([-1.0, y0, -1.0, -1.0], [1.0, y1, 1.0, 1.0]));
        let cabin = BodyBuilder::dynamic(join(Operation::Union, parts)).mass(100.0);
        let cabin = game.world.insert(cabin).unwrap();
        let motor = Motor::Speed { speed, strength: 5e3 };
        game.world.join(cabin, None, JointBuilder::slider(Vec4::Y).motor(motor)).unwrap();
        game.walk(Vec4::ZERO, 2.0);
        assert_eq!(game.player.jump(4.0), Ok(true));
        let mut highest = 0.0_f32;
        game.watch(Vec4::ZERO, 1.0, |game| {
            highest = highest.max(game.feet().y - game.world[cabin].position().y);
            let now = game.world[cabin].velocity().y;
            assert!((now - speed).abs() < 1e-2, "{now} of {speed} m/s");
        });
        assert!(
            (highest - 0.5).abs() < 2.0 * SKIN + GIVE && game.player.ground().is_some(),
            "{highest} at {speed} m/s"
        );
    }
}

#[test]
fn a_lift_raises_a_crate_that_has_gone_to_sleep_on_its_rider() {
    for mass in [1.0, 20.0] {
        let mut game = Game::new(figures()[1].clone());
        let slider = lift(&mut game, 0.0);
        let cargo = crate_of(&mut game, 0.5, mass);
        game.world[cargo].set_position([0.0, 1.87, 0.0, 0.0]).unwrap();
        game.walk(Vec4::ZERO, 3.0);
        assert!(game.world[cargo].is_asleep(), "{mass} kg");
        game.world[slider].set_motor(Some(Motor::Speed { speed: 1.0, strength: 2e4 })).unwrap();
        game.walk(Vec4::ZERO, 1.0);
        let start = game.world[cargo].position();
        game.walk(Vec4::ZERO, 1.0);
        let moved = game.world[cargo].position() - start;
        assert!(moved.distance(Vec4::Y) < SKIN, "{mass} kg went {moved}");
    }
}

#[test]
fn a_lip_that_grazes_a_rider_moves_it_aside_and_does_not_slow_the_lift() {
    for lip in [0.002, 0.02, 0.05] {
        let mut game = Game::new(capsule());
        lift(&mut game, 1.0);
        game.fixed(block([0.3 - lip, 3.2, -9.0, -9.0], [0.9, 9.0, 9.0, 9.0]));
        game.walk(Vec4::ZERO, 0.5);
        let start = game.feet();
        game.walk(Vec4::ZERO, 2.0);
        game.assert_at(start + Vec4::new(-lip - SKIN, 2.0, 0.0, 0.0), SKIN);
    }
}

#[test]
fn a_light_board_underfoot_stays_put_while_it_pushes() {
    for mass in [1.0, 15.0, 70.0] {
        let mut game = Game::new(capsule());
        game.fixed(floor());
        let board = BodyBuilder::dynamic(block([-1.0, 0.0, -1.0, -1.0], [0.95, 0.05, 1.0, 1.0]));
        let board = game.world.insert(board.mass(mass)).unwrap();
        let cargo = crate_of(&mut game, 1.0, 40.0);
        game.set(|settings| settings.strength = 300.0);
        game.put(Vec4::Y * 0.05);
        game.walk(Vec4::X * 0.5, 1.8);
        assert!(game.world[cargo].position().x > 1.6, "{mass} kg");
        assert!(game.world[board].position().length() < SKIN, "{mass} kg");
    }
}

#[test]
fn a_3d_character_stands_on_a_4d_crate() {
    let mut game = Game::new(sdf4::Cylinder::new(0.3, 1.6).unwrap().into());
    game.fixed(floor());
    let body = crate_of(&mut game, 2.0, 100.0);
    game.world[body].set_spin(Bivector::from([0.0, 0.3, 0.2, 0.0, 0.0, 0.1])).unwrap();
    game.put([2.0, 2.0, 0.0, 0.0]);
    game.walk(Vec4::ZERO, 0.1);
    game.walk_grounded(Vec4::X * 0.25, 2.0);
    game.assert_at([2.5, 2.0, 0.0, 0.0], SKIN);
}

#[test]
fn pushing_the_cargo_of_a_cart_from_aboard_gives_the_two_no_momentum() {
    for (own, mass) in [(100.0, 20.0), (100.0, 300.0), (10.0, 300.0)] {
        let mut game = Game::new(capsule());
        let cart = BodyBuilder::dynamic(block([-9.0, -0.2, -1.0, -1.0], [9.0, 0.0, 1.0, 1.0]));
        let cart = game.world.insert(cart.mass(own)).unwrap();
        game.world.join(cart, None, JointBuilder::slider(Vec4::X)).unwrap();
        let cargo = crate_of(&mut game, 1.0, mass);
        game.walk(Vec4::X, 5.0);
        let [cart, cargo] = [cart, cargo].map(|body| game.world[body].velocity().x);
        // The push has been some thousands of newton seconds.
        assert!((own * cart + mass * cargo).abs() < 1.0, "{cart} and {cargo} m/s");
        assert!((cargo - cart - f32::from(mass < 100.0)).abs() < 0.01, "{cart} and {cargo} m/s");
    }
}

#[test]
fn a_ball_that_it_wedges_against_a_wall_does_not_squirt_out() {
    for (mass, speed, aside) in
        [(0.05, 2.0, 0.05), (0.45, 2.0, 0.05), (0.45, 0.5, 0.1), (5.0, 4.0, 0.02)]
    {
        let mut game = Game::new(capsule());
        game.fixed(floor());
        game.fixed(slab([1.5, 2.0], [0.0, 3.0]));
        let ball = BodyBuilder::dynamic(Hypersphere::new(0.3).unwrap()).mass(mass);
        let ball = game.world.insert(ball.position([1.2, 0.3, aside, 0.0])).unwrap();
        // It is let go at twice the walk or 1 m/s over it, and may have up to the walk's speed ahead.
        let most = 2.0 * speed + f32::max(speed, 1.0);
        game.watch(Vec4::X * speed, 3.0, |game| {
            let velocity = game.world[ball].velocity();
            assert!(velocity.length() <= most, "{mass} kg at {velocity}");
        });
    }
}

#[test]
fn a_body_that_is_put_elsewhere_takes_no_push_along() {
    let mut game = Game::new(capsule());
    game.fixed(floor());
    let body = crate_of(&mut game, 0.6, 2.0);
    game.walk(Vec4::X * 3.0, 1.0);
    let place = Vec4::new(0.0, 0.3, 10.0, 0.0);
    game.world[body].set_position(place).unwrap();
    game.world[body].set_velocity(Vec4::ZERO).unwrap();
    game.walk(Vec4::ZERO, 0.5);
    assert!(game.world[body].position().distance(place) < GIVE);
}

#[test]
fn a_lift_on_a_motor_stalls_when_its_rider_meets_the_ceiling() {
    for (speed, strength) in [(0.3, 2e3), (0.3, 5e4), (1.0, 5e3), (1.5, 5e4), (8.0, 5e3)] {
        for walk in [Vec4::ZERO, Vec4::X * 0.02] {
            let mut game = Game::new(capsule());
            let slider = lift(&mut game, speed);
            game.world[slider].set_motor(Some(Motor::Speed { speed, strength })).unwrap();
            game.fixed(slab([-20.0, 20.0], [3.6, 3.7]));
            game.walk(Vec4::ZERO, 1.0 + 2.0 / speed);
            for _ in 0..20 {
                game.walk(walk, 1.0);
                // It may lose its skin above and below.
                let error = (game.feet().y - 2.0).abs();
                assert!(error < 2.0 * SKIN + GIVE, "{game:?} at {speed} m/s and {strength} N");
            }
        }
    }
}

#[test]
fn it_steps_onto_a_low_body_that_is_heavy_or_wide() {
    for (size, mass) in [([0.4, 0.2, 0.4, 0.4], 200.0), ([2.0, 0.2, 2.0, 2.0], 5.0)] {
        let mut game = Game::new(capsule());
        game.fixed(floor());
        let body = BodyBuilder::dynamic(Hypercube::new(size).unwrap()).mass(mass);
        let body = game.world.insert(body.position([2.0, 0.1, 0.0, 0.0])).unwrap();
        game.walk_grounded(Vec4::X, 2.0);
        game.walk_grounded(Vec4::ZERO, 1.0);
        game.assert_at([2.0, 0.2, 0.0, 0.0], SKIN);
        assert!(game.world[body].position().distance([2.0, 0.1, 0.0, 0.0].into()) < SKIN);
    }
}

#[test]
fn its_weight_tips_a_seesaw() {
    let mut game = Game::new(capsule());
    game.fixed(plane(Vec4::Y, Vec4::Y * -0.5));
    game.fixed(slab([-0.1, 0.1], [-0.5, -0.1]));
    let board = BodyBuilder::dynamic(block([-2.0, -0.1, -0.5, -0.5], [2.0, 0.0, 0.5, 0.5]));
    game.world.insert(board.mass(30.0)).unwrap();
    game.walk_grounded(Vec4::X * 1.5, 1.0);
    game.walk_grounded(Vec4::ZERO, 1.0);
    // The board lies from the pivot's edge to the floor: 0.4 down in 1.9.
    assert!((game.feet().y + 0.4 * 1.4 / 1.9).abs() < 0.03, "{game:?}");
}

#[test]
fn a_ball_that_rolls_against_it_stops_and_does_not_move_it() {
    let mut game = Game::new(capsule());
    game.fixed(floor());
    let ball = BodyBuilder::dynamic(Hypersphere::new(0.5).unwrap()).position([-2.0, 0.5, 0.0, 0.0]);
    let ball = game.world.insert(ball.mass(1.0).velocity(Vec4::X * 3.0)).unwrap();
    game.world[ball].add_force(Vec4::X * 3.0).unwrap();
    game.walk_grounded(Vec4::ZERO, 3.0);
    game.assert_at(Vec4::ZERO, GIVE);
    assert!((game.world[ball].position().x + 0.8).abs() < GIVE);
}

#[test]
fn sensors_see_it_and_layers_let_it_through() {
    let mut game = Game::new(capsule());
    game.fixed(floor());
    let gate =
        game.world.insert(BodyBuilder::fixed(slab([1.0, 1.2], [0.0, 3.0])).sensor()).unwrap();
    let veil = BodyBuilder::fixed(slab([2.0, 2.2], [0.0, 3.0])).layers(Layers::new(2, 2));
    game.world.insert(veil).unwrap();
    game.world[game.player.body()].set_layers(Layers::new(1, 1));
    let mut entered = 0;
    game.watch(Vec4::X * 3.0, 1.0, |game| {
        let events = game.world.events().iter();
        entered += events
            .filter(
                |event| matches!(event, ContactEvent::Entered { sensor, .. } if *sensor == gate),
            )
            .count();
    });
    game.assert_at(Vec4::X * 3.0, GIVE);
    assert_eq!(entered, 1);
}

#[test]
fn two_characters_stop_each_other() {
    let mut game = Game::new(capsule());
    game.fixed(floor());
    let body = game
        .world
        .insert(BodyBuilder::kinematic(capsule()).position([0.0, 0.81, 0.0, 2.0]))
        .unwrap();
    let mut other = Character::new(body);
    for _ in 0..60 {
        game.walk_grounded(Vec4::W * 2.0, STEP);
        other.walk(&mut game.world, Vec4::W * -2.0, STEP).unwrap();
    }
    assert!((game.world[body].position().w - game.feet().w - 0.6 - SKIN).abs() < GIVE);
    assert!((game.feet().w - 0.7).abs() < 2.0 * STEP);
}

#[test]
fn when_its_ground_is_removed_it_falls() {
    let mut game = Game::new(capsule());
    let ground = game.fixed(floor());
    game.walk_grounded(Vec4::ZERO, 0.1);
    game.world.remove(ground);
    game.walk(Vec4::ZERO, 1.0);
    game.assert_at(Vec4::Y * (-0.5 * G), GIVE);
}

/// How high a jump at 5 m/s goes under a ball of `mass` that floats half a meter overhead, and how fast that then is.
fn jump_under_a_ball(mass: f32, aside: f32, under_a_ceiling: bool) -> (f32, f32) {
    let mut game = Game::new(capsule());
    game.fixed(floor());
    if under_a_ceiling {
        game.fixed(slab([-9.0, 9.0], [2.5, 3.0]));
    }
    let ball = BodyBuilder::dynamic(Hypersphere::new(0.2).unwrap()).mass(mass).gravity_scale(0.0);
    let ball = game.world.insert(ball.position([aside, 2.3, 0.0, 0.0])).unwrap();
    game.walk(Vec4::ZERO, 0.1);
    assert_eq!(game.player.jump(5.0), Ok(true));
    let mut highest = 0.0_f32;
    game.watch(Vec4::ZERO, 0.6, |game| highest = highest.max(game.feet().y));
    assert_eq!(game.player.ground().is_some(), highest < 0.5 + SKIN, "{game:?} rose {highest}");
    (highest, game.world[ball].velocity().length())
}

#[test]
fn a_jump_knocks_a_light_ball_away_and_ends_at_a_heavy_or_a_wedged_one() {
    for aside in [0.0, 0.2, 0.4] {
        let (height, speed) = jump_under_a_ball(0.1, aside, false);
        // It loses the rest of the one move in which it meets the ball.
        assert!(
            (height - 12.5 / G).abs() < 5.0 * STEP && speed > 1.0,
            "{aside}: {height}, {speed}"
        );
    }
    for (mass, under_a_ceiling) in [(500.0, false), (0.1, true)] {
        let (height, speed) = jump_under_a_ball(mass, 0.0, under_a_ceiling);
        assert!(height < 0.5 + SKIN && speed < 0.1, "{mass} kg: {height}, {speed}");
    }
}

#[test]
fn a_teleport_takes_nothing_along_from_a_moving_platform() {
    let mut game = Game::new(capsule());
    platform(&mut game, Vec4::X * 5.0, Bivector::ZERO);
    game.walk_grounded(Vec4::ZERO, 0.2);
    game.put(Vec4::Z * 20.0);
    game.walk(Vec4::ZERO, 1.0);
    game.assert_at([0.0, -0.5 * G, 20.0, 0.0], GIVE);
}
