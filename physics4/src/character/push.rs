//! What a character does to the dynamic bodies that it walks into and stands on.

use super::{CharacterContact, CharacterSettings};
use crate::solver::Push;
use crate::{Body, PhysicsError, World};
use sdf4::Vec4;

/// The most that a character weighs on a body, in that body's masses. It does not sink with what it stands on until
/// the next step, so its whole weight would shoot a light body from under it.
const LOAD: f32 = 2.0;

/// Whether the character meets a body with its head. While it `rises`, a glancing blow counts too.
pub(super) fn is_overhead(hit: &CharacterContact, up: Vec4, rises: bool) -> bool {
    hit.normal.dot(up) < if rises { -0.1 } else { -0.7 }
}

/// The share of its `flight` for which the bodies in its way have made room, now that they have been pushed.
/// The flight is measured against the velocity of the `ground` that it has left.
pub(super) fn room_made<S>(
    world: &World<S>,
    hits: &[CharacterContact],
    flight: Vec4,
    ground: Vec4,
) -> f32 {
    // A wall along which it flies is in its way only by rounding.
    let in_the_way = hits.iter().filter(|hit| hit.normal.dot(flight) < -1e-3 * flight.length());
    let shares = in_the_way.map(|hit| {
        let body = &world[hit.body];
        let velocity = body.velocity_at_point(hit.point) - ground;
        if body.is_dynamic() { velocity.dot(hit.normal) / flight.dot(hit.normal) } else { 0.0 }
    });
    shares.fold(1.0, f32::min).max(0.0)
}

/// The push that brings a body up to the velocity at which the character meets it: its `own` and that of the `ground`.
/// It is level and at the height of the body's center, so that a crate slides and does not topple.
pub(super) fn level_push(
    body: &Body,
    hit: CharacterContact,
    [own, ground]: [Vec4; 2],
    &CharacterSettings { up, strength, .. }: &CharacterSettings,
) -> Option<Push> {
    let way = -hit.normal.reject_from_normalized(up).normalize_or_zero();
    let (arm, speed) =
        ((hit.point - body.center).reject_from_normalized(up), (own + ground).dot(way));
    (own.dot(way).max(speed) > 0.0).then_some(Push { arm, way, speed, strength })
}

/// Knocks a body overhead up to the character's `velocity`, with an impulse of at `most` this.
pub(super) fn butt(
    body: &mut Body,
    hit: CharacterContact,
    velocity: Vec4,
    most: f32,
) -> Result<(), PhysicsError> {
    let (way, mobility) = (-hit.normal, body.mobility(hit.point, hit.normal));
    let lag = (velocity - body.velocity_at_point(hit.point)).dot(way);
    if lag > 0.0 && mobility > 0.0 {
        body.apply_impulse_at_point(way * (lag / mobility).min(most), hit.point)?;
    }
    Ok(())
}

/// Weighs on the `ground` for a step, in which a free body would gain the velocity `fall`. Under a character that `stands`
/// still, it may go to sleep.
pub(super) fn press<S>(
    world: &mut World<S>,
    ground: CharacterContact,
    fall: Vec4,
    stands: bool,
    settings: &CharacterSettings,
) {
    let impulse = fall * settings.mass.min(LOAD * world[ground.body].mass());
    if impulse != Vec4::ZERO {
        world.add_steady_impulse(ground.body, impulse, ground.point);
        if !stands {
            world[ground.body].wake_up();
        }
    }
}
