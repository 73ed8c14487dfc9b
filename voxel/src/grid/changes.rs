//! Which chunks have gone stale, for any number of readers.

use alloc::collections::{BTreeMap, VecDeque};
use alloc::vec::Vec;
use core::sync::atomic::{AtomicUsize, Ordering};

use super::Grid;
use crate::Voxel;

/// A moment in the life of one grid. No two grids make the same one, so a reader notices when its grid is replaced.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Revision {
    grid: usize,
    count: u64,
}

/// The chunks that went stale most recently, each with the count of its last change in a row.
#[derive(Debug)]
pub(super) struct Journal {
    now: Revision,
    entries: VecDeque<(u64, [i32; 3])>,
    /// The count of the last entry that was dropped.
    forgotten: u64,
}

/// A reader that falls further behind compares every chunk instead.
const JOURNAL_LENGTH: usize = 1024;

impl Journal {
    pub(super) fn new() -> Self {
        static GRIDS: AtomicUsize = AtomicUsize::new(0);
        let now = Revision { grid: GRIDS.fetch_add(1, Ordering::Relaxed), count: 0 };
        Self { now, entries: VecDeque::new(), forgotten: 0 }
    }

    pub(super) fn now(&self) -> Revision {
        self.now
    }

    pub(super) fn record(&mut self, key: [i32; 3]) -> Revision {
        self.now.count += 1;
        self.entries.pop_back_if(|(_, last)| *last == key);
        if self.entries.len() == JOURNAL_LENGTH
            && let Some((count, _)) = self.entries.pop_front()
        {
            self.forgotten = count;
        }
        self.entries.push_back((self.now.count, key));
        self.now
    }

    fn since(&self, then: Revision) -> Option<Vec<[i32; 3]>> {
        let newer = self.entries.iter().rev().take_while(|(count, _)| *count > then.count);
        (then.grid == self.now.grid && then.count >= self.forgotten)
            .then(|| newer.map(|&(_, key)| key).collect())
    }
}

/// A clone goes its own way from here on.
impl Clone for Journal {
    fn clone(&self) -> Self {
        Self::new()
    }
}

/// Tells one reader of a grid which chunks have gone stale since it last asked.
///
/// A renderer and a physics world each keep their own. A chunk goes stale when an edit changes one of its cells or a
/// cell that touches its solids' box, and when the view box changes what it shows.
///
/// ```
/// use voxel::{ChangeTracker, Grid};
///
/// let mut grid = Grid::new();
/// let mut tracker = ChangeTracker::new();
/// grid.insert([63, 0, 0], 'a')?;
/// grid.insert([64, 0, 0], 'b')?;
/// grid.insert([500, 0, 0], 'c')?;
/// assert_eq!(tracker.changes(&grid).len(), 3);
///
/// // One chunk is gone, and a face has come back in its neighbor.
/// grid.remove([64, 0, 0]);
/// assert_eq!(tracker.changes(&grid), [[0, 0, 0], [1, 0, 0]]);
/// assert!(tracker.changes(&grid).is_empty());
/// # Ok::<(), voxel::GridError>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct ChangeTracker {
    asked: Option<Revision>,
    seen: BTreeMap<[i32; 3], Revision>,
}

impl ChangeTracker {
    /// A tracker that has seen nothing, so that every chunk is stale.
    pub const fn new() -> Self {
        Self { asked: None, seen: BTreeMap::new() }
    }

    /// The keys of the chunks that are new, stale or gone since the last call, sorted.
    ///
    /// The time follows the number of changes, not the size of the grid. Given another grid than last time, it
    /// returns what it takes to get from that one to this.
    pub fn changes<T: Voxel>(&mut self, grid: &Grid<T>) -> Vec<[i32; 3]> {
        let recent =
            self.asked.replace(grid.journal.now()).and_then(|then| grid.journal.since(then));
        let every =
            || self.seen.keys().copied().chain(grid.chunks().map(|chunk| chunk.key())).collect();
        let mut keys = recent.unwrap_or_else(every);
        keys.sort_unstable();
        keys.dedup();
        keys.retain(|&key| match grid.chunk(key) {
            Some(chunk) => self.seen.insert(key, chunk.revision) != Some(chunk.revision),
            None => self.seen.remove(&key).is_some(),
        });
        keys
    }
}
