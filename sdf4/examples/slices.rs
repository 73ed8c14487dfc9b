//! Draws 4D shapes in the terminal, each as a row of slices along w.

use sdf4::{
    Camera, Csg, Hypercube, Hypersphere, March, Orbit, Pose, Rotor, Sdf, Spheritorus, Tiger, Vec4,
};
use std::error::Error;
use std::io::{self, Write};

const COLUMNS: usize = 26;
const ROWS: usize = 13;
const SHADES: &[u8] = b".:-=+*#%@";

/// The character for one cell of the picture.
fn shade(shape: &dyn Sdf, camera: &Camera, column: usize, row: usize) -> char {
    let screen = [(column as f32 + 0.5) / COLUMNS as f32, (row as f32 + 0.5) / ROWS as f32];
    // A character is about twice as tall as it is wide, so the picture is square.
    let Some(hit) = shape.cast(camera.ray(screen, 1.0), March::default()).hit() else { return ' ' };
    let light = camera.slice_normal(hit.normal).dot(Vec4::new(0.1, 0.8, 0.59, 0.0));
    SHADES[(light.max(0.0) * SHADES.len() as f32) as usize].into()
}

fn main() -> Result<(), Box<dyn Error>> {
    let cube = Hypercube::new([2.0; 4])?;
    let corner_first = Pose::from_rotation(Rotor::from_rotation_arc(Vec4::ONE, Vec4::W));
    let shapes: [(&str, &dyn Sdf, [f32; 3]); 5] = [
        ("A hypersphere is a ball that shrinks", &Hypersphere::new(1.5)?, [0.0, 1.0, 1.4]),
        ("A tesseract, corner first", &cube.posed(corner_first)?, [0.0, 0.5, 1.2]),
        (
            "A tesseract less a hypersphere",
            &cube.subtract(Hypersphere::new(1.35)?),
            [0.0, 0.7, 0.95],
        ),
        ("A spheritorus is a ring that thins", &Spheritorus::new(1.1, 0.5)?, [0.0, 0.35, 0.47]),
        ("A tiger is two rings that merge", &Tiger::new([1.1, 0.8], 0.3)?, [0.0, 0.55, 0.95]),
    ];

    let mut out = io::stdout().lock();
    let lens = Camera::orthographic(3.6)?;
    for (title, shape, offsets) in shapes {
        let cameras = offsets.map(|w| {
            let mut camera = lens;
            camera.pose = Orbit::looking_from([3.0, 2.0, 5.0, w], Vec4::ZERO).pose();
            camera
        });
        let labels = offsets.map(|w| format!("{:^COLUMNS$}", format!("w = {w}")));
        writeln!(out, "\n{title}\n{}", labels.concat())?;
        for row in 0..ROWS {
            let line = |camera| (0..COLUMNS).map(move |column| shade(shape, camera, column, row));
            writeln!(out, "{}", cameras.iter().flat_map(line).collect::<String>().trim_end())?;
        }
    }
    Ok(())
}
