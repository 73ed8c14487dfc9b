//! Catches a field that overestimates, shows the hole that it leaves, and mends it.

use sdf4::strategies::check_sdf;
use sdf4::{Aabb, March, Ray, Sdf, Vec4};
use std::error::Error;

/// A ball flattened along w the tempting way: squeeze the point, then measure the ball.
fn lens(point: Vec4) -> f32 {
    (point * Vec4::new(1.0, 1.0, 1.0, 4.0)).length() - 1.0
}

/// The same surface. Dividing by the greatest squeeze makes the field a lower bound on the distance.
fn mended(point: Vec4) -> f32 {
    lens(point) / 4.0
}

fn main() -> Result<(), Box<dyn Error>> {
    let region = Aabb::from_center(Vec4::ZERO, Vec4::splat(2.0));
    let at_center = Ray::new(Vec4::W * 2.0, -Vec4::W)?;
    for (name, field) in [("lens", &lens as &dyn Sdf), ("mended", &mended)] {
        match check_sdf(field, region) {
            Ok(()) => println!("{name}: no flaw found"),
            Err(flaw) => println!("{name}: {flaw}"),
        }
        match field.cast(at_center, March::default()).hit() {
            Some(hit) => println!("  a ray at its center hits at w = {:.3}", hit.point.w),
            None => println!("  a ray at its center passes right through"),
        }
    }
    Ok(())
}
