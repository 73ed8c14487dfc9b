//! What the window needs from a browser. `window/desktop.rs` has the same items for a desktop.

use anyhow::{Context, Error, Result, anyhow};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
pub(crate) use wasm_bindgen_futures::spawn_local as spawn;
use web_sys::js_sys::{Array, Uint8Array};
use web_sys::{Blob, Document, DragEvent, File, HtmlAnchorElement, Url};
use winit::event_loop::{EventLoop, EventLoopProxy};
use winit::platform::web::{EventLoopExtWebSys, WindowAttributesExtWebSys};
use winit::window::Window;

use crate::read::limits;
use crate::window::{App, Event, Source};

/// Starts the demo in the page's `#canvas`, with the built-in scene that `?scene=NAME` names.
pub fn run() {
    _ = console_log::init_with_level(log::Level::Info);
    std::panic::set_hook(Box::new(|panic| show_failure(&anyhow!("{panic}"))));
    match start() {
        Ok(()) => show_message(""),
        Err(error) => show_failure(&error),
    }
}

fn start() -> Result<()> {
    let document = document()?;
    let address = Url::new(&document.url().map_err(refusal)?).map_err(refusal)?;
    let mut source =
        Source::new(address.search_params().get("scene").as_deref().unwrap_or("gallery"));
    let scene = source.load()?;

    let canvas = document.get_element_by_id("canvas").and_then(|element| element.dyn_into().ok());
    let attributes =
        Window::default_attributes().with_canvas(Some(canvas.context("the page has no canvas")?));
    let event_loop = EventLoop::with_user_event().build()?;
    take_dropped_files(&document, event_loop.create_proxy());
    let app = App::new(&event_loop, attributes, source, scene);
    event_loop.spawn_app(app);
    Ok(())
}

/// winit reports no drops in a browser.
fn take_dropped_files(document: &Document, proxy: EventLoopProxy<Event>) {
    let allow = Closure::<dyn Fn(_)>::new(|event: DragEvent| event.prevent_default());
    let open = Closure::<dyn Fn(_)>::new(move |event: DragEvent| {
        event.prevent_default();
        let Some(file) = event.data_transfer().and_then(|data| data.files()?.get(0)) else {
            return;
        };
        let proxy = proxy.clone();
        // Sending fails only once the event loop has ended.
        spawn(async move { _ = proxy.send_event(Event::Open(read(file).await)) });
    });
    document.set_ondragover(Some(allow.into_js_value().unchecked_ref()));
    document.set_ondrop(Some(open.into_js_value().unchecked_ref()));
}

async fn read(file: File) -> Result<Source> {
    let cannot_read = || format!("{}: cannot be read", file.name());
    limits::file_size(file.size() as u64).with_context(cannot_read)?;
    let buffer =
        JsFuture::from(file.array_buffer()).await.map_err(refusal).with_context(cannot_read)?;
    Ok(Source::with_contents(file.name(), Uint8Array::new(&buffer).to_vec()))
}

/// Hands a file to the browser as a download, and returns the name that it suggests.
pub(crate) fn save(stem: &str, extension: &str, bytes: &[u8]) -> Result<String> {
    let blob =
        Blob::new_with_u8_array_sequence(&Array::of1(&Uint8Array::from(bytes))).map_err(refusal)?;
    let link: HtmlAnchorElement =
        document()?.create_element("a").map_err(refusal)?.unchecked_into();
    link.set_href(&Url::create_object_url_with_blob(&blob).map_err(refusal)?);
    link.set_download(&format!("{stem}.{extension}"));
    link.click();
    Url::revoke_object_url(&link.href()).map_err(refusal)?;
    Ok(link.download())
}

pub(crate) fn show_failure(error: &Error) {
    log::error!("{error:#}");
    show_message(&format!("The demo stopped: {error:#}"));
}

fn show_message(text: &str) {
    if let Some(element) =
        document().ok().and_then(|document| document.get_element_by_id("message"))
    {
        element.set_text_content(Some(text));
    }
}

fn document() -> Result<Document> {
    web_sys::window().and_then(|window| window.document()).context("there is no page")
}

fn refusal(error: JsValue) -> Error {
    anyhow!("the browser refused: {error:?}")
}
