//! Moves the awake bodies through one step, under forces and contacts that stay as they are at its start.

mod batch;
mod bounce;
mod drag;
mod pass;
mod patch;
mod response;
mod schedule;
mod wide;

pub(crate) use patch::{Patch, Point, Points, Run};

use crate::body::{Body, Tensor, apply, capped, scale};
use alloc::vec::Vec;
use batch::{Batch, Rolling, Row, Softness};
use core::array::from_fn;
use core::ops::Range;
use drag::Drag;
use pass::Pass;
use response::{Key, Movers, Responses, with_response};
use schedule::Schedule;
use sdf4::{Bivector, Vec4};
use wide::{LANES, Wide, Wides};

/// A contact's natural frequency over the rate of substeps. At much less, a tall stack buckles under its weight.
const STIFFNESS: f32 = 0.25;

/// A contact's damping ratio. Much more makes the springs firmer than one sweep can follow, and stacks shiver.
const DAMPING_RATIO: f32 = 2.0;

/// A velocity and a spin, or a shift and a turn.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(16))]
pub(crate) struct Motion {
    linear: [f32; 4],
    angular: [f32; 6],
}

impl Motion {
    #[inline]
    pub(crate) fn new(linear: Vec4, angular: Bivector) -> Self {
        Self { linear: linear.into(), angular: angular.into() }
    }

    #[inline]
    pub(crate) fn parts(self) -> (Vec4, Bivector) {
        (self.linear.into(), self.angular.into())
    }

    fn at(self, arm: Vec4) -> Vec4 {
        Vec4::from(self.linear) + Bivector::from(self.angular).velocity_at(arm)
    }

    #[inline]
    fn plus(self, other: Self, times: f32) -> Self {
        Self {
            linear: from_fn(|i| self.linear[i] + other.linear[i] * times),
            angular: from_fn(|i| self.angular[i] + other.angular[i] * times),
        }
    }
}

/// A patch to be solved. A body's *slot* is its place among the awake bodies, from 1; all others share 0.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Link {
    pub(crate) pair: u32,
    pub(crate) patch: u32,
    pub(crate) slots: [u32; 2],
    pub(crate) run: Run,
    /// How many of its points bore a load in the last step. They come first.
    pub(crate) loaded: u32,
}

/// What stays the same of a body throughout a step.
#[derive(Clone, Copy, Debug, Default)]
struct Mover {
    inverse_masses: [f32; 4],
    /// The diagonal of the inverse inertia.
    inverse_inertias: [f32; 6],
    inverse_mass: f32,
    /// Of a dynamic body. Infinite for another.
    thickness: f32,
    /// Where the whole of it is kept, if there is more than the diagonal.
    tensor: Option<u32>,
    /// Whether it answers alike along every axis and in every plane.
    even: bool,
    /// What gravity and forces add to the velocity in a substep.
    gain: Motion,
    /// The shares of velocity and of spin that a substep's damping leaves.
    retained: [f32; 2],
}

/// A batch, and where the rest of it is kept.
#[derive(Clone, Debug)]
struct Group {
    batch: Batch,
    rows: Range<usize>,
    response: Key,
    rolling: Option<u32>,
    links: [u32; LANES],
    lanes: usize,
    /// Whether any lane has restitution; after the substeps, whether any bounces.
    bouncy: bool,
}

/// The contacts that a step must respect.
pub(crate) struct Contacts<'a> {
    /// In the order of each one's lowest slot other than 0.
    pub(crate) links: &'a [Link],
    pub(crate) patches: &'a mut [Patch],
    pub(crate) points: &'a mut Points,
}

/// The working memory of a step. Nothing in it outlives one but its capacity.
#[derive(Clone, Debug, Default)]
pub(crate) struct Solver {
    /// By slot: each body's velocity, and how far it has moved in this step.
    pub(crate) velocities: Vec<Motion>,
    pub(crate) moves: Vec<Motion>,
    /// By slot: the velocity without this substep's contacts.
    untouched: Vec<Motion>,
    movers: Vec<Mover>,
    /// By slot: the last pass over the contacts that jolted it.
    jolted: Vec<u32>,
    passes: u32,
    body_tensors: Vec<Tensor>,
    drags: Vec<Drag>,
    schedule: Schedule,
    groups: Vec<Group>,
    rows: Vec<Row>,
    responses: Responses,
    rollings: Vec<Rolling>,
}

