//! What a click on a voxel does, and the flight of those that are dug out.

use glam::{Mat4, Quat, Vec3};
use render_wgpu::LooseVoxel;
use voxel::Face;

use crate::{Color, Terrain};

/// Seconds until a dug voxel is gone.
const FLIGHT: f32 = 1.2;

#[derive(Debug)]
struct Flight {
    cell: [i32; 3],
    face: Face,
    colors: [Color; 6],
    age: f32,
}

#[derive(Debug, Default)]
pub(super) struct Digging {
    /// Whether a plain click places a voxel, and a right click digs.
    pub(super) placing: bool,
    /// The color of placed voxels. With none, each takes that of the voxel that it is put on.
    pub(super) color: Option<Color>,
    flights: Vec<Flight>,
}

impl Digging {
    /// Lets the voxel in `cell` fly out through `face`.
    pub(super) fn launch(&mut self, terrain: &Terrain, cell: [i32; 3], face: Face) {
        let Some(voxel) = terrain.grid.get(cell) else { return };
        let colors = Face::ALL.map(|face| terrain.tinted_color(voxel, face, cell[1]));
        self.flights.push(Flight { cell, face, colors, age: 0.0 });
    }

    pub(super) fn is_moving(&self) -> bool {
        !self.flights.is_empty()
    }

    pub(super) fn advance(&mut self, seconds: f32) {
        self.flights.retain_mut(|flight| {
            flight.age += seconds;
            flight.age < FLIGHT
        });
    }

    pub(super) fn loose_voxels(&self, terrain: &Terrain) -> Vec<LooseVoxel> {
        let size = terrain.layout.size();
        let loose = |flight: &Flight| {
            let t = flight.age / FLIGHT;
            let [cell, out] =
                [flight.cell, flight.face.normal()].map(|v| Vec3::from(v.map(|x| x as f32)));
            // In voxels: out through the face that was clicked, and up in an arc.
            let offset = out * 4.0 * t * (2.0 - t) + Vec3::new(3.0, 16.0 - 11.0 * t, -2.0) * t;
            let turn = Quat::from_axis_angle(Vec3::new(0.6, 0.48, 0.64), 9.0 * t);
            let scale = Vec3::splat(size * (1.0 - t * t));
            let model =
                Mat4::from_scale_rotation_translation(scale, turn, (cell + 0.5 + offset) * size);
            LooseVoxel { model: model.to_cols_array_2d(), colors: flight.colors }
        };
        self.flights.iter().map(loose).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_dug_voxel_starts_in_its_cell_and_shrinks_until_it_is_gone() {
        let (mut terrain, mut digging) = (Terrain::default(), Digging::default());
        let paint = terrain.paint([9; 3]);
        terrain.grid.insert([2, 0, 0], paint).unwrap();
        digging.launch(&terrain, [2, 0, 0], Face::Top);
        let model =
            |digging: &Digging| Mat4::from_cols_array_2d(&digging.loose_voxels(&terrain)[0].model);
        assert_eq!(model(&digging), Mat4::from_translation(Vec3::new(2.5, 0.5, 0.5)));
        digging.advance(0.9 * FLIGHT);
        assert!(model(&digging).determinant() < 0.01 && model(&digging).w_axis.y > 2.0);
        digging.advance(0.2 * FLIGHT);
        assert!(!digging.is_moving());
    }
}
