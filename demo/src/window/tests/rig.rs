//! A folder with scenes and a store, and windows on them.

use std::fs;
use std::path::PathBuf;

use egui::{Event, Key, Modifiers, PointerButton, Pos2, Rect, Shape, TouchPhase, Vec2, vec2};
use tempfile::TempDir;
use web_time::Instant;

use crate::window::pace::Pace;
use crate::window::platform::Store;
use crate::window::play::Play;
use crate::window::source::Source;

pub(super) const PHONE: Vec2 = vec2(390.0, 720.0);
pub(super) const SIZES: [Vec2; 3] = [PHONE, vec2(844.0, 390.0), vec2(1280.0, 720.0)];

/// A row of three voxels, of which two are in the view box, and a ball above them.
pub(super) const ROW: &str = "gravity = [0, 0, 0]
    voxels = { view = [2, 1], cells = [[0, 0, 0], [1, 0, 0], [2, 0, 0]] }
    object = [{ name = 'ball', shape = { type = 'hypersphere', radius = 0.2 }, position = [0, 3, 0], mass = 1 }]\n";

/// A die in the middle of the view.
pub(super) const DIE: &str = "gravity = [0, 0, 0]
    camera = { position = [0, 0, 5], target = [0, 0, 0] }
    object = [{ name = 'die', shape = { type = 'hypercube', size = [1, 1, 1, 1] }, mass = 1 }]\n";

pub(super) struct Home(TempDir);

impl Home {
    pub(super) fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub(super) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub(super) fn file(&self, name: &str, contents: impl AsRef<[u8]>) -> Source {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
        Source::new(self.path(name))
    }

    pub(super) fn open(&self, source: &Source) -> Play {
        let mut source = source.clone();
        let scene = source.load().unwrap();
        Play::begin(Store(Some(self.path("state"))), source, scene)
    }

    pub(super) fn window(&self, source: &Source, size: Vec2) -> Window {
        let context = egui::Context::default();
        crate::window::theme::apply(&context);
        let mut window = Window {
            play: self.open(source),
            context,
            size,
            labels: Vec::new(),
            scene: Rect::NOTHING,
        };
        window.send([]);
        window
    }
}

pub(super) fn cells(play: &Play) -> Vec<[i32; 3]> {
    let mut cells: Vec<_> =
        play.scene.terrain().unwrap().grid.iter().map(|(cell, _)| cell).collect();
    cells.sort_unstable();
    cells
}

pub(super) fn names(play: &Play) -> Vec<&str> {
    play.scene.objects().iter().map(|object| &*object.name).collect()
}

pub(super) fn notice(play: &Play) -> &str {
    play.messages.notice.as_ref().map_or("", |notice| &notice.text)
}

/// What the event loop does after each frame.
pub(super) fn settle(play: &mut Play) {
    play.keep_if_due(Instant::now());
}

pub(super) struct Window {
    pub(super) play: Play,
    pub(super) context: egui::Context,
    size: Vec2,
    /// The texts that can be seen.
    pub(super) labels: Vec<(String, Rect)>,
    pub(super) scene: Rect,
}

impl Window {
    /// One frame with these events, and two more for egui to measure what has appeared.
    pub(super) fn send(&mut self, events: impl IntoIterator<Item = Event>) {
        let viewport = egui::TextureId::User(1);
        for events in [events.into_iter().collect(), Vec::new(), Vec::new()] {
            let screen_rect = Some(Rect::from_min_size(Pos2::ZERO, self.size));
            let input = egui::RawInput { events, screen_rect, ..Default::default() };
            let mut output = self.play.frame(&self.context, input, viewport, &Pace::default());
            output.textures_delta.clear();
            self.labels.clear();
            for clipped in output.shapes {
                let rect = clipped.shape.visual_bounding_rect();
                match clipped.shape {
                    Shape::Text(text) if clipped.clip_rect.contains_rect(rect) => {
                        self.labels.push((text.galley.text().into(), rect))
                    }
                    shape if shape.texture_id() == viewport => self.scene = rect,
                    _ => {}
                }
            }
        }
    }

    pub(super) fn find(&self, text: &str) -> Option<Rect> {
        self.labels.iter().find(|(label, _)| label.starts_with(text)).map(|&(_, rect)| rect)
    }

    pub(super) fn key(&mut self, key: Key, modifiers: Modifiers) {
        self.send([true, false].map(|pressed| key_event(key, pressed, modifiers)));
    }

    pub(super) fn mouse(&mut self, path: &[Pos2], modifiers: Modifiers) {
        let button = |pos, pressed| Event::PointerButton {
            pos,
            button: PointerButton::Primary,
            pressed,
            modifiers,
        };
        self.send([Event::PointerMoved(path[0]), button(path[0], true)]);
        self.send(path[1..].iter().copied().map(Event::PointerMoved));
        self.send([button(path[path.len() - 1], false)]);
    }

    /// As egui-winit reports it: finger 0 is also the mouse.
    pub(super) fn touch(&mut self, finger: u64, phase: TouchPhase, pos: Pos2) {
        let button = |pressed| Event::PointerButton {
            pos,
            button: PointerButton::Primary,
            pressed,
            modifiers: Modifiers::NONE,
        };
        let mouse = match phase {
            _ if finger != 0 => vec![],
            TouchPhase::Start => vec![Event::PointerMoved(pos), button(true)],
            TouchPhase::Move => vec![Event::PointerMoved(pos)],
            TouchPhase::End => vec![button(false), Event::PointerGone],
            TouchPhase::Cancel => vec![Event::PointerGone],
        };
        let touch = Event::Touch {
            device_id: egui::TouchDeviceId(0),
            id: finger.into(),
            phase,
            pos,
            force: None,
        };
        self.send([touch].into_iter().chain(mouse));
    }

    pub(super) fn tap(&mut self, position: Pos2) {
        self.touch(0, TouchPhase::Start, position);
        self.touch(0, TouchPhase::End, position);
    }

    #[track_caller]
    pub(super) fn tap_on(&mut self, text: &str) {
        self.tap(
            self.find(text).unwrap_or_else(|| panic!("no {text} among {:?}", self.labels)).center(),
        );
    }
}

pub(super) fn key_event(key: Key, pressed: bool, modifiers: Modifiers) -> Event {
    Event::Key { key, physical_key: Some(key), pressed, repeat: false, modifiers }
}
