//! Walks a shape's [`Structure`] down to its pieces, in continuation-passing style so that it needs no allocator.
//!
//! The solid is the set where the field is at most some level. Rounding and shells change the level, and sharp
//! operators pass it on. A subtraction asks for the outside of its second operand, which De Morgan's laws push down to
//! the leaves.

use super::clip::Next;
use super::term::{Class, Hyperplane, Term, level_bounds};
use super::{Piece, PieceKind, mix};
use crate::primitive::Product;
use crate::{Aabb, Frame, Mat4, Modifier, Part, Parts, Region, Repeat, Sdf, Structure, Vec4};
use core::ops::Range;

/// The most cutters of one union or grid that are taken out of a piece one by one. More are taken as one bare field.
const MAX_CUTTERS: usize = 32;

/// The most copies that are weighed one by one.
const MAX_WEIGHED_COPIES: f32 = 4096.0;

/// Shows `visit` pieces whose union is `shape`, as far as `region` goes. Both are in the shape's own frame.
///
/// Only parts and cutters that reach into the region are looked at, so outside it a piece may lack a cut. The pieces of
/// one part do not overlap, and a cutter that ends flush with a surface leaves nothing there.
///
/// ```
/// use sdf4::{Csg, Cube, PieceKind, Region, for_each_piece};
///
/// let doorway = Cube::new([1.0, 2.0, 0.2])?.translated([0.0, -0.5, 0.0, 0.0])?;
/// let wall = Cube::new([4.0, 3.0, 0.2])?.subtract(doorway);
/// // Two jambs and a lintel.
/// let mut kinds = Vec::new();
/// for_each_piece(&wall, Region::ALL, &mut |piece| kinds.push(piece.kind()));
/// assert_eq!(kinds, [PieceKind::Box; 3]);
/// # Ok::<(), sdf4::ShapeError>(())
/// ```
pub fn for_each_piece(shape: &dyn Sdf, region: Region<'_>, visit: &mut dyn FnMut(&Piece<'_>)) {
    Splitter { region, mode: Mode::Plain }.split(shape, &Scope::ROOT, None, visit);
}

/// Likewise for all of the shape, with each part less those of lower numbers.
pub(crate) fn for_each_disjoint_piece(shape: &dyn Sdf, visit: Next<'_>) {
    Splitter { region: Region::ALL, mode: Mode::Disjoint }.split(shape, &Scope::ROOT, None, visit);
}

/// Likewise for the empty space around the shape.
pub(super) fn for_each_outer_piece(shape: &dyn Sdf, region: Region<'_>, visit: Next<'_>) {
    let space = Piece::new(Term::Product(Product::ALL, 0.0), Frame::IDENTITY);
    Splitter { region, mode: Mode::Plain }.split(
        shape,
        &Scope::ROOT.flipped(),
        Some(&space),
        visit,
    );
}

impl<'a> Piece<'a> {
    /// `shape` in `frame` as a single piece, if it is one leaf that is at most posed, scaled and rounded.
    #[inline]
    pub fn whole(shape: &'a dyn Sdf, frame: Frame) -> Option<Self> {
        Scope { frame, ..Scope::ROOT }.whole(shape)
    }

