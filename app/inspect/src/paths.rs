//! Paths, without asking the disk more than where its links are.

use std::path::{Component, Path, PathBuf};

/// Without `.` and inner `..`, so that two ways to one file have one name.
pub(crate) fn tidy(path: &Path) -> PathBuf {
    let mut tidied = PathBuf::new();
    for component in path.components().filter(|component| *component != Component::CurDir) {
        if component == Component::ParentDir && tidied.file_name().is_some() && !tidied.is_symlink() {
            tidied.pop();
        } else {
            tidied.push(component);
        }
    }
    tidied
}

/// From the root. An empty path is the current folder.
pub(crate) fn whole(path: &Path) -> PathBuf {
    tidy(&std::path::absolute(Path::new(".").join(path)).unwrap_or_default())
}

/// The folders around a file, nearest first. Relative ones stay so as far as they go.
pub(crate) fn ancestors(path: &Path) -> Vec<PathBuf> {
    let near: Vec<_> = path.ancestors().skip(1).collect();
    let outermost = near.last().map(|folder| whole(folder)).unwrap_or_default();
    near.into_iter().chain(outermost.ancestors().skip(1)).map(Path::to_owned).collect()
}
