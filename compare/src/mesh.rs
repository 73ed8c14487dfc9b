//! Greedy meshing of 62³ cells, beside `binary-greedy-meshing`.
//!
//! Both sides start from their own storage, with its occupancy bits ready, and reuse their buffers.

use std::collections::BTreeSet;

use anyhow::{Result, ensure};
use binary_greedy_meshing as bgm;
use voxel::{Bounds, Face, Grid, Mesh, Mesher};

use crate::race::{Row, Times, Unit, race};

pub const ROWS: &[Row] = &[
    Row { name: "mesh/sphere", unit: Unit::Micros, goal: 1.5, run: || compare(sphere) },
    Row { name: "mesh/terrain", unit: Unit::Micros, goal: 1.5, run: || compare(terrain()) },
    Row { name: "mesh/checker", unit: Unit::Micros, goal: 1.5, run: || compare(checker) },
];

const SIDE: usize = 62;
/// The most quads that we may make for each of the peer's.
const QUAD_RATIO: f64 = 1.15;

fn sphere(cell: [i32; 3]) -> Option<u16> {
    (cell.map(|c| (2 * c - 61).pow(2)).iter().sum::<i32>() <= 60 * 60).then_some(1)
}

/// Two octaves of value noise: stone under dirt under grass, with sand in the hollows.
fn terrain() -> impl Fn([i32; 3]) -> Option<u16> {
    let mut random = fastrand::Rng::with_seed(1);
    let lattice: [[f32; 16]; 16] = std::array::from_fn(|_| std::array::from_fn(|_| random.f32()));
    let noise = move |x: f32, z: f32| {
        let blend = |a: f32, b: f32, t: f32| a + (b - a) * t * t * (3.0 - 2.0 * t);
        let along_z = |row: &[f32; 16]| blend(row[z as usize], row[z as usize + 1], z.fract());
        blend(along_z(&lattice[x as usize]), along_z(&lattice[x as usize + 1]), x.fract())
    };
    move |[x, y, z]| {
        let octave = |period: f32| noise(x as f32 / period, z as f32 / period);
        let height = (12.0 + 32.0 * octave(24.0) + 8.0 * octave(7.0)) as i32;
        match height - y {
            ..0 => None,
            0..=3 if height < 26 => Some(4),
            0 => Some(3),
            1..=3 => Some(2),
            _ => Some(1),
        }
    }
}

fn checker([x, y, z]: [i32; 3]) -> Option<u16> {
    ((x + y + z) % 2 == 0).then_some(1)
}

fn compare(voxel: impl Fn([i32; 3]) -> Option<u16>) -> Result<Times> {
    let grid = Grid::from_fn(Bounds::from_min_size([0; 3], [SIDE as u32; 3]), voxel)?;
    let (mut mesher, mut mesh) = (Mesher::greedy(), Mesh::new());

    let mut padded = vec![0; bgm::Mesher::<SIDE>::CS_P3];
    for ([x, y, z], value) in grid.iter() {
        padded[bgm::pad_linearize::<SIDE>(x as usize, y as usize, z as usize)] = value;
    }
    let opaque = bgm::compute_opaque_mask::<SIDE>(&padded, &BTreeSet::new());
    let transparent = bgm::compute_transparent_mask::<SIDE>(&padded, &BTreeSet::new());
    let mut peer = bgm::Mesher::<SIDE>::new();

    let times = race(
        501,
        || mesher.mesh_chunk(&grid, [0; 3], &mut mesh),
        || {
            peer.clear();
            peer.fast_mesh(&padded, &opaque, &transparent);
        },
    );

    let ours: Vec<_> = mesh.quads().iter().map(our_patch).collect();
    let theirs: Vec<_> =
        (0..6).flat_map(|list| peer.quads[list].iter().map(move |q| peer_patch(list, q))).collect();
    ensure!(
        !ours.is_empty() && covered(&ours) == covered(&theirs),
        "the meshes cover different faces"
    );
    let (ours, theirs) = (ours.len(), theirs.len());
    ensure!(ours as f64 <= QUAD_RATIO * theirs as f64, "{ours} quads against the peer's {theirs}");
    Ok(times)
}

/// A quad's direction, the voxels that it covers, and their value.
type Patch = (Face, Bounds, u16);

fn our_patch(quad: &voxel::Quad<u16>) -> Patch {
    (
        quad.face(),
        Bounds::from_min_size(quad.cell().map(i32::from), quad.size().map(u32::from)),
        quad.value(),
    )
}

/// The peer gives a corner on the face's plane, and on three of its six lists the width runs backward from it.
fn peer_patch(list: usize, quad: &bgm::Quad) -> Patch {
    let face = [Face::Top, Face::Bottom, Face::Right, Face::Left, Face::Front, Face::Back][list];
    let (along_width, along_height) = [(1, 2), (0, 2), (0, 1)][face.axis()];
    let (mut min, mut size) = (quad.xyz().map(|c| c as i32), [1; 3]);
    (size[along_width], size[along_height]) = (quad.width() as u32, quad.height() as u32);
    min[face.axis()] -= i32::from(face.is_positive());
    if matches!(face, Face::Bottom | Face::Right | Face::Front) {
        min[along_width] -= quad.width() as i32;
    }
    (face, Bounds::from_min_size(min, size), quad.voxel_id() as u16)
}

fn covered(patches: &[Patch]) -> Vec<(Face, [i32; 3], u16)> {
    let mut faces: Vec<_> = patches
        .iter()
        .flat_map(|&(face, bounds, value)| bounds.cells().map(move |cell| (face, cell, value)))
        .collect();
    faces.sort_unstable();
    faces
}
