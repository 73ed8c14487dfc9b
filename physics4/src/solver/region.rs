//! One node of a block's tree: some of its constraints, batched, and the stages of a substep for them.

use super::batch::{Batch, Needs, Row, Tracking};
use super::contacts::{Contacts, Law};
use super::drag::Drag;
use super::motion::{Motion, Mover};
use super::patch::Patch;
use super::response::{Even, Kind, Uneven, is_uneven, with_response};
use super::schedule::{Schedule, grown};
use super::softness::Timing;
use super::ties::Ties;
use super::tumbler::Tumbler;
use super::wide::{LANES, with_simd};
use alloc::vec::Vec;
use core::ops::Range;
use fearless_simd::Level;

/// The patches of one pair, which the solver holds for the length of a step.
#[derive(Clone, Debug, Default)]
pub(crate) struct Loan {
    pub(crate) pair: u32,
    pub(crate) patches: Vec<Patch>,
    pub(crate) tracking: Tracking,
    /// After the step, the force between the two bodies.
    pub(crate) force: f32,
    /// After the step, their least gap, and whether they pushed each other at all.
    pub(crate) gap: f32,
    pub(crate) pushed: bool,
    /// After the step, whether no number in them has overflowed.
    pub(crate) is_sound: bool,
    /// Counted from the region's first.
    pub(super) slots: [u32; 2],
}

impl Loan {
    #[inline]
    pub(crate) fn new(pair: u32, patches: Vec<Patch>, tracking: Tracking) -> Self {
        Self { pair, patches, tracking, gap: f32::MAX, is_sound: true, ..Self::default() }
    }

    #[inline]
    fn sides(&self, patch: &Patch) -> [u32; 2] {
        [0, 1].map(|side| self.slots[patch.side_of(side)])
    }
}

/// The state of a run of slots.
pub(super) struct Slots<'a> {
    pub(super) movers: &'a mut [Mover],
    pub(super) velocities: &'a mut [Motion],
    /// The velocity without this substep's constraints.
    pub(super) untouched: &'a mut [Motion],
    /// How far each has moved in this substep, and in this step.
    pub(super) strides: &'a mut [Motion],
    pub(super) moves: &'a mut [Motion],
}

/// A batch, and where the rest of it is kept.
#[derive(Clone, Debug, Default)]
#[repr(C)]
pub(super) struct Group {
    pub(super) rows: Range<usize>,
    kind: Kind,
    needs: Needs,
    pub(super) lanes: usize,
    even: Even,
    pub(super) batch: Batch,
    /// Each lane's loan, and its patch in that.
    pub(super) seats: [[u32; 2]; LANES],
}

#[derive(Clone, Debug, Default)]
pub(super) struct Region {
    /// Its bodies' slots in the block.
    pub(super) slots: Range<usize>,
    /// How many regions its first half has, its own among them. Zero for a leaf.
    pub(super) first_half: usize,
    pub(super) loans: Vec<Loan>,
    pub(super) ties: Ties,
    pub(super) drags: Vec<Drag>,
    pub(super) tumblers: Vec<Tumbler>,
    /// The groups and lanes that may make an impact in this substep.
    pub(super) struck: Vec<[u32; 2]>,

    // These three only grow, so that a step need not clear them.
    groups: Vec<Group>,
    pub(super) rows: Vec<Row>,
    unevens: Vec<Uneven>,
    group_count: usize,
    pub(super) has_impacts: bool,
    seats: Vec<[u32; 2]>,
    pub(super) schedule: Schedule,
}

/// Runs each `$work` on each batch of `$region` for which its `$wanted` holds. Each is compiled as a function of its own.
macro_rules! for_batches {
    ($region:expr, $level:expr, |$index:pat_param, $needs:pat_param, $contacts:ident| $($wanted:expr => $work:expr),+) => {{
        let Region { groups, rows, unevens, group_count, .. } = $region;
        for (index, Group { rows: range, kind, needs, even, batch, .. }) in groups[..*group_count].iter_mut().enumerate() {
            let ($index, $needs, rows) = (index, *needs, &mut rows[range.clone()]);
            $(if $wanted {
                with_response!(kind, *even, unevens, |response, W| with_simd!($level, |simd| {
                    let $contacts = &mut Contacts::<_, _, W> { simd, batch, rows, response, needs: *needs };
                    $work
                }))
            })+
        }
    }};
}

impl Region {
    pub(super) fn groups(&self) -> &[Group] {
        &self.groups[..self.group_count]
    }

    /// Counts an impact's `impulse` to a lane of a group.
    pub(super) fn add_impulse(&mut self, group: u32, lane: u32, impulse: f32) {
        self.groups[group as usize].batch.total.0[lane as usize] += impulse;
    }

