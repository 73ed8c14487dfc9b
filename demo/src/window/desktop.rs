//! What the window needs from a desktop system. `web.rs` has the same items for a browser.

use std::path::Path;

use anyhow::Result;

pub(super) fn spawn(task: impl Future<Output = ()> + 'static) {
    pollster::block_on(task);
}

/// Saves a file in the working folder under a name that is not in use, and returns that name.
pub(super) fn save(stem: &str, extension: &str, bytes: &[u8]) -> Result<String> {
    let path = crate::output::create_new(Path::new("."), stem, extension, bytes)?;
    Ok(std::path::absolute(path)?.display().to_string())
}
