//! An object that walks: by itself, until the player takes over.

use physics4::{Character, CharacterSettings, PhysicsError, World};
use sdf4::Vec4;

/// The `character` of an [`Object`](crate::Object).
#[derive(Clone, Debug)]
pub struct Walker {
    /// Its controller, which knows its ground and what it hit.
    pub character: Character,
    /// The velocity at which it tries to walk.
    pub walk: Vec4,
    /// How fast the player walks it, in m/s.
    pub speed: f32,
    /// How high it jumps, in meters.
    pub jump: f32,
    /// The slice that its file keeps it to. The player's is the camera's.
    pub(crate) slice: Option<Vec4>,
    /// For how many more steps a jump is wanted. One that is asked for just before landing is not lost.
    pub(crate) jump_wanted: u32,
    /// Where the last step left it, if that step did not move it.
    pub(crate) rest: Option<Vec4>,
}

impl Walker {
    const JUMP_PATIENCE: u32 = 6;

    pub(crate) fn new(character: Character) -> Self {
        let slice = character.settings().slice;
        Self {
            character,
            walk: Vec4::ZERO,
            speed: 4.0,
            jump: 1.0,
            slice,
            jump_wanted: 0,
            rest: None,
        }
    }

    /// Walks at `pace` times its speed, and keeps to the slice that hides `hidden`.
    pub fn steer(&mut self, pace: Vec4, hidden: Vec4) -> Result<(), PhysicsError> {
        let settings = self.character.settings();
        // A slice that is turned toward up has its level part kept.
        let slice =
            Some(hidden.reject_from_normalized(settings.up)).filter(|level| level.length() > 0.1);
        self.character.set_settings(CharacterSettings { slice, ..settings })?;
        self.walk = pace * self.speed;
        Ok(())
    }

    /// Jumps, if it is on the ground within a tenth of a second.
    pub fn leap(&mut self) {
        self.jump_wanted = Self::JUMP_PATIENCE;
    }

    /// Whether the next step would leave it at `position`, unless something moves it.
    pub(crate) fn is_still(&self, position: Vec4) -> bool {
        self.rest == Some(position) && self.walk == Vec4::ZERO && self.jump_wanted == 0
    }

    pub(crate) fn step(&mut self, world: &mut World, seconds: f32) {
        if self.jump_wanted > 0 {
            let speed = (2.0 * world.gravity().length() * self.jump).sqrt();
            let has_jumped = self.character.jump(speed) == Ok(true);
            self.jump_wanted = if has_jumped { 0 } else { self.jump_wanted - 1 };
        }
        // It is refused only at the end of the world's range, where it then stays.
        let moved = self.character.walk(world, self.walk, seconds).is_ok()
            && self.character.velocity() != Vec4::ZERO;
        self.rest = (!moved).then(|| world[self.character.body()].position());
    }
}
