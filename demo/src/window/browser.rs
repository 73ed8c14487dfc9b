//! What the window needs from a browser. `desktop.rs` has the same items for a desktop.

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::{Context, Error, Result, anyhow};
use base64::prelude::{BASE64_STANDARD, Engine};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
pub(crate) use wasm_bindgen_futures::spawn_local as spawn;
use web_sys::js_sys::{Array, Uint8Array};
use web_sys::{Blob, Document, File, HtmlAnchorElement, Storage, Url, WebGl2RenderingContext};
use winit::event_loop::ActiveEventLoop;
use winit::platform::web::{WindowAttributesExtWebSys, WindowExtWebSys};
use winit::window::{Window, WindowAttributes};

use super::source::Source;
use crate::read::limits;

pub(super) const NO_DEVICE: &str = "this browser gives neither WebGPU nor WebGL2, and the demo needs one of them to \
    draw. Try another browser, or turn on graphics acceleration in its settings";

/// Where the tab keeps the files that are open, for when it is reloaded.
const OPEN_FILES: &str = "anakata-open-files-1";

/// The window to open a device for, on a new `#canvas`: one whose context is lost may never get another.
pub(super) fn window(
    event_loop: &ActiveEventLoop,
    attributes: &WindowAttributes,
    last: Option<Arc<Window>>,
) -> Result<Arc<Window>> {
    let mut canvas = document()?.get_element_by_id("canvas").context("the page has no canvas")?;
    if last.is_some() {
        let fresh = canvas.clone_node().map_err(refusal)?;
        canvas.replace_with_with_node_1(&fresh).map_err(refusal)?;
        canvas = fresh.unchecked_into();
    }
    Ok(event_loop.create_window(attributes.clone().with_canvas(canvas.dyn_into().ok()))?.into())
}

/// In pixels. winit's own figure leaves out the scale of a phone that Chromium emulates, while its touches have it.
pub(super) fn size(window: &Window) -> [u32; 2] {
    let reported: [u32; 2] = window.inner_size().into();
    let Some(canvas) = window.canvas() else { return reported };
    let scale = window.scale_factor();
    let scaled = [canvas.client_width(), canvas.client_height()]
        .map(|side| (f64::from(side) * scale).round() as u32);
    // Otherwise the two differ only by rounding, and winit's is the exact one.
    if f64::from(scaled[0].abs_diff(reported[0])) > scale + 1.0 { scaled } else { reported }
}

/// wgpu does not notice when a WebGL2 context is lost, and may panic if it is used then.
pub(super) fn has_lost_context(window: &Window, backend: wgpu::Backend) -> bool {
    let context = || window.canvas()?.get_context("webgl2").ok()?;
    backend == wgpu::Backend::Gl
        && context()
            .is_none_or(|gl| gl.unchecked_into::<WebGl2RenderingContext>().is_context_lost())
}

pub(super) fn system() -> egui::os::OperatingSystem {
    let agent = page().ok().and_then(|page| page.navigator().user_agent().ok());
    egui::os::OperatingSystem::from_user_agent(&agent.unwrap_or_default())
}

fn address() -> Result<Url> {
    Url::new(&document()?.url().map_err(refusal)?).map_err(refusal)
}

/// Makes a reload of the page come back to `source`.
pub(super) fn show_address(source: &Source) -> Result<()> {
    let (address, name) = (address()?, source.name.to_string_lossy());
    let [key, other] = if source.given.is_some() { ["file", "scene"] } else { ["scene", "file"] };
    address.search_params().delete(other);
    address.search_params().set(key, &name);
    let history = page()?.history().map_err(refusal)?;
    // A page in a sandboxed frame may not change its address, and plays all the same.
    _ = history.replace_state_with_url(&JsValue::NULL, "", Some(&address.href()));

    let Some(files) = &source.given else { return Ok(()) };
    let files: BTreeMap<_, _> =
        files.iter().map(|(name, bytes)| (name, BASE64_STANDARD.encode(bytes))).collect();
    let kept = tab_storage().and_then(|storage| {
        storage.remove_item(OPEN_FILES).map_err(refusal)?;
        storage.set_item(OPEN_FILES, &serde_json::to_string(&files)?).map_err(refusal)
    });
    kept.map_err(|_| anyhow!("The page cannot hold {name} over a reload. Open it again then, and your changes come back"))
}

