//! Why a file was refused, and where.

use std::fmt::{self, Display};
use std::path::{Path, PathBuf};

/// A file that could not be read as a scene or a model. It displays as `file: line 3: cause`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ReadError {
    /// The file at fault.
    pub file: PathBuf,
    /// The line at fault, counted from 1, where there is one.
    pub line: Option<usize>,
    /// What is wrong.
    pub cause: String,
}

impl ReadError {
    pub(crate) fn new(file: &Path, cause: impl Display) -> Self {
        Self { file: file.to_owned(), line: None, cause: cause.to_string() }
    }
}

impl Display for ReadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: ", self.file.display())?;
        if let Some(line) = self.line {
            write!(f, "line {line}: ")?;
        }
        f.write_str(&self.cause)
    }
}

impl std::error::Error for ReadError {}

/// A fault at a byte offset in a text. Lines are counted only once it is reported.
#[derive(Debug)]
pub(super) struct Fault {
    offset: usize,
    cause: String,
}

impl Fault {
    pub(super) fn new(offset: usize, cause: impl Display) -> Self {
        Self { offset, cause: cause.to_string() }
    }

    /// The same fault, where the text that it was found in begins at `start` of a longer one.
    pub(super) fn shifted(self, start: usize) -> Self {
        Self { offset: self.offset + start, ..self }
    }

    pub(super) fn locate(self, file: &Path, text: &[u8]) -> ReadError {
        let breaks = text.iter().take(self.offset).filter(|&&byte| byte == b'\n').count();
        ReadError { file: file.to_owned(), line: Some(breaks + 1), cause: self.cause }
    }
}
