use super::{seeded, v};
use crate::strategies::{points, poses};
use crate::{Aabb, Extent, Hypercube, Pose, Vec4};
use proptest::prelude::*;

const UNIT: Aabb = Aabb { min: Vec4::ZERO, max: Vec4::ONE };

#[test]
fn a_prism_meets_whatever_it_meets_in_3d() {
    let prism = Extent::Prism(Aabb { max: v(1.0, 1.0, 1.0, 0.0), ..UNIT });
    let at = |position: Vec4| Extent::Bounded(UNIT.transform(Pose::from_position(position)));
    let (far_in_w, touching, apart) = (at(Vec4::W * 9.0), at(Vec4::X), at(Vec4::X * 1.001));
    assert_eq!([far_in_w, touching, apart].map(|e| e.intersects(prism)), [true, true, false]);
    let unit = Extent::Bounded(UNIT);
    assert_eq!([far_in_w, touching, apart].map(|e| unit.intersects(e)), [false, true, false]);
    assert!(Extent::Endless.intersects(apart) && prism.contains(Vec4::W * 1e9));
    assert_eq!([prism.reach(Vec4::X * 2.0), prism.reach(Vec4::ONE)], [2.0, f32::INFINITY]);
}

#[test]
fn a_hypercube_has_32_distinct_edges() {
    let cube = Hypercube::new([1.0, 2.0, 3.0, 4.0]).unwrap();
    assert_eq!(cube.edges().map(|[a, b]| b - a).sum::<Vec4>(), cube.half_size() * 16.0);
    assert!(cube.edges().all(|edge| cube.edges().filter(|&other| other == edge).count() == 1));
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn a_posed_box_holds_its_points(corners in [points(), points(), points()], pose in poses()) {
        let aabb = Aabb::from_points(corners).unwrap().grow(0.01);
        let point = pose.transform_point(corners[0]);
        prop_assert!(aabb.transform(pose).contains(point));
    }
}