impl Solver {
    /// Takes the `awake` bodies, in the order of their slots, through `substeps` of `time` each.
    pub(crate) fn solve<'a>(
        &mut self,
        awake: impl Iterator<Item = &'a Body>,
        contacts: Contacts<'_>,
        gravity: Vec4,
        (substeps, time): (u32, f32),
    ) {
        self.load_bodies(awake, gravity, time);
        let softness = Softness::new(STIFFNESS / time, DAMPING_RATIO, time);
        let (mut links, mut first) = (contacts.links, 1);
        while first < self.movers.len() {
            let (count, end) = schedule::next_block(links, self.movers.len());
            let (block, slots) = (&links[..count], first..end);
            let mut contacts =
                Contacts { links: block, patches: contacts.patches, points: contacts.points };
            self.load_contacts(&contacts, slots.clone(), time);
            for _ in 0..substeps {
                self.accelerate(slots.clone());
                self.push(softness, 1.0 / time);
                for (moved, velocity) in
                    self.moves[first..end].iter_mut().zip(&self.velocities[first..])
                {
                    *moved = moved.plus(*velocity, time);
                }
                self.relax(Pass::Substep, 1.0 / time);
            }
            self.store_contacts(&mut contacts, time);
            self.bounce(&mut contacts, time * substeps as f32, time);
            (links, first) = (&links[count..], end);
        }
    }

    fn load_bodies<'a>(&mut self, awake: impl Iterator<Item = &'a Body>, gravity: Vec4, time: f32) {
        self.body_tensors.clear();
        self.drags.clear();
        self.movers.clear();
        self.movers.push(Mover { thickness: f32::INFINITY, even: true, ..Mover::default() });
        self.velocities.clear();
        self.velocities.push(Motion::default());
        for body in awake {
            let (inverse_inertias, turning, tensor) =
                if let Some(inverses) = body.inertia.even_inverses() {
                    let inverses = scale(inverses.into(), body.free_planes).into();
                    (inverses, scale(body.torque, inverses), None)
                } else {
                    let tensor = body.inverse_inertia();
                    self.body_tensors.push(tensor);
                    (
                        from_fn(|i| tensor[i].to_array()[i]),
                        apply(&tensor, body.torque),
                        Some(self.body_tensors.len() as u32 - 1),
                    )
                };
            let mut damping = if body.is_dynamic() { body.damping } else { [0.0; 2] };
            if let Some(spring) = body.spring.filter(|_| body.is_dynamic()) {
                let drag = Drag::new(self.movers.len(), body, spring, time);
                damping[1] += spring.angular_damping * drag.leverage();
                self.drags.push(drag);
            }
            let inverse_mass = body.inverse_mass();
            // No substep adds more than the fastest speed there is.
            let (linear, angular) =
                ((body.acceleration(gravity) * time).into(), (turning * time).into());
            self.movers.push(Mover {
                inverse_masses: (body.free_axes * inverse_mass).into(),
                inverse_inertias,
                inverse_mass,
                thickness: if body.is_dynamic() { body.outline.thickness } else { f32::INFINITY },
                tensor,
                even: !body.is_dynamic()
                    || tensor.is_none()
                        && (body.free_axes, body.free_planes) == (Vec4::ONE, [1.0; 6]),
                gain: Motion { linear: capped(linear), angular: capped(angular) },
                retained: damping
                    .map(|rate| if rate > 0.0 { libm::expf(-rate * time) } else { 1.0 }),
            });
            self.velocities.push(Motion::new(body.velocity, body.spin));
        }
        self.jolted.clear();
        self.jolted.resize(self.movers.len(), 0);
        self.passes = 0;
        for motions in [&mut self.moves, &mut self.untouched] {
            motions.clear();
            motions.resize(self.movers.len(), Motion::default());
        }
    }

    fn load_contacts(&mut self, contacts: &Contacts<'_>, slots: Range<usize>, time: f32) {
        self.groups.clear();
        self.rows.clear();
        self.responses.clear();
        self.rollings.clear();
        let idle = Patch::default();
        self.schedule.plan(contacts.links, &self.movers, |indices| {
            let (mut slots, mut links) = ([[0; LANES]; 2], [0; LANES]);
            let (mut patches, mut points) = ([&idle; LANES], [[].as_slice(); LANES]);
            for (lane, &index) in indices.iter().enumerate() {
                let link = &contacts.links[index as usize];
                ([slots[0][lane], slots[1][lane]], links[lane]) = (link.slots, index);
                (patches[lane], points[lane]) =
                    (&contacts.patches[link.patch as usize], contacts.points.get(link.run));
            }
            let movers: Movers<'_> =
                from_fn(|side| from_fn(|lane| &self.movers[slots[side][lane] as usize]));

            let rolls = patches.iter().any(|patch| patch.material.rolling_resistance > 0.0);
            let mut group = Group {
                batch: Batch::new(
                    slots,
                    &movers,
                    Wide(patches.map(|patch| patch.material.friction)),
                ),
                rows: self.rows.len()..0,
                response: self.responses.add(&movers, &self.body_tensors),
                rolling: rolls
                    .then(|| push(&mut self.rollings, rolling(&movers, patches, points, time))),
                links,
                lanes: indices.len(),
                bouncy: patches.iter().any(|patch| patch.material.restitution > 0.0),
            };
            let rolling = group.rolling.map(|index| &self.rollings[index as usize]);
            let motions = (&self.velocities[..], &mut self.untouched[..]);
            with_response!(group.response, self.responses, |response| {
                group.batch.prepare(response, points, motions, rolling, time, &mut self.rows);
            });
            group.rows.end = self.rows.len();
            self.groups.push(group);
        });
        // `untouched` has gathered the effect of the last step's forces. Leave it as a substep before would have.
        for (untouched, velocity) in
            self.untouched[slots.clone()].iter_mut().zip(&self.velocities[slots])
        {
            *untouched = velocity.plus(*untouched, -1.0);
        }
    }

    /// Applies forces, and starts the contacts warm. Contacts and inertia hold still for the step, so giving the
    /// last substep's impulses again is the same as giving each body the change that they made to it.
    fn accelerate(&mut self, slots: Range<usize>) {
        let motions =
            self.velocities[slots.clone()].iter_mut().zip(&mut self.untouched[slots.clone()]);
        for ((velocity, untouched), mover) in motions.zip(&self.movers[slots.clone()]) {
            let carried = velocity.plus(*untouched, -1.0);
            let (linear, angular) = velocity.parts();
            *untouched = Motion::new(linear * mover.retained[0], angular * mover.retained[1])
                .plus(mover.gain, 1.0);
            *velocity = untouched.plus(carried, 1.0);
        }
        for drag in self.drags.iter().filter(|drag| slots.contains(&drag.slot)) {
            let pull = drag.pull(self.velocities[drag.slot], self.moves[drag.slot]);
            for motions in [&mut self.velocities, &mut self.untouched] {
                motions[drag.slot] = motions[drag.slot].plus(pull, 1.0);
            }
        }
    }

    fn store_contacts(&self, contacts: &mut Contacts<'_>, time: f32) {
        let hertz = 1.0 / time;
        for group in &self.groups {
            for (lane, &link) in group.links[..group.lanes].iter().enumerate() {
                let link = &contacts.links[link as usize];
                let patch = &mut contacts.patches[link.patch as usize];
                patch.impulse = 0.0;
                for (point, row) in
                    contacts.points.get_mut(link.run).iter_mut().zip(&self.rows[group.rows.clone()])
                {
                    (point.gap, point.force) = (row.gap.0[lane], row.impulse.0[lane] * hertz);
                    point.friction = Vec4::from(row.friction.lane(lane)) * hertz;
                    patch.impulse += row.total.0[lane];
                }
                if let Some(index) = group.rolling {
                    patch.rolling =
                        Bivector::from(self.rollings[index as usize].impulse.lane(lane)) * hertz;
                }
            }
        }
    }
}

