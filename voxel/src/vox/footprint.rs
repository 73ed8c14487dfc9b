//! The memory that a scene's grid will take, worked out before any of it is taken.
//!
//! A grid stores whole layers of 64 × 64 cells, so a file of a few kilobytes that scatters voxels thinly could ask
//! for terabytes while staying within the other limits.

use alloc::collections::BTreeMap;

use super::{MAX_MEMORY, VoxError};
use crate::bits::Page;
use crate::grid::{child_bit, local};
use crate::{Chunk, chunk_bounds, chunk_key};

/// What one chunk will hold, a bit for each.
#[derive(Default)]
struct Use {
    layers: u64,
    blocks: u64,
    colors: [u64; 4],
}

impl Use {
    /// At least its [`Grid::memory`](crate::Grid::memory), and about that unless layers are uniform.
    fn bytes(&self) -> u64 {
        let colors: u32 = self.colors.iter().map(|bits| bits.count_ones()).sum();
        let planes = colors.next_power_of_two().ilog2();
        let pages = self.layers.count_ones() * (1 + planes) + self.blocks.count_ones();
        let palette = 256 + 96 * planes + 40 * colors;
        (size_of::<Chunk<[u8; 3]>>() + pages as usize * size_of::<Page>()) as u64
            + u64::from(palette)
    }
}

/// The bytes that a grid of these cells and color indices takes at most, unless that is past [`MAX_MEMORY`].
pub(super) fn check(voxels: impl Iterator<Item = ([i32; 3], u8)>) -> Result<u64, VoxError> {
    let (mut voxels, mut chunks, mut total) = (voxels.peekable(), BTreeMap::<_, Use>::new(), 0);
    while let Some(key) = voxels.peek().map(|&(cell, _)| chunk_key(cell)) {
        let (chunk, bounds) = (chunks.entry(key).or_default(), chunk_bounds(key));
        if chunk.layers != 0 {
            total -= chunk.bytes();
        }
        while let Some((cell, color)) = voxels.next_if(|&(cell, _)| bounds.contains(cell)) {
            chunk.layers |= 1 << local(cell)[1];
            chunk.blocks |= 1 << child_bit(cell.map(|c| c >> 4));
            chunk.colors[usize::from(color / 64)] |= 1 << (color % 64);
        }
        total += chunk.bytes();
        if total > MAX_MEMORY {
            return Err(VoxError::TooScattered);
        }
    }
    Ok(total)
}

#[cfg(test)]
mod tests {
    use crate::Grid;

    #[test]
    fn the_forecast_is_a_close_upper_bound() {
        for (count, spread, colors) in [(1, 1, 1), (50, 9999, 3), (9000, 150, 2), (9000, 60, 255)] {
            let voxels = (1..=count).map(|n: u32| {
                let mixed = (n * n).wrapping_mul(0x9e37_79b9);
                ([4, 11, 18].map(|shift| ((mixed >> shift) % spread) as i32), (n % colors) as u8)
            });
            let grid = Grid::from_voxels(voxels.clone().map(|(cell, index)| (cell, [index; 3])));
            let (forecast, taken) = (super::check(voxels).unwrap(), grid.unwrap().memory() as u64);
            assert!((taken..taken * 5 / 4).contains(&forecast), "{forecast} for {taken} bytes");
        }
    }
}
