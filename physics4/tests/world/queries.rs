use crate::*;
use physics4::{Layers, QueryFilter, contact};
use sdf4::{Cast, Cube, March, Polytope, Pose, Ray, Regular, Sdf};

/// A floor, and bodies of every kind of extent in flight above it. One has just been moved by hand.
fn crowd(noise: &mut Noise) -> World {
    let mut world = floored();
    let shapes = [
        hypersphere(0.7),
        hypercube([0.5, 1.0, 1.5, 2.0]),
        Polytope::regular(Regular::Cell5, 2.0).unwrap().into(),
        Cube::new([0.6; 3]).unwrap().into(),
    ];
    let mut handles = Vec::new();
    for (index, shape) in shapes.iter().cycle().take(60).enumerate() {
        let body = if index % 3 == 0 {
            BodyBuilder::fixed(shape.clone())
        } else {
            BodyBuilder::dynamic(shape.clone()).velocity(noise.vector() * 9.0)
        };
        let body = if index % 4 == 3 { body } else { body.rotation(noise.rotor()) };
        handles.push(add(&mut world, body.position(place(noise))));
    }
    run(&mut world, 0.2);
    world.remove(handles[5]);
    world[handles[1]].set_position(place(noise)).unwrap();
    world
}

fn place(noise: &mut Noise) -> Vec4 {
    noise.vector() * Vec4::new(4.0, 3.0, 4.0, 1.5) + Vec4::Y * 3.0
}

fn gap(world: &World, handle: BodyHandle, center: Vec4, radius: f32) -> f32 {
    contact(
        world.shape(handle).unwrap(),
        world[handle].pose(),
        &hypersphere(radius),
        Pose::from_position(center),
    )
    .unwrap()
    .distance
}

#[test]
fn queries_agree_with_asking_every_body() {
    let mut noise = Noise(13);
    let world = crowd(&mut noise);
    let handles = || world.iter().map(|(handle, _)| handle);
    let (filter, march) = (QueryFilter::default(), March::default());
    let (mut hits, mut insides) = (0, 0);
    for _ in 0..300 {
        let (point, direction) = (place(&mut noise), noise.vector());
        let inside = |&handle: &BodyHandle| {
            world
                .shape(handle)
                .unwrap()
                .contains(world[handle].pose().inverse_transform_point(point))
        };
        assert_eq!(world.bodies_at(point, filter), handles().filter(inside).collect::<Vec<_>>());
        let near: Vec<_> =
            handles().filter(|&handle| gap(&world, handle, point, 0.4) <= 0.0).collect();
        assert_eq!(world.bodies_within(point, 0.4, filter), near);

        let ray = Ray::new(point, direction).unwrap();
        let distances = handles().filter_map(|handle| {
            let pose = world[handle].pose().inverse();
            let local =
                Ray::new(pose.transform_point(point), pose.transform_vector(direction)).unwrap();
            world.shape(handle).unwrap().cast(local, march).hit().map(|hit| hit.distance)
        });
        match (world.cast(ray, march, filter), distances.reduce(f32::min)) {
            (Cast::Inside(handle), _) => insides += usize::from(inside(&handle)),
            (Cast::Hit(hit), Some(distance)) => {
                assert!((hit.distance - distance).abs() < 1e-3 && hit.normal.dot(direction) < 0.0)
            }
            (cast, distance) => assert_eq!((cast, distance), (Cast::Miss, None)),
        }
        if let Cast::Hit(hit) = world.cast_ball(ray, 0.4, march, filter).unwrap() {
            hits += 1;
            assert!(gap(&world, hit.object, hit.point, 0.4).abs() < 2e-3);
            assert!((0..20).all(|part| {
                world
                    .bodies_within(ray.at(hit.distance * part as f32 / 20.0), 0.398, filter)
                    .is_empty()
            }));
        }
    }
    assert!(hits > 50 && insides > 3, "{hits} hits, {insides} starts inside");
}

#[test]
fn touching_pairs_are_those_whose_distance_is_zero_or_less() {
    let world = crowd(&mut Noise(14));
    let handles = || world.iter().map(|(handle, _)| handle);
    let touch = |&(a, b): &(BodyHandle, BodyHandle)| {
        a < b
            && contact(
                world.shape(a).unwrap(),
                world[a].pose(),
                world.shape(b).unwrap(),
                world[b].pose(),
            )
            .is_some_and(|contact| contact.distance <= 0.0)
    };
    let expected: Vec<_> =
        handles().flat_map(|a| handles().map(move |b| (a, b))).filter(touch).collect();
    assert!(expected.len() > 3);
    assert_eq!(
        world
            .touching_pairs(QueryFilter::default())
            .iter()
            .map(|&(a, b, _)| (a, b))
            .collect::<Vec<_>>(),
        expected
    );
}

#[test]
fn a_filter_passes_over_sensors_other_layers_and_the_asker() {
    let mut world = space();
    let asker = add(&mut world, ball());
    let sensor = add(&mut world, ball().position(Vec4::W * 2.0).sensor());
    let glass = add(&mut world, ball().position(Vec4::W * 4.0).layers(Layers::new(0b10, !0)));
    let wall = add(&mut world, ball().position(Vec4::W * 6.0));
    let cast =
        |filter| world.cast(Ray::new(Vec4::ZERO, Vec4::W).unwrap(), March::default(), filter);
    assert_eq!(cast(QueryFilter::default()), Cast::Inside(asker));
    let filter = QueryFilter { exclude: Some(asker), ..QueryFilter::default() };
    assert_eq!(cast(filter).hit().unwrap().object, glass);
    assert_eq!(cast(QueryFilter { sensors: true, ..filter }).hit().unwrap().object, sensor);
    assert_eq!(
        cast(QueryFilter { layers: Layers::new(!0, 0b01), ..filter }).hit().unwrap().object,
        wall
    );
}
