//! What a character asks about the body that it moves with: the ground underfoot, or in a jump the one that it has left.

use super::CharacterContact;
use super::probe::Among;
use super::push::is_overhead;
use super::slide::{Gait, Walker};
use crate::{BodyHandle, World};
use sdf4::{Sdf, Vec4};

/// In the air it parts with a vehicle whose level velocity differs from its own by this much, in m/s.
const MAX_LAG: f32 = 3.0;

/// Or from which it is this many times its own half diagonal away.
const MAX_DISTANCE: f32 = 4.0;

impl Walker<'_> {
    /// The velocity of a `vehicle` that it keeps up with in its `flight`, if going along for `seconds` meets nothing.
    ///
    /// The move is then made in that frame, so that the vehicle's walls and cargo meet the character as if all stood still.
    pub(super) fn drift<S: Sdf>(
        &mut self,
        world: &World<S>,
        vehicle: BodyHandle,
        flight: Vec4,
        seconds: f32,
        size: f32,
    ) -> Option<Vec4> {
        let (body, shape) = world.get(vehicle).zip(world.shape(vehicle))?;
        let velocity = body.velocity_at_point(self.feet);
        let lag = (flight - velocity).reject_from_normalized(self.settings.up).length();
        let distance = shape.distance(body.pose().inverse_transform_point(self.feet));
        (lag < MAX_LAG && distance < MAX_DISTANCE * size).then_some(())?;
        self.probe.among = Among::AllBut(vehicle);
        let hit = self.probe.cast(Vec4::ZERO, velocity * seconds);
        self.probe.among = Among::All;
        let short = hit.map_or(0.0, |(share, _)| (1.0 - share) * velocity.length() * seconds);
        (short < 0.5 * self.probe.skin).then_some(velocity)
    }

    /// What would stop a `lift` from raising it from `at` by `reach`, and how far it could rise.
    pub(super) fn ceiling(
        &mut self,
        lift: BodyHandle,
        at: Vec4,
        reach: f32,
    ) -> Option<(CharacterContact, f32)> {
        let up = self.settings.up;
        self.probe.among = Among::AllBut(lift);
        let (share, touch) = self.probe.cast(at, up * reach)?;
        if is_overhead(&touch.contact, up, false) {
            return Some((touch.contact, share * reach));
        }
        // What it only grazes moves it aside, if there is room there. Looking ahead is no hit.
        let hits = self.hits.len();
        let room = (self.slide(at, up * reach, Gait::Glide).end - at).dot(up);
        self.hits.truncate(hits);
        Some((touch.contact, room.max(0.0)))
    }
}
