//! Any two shapes, by their fields alone.
//!
//! The shapes touch or are nearest where the greater of their two fields is least. Plain descent to such a place stalls
//! in the crease between the fields, and on a flat patch runs off to its lowest corner. So this descent keeps the
//! tangent planes that it has met (a proximal bundle method), and is tied to its start by a weak spring: each start
//! finds the corner of a patch that is nearest to it. The planes that hold it there give the normal, and [`settle`]
//! gives the points on the real surfaces.

use super::nearest::{Nearest, narrow};
use super::region::{Region, starts};
use super::settle::{self, Goal, LEVEL, SLACK, SPACING};
use super::surface::Tangent;
use super::{Contact, Manifold, Placed, patch_corners};
use sdf4::Vec4;

/// The most samples of each field in one descent.
const SAMPLES: usize = 24;

/// A descent ends when its planes agree with the fields to this part of the region's size.
const TOLERANCE: f32 = 1e-3;

/// How far a unit slope stretches the spring, in sizes of the region.
const STRETCH: f32 = 6.0;

/// A fifth coordinate, divided by this, stands for the fields' level, which makes the descent a nearest-point problem.
const LEVEL_SCALE: f64 = 16.0;

/// Contacts deeper than this part of the region's size are of shapes inside each other, not against each other.
const DEEP: f32 = 0.1;

/// A tangent plane of the first (0) or the second (1) field.
type Plane = (usize, Tangent);

/// The end of a descent.
#[derive(Clone, Copy)]
struct Site {
    point: Vec4,
    /// The greater of the two fields there: about half the distance.
    level: f32,
    /// From the first shape to the second.
    normal: Vec4,
    /// Whether one shape's whole thickness is within the other, so that their planes did not face each other.
    engulfed: bool,
}

struct Search<'a> {
    shapes: [&'a Placed<'a>; 2],
    size: f32,
}

pub(super) fn collide(a: &Placed<'_>, b: &Placed<'_>, margin: f32, out: &mut Manifold) {
    let beyond = |a: &Placed<'_>, b: &Placed<'_>| {
        a.is_bounded() && b.distance(a.center()) - a.radius() > margin
    };
    if beyond(a, b) || beyond(b, a) {
        return;
    }
    let Some(Region { center, axes, half, size }) = Region::new(a, b, margin) else { return };
    let search = Search { shapes: [a, b], size };
    let mut lowest: Option<Site> = None;
    for (id, offset) in starts(half, true) {
        let site = search.descend(center + axes * offset, STRETCH * size);
        lowest = Some(lowest.filter(|old| old.level <= site.level).unwrap_or(site));
        // The spring holds a site on a round surface somewhat above the bottom.
        if site.level <= 0.5 * margin.max(0.0) + 0.05 * size
            && let Some((contact, tilt)) = search.contact(site, Goal::Site)
            && tilt < LEVEL
        {
            out.merge(contact, id, margin, SPACING * size);
        }
    }
    let Some(mut lowest) = lowest else { return };
    for stretch in [1.0, 4.0, 16.0, 64.0] {
        let next = search.descend(lowest.point, stretch * STRETCH * size);
        if next.level > lowest.level - TOLERANCE * size {
            break;
        }
        lowest = next;
    }
    if lowest.level < -16.0 * size && !a.is_bounded() && !b.is_bounded() {
        return out.retain(|_| false);
    }
    let slid = out.deepest().and_then(|best| settle::settle(a, b, best, size, Goal::Deepest));
    let slid = slid.filter(|slid| slid.tilt < LEVEL).map(|slid| slid.contact);
    let found = (lowest.level <= 0.5 * margin.max(0.0) + TOLERANCE * size)
        .then(|| search.contact(lowest, Goal::Deepest))
        .flatten()
        .filter(|&(_, tilt)| tilt < LEVEL || out.is_empty());
    let candidates = slid.into_iter().chain(found.map(|(contact, _)| contact));
    if let Some(deepest) = candidates.min_by(|a, b| a.distance.total_cmp(&b.distance)) {
        out.include(deepest, margin, SLACK * size);
    }
    choose_way_out(DEEP * size, out);
    out.thin_patches(patch_corners(a, b), SLACK * size);
}