    /// Shows `visit` simple pieces that tell where a bare field's surface is: those of its leaf, with blends made sharp.
    /// `region` is in the piece's own frame.
    pub fn for_each_sharp_piece(&self, region: Region<'_>, visit: &mut dyn FnMut(&Piece<'_>)) {
        let mut placed = |piece: &Piece<'_>| {
            if piece.kind != PieceKind::Field {
                visit(&Piece { frame: self.frame * piece.frame, ..*piece });
            }
        };
        match self.base {
            Term::Level { sdf, scale, level, class: Class::Field } => {
                let splitter = Splitter { region, mode: Mode::Sharp };
                splitter.split(sdf, &Scope { scale, level, ..Scope::ROOT }, None, &mut |piece| {
                    let simple = if piece.kind == PieceKind::Field {
                        Piece::new(piece.base, piece.frame)
                    } else {
                        *piece
                    };
                    placed(&simple);
                });
            }
            base => placed(&Piece::new(base, Frame::IDENTITY)),
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Mode {
    Plain,
    /// No two pieces overlap.
    Disjoint,
    /// Blends are taken as sharp.
    Sharp,
}

/// What the operators above a node ask of it.
#[derive(Clone, Copy)]
struct Scope {
    frame: Frame,
    scale: f32,
    /// The solid is where the field, in the root's lengths, is at most this.
    level: f32,
    /// Whether it is the outside of that which is wanted.
    outside: bool,
    /// The first and the last part number that its pieces may have. `None` in a cutter, which names no parts.
    parts: Option<[u32; 2]>,
    id: u32,
}

impl Scope {
    const ROOT: Self = Self {
        frame: Frame::IDENTITY,
        scale: 1.0,
        level: 0.0,
        outside: false,
        parts: Some([0, u32::MAX]),
        id: 0,
    };

    fn flipped(&self) -> Self {
        Self { outside: !self.outside, ..*self }
    }

    /// The scope of a second operand.
    fn second(&self) -> Self {
        Self { parts: None, id: mix(self.id, u32::MAX), ..*self }
    }

    #[inline]
    fn placed(&self, frame: Frame) -> Self {
        Self {
            frame: self.frame * Frame { position: frame.position * self.scale, ..frame },
            ..*self
        }
    }

    /// The scope within a modifier that needs no splitting.
    #[inline]
    fn enter(&self, modifier: &Modifier) -> Option<Self> {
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
    fn part(&self, part: &Part<'_>) -> Self {
        let parts = self.parts.map(|[first, last]| {
            [0, part.count - 1]
                .map(|index| first.saturating_add(part.number).saturating_add(index).min(last))
        });
        let placed = part.pose.map_or(*self, |pose| self.placed(pose.into()));
        Self { parts, id: mix(self.id, part.number), ..placed }
    }

    #[inline]
    fn term<'a>(&self, shape: &'a dyn Sdf, structure: Structure<'a>) -> Option<(Term<'a>, Frame)> {
        let (term, axes) = Term::new(shape, structure, self.scale, self.level)?;
        Some((
            term,
            axes.map_or(self.frame, |axes| Frame { axes: self.frame.axes * axes, ..self.frame }),
        ))
    }

    #[inline]
    fn whole<'a>(mut self, mut shape: &'a dyn Sdf) -> Option<Piece<'a>> {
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

/// A node, with what is asked of it.
type Operand<'a> = (&'a dyn Sdf, Scope);

struct Splitter<'r> {
    region: Region<'r>,
    mode: Mode,
}

impl<'r> Splitter<'r> {
    /// Goes on with each piece of what `scope` asks of `shape`, within the piece so far. An outside always has one.
    fn split(&self, shape: &dyn Sdf, scope: &Scope, within: Option<&Piece<'_>>, next: Next<'_>) {
        let structure = shape.structure();
        match structure {
            Structure::Modified(inner, modifier) if let Some(scope) = scope.enter(modifier) => {
                return self.split(inner, &scope, within, next);
            }
            Structure::Parts(parts) => return self.union(shape, parts, scope, within, next),
            Structure::Blend(sharp) if self.mode == Mode::Sharp => {
                return self.split(sharp, scope, within, next);
            }
            Structure::Modified(..) | Structure::Intersection(..) | Structure::Difference(..) => {}
            leaf => return self.leaf(scope.term(shape, leaf), scope, within, next),
        }
        if !self.near(scope, within).meets(level_bounds(shape, scope.level / scope.scale)) {
            return self.leaf(None, scope, within, next);
        }
        if scope.parts.is_none() && within.is_some_and(|piece| !piece.is_splittable()) {
            return self.field(shape, scope, within, next);
        }
        let inside = Scope { outside: false, ..*scope };
        match structure {
            // The first leaf gives the piece its frame and its bound, so a half-space had better come second.
            Structure::Intersection(a, b) if a.extent().aabb().is_none() => {
                self.both((b, inside.second()), (a, inside), scope, within, next);
            }
            Structure::Intersection(a, b) => {
                self.both((a, inside), (b, inside.second()), scope, within, next)
            }
            Structure::Difference(a, b) => {
                self.both(
                    (a, inside),
                    (b, Scope { level: -scope.level, ..inside.second().flipped() }),
                    scope,
                    within,
                    next,
                );
            }
            Structure::Modified(inner, &Modifier::Shell(thickness)) => {
                let level = -scope.level - thickness * scope.scale;
                self.both(
                    (inner, inside),
                    (inner, Scope { level, ..inside.second().flipped() }),
                    scope,
                    within,
                    next,
                );
            }
            Structure::Modified(inner, &Modifier::Mirror(normal)) => {
                self.mirror(inner, normal, scope, within, next)
            }
            Structure::Modified(inner, Modifier::Repeat(repeat)) => {
                self.repeat(shape, inner, repeat, scope, within, next)
            }
            Structure::Modified(inner, &Modifier::Extrude(thickness)) => {
                self.extrude(shape, inner, 0.5 * thickness * scope.scale, scope, within, next);
            }
            _ => self.field(shape, scope, within, next),
        }
    }

