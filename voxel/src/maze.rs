//! A seeded maze of tunnels and rooms.

use alloc::vec;

use crate::heightmap::column_count;
use crate::{GridError, Heightmap};

/// Voxels from one wall to the next: a tunnel three wide, and a wall.
const PITCH: usize = 4;
const WALL_HEIGHT: i32 = 3;
/// There is a room for every so many junctions.
const JUNCTIONS_PER_ROOM: usize = 48;

impl Heightmap {
    /// A maze of tunnels and rooms, all connected: a floor at y = 0 with walls three voxels high on it.
    ///
    /// Walls are one voxel thick and run all round it. Tunnels are three wide, and up to six along the far edges.
    /// A seed gives the same maze on every platform.
    ///
    /// ```
    /// let maze = voxel::Heightmap::maze(7, [127, 127])?;
    /// assert_eq!([maze.get([0, 0]), maze.get([2, 2])], [Some(3), Some(0)]);
    /// assert_eq!(maze.to_grid(|_| ()).bounds(), Some(voxel::Bounds::new([0, 0, 0], [126, 3, 126])));
    /// # Ok::<(), voxel::GridError>(())
    /// ```
    ///
    /// # Errors
    /// If a side is less than 5, or the maze is too large for [`from_fn`](Self::from_fn).
    pub fn maze(seed: u64, size: impl Into<[u32; 2]>) -> Result<Self, GridError> {
        let size = size.into();
        if size.iter().any(|&side| side as usize <= PITCH) {
            return Err(GridError::MazeSize(size));
        }
        let mut is_open = vec![false; column_count(size)?];
        let sides = size.map(|side| side as usize);
        let junctions = sides.map(|side| (side - 1) / PITCH);
        // Opens the rectangle that spans two junctions. The last of a row takes the voxels that are left over.
        let mut open = |a: [usize; 2], b: [usize; 2]| {
            let [xs, zs] = [0, 1].map(|i| {
                let after = a[i].max(b[i]) + 1;
                a[i].min(b[i]) * PITCH + 1..if after == junctions[i] {
                    sides[i] - 1
                } else {
                    after * PITCH
                }
            });
            zs.for_each(|z| is_open[z * sides[0]..][xs.clone()].fill(true));
        };

        // A random depth-first walk reaches every junction.
        let mut random = Random(seed);
        let mut visited = vec![false; junctions[0] * junctions[1]];
        let mut path = vec![[0_usize; 2]];
        open([0; 2], [0; 2]);
        while let Some(&[x, z]) = path.last() {
            visited[z * junctions[0] + x] = true;
            let steps = [[x.wrapping_sub(1), z], [x + 1, z], [x, z.wrapping_sub(1)], [x, z + 1]]
                .into_iter();
            let mut fresh = steps.filter(|&[x, z]| {
                x < junctions[0] && z < junctions[1] && !visited[z * junctions[0] + x]
            });
            if let Some(next) = fresh.nth(random.below(fresh.clone().count())) {
                open([x, z], next);
                path.push(next);
            } else {
                path.pop();
            }
        }

        // Rooms only take walls away, so everything stays connected.
        for _ in 0..(visited.len() + JUNCTIONS_PER_ROOM / 2) / JUNCTIONS_PER_ROOM {
            let span = junctions.map(|count| (2 + random.below(3)).min(count.div_ceil(3)));
            let first = [0, 1].map(|i| random.below(junctions[i] - span[i] + 1));
            open(first, [0, 1].map(|i| first[i] + span[i] - 1));
        }
        Self::from_fn(size, |[x, z]| {
            if is_open[z as usize * sides[0] + x as usize] { 0 } else { WALL_HEIGHT }
        })
    }
}

/// The SplitMix64 generator. It is ours so that no update of a dependency changes a seed's maze.
struct Random(u64);

impl Random {
    /// A number below `limit`, or 0 if that is 0.
    fn below(&mut self, limit: usize) -> usize {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        (((mixed >> 32) * limit as u64) >> 32) as usize
    }
}
