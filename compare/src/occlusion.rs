//! Greedy meshing of 61³ cells with ambient occlusion, beside `block-mesh-bgm`. At 62³ it overflows a shift.
//!
//! The peer's safe mesher only keeps faces with different occlusion apart, so its side also samples each quad's corners.

use std::array::from_fn;

use anyhow::{Result, ensure};
use block_mesh::ndshape::ConstShape3u32;
use block_mesh::{MergeVoxel, RIGHT_HANDED_Y_UP_CONFIG, VoxelVisibility};
use block_mesh_bgm::{BinaryGreedyQuadsBuffer, binary_greedy_quads_ao_safe};
use voxel::{Bounds, Face, Grid, Mesh, Mesher};

use crate::race::{Row, Times, Unit, race};
use crate::terrain::{hills, noise};

pub const ROWS: &[Row] = &[
    Row { name: "mesh/caves", unit: Unit::Micros, goal: 2.0, run: || compare(caves) },
    Row { name: "mesh/hills", unit: Unit::Micros, goal: 2.0, run: || compare(hills) },
];

const SIDE: u32 = 61;
const PADDED: u32 = SIDE + 2;
const STRIDES: [isize; 3] = [1, PADDED as isize, (PADDED * PADDED) as isize];
/// The order of the peer's groups.
const FACES: [Face; 6] =
    [Face::Left, Face::Bottom, Face::Back, Face::Right, Face::Top, Face::Front];

/// Three strata, a third of them hollow.
fn caves(cell: [i32; 3]) -> Option<u16> {
    (noise(cell.map(|c| c as f32 / 9.0)) > 0.42).then_some(1 + cell[1] as u16 / 21)
}

/// Zero is air.
#[derive(Clone, Copy)]
struct Block(u16);

impl block_mesh::Voxel for Block {
    fn get_visibility(&self) -> VoxelVisibility {
        if self.0 == 0 { VoxelVisibility::Empty } else { VoxelVisibility::Opaque }
    }
}

impl MergeVoxel for Block {
    type MergeValue = u16;

    fn merge_value(&self) -> u16 {
        self.0
    }
}

/// The occlusion at the four corners of the face of the block at `index`.
fn sample(blocks: &[Block], index: isize, face: Face) -> [u8; 4] {
    let front = index + STRIDES[face.axis()] * face.normal()[face.axis()] as isize;
    let [u, v] = [1, 2].map(|turn| STRIDES[(face.axis() + turn) % 3]);
    let solid = |offset: isize| u8::from(blocks[(front + offset) as usize].0 != 0);
    let (beside_u, beside_v) = ([solid(-u), solid(u)], [solid(-v), solid(v)]);
    from_fn(|corner| {
        let (a, b) = (beside_u[corner % 2], beside_v[corner / 2]);
        a + b + (a & b | solid([-u, u][corner % 2] + [-v, v][corner / 2]))
    })
}

fn compare(voxel: fn([i32; 3]) -> Option<u16>) -> Result<Times> {
    let inner = Bounds::from_min_size([0; 3], [SIDE; 3]);
    let grid = Grid::from_fn(inner, voxel)?;
    let (mut mesher, mut mesh) = (Mesher::greedy().with_occlusion(), Mesh::new());

    let blocks: Vec<_> =
        inner.grow(1).cells().map(|cell| Block(grid.get(cell).unwrap_or(0))).collect();
    let (mut buffer, mut shades) = (BinaryGreedyQuadsBuffer::new(), Vec::new());
    let index = |cell: [u32; 3]| (0..3).map(|i| cell[i] as isize * STRIDES[i]).sum::<isize>();
    let times = race(
        201,
        || mesher.mesh_chunk(&grid, [0; 3], &mut mesh),
        || {
            let (shape, faces) =
                (ConstShape3u32::<PADDED, PADDED, PADDED>, &RIGHT_HANDED_Y_UP_CONFIG.faces);
            binary_greedy_quads_ao_safe(
                &blocks,
                &shape,
                [0; 3],
                [PADDED - 1; 3],
                faces,
                &mut buffer,
            );
            shades.clear();
            for (face, quads) in FACES.into_iter().zip(&buffer.quads.groups) {
                shades.extend(quads.iter().map(|quad| sample(&blocks, index(quad.minimum), face)));
            }
        },
    );

    // In each direction, the area of each material under each sum of the corners' occlusion.
    let mut balance = std::collections::BTreeMap::<_, i64>::new();
    for quad in mesh.quads() {
        let area: i64 = quad.size().map(i64::from).iter().product();
        *balance
            .entry((quad.face(), quad.value(), quad.occlusion().iter().sum::<u8>()))
            .or_default() += area;
    }
    let theirs = FACES
        .into_iter()
        .zip(&buffer.quads.groups)
        .flat_map(|(face, quads)| quads.iter().map(move |quad| (face, quad)));
    for ((face, quad), shade) in theirs.zip(&shades) {
        let block = blocks[index(quad.minimum) as usize].0;
        *balance.entry((face, block, shade.iter().sum())).or_default() -=
            i64::from(quad.width * quad.height);
    }
    ensure!(
        !balance.is_empty() && balance.values().all(|&area| area == 0),
        "the meshes shade different areas"
    );
    let (ours, theirs) = (mesh.quads().len(), shades.len());
    ensure!(
        ours as f64 <= crate::mesh::QUAD_RATIO * theirs as f64,
        "{ours} quads against the peer's {theirs}"
    );
    Ok(times)
}
