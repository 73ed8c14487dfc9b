//! The `[voxels]` table.

use picking::Layout;
use voxel::vox::Paint;
use voxel::{Bounds, Heightmap};

use super::error::ReadError;
use super::files::Named;
use super::value::{Result, Table, Value};
use crate::{Color, Terrain};

const KEYS: [&str; 9] =
    ["size", "cells", "file", "maze", "color", "view", "view_from", "dug", "placed"];
/// The keys that play changes, and that are therefore not part of the recipe.
pub(super) const STATE_KEYS: [&str; 3] = ["view_from", "dug", "placed"];
const DEFAULT_COLOR: Color = [0xc8, 0xb8, 0x9a];
/// The longest side of a maze, in voxels.
const MAX_MAZE_SIDE: u32 = 4096;
/// How much of a maze is shown at once, along x and z, unless the file says.
const MAZE_VIEW: [u32; 2] = [128, 128];

pub(super) fn read(table: Table, files: &mut Named) -> Result<Terrain> {
    let table = table.only(&KEYS)?;
    let mut terrain = Terrain::default();
    let color = table.optional("color", Value::color)?;
    let paint = terrain.paint(color.unwrap_or(DEFAULT_COLOR));
    let mut view = table.optional("view", |value| match value.array(Value::integer::<u32>)? {
        sides if sides.iter().all(|side| (1..=1 << 24).contains(side)) => Ok(sides),
        sides => Err(value.fault(format!("{sides:?} is not from 1 to 16,777,216 voxels a side"))),
    })?;

    match table.one_of(&["cells", "file", "maze"])? {
        Some(("cells", cells)) => fill(&mut terrain, cells, Some(paint))?,
        Some(("file", value)) => {
            table.one_of(&["file", "color"])?;
            let opened = files.get(value.text()?).and_then(|(path, bytes)| {
                Terrain::from_vox(&bytes).map_err(|error| ReadError::new(&path, error))
            });
            terrain = opened.map_err(|error| value.fault(error))?;
        }
        Some((_, value)) => {
            let maze = maze(value.table()?)?;
            terrain.grid = maze.to_grid(|_| paint);
            terrain.tint = Some(maze.tint());
            terrain.by_direction = color.is_none();
            if (0..2).any(|axis| maze.size()[axis] > MAZE_VIEW[axis]) {
                view = view.or(Some(MAZE_VIEW));
            }
        }
        None => {}
    }

    if let Some(value) = table.get("size") {
        terrain.layout = Layout::new(value.positive()?).map_err(|error| value.fault(error))?;
    }

    if let (Some([width, depth]), Some(solids)) = (view, terrain.grid.bounds()) {
        // It starts near the middle, on a line of a maze's walls, and is open above and below, so that towers built in it show.
        let start = |axis: usize, side: u32| {
            solids.min[axis] + (solids.size()[axis].saturating_sub(side) / 8 * 4) as i32
        };
        let from = table.optional("view_from", |value| value.array(coordinate))?;
        let [x, z] = from.unwrap_or([start(0, width), start(2, depth)]);
        let mut bounds = Bounds::from_min_size([x, 0, z], [width, 1, depth]);
        (bounds.min[1], bounds.max[1]) = (Bounds::LIMIT.min[1], Bounds::LIMIT.max[1]);
        terrain.grid.set_view(Some(bounds));
    }
    table.optional("dug", |cells| fill(&mut terrain, cells, None))?;
    if let Some(list) = table.get("placed") {
        list.list("a list of tables, each with `cells`")?
            .try_for_each(|value| place(&mut terrain, value.table()?))?;
    }
    Ok(terrain)
}

fn coordinate(value: Value) -> Result<i32> {
    match value.integer::<i64>()? {
        number if number.unsigned_abs() <= 1 << 24 => Ok(number as i32),
        number => Err(value.fault(format!("{number} is past the limit of ±2^24 (16,777,216)"))),
    }
}

fn fill(terrain: &mut Terrain, cells: Value, paint: Option<Paint>) -> Result<()> {
    for value in cells.list("a list of cells such as [[39, 4, 22]]")? {
        terrain.grid.set(value.array(coordinate)?, paint).map_err(|error| value.fault(error))?;
    }
    Ok(())
}

fn place(terrain: &mut Terrain, table: Table) -> Result<()> {
    let table = table.only(&["cells", "color", "index"])?;
    let paint = match table.one_of(&["color", "index"])? {
        Some(("color", value)) => terrain.paint(value.color()?),
        Some((_, value)) => terrain
            .listed(value.integer()?)
            .ok_or_else(|| value.expected("an index from 1 to 255 in the palette of `file`"))?,
        None => terrain.paint(DEFAULT_COLOR),
    };
    fill(terrain, table.required("cells")?, Some(paint))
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
