//! The shapes of a world's bodies, with their type erased, so that the engine is compiled once.

use crate::threads;
use alloc::vec::Vec;
use sdf4::Sdf;

pub(super) trait ShapeList {
    /// The shape of the body with this index.
    fn of(&self, body: u32) -> &dyn Sdf;
}

impl<S: Sdf> ShapeList for Vec<Option<S>> {
    fn of(&self, body: u32) -> &dyn Sdf {
        self[body as usize].as_ref().expect("a body in use has a shape")
    }
}

pub(super) type Lookup<'a> = &'a dyn ShapeList;

#[derive(Clone, Copy)]
pub(super) enum Shapes<'a> {
    Local(Lookup<'a>),
    Shared(&'a (dyn ShapeList + Sync)),
}

impl<'a> Shapes<'a> {
    pub(super) fn lookup(self) -> Lookup<'a> {
        match self {
            Self::Local(lookup) => lookup,
            Self::Shared(lookup) => lookup,
        }
    }

    /// Does `work` on each of `items`, on several threads if the shapes allow it.
    pub(super) fn for_each<T: Send>(
        self,
        items: &mut [T],
        work: &(impl Fn(&mut T, Lookup<'a>) + Sync),
    ) {
        match self {
            Self::Local(lookup) => items.iter_mut().for_each(|item| work(item, lookup)),
            Self::Shared(lookup) => threads::for_each(items, &|item| work(item, lookup)),
        }
    }
}
