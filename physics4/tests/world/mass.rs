use crate::*;
use physics4::moments;
use sdf4::{
    Aabb, Bivector, Csg, Extent, IntoShape, Mat4, Moments, Plane, Polytope, Pose, Regular, Sdf,
    Sphere, Tiger,
};
use std::f32::consts::PI;

/// A shape that gives away nothing but its field and its extent.
struct Opaque<S>(S);

impl<S: Sdf> Sdf for Opaque<S> {
    fn distance(&self, point: Vec4) -> f32 {
        self.0.distance(point)
    }

    fn extent(&self) -> Extent {
        self.0.extent()
    }
}

#[track_caller]
fn assert_close(got: Moments, wanted: Moments, share: f32) {
    let spread = wanted.covariance.diagonal().max_element();
    assert_within(got.volume, wanted.volume, share);
    assert!(got.centroid.distance(wanted.centroid) < share * spread.sqrt(), "{got:?}");
    let errors = (got.covariance - wanted.covariance).abs().columns;
    assert!(
        errors.iter().all(|column| column.max_element() < share * spread),
        "{got:?} is not {wanted:?}"
    );
}

#[test]
fn integration_agrees_with_the_closed_forms() {
    let pose = Pose::new([3.0, -1.0, 0.5, 2.0], Noise(11).rotor());
    let shapes: [Shape; 6] = [
        hypersphere(0.002),
        Sphere::new(700.0).unwrap().into(),
        Hypercube::new([1.0, 2.0, 3.0, 4.0]).unwrap().posed(pose).unwrap().build().unwrap(),
        sdf4::Hypercone::new(1.0, 2.0).unwrap().into(),
        Tiger::new([1.0, 0.8], 0.3).unwrap().into(),
        Polytope::regular(Regular::Cell16, 1.0).unwrap().into(),
    ];
    for shape in shapes {
        assert_close(moments(&Opaque(shape.clone())).unwrap(), moments(&shape).unwrap(), 0.01);
    }
}

#[test]
fn a_thin_shell_weighs_what_its_two_spheres_differ_by() {
    let shell = Hypersphere::new(1.0).unwrap().subtract(Hypersphere::new(0.98).unwrap());
    let (fourth, sixth) = (1.0 - 0.98f32.powi(4), 1.0 - 0.98f32.powi(6));
    let covariance = Mat4::from_diagonal(Vec4::splat(sixth / fourth / 6.0));
    assert_close(
        moments(&shell).unwrap(),
        Moments { volume: PI * PI / 2.0 * fourth, centroid: Vec4::ZERO, covariance },
        0.01,
    );
}

#[test]
fn the_moment_in_a_plane_is_the_sum_over_its_two_axes() {
    let (size, rotation) = ([1.0, 2.0, 3.0, 4.0], Noise(12).rotor());
    let turned = Hypercube::new(size)
        .unwrap()
        .posed(Pose::from_rotation(rotation))
        .unwrap()
        .build()
        .unwrap();
    let mut world = space();
    for body in
        [BodyBuilder::dynamic(hypercube(size)).rotation(rotation), BodyBuilder::dynamic(turned)]
    {
        let body = add(&mut world, body.density(0.5));
        assert_within(world[body].mass(), 12.0, 1e-6);
        for plane in Plane::ALL {
            let ([i, j], spin) = (plane.axes(), rotation * Bivector::from(plane));
            world[body].set_spin(spin).unwrap();
            assert!(
                (world[body].angular_momentum() - spin * (size[i] * size[i] + size[j] * size[j]))
                    .length()
                    < 1e-3
            );
        }
    }
}

#[test]
fn a_body_turns_about_its_center_of_mass_and_is_posed_by_its_origin() {
    let offset = Hypersphere::new(0.5)
        .unwrap()
        .posed(Pose::from_position(Vec4::X))
        .unwrap()
        .build()
        .unwrap();
    let mut world = space();
    let body = add(&mut world, BodyBuilder::dynamic(offset).spin(Bivector::from(Plane::XW) * PI));
    run(&mut world, 1.0);
    assert_eq!(world[body].center_of_mass(), Vec4::X);
    assert!(world[body].position().distance(Vec4::X * 2.0) < 1e-4);
}

#[test]
fn a_loaded_ball_rights_itself() {
    let loaded = Moments { centroid: Vec4::W * 0.2, ..moments(&hypersphere(0.5)).unwrap() };
    let mut world = floored();
    let body = add(&mut world, ball().position(Vec4::Y * 0.5).moments(loaded).angular_damping(3.0));
    run(&mut world, 10.0);
    assert_within(world[body].center_of_mass().y, 0.3, 0.01);
}

#[test]
fn a_world_can_hold_the_users_own_shape_type() {
    struct Pebble;
    impl Sdf for Pebble {
        fn distance(&self, point: Vec4) -> f32 {
            point.length() - 0.5
        }
        fn extent(&self) -> Extent {
            Extent::Bounded(Aabb::from_center(Vec4::ZERO, Vec4::splat(0.5)))
        }
    }
    let mut world = World::<Box<dyn Sdf>>::default();
    world.insert(BodyBuilder::fixed(Box::new(|point: Vec4| point.y) as Box<dyn Sdf>)).unwrap();
    let pebble = world
        .insert(BodyBuilder::dynamic(Box::new(Pebble) as Box<dyn Sdf>).position(Vec4::Y))
        .unwrap();
    (0..90).for_each(|_| world.step(STEP).unwrap());
    assert_within(world[pebble].mass(), PI * PI / 32.0, 0.01);
    assert_within(world[pebble].position().y, 0.5, 0.01);
}
