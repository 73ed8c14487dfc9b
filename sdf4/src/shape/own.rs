//! Getting at a shape of the user's own again.

use super::{Node, Shape};
use crate::Sdf;
use alloc::sync::Arc;
use core::any::Any;
use once_cell::race::OnceBox;

impl Shape {
    /// What was given to [`custom`](Self::custom), if this is no more than that and it is an `S`.
    pub fn as_custom<S: Sdf + 'static>(&self) -> Option<&S> {
        let Node::Custom(custom) = &self.0.node else { return None };
        (&*custom.sdf as &dyn Any).downcast_ref()
    }

    /// Lets `edit` change what [`as_custom`](Self::as_custom) gives. It is copied first if a clone shares it.
    ///
    /// ```
    /// use sdf4::{Hypersphere, Sdf, Shape, Vec4};
    ///
    /// let (small, large) = (Hypersphere::new(1.0)?, Hypersphere::new(2.0)?);
    /// let mut shape = Shape::custom(small);
    /// let clone = shape.clone();
    /// shape.edit_custom(|ball: &mut Hypersphere| *ball = large);
    /// assert_eq!([shape.extent(), clone.extent()], [large.extent(), small.extent()]);
    /// # Ok::<(), sdf4::ShapeError>(())
    /// ```
    pub fn edit_custom<S: Sdf + Clone + Send + Sync + 'static, R>(
        &mut self,
        edit: impl FnOnce(&mut S) -> R,
    ) -> Option<R> {
        if self.sole_custom::<S>().is_none() {
            *self = Self::custom(self.as_custom::<S>()?.clone());
        }
        let result = edit(self.sole_custom()?);
        // A new leaf has none of what was worked out for the old one.
        if let Node::Custom(custom) = &self.0.node {
            *self = Self::leaf(Node::Custom(custom.clone()));
        }
        Some(result)
    }

    fn sole_custom<S: 'static>(&mut self) -> Option<&mut S> {
        let built = Arc::get_mut(&mut self.0)?;
        let Node::Custom(custom) = &mut built.node else { return None };
        // The program shares it too.
        built.program = OnceBox::new();
        (Arc::get_mut(&mut custom.sdf)? as &mut dyn Any).downcast_mut()
    }
}
