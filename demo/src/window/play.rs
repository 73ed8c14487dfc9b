//! The state of a scene in play, and what keys and buttons do to it.

use std::collections::{BTreeSet, HashMap};
use std::path::PathBuf;
use std::sync::mpsc::{Receiver, Sender, TryRecvError, channel};
use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};
use physics4::{BodyBuilder, BodyHandle};
use render_wgpu::RenderError;
use sdf4::{Camera, Sdf, Vec4};
use voxel::Face;
use web_time::Instant;

use super::clock::Clock;
use super::digging::Digging;
use super::pace::Pace;
use super::pointer::{Aim, Pointer};
use super::rig::Rig;
use super::toys::Toy;
use super::{Source, platform};
use crate::picture::{Look, Picture, has_cells};
use crate::read::limits::MAX_OBJECTS;
use crate::{Object, Scene};

/// The most seconds that one frame makes up for, as after the window was hidden.
const LONGEST_FRAME: f32 = 0.5;
const NOTICE_TIME: Duration = Duration::from_secs(6);

/// All that the picture depends on. While it stays the same, the scene is not drawn again.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Showing {
    /// In pixels.
    pub(super) size: [u32; 2],
    camera: Camera,
    look: Look,
    selected: Option<BodyHandle>,
    highlight: Option<([i32; 3], Face)>,
    revision: u64,
}

pub(super) struct Play {
    pub(super) source: Source,
    /// The scene as it was opened.
    pub(super) start: Scene,
    pub(super) scene: Scene,
    pub(super) rig: Rig,
    pub(super) clock: Clock,
    pub(super) look: Look,
    pub(super) digging: Digging,
    /// The edits to the scenes that were open before, by name.
    pub(super) set_aside: HashMap<PathBuf, Digging>,
    pub(super) pointer: Pointer,
    pub(super) keys_down: BTreeSet<egui::Key>,
    pub(super) selected: Option<BodyHandle>,
    /// Whether the panel, the ruler and the cards are shown.
    pub(super) panel: bool,
    /// The last thing that went wrong, until it is dismissed or a scene loads.
    pub(super) error: Option<String>,
    pub(super) notice: Option<(String, Instant)>,
    /// Counts changes to the scene.
    pub(super) revision: u64,
    /// The viewport's, in pixels.
    size: [u32; 2],
    pub(super) last_frame: Instant,
    screenshot_request: Option<Sender<Result<Vec<u8>>>>,
    screenshot: Option<Receiver<Result<Vec<u8>>>>,
}

impl Play {
    pub(super) fn new(source: Source, scene: Scene) -> Self {
        Self {
            source,
            rig: Rig::new(scene.view),
            start: scene.clone(),
            scene,
            clock: Clock::default(),
            look: Look::default(),
            digging: Digging::default(),
            set_aside: HashMap::new(),
            pointer: Pointer::default(),
            keys_down: BTreeSet::new(),
            selected: None,
            panel: true,
            error: None,
            notice: None,
            revision: 0,
            size: [1, 1],
            last_frame: Instant::now(),
            screenshot_request: None,
            screenshot: None,
        }
    }

    /// Runs one frame: moves things on, takes the input and lays out the window.
    pub(super) fn ui(&mut self, ui: &mut egui::Ui, viewport: egui::TextureId, pace: &Pace) {
        let now = Instant::now();
        let seconds = self.seconds_until(now);
        self.revision += u64::from(self.is_moving());
        self.rig.advance(seconds, self.clock.paused);
        self.digging.advance(seconds);
        if self.is_simulating() {
            self.clock.advance(&mut self.scene, seconds);
        }
        self.finish_screenshot();
        self.notice.take_if(|(_, until)| *until <= now);

        if self.panel {
            self.panel(ui, pace);
            self.description(ui);
            self.ruler(ui);
        }
        let scale = ui.pixels_per_point();
        let rect =
            egui::emath::GuiRounding::round_to_pixels(ui.available_rect_before_wrap(), scale);
        self.size = [rect.width(), rect.height()].map(|side| (side * scale).round() as u32);
        let whole = egui::Rect::from_min_max(egui::Pos2::ZERO, egui::pos2(1.0, 1.0));
        ui.painter().image(viewport, rect, whole, egui::Color32::WHITE);
        if self.panel && rect.is_positive() {
            self.cards(ui, rect);
        }
        self.take_input(ui, rect, seconds);

        if self.is_moving() || self.screenshot.is_some() {
            ui.ctx().request_repaint();
        } else if let Some((_, until)) = self.notice {
            ui.ctx().request_repaint_after(until - now);
        }
    }