/// What the page's address asks for: `?scene=NAME`, or the `?file=NAME` that this tab had open.
pub(crate) fn addressed() -> Result<Option<Source>> {
    let parameters = address()?.search_params();
    let Some(name) = parameters.get("file") else {
        return parameters.get("scene").map(|name| Source::built_in(&name)).transpose();
    };
    let kept = || {
        let files: BTreeMap<String, String> =
            serde_json::from_str(&tab_storage().ok()?.get_item(OPEN_FILES).ok()??).ok()?;
        let files =
            files.into_iter().map(|(name, text)| Some((name, BASE64_STANDARD.decode(text).ok()?)));
        Source::given(files.collect::<Option<_>>()?)
            .filter(|source| source.name.as_os_str() == &*name)
    };
    kept().map(Some).with_context(|| format!("Open {name} again to go on with it"))
}

/// Shows the browser's dialog.
pub(super) fn choose_files(then: impl FnOnce(Result<Option<Source>>) + 'static) {
    // With no filter, since phones gray out the extensions that they do not know.
    let files = rfd::AsyncFileDialog::new()
        .set_title("Open a scene, with the files that it names")
        .pick_files();
    spawn(async move {
        let files = files.await.unwrap_or_default();
        then(read(files.iter().map(|file| file.inner().clone()).collect()).await);
    });
}

/// The scene among files that were chosen or dropped together.
pub(crate) async fn read(files: Vec<File>) -> Result<Option<Source>> {
    let mut given = BTreeMap::new();
    for file in files {
        let cannot_read = || format!("{}: cannot be read", file.name());
        limits::file_size(file.size() as u64).with_context(cannot_read)?;
        let buffer =
            JsFuture::from(file.array_buffer()).await.map_err(refusal).with_context(cannot_read)?;
        given.insert(file.name(), Uint8Array::new(&buffer).to_vec());
    }
    Ok(Source::given(given))
}

/// Texts by key, in the site's local storage.
pub(super) struct Store(Option<Storage>);

impl Store {
    const PREFIX: &str = "anakata-";

    pub(super) fn open() -> Self {
        Self(page().ok().and_then(|page| page.local_storage().ok()?))
    }

    fn storage(&self) -> Result<&Storage> {
        self.0.as_ref().context("the browser allows this page no storage")
    }

    /// The keys that begin with `prefix`, and their texts.
    pub(super) fn read(&self, prefix: &str) -> Result<Vec<(String, Vec<u8>)>> {
        let Some(storage) = &self.0 else { return Ok(Vec::new()) };
        let entry = |index| {
            let name = storage.key(index).ok()??;
            let key = name.strip_prefix(Self::PREFIX).filter(|key| key.starts_with(prefix))?;
            Some((key.to_owned(), storage.get_item(&name).ok()??.into_bytes()))
        };
        Ok((0..storage.length().map_err(refusal)?).filter_map(entry).collect())
    }

    pub(super) fn write(&self, key: &str, text: &str) -> Result<()> {
        let written = self.storage()?.set_item(&format!("{}{key}", Self::PREFIX), text);
        written.map_err(|_| anyhow!("the browser's storage for this page is full"))
    }

    pub(super) fn remove(&self, key: &str) -> Result<()> {
        self.storage()?.remove_item(&format!("{}{key}", Self::PREFIX)).map_err(refusal)
    }
}

fn tab_storage() -> Result<Storage> {
    page()?.session_storage().map_err(refusal)?.context("there is no storage")
}

/// Hands a file to the browser as a download, and returns the name that it suggests.
pub(super) fn save(stem: &str, extension: &str, bytes: &[u8]) -> Result<String> {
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
    show_message(&format!("The demo stopped: {error}."));
}

pub(crate) fn show_message(text: &str) {
    if let Some(element) =
        document().ok().and_then(|document| document.get_element_by_id("message"))
    {
        element.set_text_content(Some(text));
    }
}

pub(crate) fn page() -> Result<web_sys::Window> {
    web_sys::window().context("there is no page")
}

fn document() -> Result<Document> {
    page()?.document().context("there is no page")
}

pub(crate) fn refusal(error: JsValue) -> Error {
    anyhow!("the browser refused: {error:?}")
}
