//! One round of an impact: Newton's law of restitution for the points that are struck, solved together with the
//! inelastic points that the blow reaches, which only may not close.
//!
//! It is projected Gauss–Seidel, run until it settles, since a heavy body on a light one takes as many sweeps as the
//! ratio of their masses. With friction or several restitutions Newton's law can make energy, so the round is scaled
//! back to where it makes none.

use super::motion::{Motion, Mover};
use alloc::vec::Vec;
use sdf4::{Bivector, Vec4};

/// A round ends when a sweep changes no speed by more than this share of the fastest approach, or of that
/// if nothing bounces, since the passes that follow will finish it.
const SETTLED: f32 = 1e-4;
const STOPPED: f32 = 3e-3;

/// A body that is given less than this share of that speed does not hand the blow on.
const FELT: f32 = 2e-3;

/// The sweeps that a round gets whatever the budget.
const MIN_SWEEPS: usize = 4;

/// It gets at most this many, and so many more for each time that its heaviest body outweighs its lightest, and for the
/// square of the number of its bodies. Friction may never settle.
const MAX_SWEEPS: [f32; 3] = [24.0, 12.0, 2.0];

/// Where two bodies touch, or one row of their joint.
#[derive(Clone, Copy, Debug)]
pub(super) struct Corner {
    pub(super) slots: [usize; 2],
    pub(super) arms: [Vec4; 2],
    /// The impulse and the angular impulse of a unit push.
    pub(super) normal: Vec4,
    pub(super) plane: Bivector,
    /// The coefficient of friction.
    pub(super) grip: f32,
    /// The greatest impulse that it bears.
    pub(super) most: f32,
}

impl Corner {
    /// The speed of parting.
    #[inline]
    fn speed(&self, [a, b]: [Motion; 2]) -> f32 {
        self.normal.dot(b.at(self.arms[1]) - a.at(self.arms[0]))
            + self.plane.dot(b.angular() - a.angular())
    }
}

#[derive(Clone, Copy)]
pub(super) enum Role {
    Struck {
        restitution: f32,
    },
    /// It may close at this speed, as it has a gap.
    Leaning {
        most_closing: f32,
    },
    /// It may pull as well as push.
    Locked,
}

#[derive(Clone, Debug)]
struct Row<T> {
    owner: T,
    corner: Corner,
    /// Of the second body over the first, before the round.
    velocity: Vec4,
    speed: f32,
    /// The least speed of parting after it.
    target: f32,
    least_impulse: f32,
    /// What a unit impulse along the normal does to each body, and to the speed of parting.
    answers: [Motion; 2],
    mobility: f32,
    impulse: f32,
    friction: Vec4,
}

/// Each of its points has an owner of type `T`.
#[derive(Clone, Debug, Default)]
pub(super) struct Round<T> {
    rows: Vec<Row<T>>,
    /// By slot: the change of velocity, and whether its other contacts have joined.
    kicks: Vec<Motion>,
    spread: Vec<bool>,
    /// The dynamic slots of the rows.
    moved: Vec<usize>,
    fastest: f32,
    bounces: bool,
    /// The least and the greatest of its dynamic bodies.
    inverse_masses: [f32; 2],
    /// The share of the solution that is given.
    share: f32,
}

impl<T: Copy> Round<T> {
    pub(super) fn begin(&mut self, slots: usize) {
        for slot in self.moved.drain(..) {
            (self.kicks[slot], self.spread[slot]) = (Motion::ZERO, false);
        }
        self.kicks.resize(slots, Motion::ZERO);
        self.spread.resize(slots, false);
        self.rows.clear();
        (self.fastest, self.bounces, self.inverse_masses) = (0.0, false, [f32::MAX, 0.0]);
    }

    /// `velocity` and `spin` are those of the second body over the first.
    pub(super) fn add(
        &mut self,
        owner: T,
        corner: Corner,
        (velocity, spin): (Vec4, Bivector),
        role: Role,
        movers: &[Mover],
    ) {
        let Corner { slots, arms, normal, plane, .. } = corner;
        let answers = [0, 1]
            .map(|side| movers[slots[side]].answer_with(normal, arms[side].wedge(normal) + plane));
        let mobility = corner.speed([Motion::ZERO.plus(answers[0], -1.0), answers[1]]);
        let closing = -velocity.dot(normal) - spin.dot(plane);
        let target = match role {
            Role::Struck { restitution } => restitution * closing,
            Role::Leaning { most_closing } => -most_closing,
            Role::Locked => -closing,
        };
        let least_impulse = if let Role::Locked = role { -corner.most } else { 0.0 };
        if mobility > 0.0 {
            (self.fastest, self.bounces) = (
                self.fastest.max(closing),
                self.bounces || matches!(role, Role::Struck { restitution } if restitution > 0.0),
            );
            self.moved.extend(slots.into_iter().filter(|&slot| movers[slot].inverse_mass > 0.0));
            self.rows.push(Row {
                owner,
                corner,
                velocity,
                speed: -closing,
                target,
                least_impulse,
                answers,
                mobility,
                impulse: 0.0,
                friction: Vec4::ZERO,
            });
        }
    }

