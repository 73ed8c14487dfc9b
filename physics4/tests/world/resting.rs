//! Shapes of every kind rest, roll and part as their surfaces say they should.

use super::*;
use core::f32::consts::FRAC_PI_2;
use physics4::Body;
use sdf4::*;

/// The solver's springs let a resting body sink by less than this.
const SAG: f32 = 3e-3;

fn built(shape: impl IntoShape) -> Shape {
    shape.build().unwrap()
}

fn moved(shape: Shape, offset: [f32; 4]) -> Shape {
    built(shape.translated(offset).unwrap())
}

/// A unit hypercube with a hole through each cell.
fn hollowed_box() -> Shape {
    built(hypercube([1.0; 4]).subtract(hypersphere(0.62)))
}

/// A half-space, a box and a CSG shape, each with its top at y = 0.
fn grounds() -> [Shape; 3] {
    let plane = HalfSpace::new(Vec4::Y).unwrap();
    let slab = moved(hypercube([40.0, 1.0, 40.0, 40.0]), [0.0, -0.5, 0.0, 0.0]);
    [plane.into(), slab, built(plane.subtract(moved(hypersphere(1.0), [-30.0, 0.0, 0.0, 0.0])))]
}

/// One of each kind but the half-space, about 1 across.
fn primitives() -> Result<Vec<Shape>, ShapeError> {
    Ok(vec![
        Cube::new([1.0, 0.8, 0.6])?.into(),
        Sphere::new(0.5)?.into(),
        Cylinder::new(0.4, 1.0)?.into(),
        Torus::new(0.5, 0.15)?.into(),
        hypercube([1.0, 0.8, 0.6, 0.7]),
        hypersphere(0.5),
        Capsule::new(0.3, 0.6)?.into(),
        Spherinder::new(0.4, 1.0)?.into(),
        Cubinder::new(0.4, [1.0, 0.7])?.into(),
        Duocylinder::new([0.5, 0.4])?.into(),
        Hypercone::new(0.5, 1.0)?.into(),
        Spheritorus::new(0.5, 0.15)?.into(),
        Torisphere::new(0.5, 0.15)?.into(),
        Tiger::new([0.5, 0.4], 0.15)?.into(),
        Ditorus::new([0.5, 0.2], 0.1)?.into(),
    ])
}

fn is_convex(shape: &Shape) -> bool {
    shape.structure().polytope().is_some()
        || shape.structure().primitive().is_some_and(Primitive::is_convex)
}

fn turn(plane: Plane, angle: f32) -> Rotor {
    Rotor::from_plane_angle(plane, angle)
}

/// A random rotation that `shape` accepts.
fn tumbled(shape: &Shape, noise: &mut Noise) -> Rotor {
    let [left, right] = noise.rotor().to_quaternions();
    Rotor::from_quaternions(left, if shape.ignores_w() { left } else { right }).unwrap()
}

/// How far the shape reaches below its origin.
fn depth(shape: &Shape, rotation: Rotor) -> f32 {
    let down = rotation.inverse() * -Vec4::Y;
    shape.reach(if shape.ignores_w() { down.with_w(0.0) } else { down }, 0.0)
}

/// A body with its lowest point at `height`.
fn hanging(shape: &Shape, rotation: Rotor, height: f32) -> BodyBuilder {
    let position = Vec4::Y * (depth(shape, rotation) + height);
    BodyBuilder::dynamic(shape.clone()).pose(Pose::new(position, rotation))
}

fn on(ground: &Shape, body: BodyBuilder) -> (World, BodyHandle) {
    let mut world = wakeful();
    add(&mut world, BodyBuilder::fixed(ground.clone()));
    let handle = add(&mut world, body);
    (world, handle)
}

fn body(world: &World, handle: BodyHandle) -> &Body {
    world.get(handle).unwrap()
}

/// The farthest that a point of the body, up to 1 from its origin, strays within `seconds`.
fn unrest(world: &mut World, handle: BodyHandle, seconds: f32) -> f32 {
    let (start, mut most) = (body(world, handle).pose(), 0.0_f32);
    watch(world, seconds, |world| {
        let pose = body(world, handle).pose();
        for axis in Vec4::AXES {
            let strayed = pose.transform_point(axis).distance(start.transform_point(axis));
            assert!(strayed.is_finite());
            most = most.max(strayed);
        }
    });
    most
}

