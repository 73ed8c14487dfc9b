//! From a grid to a file's bytes.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;
use alloc::{format, vec};
use core::array::from_fn;

use dot_vox::{Color, Dict, DotVoxData, Frame, Layer, Model, SceneNode, ShapeModel, Size};

use super::{MAX_BYTES, MAX_INSTANCES, VoxError, footprint};
use crate::{Grid, Voxel};

/// The most cells along a model's edge: its coordinates are bytes.
const MODEL_SIDE: i32 = 256;

/// A `.vox` file of all of a grid's solids, whatever its view box, each in the sRGB `color` of its value.
///
/// [`read`](super::read) gives back the same cells and colors. A grid more than 256 a side becomes several models.
/// Equal grids give equal bytes.
///
/// # Errors
/// If there are more than 255 colors, or the file would be past a limit at which `read` refuses it.
pub fn write<T: Voxel>(
    grid: &Grid<T>,
    mut color: impl FnMut(T) -> [u8; 3],
) -> Result<Vec<u8>, VoxError> {
    check_length(4 * grid.len())?;
    let mut colors = BTreeMap::new();
    for &(value, _) in
        grid.chunks().flat_map(|chunk| &chunk.cells.palette).filter(|(_, count)| *count > 0)
    {
        colors.entry(value).or_insert_with(|| color(value));
    }
    let mut palette: Vec<_> = colors.values().copied().collect();
    palette.sort_unstable();
    palette.dedup();
    if palette.len() > 255 {
        return Err(VoxError::TooManyColors(palette.len()));
    }

    let index = |color| palette.partition_point(|&other| other < color) as u8;
    let indices: BTreeMap<_, _> =
        colors.into_iter().map(|(value, color)| (value, index(color))).collect();
    let voxels = grid.iter().map(|(cell, value)| (cell, indices[&value]));
    footprint::check(voxels.clone())?;

    // Tiles start at the lowest corner, so that whatever fits in one model gets one.
    let corner =
        grid.bounds().map_or([0; 3], |bounds| [bounds.min[0], -1 - bounds.max[2], bounds.min[1]]);
    let mut tiles = BTreeMap::<[i32; 3], Vec<[u8; 4]>>::new();
    for ([x, y, z], index) in voxels {
        let offset = [x - corner[0], -1 - z - corner[1], y - corner[2]];
        let [x, y, z] = offset.map(|c| (c % MODEL_SIDE) as u8);
        tiles.entry(offset.map(|c| c / MODEL_SIDE)).or_default().push([x, y, z, index]);
    }
    if tiles.len() > MAX_INSTANCES {
        return Err(VoxError::TooManyInstances);
    }
    if tiles.is_empty() {
        tiles.insert([0; 3], Vec::new());
    }

    // MagicaVoxel's shape of graph: a transform, a group, and for each model a transform and a shape.
    let children = (0..tiles.len() as u32).map(|model| 2 + 2 * model).collect();
    let mut scenes = vec![
        transform(1, u32::MAX, [0; 3]),
        SceneNode::Group { attributes: Dict::new(), children },
    ];
    let mut models = Vec::new();
    for (model_id, (tile, voxels)) in (0..).zip(tiles) {
        let (model, center) = trim(voxels);
        scenes.push(transform(
            3 + 2 * model_id,
            0,
            from_fn(|i| corner[i] + MODEL_SIDE * tile[i] + center[i]),
        ));
        let shown = ShapeModel { model_id, attributes: Dict::new() };
        scenes.push(SceneNode::Shape { attributes: Dict::new(), models: vec![shown] });
        models.push(model);
    }
    palette.resize(256, [0; 3]);
    let data = DotVoxData {
        version: 150,
        index_map: dot_vox::DEFAULT_INDEX_MAP.into(),
        models,
        palette: palette.into_iter().map(|[r, g, b]| Color { r, g, b, a: u8::MAX }).collect(),
        materials: Vec::new(),
        scenes,
        layers: vec![Layer { attributes: Dict::new() }],
    };
    let mut bytes = Vec::new();
    data.write_vox(&mut bytes).expect("writing to memory cannot fail");
    check_length(bytes.len() as u64)?;
    Ok(bytes)
}

fn check_length(bytes: u64) -> Result<(), VoxError> {
    if bytes <= MAX_BYTES as u64 { Ok(()) } else { Err(VoxError::TooLarge(bytes)) }
}

/// The smallest model that holds a tile's voxels, and the cell of the tile that its transform must point at.
fn trim(mut voxels: Vec<[u8; 4]>) -> (Model, [i32; 3]) {
    voxels.sort_unstable_by_key(|&voxel| u32::from_be_bytes(voxel));
    let along = |axis: usize| voxels.iter().map(move |voxel| voxel[axis]);
    let min: [u8; 3] = from_fn(|axis| along(axis).min().unwrap_or(0));
    let size: [u32; 3] = from_fn(|axis| u32::from(along(axis).max().unwrap_or(0) - min[axis]) + 1);
    let shifted =
        |[x, y, z, i]: [u8; 4]| dot_vox::Voxel { x: x - min[0], y: y - min[1], z: z - min[2], i };
    let model = Model {
        size: Size { x: size[0], y: size[1], z: size[2] },
        voxels: voxels.into_iter().map(shifted).collect(),
    };
    (model, from_fn(|axis| i32::from(min[axis]) + size[axis] as i32 / 2))
}

fn transform(child: u32, layer_id: u32, [x, y, z]: [i32; 3]) -> SceneNode {
    // `Dict` is another type if any crate in the build turns on dot_vox's default features.
    let frame = Frame::new([("_t".into(), format!("{x} {y} {z}"))].into_iter().collect());
    SceneNode::Transform { attributes: Dict::new(), frames: vec![frame], child, layer_id }
}
