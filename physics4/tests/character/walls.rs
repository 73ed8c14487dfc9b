//! Floors, walls, ceilings and seams.

use crate::*;

#[test]
fn standing_still_changes_no_bit_and_lets_the_world_sleep() {
    for mut game in games() {
        let ground = game.fixed(slab([-9.0, 9.0], [-1.0, 0.0]));
        game.walk(Vec4::ZERO, 0.1);
        let pose = game.world[game.player.body()].pose();
        game.walk_grounded(Vec4::ZERO, 1.0);
        assert_eq!(game.world[game.player.body()].pose(), pose);
        game.assert_at(Vec4::ZERO, GIVE);
        let found = game.player.ground().unwrap();
        assert!(found.body == ground && found.normal.distance(game.player.settings().up) < 1e-3);
        assert!(game.world.is_asleep());
    }
}

#[test]
fn seams_of_floors_and_walls_take_nothing_from_a_walk() {
    for (index, mut game) in games().enumerate() {
        let tiles = (0..48).flat_map(|index| {
            let [x, w] = [index / 4 - 1, index % 4 - 1].map(|cell| 0.7 * cell as f32);
            [
                block([x, -1.0, -2.0, w], [x + 0.7, 0.0, 2.0, w + 0.7]),
                block([x, 0.0, 0.31, w], [x + 0.7, 2.0, 2.0, w + 0.7]),
            ]
        });
        if index % 2 == 0 {
            game.fixed(join(Operation::Union, tiles));
        } else {
            tiles.for_each(|tile| _ = game.fixed(tile));
        }
        game.walk(Vec4::Z, 0.2);
        let start = game.feet();
        game.walk_grounded([2.0, 0.0, 1.0, 0.5], 3.0);
        game.assert_at(start + Vec4::new(6.0, 0.0, 0.0, 1.5), GIVE);
    }
}

#[test]
fn two_walls_leave_a_line_of_the_floor_free_and_three_a_point() {
    for mut game in games() {
        game.fixed(floor());
        let first = game.fixed(plane([-1.0, 0.0, 0.0, 0.0], Vec4::X));
        let second = game.fixed(plane([0.0, 0.0, -1.0, 0.0], Vec4::Z));
        game.walk([3.0, 0.0, 2.0, 0.0], 1.0);
        let corner = game.feet();
        game.walk_grounded([3.0, 0.0, 2.0, 1.0], 1.0);
        game.assert_at(corner + Vec4::W, GIVE);
        let hit = |body| game.player.hits().iter().any(|hit| hit.body == body);
        assert!(hit(first) && hit(second));

        game.fixed(plane([0.0, 0.0, 0.0, -1.0], Vec4::W * 2.0));
        game.walk([3.0, 0.0, 2.0, 1.0], 1.0);
        let corner = game.feet();
        game.watch([3.0, 0.0, 2.0, 1.0], 0.5, |game| game.assert_at(corner, 0.1 * GIVE));
    }
}

#[test]
fn an_acute_corner_holds_it_without_a_tremble() {
    for speed in [0.05, 2.0, 40.0] {
        let mut game = Game::new(capsule());
        game.fixed(floor());
        let (sine, cosine) = 10_f32.to_radians().sin_cos();
        for side in [-1.0, 1.0] {
            game.fixed(plane([-sine, 0.0, 0.0, side * cosine], Vec4::X * 2.0));
        }
        game.walk(Vec4::X * speed, 6.0);
        let rest = Vec4::X * (2.0 - (0.3 + SKIN) / sine);
        game.watch(Vec4::X * speed, 0.5, |game| game.assert_at(rest, 0.2 * GIVE / sine));
    }
}

#[test]
fn one_move_of_any_length_stops_at_a_thin_wall() {
    for length in [1.0, 100.0, 1e5] {
        let mut game = Game::new(capsule());
        game.fixed(floor());
        game.fixed(slab([1.0, 1.001], [0.0, 5.0]));
        let gone = game.player.move_by(&mut game.world, Vec4::X * length).unwrap();
        assert!(gone.distance(Vec4::X * (0.7 - SKIN)) < GIVE, "{gone}");
        assert!(game.player.ground().is_some());
    }
}

#[test]
fn a_slice_keeps_it_from_sliding_into_w_but_not_from_walking_there() {
    let mut game = Game::new(capsule());
    game.fixed(floor());
    game.fixed(plane([-1.0, 0.0, 0.0, -1.0], Vec4::X));
    game.set(|settings| settings.slice = Some(Vec4::W));
    game.walk([2.0, 0.0, 1.0, 0.0], 2.0);
    let stop = 1.0 - (0.3 + SKIN) * 2_f32.sqrt();
    game.assert_at([stop, 0.0, 2.0, 0.0], GIVE);
    assert_eq!(game.feet().w, 0.0);
    game.walk(-Vec4::W, 1.0);
    game.assert_at([stop, 0.0, 2.0, -1.0], GIVE);

    // Free of the slice, it keeps the half of its speed that runs along the wall.
    game.put([stop, 0.0, 0.0, 0.0]);
    game.set(|settings| settings.slice = None);
    game.walk(Vec4::X * 2.0, 1.0);
    game.assert_at([stop + 1.0, 0.0, 0.0, -1.0], GIVE);
}