    /// Lays its patches out in batches.
    pub(super) fn load(&mut self, movers: &[Mover], substep: f32) {
        let Self { loans, groups, rows, unevens, seats, .. } = self;
        seats.clear();
        for (index, loan) in (0..).zip(loans.iter()) {
            seats.extend((0..loan.patches.len() as u32).map(|patch| [index, patch]));
        }
        let seated = |&[loan, patch]: &[u32; 2]| {
            let loan = &loans[loan as usize];
            let patch = &loan.patches[patch as usize];
            let slots = loan.sides(patch);
            (patch, slots, slots.map(|slot| &movers[slot as usize]), loan.tracking)
        };
        let demands = seats.iter().map(seated).map(|(patch, slots, movers, tracking)| {
            let [w, uneven] = arithmetic(patch, movers).map(u8::from);
            let (loaded, points) = (u8::from(patch.impulse > 0.0), patch.len.min(7));
            // Neighbors in this order differ little, also where one bit changes.
            let work = if loaded == 1 { 15 - points } else { points };
            let work = if tracking > Tracking::Still { 31 - work } else { work };
            let dynamic =
                [0, 1].map(|side| Some(slots[side]).filter(|_| movers[side].inverse_mass > 0.0));
            (dynamic, w << 6 | uneven << 5 | work)
        });

        let (nothing, ground) = (Patch::default(), Mover::ground());
        let (mut group_count, mut row_count, mut uneven_count, mut has_impacts) = (0, 0, 0, false);
        self.schedule.plan(movers.len(), demands, |color| {
            for members in color.chunks(LANES) {
                let group = grown(groups, group_count);
                let mut lanes = [(&nothing, [0; 2], [&ground; 2], Tracking::Still); LANES];
                let (mut needs, mut points, [mut w, mut uneven]) =
                    (Needs::default(), 0, [false; 2]);
                for (lane, &member) in members.iter().enumerate() {
                    group.seats[lane] = seats[member as usize];
                    let seated @ (patch, _, movers, tracking) = seated(&group.seats[lane]);
                    needs.add(patch, movers, tracking);
                    let own = arithmetic(patch, movers);
                    (lanes[lane], points, w, uneven) =
                        (seated, points.max(patch.len), w | own[0], uneven | own[1]);
                }
                group.rows = row_count..row_count + usize::from(points);
                group.kind = Kind { w, uneven: uneven.then_some(uneven_count) };
                (group.needs, group.lanes) = (needs, members.len());
                grown(rows, group.rows.end);
                for (lane, (patch, slots, movers, _)) in lanes.into_iter().enumerate() {
                    [group.batch.slots[0][lane], group.batch.slots[1][lane]] = slots;
                    group.batch.load(
                        &mut rows[group.rows.clone()],
                        lane,
                        (patch, movers),
                        needs,
                        substep,
                    );
                    if uneven {
                        grown(unevens, uneven_count as usize).set_lane(lane, movers);
                    } else {
                        group.even.set_lane(lane, movers);
                    }
                }
                (group_count, row_count) = (group_count + 1, group.rows.end);
                (uneven_count, has_impacts) =
                    (uneven_count + u32::from(uneven), has_impacts | needs.impacts);
            }
        });
        (self.group_count, self.has_impacts) = (group_count, has_impacts);
    }

    /// Takes in the new inertia of the bodies that have tumbled.
    pub(super) fn reweigh(&mut self, movers: &[Mover]) {
        self.ties.reweigh(movers);
        for Group { kind, batch, .. } in &self.groups[..self.group_count] {
            kind.reweigh(&mut self.unevens, &batch.slots, movers);
        }
    }

    /// Makes its constraints ready for a step, and takes from `untouched` what the last step's forces do in one substep.
    pub(super) fn prepare(&mut self, level: Level, untouched: &mut [Motion]) {
        self.ties.follow(level, None, untouched);
        for_batches!(self, level, |_, _, contacts| true => contacts.follow(None, untouched));
    }

    pub(super) fn find_impacts(&mut self, level: Level, velocities: &[Motion], substep: f32) {
        let mut struck = core::mem::take(&mut self.struck);
        struck.clear();
        for_batches!(self, level, |group, needs, contacts| needs.impacts => {
            let lanes = contacts.impacts(velocities, substep);
            if lanes != 0 {
                struck.extend((0..LANES as u32).filter(|lane| lanes >> lane & 1 == 1).map(|lane| [group as u32, lane]));
            }
        });
        self.struck = struck;
    }

    pub(super) fn push(&mut self, level: Level, slots: &mut Slots<'_>, substep: f32) {
        self.ties.solve(level, slots.velocities, Law::Soft, substep);
        for_batches!(self, level, |_, needs, contacts|
            true => contacts.push(slots.velocities, substep),
            needs.anchoring => contacts.anchor(slots.strides));
    }

    pub(super) fn relax(&mut self, level: Level, slots: &mut Slots<'_>, substep: f32) {
        self.ties.follow(level, Some(slots.strides), slots.untouched);
        self.ties.solve(level, slots.velocities, Law::Rigid, substep);
        for_batches!(self, level, |_, needs, contacts|
            needs.following => contacts.follow(Some(slots.strides), slots.untouched),
            !needs.following => contacts.measure(slots.strides),
            true => contacts.relax(slots.velocities, substep));
    }

    /// Writes the batches back to their patches.
    pub(super) fn store(&mut self, timing: Timing, continues: bool) {
        for group in &self.groups[..self.group_count] {
            let rows = &self.rows[group.rows.clone()];
            for (lane, &[loan, patch]) in group.seats[..group.lanes].iter().enumerate() {
                let loan = &mut self.loans[loan as usize];
                let patch = &mut loan.patches[patch as usize];
                let impulse = group.batch.total.0[lane];
                patch.impulse = if continues { patch.impulse + impulse } else { impulse };
                group.batch.store(rows, lane, patch, group.needs, timing);
                loan.force += patch.force();
                loan.is_sound &= (loan.force
                    + patch.impulse
                    + patch.normal.dot(patch.arms[0] + patch.arms[1] + patch.friction))
                .is_finite();
                (loan.gap, loan.pushed) =
                    (loan.gap.min(patch.nearest().gap), loan.pushed | (impulse > 0.0));
            }
        }
    }
}

/// Whether a patch involves w, and whether it needs its bodies' whole inertia.
#[inline]
fn arithmetic(patch: &Patch, [a, b]: [&Mover; 2]) -> [bool; 2] {
    let w = !((patch.normal.w == 0.0) & a.flat & b.flat);
    [w, is_uneven([a, b], w)]
}
