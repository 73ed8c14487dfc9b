//! Digs a crater in a maze, and prints the mesh as a Wavefront OBJ file with vertex colors:
//!
//!     cargo run -p anakata-voxel --example export_obj > maze.obj

use std::error::Error;
use std::io::{BufWriter, Write};

use glam::{IVec3, Vec3};
use voxel::{Bounds, ChangeTracker, Heightmap, Mesh, Mesher, Voxel};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Block {
    Floor,
    Wall,
    Window,
}

impl Voxel for Block {
    fn is_opaque(self) -> bool {
        self != Block::Window
    }
}

impl Block {
    fn color(self) -> Vec3 {
        match self {
            Block::Floor => Vec3::new(0.4, 0.6, 0.3),
            Block::Wall => Vec3::new(0.7, 0.6, 0.5),
            Block::Window => Vec3::new(0.6, 0.8, 1.0),
        }
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut grid = Heightmap::maze(7, [97, 97])?.to_grid(|[x, y, z]| match y {
        0 => Block::Floor,
        2 if (x + z) % 4 == 2 => Block::Window,
        _ => Block::Wall,
    });
    let crater = IVec3::new(64, 8, 48);
    for cell in Bounds::new(crater - 9, crater + 9).cells().map(IVec3::from) {
        if cell.distance_squared(crater) <= 81 {
            grid.remove(cell);
        }
    }

    let mut out = BufWriter::new(std::io::stdout().lock());
    let (mut mesher, mut mesh) = (Mesher::greedy().with_occlusion(), Mesh::new());
    let mut vertices = 0;
    // A game keeps the tracker and asks it every frame. The first time, every chunk is stale.
    for key in ChangeTracker::new().changes(&grid) {
        mesher.mesh_chunk(&grid, key, &mut mesh);
        let origin = IVec3::from(mesh.origin()).as_vec3();
        for ((position, block), occlusion) in
            mesh.sealed_positions(0.002).zip(mesh.values()).zip(mesh.occlusions())
        {
            let [x, y, z] = (origin + Vec3::from(position)).to_array();
            let [r, g, b] = (block.color() * (1.0 - 0.2 * f32::from(occlusion))).to_array();
            writeln!(out, "v {x} {y} {z} {r:.3} {g:.3} {b:.3}")?;
        }
        let indices: Vec<_> = mesh.indices().map(|index| vertices + index + 1).collect();
        for [a, b, c] in indices.as_chunks().0 {
            writeln!(out, "f {a} {b} {c}")?;
        }
        vertices += 4 * mesh.quads().len() as u32;
    }
    eprintln!(
        "{} voxels, {} quads, {} colliders",
        grid.len(),
        vertices / 4,
        grid.boxes(Bounds::LIMIT).len()
    );
    Ok(out.flush()?)
}
