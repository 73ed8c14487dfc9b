//! Grids as bodies.

use crate::*;
use physics4::{ContactEvent, PhysicsError, Voxels};
use sdf4::{Bivector, Cube, March, Plane, Pose, Ray, Rotor, Sdf};
use voxel::{Bounds, Grid};

fn solid(min: [i32; 3], max: [i32; 3]) -> Grid<u8> {
    Grid::from_fn(Bounds::new(min, max), |_| Some(1)).unwrap()
}

/// About half of a box of cells that lies in eight chunks.
fn sponge(seed: u64) -> Grid<u8> {
    let mut noise = Noise(seed);
    Grid::from_fn(Bounds::new([-5, -3, 60], [5, 4, 68]), |_| (noise.next() > 0.0).then_some(1))
        .unwrap()
}

fn voxels(grid: &Grid<u8>, side: f32) -> Voxels<u8> {
    Voxels::new(grid, side).unwrap()
}

/// A level top at y = 0 over a ragged underside, so that it takes many boxes.
fn ragged() -> Grid<u8> {
    let mut noise = Noise(5);
    let cells = Bounds::new([-70, -2, -12], [70, -1, 12]);
    Grid::from_fn(cells, |[_, y, _]| (y == -1 || noise.next() > 0.0).then_some(1)).unwrap()
}

fn middle(cell: [i32; 3], side: f32) -> Vec4 {
    let [x, y, z] = cell.map(|c| (c as f32 + 0.5) * side);
    Vec4::new(x, y, z, 0.0)
}

#[track_caller]
fn assert_weighs(body: &physics4::Body, grid: &Grid<u8>, side: f32, density: f32) {
    let each = density * side.powi(3);
    let points: Vec<_> =
        grid.iter().map(|(cell, _)| body.pose().transform_point(middle(cell, side))).collect();
    assert_within(body.mass(), each * points.len() as f32, 1e-5);
    let center = points.iter().copied().sum::<Vec4>() / points.len() as f32;
    assert!(body.center_of_mass().distance(center) < 1e-4);
    for plane in [Plane::XY, Plane::XZ, Plane::YZ] {
        let spin = Bivector::from(plane);
        let orbit = |&point: &Vec4| (point - center).wedge(spin.velocity_at(point - center));
        let own = spin * (side * side / 6.0);
        let expected = points.iter().map(|point| (orbit(point) + own) * each).sum::<Bivector>();
        assert!((body.inertia()[plane as usize] - expected).length() < 1e-4 * expected.length());
    }
}

#[test]
fn the_field_and_rays_are_those_of_the_cubes() {
    let (grid, mut noise, cube) = (sponge(1), Noise(2), Cube::new([0.25; 3]).unwrap());
    let shape = voxels(&grid, 0.25);
    let centers: Vec<_> = grid.iter().map(|(cell, _)| middle(cell, 0.25)).collect();
    for _ in 0..300 {
        let point = noise.vector() * 2.0 + Vec4::Z * 16.0;
        let least = centers.iter().map(|&c| cube.distance(point - c)).fold(f32::MAX, f32::min);
        let cell = shape.nearest_cell(point).unwrap();
        assert!(grid.get(cell).is_some());
        assert!((cube.distance(point - middle(cell, 0.25)) - least).abs() < 1e-5);
        assert_eq!(shape.contains(point), least <= 0.0);
        if least > 0.0 {
            assert!((shape.distance(point) - least).abs() < 1e-5);
            let direction = noise.vector();
            let cast = |sdf: &dyn Sdf, origin: Vec4| {
                let hit = sdf.cast(Ray::new(origin, direction).unwrap(), March::default()).hit();
                hit.map_or(1e6, |hit| hit.distance)
            };
            let first = centers.iter().map(|&c| cast(&cube, point - c)).fold(1e6, f32::min);
            assert!((cast(&shape, point) - first).abs() < 1e-3);
        }
    }
}

#[test]
fn mass_is_exact_and_follows_edits_while_each_voxel_goes_on_as_it_moved() {
    let (mut grid, mut world) = (sponge(3), space());
    let body = BodyBuilder::dynamic(voxels(&grid, 0.1)).density(700.0).velocity(Vec4::X);
    let body = add(&mut world, body.spin(Bivector::from(Plane::XY) * 2.0));
    assert_weighs(&world[body], &grid, 0.1, 700.0);
    run(&mut world, 0.5);
    let (pose, velocity) = (world[body].pose(), world[body].velocity_at_point(Vec4::ZERO));
    grid.fill(Bounds::new([0, -9, 0], [9, 9, 99]), None).unwrap();
    grid.insert([-20, 0, 64], 2).unwrap();
    world.update_voxels(body, &grid).unwrap();
    assert_weighs(&world[body], &grid, 0.1, 700.0);
    assert_eq!(world[body].pose(), pose);
    assert!(world[body].velocity_at_point(Vec4::ZERO).distance(velocity) < 1e-4);
}

