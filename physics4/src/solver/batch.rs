//! The contacts of a few pairs that share no dynamic body, solved side by side.
//!
//! A *row* holds one point of each pair. With n its normal and r an arm, the lever r∧n is the angular impulse
//! of a unit push, and the speed of parting is n·(v₂ − v₁) + lever₂·ω₂ − lever₁·ω₁.

use super::response::{Movers, Response};
use super::wide::{Bivector, LANES, Vector, Wide, Wides};
use super::{Motion, Point};
use core::array::from_fn;

/// The fastest that overlapping bodies are pushed apart, in m/s.
const MAX_PUSH_SPEED: f32 = 2.0;

/// A direction in which locks leave a pair less than this share of its mobility is not solved: the impulses
/// would have no bound.
const MIN_MOBILITY: f32 = 1e-4;

/// A patch is swept again while a sweep changes the speed at any of its points by more than this, in m/s.
/// One sweep would leave a box that lands flat spinning. At rest there are no repeats.
const SETTLED_SPEED: f32 = 0.03;

/// The most sweeps over a patch at a time.
const MAX_SWEEPS: usize = 8;

/// A contact's spring bottoms out at this share of the thinner body's thickness, so no load squeezes through it.
const MAX_SAG: f32 = 0.05;

/// A spring and damper, in the form that one implicit Euler step gives to a constraint.
#[derive(Clone, Copy, Debug)]
pub(super) struct Softness {
    /// The speed asked for, for each meter of error.
    pub(super) rate: f32,
    /// The share of the rigid impulse that is given.
    pub(super) firmness: f32,
}

