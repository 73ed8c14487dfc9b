//! The frame, the scale and the level that are handed down a CSG tree.

use crate::hash::mix;
use crate::piece::Piece;
use crate::piece::term::Term;
use crate::{Frame, Mat4, Modifier, Part, Sdf, Structure, Vec4};

/// What the operators above a node ask of it.
#[derive(Clone, Copy)]
pub(crate) struct Scope {
    pub(crate) frame: Frame,
    pub(crate) scale: f32,
    /// The solid is where the field, in the root's lengths, is at most this.
    pub(crate) level: f32,
    /// Whether it is the outside of that which is wanted.
    pub(crate) outside: bool,
    /// The first and the last part number that its pieces may have. `None` in a cutter, which names no parts.
    pub(crate) parts: Option<[u32; 2]>,
    pub(crate) id: u32,
    /// How many shells and mirrors it is within.
    pub(crate) shells: u8,
    pub(crate) mirrors: u8,
}

impl Scope {
    pub(crate) const ROOT: Self = Self {
        frame: Frame::IDENTITY,
        scale: 1.0,
        level: 0.0,
        outside: false,
        parts: Some([0, u32::MAX]),
        id: 0,
        shells: 0,
        mirrors: 0,
    };

    pub(crate) fn flipped(&self) -> Self {
        Self { outside: !self.outside, ..*self }
    }

    /// The scope of a second operand.
    pub(crate) fn second(&self) -> Self {
        Self { parts: None, id: mix(self.id, u32::MAX), ..*self }
    }

    #[inline]
    pub(crate) fn placed(&self, frame: Frame) -> Self {
        Self {
            frame: self.frame * Frame { position: frame.position * self.scale, ..frame },
            ..*self
        }
    }

    /// The scope of the image in a mirror.
    pub(crate) fn mirrored(&self, normal: Vec4) -> Self {
        let axes = Mat4 { columns: Vec4::AXES.map(|axis| axis.reflect(normal)) };
        Self { id: mix(self.id, 1), ..self.placed(Frame { axes, position: Vec4::ZERO }) }
    }

    /// The scope within a modifier that needs no splitting.
    #[inline]
    pub(crate) fn enter(&self, modifier: &Modifier) -> Option<Self> {
        match *modifier {
            Modifier::Pose { pose, to_local } => {
                Some(self.placed(Frame { axes: to_local.transpose(), position: pose.position }))
            }
            Modifier::Scale(factor) => Some(Self { scale: self.scale * factor, ..*self }),
            Modifier::Round(radius) => {
                Some(Self { level: self.level + radius * self.scale, ..*self })
            }
            _ => None,
        }
    }

    /// The scope of one part of a union.
    #[inline]
    pub(crate) fn part(&self, part: &Part<'_>) -> Self {
        let parts = self.parts.map(|[first, last]| {
            [0, part.count - 1]
                .map(|index| first.saturating_add(part.number).saturating_add(index).min(last))
        });
        let placed = part.pose.map_or(*self, |pose| self.placed(pose.into()));
        Self { parts, id: mix(self.id, part.number), ..placed }
    }

    /// `shape` as a leaf, and its frame. `None` if nothing is left of it.
    #[inline]
    pub(crate) fn term<'a>(
        &self,
        shape: &'a dyn Sdf,
        structure: Structure<'a>,
    ) -> Option<(Term<'a>, Frame)> {
        let (term, axes) = Term::new(shape, structure, self.scale, self.level)?;
        Some((
            term,
            axes.map_or(self.frame, |axes| Frame { axes: self.frame.axes * axes, ..self.frame }),
        ))
    }

    /// `shape` as one piece, if it is a leaf under modifiers that need no splitting.
    #[inline]
    pub(crate) fn whole<'a>(mut self, mut shape: &'a dyn Sdf) -> Option<Piece<'a>> {
        loop {
            match shape.structure() {
                Structure::Modified(inner, modifier) => {
                    (self, shape) = (self.enter(modifier)?, inner)
                }
                Structure::Parts(_) | Structure::Intersection(..) | Structure::Difference(..) => {
                    return None;
                }
                #[cfg(feature = "alloc")]
                Structure::Polychoron(_) | Structure::Heightfield(_) => return None,
                leaf => return self.term(shape, leaf).map(|(term, frame)| Piece::new(term, frame)),
            }
        }
    }
}
