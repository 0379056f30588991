//! Lets `shaderscope FILE:LINE:COL` reach a window that is already open.
//!
//! Each window listens on a socket of its own, in a folder that only its user can enter. The only message is
//! a place to show.

use std::io::{self, Read, Write};
use std::net::Shutdown;
#[cfg(unix)]
use std::os::unix::net::{UnixListener, UnixStream};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use serde::{Deserialize, Serialize};
#[cfg(windows)]
use uds_windows::{UnixListener, UnixStream};

use crate::watch::locked;

const PATIENCE: Duration = Duration::from_secs(2);
const LONGEST_MESSAGE: u64 = 1 << 16;
const EXTENSION: &str = "window";
const TAKEN: &[u8] = b"taken";

/// Lines and columns count from 1, and columns count characters.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Place {
    pub path: PathBuf,
    pub line: usize,
    pub column: usize,
}

impl Place {
    /// `LINE` or `LINE:COL`.
    pub fn parse_position(text: &str) -> Option<(usize, usize)> {
        let (line, column) = text.split_once(':').unwrap_or((text, "1"));
        Some((line.parse().ok()?, column.parse().ok()?))
    }

    /// `FILE:LINE` or `FILE:LINE:COL`, for a file that exists. A file that has the whole name is no place.
    pub fn parse(argument: &Path) -> Option<Self> {
        let text = argument.to_str().filter(|_| !argument.exists())?;
        text.rmatch_indices(':').take(2).find_map(|(colon, _)| {
            let (path, (line, column)) =
                (Path::new(&text[..colon]), Self::parse_position(&text[colon + 1..])?);
            path.is_file().then(|| Self { path: path.to_owned(), line, column })
        })
    }
}

#[derive(Serialize, Deserialize)]
struct Message {
    place: Place,
    /// Otherwise only a window that has the file takes it.
    may_open: bool,
}

/// The one among `others` that is this very file, by whatever links.
pub fn same_file<'a>(path: &Path, others: &'a [PathBuf]) -> Option<&'a PathBuf> {
    let path = path.canonicalize().ok()?;
    others.iter().find(|other| other.canonicalize().is_ok_and(|other| other == path))
}

#[cfg(unix)]
fn make_private(folder: &Path) -> io::Result<()> {
    use std::os::unix::fs::{DirBuilderExt, MetadataExt};

    std::fs::DirBuilder::new().recursive(true).mode(0o700).create(folder)?;
    // A file that we make tells who we are.
    let (found, own) = (folder.symlink_metadata()?, tempfile::tempfile_in(folder)?.metadata()?);
    if found.is_dir() && found.uid() == own.uid() && found.mode() & 0o077 == 0 {
        return Ok(());
    }
    Err(io::Error::other(format!("{} is open to other users", folder.display())))
}

/// A folder in the user's profile inherits access for that user alone.
#[cfg(windows)]
fn make_private(folder: &Path) -> io::Result<()> {
    std::fs::create_dir_all(folder)
}

/// Listens until it is dropped.
pub struct Remote {
    socket: PathBuf,
    files: Arc<Mutex<Vec<PathBuf>>>,
}

impl Remote {
    /// `visit` is called on another thread, with the path as [`Self::offer`] spelled it.
    pub fn listen(folder: &Path, visit: impl Fn(Place) + Send + 'static) -> io::Result<Self> {
        make_private(folder)?;
        let bound = tempfile::Builder::new()
            .prefix("")
            .suffix(&format!(".{EXTENSION}"))
            .make_in(folder, |path| UnixListener::bind(path))?;
        let (listener, socket) = bound.keep()?;
        let remote = Self { socket, files: Arc::default() };
        let files = Arc::downgrade(&remote.files);
        std::thread::Builder::new().name("remote".to_owned()).spawn(move || {
            for stream in listener.incoming().map_while(Result::ok) {
                let Some(files) = files.upgrade().map(|files| locked(&files).clone()) else { break };
                _ = answer(stream, &files, &visit);
            }
        })?;
        Ok(remote)
    }

    /// Says which files this window has.
    pub fn offer(&self, files: Vec<PathBuf>) {
        *locked(&self.files) = files;
    }

    /// Returns whether a window took it: one that has the file, or else the newest.
    pub fn send(folder: &Path, place: &Place) -> io::Result<bool> {
        make_private(folder)?;
        let sockets = std::fs::read_dir(folder)?.flatten().map(|entry| entry.path());
        let mut sockets: Vec<_> =
            sockets.filter(|path| path.extension().is_some_and(|end| end == EXTENSION)).collect();
        sockets.sort_by_cached_key(|path| {
            std::cmp::Reverse(path.metadata().and_then(|data| data.modified()).ok())
        });
        let place = Place { path: std::path::absolute(&place.path)?, ..*place };
        Ok([false, true].into_iter().any(|may_open| {
            let message = Message { place: place.clone(), may_open };
            sockets.iter().any(|socket| ask(socket, &message).unwrap_or(false))
        }))
    }
}

impl Drop for Remote {
    fn drop(&mut self) {
        // The listening thread wakes, and finds that nobody holds the files any more.
        self.files = Arc::default();
        _ = UnixStream::connect(&self.socket);
        _ = std::fs::remove_file(&self.socket);
    }
}

fn read_all(stream: &UnixStream) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    stream.set_read_timeout(Some(PATIENCE))?;
    stream.take(LONGEST_MESSAGE).read_to_end(&mut bytes)?;
    Ok(bytes)
}

fn answer(mut stream: UnixStream, files: &[PathBuf], visit: &impl Fn(Place)) -> io::Result<()> {
    let Message { place, may_open } = serde_json::from_slice(&read_all(&stream)?)?;
    match same_file(&place.path, files) {
        Some(path) => visit(Place { path: path.clone(), ..place }),
        None if may_open => visit(place),
        None => return Ok(()),
    }
    stream.write_all(TAKEN)
}

fn ask(socket: &Path, message: &Message) -> io::Result<bool> {
    let mut stream = UnixStream::connect(socket).inspect_err(|error| {
        // Left by a window that was killed.
        if error.kind() == io::ErrorKind::ConnectionRefused {
            _ = std::fs::remove_file(socket);
        }
    })?;
    stream.write_all(&serde_json::to_vec(message)?)?;
    stream.shutdown(Shutdown::Write)?;
    Ok(read_all(&stream)? == TAKEN)
}
