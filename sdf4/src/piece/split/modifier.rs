//! The pieces of a mirrored, a repeated and an extruded shape.

use super::scope::Scope;
use super::union::Cutters;
use super::{MAX_CUTTERS, Splitter};
use crate::piece::clip::Next;
use crate::piece::term::{Class, Hyperplane, Term, level_bounds};
use crate::piece::{Piece, mix};
use crate::primitive::Product;
use crate::{Aabb, Frame, Region, Repeat, Sdf, Vec4};
use core::ops::Range;

/// The most copies that are weighed one by one.
const MAX_WEIGHED_COPIES: f32 = 4096.0;

impl Splitter<'_> {
    pub(super) fn mirror(
        &self,
        inner: &dyn Sdf,
        normal: Vec4,
        scope: &Scope,
        within: Option<&Piece<'_>>,
        next: Next<'_>,
    ) {
        let near = self.near(scope, within).aabb();
        for (side, half) in [(1.0, *scope), (-1.0, scope.mirrored(normal))] {
            if near.reach(normal * side) >= 0.0 {
                self.split(inner, &half, within, &mut |piece| {
                    let blade = piece
                        .blade(Hyperplane { normal: normal * -side, offset: 0.0 }, scope.frame);
                    Piece { is_split: true, id: mix(piece.id, half.id), ..*piece }
                        .clip(blade, next);
                });
            }
        }
    }

    pub(super) fn repeat(
        &self,
        shape: &dyn Sdf,
        inner: &dyn Sdf,
        repeat: &Repeat,
        scope: &Scope,
        within: Option<&Piece<'_>>,
        next: Next<'_>,
    ) {
        let level = scope.level / scope.scale;
        let overlapping = level > 0.0 && level >= repeat.clearance();
        let many = (repeat.last + Vec4::ONE).element_product() > MAX_WEIGHED_COPIES;
        if !repeat.is_union(inner, level)
            || self.mode.is_disjoint() && !scope.outside && (overlapping || many)
        {
            return self.field(shape, scope, within, next);
        }
        let grid = Grid {
            spacing: repeat.spacing,
            first: level_bounds(inner, level),
            region: self.near(scope, within),
        };
        let (all, counts) = (|count| 0..count, repeat.counts());
        let copy = |cell: [u32; 4]| Scope {
            id: cell.into_iter().fold(scope.id, mix),
            ..scope.placed(Frame { position: grid.offset(cell), ..Frame::IDENTITY })
        };
        let Some(piece) = within.filter(|_| scope.outside) else {
            grid.visit(counts.map(all), &mut |cell| {
                self.split(inner, &copy(cell), within, next);
                true
            });
            return;
        };
        let (mut cells, mut count) = ([[0; 4]; MAX_CUTTERS], 0);
        let fits = grid.visit(counts.map(all), &mut |cell| {
            count += 1;
            cells.get_mut(count - 1).map(|place| *place = cell).is_some()
        });
        if fits {
            cells[..count].sort_unstable();
            let with_copy =
                |index: usize, _: &Piece<'_>, visit: &mut dyn FnMut(&dyn Sdf, &Scope)| {
                    visit(inner, &copy(cells[index]))
                };
            self.without_each(
                &Cutters { all: shape, scope, count, with: &with_copy },
                0,
                piece,
                next,
            );
        } else {
            self.field(shape, scope, within, next);
        }
    }

    /// `half` is half the thickness, in the root's lengths.
    pub(super) fn extrude(
        &self,
        shape: &dyn Sdf,
        inner: &dyn Sdf,
        half: f32,
        scope: &Scope,
        within: Option<&Piece<'_>>,
        next: Next<'_>,
    ) {
        if !inner.ignores_w() {
            return self.field(shape, scope, within, next);
        }
        if scope.level > 0.0 {
            // Rounding rounds the new edges too, so the solid is no longer the inner one between two planes.
            let whole = Scope { level: 0.0, ..*scope }.whole(inner).filter(Piece::is_convex);
            let leaf = match whole {
                Some(Piece { base: Term::Product(mut product, 0.0), frame, .. }) => {
                    let middle = frame.to_local(scope.frame.position).w;
                    (product.aabb.min.w, product.aabb.max.w) = (middle - half, middle + half);
                    (Term::Product(product, scope.level), frame)
                }
                _ => {
                    let class = if whole.is_some() { Class::Convex } else { Class::Field };
                    (
                        Term::Level { sdf: shape, scale: scope.scale, level: scope.level, class },
                        scope.frame,
                    )
                }
            };
            return self.leaf(Some(leaf), scope, within, next);
        }
        let slab = Product::new([f32::INFINITY, f32::INFINITY, f32::INFINITY, half], [])
            .grown(scope.level);
        let slab = slab.map(|slab| (Term::Product(slab, 0.0), scope.frame));
        if scope.outside {
            self.leaf(slab, &scope.second(), within, next);
        }
        let between = Scope { outside: false, ..scope.second() };
        self.split(inner, scope, within, &mut |piece| self.leaf(slab, &between, Some(piece), next));
    }
}

/// The copies of a repeated shape, as an implicit tree of bounds.
struct Grid<'r> {
    spacing: Vec4,
    first: Aabb,
    region: Region<'r>,
}

impl Grid<'_> {
    fn offset(&self, cell: [u32; 4]) -> Vec4 {
        self.spacing * Vec4::from(cell.map(|index| index as f32))
    }

    /// Visits those of `cells` that meet the region, along a ray from near to far, for as long as `visit` says true.
    fn visit(&self, cells: [Range<u32>; 4], visit: &mut dyn FnMut([u32; 4]) -> bool) -> bool {
        let (low, high) = (
            cells.each_ref().map(|range| range.start),
            cells.each_ref().map(|range| range.end - 1),
        );
        let (low_offset, high_offset) = (self.offset(low), self.offset(high));
        if !self
            .region
            .meets(Aabb { min: self.first.min + low_offset, max: self.first.max + high_offset })
        {
            return true;
        }
        if low == high {
            return visit(low);
        }
        let axis = (high_offset - low_offset).max_position();
        let middle = cells[axis].start.midpoint(cells[axis].end);
        let mut halves = [cells.clone(), cells];
        (halves[0][axis].end, halves[1][axis].start) = (middle, middle);
        if self.region.sweep.is_some_and(|sweep| sweep.path.direction[axis] < 0.0) {
            halves.reverse();
        }
        halves.into_iter().all(|half| self.visit(half, visit))
    }
}
