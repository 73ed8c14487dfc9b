//! The pieces of a union, and what is left of a piece outside one.

use super::scope::Scope;
use super::{MAX_CUTTERS, Mode, Splitter};
use crate::piece::Piece;
use crate::piece::clip::Next;
use crate::{Aabb, Parts, Region, Sdf, Vec4};

impl<'r> Splitter<'r> {
    pub(super) fn union(
        &self,
        shape: &dyn Sdf,
        parts: &dyn Parts,
        scope: &Scope,
        within: Option<&Piece<'_>>,
        next: Next<'_>,
    ) {
        match within {
            Some(piece) if scope.outside => {
                self.without_parts(Some(shape), parts, u32::MAX, scope, piece, next)
            }
            _ => parts.visit(&self.near_level(scope, within), &mut |part| {
                if self.mode != Mode::Disjoint {
                    return self.split(part.shape, &scope.part(&part), within, next);
                }
                self.split(part.shape, &scope.part(&part), within, &mut |piece| {
                    self.without_parts(
                        None,
                        parts,
                        part.number,
                        &scope.second().flipped(),
                        piece,
                        next,
                    );
                });
            }),
        }
    }

    /// Like `near`, for parts whose fields count up to the scope's level.
    #[inline]
    fn near_level(&self, scope: &Scope, within: Option<&Piece<'_>>) -> Region<'r> {
        Region { margin: scope.level.max(0.0) / scope.scale, ..self.near(scope, within) }
    }

    /// Takes the parts with numbers under `end` out of `piece`. `all` is their union, if there is such a shape.
    fn without_parts(
        &self,
        all: Option<&dyn Sdf>,
        parts: &dyn Parts,
        end: u32,
        scope: &Scope,
        piece: &Piece<'_>,
        next: Next<'_>,
    ) {
        let (region, mut numbers, mut count) =
            (self.near_level(scope, Some(piece)), [0; MAX_CUTTERS], 0);
        parts.visit(&region, &mut |part| {
            if part.number < end
                && (all.is_some() || self.overlaps(part.shape, &scope.part(&part), piece))
            {
                numbers[count.min(MAX_CUTTERS - 1)] = part.number;
                count += 1;
            }
        });
        if count > MAX_CUTTERS {
            let range = piece.bounds.finite_magnitude() / scope.scale;
            return self.field(
                all.unwrap_or(&EarlierParts { parts, end, range }),
                scope,
                Some(piece),
                next,
            );
        }
        numbers[..count].sort_unstable();
        self.without_each(parts, &numbers[..count], scope, piece, next);
    }

    fn overlaps(&self, shape: &dyn Sdf, scope: &Scope, piece: &Piece<'_>) -> bool {
        let (plain, mut found) = (Self { mode: Mode::Plain, ..*self }, false);
        plain.split(shape, &Scope { outside: false, ..*scope }, Some(piece), &mut |_| found = true);
        found
    }

    fn without_each(
        &self,
        parts: &dyn Parts,
        numbers: &[u32],
        scope: &Scope,
        piece: &Piece<'_>,
        next: Next<'_>,
    ) {
        let Some((&number, rest)) = numbers.split_first() else { return next(piece) };
        let mut met = false;
        parts.visit(&self.near_level(scope, Some(piece)), &mut |part| {
            if part.number == number {
                met = true;
                self.split(part.shape, &scope.part(&part), Some(piece), &mut |piece| {
                    self.without_each(parts, rest, scope, piece, next);
                });
            }
        });
        if !met {
            self.without_each(parts, rest, scope, piece, next);
        }
    }
}

/// The union of the parts with numbers under `end`, as a field that is cut off at `range`.
struct EarlierParts<'a> {
    parts: &'a dyn Parts,
    end: u32,
    range: f32,
}

impl Sdf for EarlierParts<'_> {
    fn distance(&self, point: Vec4) -> f32 {
        // Looking less far than the piece is wide keeps the parts few, and costs only shorter strides.
        let range = self.range / 16.0;
        let mut least = range;
        self.parts.visit(&Region::new(Aabb::from_center(point, Vec4::splat(range))), &mut |part| {
            if part.number < self.end {
                least = least.min(part.shape.distance(part.pose().inverse_transform_point(point)));
            }
        });
        least
    }
}