/// Drops `shape` on each ground, and checks that it ends still, on the cell with one of `normals`.
fn assert_lands_on_a_cell(name: &str, shape: &Shape, normals: &[Vec4]) {
    let mut noise = Noise(1);
    for (index, ground) in grounds().iter().enumerate() {
        let (mut world, die) = on(ground, hanging(shape, noise.rotor(), 1.0));
        // One of a hundred cells or more is nearly a ball, and rolls on for longer.
        run(&mut world, if normals.len() < 100 { 8.0 } else { 15.0 });
        let (strayed, pose) = (unrest(&mut world, die, 1.0), body(&world, die).pose());
        let tilts = normals.iter().map(|&normal| (pose.rotation * normal).distance(-Vec4::Y));
        let tilt = tilts.fold(f32::MAX, f32::min);
        let gap = pose.position.y - depth(shape, pose.rotation);
        assert!(
            strayed < 2e-4 && tilt < 2e-3 && gap.abs() < SAG,
            "{name} on ground {index}: strayed {strayed}, tilt {tilt}, gap {gap}"
        );
    }
}

#[test]
fn each_regular_polytope_comes_to_rest_on_a_cell() {
    for (kind, edge) in Regular::ALL.into_iter().zip([1.0, 0.7, 1.0, 0.7, 0.2, 0.4]) {
        let polytope = Polytope::regular(kind, edge).unwrap();
        let normals: Vec<_> = polytope.cells().iter().map(|cell| cell.normal).collect();
        assert_lands_on_a_cell(&format!("{kind:?}"), &polytope.into(), &normals);
    }
}

#[test]
fn a_hollowed_box_comes_to_rest_on_a_cell() {
    let normals = Vec4::AXES.map(|axis| [axis, -axis]);
    assert_lands_on_a_cell("the box", &hollowed_box(), normals.as_flattened());
}

#[test]
fn csg_shapes_stack_as_still_as_boxes() {
    let rounded = built(hypercube([0.8; 4]).rounded(0.1).unwrap());
    for shape in [hypercube([1.0; 4]), hollowed_box(), rounded] {
        for (index, ground) in grounds().iter().enumerate() {
            let (mut world, _) = on(ground, hanging(&shape, Rotor::IDENTITY, 0.0));
            add(&mut world, hanging(&shape, Rotor::IDENTITY, 1.0));
            let top = add(&mut world, hanging(&shape, turn(Plane::XW, 0.3), 2.0));
            run(&mut world, 2.0);
            let strayed = unrest(&mut world, top, 3.0);
            let off = body(&world, top).position().distance(Vec4::Y * 2.5);
            assert!(strayed < 2e-4 && off < 0.01, "{shape:?} on {index}: {strayed}, {off}");
        }
    }
}

#[test]
fn every_primitive_lands_without_sinking_or_gaining_energy() {
    let mut noise = Noise(2);
    for shape in primitives().unwrap() {
        for (index, ground) in grounds().iter().enumerate() {
            let (mut world, handle) = on(ground, hanging(&shape, tumbled(&shape, &mut noise), 0.5));
            // As the height that it would lift the body to.
            let energy =
                |body: &Body| body.center_of_mass().y + body.kinetic_energy() / (body.mass() * G);
            let (mut least, mut gap) = (energy(body(&world, handle)), 0.0);
            watch(&mut world, 4.0, |world| {
                let body = body(world, handle);
                gap = body.position().y - depth(&shape, body.rotation());
                least = least.min(energy(body));
                let gain = energy(body) - least;
                // The side of a ring that slaps down after the first moves some 5 cm in a step.
                assert!(gap > -0.015 && gain < 0.015, "{shape:?} on {index}: {gap}, {gain}");
            });
            assert!(gap.abs() < SAG, "{shape:?} on {index} ends at {gap}");
        }
    }
}

