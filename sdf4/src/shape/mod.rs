//! Shapes built at run time.

#[cfg(feature = "simd")]
pub(crate) mod batch;
mod debug;
mod program;

pub use program::Instruction;

use crate::sdf::descend;
use crate::{
    Cast, Combine, Extent, March, Modified, Modifier, Operation, Polytope, Pose, Primitive, Ray,
    Sdf, ShapeError, Vec4,
};
use alloc::{sync::Arc, vec, vec::Vec};

/// Any shape of this crate in one type: a flat program of primitives, polytopes and operators. Clones share it.
///
/// ```
/// use sdf4::{Csg, Hypercube, Hypersphere, IntoShape, Operation, Sdf, Shape, Vec4};
///
/// let bead = Hypersphere::new(0.3)?;
/// let mut parts = vec![Shape::from(Hypercube::new([1.0; 4])?)];
/// for axis in Vec4::AXES {
///     parts.push(bead.translated(axis * 0.5)?.build()?);
/// }
/// let die = Shape::combine(Operation::Subtract, 0.0, parts)?;
/// assert!(die.contains(Vec4::W * -0.4) && !die.contains(Vec4::W * 0.4));
/// # Ok::<(), sdf4::ShapeError>(())
/// ```
#[derive(Clone)]
pub struct Shape(Arc<Built>);

struct Built {
    form: Form,
    program: Vec<Instruction>,
    extent: Extent,
    is_exact: bool,
    ignores_w: bool,
    /// The most combinations that wait for their second part at once.
    combinations: usize,
    /// The most modifiers around any one part.
    modifiers: usize,
}

/// What has better answers to casts and closest points than the field alone gives.
enum Form {
    Primitive(Primitive),
    Polytope(Arc<Polytope>),
    /// One of these three, posed or scaled.
    Placed(Modified<Shape>),
    Composite,
}

/// What can become a [`Shape`]: primitives, polytopes, shapes, and all that [`Csg`](crate::Csg) makes of them.
pub trait IntoShape {
    /// The same shape as a program. It is refused if it nests deeper than [`Shape::MAX_DEPTH`].
    fn build(self) -> Result<Shape, ShapeError>;
}

impl Shape {
    /// How deep modifiers may nest, and how deep combinations may.
    ///
    /// A chain such as `a.union(b).subtract(c)` is one deep, however long it is.
    pub const MAX_DEPTH: usize = 32;

    /// The first part, joined with each of the others in turn. A `blend` of zero keeps the joins sharp.
    pub fn combine(
        operation: Operation,
        blend: f32,
        parts: impl IntoIterator<Item = Self>,
    ) -> Result<Self, ShapeError> {
        let combine = Combine::new(operation, blend)?;
        let mut parts = parts.into_iter();
        parts.next().ok_or(ShapeError::NoParts)?.join(parts.map(|part| (combine, part)))
    }

    pub(crate) fn join(
        self,
        links: impl IntoIterator<Item = (Combine, Self)>,
    ) -> Result<Self, ShapeError> {
        let mut links = links.into_iter().peekable();
        if links.peek().is_none() {
            return Ok(self);
        }
        let mut built = self.composite(self.0.program.clone());
        for (combine, Self(part)) in links {
            built.program.extend_from_slice(&part.program);
            built.program.push(Instruction::Combine(combine));
            built.extent = combine.kind(built.extent, part.extent);
            built.ignores_w &= part.ignores_w;
            built.combinations = built.combinations.max(part.combinations + 1);
            built.modifiers = built.modifiers.max(part.modifiers);
        }
        built.finish()
    }

    /// The instructions, in postfix order.
    pub fn program(&self) -> &[Instruction] {
        &self.0.program
    }

    pub(crate) fn modify(self, modifier: Modifier) -> Result<Self, ShapeError> {
        if modifier == Modifier::pose(Pose::IDENTITY)
            || matches!(modifier, Modifier::Scale(1.0) | Modifier::Round(0.0))
        {
            return Ok(self);
        }
        let program =
            [&[Instruction::Enter(modifier)], self.program(), &[Instruction::Leave(modifier)]]
                .concat();
        let mut built = self.composite(program);
        built.extent = modifier.kind(built.extent);
        built.is_exact = self.is_exact() && modifier.keeps_exact(&self);
        built.ignores_w &= modifier.keeps_ignoring_w();
        built.modifiers += 1;
        if matches!(modifier, Modifier::Pose { .. } | Modifier::Scale(_))
            && !matches!(self.0.form, Form::Composite)
        {
            built.form = Form::Placed(Modified::new(self, modifier));
        }
        built.finish()
    }

    fn composite(&self, program: Vec<Instruction>) -> Built {
        Built { form: Form::Composite, program, is_exact: false, ..*self.0 }
    }

    fn leaf(sdf: &impl Sdf, form: Form, instruction: Instruction) -> Self {
        let (extent, is_exact, ignores_w) = (sdf.extent(), sdf.is_exact(), sdf.ignores_w());
        let program = vec![instruction];
        Self(Arc::new(Built {
            form,
            program,
            extent,
            is_exact,
            ignores_w,
            combinations: 0,
            modifiers: 0,
        }))
    }
}

