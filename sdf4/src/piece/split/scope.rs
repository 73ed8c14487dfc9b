use crate::piece::term::Term;
use crate::piece::{Piece, mix};
use crate::{Frame, Modifier, Part, Sdf, Structure};

/// What the operators above a node ask of it.
#[derive(Clone, Copy)]
pub(super) struct Scope {
    pub(super) frame: Frame,
    pub(super) scale: f32,
    /// The solid is where the field, in the root's lengths, is at most this.
    pub(super) level: f32,
    /// Whether it is the outside of that which is wanted.
    pub(super) outside: bool,
    /// The first and the last part number that its pieces may have. `None` in a cutter, which names no parts.
    pub(super) parts: Option<[u32; 2]>,
    pub(super) id: u32,
}

impl Scope {
    pub(super) const ROOT: Self = Self {
        frame: Frame::IDENTITY,
        scale: 1.0,
        level: 0.0,
        outside: false,
        parts: Some([0, u32::MAX]),
        id: 0,
    };

    pub(super) fn flipped(&self) -> Self {
        Self { outside: !self.outside, ..*self }
    }

    /// The scope of a second operand.
    pub(super) fn second(&self) -> Self {
        Self { parts: None, id: mix(self.id, u32::MAX), ..*self }
    }

    #[inline]
    pub(super) fn placed(&self, frame: Frame) -> Self {
        Self {
            frame: self.frame * Frame { position: frame.position * self.scale, ..frame },
            ..*self
        }
    }

    /// The scope within a modifier that needs no splitting.
    #[inline]
    pub(super) fn enter(&self, modifier: &Modifier) -> Option<Self> {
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

    #[inline]
    pub(super) fn part(&self, part: &Part<'_>) -> Self {
        let parts = self.parts.map(|[first, last]| {
            [0, part.count - 1]
                .map(|index| first.saturating_add(part.number).saturating_add(index).min(last))
        });
        let placed = part.pose.map_or(*self, |pose| self.placed(pose.into()));
        Self { parts, id: mix(self.id, part.number), ..placed }
    }

    #[inline]
    pub(super) fn term<'a>(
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

    #[inline]
    pub(super) fn whole<'a>(mut self, mut shape: &'a dyn Sdf) -> Option<Piece<'a>> {
        loop {
            match shape.structure() {
                Structure::Modified(inner, modifier) => {
                    (self, shape) = (self.enter(modifier)?, inner)
                }
                Structure::Parts(_) | Structure::Intersection(..) | Structure::Difference(..) => {
                    return None;
                }
                leaf => return self.term(shape, leaf).map(|(term, frame)| Piece::new(term, frame)),
            }
        }
    }
}
