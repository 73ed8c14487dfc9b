//! A shape as a flat program, which is what SIMD and the GPU run, and what is stored.

use crate::{Combine, Heightfield, Modifier, Polychoron, Polytope, Primitive, Sdf};
use alloc::sync::Arc;
use core::any::Any;
use core::fmt::{self, Debug, Formatter};

/// One step of a [`Shape`](crate::Shape)'s program, which works on a current point, a stack of saved points and one of
/// distances.
///
/// At most [`MAX_DEPTH`](crate::Shape::MAX_DEPTH) points are saved, and one more distance than that. One distance is left
/// at the end.
#[derive(Clone, Debug, PartialEq)]
pub enum Instruction {
    /// Pushes the primitive's distance at the current point.
    Primitive(Primitive),
    /// Pushes the greatest distance from the polytope's planes to the current point.
    Polytope(Arc<Polytope>),
    /// Pushes the polychoron's field at the current point.
    Polychoron(Arc<Polychoron>),
    /// Pushes the heightfield's field at the current point.
    Heightfield(Arc<Heightfield>),
    /// Pushes the distance of a shape of the user's own at the current point.
    Custom(CustomShape),
    /// Pops b and then a, and pushes their combination.
    Combine(Combine),
    /// Saves the current point, and moves it as the modifier says on the way in.
    Enter(Modifier),
    /// Restores the point, and mends the top distance as the same modifier says on the way out.
    Leave(Modifier),
}

/// A shape of your own within a [`Shape`](crate::Shape). It equals only its clones.
#[derive(Clone)]
pub struct CustomShape {
    pub(super) sdf: Arc<dyn Own>,
    pub(super) name: &'static str,
}

/// A shape whose type can be asked for.
pub(super) trait Own: Sdf + Any + Send + Sync {}

impl<S: Sdf + Any + Send + Sync> Own for S {}

impl CustomShape {
    /// The shape.
    pub fn sdf(&self) -> &dyn Sdf {
        &*self.sdf
    }

    /// The name of its type, for messages.
    pub fn name(&self) -> &'static str {
        self.name
    }
}

impl PartialEq for CustomShape {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.sdf, &other.sdf)
    }
}

impl Debug for CustomShape {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "Shape::custom({})", self.name)
    }
}