    pub(super) fn has_spread_from(&self, slot: usize) -> bool {
        self.spread[slot]
    }

    /// Solves about `budget` points at most, and says how many. `spread` adds the other contacts of a slot.
    pub(super) fn solve(
        &mut self,
        movers: &[Mover],
        budget: usize,
        mut spread: impl FnMut(&mut Self, usize),
    ) -> usize {
        let (mut spent, mut bodies) = (0, 0.0);
        for sweep in 1.. {
            let (mut index, mut unsettled) = (0, 0.0_f32);
            while let Some(row) = self.rows.get_mut(index) {
                unsettled = unsettled.max(row.solve(movers, &mut self.kicks));
                let (felt, slots) =
                    (row.impulse.abs() * row.mobility > FELT * self.fastest, row.corner.slots);
                for slot in slots {
                    if felt
                        && !self.spread[slot]
                        && movers[slot].inverse_mass > 0.0
                        && spent < budget
                    {
                        spread(self, slot);
                        let ([least, most], own) = (self.inverse_masses, movers[slot].inverse_mass);
                        (self.spread[slot], self.inverse_masses, bodies) =
                            (true, [least.min(own), most.max(own)], bodies + 1.0);
                    }
                }
                (index, spent) = (index + 1, spent + 1);
            }
            let [base, each, square] = MAX_SWEEPS;
            let enough = sweep as f32
                >= base
                    + each * (self.inverse_masses[1] / self.inverse_masses[0] - 1.0)
                    + square * bodies * bodies;
            if unsettled <= self.fastest * if self.bounces { SETTLED } else { STOPPED }
                || sweep >= MIN_SWEEPS && (enough || spent >= budget)
            {
                break;
            }
        }
        self.moved.sort_unstable();
        self.moved.dedup();

        // A share s of the impulses does the work s·before + s²·after/2.
        let (mut before, mut after) = (0.0, 0.0);
        for row in &self.rows {
            before += row.impulse * row.speed + row.friction.dot(row.velocity);
            after += row.impulse * row.corner.speed(row.corner.slots.map(|slot| self.kicks[slot]))
                + row.friction.dot(row.kick(&self.kicks));
        }
        self.share = if after > 0.0 { (-2.0 * before / after).clamp(0.0, 1.0) } else { 0.0 };
        spent
    }

    /// Each point's impulse along its normal.
    pub(super) fn impulses(&self) -> impl Iterator<Item = (T, &Corner, f32)> {
        self.rows
            .iter()
            .filter(|_| self.share > 0.0)
            .map(|row| (row.owner, &row.corner, row.impulse * self.share))
    }

    /// The change of velocity of each slot that has one.
    pub(super) fn kicks(&self) -> impl Iterator<Item = (usize, Motion)> {
        let kicked =
            self.moved.iter().filter(|&&slot| self.share > 0.0 && self.kicks[slot] != Motion::ZERO);
        kicked.map(|&slot| (slot, Motion::ZERO.plus(self.kicks[slot], self.share)))
    }
}

impl<T> Row<T> {
    /// What the round has added to the velocity of the second body over the first.
    #[inline]
    fn kick(&self, kicks: &[Motion]) -> Vec4 {
        let Corner { slots, arms, .. } = self.corner;
        kicks[slots[1]].at(arms[1]) - kicks[slots[0]].at(arms[0])
    }

    /// Gives the largest change of speed that it made.
    #[inline]
    fn solve(&mut self, movers: &[Mover], kicks: &mut [Motion]) -> f32 {
        let Corner { slots, arms, normal, grip, .. } = self.corner;
        let give = |kicks: &mut [Motion], answers: [Motion; 2], times: f32| {
            kicks[slots[0]] = kicks[slots[0]].plus(answers[0], -times);
            kicks[slots[1]] = kicks[slots[1]].plus(answers[1], times);
        };
        let speed = self.speed + self.corner.speed(slots.map(|slot| kicks[slot]));
        let impulse = (self.impulse + (self.target - speed) / self.mobility)
            .max(self.least_impulse)
            .min(self.corner.most);
        let change = impulse - core::mem::replace(&mut self.impulse, impulse);
        give(kicks, self.answers, change);
        if grip * impulse == 0.0 && self.friction == Vec4::ZERO {
            return change.abs() * self.mobility;
        }

        let answers =
            |impulse: Vec4| [0, 1].map(|side| movers[slots[side]].answer(arms[side], impulse));
        let slide = (self.velocity + self.kick(kicks)).reject_from_normalized(normal);
        let [a, b] = answers(slide);
        let mobility = slide.dot(a.at(arms[0]) + b.at(arms[1])) / slide.length_squared();
        let wanted = if mobility > 1e-4 * self.mobility {
            self.friction - slide / mobility
        } else {
            self.friction
        };
        let friction = wanted * (grip * impulse / wanted.length()).min(1.0);
        let added = friction - core::mem::replace(&mut self.friction, friction);
        give(kicks, answers(added), 1.0);
        change.abs().max(added.length()) * self.mobility
    }
}