/// Shapes deep in each other have ways out on all sides, which would hold each other in. Keeps the shortest.
fn choose_way_out(deep: f32, out: &mut Manifold) {
    let contacts = out.points().iter().map(|point| point.contact);
    let deep_ones = contacts.filter(|contact| contact.distance < -deep);
    if let Some(way) = deep_ones.max_by(|a, b| a.distance.total_cmp(&b.distance)) {
        out.retain(|contact| contact.distance >= -deep || contact.normal.dot(way.normal) > 0.95);
    }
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
    fn descend(&self, start: Vec4, stretch: f32) -> Site {
        let tolerance = TOLERANCE * self.size;
        let mut point = start;
        let mut values = self.shapes.map(|shape| shape.distance(point));
        let mut level = values[0].max(values[1]);
        let mut model = Model::new(start, stretch + 4.0 * level.abs());
        for _ in 0..SAMPLES {
            // A plane that claims more than its field belongs to a hollow, or to another part of a union.
            model.planes.retain(|(side, plane)| plane.at(point) <= values[side] + tolerance);
            for (side, value) in values.into_iter().enumerate() {
                model
                    .add((side, Tangent { point, value, normal: self.shapes[side].normal(point) }));
            }
            let way = model.point() - point;
            let trusted = (1.5 * level.abs()).max(0.25 * self.size) / way.length();
            point += way * trusted.min(1.0);
            values = self.shapes.map(|shape| shape.distance(point));
            level = values[0].max(values[1]);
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
        let facing = free.planes.blend(signed);
        let both = [0, 1].map(|side| free.planes.active().iter().any(|plane| plane.tag.0 == side));
        let engulfed = both != [true; 2] || facing.length() < 0.1;
        let normal = if !engulfed {
            facing.normalize_or(Vec4::Y)
        } else if values[0] < values[1] {
            self.shapes[0].normal(point)
        } else {
            -self.shapes[1].normal(point)
        };
        Site { point, level, normal, engulfed }
    }

    /// The contact at `site`, and the angle that is left between the surfaces.
    fn contact(&self, site: Site, goal: Goal) -> Option<(Contact, f32)> {
        let [a, b] = self.shapes;
        let surface = |shape: &Placed<'_>, way: Vec4| {
            // Deep inside, the nearest surface may be on any side. Near the top, the way out may run inside a wall.
            if site.level < 0.0 && site.engulfed || site.level < -0.02 * self.size {
                self.leave(shape, site.point, way)
            } else {
                shape.nearest(site.point, self.size).map(|foot| foot.point)
            }
        };
        let rough =
            Contact::between(surface(a, site.normal)?, surface(b, -site.normal)?, site.normal);
        let settled = settle::settle(a, b, rough, self.size, goal);
        Some(match settled {
            Some(settled) if settled.contact.slip().length() < SPACING * self.size => {
                (settled.contact, settled.tilt)
            }
            // In the crease of a hollow there is no room for probes, and the descent's answer stands.
            _ => (rough, rough.slip().length() / (SPACING * self.size) * LEVEL),
        })
    }

    /// Where the line from `point` along `way` leaves the solid.
    fn leave(&self, shape: &Placed<'_>, point: Vec4, way: Vec4) -> Option<Vec4> {
        let (mut inside, mut step) = (0.0, TOLERANCE * self.size);
        let mut depth = -shape.distance(point);
        for _ in 0..64 {
            let mut outside = inside + depth.max(step);
            depth = -shape.distance(point + way * outside);
            if depth <= 0.0 {
                for _ in 0..12 {
                    let middle = f32::midpoint(inside, outside);
                    let within = shape.distance(point + way * middle) < 0.0;
                    *(if within { &mut inside } else { &mut outside }) = middle;
                }
                return Some(point + way * outside);
            }
            (inside, step) = (outside, 1.3 * step);
        }
        None
    }
}
