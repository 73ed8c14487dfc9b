//! Stairs, curbs and cliffs.

use crate::*;

fn stairs(rise: f32, tread: f32) -> Shape {
    let stair = |index: u8| {
        slab([1.0 + tread * f32::from(index), 30.0], [-1.0, rise * f32::from(index + 1)])
    };
    join(Operation::Union, (0..6).map(stair))
}

#[test]
fn it_goes_up_and_down_stairs_at_any_speed_and_never_leaves_the_ground() {
    for (rise, tread) in [(0.18, 0.25), (0.35, 0.4), (0.05, 0.3)] {
        for speed in [0.2, 2.0, 8.0] {
            for mut game in games() {
                game.fixed(floor());
                game.fixed(stairs(rise, tread));
                let velocity = Vec4::new(1.0, 0.0, 0.0, 0.5) * speed;
                game.walk_grounded(velocity, 4.0 / speed);
                game.assert_at([4.0, 6.0 * rise, 0.0, 2.0], SKIN);
                game.walk_grounded(-velocity, 4.0 / speed);
                game.assert_at(Vec4::ZERO, SKIN);
            }
        }
    }
}

#[test]
fn a_stair_a_centimeter_too_high_is_a_wall() {
    for step in [0.2, 0.35, 0.6] {
        for speed in [0.5, 8.0] {
            for mut game in games() {
                game.fixed(floor());
                game.fixed(slab([1.0, 9.0], [0.0, step + 0.01]));
                game.set(|settings| settings.step = step);
                game.watch(Vec4::X * speed, 2.0, |game| {
                    assert!(game.feet().y < GIVE, "{game:?} at {step}")
                });
            }
        }
    }
}

#[test]
fn it_can_stop_on_the_edge_of_a_stair() {
    let mut game = Game::new(capsule());
    game.fixed(floor());
    game.fixed(stairs(0.3, 1.0));
    game.walk(Vec4::X * 0.75, 1.0);
    let perch =
        Vec4::new(0.75, 0.3 - 0.31 + (0.31_f32.powi(2) - 0.25_f32.powi(2)).sqrt(), 0.0, 0.0);
    game.walk_grounded(Vec4::ZERO, 1.0);
    game.assert_at(perch, GIVE);
    assert_eq!(game.player.ground().unwrap().normal, Vec4::Y);
}

#[test]
fn it_steps_over_a_log_a_rail_a_ridge_and_a_rounded_curb() {
    let turned = Pose::new(Vec4::X * 1.5, Rotor::from_plane_angle(Plane::XY, 0.3));
    let lying = Pose::new(
        [1.5, 0.15, 0.0, 0.0],
        Rotor::from_plane_angle(Plane::YZ, std::f32::consts::FRAC_PI_2),
    );
    let ridge = [
        plane([-2.0, 1.0, 0.0, 0.0], [1.5, 0.3, 0.0, 0.0]),
        plane([2.0, 1.0, 0.0, 0.0], [1.5, 0.3, 0.0, 0.0]),
    ];
    let obstacles = [
        sdf4::Cylinder::new(0.15, 9.0).unwrap().posed(lying).unwrap().build().unwrap(),
        slab([1.5, 1.505], [0.0, 0.3]),
        join(Operation::Intersect, [slab([1.0, 2.0], [0.0, 1.0])].into_iter().chain(ridge)),
        slab([1.2, 1.8], [-1.0, 0.25]).rounded(0.08).unwrap().build().unwrap(),
        slab([-0.2, 0.2], [-0.2, 0.2]).posed(turned).unwrap().build().unwrap(),
    ];
    for obstacle in obstacles {
        for shape in figures() {
            let mut game = Game::new(shape);
            game.fixed(floor());
            game.fixed(obstacle.clone());
            game.walk(Vec4::X, 3.0);
            assert!(game.feet().x > 2.95, "{game:?} before {obstacle:?}");
        }
    }
}

#[test]
fn it_takes_a_stair_only_with_room_for_its_head() {
    for (ceiling, passes) in [(1.93, true), (1.88, false)] {
        for shape in figures().into_iter().take(2) {
            let mut game = Game::new(shape);
            game.fixed(floor());
            game.fixed(slab([1.0, 9.0], [0.0, 0.3]));
            game.fixed(slab([-9.0, 9.0], [ceiling, 3.0]));
            game.walk_grounded(Vec4::X * 2.0, 1.0);
            assert_eq!(game.feet().x > 1.0, passes, "{game:?}");
        }
    }
}

#[test]
fn off_a_cliff_it_falls_and_is_not_pulled_down() {
    for mut game in games() {
        game.fixed(slab([-9.0, 1.0], [-9.0, 0.0]));
        game.fixed(plane(Vec4::Y, -Vec4::Y));
        let (mut last, mut flew) = (0.0, false);
        game.watch(Vec4::X * 2.0, 1.5, |game| {
            flew |= game.player.ground().is_none();
            assert!(last - game.feet().y < (2.0 * G).sqrt() * STEP, "{game:?} from {last}");
            last = game.feet().y;
        });
        assert!(flew && (last + 1.0).abs() < GIVE, "{game:?}");
    }
}

#[test]
fn a_3d_character_and_a_tiny_one_climb_too() {
    let mut game = Game::new(sdf4::Cylinder::new(0.3, 1.6).unwrap().into());
    game.fixed(floor());
    game.fixed(
        sdf4::Cube::new([2.0, 0.6, 2.0])
            .unwrap()
            .translated(Vec4::X * 2.0)
            .unwrap()
            .build()
            .unwrap(),
    );
    game.walk_grounded(Vec4::X * 2.0, 1.0);
    game.assert_at([2.0, 0.3, 0.0, 0.0], GIVE);

    // Its skin is a twentieth of its width.
    let mut game = Game::new(capsule().scaled(0.02).unwrap().build().unwrap());
    game.set(|settings| (settings.step, settings.snap) = (0.007, 0.007));
    game.fixed(floor());
    game.fixed(stairs(0.3, 0.4).scaled(0.02).unwrap().build().unwrap());
    game.walk(Vec4::ZERO, 0.5);
    game.walk_grounded(Vec4::X * 0.1, 1.0);
    game.assert_at([0.1, 0.036 + 0.0006 - SKIN, 0.0, 0.0], 0.02 * SKIN);
}
