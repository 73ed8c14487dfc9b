//! The pushes that characters have asked for since the last step. Each lasts for the next one.

use super::bodies::Bodies;
use crate::BodyHandle;
use crate::solver::Push;
use alloc::vec::Vec;

/// Each with its pusher and the body that is pushed.
#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Pushes(Vec<([BodyHandle; 2], Push)>);

impl Pushes {
    /// Replaces any between the same two `bodies`.
    pub(super) fn set(&mut self, bodies: [BodyHandle; 2], push: Push) {
        self.0.retain(|&(known, _)| known != bodies);
        self.0.push((bodies, push));
    }

    /// Those on awake dynamic bodies, each with that body's place among the awake.
    pub(super) fn acting(&self, bodies: &Bodies) -> impl Iterator<Item = (usize, Push)> {
        self.0.iter().filter_map(|&([_, body], push)| {
            bodies.get(body).filter(|body| body.is_dynamic())?;
            Some((bodies.slot(body.index).checked_sub(1)? as usize, push))
        })
    }

    pub(super) fn clear(&mut self) {
        self.0.clear();
    }
}
