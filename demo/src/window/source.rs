//! Where the open scene comes from, and whether it has been saved again since.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use crate::read::read_file;
use crate::{ReadError, Scene};

/// Length and time of the last change, or `None` while the file is missing.
type Stamp = Option<(u64, SystemTime)>;

#[derive(Debug)]
pub(crate) struct Source {
    /// A built-in name or a path.
    pub(super) name: PathBuf,
    /// The file's contents, where there is no file system to ask.
    contents: Option<Vec<u8>>,
    /// Each file that the last load asked for.
    files: Vec<(PathBuf, Stamp)>,
    /// The stamps at the last look.
    seen: Vec<Stamp>,
}

fn stamp(path: &Path) -> Stamp {
    let metadata = path.metadata().ok()?;
    Some((metadata.len(), metadata.modified().ok()?))
}

impl Source {
    pub(crate) fn new(name: impl Into<PathBuf>) -> Self {
        Self { name: name.into(), contents: None, files: Vec::new(), seen: Vec::new() }
    }

    #[cfg(target_arch = "wasm32")]
    pub(crate) fn with_contents(name: impl Into<PathBuf>, contents: Vec<u8>) -> Self {
        Self { contents: Some(contents), ..Self::new(name) }
    }

    pub(crate) fn load(&mut self) -> Result<Scene, ReadError> {
        self.files.clear();
        Scene::open_with(&self.name, |path| match &self.contents {
            Some(contents) if path == self.name => Ok(contents.clone()),
            Some(_) => Err(std::io::Error::other("a browser gives only the file that was dropped")),
            None => {
                self.files.push((path.to_owned(), stamp(path)));
                read_file(path)
            }
        })
    }

    /// The name without folder or extension.
    pub(super) fn stem(&self) -> String {
        self.name.file_stem().unwrap_or_default().to_string_lossy().into_owned()
    }

    pub(super) fn is_watched(&self) -> bool {
        !self.files.is_empty()
    }

    /// Whether a file has changed since the load but not since the last look. An editor that empties a file and
    /// then writes it is thus not caught halfway.
    pub(super) fn was_saved(&mut self) -> bool {
        let now: Vec<Stamp> = self.files.iter().map(|(path, _)| stamp(path)).collect();
        let changed = !self.files.iter().map(|(_, stamp)| stamp).eq(&now);
        let settled = now == self.seen;
        self.seen = now;
        changed && settled
    }
}