impl Built {
    fn finish(mut self) -> Result<Shape, ShapeError> {
        for (name, depth) in
            [("combinations", self.combinations), ("poses and other modifiers", self.modifiers)]
        {
            if depth > Shape::MAX_DEPTH {
                return Err(ShapeError::TooDeep { name, limit: Shape::MAX_DEPTH });
            }
        }
        self.extent = self.extent.measure(|axis| program::reach(&self.program, axis, 0.0));
        Ok(Shape(Arc::new(self)))
    }
}

impl Sdf for Shape {
    #[inline]
    fn distance(&self, point: Vec4) -> f32 {
        match &self.0.form {
            Form::Primitive(primitive) => primitive.distance(point),
            _ => program::distance(self.program(), point),
        }
    }

    #[cfg(feature = "simd")]
    fn distances(&self, points: &[Vec4], distances: &mut [f32]) {
        assert_eq!(points.len(), distances.len(), "there must be one distance for each point");
        batch::distances(
            fearless_simd::Level::try_detect().unwrap_or(fearless_simd::Level::baseline()),
            self,
            points,
            distances,
        );
    }

    fn normal(&self, point: Vec4) -> Vec4 {
        self.distance_and_gradient(point).1.normalize_or(Vec4::Y)
    }

    fn distance_and_gradient(&self, point: Vec4) -> (f32, Vec4) {
        match &self.0.form {
            Form::Primitive(primitive) => primitive.distance_and_gradient(point),
            _ => program::distance_and_gradient(self.program(), point),
        }
    }

    fn distance_bounds(&self, from: Vec4, to: Vec4) -> [f32; 2] {
        program::distance_bounds(self.program(), [from, to])
    }

    fn closest_point(&self, point: Vec4) -> Vec4 {
        match &self.0.form {
            Form::Primitive(primitive) => primitive.closest_point(point),
            Form::Polytope(polytope) => polytope.closest_point(point),
            Form::Placed(placed) => placed.closest_point(point),
            Form::Composite => descend(self, point),
        }
    }

    #[inline]
    fn cast(&self, ray: Ray, march: March) -> Cast {
        match &self.0.form {
            Form::Primitive(primitive) => primitive.cast(ray, march),
            Form::Polytope(polytope) => polytope.cast(ray, march),
            Form::Placed(placed) => placed.cast(ray, march),
            Form::Composite => march.trace(self, ray),
        }
    }

    #[inline]
    fn extent(&self) -> Extent {
        self.0.extent
    }

    fn reach(&self, direction: Vec4, margin: f32) -> f32 {
        program::reach(self.program(), direction, margin)
    }

    #[inline]
    fn is_exact(&self) -> bool {
        self.0.is_exact
    }

    #[inline]
    fn ignores_w(&self) -> bool {
        self.0.ignores_w
    }

    #[inline]
    fn as_primitive(&self) -> Option<Primitive> {
        match &self.0.form {
            Form::Primitive(primitive) => Some(*primitive),
            Form::Placed(placed) => placed.as_primitive(),
            _ => None,
        }
    }

    #[inline]
    fn as_posed_primitive(&self) -> Option<(Primitive, Pose)> {
        match &self.0.form {
            Form::Primitive(primitive) => Some((*primitive, Pose::IDENTITY)),
            Form::Placed(placed) => placed.as_posed_primitive(),
            _ => None,
        }
    }

    #[inline]
    fn as_polytope(&self) -> Option<&Polytope> {
        if let Form::Polytope(polytope) = &self.0.form { Some(polytope) } else { None }
    }

    fn as_posed_polytope(&self) -> Option<(&Polytope, Pose)> {
        match &self.0.form {
            Form::Polytope(polytope) => Some((polytope, Pose::IDENTITY)),
            Form::Placed(placed) => placed.as_posed_polytope(),
            _ => None,
        }
    }
}

impl PartialEq for Shape {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || self.program() == other.program()
    }
}

impl From<Primitive> for Shape {
    fn from(primitive: Primitive) -> Self {
        Self::leaf(&primitive, Form::Primitive(primitive), Instruction::Primitive(primitive))
    }
}

impl From<Arc<Polytope>> for Shape {
    fn from(polytope: Arc<Polytope>) -> Self {
        Self::leaf(
            &polytope,
            Form::Polytope(polytope.clone()),
            Instruction::Polytope(polytope.clone()),
        )
    }
}

impl From<Polytope> for Shape {
    fn from(polytope: Polytope) -> Self {
        Arc::new(polytope).into()
    }
}

macro_rules! into_shape {
    ($($type:ty),*) => {$(
        impl IntoShape for $type {
            fn build(self) -> Result<Shape, ShapeError> {
                Ok(self.into())
            }
        }
    )*};
}

into_shape!(Shape, Primitive, Polytope, Arc<Polytope>);
