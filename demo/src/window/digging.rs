//! Digging and placing voxels, with undo, and the flight of those that are dug out.

use glam::{Mat4, Quat, Vec3};
use render_wgpu::LooseVoxel;
use voxel::Face;

use crate::{Color, Terrain};

/// Seconds until a dug voxel is gone.
const FLIGHT: f32 = 1.2;

/// What the user has put in a cell, and what it held before.
#[derive(Debug)]
struct Edit {
    cell: [i32; 3],
    before: Option<Color>,
    after: Option<Color>,
}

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
    undo: Vec<Edit>,
    redo: Vec<Edit>,
    flights: Vec<Flight>,
}

impl Digging {
    fn apply(&mut self, terrain: &mut Terrain, cell: [i32; 3], after: Option<Color>) {
        if let Ok(before) = terrain.grid.set(cell, after) {
            self.undo.push(Edit { cell, before, after });
        }
    }

    pub(super) fn dig(&mut self, terrain: &mut Terrain, cell: [i32; 3], face: Face) {
        let Some(voxel) = terrain.grid.get(cell) else { return };
        let colors = Face::ALL.map(|face| terrain.tinted_color(voxel, face, cell[1]));
        self.flights.push(Flight { cell, face, colors, age: 0.0 });
        self.apply(terrain, cell, None);
        self.redo.clear();
        log::info!("dug {cell:?}");
    }

    /// Does nothing outside the view box, where the voxel would not show and might replace a hidden one.
    pub(super) fn place(&mut self, terrain: &mut Terrain, cell: [i32; 3], color_beneath: Color) {
        if terrain.grid.get(cell).is_none()
            && terrain.grid.view().is_none_or(|view| view.contains(cell))
        {
            self.apply(terrain, cell, Some(self.color.unwrap_or(color_beneath)));
            self.redo.clear();
            log::info!("placed {cell:?}");
        }
    }

    pub(super) fn can_undo(&self) -> bool {
        !self.undo.is_empty()
    }

    pub(super) fn can_redo(&self) -> bool {
        !self.redo.is_empty()
    }

    pub(super) fn undo(&mut self, terrain: &mut Terrain) {
        if let Some(edit) = self.undo.pop() {
            terrain.grid.set(edit.cell, edit.before).expect("this cell has been set before");
            self.redo.push(edit);
        }
    }

    pub(super) fn redo(&mut self, terrain: &mut Terrain) {
        if let Some(edit) = self.redo.pop() {
            self.apply(terrain, edit.cell, edit.after);
        }
    }

    /// Makes the edits again, in voxels that have just been read. Undo then brings those back.
    pub(super) fn replay(&mut self, terrain: &mut Terrain) {
        for edit in std::mem::take(&mut self.undo) {
            self.apply(terrain, edit.cell, edit.after);
        }
    }

    /// Counts every edit as undone, once the voxels are as they started.
    pub(super) fn rewind(&mut self) {
        self.redo.extend(self.undo.drain(..).rev());
        self.flights.clear();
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
    use voxel::{Bounds, Grid};

    use super::*;

    fn row() -> Terrain {
        let grid =
            Grid::from_fn(Bounds::new([0; 3], [3, 0, 0]), |[x, _, _]| Some([x as u8; 3])).unwrap();
        Terrain { grid, ..Terrain::default() }
    }

    #[test]
    fn undo_and_redo_restore_cells_and_colors() {
        let (mut terrain, mut digging) = (row(), Digging::default());
        digging.dig(&mut terrain, [2, 0, 0], Face::Top);
        digging.place(&mut terrain, [2, 0, 0], [9; 3]);
        digging.place(&mut terrain, [2, 1, 0], [9; 3]);
        let edited = terrain.grid.clone();
        (0..4).for_each(|_| digging.undo(&mut terrain));
        assert_eq!(terrain.grid, row().grid);
        (0..4).for_each(|_| digging.redo(&mut terrain));
        assert_eq!(terrain.grid, edited);
    }

    #[test]
    fn nothing_is_placed_outside_the_view_box() {
        let (mut terrain, mut digging) = (row(), Digging::default());
        terrain.grid.set_view(Some(Bounds::new([0; 3], [1, 0, 0])));
        digging.place(&mut terrain, [2, 0, 0], [9; 3]);
        digging.place(&mut terrain, [1, 1, 0], [9; 3]);
        assert!(terrain.grid.iter().eq(row().grid.iter()) && !digging.can_undo());
    }

    #[test]
    fn a_dug_voxel_starts_in_its_cell_and_shrinks_until_it_is_gone() {
        let (mut terrain, mut digging) = (row(), Digging::default());
        digging.dig(&mut terrain, [2, 0, 0], Face::Top);
        let model =
            |digging: &Digging| Mat4::from_cols_array_2d(&digging.loose_voxels(&terrain)[0].model);
        assert_eq!(model(&digging), Mat4::from_translation(Vec3::new(2.5, 0.5, 0.5)));
        digging.advance(0.9 * FLIGHT);
        assert!(model(&digging).determinant() < 0.01 && model(&digging).w_axis.y > 2.0);
        digging.advance(0.2 * FLIGHT);
        assert!(!digging.is_moving());
    }
}
