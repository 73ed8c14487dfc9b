//! Opening, reloading and restarting a scene, none of which loses the user's edits to its voxels.

use sdf4::Vec4;
use web_time::Instant;

use super::Source;
use super::digging::Digging;
use super::play::Play;
use super::rig::Rig;
use crate::Scene;

impl Play {
    /// Opens another scene, with the edits that it had when it was last open. If it is refused, the open one stays.
    pub(super) fn open(&mut self, mut source: Source) {
        match source.load() {
            Ok(scene) => {
                log::info!("opened {}", source.name.display());
                let old = std::mem::replace(self, Self::new(source, scene));
                (self.look, self.panel, self.revision) = (old.look, old.panel, old.revision + 1);
                self.set_aside = old.set_aside;
                self.set_aside.insert(old.source.name, old.digging);
                self.digging = self.set_aside.remove(&self.source.name).unwrap_or_default();
                self.edit(Digging::replay);
            }
            Err(error) => self.report(Err(error.into())),
        }
    }

    /// Reads the scene again if one of its files has been saved, and tells whether one had.
    pub(super) fn reload_if_saved(&mut self) -> bool {
        if !self.source.was_saved() {
            return false;
        }
        match self.source.load() {
            Ok(scene) => {
                // The user's viewpoint stays, unless the file asks for another.
                let same_view = scene.view == self.start.view
                    && scene.terrain.is_some() == self.start.terrain.is_some();
                let moved = self.begin(scene);
                self.edit(Digging::replay);
                if same_view {
                    self.move_view_box(moved);
                } else {
                    self.rig = Rig::new(self.start.view);
                }
                self.error = None;
                self.report(Ok(format!("Reloaded {}", self.source.name.display())));
            }
            Err(error) => self.report(Err(error.into())),
        }
        true
    }

    /// Goes back to the scene as it was opened. The edits can be redone.
    pub(super) fn restart(&mut self) {
        self.begin(self.start.clone());
        self.digging.rewind();
    }

    /// Starts `scene`. The camera stays, but for how far it had followed the view box, which is returned in voxels.
    fn begin(&mut self, scene: Scene) -> [i32; 2] {
        let mut moved = [0; 2];
        if let (Some(now), Some(start)) = (&self.scene.terrain, &self.start.terrain)
            && let (Some(to), Some(from)) = (now.grid.view(), start.grid.view())
        {
            moved = [0, 2].map(|axis| to.min[axis] - from.min[axis]);
            let [x, z] = moved.map(|voxels| voxels as f32 * now.layout.size());
            self.rig.follow(-Vec4::new(x, 0.0, z, 0.0));
        }
        (self.scene, self.start) = (scene.clone(), scene);
        (self.pointer, self.selected) = Default::default();
        self.last_frame = Instant::now();
        self.revision += 1;
        moved
    }
}

#[cfg(test)]
mod tests {
    use tempfile::NamedTempFile;
    use voxel::Face;

    use super::*;

    const ROW: &str = "voxels = { view = [2, 1], cells = [[0, 0, 0], [1, 0, 0], [2, 0, 0]] }\n";

    /// The row, with its middle dug out and a voxel placed on its first.
    fn edited() -> (NamedTempFile, Play) {
        let file = tempfile::Builder::new().suffix(".toml").tempfile().unwrap();
        std::fs::write(&file, ROW).unwrap();
        let mut source = Source::new(file.path());
        let scene = source.load().unwrap();
        let mut play = Play::new(source, scene);
        play.edit(|digging, terrain| {
            digging.dig(terrain, [1, 0, 0], Face::Top);
            digging.place(terrain, [0, 1, 0], [9; 3]);
        });
        (file, play)
    }
    const EDITED: [[i32; 3]; 3] = [[0, 0, 0], [0, 1, 0], [2, 0, 0]];

    fn save(play: &mut Play, text: &str) {
        std::fs::write(&play.source.name, text).unwrap();
        assert!(play.reload_if_saved() || play.reload_if_saved());
        assert_eq!(play.error, None);
    }

    fn cells(play: &Play) -> Vec<[i32; 3]> {
        let mut cells: Vec<_> =
            play.scene.terrain().unwrap().grid.iter().map(|(cell, _)| cell).collect();
        cells.sort_unstable();
        cells
    }

    #[test]
    fn a_reload_keeps_the_edits_and_the_view_box() {
        let (_file, mut play) = edited();
        play.move_view_box([1, 0]);
        let sight = |play: &Play| (play.scene.terrain().unwrap().grid.view(), play.rig.view());
        let before = sight(&play);
        save(&mut play, &format!("{ROW}sleep = false"));
        assert_eq!((cells(&play), sight(&play)), (EDITED.to_vec(), before));
    }

    #[test]
    fn edits_lie_on_top_of_other_voxels_and_undo_brings_those_back() {
        let (_file, mut play) = edited();
        save(&mut play, "");
        save(&mut play, "voxels.cells = [[1, 0, 0], [5, 0, 0]]");
        assert_eq!(cells(&play), [[0, 1, 0], [5, 0, 0]]);
        (0..2).for_each(|_| play.edit(Digging::undo));
        assert_eq!(play.scene.terrain().unwrap().grid, play.start.terrain().unwrap().grid);
    }

    #[test]
    fn edits_outlast_another_scene_and_can_be_redone_after_a_restart() {
        let (file, mut play) = edited();
        play.open(Source::new("marbles"));
        assert!(!play.digging.can_undo());
        play.open(Source::new(file.path()));
        assert_eq!(cells(&play), EDITED);
        play.restart();
        assert_eq!(cells(&play), [[0, 0, 0], [1, 0, 0], [2, 0, 0]]);
        (0..2).for_each(|_| play.edit(Digging::redo));
        assert_eq!(cells(&play), EDITED);
    }
}