    /// Where the query and the piece so far can meet a node, in that node's frame.
    #[inline]
    fn near(&self, scope: &Scope, within: Option<&Piece<'_>>) -> Region<'r> {
        let unmoved = scope.frame == Frame::IDENTITY && scope.scale == 1.0;
        let mut region =
            if unmoved { self.region } else { self.region.to_local(scope.frame, scope.scale) };
        if let Some(piece) = within {
            let own =
                scope.frame.local_frame(piece.frame).bound(piece.bounds).scaled(1.0 / scope.scale);
            region.bounds =
                Aabb { min: region.bounds.min.max(own.min), max: region.bounds.max.min(own.max) };
        }
        region
    }

    fn field(&self, shape: &dyn Sdf, scope: &Scope, within: Option<&Piece<'_>>, next: Next<'_>) {
        self.leaf(scope.term(shape, Structure::Field), scope, within, next);
    }

    /// `None` is a leaf with nothing in it.
    fn leaf(
        &self,
        leaf: Option<(Term<'_>, Frame)>,
        scope: &Scope,
        within: Option<&Piece<'_>>,
        next: Next<'_>,
    ) {
        let meets = |frame: Frame, bounds: Aabb| self.region.meets(frame.bound(bounds));
        let leaf = leaf.filter(|(term, frame)| meets(*frame, term.bounds()));
        let part = |piece: &Piece<'_>| scope.parts.map_or(piece.part, |[first, _]| first);
        let mut if_near = |piece: &Piece<'_>| {
            if meets(piece.frame, piece.bounds) {
                next(&Piece {
                    part: if scope.outside { piece.part } else { part(piece) },
                    ..*piece
                });
            }
        };
        match (leaf, within) {
            (None, Some(piece)) if scope.outside => next(piece),
            (None, _) => {}
            (Some((term, frame)), None) => {
                let piece = Piece::new(term, frame);
                next(&Piece { part: part(&piece), id: scope.id, ..piece });
            }
            (Some((term, frame)), Some(piece)) if !scope.outside => {
                Piece { id: mix(piece.id, scope.id), ..*piece }.intersect(
                    &term,
                    frame,
                    &mut if_near,
                );
            }
            (Some((term, frame)), Some(piece)) => {
                piece.subtract(&term, frame, scope.id, &mut if_near)
            }
        }
    }

    /// What lies in both operands or, if the outside is wanted, outside the first and then in it but outside the second.
    fn both(
        &self,
        a: Operand<'_>,
        b: Operand<'_>,
        scope: &Scope,
        within: Option<&Piece<'_>>,
        next: Next<'_>,
    ) {
        if scope.outside {
            self.split(a.0, &a.1.flipped(), within, next);
        }
        let second = if scope.outside { b.1.flipped() } else { b.1 };
        self.split(a.0, &a.1, within, &mut |piece| {
            self.split(
                b.0,
                &second,
                Some(&Piece { is_split: piece.is_split || scope.outside, ..*piece }),
                next,
            );
        });
    }

    fn union(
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

    fn mirror(
        &self,
        inner: &dyn Sdf,
        normal: Vec4,
        scope: &Scope,
        within: Option<&Piece<'_>>,
        next: Next<'_>,
    ) {
        let reflection = Frame {
            axes: Mat4 { columns: Vec4::AXES.map(|axis| axis.reflect(normal)) },
            position: Vec4::ZERO,
        };
        let near = self.near(scope, within).aabb();
        for (side, half) in
            [(1.0, *scope), (-1.0, Scope { id: mix(scope.id, 1), ..scope.placed(reflection) })]
        {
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

    fn repeat(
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
        // The guard changes a field that is less than the distance to its box.
        let is_union = level <= 0.0 || !repeat.guarded || inner.is_exact() && !overlapping;
        let many = (repeat.last + Vec4::ONE).element_product() > MAX_WEIGHED_COPIES;
        if !is_union || self.mode == Mode::Disjoint && !scope.outside && (overlapping || many) {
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
            self.without_copies(inner, &cells[..count], &copy, piece, next);
        } else {
            self.field(shape, scope, within, next);
        }
    }

    fn without_copies(
        &self,
        inner: &dyn Sdf,
        cells: &[[u32; 4]],
        copy: &dyn Fn([u32; 4]) -> Scope,
        piece: &Piece<'_>,
        next: Next<'_>,
    ) {
        let Some((&cell, rest)) = cells.split_first() else { return next(piece) };
        self.split(inner, &copy(cell), Some(piece), &mut |piece| {
            self.without_copies(inner, rest, copy, piece, next)
        });
    }

    /// `half` is half the thickness, in the root's lengths.
    fn extrude(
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
