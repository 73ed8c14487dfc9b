use core::array::from_fn;
use sdf4::{Aabb, Extent, Mat4, Moments, Pose, Sdf, Vec4};

/// Lines through each of the eight mirrored parts of a shape's box.
const LINES: u32 = 2039;

/// Line i is at i times these, modulo 2·`LINES` + 1, in y, z and w: a lattice with no close neighbors. It is folded
/// in half, so that a shape need not be the same at opposite sides of its box for the errors to cancel.
const LATTICE: [u32; 3] = [1, 1393, 2924];

/// The shortest stride along a line, as a share of half the box.
const MIN_STRIDE: f32 = 1.0 / 128.0;

/// A shape's volume, centroid and second moments, or `None` if it is endless or empty.
///
/// Primitives and polytopes have closed forms. Anything else is integrated from its field, to 1 or 2%, which
/// takes milliseconds: for many bodies of one such shape, call this once and hand the result to each builder.
///
/// ```
/// use sdf4::{Csg, Hypercube, Hypersphere};
///
/// let hollow = Hypercube::new([2.0; 4])?.subtract(Hypersphere::new(0.9)?);
/// let volume = physics4::moments(&hollow).unwrap().volume;
/// assert!((volume - (16.0 - 3.2377)).abs() < 0.05);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn moments(shape: &dyn Sdf) -> Option<Moments> {
    #[cfg(feature = "alloc")]
    if let Some((polytope, pose)) = shape.as_posed_polytope() {
        return Some(posed(polytope.moments(), pose));
    }
    match (shape.as_posed_primitive(), shape.extent()) {
        (_, Extent::Endless) => None,
        (_, Extent::Prism(_)) if !shape.ignores_w() => None,
        (Some((primitive, pose)), _) => Some(posed(primitive.moments()?, pose)),
        (None, extent) => integrate(shape, extent),
    }
}

fn posed(moments: Moments, pose: Pose) -> Moments {
    let axes = pose.rotation.to_matrix();
    let covariance = axes * moments.covariance * axes.transpose();
    Moments { centroid: pose.transform_point(moments.centroid), covariance, ..moments }
}

/// Point `index` of a sequence that covers the unit hypercube evenly, however much of it is taken.
#[cfg(feature = "alloc")]
pub(crate) fn scattered(index: u32) -> Vec4 {
    // The fractions of √2, the golden ratio, √3 and √7, in 32 bits.
    const STRIDES: [u32; 4] = [0x6a09_e667, 0x9e37_79b9, 0xbb67_ae85, 0xa54f_f53a];
    STRIDES.map(|stride| (stride.wrapping_mul(index) ^ (1 << 31)) as f32 / 4_294_967_296.0).into()
}

/// Sums exactly along lines in x, which are spread over y, z and w. Every line has its mirror images, so
/// a symmetric shape's centroid is its center and a die is not loaded.
fn integrate(shape: &dyn Sdf, extent: Extent) -> Option<Moments> {
    let aabb = extent.aabb()?;
    let (center, half) = (aabb.center(), aabb.half_size());
    let mut sums = Sums::default();
    for line in 0..=LINES {
        // Folding lays two lines on each other, except at the start.
        let weight = if line == 0 { 0.5 } else { 1.0 };
        let period = 2 * LINES + 1;
        let places = LATTICE.map(|stride| line * stride % period);
        let [y, z, w] = places.map(|place| (2 * place.min(period - place)) as f32 / period as f32);
        for mirror in 0..16 {
            let signs =
                Vec4::from(from_fn(|axis| if mirror >> axis & 1 == 0 { 1.0 } else { -1.0 }));
            let start = Vec4::new(0.0, y, z, w) * half * signs;
            let at = |x: f32| Vec4 { x: x * signs.x, ..start };
            solid_spans(
                |x| shape.distance(center + at(x)),
                half.x,
                |from, to| sums.add(at(from), at(to), weight),
            );
        }
    }
    sums.moments(aabb, matches!(extent, Extent::Prism(_)))
}

/// Reports each stretch of `0..length` where `distance` is negative.
fn solid_spans(distance: impl Fn(f32) -> f32, length: f32, mut report: impl FnMut(f32, f32)) {
    let (mut x, mut here) = (0.0, distance(0.0));
    let mut entry = 0.0;
    while x < length {
        let next = (x + here.abs().max(length * MIN_STRIDE)).min(length);
        let there = distance(next);
        if (here < 0.0) != (there < 0.0) {
            let crossing = x + (next - x) * here / (here - there);
            if here < 0.0 { report(entry, crossing) } else { entry = crossing }
        }
        if next <= x {
            break;
        }
        (x, here) = (next, there);
    }
    if here < 0.0 {
        report(entry, length);
    }
}

/// The integrals of 1, r and r rᵀ along the lines.
#[derive(Default)]
struct Sums {
    length: f64,
    first: [f64; 4],
    second: [[f64; 4]; 4],
}

impl Sums {
    fn add(&mut self, from: Vec4, to: Vec4, weight: f64) {
        let span = f64::from((to.x - from.x).abs());
        let length = weight * span;
        let middle = from.midpoint(to).to_array().map(f64::from);
        self.length += length;
        self.second[0][0] += length * span * span / 12.0;
        for i in 0..4 {
            self.first[i] += length * middle[i];
            for j in 0..4 {
                self.second[i][j] += length * middle[i] * middle[j];
            }
        }
    }

    fn moments(&self, aabb: Aabb, prism: bool) -> Option<Moments> {
        let size = aabb.size();
        let section = size.y * size.z * if prism { 1.0 } else { size.w };
        let volume = (self.length / f64::from(8 * LINES + 4)) as f32 * section;
        let mean = self.first.map(|sum| sum / self.length);
        let entry =
            |i: usize, j: usize| (self.second[i][j] / self.length - mean[i] * mean[j]) as f32;
        (volume > 0.0).then(|| Moments {
            volume,
            centroid: aabb.center() + Vec4::from(mean.map(|mean| mean as f32)),
            covariance: Mat4::from(from_fn(|i| from_fn(|j| entry(i, j)))),
        })
    }
}
