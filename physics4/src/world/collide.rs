//! Brings the awake bodies' pairs up to date, and lists those that the solver must respect.

use super::bodies::{Bodies, GROUND};
use super::broad::NEAR;
use super::graph::{Edge, Fit, Graph, JointEdge};
use super::narrow::{self, Narrow, stays_apart};
use super::seams::Seams;
use super::shapes::Shapes;
use super::sleep::RISING_TIME;
use crate::Body;
use crate::solver::{Motion, Patch, Tracking};
use alloc::vec::Vec;
use sdf4::{Bivector, Vec4};

/// Patches follow their bodies in each substep if those move against each other by this share of their thickness in a step.
const LIVELY: f32 = 0.01;

/// The same for curved pieces, and for bodies that turn together.
const CALM: f32 = 0.0005;

/// A curved patch that does not follow its bodies wears out this many times sooner, since its normal lags.
const LAG: f32 = LIVELY / CALM;

/// The pairs that one thread takes at a time.
const CHORE: usize = 32;

/// An edge of the graph that the solver must respect.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Constraint {
    /// A pair that has patches, or had before its ghosts were dropped.
    Pair(u32, Tracking),
    Joint(u32),
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Link {
    pub(super) constraint: Constraint,
    pub(super) bodies: [u32; 2],
    pub(super) stacked: bool,
    /// How far a hollow turns its normal in this step, in radians.
    pub(super) turn: f32,
}

impl Link {
    /// Also takes from `fit` the slack that this step uses up.
    #[inline]
    fn new(bodies: &Bodies, pair: u32, ends: [u32; 2], fit: &mut Fit, step: f32) -> Self {
        let (wear, tracking) = wear(bodies, ends, *fit, step);
        fit.slack -= wear;
        Self {
            constraint: Constraint::Pair(pair, tracking),
            bodies: ends,
            stacked: fit.stacked,
            turn: wear * fit.hollow,
        }
    }
}

/// A pair whose patches are to be found anew.
#[derive(Clone, Debug)]
struct Job {
    pair: u32,
    bodies: [u32; 2],
    patches: Vec<Patch>,
    fit: Fit,
}

#[derive(Clone, Debug, Default)]
struct Chore {
    jobs: Vec<Job>,
    scratch: narrow::Scratch,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Collider {
    pub(super) links: Vec<Link>,
    pub(super) sensor_pairs: Vec<u32>,
    sifted: Vec<Edge>,
    /// It only grows.
    chores: Vec<Chore>,
    seams: Seams,
}

/// How far two bodies move against each other with these `moves`: as either sees it, and as the world does.
#[inline]
pub(super) fn relative_travel(bodies: [&Body; 2], moves: [Motion; 2]) -> [f32; 2] {
    let small = usize::from(bodies[1].outline.radius < bodies[0].outline.radius);
    let turn = |side: usize| {
        if bodies[side].outline.swing() > 0.0 { moves[side].angular() } else { Bivector::ZERO }
    };
    let (own, frame, outline) = (turn(small), turn(1 - small), &bodies[small].outline);
    let arm = bodies[small].center - bodies[1 - small].center;
    let shift = moves[small].linear() - moves[1 - small].linear();
    let (carried, swing) = (frame.velocity_at(arm), outline.swing());
    [
        (shift - carried).length() + (own - frame).length() * swing,
        shift.length() + carried.length() + own.length() * swing + frame.length() * outline.radius,
    ]
}

/// How much of a pair's slack this step uses up, and how its patches must keep to its bodies.
#[inline]
fn wear(bodies: &Bodies, indices: [u32; 2], fit: Fit, step: f32) -> (f32, Tracking) {
    let [a, b] = indices.map(|index| bodies.track(index));
    let mut still = a.stride + b.stride;
    // One that is slowly toppling must feel its weight go over.
    let topples = a.rising.max(b.rising) > RISING_TIME && !fit.stacked;
    if still > CALM * fit.thickness || topples {
        let pair = indices.map(|index| &bodies[index]);
        let moves =
            [Motion::new(a.shift, pair[0].spin * step), Motion::new(b.shift, pair[1].spin * step)];
        let followed;
        [followed, still] = relative_travel(pair, moves);
        if still > (4.0 * followed).max(CALM * fit.thickness) {
            return (followed, Tracking::Anchored);
        } else if topples || still > fit.thickness * if fit.curved { CALM } else { LIVELY } {
            return (followed, Tracking::Following);
        }
    }
    (if fit.curved { LAG * still } else { still }, Tracking::Still)
}

impl Collider {
    /// What the awake bodies reach wakes, and is gone through too.
    pub(super) fn collide(
        &mut self,
        bodies: &mut Bodies,
        graph: &mut Graph,
        shapes: Shapes<'_>,
        gravity: Vec4,
        step: f32,
    ) {
        self.links.clear();
        self.sensor_pairs.clear();
        let mut seen = 0;
        while seen < bodies.awake.len() {
            let (first_link, mut jobs) = (self.links.len(), 0);
            for place in seen..bodies.awake.len() {
                self.review(bodies, graph, bodies.awake[place], &mut jobs, step);
            }
            seen = bodies.awake.len();

            let (narrow, chores) =
                (Narrow { bodies, down: gravity.normalize_or_zero(), step }, jobs.div_ceil(CHORE));
            shapes.for_each(&mut self.chores[..chores], &|Chore { jobs, scratch }, shapes| {
                for job in jobs {
                    job.fit = narrow.find(job.bodies, &mut job.patches, job.fit, shapes, scratch);
                }
            });
            for Job { pair, bodies: ends, patches, mut fit } in
                self.chores[..chores].iter_mut().flat_map(|chore| chore.jobs.drain(..))
            {
                if !patches.is_empty() {
                    self.links.push(Link::new(bodies, pair, ends, &mut fit, step));
                    self.seams.note(bodies, pair, ends, patches.len());
                }
                graph.set_patches(bodies, pair, patches, fit);
            }
            for index in self.links[first_link..].iter().flat_map(|link| link.bodies) {
                if bodies.slot(index) == 0 && index != GROUND && bodies[index].is_dynamic() {
                    bodies.wake(index);
                }
            }
        }
        // A pair that this leaves with no patch stays linked. It has woken its bodies, so they must sleep together.
        self.seams.hide(bodies, graph, shapes.lookup());
    }

