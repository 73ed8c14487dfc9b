use crate::strategies::{Flaw, check_sdf};
use crate::*;

const REGION: Aabb = Aabb { min: Vec4::splat(-2.0), max: Vec4::splat(2.0) };

/// The unit ball, with one method wrong.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Broken {
    Nothing,
    NotFinite,
    Overestimates,
    Normal,
    Extent,
    Reach,
    DistanceBounds,
    NotExact,
    DependsOnW,
    Batch,
    Cast,
}

impl Broken {
    /// `wrong` if this is the broken method, and otherwise 1.
    fn factor(self, method: Self, wrong: f32) -> f32 {
        if self == method { wrong } else { 1.0 }
    }
}

impl Sdf for Broken {
    fn distance(&self, point: Vec4) -> f32 {
        let factor = self.factor(Self::Overestimates, 1.02) * self.factor(Self::NotExact, 0.9);
        (point.length() - 1.0)
            * factor
            * self.factor(Self::NotFinite, point.x / point.x.abs()).abs()
    }

    fn distances(&self, points: &[Vec4], distances: &mut [f32]) {
        distances[0] = self.distance(points[0]) * self.factor(Self::Batch, 1.0 + f32::EPSILON);
    }

    fn normal(&self, point: Vec4) -> Vec4 {
        point.with_w(point.w * self.factor(Self::Normal, 0.5)).normalize_or(Vec4::Y)
    }

    fn distance_bounds(&self, from: Vec4, to: Vec4) -> [f32; 2] {
        let slack = from.distance(to) * 1.1 * self.factor(Self::DistanceBounds, 0.5);
        [self.distance(from) - slack, self.distance(from) + slack]
    }

    fn cast(&self, ray: Ray, march: March) -> Cast {
        march.trace(&|point| self.distance(point) * self.factor(Self::Cast, 2.5), ray)
    }

    fn extent(&self) -> Extent {
        Extent::Bounded(Aabb::from_center(Vec4::ZERO, Vec4::ONE * self.factor(Self::Extent, 0.9)))
    }

    fn reach(&self, direction: Vec4, margin: f32) -> f32 {
        direction.length() * (1.0 + margin * 1.2 * self.factor(Self::Reach, 0.5))
    }

    fn is_exact(&self) -> bool {
        matches!(self, Self::Nothing | Self::NotExact)
    }

    fn ignores_w(&self) -> bool {
        *self == Self::DependsOnW
    }
}

#[test]
fn the_check_names_each_kind_of_flaw() {
    use Broken::*;
    assert_eq!(check_sdf(&Nothing, REGION), Ok(()));
    for broken in [
        NotFinite,
        Overestimates,
        Normal,
        Extent,
        Reach,
        DistanceBounds,
        NotExact,
        DependsOnW,
        Batch,
        Cast,
    ] {
        let flaw = check_sdf(&broken, REGION).unwrap_err();
        assert!(std::format!("{flaw:?}").starts_with(&std::format!("{broken:?}")), "{flaw}");
    }
}

#[test]
fn a_flaw_shrinks_to_readable_points() {
    let doubled = |point: Vec4| 2.0 * point.w;
    let Err(Flaw::Overestimates { between, slope }) = check_sdf(&doubled, REGION) else {
        panic!("the flaw was missed");
    };
    assert_eq!((between.map(Vec4::truncate), slope), ([[0.0; 3]; 2], 2.0));
}

#[test]
fn a_closure_gets_good_normals_at_any_scale() {
    for scale in [1e-3, 1.0, 1e3] {
        let cube = Hypercube::new([2.0 * scale; 4]).unwrap();
        let region = Aabb::from_center(Vec4::ZERO, Vec4::splat(2.0 * scale));
        assert_eq!(check_sdf(&|point| cube.distance(point), region), Ok(()));
    }
}
