//! Starts the demo in a page, and listens for what winit does not report there.

use anyhow::{Result, anyhow};
use wasm_bindgen::convert::FromWasmAbi;
use wasm_bindgen::prelude::*;
use web_sys::{DragEvent, KeyboardEvent};
use winit::event_loop::EventLoop;
use winit::platform::web::EventLoopExtWebSys;
use winit::window::Window;

use crate::BUILT_IN;
use crate::window::platform::{self, refusal};
use crate::window::{App, Event, Source};

/// Starts the demo in the page's `#canvas`, with the built-in scene that `?scene=NAME` names.
pub fn run() {
    _ = console_log::init_with_level(log::Level::Info);
    std::panic::set_hook(Box::new(|panic| platform::show_failure(&anyhow!("{panic}"))));
    match start() {
        Ok(()) => platform::show_message(""),
        Err(error) => platform::show_failure(&error),
    }
}

fn start() -> Result<()> {
    let event_loop = EventLoop::with_user_event().build()?;
    // Sending fails only once the event loop has ended.
    let proxy = event_loop.create_proxy();
    let send = move |event| _ = proxy.send_event(event);

    let load = |mut source: Source| Ok((source.load()?, source));
    let default = || Source::new(BUILT_IN[0].0);
    let asked: Result<_> =
        platform::addressed().and_then(|source| load(source.unwrap_or_else(default)));
    let (scene, source) = asked.or_else(|error| {
        send(Event::Open(Err(error)));
        load(default())
    })?;

    listen("dragover", |event: DragEvent| event.prevent_default())?;
    listen("drop", move |event: DragEvent| {
        event.prevent_default();
        let Some(list) = event.data_transfer().and_then(|data| data.files()) else { return };
        let (files, send) =
            ((0..list.length()).filter_map(|i| list.get(i)).collect(), send.clone());
        platform::spawn(async move { send(Event::Open(platform::read(files).await)) });
    })?;
    // winit cancels every key that reaches the canvas.
    listen("keydown", |event: KeyboardEvent| {
        if is_for_the_browser(&event) {
            event.stop_propagation();
        }
    })?;

    let app = App::new(&event_loop, Window::default_attributes(), source, scene);
    event_loop.spawn_app(app);
    Ok(())
}

/// Hears an event of any element before that element does.
fn listen<E: FromWasmAbi + 'static>(name: &str, listener: impl Fn(E) + 'static) -> Result<()> {
    let listener = Closure::<dyn Fn(E)>::new(listener).into_js_value();
    platform::page()?
        .add_event_listener_with_callback_and_bool(name, listener.unchecked_ref(), true)
        .map_err(refusal)
}

/// Function keys, Tab, and every chord but undo, redo, open and save.
fn is_for_the_browser(event: &KeyboardEvent) -> bool {
    let key = event.key().to_lowercase();
    let is_function = key.strip_prefix('f').is_some_and(|number| number.parse::<u8>().is_ok());
    // On a layout with other letters, keys go by their place.
    let letter =
        if key.is_ascii() { key.clone() } else { event.code().to_lowercase().replace("key", "") };
    let is_ours = letter == "z" || (!event.shift_key() && ["y", "o", "s"].contains(&&*letter));
    match &*key {
        "control" | "meta" | "alt" | "shift" => false,
        "tab" => true,
        _ => {
            is_function
                || key.starts_with("browser")
                || event.alt_key()
                || ((event.ctrl_key() || event.meta_key()) && !is_ours)
        }
    }
}