#[test]
fn round_shapes_stand_still_on_their_ends() -> Result<(), ShapeError> {
    let w_up = turn(Plane::YW, -FRAC_PI_2);
    let standing: [(Shape, Rotor); 6] = [
        (Cylinder::new(0.4, 1.0)?.into(), Rotor::IDENTITY),
        (Torus::new(0.5, 0.15)?.into(), Rotor::IDENTITY),
        (Spherinder::new(0.4, 1.0)?.into(), w_up),
        (Cubinder::new(0.4, [1.0, 0.7])?.into(), w_up),
        (Hypercone::new(0.5, 1.0)?.into(), w_up),
        (Torisphere::new(0.5, 0.15)?.into(), w_up),
    ];
    for (shape, rotation) in standing {
        for (index, ground) in grounds().iter().enumerate() {
            let rotation = turn(Plane::XY, 0.02) * rotation;
            let (mut world, handle) = on(ground, hanging(&shape, rotation, 0.02));
            run(&mut world, 2.0);
            let strayed = unrest(&mut world, handle, 2.0);
            let off = body(&world, handle).position().reject_from_normalized(Vec4::Y).length();
            assert!(strayed < 2e-4 && off < 0.03, "{shape:?} on {index}: {strayed}, {off}");
        }
    }
    Ok(())
}

#[test]
fn round_shapes_roll_straight_and_keep_their_speed() -> Result<(), ShapeError> {
    let lying = turn(Plane::YZ, FRAC_PI_2);
    let rolling: [(Shape, Rotor); 11] = [
        (Sphere::new(0.5)?.into(), Rotor::IDENTITY),
        (hypersphere(0.5), Rotor::IDENTITY),
        (Cylinder::new(0.4, 1.0)?.into(), lying),
        (Capsule::new(0.3, 0.6)?.into(), lying),
        (Spherinder::new(0.4, 1.0)?.into(), Rotor::IDENTITY),
        (Cubinder::new(0.4, [1.0, 0.7])?.into(), Rotor::IDENTITY),
        (Duocylinder::new([0.5, 0.4])?.into(), Rotor::IDENTITY),
        (Torus::new(0.3, 0.15)?.into(), lying),
        (Tiger::new([0.5, 0.4], 0.15)?.into(), Rotor::IDENTITY),
        (Ditorus::new([0.5, 0.2], 0.1)?.into(), Rotor::IDENTITY),
        (built(hypersphere(0.5).shell(0.1)?), Rotor::IDENTITY),
    ];
    for (shape, rotation) in rolling {
        for (index, ground) in grounds().iter().enumerate() {
            let (speed, radius) = (2.0, depth(&shape, rotation));
            let spin = Bivector::from(Plane::XY) * (-speed / radius);
            let wheel = hanging(&shape, rotation, 0.0).velocity(Vec4::X * speed).spin(spin);
            let (mut world, handle) = on(ground, wheel);
            run(&mut world, 2.0);
            let end = body(&world, handle).position();
            let off = end.distance(Vec4::new(2.0 * speed, radius, 0.0, 0.0));
            assert!(off < 0.04 && (end.y - radius).abs() < SAG, "{shape:?} on {index}: {end}");
        }
    }
    Ok(())
}

#[test]
fn a_ball_stays_in_a_thin_bowl() {
    let bowl = hypersphere(1.0).shell(0.01).unwrap().intersect(HalfSpace::new(Vec4::Y).unwrap());
    let (bowl, mut noise) = (built(bowl), Noise(3));
    for height in [-0.3, 0.0, 1.0, 5.0, 20.0] {
        // From high up, only one that strikes near the bottom is too slow to run out over the rim.
        let aside = noise.vector().reject_from_normalized(Vec4::Y).normalize()
            * if height > 0.0 { 0.05 } else { 0.8 };
        let marble = BodyBuilder::dynamic(hypersphere(0.1)).rolling_resistance(0.05);
        let (mut world, handle) = on(&bowl, marble.position(aside + Vec4::Y * height));
        watch(&mut world, 12.0, |world| {
            let center = body(world, handle).position();
            assert!(center.y > 0.0 || center.length() < 0.9, "from {height} it got to {center}");
        });
        let center = body(&world, handle).position();
        assert!((center.length() - 0.89).abs() < SAG && center.y < -0.87, "{height}: {center}");
    }
}

