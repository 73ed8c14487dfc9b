use crate::*;
use physics4::{ContactEvent, Layers};

fn events(world: &mut World, seconds: f32) -> Vec<ContactEvent> {
    let mut events = Vec::new();
    watch(world, seconds, |world| events.extend(world.events()));
    events
}

#[test]
fn a_landing_starts_once_lasts_through_sleep_and_stops_on_removal() {
    let mut world = World::new();
    let floor = add(&mut world, floor());
    let body = add(&mut world, block().position([1.0, 1.5, 0.0, 2.0]).mass(2.0).user_data(7));
    let seen = events(&mut world, 3.0);
    let [ContactEvent::Started(pair)] = seen[..] else { panic!("{seen:?}") };
    assert_eq!((pair.a, pair.b, pair.normal, world[pair.b].user_data()), (floor, body, Vec4::Y, 7));
    assert!(pair.impulse > 0.0 && pair.point.distance(Vec4::new(1.0, 0.0, 0.0, 2.0)) < 0.5);

    assert!(world.is_asleep());
    let [resting] = world.contacts(body).collect::<Vec<_>>()[..] else { panic!() };
    assert_eq!((resting.a, resting.b, resting.normal), (body, floor, -Vec4::Y));
    assert_within(resting.impulse, 2.0 * G * STEP, 0.01);

    world.remove(body);
    assert_eq!(events(&mut world, 1.0), [ContactEvent::Stopped { a: floor, b: body }]);
}

#[test]
fn a_bounce_within_one_step_starts_with_its_whole_impulse_and_stops() {
    let mut world = space();
    add(&mut world, floor());
    add(
        &mut world,
        ball().position(Vec4::Y * 2.0).velocity(Vec4::Y * -50.0).restitution(1.0).mass(1.0),
    );
    let seen = events(&mut world, 0.5);
    let [ContactEvent::Started(pair), ContactEvent::Stopped { .. }] = seen[..] else {
        panic!("{seen:?}")
    };
    assert_within(pair.impulse, 100.0, 1e-4);
}

#[test]
fn passing_close_by_is_no_event() {
    let mut world = space();
    add(&mut world, floor());
    add(&mut world, ball().position(Vec4::Y * 0.51).velocity(Vec4::X));
    assert_eq!(events(&mut world, 0.5), []);
}

#[test]
fn a_sensor_reports_slow_and_fast_bodies_and_blocks_none() {
    for (speed, seconds) in [(2.0, 3.0), (300.0, 0.1)] {
        for body in
            [BodyBuilder::dynamic(hypersphere(0.05)), BodyBuilder::kinematic(hypercube([0.1; 4]))]
        {
            let mut world = space();
            let body = add(&mut world, body.position(Vec4::W * -2.0).velocity(Vec4::W * speed));
            let sensor =
                add(&mut world, BodyBuilder::fixed(hypercube([1.0, 1.0, 1.0, 0.02])).sensor());
            assert_eq!(
                events(&mut world, seconds),
                [ContactEvent::Entered { sensor, body }, ContactEvent::Left { sensor, body }]
            );
            assert_eq!(world[body].velocity(), Vec4::W * speed);
        }
    }
}

#[test]
fn a_sensor_behind_a_wall_feels_no_bullet() {
    let mut world = space();
    add(&mut world, floor());
    add(&mut world, BodyBuilder::fixed(hypersphere(0.5)).position(-Vec4::Y).sensor());
    add(&mut world, ball().position(Vec4::Y).velocity(Vec4::Y * -300.0));
    assert!(matches!(events(&mut world, 0.2)[..], [ContactEvent::Started(_)]));
}

#[test]
fn a_sensor_put_around_a_sleeping_body_finds_it() {
    let mut world = World::new();
    add(&mut world, floor());
    let body = add(&mut world, block().position(Vec4::Y * 0.5));
    run(&mut world, 1.0);
    let sensor = add(&mut world, BodyBuilder::fixed(hypersphere(5.0)).sensor());
    assert_eq!(events(&mut world, 1.0), [ContactEvent::Entered { sensor, body }]);
    assert!(
        world.is_asleep() && world.sensed(sensor).eq([body]) && world.sensed(body).eq([sensor])
    );
    world[sensor].set_position([4.5, 4.5, 4.5, 4.5]).unwrap();
    assert_eq!(events(&mut world, 1.0), [ContactEvent::Left { sensor, body }]);
}

#[test]
fn bodies_meet_only_if_each_is_on_a_layer_of_the_others_filter() {
    for (layers, lands) in [
        (Layers::new(0b10, 0b01), true),
        (Layers::new(0b01, 0b01), false),
        (Layers::new(0b10, 0b10), false),
    ] {
        let mut world = wakeful();
        add(&mut world, floor().layers(Layers::new(0b01, 0b10)));
        let ball = add(&mut world, ball().position(Vec4::Y).layers(layers));
        run(&mut world, 1.0);
        assert_eq!(world[ball].position().y > 0.0, lands);
    }
}