#[test]
fn a_jump_rises_by_its_energy_unless_a_ceiling_stops_it() {
    for (mut game, ceiling) in games().zip([None, Some(0.4)].into_iter().cycle()) {
        game.fixed(floor());
        let top = 2.0 * game.height - SKIN;
        let roof = ceiling.map(|room| game.fixed(slab([-9.0, 9.0], [top + room + SKIN, 9.0])));
        assert_eq!(game.player.jump(5.0), Ok(false));
        game.walk(Vec4::ZERO, STEP);
        assert_eq!(game.player.jump(5.0), Ok(true));
        let (mut highest, mut airborne, mut bumped) = (0.0_f32, 0.0, false);
        game.watch(Vec4::X, 1.5, |game| {
            highest = highest.max(game.feet().y);
            airborne += if game.player.ground().is_none() { STEP } else { 0.0 };
            bumped |= game.player.hits().iter().any(|hit| Some(hit.body) == roof);
        });
        let rise = ceiling.unwrap_or(25.0 / (2.0 * G));
        let time = (5.0 - (25.0 - 2.0 * G * rise).max(0.0).sqrt()) / G + (2.0 * rise / G).sqrt();
        assert!(
            (highest - rise).abs() < GIVE && bumped == roof.is_some(),
            "{game:?} rose by {highest}"
        );
        assert!(
            (airborne - time).abs() <= 1.5 * STEP,
            "{game:?} flew for {airborne} s, not {time}"
        );
        game.assert_at(Vec4::X * 1.5, GIVE);
    }
}

#[test]
fn it_passes_a_flush_doorway_and_a_corridor_narrower_than_its_skin() {
    for width in [1.0, 0.63, 0.61] {
        let mut game = Game::new(capsule());
        game.fixed(floor());
        let door = block([1.0, 0.0, -0.5 * width, -0.5], [3.0, 2.0, 0.5 * width, 0.5]);
        game.fixed(join(Operation::Subtract, [slab([1.0, 3.0], [0.0, 3.0]), door]));
        // Its round side leads it in.
        game.put([if width > 0.62 { 0.0 } else { 1.5 }, 0.0, 0.004, 0.0]);
        game.walk_grounded(Vec4::X * 2.0, 2.0);
        assert!(game.feet().x > 3.95 && game.feet().z.abs() < 0.005, "{game:?}");
    }
}

#[test]
fn it_gets_out_of_what_it_starts_in() {
    for mut game in games() {
        let cells = (0..256).map(|index| {
            let min = Vec4::from([0, 2, 4, 6].map(|bit| (index >> bit & 3) as f32))
                - Vec4::new(2.0, 4.0, 2.0, 2.0);
            block(min.into(), (min + Vec4::ONE).into())
        });
        game.fixed(join(Operation::Union, cells));
        game.fixed(block([-9.0, -9.0, -9.0, -9.0], [9.0, -4.0, 9.0, 9.0]));
        for depth in [0.005, 0.1, 0.5, 1.7] {
            game.put([0.03, -depth, -0.02, 0.01]);
            game.walk(Vec4::ZERO, 0.1);
            assert!(
                game.feet().y.abs() < GIVE && game.player.ground().is_some(),
                "{game:?} from {depth}"
            );
        }
    }
}

#[test]
fn with_no_way_out_it_stays_and_says_so() {
    let mut game = Game::new(capsule());
    game.fixed(plane(Vec4::Y, Vec4::Y));
    let lid = game.fixed(plane(-Vec4::Y, Vec4::Y));
    game.walk(Vec4::X, 0.1);
    assert!(game.player.is_stuck());
    game.assert_at(Vec4::ZERO, 0.0);
    game.world.remove(lid);
    game.walk(Vec4::ZERO, STEP);
    assert!(!game.player.is_stuck());
    game.assert_at(Vec4::Y, GIVE);
}

#[test]
fn it_walks_round_a_planet_whose_up_the_caller_gives() {
    let mut game = Game::new(Hypersphere::new(0.3).unwrap().into());
    game.fixed(Hypersphere::new(3.0).unwrap().into());
    game.put(Vec4::Y * 3.0);
    let (body, orbit) = (game.player.body(), 3.3 + SKIN);
    for _ in 0..600 {
        let up = game.world[body].position().normalize();
        game.set(|settings| settings.up = up);
        game.walk_grounded(
            Vec4::new(0.0, -up.w, 0.0, up.y) * (0.1 * std::f32::consts::PI * orbit),
            STEP,
        );
    }
    assert!(game.world[body].position().distance(Vec4::Y * -orbit) < GIVE, "{game:?}");
}
