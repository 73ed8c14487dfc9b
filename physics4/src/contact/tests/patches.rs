//! Resting shapes get the corners of their patch, and rolling ones nothing that would stop them.

use super::*;
use crate::manifold;
use core::f32::consts::FRAC_PI_2;

/// Checks the contacts of `shape` when it lies a millimeter deep in each kind of floor.
fn on_every_floor(shape: &dyn Sdf, rotation: Rotor, check: impl Fn(&[Contact])) {
    let down = rotation.inverse() * -Vec4::Y;
    let height = shape.reach(if shape.ignores_w() { down.with_w(0.0) } else { down }, 0.0);
    let pose = Pose::new([0.0, height - 1e-3, 0.0, 0.0], rotation);
    let (slab, tile) = (block([20.0, 1.0, 20.0, 20.0]), Cube::new([8.0, 1.0, 8.0]).unwrap());
    let pitted = floor().subtract(ball(0.5).translated([5.0, 0.0, 0.0, 0.0]).unwrap());
    let sunk = at(0.3, -0.5, 0.0, 0.0);
    let floors: [(&dyn Sdf, Pose); 5] = [
        (&floor(), Pose::IDENTITY),
        (&slab, sunk),
        (&tile, sunk),
        (&Opaque(slab), sunk),
        (&pitted, Pose::IDENTITY),
    ];
    for (index, (ground, ground_pose)) in floors.into_iter().enumerate() {
        let found = contacts(&manifold(ground, ground_pose, shape, pose, 0.02));
        std::println!("floor {index}: {found:.5?}");
        for &contact in &found {
            assert_sound(contact, (ground, ground_pose), (shape, pose), 1e-4);
            assert_near(contact.distance, -1e-3, 2e-5);
            assert_near(contact.normal.distance(Vec4::Y), 0.0, 2e-4);
        }
        check(&found);
    }
}

/// How far the center of mass could move over the floor, in the worst direction, before the shape tips.
fn tipping_margin(found: &[Contact], shape: &dyn Sdf) -> f32 {
    let w = if shape.ignores_w() { 0.0 } else { 1.0 };
    let ways = oracle::scatter(2000).map(|v| (v * Vec4::new(1.0, 0.0, 1.0, w)).normalize());
    let reach = |way| found.iter().map(|c| c.point_b.dot(way)).fold(f32::NEG_INFINITY, f32::max);
    ways.map(reach).fold(f32::INFINITY, f32::min)
}

#[track_caller]
fn assert_stands(shape: &dyn Sdf, rotation: Rotor, least: f32) {
    on_every_floor(shape, rotation, |found| {
        let margin = tipping_margin(found, shape);
        assert!(margin >= least, "it tips at {margin}");
        assert!(found.len() <= 9);
    });
}

/// Checks that every contact is right under the axle, and that they reach its ends.
#[track_caller]
fn assert_rolls(shape: &dyn Sdf, rotation: Rotor, way: Vec4, axle: Vec4, half_length: f32) {
    on_every_floor(shape, rotation, |found| {
        for contact in found {
            assert_near(contact.point_b.dot(way), 0.0, 1e-4);
        }
        for axle in [axle, -axle] {
            assert!(found.iter().any(|contact| contact.point_b.dot(axle) > half_length - 1e-3));
        }
    });
}

fn turn(plane: Plane, angle: f32) -> Rotor {
    Rotor::from_plane_angle(plane, angle)
}

#[test]
fn a_box_stands_on_all_its_corners() {
    let twist = turn(Plane::XZ, 0.4) * turn(Plane::ZW, 0.9);
    for rotation in [Rotor::IDENTITY, twist] {
        assert_stands(&block([1.0; 4]), rotation, 0.499);
        assert_stands(&Opaque(block([1.0; 4])), rotation, 0.499);
    }
    let cube = Cube::new([1.0; 3]).unwrap();
    assert_stands(&cube, turn(Plane::XZ, 0.4), 0.499);
    assert_stands(&Opaque(cube), turn(Plane::XZ, 0.4), 0.499);
}

#[test]
fn hollowed_and_rounded_boxes_stand_on_their_corners() {
    for radius in [0.4, 0.6, 0.75, 0.9] {
        assert_stands(&block([1.0; 4]).subtract(ball(radius)), turn(Plane::XW, 0.3), 0.499);
    }
    assert_stands(&block([0.8; 4]).rounded(0.1).unwrap(), turn(Plane::XW, 0.3), 0.399);
}

#[test]
fn a_table_stands_on_its_legs() {
    let leg = ball(0.1).translated([-0.5, -0.2, -0.5, -0.5]).unwrap();
    let legs = leg.repeated([1.0, 0.0, 1.0, 1.0], [2, 1, 2, 2]).unwrap();
    assert_stands(&legs.union(block([1.2, 0.3, 1.2, 1.2])), Rotor::IDENTITY, 0.499);
}

