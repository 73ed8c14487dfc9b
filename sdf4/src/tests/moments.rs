//! Moments against closed forms. What is integrated must be within 1%, and what is exact within rounding.

use super::seeded;
use crate::strategies::{posed, poses, primitives};
use crate::*;
use core::f32::consts::PI;
use proptest::prelude::*;
use std::vec::Vec;

type Outcome = Result<(), ShapeError>;

const EXACT: f32 = 2e-5;
const INTEGRATED: f32 = 0.01;

/// A shape that gives only its field and its extent.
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
fn assert_volume(shape: &dyn Sdf, expected: f32, tolerance: f32) {
    let found = moments(shape).unwrap().volume;
    assert!((found / expected - 1.0).abs() <= tolerance, "{found}, not {expected}");
}

#[track_caller]
fn assert_same(found: Moments, expected: Moments, tolerance: f32) {
    let spread = expected.covariance.diagonal().element_sum();
    let errors = [
        found.volume / expected.volume - 1.0,
        found.centroid.distance(expected.centroid) / libm::sqrtf(spread),
        (found.covariance - expected.covariance)
            .abs()
            .columns
            .map(Vec4::max_element)
            .into_iter()
            .fold(0.0, f32::max)
            / spread,
    ];
    assert!(
        errors.iter().all(|error| error.abs() <= tolerance),
        "{errors:?}: {found:?}, not {expected:?}"
    );
}

fn bar(axis: usize, length: f32, width: f32) -> Hypercube {
    Hypercube::new(Vec4::splat(width) + Vec4::AXES[axis] * (length - width)).unwrap()
}

#[test]
fn a_cross_of_thin_bars_is_weighed_exactly() {
    for width in [0.05, 0.002] {
        let bar = |axis| bar(axis, 2.0, width);
        let cross = bar(0).union(bar(1)).union(bar(2)).union(bar(3));
        assert_volume(&cross, width * width * width * (8.0 - 3.0 * width), EXACT);
        let even = moments(&cross).unwrap().covariance.diagonal();
        assert!(even.max_element() / even.min_element() - 1.0 < EXACT, "{even}");
    }
}

#[test]
fn pieces_far_apart_are_all_found() -> Outcome {
    for apart in [2.0, 1000.0] {
        let ball = |way: f32| Hypersphere::new(0.05)?.translated(Vec4::splat(way * apart));
        let (both, volume) = (ball(1.0)?.union(ball(-1.0)?), PI * PI * 0.05_f32.powi(4));
        assert_volume(&both, volume, EXACT);
        assert_volume(&both.blend(0.01)?, volume, INTEGRATED);
    }
    Ok(())
}

#[test]
fn walls_sheets_and_rods_of_a_thousandth_are_within_a_percent() -> Outcome {
    let ball = Hypersphere::new(1.0)?;
    let wall = 0.5 * PI * PI * (1.0 - 0.998_f32.powi(4));
    assert_volume(&Opaque(ball.shell(0.002)?), wall, INTEGRATED);
    assert_volume(&ball.shell(0.002)?.intersect(HalfSpace::FLOOR), 0.5 * wall, INTEGRATED);
    let rings = [
        Primitive::from(Spheritorus::new(1.0, 0.001)?),
        Torisphere::new(1.0, 0.001)?.into(),
        Torus::new(1.0, 0.001)?.into(),
    ];
    for ring in rings {
        assert_same(moments(&Opaque(ring)).unwrap(), ring.moments().unwrap(), INTEGRATED);
        assert_volume(
            &ring.intersect(HalfSpace::new([1.0, 1.0, 0.0, 0.0])?),
            0.5 * ring.moments().unwrap().volume,
            INTEGRATED,
        );
    }
    let cup = Cylinder::new(1.0, 2.0)?
        .subtract(Cylinder::new(0.998, 1.998)?.translated([0.0, 0.001, 0.0, 0.0])?);
    assert_volume(&cup, PI * (2.0 - 0.998 * 0.998 * 1.998), INTEGRATED);
    Ok(())
}

