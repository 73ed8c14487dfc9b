//! The sizes, places, speeds and mass ratios that the docs promise.

use crate::*;

#[test]
fn tumbling_bodies_of_every_promised_size_come_to_rest_on_the_floor() {
    let mut noise = Noise(16);
    for size in [0.01f32, 0.05, 1.0, 100.0] {
        for shape in [hypercube([size; 4]), hypersphere(0.5 * size)] {
            let mut world = World::new();
            add(&mut world, floor());
            let body =
                BodyBuilder::dynamic(shape).position(Vec4::Y * 2.0 * size).rotation(noise.rotor());
            let body = add(&mut world, body.restitution(0.3));
            run(&mut world, 2.0 + 5.0 * size.sqrt());
            assert!(world.is_asleep(), "size {size}: {:?}", world[body]);
            assert_within(world[body].position().y, 0.5 * size, 0.02);
        }
    }
}

#[test]
fn stacks_of_small_and_of_large_boxes_stand() {
    for (size, count) in [(0.01, 2), (0.05, 4), (0.2, 10), (100.0, 20)] {
        let (mut world, mut noise) = (floored(), Noise(17));
        let mut place = |level: u32| Vec4 { y: level as f32 + 0.5, ..noise.vector() * 0.02 } * size;
        let body = BodyBuilder::dynamic(hypercube([size; 4]));
        let top = (0..count)
            .map(|level| add(&mut world, body.clone().position(place(level))))
            .last()
            .unwrap();
        let start = world[top].position();
        run(&mut world, 10.0);
        let moved = world[top].position().distance(start);
        assert!(moved < 0.05 * size, "the top box of size {size} moved {moved}");
    }
}

#[test]
fn a_stack_stands_and_sleeps_a_kilometer_from_the_origin() {
    let (mut world, mut noise, far) = (World::new(), Noise(18), Vec4::splat(1000.0));
    add(&mut world, floor().position(far));
    let mut place = |level: u32| far + Vec4 { y: level as f32 + 0.5, ..noise.vector() * 0.02 };
    let top = (0..10).map(|level| add(&mut world, block().position(place(level)))).last().unwrap();
    let start = world[top].position();
    run(&mut world, 5.0);
    assert!(
        world.is_asleep() && world[top].position().distance(start) < 0.02,
        "{}",
        world[top].position() - start
    );
}

#[test]
fn a_box_bears_one_a_hundred_times_as_heavy_and_with_more_substeps_a_thousand() {
    for (mass, substeps) in [(100.0, 4), (1000.0, 32)] {
        let mut world = floored();
        world.set_substeps(substeps).unwrap();
        add(&mut world, block().position(Vec4::Y * 0.5));
        let start = Vec4::new(0.1, 1.5, 0.0, 0.1);
        let heavy = add(&mut world, block().position(start).mass(mass));
        run(&mut world, 10.0);
        let (moved, speed) =
            (world[heavy].position().distance(start), world[heavy].velocity().length());
        assert!(moved < 0.03 && speed < 0.01, "{mass} kg moved {moved}, at {speed}");
    }
}

#[test]
fn a_ball_at_the_top_speed_stays_between_two_thin_walls() {
    let mut world = space();
    for side in [-1.0, 1.0] {
        add(
            &mut world,
            BodyBuilder::fixed(hypercube([9.0, 9.0, 9.0, 0.02])).position(Vec4::W * side),
        );
    }
    let ball = add(
        &mut world,
        BodyBuilder::dynamic(hypersphere(0.05)).velocity(Vec4::W * 1e4).restitution(1.0),
    );
    watch(&mut world, 1.0, |world| {
        assert!(world[ball].position().length() < 0.99, "{}", world[ball].position())
    });
}
