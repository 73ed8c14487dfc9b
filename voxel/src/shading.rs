//! The maze's colors: one for each direction, tinted by height.

use crate::Face;

/// The maze's color for a direction, as red, green and blue at half intensity, before the [`Tint`].
pub const fn maze_color(face: Face) -> [f32; 3] {
    match face {
        Face::Front => [0.5, 0.0, 0.0],
        Face::Left => [0.5, 0.5, 0.0],
        Face::Top => [0.0, 0.5, 0.0],
        Face::Back => [0.0, 0.5, 0.5],
        Face::Right => [0.0, 0.0, 0.5],
        Face::Bottom => [0.5, 0.0, 0.5],
    }
}

/// Brightens terrain with height. Apply it when drawing, so that it neither stops faces merging nor makes meshes stale.
///
/// ```
/// let tint = voxel::Tint { lowest: 0, highest: 4 };
/// assert_eq!([0, 1, 4].map(|y| tint.at(y)), [0.5, 0.75, 1.5]);
/// assert_eq!(voxel::Tint { lowest: 2, highest: 2 }.at(2), 1.0);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(deny_unknown_fields)
)]
pub struct Tint {
    /// The y of the darkest voxels.
    pub lowest: i32,
    /// The y of the brightest voxels.
    pub highest: i32,
}

impl Tint {
    /// The factor for the color of a voxel at `y`: 0.5 + (y − lowest) / (highest − lowest).
    ///
    /// Voxels below or above that range get the factor of its nearer end. Flat terrain gets 1.
    pub fn at(self, y: i32) -> f32 {
        if self.highest <= self.lowest {
            return 1.0;
        }
        let above_lowest = |y: i32| y.abs_diff(self.lowest) as f32;
        0.5 + above_lowest(y.clamp(self.lowest, self.highest)) / above_lowest(self.highest)
    }
}
