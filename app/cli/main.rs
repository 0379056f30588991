//! The `shaderscope` binary: the window, and a headless twin of each of its panes.

mod arguments;
mod assets;
mod commands;
mod output;

use std::process::ExitCode;

use clap::Parser;
use shaderscope_inspect::{guard, helper};

use arguments::{Arguments, Command};
use output::Outcome;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    if std::env::args_os().nth(1).is_some_and(|argument| argument == helper::ARGUMENT) {
        _ = helper::serve();
        return ExitCode::SUCCESS;
    }
    commands::completions::answer_the_shell();
    let Arguments { command, window } = Arguments::parse();
    let result = match command {
        None => commands::window(window),
        Some(command) => on_a_deep_stack(command),
    };
    match result {
        Ok(outcome) => shaderscope_gpu::exit_code(outcome as u8),
        Err(error) if output::is_closed_pipe(&error) => ExitCode::SUCCESS,
        Err(error) => {
            output::complain(&format!("{error:#}"));
            ExitCode::from(Outcome::WrongCall as u8)
        }
    }
}

fn on_a_deep_stack(command: Command) -> anyhow::Result<Outcome> {
    let guarded = move || {
        guard::catch("shaderscope", || commands::execute(command)).unwrap_or_else(|crash| {
            output::report(&[crash]);
            Ok(Outcome::Failed)
        })
    };
    guard::compiler_thread("command").spawn(guarded)?.join().unwrap_or(Ok(Outcome::Failed))
}
