//! A floor of abutting fixed 3D cubes, as a voxel world gives.

use crate::*;
use sdf4::{Bivector, Cube, Cylinder, Plane, Rotor, Sphere};

const TILE: f32 = 0.1875;

fn tile(x: i32, y: i32, z: i32) -> BodyBuilder {
    BodyBuilder::fixed(Cube::new([TILE; 3]).unwrap())
        .position(Vec4::new(x as f32, y as f32 - 0.5, z as f32, 0.0) * TILE)
}

/// Tiles with their tops at y = 0, by their x and z.
fn tiled(mut world: World) -> (World, Vec<([i32; 2], BodyHandle)>) {
    let cells = (-3..60).flat_map(|x| (-3..8).map(move |z| [x, z]));
    let tiles = cells.map(|[x, z]| ([x, z], add(&mut world, tile(x, 0, z)))).collect();
    (world, tiles)
}

/// Holds a body's run over the tiles to its run over a half-space.
#[track_caller]
fn assert_smooth(body: BodyBuilder, seconds: f32, tolerance: f32) {
    let (mut tiles, mut plane) = (tiled(wakeful()).0, floored());
    let (over_tiles, over_plane) = (add(&mut tiles, body.clone()), add(&mut plane, body));
    watch(&mut tiles, seconds, |tiles| {
        plane.step(STEP).unwrap();
        let (got, wanted) = (&tiles[over_tiles], &plane[over_plane]);
        assert!((got.position().y - wanted.position().y).abs() < 1e-3, "at {}", got.position());
        assert!(
            got.velocity().distance(wanted.velocity()) < tolerance,
            "{} at {}",
            got.velocity(),
            got.position()
        );
    });
}

#[test]
fn balls_roll_over_seams_without_a_bump() {
    for radius in [0.05, 0.15, 0.4] {
        for (speed, seconds) in [(0.2, 3.0), (2.0, 3.0), (20.0, 0.4)] {
            for shape in [hypersphere(radius), Sphere::new(radius).unwrap().into()] {
                let velocity = Vec4::new(1.0, 0.0, 0.1, 0.3) * speed;
                assert_smooth(
                    BodyBuilder::dynamic(shape)
                        .position(Vec4::Y * radius)
                        .velocity(velocity)
                        .restitution(0.5),
                    seconds,
                    0.01,
                );
            }
        }
    }
}

#[test]
fn boxes_slide_over_seams_without_catching() {
    for size in [0.1, 0.5] {
        for (speed, angle) in [(0.5, 0.0), (3.0, 0.0), (3.0, 0.4), (10.0, 0.4)] {
            for shape in [hypercube([size; 4]), Cube::new([size; 3]).unwrap().into()] {
                let body = BodyBuilder::dynamic(shape)
                    .position(Vec4::Y * 0.5 * size)
                    .rotation(Rotor::from_plane_angle(Plane::XZ, angle));
                assert_smooth(
                    body.velocity(Vec4::new(1.0, 0.0, 0.1, 0.0) * speed).friction(0.02),
                    1.0,
                    0.05,
                );
            }
        }
    }
}

#[test]
fn a_cylinder_rolls_over_seams() {
    let wheel = BodyBuilder::dynamic(Cylinder::new(0.2, 0.3).unwrap())
        .rotation(Rotor::from_plane_angle(Plane::YZ, std::f32::consts::FRAC_PI_2));
    assert_smooth(
        wheel
            .position(Vec4::Y * 0.2)
            .velocity(Vec4::X * 2.0)
            .spin(Bivector::from(Plane::XY) * -10.0),
        2.0,
        0.05,
    );
}

#[test]
fn a_ball_bounces_along_tiles_as_along_a_plane() {
    let (mut world, _) = tiled(wakeful());
    let ball =
        BodyBuilder::dynamic(hypersphere(0.1)).position(Vec4::Y * 0.3).velocity(Vec4::X * 3.0);
    let ball = add(&mut world, ball.restitution(0.9).friction(0.0));
    watch(&mut world, 3.0, |world| assert_within(world[ball].velocity().x, 3.0, 1e-3));
}

#[test]
fn a_wall_on_the_tiles_still_stops_a_body() {
    for shape in [hypersphere(0.08), hypercube([0.16; 4])] {
        let (mut world, _) = tiled(wakeful());
        (-3..8).for_each(|z| _ = add(&mut world, tile(8, 1, z)));
        let body = add(
            &mut world,
            BodyBuilder::dynamic(shape)
                .position(Vec4::Y * 0.08)
                .velocity([2.0, 0.0, 0.5, 0.0])
                .friction(0.0),
        );
        run(&mut world, 1.5);
        assert!(
            world[body].position().distance(Vec4::new(7.5 * TILE - 0.08, 0.08, 0.75, 0.0)) < 0.01,
            "{}",
            world[body].position()
        );
    }
}

#[test]
fn a_sleeping_body_falls_through_a_hole_dug_under_it() {
    for shape in [hypersphere(0.08), hypercube([0.16; 4])] {
        let (mut world, tiles) = tiled(World::new());
        let body = add(&mut world, BodyBuilder::dynamic(shape).position(Vec4::Y * 0.1));
        run(&mut world, 1.0);
        assert!(world.is_asleep());
        let (_, under) = tiles.iter().find(|(cell, _)| *cell == [0, 0]).unwrap();
        world.remove(*under).unwrap();
        run(&mut world, 1.0);
        assert!(world[body].position().y < -4.0);
    }
}

#[test]
fn replacing_the_tiles_under_a_body_leaves_it_where_it_is() {
    let (mut world, tiles) = tiled(World::new());
    let body = add(&mut world, BodyBuilder::dynamic(hypercube([0.5; 4])).position(Vec4::Y * 0.25));
    run(&mut world, 1.0);
    let before = world[body].position();
    for ([x, z], old) in tiles {
        world.remove(old).unwrap();
        add(&mut world, tile(x, 0, z));
    }
    run(&mut world, 1.0);
    assert!(world.is_asleep() && world[body].position().distance(before) < 1e-3);
}

#[test]
fn a_slow_ball_drops_into_a_hole_and_a_large_one_settles_in_its_mouth() {
    for (radius, falls) in [(0.08, true), (0.12, false)] {
        let (mut world, tiles) = tiled(World::new());
        world.remove(tiles.iter().find(|(cell, _)| *cell == [2, 0]).unwrap().1);
        let ball = BodyBuilder::dynamic(hypersphere(radius)).position(Vec4::Y * radius);
        let ball = add(&mut world, ball.velocity(Vec4::X * 0.3));
        run(&mut world, 4.0);
        let lodged = Vec4::new(2.0 * TILE, (radius * radius - 0.25 * TILE * TILE).sqrt(), 0.0, 0.0);
        let end = world[ball].position();
        assert!(if falls { end.y < -1.0 } else { end.distance(lodged) < 0.002 }, "{end}");
    }
}