    fn take_input(&mut self, ui: &egui::Ui, viewport: egui::Rect, seconds: f32) {
        let (down_before, highlight_before) = (self.keys_down.clone(), self.highlight());
        for event in ui.input(|input| input.events.clone()) {
            self.key_event(ui, &event);
            self.pointer_event(ui, viewport, &event);
        }
        self.hold_keys(ui, &down_before, seconds);
        self.point(ui, viewport);
        if let Some((cell, face)) = self.highlight().filter(|&now| Some(now) != highlight_before) {
            log::debug!("pointing at {face:?} of {cell:?}");
        }
    }

    fn seconds_until(&mut self, now: Instant) -> f32 {
        (now - std::mem::replace(&mut self.last_frame, now)).as_secs_f32().min(LONGEST_FRAME)
    }

    pub(super) fn is_simulating(&self) -> bool {
        !self.clock.paused && (!self.scene.is_still() || self.pointer.is_holding())
    }

    /// Whether the next frame would differ from the last.
    fn is_moving(&self) -> bool {
        let time_shows = self.rig.goal.sway
            || self.pointer.is_holding()
            || !self.scene.is_still_among(|object| self.is_in_range(object));
        (time_shows && !self.clock.paused) || self.rig.is_gliding() || self.digging.is_moving()
    }

    /// Whether an object or its ghost is near enough to be seen through the haze.
    fn is_in_range(&self, object: &Object) -> bool {
        let (view, pose) = (self.rig.view(), self.scene.body(object).pose());
        let eye = view.orbit.pose().position;
        let level = eye + view.hidden_axis() * (pose.position - eye).dot(view.hidden_axis());
        [eye, level].into_iter().any(|point| {
            object.shape.distance(pose.inverse_transform_point(point))
                < view.march().range + view.height()
        })
    }

    /// Steps on with no frame while all that moves is out of sight, and tells whether something has come back.
    pub(super) fn advance_unseen(&mut self, now: Instant) -> bool {
        if self.is_moving() || !self.is_simulating() {
            return false;
        }
        let seconds = self.seconds_until(now);
        self.clock.advance(&mut self.scene, seconds);
        self.is_moving()
    }

    pub(super) fn blend(&self) -> f32 {
        if self.is_simulating() { self.clock.blend() } else { 1.0 }
    }

    fn highlight(&self) -> Option<([i32; 3], Face)> {
        match self.pointer.hover? {
            Aim::Voxel { cell, face, .. } => Some((cell, face)),
            Aim::Object { .. } | Aim::Ghost(_) => None,
        }
    }

    pub(super) fn showing(&self) -> Showing {
        let Self { size, look, selected, revision, .. } = *self;
        Showing {
            size,
            camera: self.rig.camera(),
            look,
            selected,
            highlight: self.highlight(),
            revision,
        }
    }

