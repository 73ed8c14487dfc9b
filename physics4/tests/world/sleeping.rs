use crate::*;

/// A sleeping stack of three, from the floor up, and a sleeping box apart from it.
fn sleepers() -> (World, [BodyHandle; 4], BodyHandle) {
    let mut world = World::new();
    let floor = add(&mut world, floor());
    let [a, b, c] = [0.5, 1.5, 2.5].map(|y| add(&mut world, block().position(Vec4::Y * y)));
    let apart = add(&mut world, block().position([0.0, 0.5, 0.0, 1.2]));
    run(&mut world, 1.5);
    assert!(world.is_asleep() && world.iter().all(|(_, body)| body.is_asleep()));
    (world, [floor, a, b, c], apart)
}

#[test]
fn a_push_wakes_its_island_and_no_other() {
    let (mut world, [_, bottom, _, top], apart) = sleepers();
    world[top].apply_impulse(Vec4::X * 0.1).unwrap();
    assert!(!world.is_asleep());
    run(&mut world, STEP);
    assert!(!world[bottom].is_asleep() && world[apart].is_asleep());
    run(&mut world, 3.0);
    assert!(world.is_asleep());
}

#[test]
fn a_stack_wakes_without_a_jolt() {
    let (mut world, [.., top], _) = sleepers();
    let before = world[top].position();
    world[top].wake_up();
    watch(&mut world, 0.3, |world| assert!(world[top].position().distance(before) < 1e-4));
}

#[test]
fn a_stack_falls_when_its_support_is_taken_away_in_any_manner() {
    let ways: [fn(&mut World, [BodyHandle; 4]); 5] = [
        |world, [floor, ..]| _ = world.remove(floor),
        |world, [_, bottom, ..]| _ = world.remove(bottom),
        |world, [floor, ..]| world[floor].set_position(-Vec4::Y).unwrap(),
        |world, [_, bottom, ..]| world[bottom].set_position([9.0, 0.5, 0.0, 0.0]).unwrap(),
        |world, [floor, ..]| world[floor].set_layers(physics4::Layers::NONE),
    ];
    for (way, take) in ways.into_iter().enumerate() {
        let (mut world, stack, _) = sleepers();
        take(&mut world, stack);
        assert!(!world.is_asleep());
        run(&mut world, 0.6);
        assert!(world[stack[3]].position().y < 1.6, "way {way}");
    }
}

#[test]
fn a_thrown_ball_and_a_moving_kinematic_body_wake_what_they_hit() {
    for striker in [ball().mass(5.0).gravity_scale(0.0), BodyBuilder::kinematic(hypersphere(0.5))] {
        let (mut world, [.., top], _) = sleepers();
        add(&mut world, striker.position([-3.0, 2.6, 0.0, 0.0]).velocity(Vec4::X * 8.0));
        run(&mut world, 1.0);
        assert!(world[top].position().x > 1.0);
    }
}

#[test]
fn a_lift_that_starts_wakes_its_load() {
    let mut world = World::new();
    let lift = add(&mut world, BodyBuilder::kinematic(hypercube([3.0, 1.0, 3.0, 3.0])));
    let load = add(&mut world, block().position(Vec4::Y));
    run(&mut world, 1.0);
    assert!(world.is_asleep());
    world[lift].set_velocity(-Vec4::Y).unwrap();
    run(&mut world, 1.0);
    assert!(world[load].position().y.abs() < 0.01);
}

#[test]
fn new_gravity_and_forbidding_sleep_wake_everything() {
    let (mut world, _, apart) = sleepers();
    world.set_gravity(Vec4::Y).unwrap();
    run(&mut world, 1.0);
    assert_within(world[apart].position().y, 1.0, 0.01);

    let (mut world, _, apart) = sleepers();
    world.set_sleeping(false);
    run(&mut world, 2.0);
    assert!(!world[apart].is_asleep());
}

#[test]
fn a_body_that_drifts_free_never_sleeps() {
    let mut world = World::new();
    let drifter = add(&mut world, ball().gravity_scale(0.0).velocity(Vec4::W * 0.001));
    run(&mut world, 10.0);
    assert_within(world[drifter].position().w, 0.01, 1e-3);
}
