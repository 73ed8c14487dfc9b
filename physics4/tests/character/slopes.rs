//! Slopes, grooves and bowls.

use crate::*;

/// A slope that rises along `way` from 1 away.
fn slope(degrees: f32, way: Vec4) -> Shape {
    let (sine, cosine) = degrees.to_radians().sin_cos();
    plane(Vec4::Y * cosine - way * sine, way)
}

#[test]
fn up_to_the_limit_it_keeps_its_speed_and_the_ground_both_ways_and_does_not_slip() {
    for degrees in [10.0, 30.0, 45.0] {
        for mut game in games() {
            game.fixed(floor());
            game.fixed(slope(degrees, Vec4::W));
            game.walk_grounded([1.0, 0.0, 0.0, 6.0], 1.0);
            let top = game.feet();
            assert!(
                top.with_y(0.0).distance([1.0, 0.0, 0.0, 6.0].into()) < GIVE,
                "{game:?} on {degrees}°"
            );
            game.walk_grounded(Vec4::ZERO, 0.5);
            game.assert_at(top, 0.1 * GIVE);
            game.walk_grounded([-2.0, 0.0, 0.0, -12.0], 0.5);
            game.assert_at(Vec4::ZERO, GIVE);
        }
    }
}

#[test]
fn past_the_limit_neither_walking_nor_jumping_gains_height() {
    for degrees in [46.0, 60.0, 85.0] {
        for mut game in games() {
            game.fixed(floor());
            game.fixed(slope(degrees, Vec4::X));
            game.walk_grounded([4.0, 0.0, 1.0, 0.0], 1.0);
            assert!(
                game.feet().y.abs() < GIVE && (game.feet().z - 1.0).abs() < GIVE,
                "{game:?} on {degrees}°"
            );
            for _ in 0..3 {
                assert_eq!(game.player.jump(3.0), Ok(true), "{game:?} on {degrees}°");
                game.watch(Vec4::X * 4.0, 1.5, |game| {
                    assert!(game.feet().y < 9.0 / (2.0 * G) + GIVE, "{game:?}")
                });
            }
        }
    }
}

#[test]
fn it_slides_down_a_steep_slope_as_if_on_ice() {
    let mut game = Game::new(capsule());
    let (sine, cosine) = 60_f32.to_radians().sin_cos();
    game.fixed(plane([0.0, cosine, 0.0, sine], Vec4::Y * (0.3 + SKIN) * (1.0 - 1.0 / cosine)));
    game.watch(Vec4::ZERO, 1.0, |game| assert!(game.player.ground().is_none()));
    game.assert_at(Vec4::new(0.0, -sine, 0.0, cosine) * (0.5 * G * sine), 2.0 * GIVE);

    // In its slice that slope is a level floor.
    game.put(Vec4::ZERO);
    game.player.set_flight(Vec4::ZERO).unwrap();
    game.set(|settings| settings.slice = Some(Vec4::W));
    game.walk_grounded(Vec4::X, 1.0);
    game.assert_at(Vec4::X, GIVE);
    // It still cannot climb it.
    game.walk(-Vec4::W, 1.0);
    game.assert_at(Vec4::X, GIVE);
}

#[test]
fn a_groove_of_steep_sides_is_ground() {
    for mut game in games() {
        game.fixed(slope(60.0, Vec4::W));
        game.fixed(slope(70.0, -Vec4::W));
        game.walk(Vec4::ZERO, 1.5);
        let start = game.feet();
        game.walk_grounded(Vec4::X, 1.0);
        game.assert_at(start + Vec4::X, 2.0 * GIVE);
        assert!(game.player.ground().unwrap().normal.distance(game.player.settings().up) < 1e-3);
    }
}

#[test]
fn in_a_bowl_it_climbs_to_where_the_wall_is_as_steep_as_the_limit() {
    let mut game = Game::new(capsule());
    let hollow = Hypersphere::new(4.0).unwrap().translated(Vec4::Y * 4.0).unwrap();
    game.fixed(join(
        Operation::Subtract,
        [slab([-9.0, 9.0], [-1.0, 4.0]), hollow.build().unwrap()],
    ));
    game.set(|settings| settings.max_slope = 30_f32.to_radians());
    game.walk_grounded([1.2, 0.0, 0.0, 1.6], 2.0);
    // It stops within a stride of there.
    let out = game.feet().with_y(0.0).length();
    assert!((out - 0.5 * (4.0 - 0.3 - SKIN)).abs() < 2.0 * STEP, "{game:?}");
}

#[test]
fn it_follows_a_blended_hill() {
    let mut game = Game::new(capsule());
    let hill = Hypersphere::new(3.0).unwrap().translated([3.0, -2.4, 0.0, 0.0]).unwrap();
    game.fixed(Shape::combine(Operation::Union, 0.3, [floor(), hill.build().unwrap()]).unwrap());
    game.put(Vec4::X * -2.0);
    let mut highest = 0.0_f32;
    game.watch(Vec4::X * 5.0, 2.0, |game| highest = highest.max(game.feet().y));
    assert!((highest - 0.6).abs() < 2.0 * GIVE, "{highest}");
    game.assert_at(Vec4::X * 8.0, SKIN);
}
