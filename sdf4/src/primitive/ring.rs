//! The rings, as a core of one or two parameters with a tube around it.

use crate::{Primitive, Vec4};

/// Twelve points evenly around the unit circle.
const CIRCLE: [[f32; 2]; 12] = {
    const C: f32 = 0.866_025_4;
    let mut points = [[1.0, 0.0]; 12];
    let mut index = 1;
    while index < 12 {
        points[index] = match index {
            1 => [C, 0.5],
            2 => [0.5, C],
            _ => [-points[index - 3][1], points[index - 3][0]],
        };
        index += 1;
    }
    points
};

/// The radius of the tube, if `primitive` is a ring.
#[inline]
pub(crate) fn tube_radius(primitive: Primitive) -> Option<f32> {
    match primitive {
        Primitive::Torus(ring) => Some(ring.tube_radius()),
        Primitive::Spheritorus(ring) => Some(ring.tube_radius()),
        Primitive::Torisphere(ring) => Some(ring.tube_radius()),
        Primitive::Tiger(ring) => Some(ring.tube_radius()),
        Primitive::Ditorus(ring) => Some(ring.tube_radius()),
        _ => None,
    }
}

/// Visits points all over a ring's core. Those that come first are the corners of a square or a cube.
pub(crate) fn for_each_core_point(ring: Primitive, mut visit: impl FnMut(Vec4)) {
    if let Primitive::Torisphere(ring) = ring {
        let cells = (0..27).map(|cell| {
            Vec4::from([cell % 3, cell / 3 % 3, cell / 9, 1].map(|index| index as f32 - 1.0))
        });
        for axes in [3.0, 1.0, 2.0] {
            let ways = cells.clone().filter(|way| way.length_squared() == axes);
            ways.for_each(|way| visit(way.normalize() * ring.radius()));
        }
        return;
    }
    for index in (0..3).flat_map(|first| (first..12).step_by(3)) {
        // Odd and even rows are staggered, which covers a surface as well as twice the points would.
        let across = CIRCLE.into_iter().skip(index % 2).step_by(2);
        let radial = Vec4::new(CIRCLE[index][0], CIRCLE[index][1], 0.0, 0.0);
        match ring {
            Primitive::Torus(ring) => {
                visit(Vec4::new(radial.x, 0.0, radial.y, 0.0) * ring.radius())
            }
            Primitive::Spheritorus(ring) => visit(radial * ring.radius()),
            Primitive::Tiger(ring) => {
                let [a, b] = ring.radii();
                across.for_each(|[z, w]| visit(radial * a + Vec4::new(0.0, 0.0, z, w) * b));
            }
            Primitive::Ditorus(ring) => {
                let [a, b] = ring.radii();
                across.for_each(|[out, z]| visit((radial * (a + b * out)).with_z(b * z)));
            }
            _ => {}
        }
    }
}
