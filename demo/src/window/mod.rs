//! The window, on a desktop or in a browser. This file is its event loop.

mod cards;
mod clock;
#[cfg(not(target_arch = "wasm32"))]
mod desktop;
mod digging;
mod keys;
mod opening;
mod pace;
mod panel;
mod play;
mod pointer;
mod rig;
mod ruler;
mod screen;
mod source;
mod theme;
mod toys;

use std::sync::Arc;
use std::time::Duration;

use web_time::Instant;
use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop, EventLoopProxy};
use winit::window::{Window, WindowAttributes, WindowId};

#[cfg(not(target_arch = "wasm32"))]
use self::desktop as platform;
use self::play::Play;
use self::screen::Screen;
pub(crate) use self::source::Source;
use crate::Scene;
#[cfg(target_arch = "wasm32")]
use crate::web as platform;

/// How often the files of the open scene are looked at, and bodies that are out of sight move on.
const WATCH_INTERVAL: Duration = Duration::from_millis(250);

/// What reaches the event loop from outside it.
pub(crate) enum Event {
    /// The device has opened, or failed to.
    Ready(Box<anyhow::Result<Screen>>),
    /// A file was dropped on the page.
    #[cfg(target_arch = "wasm32")]
    Open(anyhow::Result<Source>),
}

pub(crate) struct App {
    play: Play,
    attributes: WindowAttributes,
    proxy: EventLoopProxy<Event>,
    window: Option<Arc<Window>>,
    screen: Option<Screen>,
    /// When to draw again though no input has come.
    next_frame: Option<Instant>,
    next_watch: Instant,
    /// Why the event loop was ended, unless the user closed the window.
    pub(crate) failure: Option<anyhow::Error>,
}

impl App {
    pub(crate) fn new(
        event_loop: &EventLoop<Event>,
        attributes: WindowAttributes,
        source: Source,
        scene: Scene,
    ) -> Self {
        Self {
            play: Play::new(source, scene),
            attributes: attributes.with_title("Anakata"),
            proxy: event_loop.create_proxy(),
            window: None,
            screen: None,
            next_frame: None,
            next_watch: Instant::now(),
            failure: None,
        }
    }

    fn fail(&mut self, event_loop: &ActiveEventLoop, error: anyhow::Error) {
        #[cfg(target_arch = "wasm32")]
        platform::show_failure(&error);
        self.failure = Some(error);
        event_loop.exit();
    }

    fn open_screen(&mut self, event_loop: &ActiveEventLoop) {
        let Some(window) = self.window.clone() else { return };
        self.screen = None;
        let (display, proxy) = (event_loop.owned_display_handle(), self.proxy.clone());
        platform::spawn(async move {
            let screen = Screen::open(window, display).await;
            // This fails only once the event loop has ended.
            _ = proxy.send_event(Event::Ready(Box::new(screen)));
        });
    }

    fn request_redraw(&self) {
        if let Some(window) = &self.window {
            window.request_redraw();
        }
    }
}

impl ApplicationHandler<Event> for App {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        if self.window.is_some() {
            return;
        }
        match event_loop.create_window(self.attributes.clone()) {
            Ok(window) => self.window = Some(Arc::new(window)),
            Err(error) => self.fail(event_loop, error.into()),
        }
        self.open_screen(event_loop);
    }

    fn user_event(&mut self, event_loop: &ActiveEventLoop, event: Event) {
        match event {
            Event::Ready(result) => match *result {
                Ok(screen) => self.screen = Some(screen),
                Err(error) => self.fail(event_loop, error),
            },
            #[cfg(target_arch = "wasm32")]
            Event::Open(result) => match result {
                Ok(source) => self.play.open(source),
                Err(error) => self.play.report(Err(error)),
            },
        }
        self.request_redraw();
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        match &event {
            WindowEvent::CloseRequested | WindowEvent::Destroyed => return event_loop.exit(),
            WindowEvent::DroppedFile(path) => self.play.open(Source::new(path)),
            _ => {}
        }
        let Some(screen) = &mut self.screen else { return };
        if event == WindowEvent::RedrawRequested {
            match screen.draw(&mut self.play) {
                Ok(delay) => {
                    self.next_frame = delay.and_then(|delay| Instant::now().checked_add(delay))
                }
                Err(error) => self.fail(event_loop, error),
            }
        } else if screen.take_input(&event) {
            self.request_redraw();
        }
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        if self.screen.as_ref().is_some_and(Screen::is_lost) {
            self.open_screen(event_loop);
        }
        let now = Instant::now();
        let watching = self.play.source.is_watched() || self.play.is_simulating();
        if watching && now >= self.next_watch {
            self.next_watch = now + WATCH_INTERVAL;
            if self.play.reload_if_saved() || self.play.advance_unseen(now) {
                self.request_redraw();
            }
        }
        if self.next_frame.take_if(|due| *due <= now).is_some() {
            self.request_redraw();
        }
        let wake = self.next_frame.into_iter().chain(watching.then_some(self.next_watch)).min();
        event_loop.set_control_flow(wake.map_or(ControlFlow::Wait, ControlFlow::WaitUntil));
    }
}
