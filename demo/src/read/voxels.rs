//! The `[voxels]` table.

use std::path::Path;

use picking::Layout;
use voxel::{Bounds, Heightmap};

use super::Files;
use super::value::{Result, Table, Value};
use crate::{Color, Terrain};

const KEYS: [&str; 6] = ["size", "cells", "file", "maze", "color", "view"];
const DEFAULT_COLOR: Color = [0xc8, 0xb8, 0x9a];
/// The longest side of a maze, in voxels.
const MAX_MAZE_SIDE: u32 = 4096;
/// How much of a maze is shown at once, along x and z, unless the file says.
const MAZE_VIEW: [u32; 2] = [128, 128];

pub(super) fn read(table: Table, folder: &Path, files: Files) -> Result<Terrain> {
    let table = table.only(&KEYS)?;
    let mut terrain = Terrain::default();
    if let Some(value) = table.get("size") {
        terrain.layout = Layout::new(value.positive()?).map_err(|error| value.fault(error))?;
    }
    let color = table.optional("color", Value::color)?;
    let mut view = table.optional("view", |value| match value.array(Value::integer::<u32>)? {
        sides if sides.iter().all(|side| (1..=1 << 24).contains(side)) => Ok(sides),
        sides => Err(value.fault(format!("{sides:?} is not from 1 to 16,777,216 voxels a side"))),
    })?;

    match table.one_of(&["cells", "file", "maze"])? {
        Some(("cells", cells)) => {
            for value in cells.list("a list of cells such as [[39, 4, 22]]")? {
                let cell = value.array(Value::integer::<i64>)?;
                let narrow = cell
                    .map(|coordinate| coordinate.clamp(i32::MIN.into(), i32::MAX.into()) as i32);
                if terrain.grid.insert(narrow, color.unwrap_or(DEFAULT_COLOR)).is_err() {
                    return Err(
                        value.fault(format!("{cell:?} is past the limit of ±2^24 (16,777,216)"))
                    );
                }
            }
        }
        Some(("file", value)) => {
            table.one_of(&["file", "color"])?;
            terrain.grid = super::vox(&folder.join(value.text()?), files)
                .map_err(|error| value.fault(error))?;
        }
        Some((_, value)) => {
            let maze = maze(value.table()?)?;
            terrain.grid = maze.to_grid(|_| color.unwrap_or(DEFAULT_COLOR));
            terrain.tint = Some(maze.tint());
            terrain.by_direction = color.is_none();
            if (0..2).any(|axis| maze.size()[axis] > MAZE_VIEW[axis]) {
                view = view.or(Some(MAZE_VIEW));
            }
        }
        None => {}
    }

    if let (Some([width, depth]), Some(solids)) = (view, terrain.grid.bounds()) {
        // It starts near the middle, on a line of a maze's walls, and is open above and below, so that towers built in it show.
        let start = |axis: usize, side: u32| {
            solids.min[axis] + (solids.size()[axis].saturating_sub(side) / 8 * 4) as i32
        };
        let mut bounds =
            Bounds::from_min_size([start(0, width), 0, start(2, depth)], [width, 1, depth]);
        (bounds.min[1], bounds.max[1]) = (Bounds::LIMIT.min[1], Bounds::LIMIT.max[1]);
        terrain.grid.set_view(Some(bounds));
    }
    Ok(terrain)
}

fn maze(table: Table) -> Result<Heightmap> {
    let table = table.only(&["seed", "size"])?;
    let seed = table.optional("seed", Value::integer)?.unwrap_or(0);
    let size = table.optional("size", |value| value.array(Value::integer))?.unwrap_or([127, 127]);
    if size.iter().any(|&side| side > MAX_MAZE_SIDE) {
        return Err(table.fault(format!(
            "a maze of {size:?} is past the limit of {MAX_MAZE_SIDE} voxels a side"
        )));
    }
    Heightmap::maze(seed, size).map_err(|error| table.fault(error))
}
