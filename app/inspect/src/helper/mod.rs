//! glslang and SPIRV-Tools are C++, and may crash or hang. So they run in a child process of our own
//! program, which stays warm between calls.

mod glslang;
mod server;

use std::io::{self, Read, Write};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::sync::{Mutex, OnceLock, PoisonError};
use std::time::{Duration, Instant};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

pub use server::serve;

use crate::text::Excess;
use crate::{Code, Diagnostic, Stage, limits};

/// A program that is started with only this argument must call [`serve`].
pub const ARGUMENT: &str = "--serve-compilers";

const MEMORY_CHECK_INTERVAL: Duration = Duration::from_millis(20);

static PROGRAM: OnceLock<PathBuf> = OnceLock::new();
static IDLE: Mutex<Vec<Helper>> = Mutex::new(Vec::new());

/// For a program that is not its own helper.
pub fn use_program(path: PathBuf) {
    _ = PROGRAM.set(path);
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Compile {
    pub(crate) text: String,
    pub(crate) stage: Stage,
    /// Makes it HLSL.
    pub(crate) hlsl_entry: Option<String>,
    pub(crate) wants_tree: bool,
    /// Takes OpenGL's loose uniforms and built-in names.
    pub(crate) is_relaxed: bool,
    /// Targets Vulkan 1.3 and not 1.0.
    pub(crate) is_modern: bool,
}

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Compiled {
    /// Where it is present, the lines in everything else count its pieces.
    pub(crate) preprocessed: Option<String>,
    /// In the preprocessed text, which was then not parsed.
    pub(crate) excess: Option<Excess>,
    pub(crate) log: String,
    pub(crate) tree: String,
    pub(crate) words: Vec<u32>,
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Complaint {
    pub(crate) message: String,
    /// A byte of the text, or an instruction counted from 1.
    pub(crate) index: usize,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) enum Recipe {
    Validate,
    Optimize,
    /// Inlines everything, until HLSL's buffers and textures are no longer passed around.
    Legalise,
}

#[derive(Serialize, Deserialize)]
enum Request {
    Compile(Compile),
    Assemble(String),
    Process(Recipe, Vec<u32>),
}

pub(crate) type Processed = Result<Vec<u32>, Complaint>;

pub(crate) fn compile(job: Compile) -> Result<Compiled, Diagnostic> {
    call("glslang", &Request::Compile(job))
}

pub(crate) fn assemble(text: &str) -> Result<Processed, Diagnostic> {
    call("SPIRV-Tools", &Request::Assemble(text.to_owned()))
}

pub(crate) fn process(recipe: Recipe, words: Vec<u32>) -> Result<Processed, Diagnostic> {
    call("SPIRV-Tools", &Request::Process(recipe, words))
}

fn write_message(out: &mut impl Write, message: &impl Serialize) -> io::Result<()> {
    let bytes = postcard::to_stdvec(message).map_err(io::Error::other)?;
    out.write_all(&(bytes.len() as u32).to_le_bytes())?;
    out.write_all(&bytes)?;
    out.flush()
}

fn read_message(input: &mut impl Read) -> io::Result<Vec<u8>> {
    let mut length = [0; 4];
    input.read_exact(&mut length)?;
    let mut bytes = Vec::new();
    input.take(u32::from_le_bytes(length).into()).read_to_end(&mut bytes)?;
    Ok(bytes)
}

struct Helper {
    process: Child,
    replies: Receiver<Vec<u8>>,
}

impl Helper {
    fn start() -> io::Result<Self> {
        let program = PROGRAM.get().cloned().map_or_else(std::env::current_exe, Ok)?;
        let mut process = Command::new(program)
            .arg(ARGUMENT)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()?;
        let mut output = process.stdout.take().ok_or(io::ErrorKind::BrokenPipe)?;
        let (sender, replies) = mpsc::channel();
        std::thread::spawn(
            move || while read_message(&mut output).is_ok_and(|reply| sender.send(reply).is_ok()) {},
        );
        Ok(Self { process, replies })
    }

    /// Known on Linux only.
    fn resident_bytes(&self) -> Option<u64> {
        let status = std::fs::read_to_string(format!("/proc/{}/status", self.process.id())).ok()?;
        Some(status.split_once("VmRSS:")?.1.split_whitespace().next()?.parse::<u64>().ok()? << 10)
    }

    /// `None` if the process has ended.
    fn reply(&self, tool: &str) -> Result<Option<Vec<u8>>, Diagnostic> {
        let started = Instant::now();
        let limit = loop {
            match self.replies.recv_timeout(MEMORY_CHECK_INTERVAL) {
                Err(RecvTimeoutError::Timeout) => {}
                reply => return Ok(reply.ok()),
            }
            if started.elapsed() > limits::COMPILER_TIME {
                break format!("{} seconds", limits::COMPILER_TIME.as_secs());
            } else if self.resident_bytes().is_some_and(|bytes| bytes > limits::COMPILER_BYTES) {
                break format!("{} MiB of memory", limits::COMPILER_BYTES >> 20);
            }
        };
        Err(Diagnostic::limit(format!("{tool} was stopped at the limit of {limit}")))
    }
}

impl Drop for Helper {
    fn drop(&mut self) {
        _ = self.process.kill();
        _ = self.process.wait();
    }
}

fn call<Reply: DeserializeOwned>(tool: &str, request: &Request) -> Result<Reply, Diagnostic> {
    let idle = || IDLE.lock().unwrap_or_else(PoisonError::into_inner);
    let failed = |what: String| {
        Diagnostic::error(Code::Internal, format!("{tool} {what}, which is not your shader's fault"))
    };
    idle().retain_mut(|helper| matches!(helper.process.try_wait(), Ok(None)));
    let warm = idle().pop();
    let mut helper = warm
        .map_or_else(Helper::start, Ok)
        .map_err(|error| failed(format!("could not be started ({error})")))?;
    helper.process.stdin.iter_mut().for_each(|input| _ = write_message(input, request));
    let reply = helper.reply(tool)?.and_then(|bytes| postcard::from_bytes(&bytes).ok());
    let reply = reply.ok_or_else(|| failed("crashed".to_owned()))?;
    // One that has grown would pass the limit on a later, innocent shader.
    if helper.resident_bytes().is_none_or(|bytes| bytes < limits::COMPILER_BYTES / 2) {
        idle().push(helper);
    }
    Ok(reply)
}