#[test]
fn a_refused_update_changes_nothing() {
    let (mut grid, mut world) = (sponge(4), space());
    let body = add(&mut world, BodyBuilder::dynamic(voxels(&grid, 0.1)));
    let other = add(&mut world, ball());
    assert_eq!(world.update_voxels(body, &Grid::<u8>::new()), Err(PhysicsError::Empty));
    assert_eq!(world.update_voxels(body, &Grid::<char>::new()), Err(PhysicsError::NotVoxels));
    assert_eq!(world.update_voxels(other, &grid), Err(PhysicsError::NotVoxels));
    assert_weighs(&world[body], &grid, 0.1, 1.0);
    grid.insert([9, 0, 64], 1).unwrap();
    world.update_voxels(body, &grid).unwrap();
    assert_weighs(&world[body], &grid, 0.1, 1.0);
    for side in [0.0, -1.0, f32::NAN, 1e8] {
        assert!(Voxels::new(&grid, side).is_err());
    }
    assert!(voxels(&grid, 1.0).with_origin([f64::NAN; 3]).is_err());
}

#[test]
fn an_edit_wakes_only_what_it_touches_and_no_clone() {
    let (mut grid, mut world) = (solid([0, -2, 0], [40, -1, 40]), World::new());
    let ground = add(&mut world, BodyBuilder::fixed(voxels(&grid, 1.0)));
    let [over, beside] =
        [10.5, 12.5].map(|x| add(&mut world, ball().position([x, 0.5, 10.5, 3.0])));
    run(&mut world, 1.0);
    grid.insert([10, -1, 10], 7).unwrap();
    grid.remove([30, -1, 30]);
    grid.insert([10, 3, 10], 1).unwrap();
    world.update_voxels(ground, &grid).unwrap();
    assert!(world.is_asleep());

    let mut clone = world.clone();
    grid.fill(Bounds::new([9, -1, 9], [10, -1, 11]), None).unwrap();
    grid.remove([11, -1, 10]);
    grid.insert([11, -1, 10], 1).unwrap();
    world.update_voxels(ground, &grid).unwrap();
    watch(&mut world, 2.0, |world| assert!(world[beside].is_asleep()));
    assert!((world[over].position().y + 0.5).abs() < 2e-3);
    clone[over].wake_up();
    run(&mut clone, 1.0);
    assert!((clone[over].position().y - 0.5).abs() < 2e-3);
}

#[test]
fn edits_elsewhere_do_not_shake_a_stack() {
    let (mut grid, mut world) = (solid([0, -1, 0], [40, -1, 40]), wakeful());
    let ground = add(&mut world, BodyBuilder::fixed(voxels(&grid, 1.0)));
    let stack =
        [0.5, 1.5, 2.5, 3.5].map(|y| add(&mut world, block().position([30.5, y, 30.5, 0.0])));
    run(&mut world, 2.0);
    let top = world[stack[3]].position();
    for i in 0..20 {
        grid.remove([i, -1, i]);
        world.update_voxels(ground, &grid).unwrap();
        watch(&mut world, 0.1, |world| {
            assert!(world.events().is_empty());
            let moved = world[stack[3]].position().distance(top);
            assert!(moved < 1e-3, "moved by {moved}");
        });
    }
}

#[test]
fn an_empty_grid_grows_a_floor_that_a_sensor_and_a_ball_meet() {
    let (mut grid, mut world) = (Grid::new(), World::new());
    let ground = add(&mut world, BodyBuilder::fixed(voxels(&grid, 0.5)));
    let sensor = BodyBuilder::kinematic(hypersphere(0.5)).position([103.0, -3.0, 0.0, 0.0]);
    let sensor = add(&mut world, sensor.sensor());
    let ball = add(&mut world, ball().position([100.0, 0.0, 0.0, 0.0]));
    run(&mut world, 0.2);
    grid.fill(Bounds::new([190, -7, -9], [210, -7, 9]), Some(1)).unwrap();
    world.update_voxels(ground, &grid).unwrap();
    world.step(STEP).unwrap();
    assert_eq!(world.events(), [ContactEvent::Entered { sensor, body: ground }]);
    run(&mut world, 2.0);
    assert!((world[ball].position().y + 2.5).abs() < 2e-3 && world.is_asleep());
    world.update_voxels(ground, &Grid::<u8>::new()).unwrap();
    run(&mut world, 1.0);
    assert!(world[ball].position().y < -6.0 && world.sensed(sensor).count() == 0);
}

