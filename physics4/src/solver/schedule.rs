use super::wide::LANES;
use super::{Link, Mover};

use alloc::vec::Vec;

/// No two pairs of one color share a dynamic body. A body's pairs beyond this many are solved one at a time.
const COLORS: usize = u64::BITS as usize;

/// A block of bodies is cut off, where one can be, once it has this many points. Its rows then fit in the cache.
const BLOCK_POINTS: u32 = 2048;

/// Pairs are colored this many at a time, so that solving them does not stride through all the bodies.
const CHUNK: usize = 2048;

const CLASSES: usize = 15;

/// Finds a first run of `links` that shares no body with the rest, and so can go through the whole step alone.
/// Gives its length, and the first slot of the rest, which is `slots` if there is none.
pub(super) fn next_block(links: &[Link], slots: usize) -> (usize, usize) {
    let (mut points, mut last) = (0, 0);
    for (index, link) in links.iter().enumerate() {
        let [a, b] = link.slots;
        let lowest = if a.min(b) > 0 { a.min(b) } else { a.max(b) };
        if points >= BLOCK_POINTS && lowest > last {
            return (index, lowest as usize);
        }
        (points, last) = (points + link.run.len, last.max(a).max(b));
    }
    (links.len(), slots)
}

/// Pairs of one class have about as many points that bear a load, and about as many that do not.
fn class(link: &Link) -> usize {
    let loaded = [0, 1, 2, 3, 3, 4][link.loaded.min(5) as usize];
    3 * loaded + [0, 1, 1, 2][(link.run.len - link.loaded).min(3) as usize]
}

/// Sorts pairs into groups that can be solved side by side.
#[derive(Clone, Debug, Default)]
pub(super) struct Schedule {
    /// For each slot, a bit for each color that it has.
    colors: Vec<u64>,
    /// For each link, its color and then its class, so that lanes have equal work.
    keys: Vec<u16>,
    order: Vec<u32>,
}

impl Schedule {
    /// Calls `group` with up to [`LANES`] indices into `links` at a time, in the order of solving.
    pub(super) fn plan(&mut self, links: &[Link], movers: &[Mover], mut group: impl FnMut(&[u32])) {
        self.colors.resize(movers.len(), 0);
        for (index, chunk) in links.chunks(CHUNK).enumerate() {
            self.plan_chunk(chunk, index * CHUNK, movers, &mut group);
        }
    }

    fn plan_chunk(
        &mut self,
        links: &[Link],
        offset: usize,
        movers: &[Mover],
        mut group: impl FnMut(&[u32]),
    ) {
        for slot in links.iter().flat_map(|link| link.slots) {
            self.colors[slot as usize] = 0;
        }
        self.keys.clear();
        let mut starts = [0; (COLORS + 1) * CLASSES + 1];
        for link in links {
            let slots = link.slots.map(|slot| slot as usize);
            let dynamic = slots.map(|slot| movers[slot].inverse_mass > 0.0);
            let free = !(self.colors[slots[0]] | self.colors[slots[1]]);
            // What is solved last is kept best, and that should be the floor and the walls.
            let color = match free {
                0 => COLORS as u32,
                _ if dynamic == [true; 2] => free.trailing_zeros(),
                _ => free.ilog2(),
            };
            for side in 0..2 {
                self.colors[slots[side]] |= u64::from(dynamic[side]).unbounded_shl(color);
            }
            let key = color as usize * CLASSES + class(link);
            self.keys.push(key as u16);
            starts[key + 1] += 1;
        }
        for key in 1..starts.len() {
            starts[key] += starts[key - 1];
        }
        self.order.resize(links.len(), 0);
        for (link, &key) in self.keys.iter().enumerate() {
            let next = &mut starts[usize::from(key)];
            self.order[*next as usize] = (offset + link) as u32;
            *next += 1;
        }

        let mut start = 0;
        for color in 0..=COLORS {
            let end = starts[(color + 1) * CLASSES - 1] as usize;
            self.order[start..end]
                .chunks(if color < COLORS { LANES } else { 1 })
                .for_each(&mut group);
            start = end;
        }
    }
}