#[test]
fn a_slow_ball_tips_into_a_cup_as_soon_as_its_center_passes_the_rim() {
    let green = built(HalfSpace::new(Vec4::Y).unwrap().subtract(hypersphere(0.3)));
    let (radius, speed) = (0.1, 0.05);
    for way in [Vec4::X, Vec4::W, Vec4::new(0.48, 0.0, -0.6, 0.64)] {
        let marble = BodyBuilder::dynamic(hypersphere(radius))
            .position(Vec4::Y * radius - way * 0.35)
            .velocity(way * speed)
            .spin(Vec4::Y.wedge(way) * (speed / radius));
        let (mut world, handle) = on(&green, marble);
        watch(&mut world, 1.5, |world| {
            let center = body(world, handle).position();
            // It pivots on the rim, so its center follows a circle about that.
            let past = (center.dot(way) + 0.3).max(0.0);
            if past < 0.5 * radius && center.y > 0.0 {
                assert!((past.hypot(center.y) - radius).abs() < 1.5e-3, "{center}");
            }
        });
        assert!(body(&world, handle).position().y < 0.0);
    }
}

#[test]
fn an_overhanging_box_is_still_until_its_center_passes_the_edge() {
    let table = moved(hypercube([2.0; 4]), [-1.0, -1.0, 0.0, 0.0]);
    let pitted = built(table.clone().subtract(moved(hypersphere(0.3), [-2.0, 0.0, 0.0, 0.0])));
    for (index, ground) in [table, pitted].iter().enumerate() {
        for shape in [hypercube([1.0; 4]), hollowed_box()] {
            for (x, angle) in [(-0.3, 0.0), (-0.03, 0.0), (-0.1, 0.4), (0.03, 0.0)] {
                let die = hanging(&shape, turn(Plane::XW, angle), 0.0).position([x, 0.5, 0.0, 0.0]);
                let (mut world, handle) = on(ground, die);
                run(&mut world, 1.0);
                let strayed = unrest(&mut world, handle, 2.0);
                let right = if x < 0.0 { strayed < 2e-4 } else { strayed > 1.0 };
                assert!(right, "{shape:?} at {x} on {index} strayed {strayed}");
            }
        }
    }
}

#[test]
fn any_two_shapes_at_one_pose_are_pushed_apart_gently() {
    let mut shapes = primitives().unwrap();
    shapes.extend([Polytope::regular(Regular::Cell24, 0.6).unwrap().into(), hollowed_box()]);
    let mut faults = Vec::new();
    for (index, first) in shapes.iter().enumerate() {
        for second in shapes[index..].iter().chain(&grounds()[..1]) {
            let mut world = space();
            let endless = second.extent() == Extent::Endless;
            let a = add(&mut world, BodyBuilder::dynamic(first.clone()));
            let b = add(
                &mut world,
                if endless { floor() } else { BodyBuilder::dynamic(second.clone()) },
            );
            let offset =
                |world: &World| body(world, b).center_of_mass() - body(world, a).center_of_mass();
            let (mut last, mut fastest) = (offset(&world), 0.0_f32);
            watch(&mut world, 1.5, |world| {
                assert!(body(world, a).pose().is_finite() && body(world, b).pose().is_finite());
                fastest = fastest.max(offset(world).distance(last) / STEP);
                last = offset(world);
            });
            let placed = [(first, a), (second, b)]
                .map(|(shape, handle)| (shape, body(&world, handle).pose()));
            let outside = |point: Vec4| {
                let [a, b] =
                    placed.map(|(shape, pose)| shape.distance(pose.inverse_transform_point(point)));
                a.max(b)
            };
            let mut noise = Noise(4);
            let around = (0..4000).map(|_| placed[0].1.position + noise.vector() * 0.7);
            let shared = -around.map(outside).fold(0.0, f32::min);
            // One that only just fails to fit a hollow of the other stays wedged there.
            let most = if is_convex(first) && is_convex(second) { SAG } else { 0.05 };
            if !(fastest <= 3.0 && shared < most) {
                faults.push(format!("{first:?} and {second:?}: {fastest} m/s, {shared} deep"));
            }
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}
