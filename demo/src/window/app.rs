//! The event loop, which also opens the device again when it is lost.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Error, Result, anyhow};
use web_time::Instant;
use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop, EventLoopProxy};
use winit::window::{Window, WindowAttributes, WindowId};

use super::platform::{self, Store};
use super::play::Play;
use super::screen::Screen;
use super::source::Source;
use crate::Scene;

/// How often the device and the files of the open scene are looked at, and bodies that are out of sight move on.
const WATCH_INTERVAL: Duration = Duration::from_millis(250);

/// What reaches the event loop from outside it.
pub(crate) enum Event {
    /// The device has opened, or failed to.
    Ready(Box<Result<Screen>>),
    /// The dialog has closed, or files were dropped on the page. `None` if none was chosen.
    Open(Result<Option<Source>>),
}

#[cfg_attr(target_arch = "wasm32", expect(dead_code, reason = "a page shows its failure itself"))]
pub(crate) enum Ending {
    Closed,
    /// There was no window or no device to begin with.
    NeverOpened(Error),
    Failed(Error),
}

/// The times at which the device was lost of late.
#[derive(Default)]
struct Losses(Vec<Instant>);

impl Losses {
    /// A phone takes the device away whenever the page is in the background, so old losses do not count.
    const MEMORY: Duration = Duration::from_secs(120);
    /// How long a driver gets to recover.
    const PAUSE: Duration = Duration::from_millis(500);

    /// Counts one, and returns the highest resolution to go on with, or `None` if it is time to stop.
    fn add(&mut self, now: Instant) -> Option<f32> {
        self.0.retain(|&then| now - then < Self::MEMORY);
        self.0.push(now);
        [1.0, 0.5, 0.25].get(self.0.len() - 1).copied()
    }
}

pub(crate) struct App {
    play: Play,
    attributes: WindowAttributes,
    proxy: EventLoopProxy<Event>,
    window: Option<Arc<Window>>,
    screen: Option<Screen>,
    /// Files that are dropped together come one by one.
    dropped: Vec<PathBuf>,
    dialog_is_open: bool,
    losses: Losses,
    /// When to open the device again, and with what highest resolution.
    reopen: Option<(Instant, f32)>,
    /// When to draw again though no input has come.
    next_frame: Option<Instant>,
    next_watch: Instant,
    pub(crate) ending: Ending,
}

impl App {
    pub(crate) fn new(
        event_loop: &EventLoop<Event>,
        attributes: WindowAttributes,
        source: Source,
        scene: Scene,
    ) -> Self {
        Self {
            play: Play::begin(Store::open(), source, scene),
            attributes: attributes.with_title("Anakata"),
            proxy: event_loop.create_proxy(),
            window: None,
            screen: None,
            dropped: Vec::new(),
            dialog_is_open: false,
            losses: Losses::default(),
            reopen: None,
            next_frame: None,
            next_watch: Instant::now(),
            ending: Ending::Closed,
        }
    }

    fn end(&mut self, event_loop: &ActiveEventLoop, ending: fn(Error) -> Ending, error: Error) {
        #[cfg(target_arch = "wasm32")]
        platform::show_failure(&error);
        self.ending = ending(error);
        event_loop.exit();
    }

    fn open_screen(&mut self, event_loop: &ActiveEventLoop, finest: f32) {
        let window = match platform::window(event_loop, &self.attributes, self.window.take()) {
            Ok(window) => self.window.insert(window).clone(),
            Err(error) => return self.end(event_loop, Ending::NeverOpened, error),
        };
        let (display, proxy) = (event_loop.owned_display_handle(), self.proxy.clone());
        platform::spawn(async move {
            let screen = Screen::open(window, display, finest).await;
            // This fails only once the event loop has ended.
            _ = proxy.send_event(Event::Ready(Box::new(screen)));
        });
    }

