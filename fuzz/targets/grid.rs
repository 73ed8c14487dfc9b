//! Random edits, against a grid done the slow way: cells, summaries, masks, meshes, boxes and stale chunks.
#![no_main]

#[path = "../../voxel/src/tests/model.rs"]
mod model;

use std::array::from_fn;

use arbitrary::{Result, Unstructured};
use libfuzzer_sys::fuzz_target;
use model::{Cache, Color, Model};
// The model reaches the library through `crate::`.
use voxel::strategies::{self, Edit};
use voxel::{
    Bounds, ChangeTracker, Chunk, Face, FaceMask, Grid, Mesh, Mesher, REGION_LEVELS, chunk_key,
};

fn edit(input: &mut Unstructured, corner: [i32; 3]) -> Result<Edit<Color>> {
    let place = |offset: [i32; 3]| {
        from_fn(|i| (corner[i] + offset[i]).clamp(Bounds::LIMIT.min[i], Bounds::LIMIT.max[i]))
    };
    let first = input.arbitrary::<[i8; 3]>()?.map(|c| i32::from(c) % 5);
    let mut last = input.arbitrary::<[i8; 3]>()?.map(|c| i32::from(c) % 5);
    // At most one side is long, which keeps the model quick.
    if let Some(side) = last.get_mut(input.int_in_range(0..=11)?) {
        *side = input.int_in_range(-70..=70)?;
    }
    let (first, last) = (place(first), place(last));
    let bounds = Bounds::new(first, first).union(Bounds::new(last, last));
    let color =
        |n: u8| (!n.is_multiple_of(4)).then_some([n / 4, 0, 0, if n % 4 == 3 { 128 } else { 255 }]);
    let values = input.arbitrary::<[u8; 2]>()?.map(color);
    Ok(match input.int_in_range(0..=7)? {
        0..=2 => Edit::Set(first, values[0]),
        3 | 4 => Edit::Fill(bounds, values[0]),
        5 => Edit::Checker(bounds, values),
        6 => Edit::View(Some(bounds)),
        _ => Edit::View(None),
    })
}

fn check(mut input: Unstructured) -> Result<()> {
    let corner = input
        .arbitrary::<[u8; 3]>()?
        .map(|n| [0, 64, -256, 16, 1 << 24, -(1 << 24)][usize::from(n) % 6]);
    let (mut grid, mut model, mut cache) = (Grid::new(), Model::default(), Cache::new());
    for _ in 0..input.len().div_ceil(11).min(24) {
        let edit = edit(&mut input, corner)?;
        edit.apply(&mut grid).expect("the edit is within the limit");
        model.apply(edit);
        if input.arbitrary()? {
            cache.check(&grid);
        }
    }
    cache.check(&grid);
    model.check_cells(&grid);
    model.check_cells(&Grid::from_voxels(grid.iter()).expect("these are within the limit"));
    model.check_masks(&grid);
    model.check_meshes(&grid);
    model.check_boxes(&grid, grid.view().unwrap_or(Bounds::LIMIT));
    Ok(())
}

fuzz_target!(|data: &[u8]| check(Unstructured::new(data)).expect("missing input reads as zeros"));
