//! Reads scenes: built-in ones, scene files, and model files, which are set on a floor.

mod camera;
mod document;
mod error;
pub(crate) mod limits;
mod model;
mod shape;
mod value;
mod voxels;

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use sdf4::{OffError, Polytope};
use voxel::Grid;

use self::error::Fault;
pub use self::error::ReadError;
use self::limits::MAX_FILE_SIZE;
use crate::{Color, Scene};

/// The name and text of each built-in scene. The first is the default.
pub const BUILT_IN: [(&str, &str); 6] = [
    ("gallery", include_str!("../../scenes/gallery.toml")),
    ("tesseract", include_str!("../../scenes/tesseract.toml")),
    ("sandbox", include_str!("../../scenes/sandbox.toml")),
    ("maze", include_str!("../../scenes/maze.toml")),
    ("big-maze", include_str!("../../scenes/big-maze.toml")),
    ("marbles", include_str!("../../scenes/marbles.toml")),
];

/// Gives the contents of a file.
type Files<'a> = &'a mut dyn FnMut(&Path) -> io::Result<Vec<u8>>;

/// The kinds of file, told apart by their extension.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Format {
    Toml,
    Vox,
    Off,
}

impl Format {
    pub(crate) fn of(path: &Path) -> Option<Self> {
        match path.extension()?.to_ascii_lowercase().to_str()? {
            "toml" => Some(Self::Toml),
            "vox" => Some(Self::Vox),
            "off" => Some(Self::Off),
            _ => None,
        }
    }
}

impl Scene {
    /// Opens the built-in scene of this name, or a `.toml`, `.vox` or `.off` file.
    pub fn open(name: &Path) -> Result<Self, ReadError> {
        Self::open_with(name, read_file)
    }

    /// Like [`open`](Self::open), with the contents of each file given by `files`.
    pub fn open_with(
        name: &Path,
        mut files: impl FnMut(&Path) -> io::Result<Vec<u8>>,
    ) -> Result<Self, ReadError> {
        if let Some((_, text)) = BUILT_IN.iter().find(|(built_in, _)| name == Path::new(built_in)) {
            return document::read(name, text, &mut files);
        }
        match Format::of(name) {
            Some(Format::Toml) => document::read(name, &text(name, &mut files)?, &mut files),
            Some(Format::Vox) => model::show_voxels(name, vox(name, &mut files)?),
            Some(Format::Off) => model::show_polytope(name, &off(name, &mut files)?),
            None => {
                let names = BUILT_IN.map(|(name, _)| name).join(", ");
                Err(ReadError::new(
                    name,
                    format!("not a .toml, .vox or .off file, nor a built-in scene ({names})"),
                ))
            }
        }
    }
}

/// Reads a file, unless it is past the limit.
pub(crate) fn read_file(path: &Path) -> io::Result<Vec<u8>> {
    let file = File::open(path)?;
    let mut bytes = Vec::with_capacity(limits::file_size(file.metadata()?.len())?);
    // A pipe has no size to go by.
    file.take(MAX_FILE_SIZE + 1).read_to_end(&mut bytes)?;
    limits::file_size(bytes.len() as u64)?;
    Ok(bytes)
}

fn bytes(path: &Path, files: Files) -> Result<Vec<u8>, ReadError> {
    files(path).map_err(|error| ReadError::new(path, format!("cannot be read: {error}")))
}

fn text(path: &Path, files: Files) -> Result<String, ReadError> {
    String::from_utf8(bytes(path, files)?).map_err(|error| {
        Fault::new(
            error.utf8_error().valid_up_to(),
            "this is not UTF-8 text; save the file as UTF-8",
        )
        .locate(path, error.as_bytes())
    })
}

pub(crate) fn vox(path: &Path, files: Files) -> Result<Grid<Color>, ReadError> {
    voxel::vox::read(&bytes(path, files)?).map_err(|error| ReadError::new(path, error))
}

pub(crate) fn off(path: &Path, files: Files) -> Result<Polytope, ReadError> {
    Polytope::from_off(&text(path, files)?).map_err(|error| ReadError {
        line: error.line,
        ..ReadError::new(path, OffError { line: None, ..error })
    })
}
