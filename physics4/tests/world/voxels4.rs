//! 4D grids as bodies.

use crate::*;
use physics4::{PhysicsError, Voxels4};
use sdf4::{Bivector, Plane, Sdf};
use voxel::{Bounds4, Grid, Grid4};

fn middle(cell: [i32; 4], side: f32) -> Vec4 {
    cell.map(|c| (c as f32 + 0.5) * side).into()
}

/// About half of a box of cells that lies in sixteen chunks.
fn sponge() -> Grid4<u8> {
    let mut noise = Noise(1);
    Grid4::from_fn(Bounds4::new([-3; 4], [2; 4]), |_| (noise.next() > 0.0).then_some(1)).unwrap()
}

#[test]
fn the_field_and_the_mass_are_those_of_the_hypercubes() {
    let (grid, mut noise, cube) = (sponge(), Noise(2), hypercube([0.25; 4]));
    let shape = Voxels4::new(&grid, 0.25).unwrap();
    let centers: Vec<_> = grid.iter().map(|(cell, _)| middle(cell, 0.25)).collect();
    for _ in 0..200 {
        let point = noise.vector() * 1.2;
        let least = centers.iter().map(|&c| cube.distance(point - c)).fold(f32::MAX, f32::min);
        assert!(
            (cube.distance(point - middle(shape.nearest_cell(point).unwrap(), 0.25)) - least).abs()
                < 1e-5
        );
        assert!(if least > 0.0 {
            (shape.distance(point) - least).abs() < 1e-5
        } else {
            shape.contains(point)
        });
    }

    let mut world = space();
    let body = add(&mut world, BodyBuilder::dynamic(shape).density(256.0));
    assert_within(world[body].mass(), centers.len() as f32, 1e-5);
    let center = centers.iter().copied().sum::<Vec4>() / centers.len() as f32;
    assert!(world[body].center_of_mass().distance(center) < 1e-5);
    for plane in Plane::ALL {
        let spin = Bivector::from(plane);
        let orbit = |&point: &Vec4| (point - center).wedge(spin.velocity_at(point - center));
        let expected =
            centers.iter().map(|point| orbit(point) + spin * (0.0625 / 6.0)).sum::<Bivector>();
        assert!(
            (world[body].inertia()[plane as usize] - expected).length() < 1e-4 * expected.length()
        );
    }
    assert_eq!(world.update_voxels(body, &Grid::<u8>::new()), Err(PhysicsError::NotVoxels));
}

#[test]
fn bodies_slide_over_the_seams_in_every_direction_without_a_bump() {
    // A level top at y = 0 over a ragged underside, so that it takes many boxes.
    let mut noise = Noise(5);
    let cells = Bounds4::new([-10, -2, -10, -10], [10, -1, 10, 10]);
    let ground =
        Grid4::from_fn(cells, |[_, y, ..]| (y == -1 || noise.next() > 0.0).then_some(())).unwrap();
    let ground = Shape::from(Voxels4::new(&ground, 0.5).unwrap());
    for way in [Vec4::X, Vec4::Z, Vec4::W, -Vec4::W, Vec4::new(0.6, 0.0, -0.48, 0.64)] {
        for slider in [ball(), block()] {
            let mut world = wakeful();
            add(&mut world, BodyBuilder::fixed(ground.clone()).friction(0.0));
            let slider =
                slider.position(Vec4::new(0.1, 0.5, 0.0, 0.2) - way * 3.0).velocity(way * 4.0);
            let body = add(&mut world, slider.friction(0.0));
            watch(&mut world, 1.5, |world| {
                let (position, velocity) = (world[body].position(), world[body].velocity());
                assert!((position.y - 0.5).abs() < 2e-3, "at {position} along {way}");
                assert!(
                    (velocity - Vec4::Y * velocity.y).distance(way * 4.0) < 0.04,
                    "{velocity} at {position}"
                );
            });
        }
    }
}

#[test]
fn a_dig_drops_only_what_stands_on_it_at_that_w() {
    let mut grid =
        Grid4::from_fn(Bounds4::new([0, -2, 0, 0], [20, -1, 20, 20]), |_| Some(1_u8)).unwrap();
    let mut world = World::new();
    let ground = add(&mut world, BodyBuilder::fixed(Voxels4::new(&grid, 1.0).unwrap()));
    let [over, beside, past] =
        [15.9, 18.5, 22.0].map(|w| add(&mut world, ball().position([10.5, 0.5, 10.5, w])));
    run(&mut world, 1.0);
    assert!(world[over].is_asleep() && world[past].position().y < -4.0);
    grid.fill(Bounds4::new([9, -1, 9, 15], [11, -1, 11, 16]), None).unwrap();
    world.update_voxels(ground, &grid).unwrap();
    watch(&mut world, 2.0, |world| assert!(world[beside].is_asleep()));
    assert!((world[over].position().y + 0.5).abs() < 2e-3);
}
