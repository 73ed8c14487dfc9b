//! Hands the slice of a turning shape to an ordinary 3D mesh renderer, frame by frame.
//!
//! `draw` stands for your engine: it knows positions, normals and indices, and nothing of 4D. In Bevy, these are
//! `Mesh::ATTRIBUTE_POSITION`, `Mesh::ATTRIBUTE_NORMAL` and `Indices::U32`.

use sdf4::{Bivector, Csg, Hypercube, Hypersphere, Pose, Rotor, Slice, SliceMesh};
use std::error::Error;
use std::io::{self, Write};

const COLUMNS: usize = 56;
const ROWS: usize = 28;
const SHADES: &[u8] = b".:-=+*#%@";

/// Rasterizes the front faces within 2 of the z axis, with a depth buffer, as text.
fn draw(positions: &[[f32; 3]], normals: &[[f32; 3]], indices: &[u32]) -> String {
    let mut pixels = [[(f32::MIN, ' '); COLUMNS]; ROWS];
    for triangle in indices.as_chunks::<3>().0 {
        let [a, b, c] = triangle.map(|vertex| positions[vertex as usize]);
        let [x, y, z] = normals[triangle[0] as usize];
        let shade = SHADES[((0.3 * x + 0.7 * y + 0.6 * z).max(0.0) * SHADES.len() as f32) as usize];
        for (row, column) in (0..ROWS).flat_map(|row| (0..COLUMNS).map(move |column| (row, column)))
        {
            let (x, y) =
                (4.0 * column as f32 / COLUMNS as f32 - 2.0, 2.0 - 4.0 * row as f32 / ROWS as f32);
            let [u, v, w] = [(b, c), (c, a), (a, b)]
                .map(|(p, q)| (p[0] - x) * (q[1] - y) - (p[1] - y) * (q[0] - x));
            let depth = (u * a[2] + v * b[2] + w * c[2]) / (u + v + w);
            if u.min(v).min(w) >= 0.0 && depth > pixels[row][column].0 {
                pixels[row][column] = (depth, shade.into());
            }
        }
    }
    pixels
        .map(|row| row.iter().map(|pixel| pixel.1).collect::<String>().trim_end().to_owned())
        .join("\n")
}

fn main() -> Result<(), Box<dyn Error>> {
    let cage = Hypercube::new([2.0; 4])?.subtract(Hypersphere::new(1.25)?);
    let spin = Bivector::from([0.0, 0.6, 0.5, 0.4, 0.0, 0.2]);
    // One mesh serves every frame, and keeps its memory.
    let mut mesh = SliceMesh::new();
    for frame in 1..=4 {
        let pose = Pose::from_rotation(Rotor::exp(spin * (0.6 * frame as f32)));
        mesh.cut(&cage, pose, Slice::at_w(0.0, 0.02))?;
        let picture = draw(&mesh.positions, &mesh.normals, mesh.triangles.as_flattened());
        writeln!(io::stdout(), "Frame {frame}: {} triangles\n{picture}", mesh.triangles.len())?;
    }
    Ok(())
}