#[test]
fn round_shapes_stand_on_their_flat_ends() {
    assert_stands(&Cylinder::new(0.5, 1.0).unwrap(), turn(Plane::XZ, 0.2), 0.35);
    assert_stands(&Torus::new(0.5, 0.1).unwrap(), turn(Plane::XZ, 0.2), 0.18);
    assert_stands(&Spherinder::new(0.5, 1.0).unwrap(), turn(Plane::YW, FRAC_PI_2), 0.28);
    assert_stands(&Hypercone::new(0.5, 1.0).unwrap(), turn(Plane::YW, -FRAC_PI_2), 0.28);
    assert_stands(&Torisphere::new(0.5, 0.1).unwrap(), turn(Plane::YW, FRAC_PI_2), 0.18);
}

#[test]
fn round_shapes_roll_on_their_sides() {
    for angle in [0.0, 0.3, 0.8, 2.0] {
        let spin = turn(Plane::XY, angle);
        let lying = spin * turn(Plane::YZ, FRAC_PI_2);
        assert_rolls(&Cylinder::new(0.5, 1.0).unwrap(), lying, Vec4::X, Vec4::Z, 0.5);
        assert_rolls(&Capsule::new(0.3, 1.0).unwrap(), lying, Vec4::X, Vec4::Z, 0.5);
        assert_rolls(&Torus::new(0.5, 0.1).unwrap(), lying, Vec4::X, Vec4::Z, 0.0);
        assert_rolls(&Spherinder::new(0.5, 1.0).unwrap(), spin, Vec4::X, Vec4::W, 0.5);
        assert_rolls(&Cubinder::new(0.5, [1.0; 2]).unwrap(), spin, Vec4::X, Vec4::W, 0.5);
        assert_rolls(&Duocylinder::new([0.5; 2]).unwrap(), spin, Vec4::X, Vec4::W, 0.35);
        assert_rolls(&Tiger::new([0.5; 2], 0.1).unwrap(), spin, Vec4::X, Vec4::W, 0.2);
        assert_rolls(&ball(0.5).intersect(block([2.0; 4])), spin, Vec4::X, Vec4::W, 0.0);
    }
}

#[cfg(feature = "alloc")]
#[test]
fn a_regular_polytope_stands_on_a_whole_cell() {
    use Regular::*;
    for (kind, corners) in
        [(Cell5, 4), (Cell8, 8), (Cell16, 4), (Cell24, 6), (Cell120, 8), (Cell600, 4)]
    {
        let polytope = Polytope::regular(kind, 0.5).unwrap();
        let rotation = Rotor::from_rotation_arc(polytope.cells()[0].normal, -Vec4::Y);
        assert_stands(&polytope, rotation, 0.1);
        let pose = Pose::new(Vec4::Y * polytope.cells()[0].offset, rotation);
        assert_eq!(
            manifold(&floor(), Pose::IDENTITY, &polytope, pose, 0.01).points().len(),
            corners
        );
    }
}

#[test]
fn a_twisted_stack_keeps_a_wide_patch() {
    for size in [[1.0; 4], [8.0, 1.0, 0.5, 0.5]] {
        let (shape, width) = (block(size), size[3]);
        for angles in oracle::scatter(200) {
            for (most, least) in [(0.002, 0.45), (1.0, 0.2)] {
                let [x, y, z, _] = (angles * most).to_array();
                let twist = turn(Plane::XZ, x) * turn(Plane::XW, y) * turn(Plane::ZW, z);
                let pose = Pose::new([0.0, 0.999, 0.0, 0.0], twist);
                let found = contacts(&manifold(&shape, Pose::IDENTITY, &shape, pose, 0.02));
                assert_eq!(found.len(), 8);
                let margin = tipping_margin(&found, &shape);
                assert!(margin > least * width, "{margin} for {size:?} at {:?}", angles * most);
            }
        }
    }
}

#[test]
fn a_slightly_tilted_patch_keeps_its_high_corners() {
    let die = block([1.0; 4]);
    let slab = block([5.0, 1.0, 5.0, 5.0]);
    for angle in [1e-4, 1e-3, 5e-3] {
        for shape in [&die as &dyn Sdf, &die.subtract(ball(0.6))] {
            for (ground, y) in [(&floor() as &dyn Sdf, 0.0), (&slab, -0.5)] {
                let pose = turned(at(0.0, 0.5, 0.0, 0.0), Plane::XY, angle);
                let found = contacts(&manifold(ground, at(0.0, y, 0.0, 0.0), shape, pose, 0.02));
                assert!(tipping_margin(&found, shape) > 0.4, "{angle}: {found:?}");
            }
        }
    }
}
