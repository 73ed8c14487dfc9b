//! Any two shapes, by their fields alone.
//!
//! The shapes touch or are nearest where the greater of their two fields is least. Plain descent to such a place stalls
//! in the crease between the fields, and on a flat patch runs off to its lowest corner. So this descent keeps the
//! tangent planes that it has met (a proximal bundle method), and is tied to its start by a weak spring: each start
//! finds the corner of a patch that is nearest to it. [`refine`] then puts the points on the real surfaces.
//!
//! Most pairs need one descent, because a plane is found that parts them or that both only touch.

use super::escape::{self, DEEP};
use super::nearest::{Nearest, narrow};
use super::refine::{Goal, Plane, STRETCH, refine};
use super::region::{Region, starts};
use super::spread::{SLACK, SPACING, spread};
use super::surface::Tangent;
use super::{Contact, Manifold, Placed, patch_corners};
use sdf4::Vec4;

/// The most samples of each field in one descent.
const SAMPLES: usize = 24;

/// A descent ends when its planes agree with the fields to this part of the region's size.
const TOLERANCE: f32 = 1e-3;

/// A fifth coordinate, divided by this, stands for the fields' level, which makes the descent a nearest-point problem.
const LEVEL_SCALE: f64 = 16.0;

/// The most flat walls that are remembered, so that no other start goes to them.
const WALLS: usize = 6;

/// The end of a descent.
#[derive(Clone, Copy)]
struct Site {
    point: Vec4,
    /// The greater of the two fields there: about half the distance.
    level: f32,
    /// From the first shape to the second.
    normal: Vec4,
    /// How squarely their planes face each other, from 1 for two cells to 0 if one shape engulfs the other.
    facing: f32,
}

struct Search<'a> {
    shapes: [&'a Placed<'a>; 2],
    size: f32,
}

pub(super) fn collide(a: &Placed<'_>, b: &Placed<'_>, margin: f32, out: &mut Manifold) {
    if a.radius() < b.radius() {
        collide(b, a, margin, out);
        return out.map(Contact::flipped);
    }
    if b.is_bounded() && a.distance(b.center()) - b.radius() > margin {
        return;
    }
    let Some(Region { center, axes, half, size }) = Region::new(a, b, margin) else { return };
    let search = Search { shapes: [a, b], size };
    if !a.is_bounded() && !b.is_bounded() && search.sinks_without_limit(center) {
        return;
    }
    let (mut walls, mut count) = ([Tangent::default(); WALLS], 0);
    let mut least = f32::NEG_INFINITY;
    let lies_on = |wall: Tangent, at: Tangent| (wall.at(at.point) - at.value).abs() < 1e-4 * size;
    for (id, offset) in starts(half, true) {
        let start = [a, b].map(|shape| shape.tangent(center + axes * offset));
        let clear = |at: Tangent, other: &Placed<'_>| {
            at.at(Vec4::ZERO) - other.reach(-at.normal) > margin.max(0.0)
        };
        if walls[..count].iter().any(|&wall| lies_on(wall, start[0]))
            || clear(start[0], b)
            || clear(start[1], a)
        {
            continue;
        }
        let site = search.descend(start, STRETCH * size);
        least = least.max(a.gap_along(b, site.normal));
        if least > margin {
            break;
        }
        // The spring holds a site on a round surface somewhat above the bottom.
        let near = site.level <= 0.5 * margin.max(0.0) + 0.02 * size;
        let Some(contact) = near.then(|| search.contact(site, out)).flatten() else { continue };
        if out.points().iter().any(|known| known.contact == contact) {
            continue;
        }
        let contact = search.unless_grazing(contact);
        let wall = Tangent { point: contact.point_a, value: 0.0, normal: contact.normal };
        let shallow = contact.distance > -DEEP * size && b.radius().is_finite();
        let gap = a.gap_along(b, contact.normal);
        least = least.max(gap);
        let only = shallow && gap >= least.max(contact.distance) - SPACING * size;
        let flat = || lies_on(wall, a.tangent(wall.point.lerp(b.center(), 0.25)));
        if only || shallow && count < WALLS && flat() {
            spread(a, b, contact, margin, out);
            (walls[count.min(WALLS - 1)], count) = (wall, count + 1);
        }
        out.merge(contact, 32 + id, margin, SPACING * size);
        if only {
            break;
        }
    }
    // A contact deeper than a move that parts the shapes altogether is of the wrong sides.
    if out.points().iter().any(|point| point.contact.distance >= least - SLACK * size) {
        out.retain(|contact| contact.distance >= least - TOLERANCE * size);
    }
    let shallow = out.deepest().filter(|best| best.distance > -DEEP * size);
    let slid = shallow.and_then(|best| refine(a, b, best, size, Goal::Deepest));
    out.thin_patches(patch_corners(a, b), SLACK * size);
    if let Some(deepest) = slid {
        out.include(deepest, margin, SLACK * size);
    }
    escape::align(a, b, if b.radius().is_finite() { b.radius() } else { size }, out);
}

/// The least of a few planes' maximum, plus the energy of a spring to `anchor`.
struct Model {
    planes: Nearest<5, Plane>,
    anchor: Vec4,
    stretch: f64,
}

impl Model {
    fn new(anchor: Vec4, stretch: f32) -> Self {
        Self { planes: Nearest::new(), anchor, stretch: f64::from(stretch) }
    }

