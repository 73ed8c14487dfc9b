//! Passes over all the contacts.
//!
//! One pass hands an impulse on by a body or two, which is enough for a pile at rest. After an impact it would
//! leave a stack compressed like a spring, to leap up again, so the pairs around each jolt get further passes.

use super::batch::Softness;
use super::response::with_response;
use super::wide::Wide;
use super::{Group, Solver};

/// A change of speed at a contact, in m/s, that calls for another look at its two bodies' contacts.
const JOLT: f32 = 0.2;

/// The most passes that follow up the first.
const MAX_FOLLOW_UPS: u32 = 3;

/// What a rigid pass is for.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Pass {
    /// The end of a substep, in which the bodies have moved.
    Substep,
    /// Restitution. A negative gap is a speed to part at.
    Bounce,
}

impl Solver {
    #[inline(never)]
    pub(super) fn push(&mut self, softness: Softness, hertz: f32) {
        let Self { groups, rows, responses, velocities, jolted, passes, .. } = self;
        follow_jolts(groups, jolted, passes, |group, _| {
            let rows = &mut rows[group.rows.clone()];
            with_response!(group.response, responses, |response| group
                .batch
                .push(response, rows, velocities, softness, hertz))
        });
    }

    #[inline(never)]
    pub(super) fn relax(&mut self, pass: Pass, hertz: f32) {
        let Self { groups, rows, responses, rollings, velocities, moves, jolted, passes, .. } =
            self;
        let least_gap = if pass == Pass::Bounce { f32::MIN } else { 0.0 };
        follow_jolts(groups, jolted, passes, |group, first| {
            let rows = &mut rows[group.rows.clone()];
            if first && pass == Pass::Substep {
                group.batch.measure(rows, moves);
            }
            let rolling = group
                .rolling
                .filter(|_| pass == Pass::Substep)
                .map(|index| &mut rollings[index as usize]);
            with_response!(group.response, responses, |response| group.batch.relax(
                response,
                (rows, rolling),
                velocities,
                least_gap,
                hertz
            ))
        });
    }
}

/// Solves every group, and again those with a body that was jolted. `solve` is told whether it is the first time.
#[inline(always)]
fn follow_jolts(
    groups: &[Group],
    jolted: &mut [u32],
    passes: &mut u32,
    mut solve: impl FnMut(&Group, bool) -> Wide,
) {
    for round in 0..=MAX_FOLLOW_UPS {
        *passes += 1;
        let mut calm = true;
        for group in groups {
            let slots = &group.batch.slots;
            let stirred = |&slot: &u32| slot > 0 && jolted[slot as usize] + 1 >= *passes;
            if round > 0 && !slots.as_flattened().iter().any(stirred) {
                continue;
            }
            let jolts = solve(group, round == 0);
            if jolts.any_exceeds(JOLT) {
                calm = false;
                for lane in (0..group.lanes).filter(|&lane| jolts.0[lane] > JOLT) {
                    slots.iter().for_each(|side| jolted[side[lane] as usize] = *passes);
                }
            }
        }
        if calm {
            break;
        }
    }
}
