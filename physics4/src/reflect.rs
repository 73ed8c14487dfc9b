//! The response to a collision with no spin and no friction.

use sdf4::Vec4;

/// The mirror image of `velocity` in a surface with the unit vector `normal`.
///
/// ```
/// use sdf4::Vec4;
///
/// let falling = Vec4::new(1.0, -2.0, 0.0, 3.0);
/// assert_eq!(physics4::reflect(falling, Vec4::Y), Vec4::new(1.0, 2.0, 0.0, 3.0));
/// ```
#[inline]
pub fn reflect(velocity: impl Into<[f32; 4]>, normal: impl Into<[f32; 4]>) -> Vec4 {
    Vec4::from(velocity.into()).reflect(Vec4::from(normal.into()))
}

/// The velocities of two bodies after they meet, with the unit vector `normal` pointing from the first to the second.
///
/// Momentum is kept, and they part at `restitution` times the speed at which they closed. Masses are positive, and a
/// body that nothing can move has an infinite one: against that, a restitution of 1 is [`reflect`]. Bodies that are
/// not closing, or that are both immovable, keep their velocities.
///
/// ```
/// use sdf4::Vec4;
///
/// // Equal masses trade velocities.
/// let after = physics4::bounce(Vec4::W, 2.0, Vec4::ZERO, 2.0, Vec4::W, 1.0);
/// assert_eq!(after, (Vec4::ZERO, Vec4::W));
/// ```
pub fn bounce(
    velocity_a: impl Into<[f32; 4]>,
    mass_a: f32,
    velocity_b: impl Into<[f32; 4]>,
    mass_b: f32,
    normal: impl Into<[f32; 4]>,
    restitution: f32,
) -> (Vec4, Vec4) {
    let [a, b, normal] = [velocity_a.into(), velocity_b.into(), normal.into()].map(Vec4::from);
    let closing = (a - b).dot(normal);
    // The part of the change that falls to each, m_b / (m_a + m_b) for the first.
    let (share_a, share_b) = (1.0 / (1.0 + mass_a / mass_b), 1.0 / (1.0 + mass_b / mass_a));
    if closing > 0.0 && share_a.is_finite() {
        let change = normal * ((1.0 + restitution) * closing);
        (a - change * share_a, b + change * share_b)
    } else {
        (a, b)
    }
}