    fn add(&mut self, plane: Plane) {
        let [x, y, z, w] = plane.1.normal.to_array().map(|part| f64::from(-part));
        let least = plane.1.precisely_at(self.anchor) + LEVEL_SCALE * LEVEL_SCALE * self.stretch;
        // A high enough level is above any planes.
        let _ = self.planes.add([x, y, z, w, LEVEL_SCALE], least, plane);
    }

    fn point(&self) -> Vec4 {
        self.anchor + narrow(self.planes.point)
    }

    fn level(&self) -> f32 {
        (LEVEL_SCALE * (self.planes.point[4] - LEVEL_SCALE * self.stretch)) as f32
    }
}

impl Search<'_> {
    fn descend(&self, mut samples: [Tangent; 2], stretch: f32) -> Site {
        let tolerance = TOLERANCE * self.size;
        let mut point = samples[0].point;
        let mut level = samples[0].value.max(samples[1].value);
        let mut model = Model::new(point, stretch + 4.0 * level.abs());
        let mut stride = 0.25 * self.size;
        for _ in 0..SAMPLES {
            // A plane that claims more than its field belongs to a hollow, or to another part of a union.
            let held = model.planes.active().len();
            model.planes.retain(|(side, plane)| plane.at(point) <= samples[side].value + tolerance);
            let forgot = model.planes.active().len() < held;
            samples.into_iter().enumerate().for_each(|plane| model.add(plane));
            let way = model.point() - point;
            let trusted = stride * (6.0 * level.abs() / self.size).max(1.0) / way.length();
            point += way * trusted.min(1.0);
            samples = self.shapes.map(|shape| shape.tangent(point));
            let before = core::mem::replace(&mut level, samples[0].value.max(samples[1].value));
            if forgot && level > before {
                // With no planes to remember them by, it would make the same mistakes again.
                stride *= 0.5;
            }
            if trusted >= 1.0 && (level - model.level()).abs() <= tolerance {
                break;
            }
        }
        // With the spring let go, only the planes that face each other carry weight.
        let mut free = Model::new(point, stretch);
        for _ in 0..2 {
            model.planes.active().iter().for_each(|plane| free.add(plane.tag));
        }
        let signed = |(side, plane): Plane| if side == 0 { plane.normal } else { -plane.normal };
        let mut normal = free.planes.blend(signed);
        let both = [0, 1].map(|side| free.planes.active().iter().any(|plane| plane.tag.0 == side));
        let facing = if both == [true; 2] && normal.length() > 0.1 { normal.length() } else { 0.0 };
        if facing == 0.0 {
            normal = samples[0].normal;
        }
        Site { point, level, normal: normal.normalize_or(Vec4::Y), facing }
    }

    fn sinks_without_limit(&self, mut point: Vec4) -> bool {
        [1.0, 8.0, 64.0].into_iter().any(|loosened| {
            let start = self.shapes.map(|shape| shape.tangent(point));
            let site = self.descend(start, loosened * STRETCH * self.size);
            point = site.point;
            site.level < -16.0 * self.size
        })
    }

    /// Shapes that graze along a side can seem deep in each other along it. Descent from the middle shows the side.
    fn unless_grazing(&self, contact: Contact) -> Contact {
        if contact.distance > -2.0 * TOLERANCE * self.size {
            return contact;
        }
        let middle = contact.point_a.midpoint(contact.point_b);
        let site =
            self.descend(self.shapes.map(|shape| shape.tangent(middle)), STRETCH * self.size);
        let across = site.level > 0.1 * contact.distance && site.normal.dot(contact.normal) < 0.9;
        let side = across.then(|| self.contact(site, &Manifold::new())).flatten();
        side.filter(|side| side.distance > contact.distance).unwrap_or(contact)
    }

    /// The contact at `site`, which may be one that is `known`.
    fn contact(&self, site: Site, known: &Manifold) -> Option<Contact> {
        let ([a, b], Site { point, level, normal, facing }) = (self.shapes, site);
        let distance = 2.0 * if level < 0.0 { level / facing } else { level };
        if distance > -DEEP * self.size {
            let rough = Contact { point_a: point, point_b: point, normal, distance };
            let refined = refine(a, b, rough, self.size, Goal::Corner(known));
            // Where the shapes overlap, an answer that says otherwise has wandered off to another place.
            if refined.is_some_and(|refined| level >= 0.0 || refined.distance < SLACK * self.size) {
                return refined;
            }
        }
        if level >= 0.0 {
            let on_a = a.nearest(point, self.size)?.point;
            let on_b = b.nearest(on_a, self.size)?;
            return Some(Contact::between(on_a, on_b.point, -on_b.normal));
        }
        // A thin shape's nearest surface may face along the other's, and lead far through it.
        let ways = [normal, a.normal(point), -b.normal(point)].into_iter();
        let ways = ways.filter_map(|way| escape::along(a, b, point, way, self.size));
        let rough = ways.max_by(|a, b| a.distance.total_cmp(&b.distance))?;
        let refined = refine(a, b, rough, self.size, Goal::Corner(&Manifold::new()));
        let better = refined.filter(|better| (rough.distance..level).contains(&better.distance));
        better.or(Some(rough))
    }
}