#[test]
fn extrusions_and_copies_are_exact() -> Outcome {
    assert_volume(&Sphere::new(1.0)?.extruded(3.0)?.scaled(2.0)?, 64.0 * PI, EXACT);
    assert_volume(&Torus::new(1.0, 0.25)?.extruded(2.0)?, 0.25 * PI * PI, EXACT);
    let copies = Hypercube::new([1.0; 4])?.repeated([1.0; 4], [3, 1, 60_000, 2])?;
    let whole = Hypercube::new([3.0, 1.0, 60_000.0, 2.0])?.translated([1.0, 0.0, 29_999.5, 0.5])?;
    assert_same(moments(&copies).unwrap(), moments(&whole).unwrap(), EXACT);
    let linked = Spheritorus::new(1.0, 0.1)?
        .posed(Pose::new(Vec4::X, Rotor::from_plane_angle(Plane::YZ, 0.5 * PI)))?;
    assert_volume(
        &Spheritorus::new(1.0, 0.1)?.union(linked),
        2.0 * moments(&linked).unwrap().volume,
        EXACT,
    );
    Ok(())
}

#[test]
fn shells_pipes_and_cups_are_exact() -> Outcome {
    assert_volume(&Hypersphere::new(1.0)?.shell(0.5)?, 0.5 * PI * PI * 15.0 / 16.0, EXACT);
    let outside = Cylinder::new(1.0, 2.0)?;
    for (height, y, taken) in [(2.0, 0.0, 2.0), (50.0, 0.0, 2.0), (1.5, 0.25, 1.5), (1.0, 0.0, 1.0)]
    {
        let hollow = Cylinder::new(0.5, height)?.translated([0.25, y, 0.0, 0.0])?;
        assert_volume(&outside.subtract(hollow), PI * (2.0 - 0.25 * taken), EXACT);
    }
    Ok(())
}

#[test]
fn a_worm_of_overlapping_balls_is_within_a_percent() -> Outcome {
    let balls =
        (0..20).map(|index| Sphere::new(1.0)?.translated(Vec4::X * (0.05 * index as f32))?.build());
    let worm = Shape::combine(Operation::Union, 0.0, balls.collect::<Result<Vec<_>, _>>()?)?;
    // Each further ball, d along, adds π (d − d³/12).
    assert_volume(&worm, PI * (4.0 / 3.0 + 19.0 * (0.05 - 0.05_f32.powi(3) / 12.0)), INTEGRATED);
    Ok(())
}

#[test]
fn an_overlap_belongs_to_the_part_with_the_lower_number() -> Outcome {
    let block = Hypercube::new([2.0; 4])?;
    let mut volumes = Vec::new();
    block
        .union(block.translated(Vec4::X)?)
        .union(block)
        .part_moments(&mut |part, moments| volumes.push((part, moments.volume)));
    assert_eq!(volumes, [(0, 16.0), (1, 8.0)]);
    Ok(())
}

#[test]
fn a_symmetric_shape_is_not_loaded() -> Outcome {
    let cage = Hypercube::new([1.0; 4])?.subtract(Hypersphere::new(0.7)?).blend(0.05)?;
    assert!(moments(&cage).unwrap().centroid.length() < 1e-6);
    Ok(())
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn a_bare_field_weighs_what_its_closed_form_does((shape, pose) in posed(primitives())) {
        if let Some(expected) = moments(&shape.posed(pose)?) {
            assert_same(moments(&Opaque(shape.posed(pose)?)).unwrap(), expected, INTEGRATED);
        }
    }

    #[test]
    fn what_a_flat_cutter_takes_and_leaves_make_the_whole(pose in poses(), kind in 0..4_usize) {
        let whole = Polytope::regular(Regular::ALL[kind], 1.0)?;
        let cutter = Hypercube::new([1.0, 0.5, 2.0, 0.7])?.posed(Pose { position: pose.position * 0.1, ..pose })?;
        let shares = [moments(&whole.clone().subtract(cutter)), moments(&whole.clone().intersect(cutter))];
        assert_same(shares.into_iter().flatten().reduce(Moments::combined).unwrap(), whole.moments(), 5.0 * EXACT);
    }
}
