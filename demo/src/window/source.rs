//! Where the open scene comes from, what its files hold, and whether they have been saved again since.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use sha2::{Digest, Sha256};

use crate::read::files::{Format, read_file};
use crate::{BUILT_IN, ReadError, Scene};

/// Length and time of the last change, or `None` while the file is missing.
type Stamp = Option<(u64, SystemTime)>;

#[derive(Clone, Debug, Default)]
pub(crate) struct Source {
    /// A built-in name or a path.
    pub(super) name: PathBuf,
    /// The files that were opened together, by name, where there is no file system to ask.
    pub(super) given: Option<Arc<BTreeMap<String, Vec<u8>>>>,
    /// Stands for the contents of all that the last good load read, whatever the names.
    pub(super) digest: String,
    /// Those contents.
    contents: Arc<BTreeMap<PathBuf, Vec<u8>>>,
    /// Each file that the last load asked for.
    files: Vec<(PathBuf, Stamp)>,
    /// The stamps at the last look.
    seen: Vec<Stamp>,
}

fn stamp(path: &Path) -> Stamp {
    let metadata = path.metadata().ok()?;
    Some((metadata.len(), metadata.modified().ok()?))
}

/// The first 128 bits of a hash, in hexadecimal.
pub(super) fn digest(hasher: Sha256) -> String {
    hasher.finalize()[..16].iter().map(|byte| format!("{byte:02x}")).collect()
}

fn hash_file(hasher: &mut Sha256, contents: &[u8]) {
    hasher.update((contents.len() as u64).to_le_bytes());
    hasher.update(contents);
}

impl Source {
    #[cfg(not(target_arch = "wasm32"))]
    pub(super) const EXTENSIONS: [&str; 6] = ["toml", "vox", "off", "TOML", "VOX", "OFF"];

    pub(crate) fn new(name: impl Into<PathBuf>) -> Self {
        Self { name: name.into(), ..Self::default() }
    }

    /// The digest of a file that names no other.
    pub(super) fn digest_of(contents: &[u8]) -> String {
        let mut hasher = Sha256::new();
        hash_file(&mut hasher, contents);
        digest(hasher)
    }

    /// The one to open of files that came together: a scene file before the models that it may name.
    pub(super) fn among(paths: Vec<PathBuf>) -> Option<Self> {
        let rank =
            |path: &PathBuf| Format::of(path).map_or(2, |format| u8::from(format != Format::Toml));
        paths.into_iter().min_by_key(rank).map(Self::new)
    }

    #[cfg(any(test, target_arch = "wasm32"))]
    pub(super) fn given(files: BTreeMap<String, Vec<u8>>) -> Option<Self> {
        let source = Self::among(files.keys().map(Into::into).collect())?;
        Some(Self { given: Some(files.into()), ..source })
    }

    /// A built-in scene, by its name as a person types it.
    #[cfg(any(test, target_arch = "wasm32"))]
    pub(super) fn built_in(typed: &str) -> anyhow::Result<Self> {
        let names = BUILT_IN.map(|(name, _)| name);
        let name = typed.trim().to_lowercase().replace([' ', '_'], "-");
        anyhow::ensure!(
            names.contains(&&*name),
            "There is no scene {typed:?}. The scenes are {}.",
            names.join(", ")
        );
        Ok(Self::new(name))
    }

    fn built_in_text(&self) -> Option<&'static str> {
        BUILT_IN.iter().find(|(name, _)| self.name == Path::new(name)).map(|&(_, text)| text)
    }

    pub(super) fn is_file(&self) -> bool {
        self.built_in_text().is_none()
    }

    pub(crate) fn load(&mut self) -> Result<Scene, ReadError> {
        self.files.clear();
        // A checkout may have changed the line endings of a built-in scene.
        let mut hasher =
            Sha256::new_with_prefix(self.built_in_text().unwrap_or_default().replace('\r', ""));
        let mut read = BTreeMap::new();
        let scene = Scene::open_with(&self.name, |path| {
            let contents = match &self.given {
                // A browser tells no folders.
                Some(given) => given
                    .get(path.to_string_lossy().rsplit(['/', '\\']).next().unwrap_or_default())
                    .cloned()
                    .ok_or_else(|| {
                        std::io::Error::other("choose or drop it together with the scene")
                    })?,
                None => {
                    self.files.push((path.to_owned(), stamp(path)));
                    read_file(path)?
                }
            };
            hash_file(&mut hasher, &contents);
            read.insert(path.to_owned(), contents.clone());
            Ok(contents)
        })?;
        (self.digest, self.contents) = (digest(hasher), read.into());
        Ok(scene)
    }

    /// The scene of the last good load, whatever has become of its files.
    pub(super) fn load_again(&self) -> Result<Scene, ReadError> {
        Scene::open_with(&self.name, |path| {
            self.contents.get(path).cloned().ok_or(std::io::ErrorKind::NotFound.into())
        })
    }

    /// The name without folder or extension.
    pub(super) fn stem(&self) -> String {
        self.name.file_stem().unwrap_or_default().to_string_lossy().into_owned()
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
