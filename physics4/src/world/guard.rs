//! The last guard against tunneling.
//!
//! Contacts are found for the velocities that a step starts with, and are flat. They miss a body that is struck
//! within the step, and a bowl that curves up across a fast ball's path. So a ball inside each fast body is
//! swept along the move that the solver made, and the move is cut short where that ball meets something.
//! The velocity is kept, for the next step's contacts to deal with.

use super::{Shapes, State};
use crate::body::Body;
use crate::manifold;
use crate::solver::Motion;
use sdf4::{Hypersphere, Pose, Sdf, Vec4};

/// The swept ball's radius, as a share of the body's thickness. A body that moves less than this is not swept.
const CORE: f32 = 0.5;

/// The most strides in a sweep. If they run out, the move ends there.
const MAX_STRIDES: usize = 4096;

/// The most passes over the fast bodies. Cutting one move short can put it in the way of another.
const MAX_PASSES: usize = 8;

impl State {
    pub(super) fn guard(&mut self, shapes: Shapes<'_>) {
        self.found.clear();
        for (&index, moved) in self.awake.iter().zip(&self.solver.moves[1..]) {
            let body = &self.bodies[index];
            let core = CORE * body.outline.thickness;
            if moved.parts().0.length_squared() > core * core && body.is_dynamic() && !body.sensor {
                self.found.push(index);
            }
        }
        for _ in 0..MAX_PASSES {
            let mut cut = false;
            for place in 0..self.found.len() {
                cut |= self.cut_short(self.found[place], shapes);
            }
            if !cut {
                break;
            }
        }
        self.found.clear();
    }

    /// Says whether the body's move was cut.
    fn cut_short(&mut self, index: u32, shapes: Shapes<'_>) -> bool {
        let slot = |index: u32| self.tracks[index as usize].slot as usize;
        let shift = |index: u32| self.solver.moves[slot(index)].parts().0;
        let body = &self.bodies[index];
        let mut first = (1.0, index);
        self.broad.overlapping(
            body.outline.swept(body.pose, body.center, shift(index), 0.0),
            |other_index| {
                let other = &self.bodies[other_index];
                if other.sensor || !self.interact(index, other_index) {
                    return;
                }
                let path = shift(index) - shift(other_index);
                // A 3D body's core is a line along w, so it is the 4D body's that is swept against it.
                let share = if other.is_dynamic()
                    && !other.outline.is_prism()
                    && (body.outline.is_prism() || other.outline.thickness < body.outline.thickness)
                {
                    sweep(other, -path, body, shapes(index))
                } else {
                    sweep(body, path, other, shapes(other_index))
                };
                if share < first.0 {
                    first = (share, other_index);
                }
            },
        );
        let (share, other) = first;
        for index in [index, other] {
            let track = &mut self.tracks[index as usize];
            if share < 1.0 && self.bodies[index].is_dynamic() && track.slot > 0 {
                let moved = &mut self.solver.moves[track.slot as usize];
                let (shift, turn) = moved.parts();
                // The solver has brought the gaps up to date with the whole move, so they must expire.
                track.travel += f64::from(shift.length());
                *moved = Motion::new(shift * share, turn);
            }
        }
        share < 1.0
    }
}

/// The share of `path` that the core of `body` can go before it meets `other`.
fn sweep(body: &Body, path: Vec4, other: &Body, shape: &dyn Sdf) -> f32 {
    let (core, length) = (CORE * body.outline.thickness, path.length());
    let Ok(ball) = Hypersphere::new(core) else { return 1.0 };
    if length <= core {
        return 1.0;
    }
    let start = other.pose.inverse_transform_point(body.pose.transform_point(body.outline.core));
    let path = other.pose.inverse_transform_vector(path);
    let distance = |share: f32| {
        let point = start + path * share;
        let bound = shape.distance(point);
        if bound >= core || shape.is_exact() {
            return bound;
        }
        let nearest =
            manifold(shape, Pose::IDENTITY, &ball, Pose::from_position(point), core).deepest();
        nearest.map_or(core, |contact| contact.distance) + core
    };
    let (mut share, mut here) = (0.0, distance(0.0));
    if here <= 0.0 {
        return 1.0;
    }
    // One that starts too near may go on, as long as it comes little nearer.
    let limit = core.min(0.95 * here);
    for _ in 0..MAX_STRIDES {
        let next = (share + (here - limit).max(0.5 * here) / length).min(1.0);
        here = distance(next);
        if here < limit {
            break;
        }
        share = next;
        if share == 1.0 {
            break;
        }
    }
    share
}