impl Softness {
    pub(super) fn new(hertz: f32, damping_ratio: f32, time: f32) -> Self {
        let omega = core::f32::consts::TAU * hertz;
        let damping = 2.0 * damping_ratio + time * omega;
        let stiffness = time * omega * damping;
        Self { rate: omega / damping, firmness: stiffness / (1.0 + stiffness) }
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Row {
    pub(super) normal: Vector,
    levers: [Bivector; 2],
    /// The impulse that changes the speed of parting by 1, or 0 in a lane with no point.
    pub(super) mass: Wide,
    /// The impulse along the normal in this substep.
    pub(super) impulse: Wide,
    /// The least that `impulse` may be: zero, unless a bounce may take back what the substeps gave.
    pub(super) least: Wide,
    pub(super) gap: Wide,
    pub(super) first_gap: Wide,
    /// The sum of `impulse` over the substeps.
    pub(super) total: Wide,
    arms: [Vector; 2],
    /// At most the impulse that changes the speed of sliding by 1, in whichever direction. With one mass for
    /// all three, friction settles exactly against the sliding. `None` until a lane is pressed.
    sliding_mass: Option<Wide>,
    pub(super) friction: Vector,
    /// The speed of parting before the step.
    pub(super) first_speed: Wide,
}

/// The motions of one side of every pair.
#[derive(Clone, Copy)]
struct Side {
    linear: Vector,
    angular: Bivector,
}

/// Resistance to rolling and twisting, for a batch that has any.
#[derive(Clone, Copy, Debug)]
pub(super) struct Rolling {
    /// The most angular impulse for each unit of impulse along the normals.
    pub(super) reach: Wide,
    pub(super) inertia: Wide,
    pub(super) impulse: Bivector,
}

#[derive(Clone, Debug)]
pub(super) struct Batch {
    pub(super) slots: [[u32; LANES]; 2],

    friction: Wide,
    /// The gap below which the pair may close no further.
    bottom: Wide,
    /// A direction in which a unit impulse makes less speed than this is not solved.
    least_response: Wide,
}

impl Batch {
    #[inline(always)]
    pub(super) fn new(slots: [[u32; LANES]; 2], movers: &Movers<'_>, friction: Wide) -> Self {
        let thickness = |side: usize| Wide(from_fn(|lane| movers[side][lane].thickness));
        // That of the heavier body, unless it is immovable.
        let mobility = Wide(from_fn(|lane| {
            let [a, b] = [movers[0][lane].inverse_mass, movers[1][lane].inverse_mass];
            if a.min(b) > 0.0 { a.min(b) } else { a.max(b) }
        }));
        Self {
            least_response: mobility * Wide::splat(MIN_MOBILITY),
            slots,

            friction,
            bottom: thickness(0).min(thickness(1)) * Wide::splat(-MAX_SAG),
        }
    }

    #[inline(always)]
    fn gather(&self, motions: &[Motion]) -> [Side; 2] {
        #[inline(always)]
        fn side([a, b, c, d]: [u32; LANES], motions: &[Motion]) -> Side {
            let (a, b, c, d) = (
                &motions[a as usize],
                &motions[b as usize],
                &motions[c as usize],
                &motions[d as usize],
            );
            Side {
                linear: Wides::from_lanes([a.linear, b.linear, c.linear, d.linear]),
                angular: Wides::from_lanes([a.angular, b.angular, c.angular, d.angular]),
            }
        }
        [side(self.slots[0], motions), side(self.slots[1], motions)]
    }

    /// Lanes may share a body that is not dynamic. They all write back what they read.
    #[inline(always)]
    fn scatter(&self, sides: &[Side; 2], motions: &mut [Motion]) {
        for (side, slots) in sides.iter().zip(&self.slots) {
            for (lane, &slot) in slots.iter().enumerate() {
                motions[slot as usize] =
                    Motion { linear: side.linear.lane(lane), angular: side.angular.lane(lane) };
            }
        }
    }

    /// Gives `impulse` to the second side and takes it from the first, each with its own `angular` impulse.
    #[inline(always)]
    fn exchange(
        response: &impl Response,
        [a, b]: &mut [Side; 2],
        impulse: Vector,
        angular: [Bivector; 2],
    ) {
        a.linear = a.linear - response.velocity(0, impulse);
        a.angular = a.angular - response.spin(0, angular[0]);
        b.linear = b.linear + response.velocity(1, impulse);
        b.angular = b.angular + response.spin(1, angular[1]);
    }

    #[inline(always)]
    fn exchange_at(response: &impl Response, sides: &mut [Side; 2], row: &Row, impulse: Vector) {
        Self::exchange(
            response,
            sides,
            impulse,
            [row.arms[0].wedge(impulse), row.arms[1].wedge(impulse)],
        );
    }

    /// Sets the impulse along the normal to `wanted`, unless that would pull. Gives the change of speed.
    #[inline(always)]
    fn press(response: &impl Response, sides: &mut [Side; 2], row: &mut Row, wanted: Wide) -> Wide {
        let impulse = wanted.max(row.least);
        if !(impulse.abs() + row.impulse.abs()).any_exceeds(0.0) {
            return Wide::ZERO;
        }
        let change = impulse - row.impulse;
        row.impulse = impulse;
        Self::exchange(
            response,
            sides,
            row.normal * change,
            [row.levers[0] * change, row.levers[1] * change],
        );
        change.abs() / row.mass.max(Wide::splat(f32::MIN_POSITIVE))
    }

    /// No eigenvalue of the 3×3 response to friction exceeds its largest sum of magnitudes along a row.
    #[inline(never)]
    fn sliding_mass(&self, response: &impl Response, row: &Row) -> Wide {
        let (arms, tangents, mut largest) = (row.arms, row.normal.tangents(), Wide::ZERO);
        for push in tangents {
            let slide = response.velocity(0, push)
                + response.velocity(1, push)
                + response.spin(0, arms[0].wedge(push)).velocity_at(arms[0])
                + response.spin(1, arms[1].wedge(push)).velocity_at(arms[1]);
            largest = largest.max(
                slide.dot(tangents[0]).abs()
                    + slide.dot(tangents[1]).abs()
                    + slide.dot(tangents[2]).abs(),
            );
        }
        largest.recip_above(self.least_response)
    }

    /// Makes a row for each of the pairs' points, and adds to `carried` what their last forces do in `time`.
    #[inline(always)]
    pub(super) fn prepare(
        &self,
        response: &impl Response,
        points: [&[Point]; LANES],
        (velocities, carried): (&[Motion], &mut [Motion]),
        rolling: Option<&Rolling>,
        time: f32,
        rows: &mut alloc::vec::Vec<Row>,
    ) {
        let (velocities, mut sides) = (self.gather(velocities), self.gather(carried));

        let (nothing, time) = (Point::default(), Wide::splat(time));
        let floor = self.least_response;
        for index in 0..points.iter().map(|points| points.len()).max().unwrap_or(0) {
            let [a, b, c, d] = from_fn(|lane| points[lane].get(index).unwrap_or(&nothing));
            macro_rules! vector {
                ($($field:tt)*) => {
                    Wides::from_lanes([a.$($field)*.into(), b.$($field)*.into(), c.$($field)*.into(), d.$($field)*.into()])
                };
            }
            let (normal, arms): (Vector, [Vector; 2]) =
                (vector!(normal), [vector!(arms[0]), vector!(arms[1])]);
            let levers = [arms[0].wedge(normal), arms[1].wedge(normal)];
            let speed = normal.dot(response.velocity(0, normal) + response.velocity(1, normal))
                + levers[0].dot(response.spin(0, levers[0]))
                + levers[1].dot(response.spin(1, levers[1]));
            let (gap, solved) = (Wide([a.gap, b.gap, c.gap, d.gap]), time * speed.exceeds(floor));
            let mut row = Row {
                normal,
                levers,
                mass: speed.recip_above(floor),
                impulse: Wide([a.force, b.force, c.force, d.force]) * solved,
                gap,
                first_gap: gap,
                least: Wide::ZERO,
                total: Wide::ZERO,
                arms,
                sliding_mass: None,
                friction: Vector::reject(vector!(friction), normal) * solved,
                first_speed: Wide::ZERO,
            };
            row.first_speed = parting(&row, &velocities);
            if row.impulse.any_exceeds(0.0) {
                row.sliding_mass = Some(self.sliding_mass(response, &row));
                Self::exchange_at(response, &mut sides, &row, normal * row.impulse + row.friction);
            } else {
                row.friction = Wides::ZERO;
            }
            rows.push(row);
        }
        if let Some(rolling) = rolling {
            Self::exchange(response, &mut sides, Wides::ZERO, [rolling.impulse; 2]);
        }
        self.scatter(&sides, carried);
    }

    /// Stops open gaps from closing further than they are wide, and pushes overlaps apart as springs do.
    /// Gives each pair's jolt: the largest change of speed at one of its points.
    #[inline(always)]
    pub(super) fn push(
        &self,
        response: &impl Response,
        rows: &mut [Row],
        velocities: &mut [Motion],
        soft: Softness,
        hertz: f32,
    ) -> Wide {
        let (mut sides, mut jolt) = (self.gather(velocities), Wide::ZERO);
        for _ in 0..MAX_SWEEPS {
            let mut unsettled = Wide::ZERO;
            for row in rows.iter_mut() {
                let closing = row.gap.max(Wide::ZERO) * Wide::splat(hertz)
                    + (row.gap.min(Wide::ZERO) * Wide::splat(soft.rate))
                        .max(Wide::splat(-MAX_PUSH_SPEED));
                let firmness = row.gap.exceeds(Wide::ZERO).max(Wide::splat(soft.firmness));
                let rigid = row.impulse - row.mass * parting(row, &sides);
                let wanted = (firmness * (rigid - row.mass * closing))
                    .max(rigid * self.bottom.exceeds(row.gap));
                unsettled = unsettled.max(Self::press(response, &mut sides, row, wanted));
            }
            jolt = jolt.max(unsettled);
            if rows.len() == 1 || !unsettled.any_exceeds(SETTLED_SPEED) {
                break;
            }
        }
        self.scatter(&sides, velocities);
        jolt
    }

    /// Brings the gaps up to date with how far the bodies have moved in this step, and counts the substep's impulses.
    #[inline(always)]
    pub(super) fn measure(&self, rows: &mut [Row], moves: &[Motion]) {
        let moves = self.gather(moves);
        for row in rows {
            row.gap = row.first_gap + parting(row, &moves);
            row.total = row.total + row.impulse;
        }
    }

    /// Solves the contacts as rigid, which takes back the speed that `push` gave, and then friction.
    /// Each may close by its gap in 1/`hertz` seconds, or by `least_gap` if that is more. Gives the jolts.
    #[inline(always)]
    pub(super) fn relax(
        &self,
        response: &impl Response,
        (rows, mut rolling): (&mut [Row], Option<&mut Rolling>),
        velocities: &mut [Motion],
        least_gap: f32,
        hertz: f32,
    ) -> Wide {
        let (mut sides, mut jolt) = (self.gather(velocities), Wide::ZERO);
        for _ in 0..MAX_SWEEPS {
            let (mut pressure, mut unsettled) = (Wide::ZERO, Wide::ZERO);
            for row in rows.iter_mut() {
                let closing = row.gap.max(Wide::splat(least_gap)) * Wide::splat(hertz);
                let wanted = row.impulse - row.mass * (parting(row, &sides) + closing);
                row.total = row.total + (wanted.max(Wide::ZERO) - row.impulse);
                unsettled = unsettled.max(Self::press(response, &mut sides, row, wanted));
                pressure = pressure + row.impulse;
            }
            if let Some(rolling) = &mut rolling {
                let wanted =
                    rolling.impulse - (sides[1].angular - sides[0].angular) * rolling.inertia;
                let impulse = wanted.clamp_length(rolling.reach * pressure);
                Self::exchange(response, &mut sides, Wides::ZERO, [impulse - rolling.impulse; 2]);
                rolling.impulse = impulse;
            }
            for row in rows.iter_mut() {
                if row.sliding_mass.is_none() && row.impulse.any_exceeds(0.0) {
                    row.sliding_mass = Some(self.sliding_mass(response, row));
                }
                let Some(sliding_mass) = row.sliding_mass else { continue };
                let [a, b] = &sides;
                let slide = (b.linear + b.angular.velocity_at(row.arms[1]))
                    - (a.linear + a.angular.velocity_at(row.arms[0]));
                let wanted = row.friction - slide.reject(row.normal) * sliding_mass;
                let friction = wanted.clamp_length(self.friction * row.impulse.max(Wide::ZERO));
                Self::exchange_at(response, &mut sides, row, friction - row.friction);
                row.friction = friction;
            }
            jolt = jolt.max(unsettled);
            if rows.len() == 1 || !unsettled.any_exceeds(SETTLED_SPEED) {
                break;
            }
        }

        self.scatter(&sides, velocities);
        jolt
    }
}

/// The speed of parting or, given the bodies' moves, how much the gap has opened.
#[inline(always)]
fn parting(row: &Row, [a, b]: &[Side; 2]) -> Wide {
    row.normal.dot(b.linear - a.linear)
        + (row.levers[1].dot(b.angular) - row.levers[0].dot(a.angular))
}
