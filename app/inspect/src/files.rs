//! The one door through which shaders and their data are read.

use std::io::{self, Read};
use std::path::{Path, PathBuf};

use crate::limits;

pub trait Files {
    /// Fails with [`io::ErrorKind::FileTooLarge`] past [`limits::FILE_BYTES`].
    fn read(&self, path: &Path) -> io::Result<Vec<u8>>;

    /// The files in a folder, sorted.
    fn list(&self, folder: &Path) -> Vec<PathBuf>;

    /// The folders in a folder, sorted, without hidden ones and those of build tools.
    fn folders(&self, folder: &Path) -> Vec<PathBuf>;
}

pub struct Disk;

impl Files for Disk {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        let file = std::fs::File::open(path)?;
        let stated_size = file.metadata()?.len();
        let mut bytes = Vec::new();
        if stated_size <= limits::FILE_BYTES {
            bytes.reserve(stated_size as usize + 1);
            // Pipes and devices state no size.
            file.take(limits::FILE_BYTES + 1).read_to_end(&mut bytes)?;
        }
        if stated_size.max(bytes.len() as u64) > limits::FILE_BYTES {
            let message = format!("the file is larger than the limit of {} MiB", limits::FILE_BYTES >> 20);
            return Err(io::Error::new(io::ErrorKind::FileTooLarge, message));
        }
        Ok(bytes)
    }

    fn list(&self, folder: &Path) -> Vec<PathBuf> {
        entries(folder, |entry| {
            entry.file_type().is_ok_and(|kind| kind.is_file() || kind.is_symlink() && entry.path().is_file())
        })
    }

    fn folders(&self, folder: &Path) -> Vec<PathBuf> {
        let is_skipped = |name: &str| name.starts_with('.') || ["target", "node_modules"].contains(&name);
        entries(folder, |entry| {
            entry.file_type().is_ok_and(|kind| kind.is_dir())
                && !is_skipped(&entry.file_name().to_string_lossy())
        })
    }
}

fn entries(folder: &Path, is_wanted: impl Fn(&std::fs::DirEntry) -> bool) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(Path::new(".").join(folder)).into_iter().flatten().flatten();
    let mut paths: Vec<_> = entries.filter(is_wanted).map(|entry| folder.join(entry.file_name())).collect();
    paths.sort();
    paths
}

/// Files that exist only in the program, such as the built-in examples.
#[derive(Clone, Default)]
pub struct InMemory(std::collections::BTreeMap<PathBuf, Vec<u8>>);

impl InMemory {
    pub fn with(mut self, path: impl Into<PathBuf>, content: impl Into<Vec<u8>>) -> Self {
        self.0.insert(path.into(), content.into());
        self
    }
}

impl Files for InMemory {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        self.0.get(path).cloned().ok_or_else(|| io::ErrorKind::NotFound.into())
    }

    fn list(&self, folder: &Path) -> Vec<PathBuf> {
        self.0.keys().filter(|path| path.parent() == Some(folder)).cloned().collect()
    }

    fn folders(&self, _: &Path) -> Vec<PathBuf> {
        Vec::new()
    }
}

/// Text as editors save it, with `\n` as its only line ending.
pub fn decode_text(bytes: &[u8]) -> String {
    let (text, _, _) = encoding_rs::UTF_8.decode(bytes);
    text.replace("\r\n", "\n").replace('\r', "\n")
}