    pub(super) fn picture(&self) -> Picture<'_> {
        Picture {
            camera: self.rig.camera(),
            view: self.rig.view(),
            blend: self.blend(),
            selected: self.selected,
            highlight: self.highlight(),
            loose_voxels: self
                .scene
                .terrain
                .as_ref()
                .map_or(Vec::new(), |terrain| self.digging.loose_voxels(terrain)),
            guides: self.tether().into_iter().collect(),
            ..Picture::new(&self.scene, self.look)
        }
    }

    /// Shows a passing notice, or an error that stays.
    pub(super) fn report(&mut self, outcome: Result<String>) {
        match outcome {
            Ok(notice) => {
                log::info!("{notice}");
                self.notice = Some((notice, Instant::now() + NOTICE_TIME));
            }
            Err(error) => {
                log::warn!("{error:#}");
                self.error = Some(format!("{error:#}"));
                self.panel = true;
            }
        }
    }

    /// Hides an object that the GPU does not draw, so that the rest can be seen, and says why.
    pub(super) fn leave_out(&mut self, handle: BodyHandle, error: RenderError) {
        let cause = self.picture().explain(&error);
        for scene in [&mut self.scene, &mut self.start] {
            for object in scene.objects.iter_mut().filter(|object| object.handle == handle) {
                object.visible = false;
            }
        }
        self.report(Err(anyhow!(
            "{cause}. It is hidden here, and `demo render` draws it on the CPU"
        )));
    }

    pub(super) fn step(&mut self) {
        self.clock.paused = true;
        self.clock.step(&mut self.scene);
        self.revision += 1;
    }

    /// Drops a new body into the middle of the view.
    pub(super) fn add(&mut self, name: &str, toy: Toy) -> Result<()> {
        let count = self.scene.objects().len();
        ensure!(count < MAX_OBJECTS, crate::read::limits::too_many_objects());
        let view = self.rig.view();
        let size = view.height() / if self.scene.terrain.is_some() { 20.0 } else { 8.0 };
        // Each lands a little aside from the last, by the golden angle.
        let (sin, cos) = (count as f32 * 2.4).sin_cos();
        let position = view.orbit.target + view.orbit.slice * Vec4::new(cos, 3.0, sin, 0.0) * size;
        let shape = toy(size).with_context(|| format!("cannot make a {name}"))?;
        let body = BodyBuilder::dynamic(shape)
            .position(position)
            .mass(1.0)
            .restitution(0.3)
            .rolling_resistance(0.02);
        let object = self.scene.insert(name.to_lowercase(), body)?;
        object.tint_cells = has_cells(object);
        self.selected = Some(object.handle);
        self.revision += 1;
        log::info!("added {name}");
        Ok(())
    }

    pub(super) fn slide_to_selected(&mut self) {
        if let Some(body) = self.selected.and_then(|handle| self.scene.world.get(handle)) {
            self.rig.slide_to(body.center_of_mass());
        }
    }

    pub(super) fn delete_selected(&mut self) {
        if let Some(handle) = self.selected.take() {
            self.let_go();
            self.scene.remove(handle);
            self.revision += 1;
            log::info!("deleted the selection");
        }
    }

    /// Changes the voxels, if there are any.
    pub(super) fn edit(&mut self, edit: impl FnOnce(&mut Digging, &mut crate::Terrain)) {
        if let Some(terrain) = self.scene.terrain_mut() {
            edit(&mut self.digging, terrain);
            self.revision += 1;
        }
    }

    /// Moves the view box by voxels along x and z, and the camera with it.
    pub(super) fn move_view_box(&mut self, [x, z]: [i32; 2]) {
        let Some(terrain) = self.scene.terrain_mut() else { return };
        let [x, _, z] = terrain.grid.move_view([x, 0, z]);
        self.rig.follow(Vec4::new(x as f32, 0.0, z as f32, 0.0) * terrain.layout.size());
        self.revision += 1;
        log::info!("moved the view box by {x}, {z}");
    }

    /// Saves all the voxels, each in the color of its top face.
    pub(super) fn export_voxels(&mut self) {
        let Some(terrain) = &self.scene.terrain else { return };
        let saved = terrain.to_vox().context("cannot export the voxels");
        let saved = saved.and_then(|bytes| platform::save(&self.source.stem(), "vox", &bytes));
        self.report(saved.map(|name| format!("Saved {name}")));
    }

    pub(super) fn request_screenshot(&mut self) {
        if self.screenshot.is_none() {
            let (sender, receiver) = channel();
            (self.screenshot_request, self.screenshot) = (Some(sender), Some(receiver));
        }
    }

    /// Where to send a PNG of this frame, if one is wanted.
    pub(super) fn take_screenshot_request(&mut self) -> Option<Sender<Result<Vec<u8>>>> {
        self.screenshot_request.take()
    }

    fn finish_screenshot(&mut self) {
        match self.screenshot.as_ref().map(Receiver::try_recv) {
            None | Some(Err(TryRecvError::Empty)) => return,
            // Drawing failed, and has said why.
            Some(Err(TryRecvError::Disconnected)) => {}
            Some(Ok(png)) => {
                let saved = png.and_then(|png| platform::save(&self.source.stem(), "png", &png));
                self.report(saved.map(|name| format!("Saved {name}")));
            }
        }
        self.screenshot = None;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_body_out_of_sight_moves_on_with_no_frames_until_it_comes_back() {
        // It is past the range of 100 from about 2.5 s to 9.5 s.
        let text = "gravity = [0, -10, 0]
            camera = { position = [0, 0, 5], target = [0, 0, 0] }
            object = [{ shape = { type = 'hypersphere', radius = 1 }, mass = 1, velocity = [0, 60, 0, 90] }]";
        let scene = Scene::open_with("a.toml".as_ref(), |_| Ok(text.into())).unwrap();
        let mut play = Play::new(Source::new("a.toml"), scene);
        play.scene.run_until(2.0);
        assert!(play.is_moving(), "its ghost is in sight");
        play.scene.run_until(3.0);
        assert!(!play.is_moving());
        let mut tick = || play.advance_unseen(play.last_frame + Duration::from_millis(250));
        assert_eq!((1..100).find(|_| tick()), Some(28));
        play.scene.run_until(15.0);
        assert!(!play.is_moving(), "it falls for ever");
    }
}