fn push<T>(list: &mut Vec<T>, item: T) -> u32 {
    list.push(item);
    list.len() as u32 - 1
}

fn rolling(
    movers: &Movers<'_>,
    patches: [&Patch; LANES],
    points: [&[Point]; LANES],
    time: f32,
) -> Rolling {
    // The distance from the contact's plane to the nearer center that can move.
    let radius = |lane: usize| {
        let Some(point) = points[lane].first() else { return 0.0 };
        let moving = (0..2).filter(|&side| movers[side][lane].inverse_mass > 0.0);
        moving.map(|side| point.arms[side].dot(point.normal).abs()).fold(f32::MAX, f32::min)
    };
    // At least the largest eigenvalue of the inverse inertia.
    let readiness = |mover: &Mover| match mover.tensor {
        Some(_) => mover.inverse_inertias.iter().sum(),
        None => mover.inverse_inertias.into_iter().fold(0.0, f32::max),
    };
    Rolling {
        reach: Wide(from_fn(|lane| patches[lane].material.rolling_resistance * radius(lane))),
        inertia: Wide(from_fn(|lane| readiness(movers[0][lane]) + readiness(movers[1][lane])))
            .recip_above(Wide::ZERO),
        impulse: Wides::from_lanes(patches.map(|patch| (patch.rolling * time).into())),
    }
}
