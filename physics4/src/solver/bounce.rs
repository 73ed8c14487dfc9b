//! Restitution, which comes last: the substeps have stopped each approach at the surface, and this sends it back.

use super::wide::{Wide, Wides};
use super::{Contacts, Pass, Solver};
use sdf4::Vec4;

/// An approach bounces only if it is faster than this many steps of falling. Below one, resting balls would buzz.
const MIN_FALL_STEPS: f32 = 3.0;

/// The slowest approach that bounces where nothing pulls along the normal, in m/s.
const MIN_SPEED: f32 = 0.01;

/// Passes over all contacts, which hand a bounce on to what the bodies lean against.
const PASSES: usize = 2;

impl Solver {
    pub(super) fn bounce(&mut self, contacts: &mut Contacts<'_>, step: f32, time: f32) {
        if !self.groups.iter().any(|group| group.bouncy) || !self.aim_bounces(contacts, step, time)
        {
            return;
        }
        for row in &mut self.rows {
            (row.impulse, row.friction) = (Wide::ZERO, Wides::ZERO);
        }
        for _ in 0..PASSES {
            self.relax(Pass::Bounce, 1.0);
        }
        for group in self.groups.iter().filter(|group| group.bouncy) {
            for (lane, &link) in group.links[..group.lanes].iter().enumerate() {
                let impulse: f32 =
                    self.rows[group.rows.clone()].iter().map(|row| row.impulse.0[lane]).sum();
                let patch = &mut contacts.patches[contacts.links[link as usize].patch as usize];
                patch.impulse = (patch.impulse + impulse).max(0.0);
            }
        }
    }

    /// Puts in place of each row's gap the speed at which it may close, which for a bounce is negative.
    /// Says whether there is any bounce.
    fn aim_bounces(&mut self, contacts: &mut Contacts<'_>, step: f32, time: f32) -> bool {
        let mut any = false;
        for group in &mut self.groups {
            let rows = &mut self.rows[group.rows.clone()];
            for row in rows.iter_mut() {
                row.gap = row.gap.max(Wide::ZERO) / Wide::splat(time);
            }
            if !core::mem::take(&mut group.bouncy) {
                continue;
            }
            for (lane, &link) in group.links[..group.lanes].iter().enumerate() {
                let link = &contacts.links[link as usize];
                let restitution = contacts.patches[link.patch as usize].material.restitution;
                let gains =
                    link.slots.map(|slot| Vec4::from(self.movers[slot as usize].gain.linear));

                for (point, row) in
                    contacts.points.get_mut(link.run).iter_mut().zip(rows.iter_mut())
                {
                    let pulls = gains.map(|gain| gain.dot(point.normal) / time);
                    let slowest =
                        MIN_SPEED + MIN_FALL_STEPS * step * pulls[0].abs().max(pulls[1].abs());
                    if restitution == 0.0
                        || row.total.0[lane] == 0.0
                        || -row.first_speed.0[lane] < slowest
                    {
                        continue;
                    }
                    // With g drawing them together, v² + 2g·gap is the squared speed at the surface. A stored
                    // velocity is half a substep older than the position, hence each gτ/2.
                    let g = pulls[0] - pulls[1];
                    let speed = row.first_speed.0[lane] - 0.5 * g * time;
                    let arriving = speed * speed + 2.0 * g * row.first_gap.0[lane].max(0.0);
                    let leaving =
                        restitution * restitution * arriving - 2.0 * g * point.gap.max(0.0);
                    if leaving > 0.0 {
                        row.gap.0[lane] = -(libm::sqrtf(leaving) + 0.5 * g * time);
                        (point.force, point.friction) = (0.0, Vec4::ZERO);
                        // If another corner's bounce lifts this one, the push that stopped it would be new energy.
                        row.least.0[lane] = -row.total.0[lane];
                        (group.bouncy, any) = (true, true);
                    }
                }
            }
        }
        any
    }
}
