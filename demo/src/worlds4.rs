//! The 4D voxels that a scene file makes from a seed.

use std::sync::Arc;

use voxel::{Bounds4, Grid4, GridError, Maze4, Tint};

use crate::{Color, Terrain4};

/// The colors of a maze's layers along w, in turn.
const LAYERS: [Color; 4] =
    [[0x5f, 0xb8, 0xa6], [0xd9, 0x86, 0xa8], [0x9a, 0xb8, 0x5c], [0x9b, 0x8a, 0xd9]];
pub(crate) const GOLD: Color = [0xff, 0xcf, 0x33];
/// The marks on a maze's floor where a tunnel leads toward −w and toward +w, as ghosts are colored.
pub(crate) const DOORS: [Color; 2] = [[0x3f, 0x8c, 0xff], [0xff, 0x8a, 0x2b]];

/// The color of the walls of the rooms at this w.
pub(crate) fn layer_color(w: i32) -> Color {
    LAYERS[w.div_euclid(4).rem_euclid(4) as usize]
}

impl Terrain4 {
    /// Each layer along w has its color, unless one is given. The floor marks the goal and the tunnels along w.
    pub(crate) fn maze(maze: Maze4, color: Option<Color>) -> Self {
        let mut terrain = Self::default();
        let goal = Bounds4::new(maze.goal(), maze.goal()).grow(1);
        let color_at = |cell @ [x, y, z, w]: [i32; 4]| {
            let wall = color.unwrap_or(layer_color(w));
            let middle = maze.route(cell).next().expect("a route has a start");
            let side = [-1, 1].into_iter().position(|side| [x, z] == [middle[0] + side, middle[2]]);
            let has_door = |&side: &usize| {
                maze.is_open([middle[0], middle[2], middle[3] + [-2, 2][side]])
                    && middle[3] + [0, 4][side] < maze.size()[2] as i32 - 2
            };
            match side.filter(has_door) {
                _ if y > 0 => wall,
                _ if goal.contains(cell) => GOLD,
                Some(side) => DOORS[side],
                None => wall.map(|channel| 170 + channel / 4),
            }
        };
        terrain.grid = maze.to_grid(|cell| terrain.paint(color_at(cell)));
        terrain.maze = Some(Arc::new(maze));
        terrain
    }

    /// Rolling hills that fill about half of `size`: sand, grass, rock and snow by height, unless a color is given.
    pub(crate) fn hills(
        seed: u64,
        size: [u32; 4],
        color: Option<Color>,
    ) -> Result<Self, GridError> {
        let mut terrain = Self::default();
        let [sand, grass, rock, snow, soil, stone] = [
            [0xdc, 0xc8, 0x8c],
            [0x6c, 0xb0, 0x4c],
            [0x98, 0x94, 0x8a],
            [0xf0, 0xf2, 0xf5],
            [0x94, 0x6a, 0x46],
            [0x74, 0x76, 0x7e],
        ]
        .map(|own| terrain.paint(color.unwrap_or(own)));
        let ([width, height, depth, breadth], top) = (size, size[1] as f32);
        let columns = Bounds4::from_min_size([0; 4], [width, 1, depth, breadth]);
        let level = |[x, _, z, w]: [i32; 4]| {
            let octave = |period: f32| noise(seed, [x, z, w].map(|c| c as f32 / period));
            (top * (0.85 * octave(19.0) + 0.15 * octave(7.3))) as i32
        };
        let levels: Vec<_> = columns.cells().map(level).collect();
        terrain.grid = Grid4::from_fn(Bounds4::from_min_size([0; 4], size), |[x, y, z, w]| {
            let level =
                levels[x as usize + width as usize * (z as usize + depth as usize * w as usize)];
            match (level - y, level as f32 / top) {
                (..0, _) => None,
                (3.., _) => Some(stone),
                (_, ..0.33) => Some(sand),
                (0, ..0.62) => Some(grass),
                (_, ..0.62) => Some(soil),
                (0, 0.72..) => Some(snow),
                _ => Some(rock),
            }
        })?;
        let height = height as i32;
        terrain.tint = Some(Tint { lowest: -height, highest: 2 * height });
        Ok(terrain)
    }
}

/// Value noise from 0 to below 1, on a lattice of side 1. It has the same bits on every platform.
fn noise(seed: u64, point: [f32; 3]) -> f32 {
    let corner = |n: usize| {
        let (mut hash, mut weight) = (seed, 1.0);
        for (axis, coordinate) in point.into_iter().enumerate() {
            let (side, t) = (n >> axis & 1, coordinate.fract());
            weight *= [1.0 - t * t * (3.0 - 2.0 * t), t * t * (3.0 - 2.0 * t)][side];
            hash = (hash.rotate_left(29) ^ (coordinate as u64 + side as u64 + 1))
                .wrapping_mul(0x9e37_79b9_7f4a_7c15);
        }
        weight * ((hash ^ hash >> 32).wrapping_mul(0xd1b5_4a32_d192_ed03) >> 54) as f32 / 1024.0
    };
    (0..8).map(corner).sum()
}