    fn lose_screen(&mut self, event_loop: &ActiveEventLoop) {
        log::warn!("the device was lost");
        self.screen = None;
        self.play.let_go();
        self.play.keys_down.clear();
        self.play.keep();
        let now = Instant::now();
        self.reopen = self.losses.add(now).map(|finest| (now + Losses::PAUSE, finest));
        if self.reopen.is_none() {
            let comfort = if self.play.keeper.has_stored_all() {
                ". Your changes come back when you open it again"
            } else {
                ""
            };
            let error = anyhow!(
                "the graphics device was lost four times, so this scene may be too heavy for it{comfort}"
            );
            self.end(event_loop, Ending::Failed, error);
        }
    }

    fn request_redraw(&self) {
        if let Some(window) = &self.window {
            window.request_redraw();
        }
    }
}

impl ApplicationHandler<Event> for App {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        if self.window.is_none() {
            self.open_screen(event_loop, 1.0);
        }
    }

    fn user_event(&mut self, event_loop: &ActiveEventLoop, event: Event) {
        match event {
            Event::Ready(result) => match *result {
                Ok(screen) => self.screen = Some(screen),
                Err(error) if self.losses.0.is_empty() => {
                    self.end(event_loop, Ending::NeverOpened, error.context(platform::NO_DEVICE));
                }
                Err(_) => self.lose_screen(event_loop),
            },
            Event::Open(result) => {
                self.dialog_is_open = false;
                match result {
                    Ok(source) => source.into_iter().for_each(|source| self.play.open(source)),
                    Err(error) => self.play.messages.report(Err(error)),
                }
            }
        }
        self.request_redraw();
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, id: WindowId, event: WindowEvent) {
        match &event {
            _ if self.window.as_ref().is_none_or(|window| window.id() != id) => return,
            WindowEvent::CloseRequested | WindowEvent::Destroyed => return event_loop.exit(),
            WindowEvent::DroppedFile(path) => self.dropped.push(path.clone()),
            _ => {}
        }
        let Some(screen) = self.screen.as_mut().filter(|screen| !screen.is_lost()) else { return };
        if event == WindowEvent::RedrawRequested {
            match screen.draw(&mut self.play) {
                Ok(delay) => {
                    self.next_frame = delay.and_then(|delay| Instant::now().checked_add(delay))
                }
                Err(error) => self.end(event_loop, Ending::Failed, error),
            }
        } else if screen.take_input(&event) {
            self.request_redraw();
        }
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        if self.screen.as_ref().is_some_and(Screen::is_lost) {
            self.lose_screen(event_loop);
        }
        let now = Instant::now();
        if let Some((_, finest)) = self.reopen.take_if(|(due, _)| *due <= now) {
            self.open_screen(event_loop, finest);
        }
        if let Some(source) = Source::among(std::mem::take(&mut self.dropped)) {
            self.play.open(source);
            self.request_redraw();
        }
        if std::mem::take(&mut self.play.wants_dialog) && !self.dialog_is_open {
            self.dialog_is_open = true;
            let proxy = self.proxy.clone();
            platform::choose_files(move |result| _ = proxy.send_event(Event::Open(result)));
        }
        if now >= self.next_watch {
            self.next_watch = now + WATCH_INTERVAL;
            if self.play.reload_if_saved() || self.play.advance_unseen(now) {
                self.request_redraw();
            }
        }
        if self.play.keep_if_due(now) | self.next_frame.take_if(|due| *due <= now).is_some() {
            self.request_redraw();
        }
        let wake = self.next_frame.map_or(self.next_watch, |due| due.min(self.next_watch));
        event_loop.set_control_flow(ControlFlow::WaitUntil(wake));
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        self.play.let_go();
        self.play.keep();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn losses_lower_the_resolution_and_then_stop_unless_they_are_far_apart() {
        let after = |seconds: u32| {
            let (mut losses, start) = (Losses::default(), Instant::now());
            [0, 1, 2, 3]
                .map(|count| losses.add(start + Duration::from_secs((count * seconds).into())))
        };
        assert_eq!(after(3), [Some(1.0), Some(0.5), Some(0.25), None]);
        assert_eq!(after(600), [Some(1.0); 4]);
    }
}
