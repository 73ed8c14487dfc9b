//! What the window needs from a desktop system. `browser.rs` has the same items for a browser.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow};
use winit::event_loop::ActiveEventLoop;
use winit::window::{Window, WindowAttributes};

use super::source::Source;
use crate::output;

pub(super) const NO_DEVICE: &str = "it needs Vulkan, Metal, DirectX 12 or OpenGL ES 3";

pub(super) fn spawn(task: impl Future<Output = ()> + 'static) {
    pollster::block_on(task);
}

/// The window to open a device for. It outlives its devices.
pub(super) fn window(
    event_loop: &ActiveEventLoop,
    attributes: &WindowAttributes,
    last: Option<Arc<Window>>,
) -> Result<Arc<Window>> {
    last.map_or_else(|| Ok(event_loop.create_window(attributes.clone())?.into()), Ok)
}

/// In pixels.
pub(super) fn size(window: &Window) -> [u32; 2] {
    window.inner_size().into()
}

/// Here wgpu reports every loss itself.
pub(super) fn has_lost_context(_: &Window, _: wgpu::Backend) -> bool {
    false
}

pub(super) fn system() -> egui::os::OperatingSystem {
    egui::os::OperatingSystem::from_target_os()
}

/// A window has no address.
pub(super) fn show_address(_: &Source) -> Result<()> {
    Ok(())
}

/// Saves a file in the working folder under a name that is not in use, and returns that name.
pub(super) fn save(stem: &str, extension: &str, bytes: &[u8]) -> Result<String> {
    let path = output::create_new(Path::new("."), stem, extension, bytes)?;
    Ok(std::path::absolute(path)?.display().to_string())
}

/// Shows the system's dialog, while the scene goes on.
pub(super) fn choose_files(then: impl FnOnce(Result<Option<Source>>) + Send + 'static) {
    let dialog = rfd::AsyncFileDialog::new().add_filter("Scenes and models", &Source::EXTENSIONS);
    let (start, files) = (Instant::now(), dialog.pick_files());
    std::thread::spawn(move || {
        then(match pollster::block_on(files) {
            Some(files) => Ok(Source::among(files.iter().map(|file| file.path().into()).collect())),
            // A dialog that cannot be shown looks cancelled, but nobody cancels so quickly.
            None if start.elapsed() < Duration::from_millis(400) => Err(anyhow!(
                "no file dialog opened. On Linux it needs xdg-desktop-portal or zenity. `demo FILE` opens a file too"
            )),
            None => Ok(None),
        });
    });
}

/// Texts by key, as files in the user's state folder.
pub(super) struct Store(pub(super) Option<PathBuf>);

impl Store {
    pub(super) fn open() -> Self {
        // `dirs` heeds this variable on Linux alone.
        let chosen =
            std::env::var_os("XDG_STATE_HOME").map(PathBuf::from).filter(|path| path.is_absolute());
        Self(
            chosen
                .or_else(dirs::state_dir)
                .or_else(dirs::data_local_dir)
                .map(|folder| folder.join("anakata")),
        )
    }

    fn folder(&self) -> Result<&Path> {
        self.0.as_deref().context("there is no home folder")
    }

    /// The keys that begin with `prefix`, and their texts.
    pub(super) fn read(&self, prefix: &str) -> Result<Vec<(String, Vec<u8>)>> {
        let Some(folder) = self.0.as_deref().filter(|folder| folder.is_dir()) else {
            return Ok(Vec::new());
        };
        let mut found = Vec::new();
        for entry in folder.read_dir().with_context(|| folder.display().to_string())? {
            let key = entry?.file_name().to_string_lossy().into_owned();
            if key.starts_with(prefix) {
                match std::fs::read(folder.join(&key)) {
                    // Another copy has just replaced it.
                    Err(error) if error.kind() == ErrorKind::NotFound => {}
                    text => found.push((
                        key.clone(),
                        text.with_context(|| folder.join(key).display().to_string())?,
                    )),
                }
            }
        }
        Ok(found)
    }

    pub(super) fn write(&self, key: &str, text: &str) -> Result<()> {
        let folder = self.folder()?;
        std::fs::create_dir_all(folder).with_context(|| folder.display().to_string())?;
        output::replace(&folder.join(key), || Ok(text.into()))
    }

    pub(super) fn remove(&self, key: &str) -> Result<()> {
        Ok(std::fs::remove_file(self.folder()?.join(key))?)
    }
}
