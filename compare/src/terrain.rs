//! Voxel terrain for several families of rows.

/// Value noise from 0 to 1, on a lattice of side 1.
pub fn noise(point: [f32; 3]) -> f32 {
    let cell = point.map(f32::floor);
    let corner = |n: usize| {
        let weight = (0..3).map(|i| {
            let t = point[i] - cell[i];
            let t = t * t * (3.0 - 2.0 * t);
            if n >> i & 1 == 1 { t } else { 1.0 - t }
        });
        weight.product::<f32>()
            * (hash([0, 1, 2].map(|i| cell[i] as i32 + (n >> i & 1) as i32)) % 1024) as f32
            / 1024.0
    };
    (0..8).map(corner).sum()
}

pub fn hash([x, y, z]: [i32; 3]) -> u32 {
    let seed = [x, y, z].into_iter().fold(1_u64, |seed, c| {
        (seed ^ c as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29)
    });
    fastrand::Rng::with_seed(seed).u32(..)
}

/// The y of the top voxel, from 12 to 52.
pub fn height(x: i32, z: i32) -> i32 {
    let octave = |period: f32| noise([x as f32 / period, 0.0, z as f32 / period]);
    (12.0 + 32.0 * octave(24.0) + 8.0 * octave(7.0)) as i32
}

/// Stone under dirt under grass, with sand in the hollows.
pub fn hills([x, y, z]: [i32; 3]) -> Option<u16> {
    let height = height(x, z);
    match height - y {
        ..0 => None,
        0..=3 if height < 30 => Some(4),
        0 => Some(3),
        1..=3 => Some(2),
        _ => Some(1),
    }
}
