//! Crates underfoot and overhead, moving walls, sensors and other characters.

use crate::*;
use physics4::{ContactEvent, Layers};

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
