//! Writes files whole or not at all.

use std::fs::File;
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use tempfile::NamedTempFile;

/// A file in `folder` that holds `bytes`, and vanishes unless it is given its name.
fn draft(folder: &Path, bytes: &[u8]) -> std::io::Result<NamedTempFile> {
    // Opened here, so that it gets the permissions of an ordinary file and errors do not name it.
    let mut draft = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
    draft.as_file_mut().write_all(bytes)?;
    draft.as_file().sync_all()?;
    Ok(draft)
}

/// Puts the bytes that `make` returns at `path`. If that fails, what was there stays. A link is followed, and a file
/// keeps its permissions.
///
/// `make` is called only if the folder can be written to. No file exists while it runs, so Ctrl+C leaves none.
pub(crate) fn replace(path: &Path, make: impl FnOnce() -> Result<Vec<u8>>) -> Result<()> {
    let cannot_write = || format!("{}: cannot be written", path.display());
    let path = &path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let folder =
        path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    drop(draft(folder, &[]).with_context(cannot_write)?);
    let draft = draft(folder, &make()?).with_context(cannot_write)?;
    if let Some(old) = path.metadata().ok().filter(|old| old.is_file()) {
        // Some file systems have none to set.
        _ = draft.as_file().set_permissions(old.permissions());
    }
    draft.persist(path).map_err(|failure| failure.error).with_context(cannot_write)?;
    Ok(())
}

/// Writes `bytes` to the first of `stem.extension`, `stem-2.extension` and so on that is not in `folder` yet.
pub(crate) fn create_new(
    folder: &Path,
    stem: &str,
    extension: &str,
    bytes: &[u8],
) -> Result<PathBuf> {
    let cannot_write = || format!("cannot write a file in {}", folder.display());
    let mut draft = draft(folder, bytes).with_context(cannot_write)?;
    let mut path = folder.join(format!("{stem}.{extension}"));
    for number in 2u64.. {
        match draft.persist_noclobber(&path) {
            Ok(_) => break,
            Err(failure) if failure.error.kind() == ErrorKind::AlreadyExists => {
                draft = failure.file
            }
            Err(failure) => return Err(failure.error).with_context(cannot_write),
        }
        path = folder.join(format!("{stem}-{number}.{extension}"));
    }
    Ok(path)
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn unfinished_work_leaves_the_old_file_and_nothing_else() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("picture.png");
        fs::write(&path, "old").unwrap();
        let result = replace(&path, || {
            assert_eq!(fs::read_dir(folder.path())?.count(), 1, "a kill would leave this behind");
            anyhow::bail!("no picture")
        });
        assert_eq!(result.unwrap_err().to_string(), "no picture");
        assert_eq!(fs::read_to_string(&path).unwrap(), "old");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }

    #[cfg(unix)]
    #[test]
    fn a_link_stays_a_link_and_a_private_file_stays_private() {
        use std::os::unix::fs::{PermissionsExt, symlink};
        let folder = tempfile::tempdir().unwrap();
        let [file, link] = ["file", "link"].map(|name| folder.path().join(name));
        fs::write(&file, "old").unwrap();
        fs::set_permissions(&file, fs::Permissions::from_mode(0o600)).unwrap();
        symlink(&file, &link).unwrap();
        replace(&link, || Ok("new".into())).unwrap();
        assert!(link.is_symlink());
        assert_eq!(fs::read_to_string(&file).unwrap(), "new");
        assert_eq!(file.metadata().unwrap().permissions().mode() & 0o777, 0o600);
    }

    #[test]
    fn a_new_file_never_takes_a_name_in_use() {
        let folder = tempfile::tempdir().unwrap();
        let paths = ["a", "b", "c"]
            .map(|text| create_new(folder.path(), "maze", "vox", text.as_bytes()).unwrap());
        assert_eq!(
            paths,
            ["maze.vox", "maze-2.vox", "maze-3.vox"].map(|name| folder.path().join(name))
        );
        assert_eq!(paths.map(|path| fs::read_to_string(path).unwrap()), ["a", "b", "c"]);
    }
}