    /// Links a body's joints and those of its pairs whose patches still hold, and makes jobs of those that must be looked at.
    #[inline]
    fn review(
        &mut self,
        bodies: &Bodies,
        graph: &mut Graph,
        index: u32,
        jobs: &mut usize,
        step: f32,
    ) {
        let slot = bodies.slot(index);
        for &JointEdge { joint, ends } in graph.ties(index) {
            let is_first = ends.iter().all(|&end| bodies.slot(end).wrapping_sub(1) >= slot - 1);
            if is_first && ends.iter().any(|&end| end != GROUND && bodies[end].is_dynamic()) {
                self.links.push(Link {
                    constraint: Constraint::Joint(joint),
                    bodies: ends,
                    stacked: false,
                    turn: 0.0,
                });
            }
        }
        for place in 0..self.sift(bodies, graph.edges(index), index) {
            let id = self.sifted[place].pair;
            let pair = &mut graph.pairs[id];
            if pair.sensor {
                self.sensor_pairs.push(id);
                continue;
            }
            if !pair.patches.is_empty() {
                pair.fit.slack -=
                    bodies.track(pair.bodies[0]).surprise + bodies.track(pair.bodies[1]).surprise;
                let link = Link::new(bodies, id, pair.bodies, &mut pair.fit, step);
                if pair.fit.slack >= 0.0 {
                    self.links.push(link);
                    continue;
                }
            } else if let Some(parting) = pair.fit.parting {
                let gap = parting.gap(bodies, pair.bodies);
                if stays_apart(pair.bodies.map(|index| bodies.track(index)), parting.normal, gap) {
                    graph.rest(bodies, id, gap - 0.5 * NEAR);
                    continue;
                }
            }
            if self.chores.len() == *jobs / CHORE {
                self.chores.push(Chore { jobs: Vec::with_capacity(CHORE), ..Chore::default() });
            }
            let (bodies, fit) = (pair.bodies, pair.fit);
            self.chores[*jobs / CHORE].jobs.push(Job {
                pair: id,
                bodies,
                patches: graph.take_patches(id),
                fit,
            });
            *jobs += 1;
        }
    }

    /// Copies to the start of `sifted`, and counts, those of a body's edges that need work and that no body
    /// before it has seen to. There is no pattern in which they are, so this does not branch.
    #[inline]
    fn sift(&mut self, bodies: &Bodies, edges: &[Edge], index: u32) -> usize {
        let (slot, foreseen) = (bodies.track(index).slot, bodies.track(index).foreseen());
        if self.sifted.len() < edges.len() {
            self.sifted.resize(2 * edges.len(), edges[0]);
        }
        let mut count = 0;
        for &edge in edges {
            let track = bodies.track(edge.other);
            let busy = foreseen + track.foreseen() > edge.idle_until;
            self.sifted[count] = edge;
            count += usize::from(busy & (track.slot.wrapping_sub(1) >= slot));
        }
        count
    }
}
