//! Any bytes as a stored chunk's cells, under a right checksum: it is refused, or it is sound and is stored alike ever after.
#![no_main]

use libfuzzer_sys::fuzz_target;
use serde_json::{from_value, json, to_value};
use voxel::{Chunk, Grid};

fuzz_target!(|data: &[u8]| {
    let Some((&[count, far, repeats], cells)) = data.split_first_chunk() else { return };
    let key = [[0, -1, 1 << 18, i32::MAX][usize::from(far % 4)], 0, 0];
    let values: Vec<u8> = (0..count % 9).map(|n| n / (1 + repeats % 2)).collect();
    let echo: Vec<u8> = values.iter().rev().copied().collect();
    let load = |padding: usize| {
        let cells = [cells, &vec![0; padding]].concat();
        let head = [key[0], key[1], key[2], values.len() as i32].map(i32::to_le_bytes);
        let checksum = (head.as_flattened().iter().chain(&cells))
            .fold(0x811c_9dc5, |hash: u32, &byte| {
                (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193)
            });
        from_value::<Chunk<u8>>(
            json!({"version": 1, "key": key, "values": values, "cells": cells, "checksum": checksum, "echo": echo}),
        )
    };
    // Zeros leave the remaining planes as they are, so with just enough of them a short input can be whole.
    let is_short =
        |&padding: &usize| load(padding).is_err_and(|error| error.to_string().contains("cut off"));
    if let Ok(chunk) = load(Vec::from_iter(0..512).partition_point(is_short)) {
        check(chunk);
    }
});

fn check(chunk: Chunk<u8>) {
    // Going cell by cell through a full chunk would take all the fuzzer's time.
    if chunk.len() > 20_000 {
        return assert_eq!(
            to_value(&chunk).and_then(from_value::<Chunk<u8>>).unwrap().len(),
            chunk.len()
        );
    }
    let rebuilt = Grid::from_voxels(chunk.iter()).expect("its cells are within the limit");
    let mut grid = Grid::new();
    grid.insert_chunk(chunk.clone());
    assert_eq!((&grid, grid.bounds()), (&rebuilt, rebuilt.bounds()));
    if let Some(twin) = rebuilt.chunk(chunk.key()) {
        assert!((0..64).all(|block| chunk.mask16(block) == twin.mask16(block)));
        assert_eq!(to_value(&chunk).unwrap(), to_value(twin).unwrap());
    }
    assert_eq!(from_value::<Grid<u8>>(to_value(&grid).unwrap()).unwrap(), grid);
}