#[test]
fn bodies_slide_over_the_seams_without_a_bump() {
    let sled = voxels(&solid([-2, -2, -2], [1, 1, 1]), 0.25);
    for slider in [ball(), block(), BodyBuilder::dynamic(sled)] {
        let mut world = wakeful();
        add(&mut world, BodyBuilder::fixed(voxels(&ragged(), 0.25)).friction(0.0));
        let slider = slider.position([-6.0, 0.5, -0.6, 0.0]).velocity([4.0, 0.0, 0.4, 0.0]);
        let body = add(&mut world, slider.friction(0.0));
        watch(&mut world, 3.0, |world| {
            let (position, velocity) = (world[body].position(), world[body].velocity());
            assert!((position.y - 0.5).abs() < 2e-3, "at {position}");
            assert!((velocity.x - 4.0).abs() < 0.04, "{velocity} at {position}");
        });
    }
}

#[test]
fn a_piece_from_far_out_tumbles_onto_voxels_and_sleeps() {
    let far = 10_000_000;
    let mut table = solid([far, 3, 0], [far + 7, 3, 5]);
    for (x, z) in [(0, 0), (7, 0), (0, 5), (7, 5)] {
        table.fill(Bounds::new([far + x, 0, z], [far + x, 2, z]), Some(1)).unwrap();
    }
    let table = voxels(&table, 0.1).with_origin([f64::from(far + 4), 0.0, 3.0]).unwrap();
    let mut world = World::new();
    add(&mut world, BodyBuilder::fixed(voxels(&ragged(), 0.25)));
    let pose = Pose::new(Vec4::Y * 0.5, Rotor::exp(Bivector::from([0.2, 0.5, 0.0, 0.1, 0.0, 0.0])));
    let table = add(&mut world, BodyBuilder::dynamic(table).pose(pose));
    run(&mut world, 4.0);
    assert!(world.is_asleep() && world[table].position().y.abs() < 2e-3);
}

#[test]
fn a_fast_ball_passes_water_and_stops_at_a_thin_wall_out_of_view() {
    let mut grid = solid([90, -9, -9], [90, 9, 9]);
    grid.set_view(Some(Bounds::new([0; 3], [9; 3])));
    let mut world = space();
    let shape = Voxels::filtered(&grid, 0.1, |voxel| voxel != 0).unwrap();
    let wall = add(&mut world, BodyBuilder::fixed(shape));
    grid.fill(Bounds::new([30, -9, -9], [89, 9, 9]), Some(0)).unwrap();
    world.update_voxels(wall, &grid).unwrap();
    let ball = add(&mut world, ball().velocity(Vec4::X * 200.0));
    run(&mut world, 0.5);
    assert!((world[ball].position().x - 8.5).abs() < 0.01, "at {}", world[ball].position());
}

#[test]
fn a_kinematic_grid_lifts_carries_and_drops_what_stands_on_it() {
    let (mut grid, mut world) = (ragged(), World::new());
    let velocity = Vec4::new(0.5, 0.25, 0.0, 0.0);
    let lift = add(&mut world, BodyBuilder::kinematic(voxels(&grid, 0.25)).velocity(velocity));
    let [kept, dropped] =
        [-4.0, 4.0].map(|x| add(&mut world, block().position([x, 0.5, 0.0, 0.0])));
    run(&mut world, 2.0);
    for body in [kept, dropped] {
        assert!(world[body].velocity().distance(velocity) < 0.01, "{}", world[body].velocity());
        assert!((world[body].position().y - 1.0).abs() < 2e-3);
    }
    grid.fill(Bounds::new([8, -2, -8], [24, -1, 8]), None).unwrap();
    world.update_voxels(lift, &grid).unwrap();
    run(&mut world, 2.0);
    assert!(world[lift].position().distance(velocity * 4.0) < 1e-4);
    assert!((world[kept].position().y - 1.5).abs() < 2e-3 && world[dropped].position().y < -10.0);
}

#[test]
fn a_spinning_kinematic_grid_takes_a_block_round() {
    let mut world = World::new();
    let spin = Bivector::from(Plane::XZ) * 0.5;
    add(&mut world, BodyBuilder::kinematic(voxels(&ragged(), 0.25)).spin(spin));
    let body = add(&mut world, block().position([2.0, 0.5, 0.0, 0.0]));
    run(&mut world, 3.0);
    let position = world[body].position();
    assert!(world[body].velocity().distance(spin.velocity_at(position)) < 0.02);
    assert!(
        (position.y - 0.5).abs() < 2e-3 && (position.x.hypot(position.z) - 2.0).abs() < 0.05,
        "{position}"
    );
}
